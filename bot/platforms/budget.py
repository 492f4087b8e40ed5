"""An event's money. A quarter of the daily budget may go at once, and the rest accrues evenly.

So no 24 hours, wherever they start, cost more than the budget. A call is paid for before it is made,
and refunded after, so a crash in between can only overcount.
"""

from collections.abc import Callable
from enum import IntEnum

from bot.platforms.trouble import CallError, Trouble
from bot.settings import Settings
from bot.times import DAY, HOUR
from store import spending
from store.database import Database, writing
from store.errors import CalmwireError
from store.spending import Account

AT_ONCE = 0.25
SMALLEST_PAGE = 10
ROUNDING = 1e-9


class Use(IntEnum):
    """Each use leaves money for those before it."""

    CORRECTIONS = 0
    NEWS = 1
    OFFICIALS = 2
    KEYWORDS = 3
    GAPS = 4
    RECHECKS = 5


def posts_a_day(settings: Settings) -> int:
    """What the budget reads on X, day after day, if each post has an author of its own."""
    return int(settings.daily_budget_usd * (1 - AT_ONCE) / max(settings.x_read_usd + settings.x_user_usd, ROUNDING))


class Budget:
    def __init__(self, event: int, settings: Settings, clock: Callable[[], float]) -> None:
        self._event, self._clock = event, clock
        self.most = most = settings.daily_budget_usd * AT_ONCE
        self._per_second = (settings.daily_budget_usd - most) / DAY
        page = SMALLEST_PAGE * (settings.x_read_usd + settings.x_user_usd) * ("x" in settings.collect)
        spare = most - page  # whatever is kept back, a page can still be paid for
        posting = max(0.1 * most, 4 * settings.x_post_usd) * ("x" in settings.publish)
        if spare < posting - ROUNDING:
            raise CalmwireError("At these prices `daily_budget_usd` cannot pay for one page of posts. Raise it.")
        officials = max(0.1 * most, page) * bool(settings.accounts_on("x"))
        kept = [0, posting / 2, posting, posting + officials, most / 2, most * 3 / 4]
        self._kept = [min(max(kept[: use + 1]), spare) for use in Use]

    def available(self, db: Database, use: Use) -> float:
        return self.most - self._kept[use] - self._now(db).owed + ROUNDING

    def lasts(self, db: Database, usd_an_hour: float) -> float | None:
        """The seconds until reading at this rate gives way to sampling, or None if money accrues faster."""
        shortfall = usd_an_hour / HOUR - self._per_second
        return max(0, self.available(db, Use.KEYWORDS)) / shortfall if shortfall > 0 else None

    def require(self, db: Database, usd: float, use: Use) -> None:
        """For several calls that must all be paid for. More than can ever be saved up waits for all that can."""
        if self.available(db, use) < min(usd, (self.most - self._kept[use]) / 2):
            raise spent()

    def pay(self, db: Database, usd: float, use: Use) -> None:
        with writing(db):
            if self.available(db, use) < usd:
                raise spent()
            self.adjust(db, usd)

    def adjust(self, db: Database, usd: float) -> None:
        """A negative amount is a refund."""
        with writing(db):
            owed, at, total = self._now(db)
            spending.save(db, self._event, Account(max(0, owed + usd), at, total + usd), usd)

    def _now(self, db: Database) -> Account:
        owed, at, total = spending.account(db, self._event)
        now = max(at, self._clock())
        return Account(max(0, owed - (now - at) * self._per_second), now, total)


def spent() -> CallError:
    return CallError(Trouble.BUDGET, "the daily budget is spent for now")

"""An event's money. A quarter of the daily budget may go at once, and the rest accrues evenly.

So no 24 hours, wherever they start, cost more than the budget. A call is paid for before it is made,
and refunded after, so a crash in between can only overcount.
"""

from collections.abc import Callable

from sqlite_utils import Database

from store import collection
from store.collection import Account

AT_ONCE = 0.25
FOR_POSTING = 0.1  # of what may go at once: collection leaves it alone
ROUNDING = 1e-9


class Budget:
    def __init__(self, event: int, daily_usd: float, clock: Callable[[], float]) -> None:
        self._event, self._clock = event, clock
        self.most = daily_usd * AT_ONCE
        self.for_posting = self.most * FOR_POSTING
        self._per_second = (daily_usd - self.most) / 86400

    def available(self, db: Database) -> float:
        return self.most - self._now(db).owed + ROUNDING

    def charge(self, db: Database, usd: float) -> None:
        """A negative amount is a refund."""
        owed, at, spent = self._now(db)
        collection.save_account(db, self._event, Account(max(0, owed + usd), at, spent + usd))

    def _now(self, db: Database) -> Account:
        owed, at, spent = collection.account(db, self._event)
        now = max(at, self._clock())
        return Account(max(0, owed - (now - at) * self._per_second), now, spent)

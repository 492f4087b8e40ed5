"""An event's state, for `status`, the dashboard and the operator's notices."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from bot.gaps import missed
from bot.platforms.budget import Budget
from bot.platforms.trouble import Trouble
from bot.settings import Settings
from bot.times import DAY
from store import channels, claims, items, outbox, posts, spending
from store.channels import Channel
from store.collection import Gap
from store.database import Database
from store.events import Event
from store.items import State

LASTING_S = 15 * 60  # a trouble that may pass by itself gets this long to do so


class Problem(NamedTuple):
    key: str
    message: str
    level: int = 2  # as a monitor's exit code: 0 is fine, 1 a warning and 2 critical
    due: bool = True  # whether it needs the operator yet
    quiet: int = 3600  # how long it must be gone before it gets another notice


@dataclass(frozen=True)
class Health:
    posts: int
    span: tuple[int, int] | None
    claims: int
    items: Counter[str]  # by state
    gaps: list[Gap]
    spent_usd: float
    spent_24h_usd: float
    channels: list[Channel]

    @property
    def errors(self) -> list[str]:
        return [f"{channel.name}: {channel.error}" for channel in self.channels if channel.error]


def health(db: Database, event: Event, settings: Settings, now: int) -> Health:
    return Health(
        posts.count(db, event.id),
        posts.span(db, event.id),
        claims.count(db, event.id),
        Counter(items.counts(db, event.id)),
        gaps_of(db, event, settings, now),
        spending.account(db, event.id).spent,
        spending.since(db, event.id, now - DAY),
        channels.every(db, event.id),
    )


def gaps_of(db: Database, event: Event, settings: Settings, now: int) -> list[Gap]:
    return missed(db, event.id, now, stopped=bool(event.live) and _is_overdue(event, settings, now))


def budget_runs_out(db: Database, event: Event, settings: Settings, now: int) -> int | None:
    """When X's posts will be only sampled, at the forecast rate; or None if the budget keeps up."""
    if not event.live or "x" not in settings.collect or is_silent(event, settings, now):
        return None
    if any(channel.trouble == Trouble.BUDGET for channel in channels.every(db, event.id)):
        return now
    from bot.insight.forecast import posts_per_hour

    rate = (posts_per_hour(db, event, "x") or 0) * (settings.x_read_usd + settings.x_user_usd)
    seconds = Budget(event.id, settings, lambda: now).lasts(db, rate)
    return None if seconds is None else now + int(min(seconds, 365 * DAY))


def is_silent(event: Event, settings: Settings, now: float) -> bool:
    return bool(event.live) and (not event.running or _is_overdue(event, settings, now))


def _is_overdue(event: Event, settings: Settings, now: float) -> bool:
    """The daemon beats after each tick, and a round that is slow to collect or analyse skips some."""
    return now - (event.heartbeat or now) > 3 * settings.poll + 30


def problems(db: Database, event: Event, settings: Settings, now: int, *, inside: bool = False) -> list[Problem]:
    """`inside` is for the daemon, which knows that it is running."""
    found = []
    if not inside and (not event.live or is_silent(event, settings, now)):
        found.append(Problem("daemon", "The daemon is stopped or stuck. Check `calmwire run` and its log."))
    for channel in channels.every(db, event.id):
        if channel.trouble == Trouble.BUDGET:
            effect = "Items wait" if channel.sends else "Only a sample of X's posts is read"
            message = f"{effect}, as the daily budget is spent. Raise `daily_budget_usd`, or narrow the keywords."
            found.append(Problem(f"budget {channel.sends}", message, 1, quiet=DAY))
        elif channel.error:
            due = (
                channel.trouble in (Trouble.KEYS, Trouble.ACCOUNT) or now - (channel.failing_since or now) >= LASTING_S
            )
            # Channels of one server that fail alike are one problem.
            server = channel.name if channel.name.startswith(("rss", "apprise")) else channel.platform
            key = f"{server} {channel.sends} {channel.trouble in (Trouble.KEYS, Trouble.ACCOUNT)}"
            found.append(Problem(key, f"{channel.name}: {channel.error}.", 2 if due else 1, due))
    for number, destination, state in outbox.astray(db, event.id, now - settings.window):
        fate = "was refused by" if state == "failed" else "may not have reached"
        found.append(
            Problem(f"{state} {destination}", f"Item {number} {fate} {destination}, and is not sent again.", 1)
        )
    if waiting := items.every(db, event.id, State.WAITING):
        found.append(Problem("review", "Items are waiting. Run `calmwire review`.", 0, quiet=0))
    for item in (item for item in waiting if item.kind == "correction"):
        found.append(Problem(f"correction {item.id}", f"Item {item.id}, a correction, waits for review.", 1, quiet=0))
    return found

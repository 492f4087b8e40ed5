"""Erasing an event or an account, for good."""

from collections.abc import Sequence

from bot import revisions
from bot.insight.health import is_silent
from bot.settings import account, recorded
from store import changes, events, removal
from store.changes import Change, Why
from store.database import Database, writing
from store.errors import CalmwireError
from store.events import Event


def posts_of(db: Database, chosen: Sequence[Event], typed: str) -> int:
    return sum(len(changes.of_account(db, event.id, account(typed))) for event in chosen)


def erase_account(db: Database, chosen: Sequence[Event], typed: str, now: int) -> None:
    """Its posts go as if it had deleted them, and the daemon collects no more of them."""
    name = account(typed)
    with writing(db):
        for event in chosen:
            revisions.catch_up(db, event.id, recorded(event.settings), now)
            found = [each.post for each in changes.of_account(db, event.id, name)]
            ids = {post.source_id for post in found if name in (post.source.lower(), post.source_id)} - {""}
            changes.bar(db, event.id, {name, *ids})
            revisions.apply(db, event.id, [Change(post.id, Why.DELETED) for post in found], now)
            removal.forget_sources(db, event.id, list(ids))
    _wipe(db)


def erase_event(db: Database, event: Event, now: int) -> None:
    with writing(db):
        event = events.get(db, event.name)
        if event.live and not is_silent(event, recorded(event.settings), now):
            remedy = "Take it out of the settings file, or stop the daemon, and try again."
            raise CalmwireError(f"The daemon is collecting the event {event.name!r}. {remedy}")
        removal.erase_event(db, event.id)
    _wipe(db)


def _wipe(db: Database) -> None:
    removal.wipe(db)
    removal.compact(db)

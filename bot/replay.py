"""Runs an event's stored posts through the engine, on the posts' own clock."""

from collections.abc import Callable, Iterator

from sqlite_utils import Database

from bot.engine import Engine
from bot.settings import Settings
from store import events, posts
from store.database import trade_durability_for_speed
from store.errors import CalmwireError
from store.events import Event
from store.items import Item


def refuse_if_live(db: Database, name: str, settings: Settings) -> None:
    """A drill must never reach the public, nor wipe the record of what was really told."""
    event = events.find(db, name)
    if (event and event.live) or settings.publish:
        raise CalmwireError(f"The daemon collects the event {name!r}. Replay under another name, with --event.")


def replay(
    db: Database, event: Event, settings: Settings, progress: Callable[[int, int], None]
) -> Iterator[list[Item]]:
    """Start a clean analysis and yield each digest. `progress` gets the ticks done and their total."""
    refuse_if_live(db, event.name, settings)
    span = posts.span(db, event.id)
    if not span:
        raise CalmwireError(f"The event {event.name!r} has no posts. Give a file to replay.")
    ticks = {span[1] + 1: True} if settings.once else _ticks(db, event.id, settings)
    events.start_analysis(db, event, settings.as_json(), live=False)
    trade_durability_for_speed(db)
    engine = Engine(event.id, settings)
    for done, now in enumerate(sorted(ticks), 1):
        told = engine.tick(db, now, digest=ticks[now])
        progress(done, len(ticks))
        if told:
            yield told


def _ticks(db: Database, event: int, settings: Settings) -> dict[int, bool]:
    """Each tick's time, and whether it is a digest. An official's post gets the poll that would have found it."""
    step, poll = settings.digest_every, settings.poll
    polls = {at - at % poll + poll: False for at in posts.times_of(db, event, settings.official)}
    return polls | {start + step: True for start in posts.volume(db, event, step)}

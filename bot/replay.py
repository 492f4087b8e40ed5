"""Runs an event's stored posts through the engine, on the posts' own clock."""

from collections.abc import Callable, Iterator

from sqlite_utils import Database

from bot.engine import Engine
from bot.settings import Settings
from store import events, posts
from store.errors import CalmwireError
from store.events import Event
from store.items import Item


def refuse_if_live(db: Database, name: str, settings: Settings) -> None:
    """A drill must never reach the public, nor wipe the record of what was really told."""
    event = events.find(db, name)
    if (event and event.live) or settings.publish:
        raise CalmwireError(f"The daemon collects the event {name!r}. Replay under another name, with --event.")


def replay(
    db: Database, event: Event, settings: Settings, *, once: bool, progress: Callable[[int, int], None]
) -> Iterator[list[Item]]:
    """Start a clean analysis and yield each digest. `progress` gets the ticks done and their total."""
    refuse_if_live(db, event.name, settings)
    span = posts.span(db, event.id)
    if not span:
        raise CalmwireError(f"The event {event.name!r} has no posts. Give a file to replay.")
    step = settings.digest_every
    ticks = [span[1] + 1] if once else [start + step for start in posts.volume(db, event.id, step)]
    engine = Engine(db, event, settings)
    for done, now in enumerate(ticks, 1):
        digest = engine.tick(db, now, all_time=once)
        progress(done, len(ticks))
        if digest:
            yield digest

"""Choosing an event, and opening it."""

import atexit
import gc
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Annotated

import typer

from bot import settings
from cli.output import clock, note
from store import events, posts
from store.database import Database, connect, default_path, reading, small_cache
from store.errors import CalmwireError
from store.events import Event


def _names(incomplete: str) -> list[str]:
    """For the shell to complete."""
    with suppress(CalmwireError), closing(connect(default_path())) as db:
        return [name for name in events.names(db) if name.startswith(incomplete) and name.isprintable()]
    return []


EventName = Annotated[
    str | None, typer.Option("--event", metavar="NAME", help="Default: the latest event.", autocompletion=_names)
]
EveryEvent = Annotated[str | None, typer.Option("--event", metavar="NAME", help="Default: every event.")]


def open_event(name: str | None, *, analysed: bool = False) -> tuple[Database, Event, settings.Settings]:
    """The database, the event, and the settings that it was analysed with."""
    db = connect(default_path())
    event = events.get(db, name)
    if not name:
        note(f"Event: {event.name}", "dim")
    chosen = settings.recorded(event.settings)
    if analysed and not event.live:
        remedy = f"Run `calmwire replay --event {shlex.quote(event.name)}`."
        if event.analysed_at is None:
            raise CalmwireError(f"The event is not analysed yet. {remedy} For a live event, start `calmwire run`.")
        if (span := posts.span(db, event.id)) and span[1] >= event.analysed_at:
            # A replay that was stopped must not pass for a whole one.
            note(f"Posts after {clock(event.analysed_at, chosen.zone)} are not analysed. {remedy}", "yellow")
    return db, event, chosen


@contextmanager
def read_event(name: str | None, *, analysed: bool = False) -> Iterator[tuple[Database, Event, settings.Settings]]:
    """As `open_event`, for a command that only reads. It sees one state of the file, whatever the daemon writes."""
    db, event, chosen = open_event(name, analysed=analysed)
    with closing(db), small_cache(db, 2), reading(db):
        yield db, event, chosen
    # With the file closed, Python need not look through every object as it exits: a fifth of such a command's time.
    atexit.register(gc.freeze)

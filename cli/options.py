"""Options that several commands share, and opening the event that they name."""

import shlex
from contextlib import closing, suppress
from datetime import tzinfo
from pathlib import Path
from typing import Annotated

import typer
from sqlite_utils import Database

from bot import settings
from bot.settings import Mood, Similarity
from cli.output import clock, note
from store import events, posts
from store.database import connect, default_path
from store.errors import CalmwireError
from store.events import Event
from store.posts import END_OF_TIME


def event_names(incomplete: str) -> list[str]:
    """For the shell to complete."""
    with suppress(CalmwireError), closing(connect(default_path())) as db:
        return [name for name in events.names(db) if name.startswith(incomplete) and name.isprintable()]
    return []


EventName = Annotated[
    str | None, typer.Option("--event", metavar="NAME", help="Default: the latest event.", autocompletion=event_names)
]
From = Annotated[str | None, typer.Option("--from", metavar="TIME", help="Leave out what is earlier.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Leave out this time, and what is later.")]
Search = Annotated[str, typer.Option(metavar="WORDS", help="A post must have all these words.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Top = Annotated[int, typer.Option(min=1, callback=lambda top: min(top, 10**9), metavar="N", help="How many to list.")]
All = Annotated[bool, typer.Option("--all", help="List them all.")]
ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim's id, from `claims` or a digest.")]
MoodOption = Annotated[Mood | None, typer.Option(help="Default: learned.", case_sensitive=False)]
SimilarityOption = Annotated[Similarity | None, typer.Option(help="Default: tfidf.", case_sensitive=False)]
FILES_HELP = "Posts as JSON, CSV or xlsx from any usual tool, compressed or not; a folder; or - for standard input."
Files = Annotated[list[Path], typer.Argument(metavar="FILE", help=FILES_HELP)]


def time_of(option: str, typed: str, zone: tzinfo) -> int:
    try:
        return settings.moment(typed, zone)
    except ValueError as error:
        raise CalmwireError(f"{option} is {typed!r}, but must be {error}.") from None


def time_range(start: str | None, until: str | None, zone: tzinfo) -> tuple[int, int]:
    first = -END_OF_TIME if start is None else time_of("--from", start, zone)
    end = END_OF_TIME if until is None else time_of("--until", until, zone)
    if first >= end:
        raise CalmwireError("--from is not before --until. Swap them, or widen the stretch.")
    return first, end


def claim_id(typed: str) -> int:
    number = typed.removeprefix("#")  # as digests print it
    if not (number.isdecimal() and len(number) < 19):
        raise CalmwireError(f"{typed!r} is not a claim's id. `calmwire claims` lists the ids.")
    return int(number)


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
            raise CalmwireError(f"The event is not analysed yet. {remedy}")
        if (span := posts.span(db, event.id)) and span[1] >= event.analysed_at:
            # A replay that was stopped must not pass for a whole one.
            note(f"Posts after {clock(event.analysed_at, chosen.zone)} are not analysed. {remedy}", "yellow")
    return db, event, chosen

"""Options that several commands share, and opening the event that they name."""

import shlex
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

EventName = Annotated[str | None, typer.Option("--event", metavar="NAME", help="Default: the latest event.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Top = Annotated[int, typer.Option(min=1, callback=lambda top: min(top, 10**9), metavar="N", help="How many to list.")]
All = Annotated[bool, typer.Option("--all", help="List them all.")]
ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim's id, from `claims` or a digest.")]
MoodOption = Annotated[Mood | None, typer.Option(help="Default: learned.", case_sensitive=False)]
SimilarityOption = Annotated[Similarity | None, typer.Option(help="Default: tfidf.", case_sensitive=False)]
FILES_HELP = "Posts as JSON, CSV or xlsx from any usual tool, compressed or not; a folder; or - for standard input."
Files = Annotated[list[Path], typer.Argument(metavar="FILE", help=FILES_HELP)]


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

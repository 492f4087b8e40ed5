"""Options that several commands share, and opening the event that they name."""

from typing import Annotated

import typer
from sqlite_utils import Database

from bot import settings
from cli.output import note
from store import events
from store.database import connect, default_path
from store.errors import CalmwireError
from store.events import Event

EventName = Annotated[str | None, typer.Option("--event", metavar="NAME", help="Default: the latest event.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Top = Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many to list.")]
All = Annotated[bool, typer.Option("--all", help="List them all.")]
ClaimId = Annotated[str, typer.Argument(help="A claim's id, from `claims` or a digest.")]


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
    if analysed and event.analysed_at is None and not event.live:
        raise CalmwireError(f"The event is not analysed yet. Run `calmwire replay --once --event {event.name}`.")
    return db, event, settings.recorded(event.settings)

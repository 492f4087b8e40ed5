"""What the commands that read archives share: the options that describe a file, and the summary."""

from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Annotated

import typer

from bot.archives.hints import DateOrder, Hints
from bot.archives.names import MAPPABLE
from bot.settings import Settings
from bot.times import zone_name
from cli.options import parsed
from cli.output import note, progress
from store.database import Database
from store.errors import CalmwireError

FILES_HELP = "Posts as JSON, CSV or xlsx from any usual tool, compressed or not; a folder; or - for standard input."
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help=FILES_HELP)]
Column = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=NAME", help=f"The column that holds a field: {', '.join(MAPPABLE)}. May be repeated."),
]
Dates = Annotated[DateOrder | None, typer.Option(help="The order in dates like 03/11/2021.", case_sensitive=False)]
Timezone = Annotated[
    str | None, typer.Option(metavar="ZONE", help="Of times that give none. Default: the event's, or else UTC.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1252. Default: told from the file.")]
ListSkipped = Annotated[bool, typer.Option("--list-skipped", help="Name every row that is skipped.")]
_SYNONYMS = {"time": "at", "date": "at", "created_at": "at", "author": "source", "user": "source"}


def in_zone(chosen: Settings, typed: str | None) -> Settings:
    return chosen if typed is None else replace(chosen, timezone=parsed("--timezone", typed, zone_name))


def hints(columns: list[str] | None, dates: DateOrder | None, encoding: str | None, chosen: Settings) -> Hints:
    named = {}
    for typed in columns or ():
        field, equals, name = typed.partition("=")
        field = _SYNONYMS.get(field := field.strip().lower(), field)
        if not equals or field not in MAPPABLE:
            raise CalmwireError(
                f"--column is {typed!r}, but must be like text=Message, with one of: {', '.join(MAPPABLE)}."
            )
        named[field] = name.strip()
    try:
        b"text".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        raise CalmwireError(f"--encoding is {encoding!r}, but must be a name like utf-8 or cp1252.") from None
    return Hints(named, encoding, dates, UTC if chosen.timezone == "UTC" else chosen.zone)


def store(db: Database, name: str, files: list[Path], given: Hints, list_skipped: bool) -> str:
    """Stores the files and says how it went. Returns what could not be read, as a message."""
    from bot.archives.load import load

    with progress("Reading") as advance:
        tally = load(db, name, files, advance, given, note if list_skipped else None)
    note(tally.summary(name))
    for words in tally.warnings(given.zone):
        note(words, "yellow")
    return tally.problem

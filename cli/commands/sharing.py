"""`report` and `export`, which write a file to hand on."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TextIO

import typer

from bot import config, keys
from bot.text.plain import counted
from cli.events import EventName, read_event
from cli.options import From, Until, time_range
from cli.output import note
from store.database import default_path
from store.errors import CalmwireError

TableName = StrEnum("TableName", ["posts", "claims", "sources", "digests", "matrix"])
TableForm = StrEnum("TableForm", ["csv", "jsonl"])
PageForm = StrEnum("PageForm", ["html", "md"])
Out = Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Default: standard output.")]
_FORM = typer.Option("--format", case_sensitive=False, help="Default: by the file's ending, or else the first.")
_ENDINGS = {"htm": "html", "markdown": "md", "ndjson": "jsonl"}


def report(
    out: Out = None,
    form: Annotated[PageForm | None, _FORM] = None,
    from_: From = None,
    until: Until = None,
    held: Annotated[bool, typer.Option("--held", help="Also quote what would wait for review, such as names.")] = False,
    event: EventName = None,
) -> None:
    """Write a situation report, as one HTML file or as Markdown.

    Example: calmwire report --out flood.html --from "2026-04-01 06:00"
    """
    from bot.report.render import render
    from bot.report.situation import situation

    markdown, now = _form(form, out, list(PageForm)) == "md", int(time.time())
    with read_event(event, analysed=True) as (db, found, chosen):
        facts = situation(db, found, chosen, now, *time_range(from_, until, chosen.zone), held)
    if not facts.posts:
        raise CalmwireError("There are no posts to report on. `calmwire status` shows the times that are covered.")
    with _opened(out, "utf-8") as file:
        file.write(render(facts, now, markdown=markdown))
    if facts.held and not held:
        note(f"Claims left out until reviewed: {facts.held.total()}. --held quotes them too.", "yellow")
    if out:
        note(f"Wrote {out}.")


def export(
    table: Annotated[TableName, typer.Argument(case_sensitive=False, help="The matrix is sources by claims.")],
    out: Out = None,
    form: Annotated[TableForm | None, _FORM] = None,
    ids_only: Annotated[bool, typer.Option("--ids-only", help="No text or names, as X's rules want.")] = False,
    from_: From = None,
    until: Until = None,
    event: EventName = None,
) -> None:
    """Write a table as CSV or JSON Lines.

    Example: calmwire export posts --out posts.csv
    """
    from bot.report.export import TABLES, Scope, write

    as_csv = _form(form, out, list(TableForm)) == "csv"
    with read_event(event, analysed=table != "posts") as (db, found, chosen):
        scope = Scope(db, found.id, chosen, *time_range(from_, until, chosen.zone))
        # Without the mark, Excel reads UTF-8 as another encoding.
        with _opened(out, "utf-8-sig" if as_csv and out else "utf-8") as file:
            count = write(TABLES[table], scope, file, as_csv=as_csv, ids_only=ids_only)
    if out or not count:
        advice = "" if count else " `calmwire status` shows what is stored, and for which times."
        note(f"Wrote {counted(count, 'row')}{f' to {out}' if out else ''}.{advice}")


def _form(given: str | None, out: Path | None, forms: list[str]) -> str:
    ending = out.suffix.lower().lstrip(".") if out else ""
    if (form := given or _ENDINGS.get(ending, ending) or forms[0]) not in forms:
        raise CalmwireError(
            f"It cannot write a .{ending} file. End the name in .{' or .'.join(forms)}, or give --format."
        )
    return form


@contextmanager
def _opened(out: Path | None, encoding: str) -> Iterator[TextIO]:
    """A file is replaced only once the new one is whole."""
    if not out or str(out) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout
        sys.stdout.flush()
        return
    target = out.resolve()
    if str(target).startswith(str(default_path().resolve())) or target in (
        config.config_path().resolve(),
        keys.DOT_ENV.resolve(),
    ):
        raise CalmwireError(f"{out} is one of calmwire's own files. Give --out another name.")
    if target.is_dir() or not target.parent.is_dir():
        raise CalmwireError(f"{out} is a folder, or is in one that does not exist. Give --out a file's name.")
    is_special = out.exists() and not out.is_file()  # a device or a pipe cannot be replaced
    draft = out if is_special else target.with_name(f".{target.name}.part")
    try:
        with draft.open("w", encoding=encoding, newline="") as file:
            yield file
        if not is_special:
            draft.replace(target)
    finally:
        if not is_special:
            draft.unlink(missing_ok=True)

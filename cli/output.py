"""Printing. Results go to stdout and all else to stderr; outside text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, tzinfo
from itertools import chain, islice

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from bot.text.plain import one_line
from bot.times import is_untimed

out = Console(markup=False, emoji=False, highlight=False)
err = Console(stderr=True, markup=False, emoji=False, highlight=False)
_MOST_LAID_OUT = 500  # rows of a table, which take a millisecond each
STATUS_STYLES = {
    "widely reported": "green",
    "reported": "",
    "disputed": "bold magenta",
    "superseded": "red",
    "confirmed": "bold green",
    "rejected": "bold red",
}


def text(value: object, style: str = "") -> Text:
    return Text(one_line(str(value)), style)


def show(view: RenderableType) -> None:
    """In a pipe or a log, a paragraph stays one line, so that it can be searched."""
    if out.is_terminal:
        out.print(view)
        return
    lines = out.render_lines(view, out.options.update(width=1_000_000), pad=False)
    print("\n".join("".join(segment.text for segment in line).rstrip() for line in lines), flush=True)


def note(message: str, style: str = "") -> None:
    err.print(text(message, style), soft_wrap=not err.is_terminal)


def clock(at: int, zone: tzinfo) -> str:
    return "no time" if is_untimed(at) else f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}"


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def print_json(value: object) -> None:
    out.out(json.dumps(value))


def print_json_array(values: Iterable[object]) -> None:
    """An element a line, so that a million of them are never in memory at once."""
    opening = "["
    for value in values:
        sys.stdout.write(f"{opening}\n{json.dumps(value)}")
        opening = ","
    print("[]" if opening == "[" else "\n]", flush=True)


def print_table(headings: list[str], rows: Iterable[Sequence[object]]) -> None:
    """A long list, like one in a pipe, gets plain lines. A cell that needs a style is given as `Text`."""
    rest = iter(rows)
    cells = list(islice(rest, _MOST_LAID_OUT + 1))
    if len(cells) > _MOST_LAID_OUT or not out.is_terminal:
        print(*headings, sep="\t")
        sys.stdout.writelines("\t".join(map(_plain, row)) + "\n" for row in chain(cells, rest))
        sys.stdout.flush()  # a closed pipe must be met here, and not as Python exits
        return
    columns = [Column(heading, no_wrap=heading != "Text", overflow="fold") for heading in headings]
    table = Table(*columns, box=None, pad_edge=False)
    for row in cells:
        table.add_row(*(cell if isinstance(cell, Text) else text(cell) for cell in row))
    out.print(table)


def _plain(cell: object) -> str:
    return one_line(cell) if isinstance(cell, str) else str(cell)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on the terminal, moved by calling the value with what is done and the total."""
    from rich.progress import Progress

    # Only the console that draws the bar can keep lines above it, and a pipe's reader would print all over it.
    console = out if sys.stdout.isatty() else err
    drawn = sys.stderr.isatty() and (sys.stdout.isatty() or sys.stdout.seekable())
    with Progress(console=console, transient=True, disable=not drawn, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

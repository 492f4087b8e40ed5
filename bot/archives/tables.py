"""Finds the header and the rows of a table, in delimited text or in a workbook."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from bot.archives import delimited
from bot.archives.containers import ZIP, open_zip
from bot.archives.delimited import Cells
from bot.archives.entries import Skip, Unreadable
from bot.archives.parts import TOO_BIG, Part
from bot.files import SAMPLE

T = TypeVar("T")
MAX_SHEET_ROWS = 1 << 20
HEADER_ROWS = 50  # titles and notes may come first
Rows = Iterator[tuple[int, Cells | Skip]]
Score = Callable[[Cells], int]  # how much a row looks like the header, or 0 if it cannot be
_OTHER_FILES = {b"\xd0\xcf\x11\xe0": "an old or locked Excel file", b"PAR1": "Parquet", b"\x28\xb5\x2f\xfd": "zstd"}


class Table(NamedTuple):
    sheet: str  # empty outside a workbook
    encoding: str
    header: Cells | None
    rows: Rows  # those below the header that are not blank


def tables(part: Part, encoding: str | None, score: Score) -> Iterator[Table]:
    start = part.start(SAMPLE)
    if kind := next((kind for magic, kind in _OTHER_FILES.items() if start.startswith(magic)), None):
        raise Unreadable(f"it is {kind}. Save it as CSV, JSON or xlsx")
    if start.startswith(ZIP):
        yield from (Table(sheet, "", *_split(rows, score)) for sheet, rows in _sheets(part))
        return
    encoding = encoding or part.encoding
    if Skip(TOO_BIG) in part.damage:  # found while the encoding was told, far sooner than by reading the rows
        raise Unreadable(TOO_BIG)
    sample = start.decode(encoding, "replace")
    lines = list(islice(io.StringIO(sample, newline=None), HEADER_ROWS))

    def fit(delimiter: str) -> tuple[int, int, Cells]:
        found = (cells for _, cells in delimited.rows(iter(lines), delimiter) if not isinstance(cells, Skip))
        return max(((n, len(cells), cells) for cells in found if (n := score(cells))), default=(0, 0, [" "]))

    delimiter = max(delimited.DELIMITERS, key=lambda each: fit(each)[:2])
    padded = any(name.startswith(" ") for name in fit(delimiter)[2])
    with part.text(encoding, newline="") as text:
        rows = delimited.rows(delimited.lines_of(text, part.damage), delimiter, padded)
        yield Table("", encoding, *_split(rows, score))


def _split(rows: Rows, score: Score) -> tuple[Cells | None, Rows]:
    filled = (row for row in rows if isinstance(row[1], Skip) or "".join(row[1]).strip())
    first = list(islice(filled, HEADER_ROWS))
    scores = [0 if isinstance(cells, Skip) else score(cells) for _, cells in first]
    widths = [0 if isinstance(cells, Skip) else sum(map(bool, cells)) for _, cells in first]
    place = scores.index(best := max(scores)) if first else 0
    # One known name below a row as full is more likely a value, such as "tweet" in a column of kinds.
    if not any(scores) or (best == 1 and max(widths[:place], default=0) >= widths[place] > 1):
        return None, chain(first, filled)
    return list(first[place][1]), chain(first[place + 1 :], filled)


def _sheets(part: Part) -> Iterator[tuple[str, Rows]]:
    import openpyxl

    def guarded(read: Callable[[], Iterable[T]]) -> Iterator[T]:
        try:
            yield from read()
        except Exception as error:  # openpyxl raises whatever its XML parser or its own checks do
            raise Unreadable("the workbook is damaged") from error

    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions, which are not read
    with open_zip(part) as (_, file):
        for sheet in guarded(lambda: openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets):
            sheet.reset_dimensions()  # some programs state too few rows
            yield sheet.title, _numbered(guarded(partial(sheet.iter_rows, values_only=True)))


def _numbered(rows: Iterable[Iterable[object]]) -> Rows:
    for number, cells in enumerate(rows, 1):
        if number > MAX_SHEET_ROWS:
            raise Unreadable(f"a sheet has more than the {MAX_SHEET_ROWS:,} rows that xlsx allows")
        yield number, list(map(_shown, cells))


def _shown(cell: object) -> str:
    """The cell as a CSV file would have it."""
    if isinstance(cell, datetime):
        return f"{cell + timedelta(milliseconds=500):%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
    if isinstance(cell, str):
        return cell.replace("_x000D_", "")
    return "" if cell is None else str(cell)

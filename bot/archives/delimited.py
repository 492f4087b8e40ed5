"""Splits CSV and its kin into rows. A row with bad quotes costs no other row."""

import csv
import re
from collections.abc import Iterator
from typing import IO

from bot.archives.entries import MAX_LINE, TOO_LONG, Skip

MAX_ROW_LINES = 2000  # X's longest posts have 25,000 characters
DELIMITERS = ",;\t|"
BAD_QUOTES = Skip("its quotes do not pair up")
Cells = list[str]


def lines_of(text: IO[str], damage: list[Skip]) -> Iterator[str | None]:
    """None stands for a line that is too long. The stump of a file known to be cut off is left out."""
    while line := text.readline(MAX_LINE):
        if line[-1] in "\r\n" or (len(line) < MAX_LINE and not damage):
            yield line
        elif len(line) == MAX_LINE:
            yield None
            while line and line[-1] not in "\r\n":
                line = text.readline(MAX_LINE)


def rows(lines: Iterator[str | None], delimiter: str, padded: bool = False) -> Iterator[tuple[int, Cells | Skip]]:
    """Each row that is not an empty line, with the line that it starts on. If `padded`, spaces may precede a cell."""
    csv.field_size_limit(MAX_LINE)
    taken: list[str | None] = []  # by the row that is being read
    returned: list[str | None] = []  # by a row that proved broken, to be read again

    def feed() -> Iterator[str]:
        size = 0
        while (line := returned.pop() if returned else next(lines, "")) != "":
            size = size if taken else 0
            taken.append(line)
            if line is None or len(taken) > MAX_ROW_LINES or (size := size + len(line)) > MAX_LINE:
                raise csv.Error
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                if len(taken) > 1 and delimiter == "\t" and _are_rows(taken, len(cells)):
                    raise csv.Error
                if cells:
                    yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            first, *rest = taken
            yield number, TOO_LONG if first is None else _split_loosely(first.rstrip("\r\n"), delimiter)
            number += 1
            returned += reversed(rest)
            taken.clear()


def _are_rows(lines: list[str | None], width: int) -> bool:
    """Where nothing is quoted, a text that opens with a quote would swallow every row up to the next quote."""
    return width > 1 and all(line.count("\t") >= width - 1 for line in lines if line and line.strip())


def _split_loosely(line: str, delimiter: str) -> Cells | Skip:
    """Some tools put quotes round a text without doubling those in it, and those that use tabs often quote nothing."""
    if delimiter == "\t":
        return line.split("\t")
    cells, pieces = [], iter(line.split(delimiter))
    for piece in pieces:
        if not piece.lstrip().startswith('"'):
            cells.append(piece)
            continue
        cell, quotes = [piece], piece.count('"')
        while quotes < 2 or not re.search(r'(?<!\\)" *$', cell[-1][-20:]):
            if (more := next(pieces, None)) is None:
                return BAD_QUOTES
            cell.append(more)
            quotes += more.count('"')
        cells.append(delimiter.join(cell).strip()[1:-1].replace('\\"', '"'))
    return cells

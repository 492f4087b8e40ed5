"""Splits a text into JSON values: one a line, in arrays of any length, indented, or run together."""

import json
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from bot.archives.entries import CUT_OFF, MAX_LINE, MISENCODED, TOO_LONG, Run, Skip
from bot.archives.parts import UNDECODED
from bot.platforms.fields import without_half_emoji
from store.posts import Post

MAX_DEPTH = 100
TOO_DEEP = Skip(f"it is nested more than {MAX_DEPTH} deep")
_INVALID = Skip("it is not valid JSON")
_RUN = 500
_CHUNK = 1 << 16
_QUICK_LINE = 1 << 22  # a longer line is likely a whole array, which must not be held at once
_SCRIPT = r"window\.YTD\.\w+\.part\d+\s*="  # an account's archive assigns its array to a variable
# The outermost arrays are only a way to list values, so their brackets count as separators.
_BETWEEN = re.compile(rf"(?:[\s,;\[\]\ufeff]++|{_SCRIPT})++")
_OPENING = re.compile(rf'{_SCRIPT}|(?:\[\s*)*\{{\s*["}}]|\[\s*(?:\]\s*$|"?\d{{6}})')
_decode = json.JSONDecoder().raw_decode


def is_json(start: str) -> bool:
    """It may follow a comment, a code fence or the tail of a line that was cut."""
    lines = start.lstrip("\ufeff \t\r\n").splitlines(keepends=True)
    opens = any(_OPENING.match("".join(lines[n : n + 20])) for n in range(3))
    return opens or 2 * sum(line.startswith('{"') for line in lines) > len(lines)


def values(text: IO[str], quick: Callable[[str], list[Post] | None]) -> Iterator[tuple[int, Any]]:
    """Each value or Skip, with the line that it starts on.

    `quick` is offered every line first. The posts that it finds come as a Run, with the last of their lines.
    """
    cursor, run = _Cursor(text), Run()
    while line := text.readline(_QUICK_LINE):
        if (posts := [] if line == "\n" else quick(line)) is not None:
            run += posts
        if run and (posts is None or len(run) >= _RUN):
            yield cursor.line - (posts is None), run
            run = Run()
        if posts is None:
            yield from cursor.read(line)
        else:
            cursor.line += line[-1] == "\n"
    if run:
        yield cursor.line - 1, run
    if cursor.arrays > 0:
        yield cursor.line, CUT_OFF


class _Cursor:
    def __init__(self, text: IO[str]) -> None:
        self._text, self._buffer, self._at = text, "", 0
        self._usual = 0  # the size of the latest value
        self.line, self.arrays = 1, 0

    def read(self, line: str) -> Iterator[tuple[int, Any]]:
        """The values that start in this line, and in any more that had to be read to finish them."""
        self._buffer, self._at = line, 0
        while True:
            start, between = self.line, _BETWEEN.match(self._buffer, self._at)
            gap = self._take(len(between[0])) if between else ""
            self.arrays = max(0, self.arrays + gap.count("[") - gap.count("]"))
            if self.arrays > MAX_DEPTH:
                self.arrays = 0
                yield start, TOO_DEEP
            if self._at == len(self._buffer):
                return
            start, value = self.line, self._value()
            if isinstance(value, Skip) and value is not MISENCODED:
                value = self._pass_over(value, indent=gap.rpartition("\n")[2].rstrip(",["))
            yield start, value

    def _value(self) -> Any:
        """Decodes ever longer pieces, so that the work is in step with the value's size and not the buffer's."""
        size = 2 * self._usual + 1024
        while True:
            piece = self._buffer[self._at : self._at + size]
            try:
                value, end = _decode(piece)
                if end < len(piece) or isinstance(value, dict) or not self._can_grow(piece):  # a number may go on
                    break
            except json.JSONDecodeError as error:
                if error.pos < len(piece) - 12 and not error.msg.startswith("Unterminated"):
                    return _INVALID
                if len(piece) >= MAX_LINE:
                    return TOO_LONG
                if not self._can_grow(piece):
                    closed = piece.rstrip().endswith("}") and error.pos < len(piece.rstrip())
                    return _INVALID if closed or piece[0] != "{" or "\n{" in piece else CUT_OFF
            except RecursionError:
                return TOO_DEEP
            except ValueError:
                return Skip("it has a number of thousands of digits")
            size = min(4 * size, MAX_LINE)
        source, self._usual = self._take(end), min(end, _CHUNK)
        if UNDECODED in source:
            return MISENCODED
        return value if (mended := without_half_emoji(source)) == source else json.loads(mended)

    def _can_grow(self, piece: str) -> bool:
        return self._at + len(piece) < len(self._buffer) or self._fill(3 * len(piece))

    def _fill(self, size: int) -> bool:
        """Ends on a whole line where it can, so that reading goes back to being a line at a time."""
        more = self._text.read(size) + self._text.readline(_CHUNK)
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _take(self, count: int) -> str:
        taken = self._buffer[self._at : self._at + count]
        self._at += count
        self.line += taken.count("\n")
        return taken

    def _pass_over(self, broken: Skip, indent: str) -> Skip:
        """Moves on to the next line, or in indented JSON to the next value that opens as far in as this one."""
        start, in_array, self.arrays = self.line, self.arrays, 0  # their ends may be passed over too
        mark = f"\n{indent}{{" if self._buffer.startswith("{\n", self._at) else "\n"
        while (found := self._buffer.find(mark, self._at)) < 0:
            self._take(max(len(self._buffer) - self._at - len(mark), 0))
            if not self._fill(_CHUNK):
                found = len(self._buffer) - 1
                break
        self._take(found + 1 - self._at)
        if broken is CUT_OFF or not (in_array or self.line > start + 1):
            return broken
        end = f"line {self.line}" if self.line > start + 1 else "the end of the line"
        return Skip(f"{broken.reason}, so all up to {end} is passed over")

"""Reading X's JSON Lines, plain or gzipped, a line at a time."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from bot.collect import tweets
from store.posts import Post

MAX_LINE = 32_000_000  # characters; a fully expanded page of 500 tweets has about 3 million
LISTED = 5
_GZIP = b"\x1f\x8b"


@dataclass
class Skips:
    """The rows that could not be read: how many, and the line and reason of the first few."""

    count: int = 0
    first: list[tuple[int, str]] = field(default_factory=list)

    def add(self, line: int, reason: str) -> None:
        self.count += 1
        if len(self.first) < LISTED:
            self.first.append((line, reason))


def read(file: io.BufferedReader, skips: Skips) -> Iterator[Post]:
    number = 0
    try:
        data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        text = io.TextIOWrapper(data, "utf-8-sig", errors="surrogateescape")
        while line := text.readline(MAX_LINE):
            number += 1
            if len(line) == MAX_LINE:
                skips.add(number, f"it is over {MAX_LINE:,} characters long")
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_LINE)
                continue
            try:
                yield from tweets.posts_in(tweets.decode(line))
            except (ValueError, RecursionError) as error:
                if line.strip():
                    skips.add(number, _reason(line, error))
    except EOFError:
        skips.add(number + 1, "the file is cut off")
    except (gzip.BadGzipFile, zlib.error):
        skips.add(number + 1, "the compressed data is damaged from here on")


def _reason(line: str, error: Exception) -> str:
    if line.startswith("{") and not line.endswith("\n") and ("truncated" in str(error) or not line[-1].isprintable()):
        return "the file is cut off"  # perhaps in the middle of a character
    if isinstance(error, UnicodeError):
        return "it is not UTF-8"
    if where := str(error).partition(" - at `$.")[2]:
        return f"its `{where} is not as X writes it"
    return "it is not one valid JSON object" if isinstance(error, msgspec.DecodeError | RecursionError) else str(error)

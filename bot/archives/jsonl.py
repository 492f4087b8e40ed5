"""Reading X's JSON Lines, plain or gzipped, a line at a time."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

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
        text = io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), errors="surrogateescape")
        while line := text.readline(MAX_LINE):
            number += 1
            if len(line) == MAX_LINE:
                skips.add(number, f"it is over {MAX_LINE:,} characters long, so reading stopped there")
                return
            try:
                yield from tweets.posts_in(tweets.decode(line))
            except (ValueError, RecursionError) as error:
                if line.strip():
                    skips.add(number, _reason(line, error))
    except (EOFError, UnicodeError):
        skips.add(number + 1, "the file is cut off")
    except (gzip.BadGzipFile, zlib.error):
        skips.add(number + 1, "the compressed data is damaged from here on")


def _reason(line: str, error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "it is not UTF-8"
    if line.startswith("{") and not line.endswith("\n") and "truncated" in str(error):
        return "the file is cut off"
    return str(error)

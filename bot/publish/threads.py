"""An item as posts that fit a destination, each by its own length rule."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from bot.publish import x_length

_FRAME = "(999/999, continued)  …"
# Where to cut, best first: after a sentence, between words, between characters as a reader sees them.
_BREAKS = [regex.compile(pattern) for pattern in (r"[.!?;](?=\s)|[。！？；]", r"\S(?=\s)", r"\X")]


class Limit(NamedTuple):
    most: int
    length: Callable[[str], int] = len


def _bluesky_length(text: str) -> int:
    """300 characters as a reader sees them, and 3,000 bytes."""
    return max(len(regex.findall(r"\X", text)), -(-len(text.encode()) // 10))


X, BLUESKY = Limit(x_length.LIMIT, x_length.length), Limit(300, _bluesky_length)
MASTODON = Limit(500)  # unless the server says otherwise


def preview(text: str, destinations: Sequence[str]) -> list[str]:
    """The posts for whichever destination has least room."""
    limits = {"x": X, "bluesky": BLUESKY, "mastodon": MASTODON}
    return next((split(text, limit) for name, limit in limits.items() if name in destinations), [text])


def split(text: str, limit: Limit, mark: str = "") -> list[str]:
    """Nothing is dropped: a long item goes on in replies. Each post ends in `mark`."""
    most, length = limit
    if length(text + mark) <= most:
        return [text + mark]
    room, pieces = max(most - length(_FRAME + mark), 30), []
    while length(text) > room:
        cut = _cut(text, room, length)
        pieces.append(text[:cut] + " …")
        text = text[cut:].lstrip()
    first, *rest = (piece + mark for piece in (*pieces, text))
    return [first, *(f"({n}/{len(rest) + 1}, continued) {piece}" for n, piece in enumerate(rest, 2))]


def _cut(text: str, room: int, length: Callable[[str], int]) -> int:
    most = next(n for n in range(min(len(text), room), 0, -1) if length(text[:n]) <= room)
    for pattern in _BREAKS:
        for end in reversed([match.end() for match in pattern.finditer(text[: most + 1])]):
            if most // 2 <= end <= most and length(text[:end]) <= room:
                return end
    return most

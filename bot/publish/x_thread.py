"""An item as posts that fit X."""

import regex

from bot.publish.x_length import LIMIT, length

_FRAME = length("(999/999, continued)  …")
# Where to cut, best first: after a sentence, between words, between characters as a reader sees them.
_BREAKS = [regex.compile(pattern) for pattern in (r"[.!?;](?=\s)|[。！？；]", r"\S(?=\s)", r"\X")]


def split(text: str, mark: str = "") -> list[str]:
    """Nothing is dropped: a long item goes on in replies. Each post ends in `mark`."""
    if length(text + mark) <= LIMIT:
        return [text + mark]
    room, pieces = LIMIT - _FRAME - length(mark), []
    while length(text) > room:
        cut = _cut(text, room)
        pieces.append(text[:cut] + " …")
        text = text[cut:].lstrip()
    first, *rest = (piece + mark for piece in (*pieces, text))
    return [first, *(f"({n}/{len(rest) + 1}, continued) {piece}" for n, piece in enumerate(rest, 2))]


def _cut(text: str, room: int) -> int:
    most = next(n for n in range(min(len(text), room), 0, -1) if length(text[:n]) <= room)
    for pattern in _BREAKS:
        for end in reversed([match.end() for match in pattern.finditer(text[: most + 1])]):
            if most // 2 <= end <= most and length(text[:end]) <= room:
                return end
    return most

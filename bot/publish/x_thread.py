"""An item as posts that fit X."""

import re

from bot.publish.x_length import LIMIT, length

_ROOM = LIMIT - length("(99/99, continued) …”")
_SENTENCE_END = re.compile(r"[.!?;。]\s")


def split(text: str) -> list[str]:
    """Nothing is dropped: a long item goes on in replies, from the end of a sentence where it can."""
    if length(text) <= LIMIT:
        return [text]
    pieces = []
    while length(text) > _ROOM:
        cut = next(n for n in range(min(len(text), _ROOM), 0, -1) if length(text[:n]) <= _ROOM)
        sentences = [match.end() for match in _SENTENCE_END.finditer(text, cut // 2, cut + 1)]
        space = text.rfind(" ", cut // 2, cut + 1)
        cut = sentences[-1] if sentences else space if space > 0 else cut
        pieces.append(text[:cut].rstrip() + " …")
        text = text[cut:].lstrip()
    first, *rest = *pieces, text
    return [first, *(f"({n}/{len(rest) + 1}, continued) {piece}" for n, piece in enumerate(rest, 2))]

"""The one detail of a text that may change over time: a count, a name or a state. English patterns."""

import re
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

from bot.text import counts, states


class Changes(IntEnum):
    NEVER = 0  # there is no detail
    UPWARD = 1  # a toll: a rise is news, and a fall puts a mistake right
    BY_MISTAKE = 2  # the people aboard, a suspect's name: any change puts a mistake right
    FREELY = 3  # a state: closed, open, and closed again


class Detail(NamedTuple):
    changes: Changes
    subject: str  # texts with the same subject give rival values; for a state, it includes the place
    value: float


NONE = Detail(Changes.NEVER, "", 0)
# A text needs one of these, or a warning word, to be worth searching.
CUES = f"{counts.CUES} {states.CUES} identified named name"
LONGEST = 400  # characters: the news is in a post's opening

_SUSPECT = re.compile(
    r"\b(?i:(?:suspect|gunman|shooter|attacker)\b(?:(?!victim|not\b|n't|wrongly)[^.!?]){0,40}?"
    r"\b(?:identified as|named as|name is|named)) (?:\d\d.year.old )?(?:[A-Z][\w.'’]* ){1,2}([A-Z]\w+)"
)
_NOISE = re.compile(r"https?:\S+|@\w+")


def detail(text: str) -> Detail:
    text = _NOISE.sub("", text[:LONGEST])
    if found := states.state(text):
        return Detail(Changes.FREELY, *found)
    text = " ".join(text.split())
    if count := counts.count(text):
        changes = Changes.UPWARD if count.what in counts.TOLLS else Changes.BY_MISTAKE
        return Detail(changes, f"{count.what} {count.group or ''}", count.value)
    if ("name" in (lower := text.lower()) or "identified" in lower) and (suspect := _SUSPECT.search(text)):
        return Detail(Changes.BY_MISTAKE, "suspect", crc32(suspect[1].lower().encode()))
    return NONE

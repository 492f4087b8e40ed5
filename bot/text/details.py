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
CUES = f"{counts.CUES} {states.CUES} identified named name suspect"
LONGEST = 400  # characters: the news is in a post's opening

_NAME = r"(?:\d\d.year.old )?(?:[A-Z][\w.'’]* ){1,2}([A-Z]\w+)"
_SUSPECT = re.compile(
    r"\b(?i:(?:suspect|gunman|shooter|attacker)\b(?:(?!victim|not\b|n't|wrongly)[^.!?]){0,40}?"
    rf"\b(?:identified as|named as|name is|named|is(?= \w+ \w+[,.]))) {_NAME}"
    rf"|\b(?:names?|named|identify|identified) {_NAME} as (?:\w+ ){{0,4}}(?:suspect|gunman|shooter|attacker)\b"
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
    if suspect := _SUSPECT.search(text):
        return Detail(Changes.BY_MISTAKE, "suspect", crc32((suspect[1] or suspect[2]).lower().encode()))
    return NONE

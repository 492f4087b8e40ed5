"""Outside text, made safe to show."""

import re

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # strftime would follow the locale
_CONTROLS = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"  # these drive a terminal
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"  # these can make a line read as something else
    "\xad\u180e\u200b\u2060-\u2064\ufeff\ufff9-\ufffb\U000e0000-\U000e007f"  # these hide inside a word
    "\ud800-\udfff\ufffe\uffff]"  # these are no characters
)
# Emoji and some scripts need joiners, but ASCII never does.
_IDLE_JOINERS = re.compile("(?<=[!-~])[\u200c\u200d]+")


def without_controls(text: str) -> str:
    return _IDLE_JOINERS.sub("", _CONTROLS.sub("", text))


def one_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def wording(text: str) -> tuple[str, ...]:
    """What stays the same when a text is pasted: its words, without links, mentions or case."""
    return tuple(re.findall(r"\w+", re.sub(r"https?:\S*|@\w+", "", text.lower())))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

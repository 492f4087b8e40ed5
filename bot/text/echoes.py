"""Knows calmwire's own items when they come back. The patterns follow bot/digest/wording.py."""

import re

from bot.text.plain import MONTHS

WHEN = rf"(?:\d\d? (?:{'|'.join(MONTHS)})\b|unknown time)"
# Each part of a thread has one of these near its start, so an echo that was cut short has it too.
_OWN = re.compile(
    rf"\d independent sources?(?: in a sample)?\.\s(?:.{{1,80}},\s{WHEN}|A member of the public|.{{0,30}}…)"
    rf"|(?:CORRECTION:|UPDATE to) the report of {WHEN}|\(\d+/\d+, continued\)"
)


def is_own_item(text: str) -> bool:
    """Whether the text is an item, or an echo of one. It is then no evidence for what it tells."""
    return ("independent" in text or "continued)" in text or "report of" in text) and bool(_OWN.search(text))

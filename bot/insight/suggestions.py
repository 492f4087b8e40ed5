"""Accounts that may be worth listing as official."""

import re
from collections.abc import Iterable

from bot.settings import Settings
from store.claims import Source

LISTED = 10
_AGENCY = re.compile(
    r"(?i:police|policia|sheriff|county|cityof|^city|^town|gov(?:t|_|$|ernment)|^gov|emerg|alert|rescue|wildfire|_fire"
    r"|firedept|red_?cross|transport|traffic|rcmp|fema|usgs|^nws|511|proteccion|civil|ministry|council)"
    r"|(?:PD|FD|OEM|OES|EMA|DOT|PIO|SES|EMS)(?![a-z])"
)
_OUTLET = re.compile(r"(?i:news|today|radio|times|gazette)|^[ABCN]BC|^CNN|TV(?![a-z])")


def officials(sources: Iterable[Source], settings: Settings) -> list[str]:
    """Those that witnessed claims and are named like an agency. Anyone can be, so a person must check."""
    names = (source.source for source in sources if source.witnessed and source.source.lower() not in settings.official)
    return [name for name in names if _AGENCY.search(name) and not _OUTLET.search(name)][:LISTED]

"""Times and durations, as people type them and as programs are given them.

Where a typed one is wrong, the ValueError says what it must be.
"""

import re
from datetime import UTC, date, datetime, tzinfo
from zoneinfo import available_timezones

from store.posts import NO_TIME

MINUTE, HOUR, DAY = 60, 3600, 86400
MAX_DURATION_DAYS = 3650
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY}


def is_untimed(at: int) -> bool:
    """That of a post with no time, or of the tick just after such posts."""
    return at in (NO_TIME, NO_TIME + 1)


def iso(at: int | None, zone: tzinfo) -> str | None:
    return None if at is None or is_untimed(at) else datetime.fromtimestamp(at, zone).isoformat()


def zone_name(value: object) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    if not (name := zones.get(str(value).strip().lower())):
        raise ValueError('a time zone, like "America/Chicago"')
    return name


def duration(value: object) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([smhd])", str(value).strip().lower())
    seconds = round(float(match[1]) * _SECONDS[match[2]]) if match else 0
    if not 0 < seconds <= MAX_DURATION_DAYS * DAY:
        raise ValueError(f'a duration from "1s" to "{MAX_DURATION_DAYS}d", like "10m"')
    return seconds


def spell(seconds: int) -> str:
    """A duration as it would be typed."""
    return next(f"{seconds // size}{unit}" for unit, size in reversed(_SECONDS.items()) if not seconds % size)


def moment(value: object, zone: tzinfo = UTC) -> int:
    """An ISO 8601 date or time. Without an offset it is read in `zone`."""
    try:
        time = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else str(value).strip())
    except ValueError:
        raise ValueError('a date or time, like "2027-01-02" or "2027-01-02 14:30"') from None
    return int((time if time.tzinfo else time.replace(tzinfo=zone)).timestamp())

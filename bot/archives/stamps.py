"""Every time that a written date could mean."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from bot.archives.hints import DateOrder
from bot.times import DAY

_SPREADSHEET_1970 = 25569  # in days
# Those that name one zone only. CST, IST and BST each name several.
_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "JST": 9}
_MINUTES = re.compile(r"(?<![+\d])\d\d?:(([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?)")
_NUMBER = re.compile(r"(\d{5})([.,]\d+)?|(\d{9,10}?)(?:\d{3}){0,3}(?:\.\d+)?")
_NUMERIC_DATE = re.compile(r"(?<![\d:/.-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
# dateutil reads GMT+2 as POSIX does, two hours behind. People and JavaScript mean ahead.
_NOISE = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|\(\w+ [\w ]+\)$|·| - |^'")
_zones = cache(available_timezones)


class Stamp(NamedTuple):
    seconds: int  # since 1970; if it has no zone, as though it were in UTC
    zoned: bool = True
    timed: bool = True  # as against a day alone
    zone_name: str = ""  # one that does not settle the offset


def readings(written: str) -> dict[DateOrder | None, Stamp]:
    """By the order of day, month and year that gives each, or under None where that is plain."""
    if len(written) > 100:
        return {}
    if not (clock := _MINUTES.search(written)):
        return _of_number(number) if (number := _NUMBER.fullmatch(written)) else _parse(written)
    # Parsing is slow, and an archive has far fewer hours than posts.
    hour = _parse(f"{written[: clock.start(1)]}00:00{written[clock.end() :]}")
    past = int(clock[2]) * 60 + int(clock[3] or 0)
    return {order: Stamp(at + past, zoned, True, name) for order, (at, zoned, _, name) in hour.items()}


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo | None:
    """An offset, or a name like America/Chicago."""
    if offset := re.fullmatch(r"(?:UTC|GMT)?(?:([+-]?)([01]?\d):?([0-5]\d)?)?", name):
        seconds = int(offset[2] or 0) * 3600 + int(offset[3] or 0) * 60
        return timezone(timedelta(seconds=-seconds if offset[1] == "-" else seconds))
    return next((ZoneInfo(zone) for zone in _zones() if zone.lower() == name.lower()), None)


def _of_number(number: re.Match[str]) -> dict[DateOrder | None, Stamp]:
    """A spreadsheet's count of days, or Unix time in any of its units."""
    if number[3]:
        return {None: Stamp(int(number[3]))}
    days = float(number[0].replace(",", ".")) - _SPREADSHEET_1970
    return {None: Stamp(round(days * DAY), zoned=False, timed=bool(number[2]))}


@lru_cache(maxsize=1 << 14)
def _parse(written: str) -> dict[DateOrder | None, Stamp]:
    written = _NOISE.sub(" ", written)
    spellings: dict[DateOrder | None, str] = {None: written}
    if date := _NUMERIC_DATE.search(written):
        a, mark, b, c = date.groups()
        orders = {DateOrder.dmy: (c, b, a), DateOrder.mdy: (c, a, b)}
        if mark != "." and len(a + b + c) == 6:
            orders[DateOrder.ymd] = a, b, c
        spellings = {
            order: written.replace(date[0], f"{year if len(year) == 4 else '20' + year}-{month}-{day}", 1)
            for order, (year, month, day) in orders.items()
        }
    return {order: stamp for order, spelling in spellings.items() if (stamp := _stamp(spelling))}


def _stamp(written: str) -> Stamp | None:
    from dateutil import parser

    unsettled = []

    def offset(name: str | None, seconds: int | None) -> int | None:
        if seconds is None and name and name not in _HOURS:
            unsettled.append(name)
        return _HOURS[name] * 3600 if seconds is None and name in _HOURS else seconds

    try:
        # What the text leaves out comes from the default, so two defaults show what that is.
        one, other = (
            parser.parse(written, default=default, tzinfos=offset)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))  # noqa: DTZ001
        )
        seconds = int((one if one.tzinfo else one.replace(tzinfo=UTC)).timestamp())
    except (ValueError, ArithmeticError):
        return None
    whole = one.date() == other.date()
    return Stamp(seconds, bool(one.tzinfo), one.hour == other.hour, "".join(unsettled[:1])) if whole else None

"""When a row's post was written. What one row leaves open, the rest of its file may settle."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, tzinfo
from functools import cached_property, lru_cache
from itertools import islice

from bot.archives import cells
from bot.archives.entries import Row
from bot.archives.hints import DateOrder, Hints
from bot.archives.stamps import Stamp, readings, zone_named
from bot.archives.tally import Caveat
from bot.platforms.tweets import TIMES, time_in
from bot.times import DAY
from store.posts import NO_TIME

SURVEYED = 1000  # rows that stand for their file
_FURTHEST_ZONE, _ZONE_STEP = 14 * 3600, 900


class Times:
    def __init__(self, hints: Hints, survey: Callable[[], Iterator[Row]], caveats: Counter[Caveat]) -> None:
        """`survey` reads the file afresh."""
        self._hints, self._survey, self._caveats = hints, survey, caveats

    def of(self, row: Row, post_id: str, on_x: bool) -> int:
        """Raises ValueError rather than guess."""
        if not (written := _written(row)):
            if on_x and (at := time_in(post_id)):
                return at
            if row.get("escapes") != "none" and self._has_times:
                raise ValueError("it has no time")
            self._caveats[Caveat.UNTIMED] += 1
            return NO_TIME
        stamp = self._stamp(written)
        at = stamp.seconds if stamp.zoned else self._placed(stamp, row, post_id)
        if at not in TIMES:
            raise ValueError(f"its time, {written!r:.40}, is not in this century")
        return at

    def of_other(self, written: str | None) -> int | None:
        """A time that the post can do without, such as when its writer joined."""
        try:
            stamp = self._stamp(written) if written else None
        except ValueError:
            return None
        return stamp and (stamp.seconds if stamp.zoned else _in_zone(stamp.seconds, self._hints.zone))

    def _stamp(self, written: str) -> Stamp:
        found = readings(written)
        if stamp := found.get(None):
            return stamp
        if not found:
            raise ValueError(f"its time, {written!r:.40}, is not a whole date in a known spelling")
        if given := self._hints.dates:
            if given not in found:
                raise ValueError(f"its time, {written!r:.40}, does not fit --dates {given}")
            return found[given]
        if len(meant := set(found.values())) > 1:
            meant = {stamp for order, stamp in found.items() if order in self._orders}
        if len(meant) != 1:
            choices = " or ".join(f"--dates {order}" for order in found)
            raise ValueError(f"its date does not show which is the day and which the month, so give {choices}")
        return meant.pop()

    def _placed(self, stamp: Stamp, row: Row, post_id: str) -> int:
        """A time without a zone. X's ids hold the true time, which shows what zone a tool wrote in."""
        if (told := _by_id(stamp, post_id)) and self._ids_tell_time:
            return told
        if not stamp.timed:
            self._caveats[Caveat.DAY_ONLY] += 1
        if "zone" in row and (zone := zone_named(row["zone"])):
            return _in_zone(stamp.seconds, zone)
        if stamp.zone_name and self._hints.zone is UTC:
            raise ValueError(f"its zone, {stamp.zone_name}, is not known for sure, so name it with --timezone")
        self._caveats[Caveat.UNZONED] += 1
        return _in_zone(stamp.seconds, self._hints.zone)

    @cached_property
    def _has_times(self) -> bool:
        return any("at" in row for row in islice(self._survey(), SURVEYED))

    @cached_property
    def _orders(self) -> set[DateOrder | None]:
        """The orders that fit every date of the file, and the ids too if those hold times."""
        fitting: set[DateOrder | None] = set(DateOrder)
        agreeing = fitting.copy()
        for row in self._survey():
            if (found := readings(_written(row))) and None not in found:
                fitting &= found.keys()
                if agreeing and time_in(post_id := _id(row)):
                    agreeing &= {order for order, stamp in found.items() if _by_id(stamp, post_id)}
        return fitting & agreeing or fitting

    @cached_property
    def _ids_tell_time(self) -> bool:
        """Another kind of id may agree with a row's time by chance, but not with every row's."""
        rows = ((readings(_written(row)), _id(row)) for row in islice(self._survey(), SURVEYED))
        agree = [any(_by_id(s, post_id) for s in found.values()) for found, post_id in rows if found and post_id]
        return sum(agree) > 0.9 * len(agree)


def _written(row: Row) -> str:
    date, clock = row.get("at", ""), row.get("clock", "")
    if not date or ":" not in clock or (":" in date and not date.endswith("00:00:00")):
        return date
    return f"{date.removesuffix('00:00:00').rstrip('T')} {clock}" if ":" in clock[:3] else clock


def _id(row: Row) -> str:
    return cells.status_in(row.get("permalink", ""))[1] or cells.exact_id(row.get("id", ""))


def _by_id(stamp: Stamp, post_id: str) -> int | None:
    """The id's time, if the stamp is that time in some zone, with or without its seconds."""
    if not (at := time_in(post_id)):
        return None
    gap = at - stamp.seconds
    if not stamp.timed:
        return at if -_FURTHEST_ZONE <= gap < DAY + _FURTHEST_ZONE else None
    over = (gap + 2) % _ZONE_STEP - 2
    if abs(gap - over) > _FURTHEST_ZONE or over >= 60:
        return None
    return at - over if stamp.seconds % 60 else at


def _in_zone(seconds: int, zone: tzinfo) -> int:
    return seconds - _offset(seconds // _ZONE_STEP, zone) if seconds in TIMES else seconds


@lru_cache(maxsize=1 << 12)
def _offset(step: int, zone: tzinfo) -> int:
    wall = datetime.fromtimestamp(step * _ZONE_STEP, UTC)
    return int(wall.timestamp() - wall.replace(tzinfo=zone).timestamp())

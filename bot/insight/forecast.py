"""The posts to expect, for an event and for its leading claims."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags
from bot.gaps import missed
from bot.insight import growth
from bot.times import DAY, HOUR
from store import posts, survey
from store.database import Database
from store.events import Event

RECENT = 3  # intervals that growth compares with as many before; with fewer than these, the last count is repeated
SHOWN = 12  # intervals of history
RHYTHMIC_S = 1800  # shorter intervals are too noisy to follow from one day to the next
MAIN_PLATFORM = 0.25  # the share of the posts from which a platform's gap spoils an interval


class Expected(NamedTuple):
    start: int
    low: int
    posts: int
    high: int


@dataclass(frozen=True)
class Forecast:
    step: int
    seen: dict[int, int | None]  # by each interval's start; None where collection was down
    ahead: list[Expected]

    @property
    def growth(self) -> float | None:
        """The latest intervals' rate over that of those before, if there is one to compare with."""
        counts = list(self.seen.values())
        now, before = ([n for n in part if n is not None] for part in (counts[-RECENT:], counts[-2 * RECENT : -RECENT]))
        return round(sum(now) / len(now) / (sum(before) / len(before)), 2) if now and sum(before) else None


class Forecaster:
    """Looks ahead from the last interval that was complete when the event was last analysed."""

    def __init__(self, db: Database, event: Event, step: int) -> None:
        self._db, self._event, self._step = db, event.id, step
        first, last = posts.span(db, event.id) or (0, 0)
        now = event.analysed_at or last + 1
        self._day = DAY // step if step >= RHYTHMIC_S and not DAY % step else 0
        self._end = now - now % step
        # The interval of the first post may have been collected only in part.
        self._start = min(
            self._end, max(first + -first % step, self._end - step * (growth.HISTORY + growth.DAYS * self._day))
        )
        if not last:
            self._start = self._end
        self._starts = np.arange(self._start, self._end, step)
        self._missing = self._in_gaps(now)

    def of(self, claim: int | None = None, platform: str | None = None, ahead: int = growth.AHEAD) -> Forecast:
        """The forecast for the event, one claim or one platform. It is empty until an interval is complete."""
        halves = survey.volume(self._db, self._event, self._start, self._end, self._step / 2, claim, platform)
        series = np.zeros((len(self._starts), 2))
        series.flat[list(halves)] = list(halves.values())
        counts, known = series.sum(axis=1).astype(int).tolist(), np.flatnonzero(~self._missing)
        seen = {
            int(start): None if gap else count
            for start, gap, count in zip(self._starts, self._missing, counts, strict=True)
        }
        if not seen:
            return Forecast(self._step, {}, [])
        if len(known):  # or else a sample is all there is to go by
            series[self._missing] = np.interp(np.flatnonzero(self._missing), known, series[known].mean(axis=1))[:, None]
        series = series[series.any(axis=1).argmax() :]  # a claim's life begins with its first post
        if len(series) < RECENT:
            expected = np.tile(series[-1].sum() * np.array([0.5, 1, 2]), (growth.AHEAD, 1))
        else:
            expected = growth.predict(series, self._day)[-1] * series[-SHOWN:].any()
        coming = [
            Expected(self._end + n * self._step, int(low), round(middle), int(np.ceil(high)))
            for n, (low, middle, high) in enumerate(expected[:ahead].tolist())
        ]
        return Forecast(self._step, dict(list(seen.items())[-SHOWN:]), coming)

    def _in_gaps(self, now: int) -> Flags:
        missing = np.zeros(len(self._starts), bool)
        if gaps := missed(self._db, self._event, now, self._start):
            brought = survey.platform_volume(self._db, self._event, self._start, self._end)
            for gap in gaps:
                if brought.get(gap.platform, 0) >= MAIN_PLATFORM * sum(brought.values()):
                    missing |= (self._starts < gap.end) & (self._starts + self._step > gap.start)
        return missing


def posts_per_hour(db: Database, event: Event, platform: str | None = None) -> int | None:
    """The posts to expect in the next hour, from every platform or from one. None until there is something to go by."""
    ahead = Forecaster(db, event, HOUR // growth.AHEAD).of(platform=platform).ahead
    return sum(each.posts for each in ahead) if ahead else None

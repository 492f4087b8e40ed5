"""An event's volume and mood over time, with its gaps, for a chart."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.times import DAY, HOUR, MINUTE
from store import browsing, posts
from store.collection import Gap
from store.database import Database
from store.events import Event
from store.posts import END_OF_TIME, NO_TIME

STEPS = [MINUTE * n for n in (1, 2, 5, 10, 15, 30)] + [HOUR * n for n in (1, 2, 3, 6, 12)]
FEWEST_STEPS = 24
SAMPLE = 20_000  # posts, from which a share is near enough


@dataclass(frozen=True)
class Pulse:
    start: int
    step: int
    counts: list[int]
    moods: dict[int, tuple[int, int]]  # by step: moody posts, and posts looked at
    in_gap: list[bool]

    def moody(self, first: int = 0, last: int = END_OF_TIME) -> float | None:
        """The share of the posts in those steps that are in moody claims."""
        chosen = [counts for place, counts in self.moods.items() if first <= place <= last]
        return sum(moody for moody, _ in chosen) / sum(total for _, total in chosen) if chosen else None


def pulse(
    db: Database, event: Event, gaps: Sequence[Gap], most_steps: int, start: int = 0, until: int = END_OF_TIME
) -> Pulse | None:
    end = min(until, event.horizon)
    if not (span := posts.span(db, event.id, max(start, NO_TIME + 1), end)):
        return None
    # A live feed that has gone quiet must end in zeros.
    first, last = span[0], max(span[1], min(event.analysed_at or 0, end - 1)) if event.live else span[1]
    [total] = browsing.counts(db, event.id, [first, last + 1])
    most_steps = min(most_steps, max(FEWEST_STEPS, total // 5))  # a post or two in a step is only noise
    days = DAY * (1 + (last - first) // (DAY * (most_steps - 1)))
    step = next((step for step in STEPS if last // step - first // step < most_steps), days)
    starts = range(first - first % step, last + 1, step)
    counts = browsing.counts(db, event.id, [first, *starts[1:], last + 1])
    moods = browsing.moods(db, event.id, starts[0], last + 1, step, 1 + total // SAMPLE)
    in_gap = [any(gap.start < at + step and gap.end > at for gap in gaps) for at in starts]
    return Pulse(starts[0], step, counts, moods, in_gap)

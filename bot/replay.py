"""Runs an event's stored posts through the engine, on the posts' own clock."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from itertools import zip_longest

from bot import cores
from bot.claims import lookahead
from bot.engine import Engine
from bot.settings import Settings
from store import events, posts
from store.database import Database, trade_durability_for_speed, writing
from store.errors import CalmwireError
from store.events import Event
from store.items import Item
from store.posts import END_OF_TIME, NO_TIME

MANY_TICKS = 50  # from which another process repays its start
LONGEST_LULL_S = 3600  # a drill passes over any more of a stretch with no posts


class Pace:
    """Holds each tick back until it is due, with the event's clock running `speed` times as fast as ours."""

    def __init__(
        self, speed: float, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._speed, self._clock, self._sleep = speed, clock, sleep
        self._due: float | None = None

    def wait(self, event_seconds: int) -> None:
        """The time that the last tick took counts toward the wait."""
        now = self._clock()
        self._due = now if self._due is None else max(now, self._due + event_seconds / self._speed)
        self._sleep(self._due - now)


def refuse_if_live(db: Database, name: str, settings: Settings) -> None:
    """A drill must never reach the public, nor wipe the record of what was really told."""
    event = events.find(db, name)
    if (event and event.live) or settings.publish:
        raise CalmwireError(f"The daemon collects the event {name!r}. Replay under another name, with --event.")


def replay(
    db: Database,
    event: Event,
    settings: Settings,
    progress: Callable[[int, int], None],
    *,
    start: int | None = None,
    until: int | None = None,
    pace: Pace | None = None,
) -> Iterator[list[Item]]:
    """Start a clean analysis and yield each digest. `progress` gets the ticks done and their total.

    Only the posts from `start` until just before `until` are seen.
    """
    if not (stored := posts.span(db, event.id)):
        raise CalmwireError(f"The event {event.name!r} has no posts. Give a file to replay.")
    if stored[1] == NO_TIME and (not settings.once or start or until):
        raise CalmwireError(
            f"The posts have no times, so there is no clock to replay them on. Run `calmwire replay --once --event"
            f" {shlex.quote(event.name)}`, or import them with --column at=NAME."
        )
    if start or (stored[0] == NO_TIME and (until or not settings.once)):
        settings = replace(settings, since=max(settings.since, start or 0, NO_TIME + 1))
    first, end = max(start or 0, NO_TIME + (not settings.once)), END_OF_TIME if until is None else until
    if not (span := posts.span(db, event.id, first, end)):
        first_at, last_at = (f"{datetime.fromtimestamp(at, settings.zone):%Y-%m-%d %H:%M}" for at in stored)
        raise CalmwireError(
            f"No post is within --from and --until. The posts run from {first_at} to {last_at} {settings.timezone}."
        )
    ticks = {span[1] + 1: True} if settings.once else _ticks(db, event.id, settings, span, end)
    with writing(db):
        refuse_if_live(db, event.name, settings)  # the daemon may have started meanwhile
        run = events.start_analysis(db, event, settings.as_json(), live=False)
    trade_durability_for_speed(db)
    times = sorted(ticks)
    in_a_hurry = not pace and len(times) >= MANY_TICKS and cores.available() > 1
    with lookahead.started(settings) if in_a_hurry else nullcontext() as ahead:
        engine, before = Engine(event.id, settings, run=run, lookahead=ahead), span[0]
        try:
            for done, (now, then) in enumerate(zip_longest(times, times[1:]), 1):
                if pace:
                    pace.wait(min(now - before, max(LONGEST_LULL_S, settings.digest_every)))
                told, before = engine.tick(db, now, digest=ticks[now], then=then), now
                progress(done, len(ticks))
                if told:
                    yield told
        finally:
            engine.flush(db)


def _ticks(db: Database, event: int, settings: Settings, span: tuple[int, int], end: int) -> dict[int, bool]:
    """Each tick's time, and whether it is a digest. An official's post gets the poll that would have found it."""
    step, poll, (first, last) = settings.digest_every, settings.poll, span
    official = (at for at in posts.times_of(db, event, settings.official) if first <= at <= last)
    polls = {min(at - at % poll + poll, end): False for at in official}
    return polls | {min(start + step, end): True for start in posts.volume(db, event, step, first) if start <= last}

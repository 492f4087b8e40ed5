"""What the dashboard shows at one moment: reading it, and putting it into words and bars."""

import math
import shlex
import time
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from rich.text import Text
from sqlite_utils import Database

from bot.explain import Explanation, explain
from bot.health import Health, health, is_silent
from bot.settings import Settings, recorded
from cli.output import STATUS_STYLES, clock, is_untimed, text
from store import claims, events, imports, items, posts
from store.claims import Shown
from store.database import connect, reading
from store.events import Event
from store.items import State
from store.posts import NO_TIME

TOP = 200
MINUTE, HOUR, DAY = 60, 3600, 86400
STEPS = [MINUTE * n for n in (1, 2, 5, 10, 15, 30)] + [HOUR * n for n in (1, 2, 3, 6, 12)]
BLOCKS = " ▁▂▃▄▅▆▇█"
HEADINGS = f"{'Id':>6}  {'Status':15} Sources  Age  Text"


@dataclass(frozen=True)
class Volume:
    start: int
    step: int
    counts: list[int]


@dataclass(frozen=True)
class Snapshot:
    stamp: object  # cheap to read, and the same until the rest needs reading again
    event: Event
    settings: Settings
    health: Health
    ranked: list[Shown]
    volume: Volume | None
    evidence: Explanation | None = None

    @property
    def chosen(self) -> int | None:
        return self.evidence.shown.claim.id if self.evidence else None

    @property
    def listed(self) -> list[Shown]:
        """The chosen claim stays in the list even when it sinks below the top."""
        if self.evidence and self.evidence.shown not in self.ranked:
            return [*self.ranked, self.evidence.shown]
        return self.ranked


def read(path: Path, name: str, chosen: int | None, bins: int, last: Snapshot | None) -> Snapshot:
    """Returns `last` itself if nothing has changed."""
    with closing(connect(path)) as db, reading(db):
        event = events.get(db, name)
        # An import or a review leaves the event's row as it was.
        stamp = event, posts.span(db, event.id), items.every(db, event.id, State.WAITING), bins
        if not last or last.stamp != stamp:
            ranked, volume = claims.ranked(db, event.id, TOP), _volume(db, event, bins)
            settings = recorded(event.settings)
            last = Snapshot(stamp, event, settings, health(db, event, settings, int(time.time())), ranked, volume)
        elif last.chosen == chosen:
            return last
        if not last.ranked:
            return last
        if chosen is None or not claims.get(db, event.id, chosen):  # a new replay starts the ids again
            chosen = last.ranked[0].claim.id
        return replace(last, evidence=explain(db, event, last.settings, chosen))


def _volume(db: Database, event: Event, bins: int) -> Volume | None:
    # A drill must not show the posts that are yet to come.
    end = posts.END_OF_TIME if event.live or event.analysed_at is None else event.analysed_at
    if not (span := imports.span_between(db, event.id, NO_TIME + 1, end)):
        return None
    # A live feed that has gone quiet must end in zeros.
    first, last = span[0], max(span[1], event.analysed_at or 0) if event.live else span[1]
    days = DAY * (1 + (last - first) // (DAY * (bins - 1)))
    step = next((step for step in STEPS if last // step - first // step < bins), days)
    start, counts = first - first % step, posts.volume(db, event.id, step, until=end)
    return Volume(start, step, [counts.get(at, 0) for at in range(start, last + 1, step)])


def header(snapshot: Snapshot, width: int) -> Text:
    """To fit the width it drops the zeros, then the date, then the end of the name."""
    state, at, zone = snapshot.health, snapshot.event.analysed_at, snapshot.settings.zone
    name, waiting = text(snapshot.event.name, "bold"), state.items[State.WAITING]
    concerns = [
        (waiting, f"{waiting:,} to review", "bold magenta"),
        (len(state.gaps), _count(len(state.gaps), "gap"), "bold yellow"),
        (len(state.errors), _count(len(state.errors), "error"), "bold red"),
    ]
    for zeros, form in ((True, "%Y-%m-%d %H:%M %Z"), (False, "%Y-%m-%d %H:%M %Z"), (False, "%H:%M")):
        analysed = "not analysed" if at is None else f"analysed {datetime.fromtimestamp(at, zone):{form}}"
        analysed = "analysed" if at and is_untimed(at) else analysed
        facts = Text(f"  {_count(state.posts, 'post')}  {_count(state.claims, 'claim')}  {analysed}")
        for number, words, style in concerns:
            if number or zeros:
                facts.append(f"  {words}", style if number else "dim")
        if name.cell_len + facts.cell_len <= width:
            break
    name.truncate(max(width - facts.cell_len, 1), overflow="ellipsis", pad=True)
    return Text.assemble(name, facts)


def alerts(snapshot: Snapshot, now: float) -> list[str]:
    event, errors = snapshot.event, snapshot.health.errors
    if is_silent(event, snapshot.settings, now):
        silence = _duration(int(now) - (event.heartbeat or int(now)))
        return [f"The daemon is stopped or stuck: no heartbeat for {silence}. Check `calmwire run`.", *errors]
    return errors


def next_step(snapshot: Snapshot) -> str:
    """What to do about an event with no claims."""
    event, option = snapshot.event, f"--event {shlex.quote(snapshot.event.name)}"
    if event.live and not snapshot.health.posts:
        return "No posts yet. Keep `calmwire run` going, and check the event's keywords if none come."
    if event.live:
        return "No claims yet. They appear here once `calmwire run` has analysed some posts."
    if not snapshot.health.posts:
        return f"No posts yet. Run `calmwire replay FILE {option}`."
    if event.analysed_at is None:
        return f"The posts are not analysed yet. Run `calmwire replay --once {option}`."
    return f"No post was analysed. Check `since`, `exclude` and `mute`, then run `calmwire replay {option}`."


def row(shown: Shown, analysed_at: int) -> Text:
    claim, post, current = shown
    aside = claim.aside or ("" if current else "past")
    return Text.assemble(
        f"{claim.id:>6}  ",
        (f"{claim.status:15}", STATUS_STYLES[claim.status]),
        f" {claim.witnesses:>7,} {_duration(analysed_at - claim.first_at):>4}  ",
        text(f"({aside}) {post.words}" if aside else post.words),
        style="dim" if aside else "",
    )


def chart(volume: Volume, settings: Settings, width: int, height: int) -> Text:
    """Bars from zero, over a line of labels. Textual's Sparkline draws an empty interval and a quiet one alike."""
    counts, zone, peak = volume.counts, settings.zone, max(volume.counts)
    eighths = [math.ceil(8 * height * counts[x * len(counts) // width] / (peak or 1)) for x in range(width)]
    lines = ["".join(BLOCKS[min(max(e - 8 * y, 0), 8)] for e in eighths) for y in reversed(range(height))]
    start, end, peak_at = (clock(volume.start + n * volume.step, zone) for n in (0, len(counts), counts.index(peak)))
    label = f"peak {peak:,} at {peak_at}".center(width - len(start) - len(end))
    return Text.assemble(("\n".join(lines), "cyan"), "\n", (start, "dim"), label, (end, "dim"))


def chart_title(volume: Volume) -> str:
    return f"Posts per {_duration(volume.step)}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _duration(seconds: int) -> str:
    unit, letter = (DAY, "d") if seconds >= DAY else (HOUR, "h") if seconds >= HOUR else (MINUTE, "m")
    return f"{max(seconds, 0) // unit}{letter}"

"""Follows a detail through time, and makes a claim of each value that it held.

A later post is not a later fact. A value takes over only when an official gives it or independent sources
agree on it; until then it is a stray. Posts that repeat an old value go to the old claim, and change nothing.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags, Ints, number, pair
from bot.claims.witnesses import backed
from bot.table import Table
from bot.text.details import Changes

# A toll that grows this many times over needs more evidence, and at the bound it may be another disaster's.
LEAP, BOUND = 3, 20
LONG_AFTER_S = 12 * 3600
TOGETHER_S, SETTLING_S = 600, 1800
INCIDENTS = 3  # that one group's counts are sorted into, at most


class Fate(IntEnum):
    """What a rival does to a claim. The higher prevails."""

    STANDS = 0
    DISPUTED = 1
    OUTDATED = 2  # it was right, and things have moved on
    WITHDRAWN = 3  # it was wrong


class Told(IntEnum):
    """How readers had a post. Its evidence may have left the window since, so this stands in for it."""

    NOT = 0
    AS_NEWS = 1
    AS_A_CHANGE = 2


class Report(NamedTuple):
    place: int  # in the window
    value: float
    counts: bool  # as an independent source
    official: bool
    backed: bool  # by a news source, or by citing an authority
    newsroom: bool
    revises: bool
    at_least: bool  # the value is a lower bound
    told: int  # a Told
    at: int
    site: int  # the term for its place, or 0


@dataclass(eq=False)
class Phase:
    value: float
    reports: list[Report] = field(default_factory=list)
    sources: int = 0
    backed: int = 0
    newsrooms: int = 0
    official: bool = False
    revises: bool = False
    told: int = Told.NOT
    fate: Fate = Fate.STANDS

    def add(self, report: Report) -> None:
        self.reports.append(report)
        self.sources += report.counts
        self.backed += report.counts and report.backed
        self.newsrooms += report.counts and report.newsroom
        self.official |= report.official
        self.revises |= report.counts and report.revises
        self.told = max(self.told, report.told)

    @property
    def established(self) -> bool:
        return self.official or self.told > 0 or self.sources >= 2


def follow(
    posts: Table, group: Ints, detailed: Flags, witness: Flags, told: Ints
) -> tuple[Ints, list[tuple[int, int, Fate]]]:
    """Each post's phase within its group, and (post, rival post, fate) for each phase that does not stand."""
    phase, fates = np.zeros(len(posts), int), []
    places = np.flatnonzero(detailed)
    _, first = number(pair(group[places], posts["value"][places].view(int)))
    places = places[np.bincount(group[places[first]])[group[places]] > 1]
    places = places[np.lexsort((posts["written_at"][places], group[places]))]
    rows = posts.take(places)
    rows |= Table({"site": rows["place"], "at": rows["written_at"], "backed": backed(rows)})
    rows |= Table({"place": places, "counts": witness[places], "told": told[places]})
    reports = list(map(Report._make, rows.rows(Report._fields)))
    starts = np.flatnonzero(np.diff(group[places], prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(places)], strict=False):
        phases = _phases(reports[start:end], Changes(rows["changes"][start]))
        for n, (each, rival) in enumerate(phases):
            phase[[report.place for report in each.reports]] = n
            if each.fate:
                fates.append((each.reports[0].place, rival.reports[0].place, each.fate))
    return phase, fates


def _phases(reports: list[Report], changes: Changes, incidents: int = INCIDENTS) -> list[tuple[Phase, Phase]]:
    """Each phase, with the one that it yields to."""
    held, strays = _walk(reports, changes)
    current, rival, others = held[-1], None, []
    apart = [stray for stray in strays if _is_of_another_incident(stray, current, changes)]
    if incidents > 1 and any(stray.established for stray in apart):
        strays = [stray for stray in strays if not _is_of_another_incident(stray, current, changes)]
        theirs = sorted((report for stray in apart for report in stray.reports), key=lambda r: (r.at, r.place))
        others = _phases(theirs, changes, incidents - 1)
    # Two tolls that start together and both go on being given are a conflict, and not a rise.
    for earlier in held[-2:-1]:
        together = current.reports[0].at - earlier.reports[0].at < TOGETHER_S
        if together and _is_rise(current, earlier, changes) and _reopens(current, earlier):
            earlier.fate, current.fate, rival = Fate.DISPUTED, Fate.DISPUTED, earlier
    for stray in strays:
        trails = _is_rise(current, stray, changes) and stray.reports[0].at < current.reports[0].at
        if not trails and _reopens(current, stray):
            stray.fate, current.fate, rival = Fate.DISPUTED, Fate.DISPUTED, stray
        elif (current.established or stray.established) and not (stray.told and _is_rise(stray, current, changes)):
            stray.fate = Fate.OUTDATED if _is_rise(current, stray, changes) else Fate.DISPUTED
    return [(each, rival or current if each is current else current) for each in (*held, *strays)] + others


def _walk(reports: list[Report], changes: Changes) -> tuple[list[Phase], list[Phase]]:
    """The values that held, in turn, and those that never took over."""
    held = [Phase(reports[0].value)]
    latest_with = {held[0].value: held[0]}
    pending: dict[float, Phase] = {}
    for report in reports:
        current, past = held[-1], latest_with.get(report.value)
        if past and (past is current or (past.established and not _brings_back(report, current, changes))):
            past.add(report)
            continue
        challenger = pending.setdefault(report.value, Phase(report.value))
        challenger.add(report)
        if fate := _takeover(current, challenger, changes):
            current.fate = fate
            held[-1:] = [*_elsewhere(current, report, changes), current]
            held.append(pending.pop(report.value))
            latest_with[report.value] = challenger
    return held, list(pending.values())


def _brings_back(report: Report, current: Phase, changes: Changes) -> bool:
    """Whether a report of an old value is news of its return, and not an echo."""
    # A newsroom is heard once the old state has had time to drop out of its reports.
    afresh = report.revises or (report.newsroom and report.counts and report.at > current.reports[0].at + SETTLING_S)
    return report.official or report.told == Told.AS_A_CHANGE or (afresh and changes == Changes.FREELY)


def _elsewhere(ended: Phase, report: Report, changes: Changes) -> list[Phase]:
    """A road that reopens at one town is still closed at another. Takes officials' notices of that out of the phase."""
    sites = {each.site for each in ended.reports if each.official}
    if changes != Changes.FREELY or not report.site or report.site not in sites or not sites - {0, report.site}:
        return []
    reports, ended.reports, standing = ended.reports, [], Phase(ended.value)
    for each in reports:
        (ended.reports.append if each.site in (0, report.site) else standing.add)(each)
    return [standing]


def _is_rise(new: Phase, old: Phase, changes: Changes) -> bool:
    return changes == Changes.UPWARD and new.value > old.value


def _is_of_another_incident(stray: Phase, current: Phase, changes: Changes) -> bool:
    """Posts set a disaster beside an earlier one, and attacks follow one another, in much the same words."""
    long_after = stray.reports[0].at > current.reports[0].at + LONG_AFTER_S
    lower = _is_rise(current, stray, changes)
    return (lower and stray.value * BOUND < current.value) or (long_after and (lower or changes == Changes.BY_MISTAKE))


def _takeover(current: Phase, challenger: Phase, changes: Changes) -> Fate:
    """What becomes of the current value, if the challenger now replaces it."""
    natural = changes == Changes.FREELY or _is_rise(challenger, current, changes)
    if challenger.official or challenger.told == Told.AS_A_CHANGE:
        compatible = challenger.reports[-1].at_least and not challenger.revises  # with a higher toll
        return Fate.OUTDATED if natural else Fate.DISPUTED if compatible else Fate.WITHDRAWN
    # Anyone can write "officials say", so it takes newsrooms to overrule an official.
    if challenger.sources < 2 or (current.official and challenger.newsrooms < 2):
        return Fate.STANDS
    if natural:
        leaps = changes == Changes.UPWARD and challenger.value > LEAP * current.value
        needed = 2 + current.established + leaps
        if changes == Changes.UPWARD and challenger.value > BOUND * max(current.value, 5) and challenger.backed < 2:
            return Fate.STANDS
        return Fate.OUTDATED if challenger.sources + challenger.backed >= needed else Fate.STANDS
    if not current.established:
        return Fate.DISPUTED
    # Tolls trail through the stream for hours, so a lower one must say that it is a revision.
    is_revision = challenger.revises or (changes == Changes.BY_MISTAKE and challenger.backed >= 2)
    return Fate.WITHDRAWN if is_revision and not current.official else Fate.STANDS


def _reopens(current: Phase, stray: Phase) -> bool:
    """Whether a value that did not take over has enough behind it to leave the question open."""
    later = [report for report in stray.reports if report.counts and report.place > current.reports[0].place]
    later = [report for report in later if not (report.at_least and stray.value < current.value)]
    enough = len(later) >= max(3, current.sources / 2) or sum(report.backed for report in later) >= 2
    return enough and not current.official

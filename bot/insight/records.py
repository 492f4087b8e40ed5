"""Track records: how far each source's reports outlasted what others then said, after Adler and de Alfaro (2007).

They do not predict truth (docs/benchmarks.md), so they are shown and never ranked on.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from store import survey
from store.claims import Status
from store.survey import Report

SETTLES_S = 6 * 3600
EXAMINED = 2  # other sources that must have spoken: what nobody looked at has not survived anything
PRIOR_REPORTS = 4  # a record is weighed as if it also had this many like the crowd's


class Record(NamedTuple):
    survival: float
    reports: int
    contested: int
    events: int


def survival(report: Report) -> float | None:
    """From 0 to 1, or None if the report was not examined."""
    if report.status in (Status.CONFIRMED, Status.REJECTED):
        return float(report.status == Status.CONFIRMED)
    if report.status == Status.SUPERSEDED and not report.outdated:
        return 0.0  # however many repeated it before it was withdrawn
    against = 0 if report.outdated else report.against  # a toll that rose was not wrong
    return report.others / (report.others + against) if report.others + against >= EXAMINED else None


def records(reports: Iterable[Report]) -> dict[tuple[str, str], Record]:
    by_source: dict[tuple[str, str], list[tuple[float, int]]] = {}
    for report in reports:
        if (share := survival(report)) is not None:
            by_source.setdefault(report.source, []).append((share, report.event))
    every = [share for own in by_source.values() for share, _ in own]
    crowd = sum(every) / max(len(every), 1)
    return {
        source: Record(
            round((sum(share for share, _ in own) + PRIOR_REPORTS * crowd) / (len(own) + PRIOR_REPORTS), 3),
            len(own),
            sum(share < 1 for share, _ in own),
            len({event for _, event in own}),
        )
        for source, own in by_source.items()
    }


def of_sources(db: Database, event: int, source_ids: Sequence[str]) -> dict[str, Record]:
    """The records, across every event in the file, of those of this event's sources that have one."""
    known = records(survey.settled_reports(db, SETTLES_S))
    platform = survey.platforms(db, event, source_ids)
    return {id: known[platform[id], id] for id in platform if (platform[id], id) in known}

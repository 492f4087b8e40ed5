"""Track records: how far each source's reports outlasted what others then said, after Adler and de Alfaro (2007).

They do not predict truth (docs/benchmarks.md), so they are shown and never ranked on.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from store import survey
from store.claims import Status
from store.database import Database
from store.survey import Outcome, Witnessed

SETTLES_S = 6 * 3600
EXAMINED = 2  # other sources that must have spoken: what nobody looked at has not survived anything
PRIOR_REPORTS = 4  # a record is weighed as if it also had this many like the crowd's


class Record(NamedTuple):
    survival: float
    reports: int
    contested: int
    events: int


def survival(claim: Outcome) -> float | None:
    """From 0 to 1, or None if the claim was not examined."""
    if claim.status in (Status.CONFIRMED, Status.REJECTED):
        return float(claim.status == Status.CONFIRMED)
    if claim.status == Status.SUPERSEDED and not claim.outdated:
        return 0.0  # however many repeated it before it was withdrawn
    against = 0 if claim.outdated else claim.against  # a toll that rose was not wrong
    return claim.others / (claim.others + against) if claim.others + against >= EXAMINED else None


def of_sources(db: Database, event: int, source_ids: Sequence[str]) -> dict[str, Record]:
    """The records, across every event in the file, of those of this event's sources that have one."""
    reports = survey.settled_reports(db, SETTLES_S, source_ids)
    known = records(reports, survey.crowd(db, SETTLES_S))
    platform = {each.source_id: each.platform for each in reports if each.claim.event == event}
    if strangers := [id for _, id in known if id not in platform]:
        platform |= survey.platforms(db, event, strangers)
    return {id: record for (its, id), record in known.items() if platform.get(id) == its}


def records(reports: Sequence[Witnessed], witnessed: Counter[Outcome]) -> dict[tuple[str, str], Record]:
    """By platform and id. `witnessed` is the crowd's."""
    claims = dict.fromkeys([*witnessed, *(report.claim for report in reports)])
    shares = {claim: share for claim in claims if (share := survival(claim)) is not None}
    crowd = sum(share * witnessed[claim] for claim, share in shares.items()) / max(
        sum(map(witnessed.__getitem__, shares)), 1
    )
    by_source: dict[tuple[str, str], list[Outcome]] = {}
    for platform, source_id, claim in reports:
        if claim in shares:
            by_source.setdefault((platform, source_id), []).append(claim)
    return {
        source: Record(
            round((sum(shares[claim] for claim in own) + PRIOR_REPORTS * crowd) / (len(own) + PRIOR_REPORTS), 3),
            len(own),
            sum(shares[claim] < 1 for claim in own),
            len({claim.event for claim in own}),
        )
        for source, own in by_source.items()
    }

"""Queries behind the dashboard, the report and the exports."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from store.database import Database
from store.posts import COLUMNS, Post

_PLACED = "posts left join members on members.event = posts.event and members.post = seq"
_WITH_CLAIM = f"select {COLUMNS}, claim, role from {_PLACED}"


class Placed(NamedTuple):
    post: Post
    claim: int | None  # None if it was not analysed
    role: str | None


def counts(db: Database, event: int, edges: Sequence[int]) -> list[int]:
    """The posts between each two times. Counting a range of the index is far quicker than grouping."""
    sql = "select count(*) from posts where event = ? and at >= ? and at < ?"
    return [db.execute(sql, [event, *edges[n : n + 2]]).fetchone()[0] for n in range(len(edges) - 1)]


def moods(db: Database, event: int, start: int, end: int, step: int, every: int) -> dict[int, tuple[int, int]]:
    """For each step, among one analysed post in `every`: how many are in moody claims, and how many there are."""
    rows = db.execute(
        "select (at - :start) / :step, sum(neutral <= 0.5), count(*) from posts indexed by posts_by_time"
        " cross join members on members.event = :event and members.post = seq"
        " cross join claims on claims.event = :event and claims.id = claim"
        " where posts.event = :event and at >= :start and at < :end and seq % :every = 0 group by 1",
        {"event": event, "start": start, "end": end, "step": step, "every": every},
    )
    return {place: (moody, total) for place, moody, total in rows}


def activity(db: Database, event: int, claims: Sequence[int], start: int, step: int) -> dict[tuple[int, int], int]:
    """The posts of each claim in each step from `start`."""
    rows = db.execute(
        "select claim, (at - :start) / :step, count(*) from json_each(:claims)"
        " cross join members indexed by members_by_claim on members.event = :event and claim = value"
        " cross join posts on seq = post where at >= :start group by 1, 2",
        {"event": event, "claims": json.dumps(claims), "start": start, "step": step},
    )
    return {(claim, place): count for claim, place, count in rows}


def sample(db: Database, event: int, start: int, end: int, every: int) -> list[Post]:
    """One in `every` of the posts in their sources' own words, without calls for help."""
    rows = db.execute(
        f"select {COLUMNS} from {_PLACED} where posts.event = ? and at >= ? and at < ? and seq % ? = 0"
        " and original_source is null and role not in ('call', 'figurative')",
        [event, start, end, every],
    )
    return list(map(Post._make, rows))


def of_source(db: Database, event: int, source_id: str, until: int, limit: int) -> list[Placed]:
    """Its latest posts."""
    sql = f"{_WITH_CLAIM} where posts.event = ? and source_id = ? and +at < ? order by +at desc limit ?"
    return list(_placed(db.execute(sql, [event, source_id, until, limit])))


def placed(db: Database, event: int, start: int, end: int) -> Iterator[Placed]:
    """Every post of that time, in order."""
    sql = f"{_WITH_CLAIM} where posts.event = ? and at >= ? and at < ? order by at"
    return _placed(db.execute(sql, [event, start, end]))


def source_scores(db: Database, event: int, source_id: str) -> tuple[float, float] | None:
    """Its reliability and mood sensitivity."""
    sql = "select reliability, sensitivity from sources where event = ? and source_id = ?"
    row = db.execute(sql, [event, source_id]).fetchone()
    return (row[0], row[1]) if row else None


def _placed(rows: Iterator[tuple[object, ...]]) -> Iterator[Placed]:
    return (Placed._make((Post._make(row[:-2]), *row[-2:])) for row in rows)

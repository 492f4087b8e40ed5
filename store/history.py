"""The top of the ranking, as it stood at each digest."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from store.database import Database

DEPTH = 100


class Entry(NamedTuple):
    at: int
    rank: int
    claim: int
    post: int
    neutral: float
    credibility: float
    status: str
    witnesses: int
    aside: str


_SELECT = f"select {', '.join(Entry._fields)} from history"


def add(db: Database, event: int, entries: Iterable[tuple[Any, ...]]) -> None:
    db.executemany(f"insert or replace into history values ({event:d}{', ?' * len(Entry._fields)})", entries)


def ranking_at(db: Database, event: int, at: int) -> list[Entry]:
    """That of the last digest up to the time."""
    last = "select max(at) from history where event = :event and at <= :at"
    kept = "exists (select 1 from posts where seq = post)"
    sql = f"{_SELECT} where event = :event and at = ({last}) and rank <= {DEPTH} and {kept} order by rank"
    return list(map(Entry._make, db.execute(sql, {"event": event, "at": at})))


def of_claim(db: Database, event: int, claim: int) -> list[Entry]:
    sql = f"{_SELECT} indexed by history_by_claim where event = ? and claim = ? order by at"
    return list(map(Entry._make, db.execute(sql, [event, claim])))


def nth_latest_time(db: Database, event: int, n: int) -> int:
    """The time of the nth digest back, or 0 if there are fewer."""
    sql = "select at from history where event = ? and rank = 1 order by at desc limit 1 offset ?"
    row = db.execute(sql, [event, n - 1]).fetchone()
    return int(row[0]) if row else 0

"""How far each channel's collection has got, and what it missed."""

from typing import NamedTuple

from sqlite_utils import Database

from store.database import writing


class Cursor(NamedTuple):
    position: str | None  # in the platform's own terms
    read_until: int


class Gap(NamedTuple):
    """Posts that were not collected. While it has an `until_id` it can still be filled."""

    id: int | None
    channel: str
    start: int
    end: int
    reason: str
    since_id: str | None = None
    until_id: str | None = None


def cursor(db: Database, event: int, channel: str) -> Cursor | None:
    sql = "select position, read_until from cursors where event = ? and channel = ?"
    row = db.execute(sql, [event, channel]).fetchone()
    return Cursor._make(row) if row else None


def save_cursor(db: Database, event: int, channel: str, new: Cursor) -> None:
    with writing(db):
        db.execute("insert or replace into cursors values (?, ?, ?, ?)", [event, channel, *new])


def gaps(db: Database, event: int, channel: str | None = None, since: int = 0) -> list[Gap]:
    """Those of one channel or of all, that end after `since`."""
    sql = (
        f"select {', '.join(Gap._fields)} from gaps where event = ? and channel = coalesce(?, channel) and end >= ?"
        " order by start, id"
    )
    return list(map(Gap._make, db.execute(sql, [event, channel, since])))


def save_gap(db: Database, event: int, gap: Gap) -> Gap:
    with writing(db):
        sql = f"insert or replace into gaps (event, {', '.join(Gap._fields)}) values (?, ?, ?, ?, ?, ?, ?, ?)"
        return gap._replace(id=db.execute(sql, [event, *gap]).lastrowid)


def close_gap(db: Database, gap: Gap) -> None:
    with writing(db):
        db.execute("delete from gaps where id = ?", [gap.id])

"""How far each channel's collection has got, what it missed, and which posts are due to be checked again."""

from collections.abc import Iterable
from typing import NamedTuple

from store.channels import platform_in
from store.database import Database, writing
from store.posts import COLUMNS, Post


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

    @property
    def platform(self) -> str:
        return platform_in(self.channel)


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


def quoted_and_due(db: Database, event: int, via: str, now: int, soonest: int, latest: int) -> list[Post]:
    """Posts in recent items. The wait between checks doubles, but one about to be sent is checked afresh."""
    rows = db.execute(
        f"select distinct {COLUMNS} from items cross join posts on seq = post"
        " where items.event = :event and items.at > :now - :latest and via = :via"
        " and items.state in ('waiting', 'approved', 'sent', 'printed')"
        " and checked_at <= :now - max(:soonest, iif(items.state = 'approved', 0, checked_at - items.at))",
        {"event": event, "via": via, "now": now, "soonest": soonest, "latest": latest},
    )
    return list(map(Post._make, rows))


def unchecked(db: Database, event: int, via: str, between: tuple[int, int], limit: int, *, unknown: bool) -> list[Post]:
    """Posts that were last checked between two times, or only those whose writer's profile is `unknown`."""
    rows = db.execute(
        f"select {COLUMNS} from posts where event = ? and via = ? and checked_at between ? and ?"
        f"{' and public is null' * unknown} order by checked_at limit ?",
        [event, via, *between, limit],
    )
    return list(map(Post._make, rows))


def mark_checked(db: Database, event: int, ids: Iterable[str], at: int) -> None:
    db.executemany(f"update posts set checked_at = {at:d} where event = {event:d} and id = ?", zip(ids))

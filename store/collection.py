"""How far collection has got, what it missed, and what it cost."""

from typing import NamedTuple

from sqlite_utils import Database

from store.database import writing


class Cursor(NamedTuple):
    newest_id: str | None
    read_until: int
    tried_at: int
    error: str | None = None


class Gap(NamedTuple):
    """Posts that were not collected. While it has an `until_id` it can still be filled."""

    id: int | None
    start: int
    end: int
    reason: str
    since_id: str | None = None
    until_id: str | None = None


class Account(NamedTuple):
    owed: float  # dollars that had not yet accrued again at the time `at`
    at: float
    spent: float  # in all


def cursor(db: Database, event: int, platform: str) -> Cursor | None:
    sql = f"select {', '.join(Cursor._fields)} from cursors where event = ? and platform = ?"
    row = db.execute(sql, [event, platform]).fetchone()
    return Cursor._make(row) if row else None


def save_cursor(db: Database, event: int, platform: str, new: Cursor) -> None:
    with writing(db):
        db.execute("insert or replace into cursors values (?, ?, ?, ?, ?, ?)", [event, platform, *new])


def gaps(db: Database, event: int, platform: str) -> list[Gap]:
    sql = f"select {', '.join(Gap._fields)} from gaps where event = ? and platform = ? order by start, id"
    return list(map(Gap._make, db.execute(sql, [event, platform])))


def save_gap(db: Database, event: int, platform: str, gap: Gap) -> Gap:
    with writing(db):
        sql = "insert or replace into gaps values (?, ?, ?, ?, ?, ?, ?, ?)"
        return gap._replace(id=db.execute(sql, [gap.id, event, platform, *gap[1:]]).lastrowid)


def close_gap(db: Database, gap: Gap) -> None:
    with writing(db):
        db.execute("delete from gaps where id = ?", [gap.id])


def account(db: Database, event: int) -> Account:
    row = db.execute("select owed, at, spent from budgets where event = ?", [event]).fetchone()
    return Account._make(row or (0, 0, 0))


def save_account(db: Database, event: int, new: Account) -> None:
    with writing(db):
        db.execute("insert or replace into budgets values (?, ?, ?, ?)", [event, *new])

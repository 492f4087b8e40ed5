"""Digest items, and the outbox of posts that carry them to a destination."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlite_utils import Database

from store.database import writing


class State(StrEnum):
    PRINTED = "printed"  # there is no destination
    WAITING = "waiting"  # for review
    APPROVED = "approved"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"  # disputed before it went out
    EXPIRED = "expired"
    SENT = "sent"
    FAILED = "failed"


class Item(NamedTuple):
    id: int
    at: int  # of its digest
    kind: str  # claim, update or correction
    claim: int
    post: int
    text: str
    follows: int | None  # the item that it updates or corrects
    outcome: str | None  # the status that that item's claim has come to
    hold: str | None  # why it needs a person whatever the settings
    state: str
    post_id: str = ""
    begun: bool = False  # some of it has reached a destination, or may have

    @property
    def seen(self) -> bool:
        """Whether readers have had it."""
        return self.begun or self.state == State.PRINTED

    @property
    def unsent(self) -> bool:
        return self.state in (State.WAITING, State.APPROVED) and not self.begun


class Part(NamedTuple):
    """One post of an item."""

    id: int
    text: str
    state: str  # pending, sending or sent
    tried_at: int | None
    remote_id: str | None


_BEGUN = "exists (select 1 from outbox where item = items.id and outbox.state != 'pending')"
_SELECT = (
    f"select {', '.join(f'items.{field}' for field in Item._fields[:-2])}, posts.id, {_BEGUN}"
    " from items cross join posts on seq = post where items.event = ?"
)


def add(db: Database, event: int, item: Item) -> Item:
    fields = Item._fields[1:-2]
    sql = f"insert into items (event, {', '.join(fields)}) values (?{', ?' * len(fields)})"
    return item._replace(id=db.execute(sql, [event, *item[1:-2]]).lastrowid or 0)


def every(db: Database, event: int, state: State | None = None) -> list[Item]:
    sql = f"{_SELECT} and (? is null or items.state = ?) order by items.id"
    return list(map(Item._make, db.execute(sql, [event, state, state])))


def move(db: Database, item: int, old: str, new: State, text: str | None = None) -> bool:
    """Change an item's state and perhaps its text, unless another process has changed the state first."""
    with writing(db):
        sql = "update items set state = ?, text = coalesce(?, text) where id = ? and state = ?"
        return db.execute(sql, [new, text, item, old]).rowcount == 1


def queue(db: Database, item: int, destination: str, texts: Sequence[str]) -> list[Part]:
    """The item's parts for the destination. They are made from `texts` the first time."""
    sql = f"select {', '.join(Part._fields)} from outbox where item = ? and destination = ? order by id"
    with writing(db):
        if not db.execute(sql, [item, destination]).fetchone():
            db.conn.executemany(
                "insert into outbox (item, destination, text, state) values (?, ?, ?, 'pending')",
                [(item, destination, text) for text in texts],
            )
        return list(map(Part._make, db.execute(sql, [item, destination])))


def save_part(db: Database, part: Part, error: str | None = None) -> None:
    with writing(db):
        sql = "update outbox set state = ?, tried_at = ?, remote_id = ?, error = ? where id = ?"
        db.execute(sql, [part.state, part.tried_at, part.remote_id, error, part.id])


def thread_end(db: Database, event: int, item: Item, destination: str) -> str | None:
    """The post to reply to: the last of the item that this one follows, or else of its digest's news."""
    row = db.execute(
        "select remote_id from outbox join items on items.id = item"
        " where event = :event and destination = :destination and remote_id is not null"
        " and iif(:follows is null, at = :at and follows is null, item = :follows) order by outbox.id desc",
        {"event": event, "destination": destination, "follows": item.follows, "at": item.at},
    ).fetchone()
    return str(row[0]) if row else None


def published_ids(db: Database) -> set[str]:
    return {row[0] for row in db.execute("select remote_id from outbox where remote_id is not null")}


def send_error(db: Database, event: int) -> str | None:
    """Why the latest try at sending failed, if it did."""
    row = db.execute(
        "select error from outbox join items on items.id = item where event = ? and tried_at is not null"
        " order by tried_at desc, outbox.id desc",
        [event],
    ).fetchone()
    return row[0] if row else None

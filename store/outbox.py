"""The posts that carry each item to each destination."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from store.channels import platform_in
from store.database import Database, writing
from store.items import REMOVED, Item

OPEN = ("pending", "sending")


class Part(NamedTuple):
    """One post of an item."""

    id: int
    text: str
    key: str  # the same at every try, so that a destination can tell a repeat
    queued_at: int
    state: str = "pending"  # then sending, and sent; or skipped, failed, or unknown if nobody can say
    thread: int | None = None  # for news, the time of the digest that it goes out with
    tried_at: int | None = None
    remote_id: str | None = None
    error: str | None = None


def parts(db: Database, item: int, destination: str) -> list[Part]:
    sql = f"select {', '.join(Part._fields)} from outbox where item = ? and destination = ? order by id"
    return list(map(Part._make, db.execute(sql, [item, destination])))


def add(db: Database, item: int, destination: str, new: Iterable[Part]) -> None:
    fields = Part._fields[1:]
    sql = f"insert into outbox (item, destination, {', '.join(fields)}) values (?, ?{', ?' * len(fields)})"
    db.executemany(sql, [(item, destination, *part[1:]) for part in new])


def save(db: Database, *changed: Part) -> None:
    with writing(db):
        sql = "update outbox set state = ?, thread = ?, tried_at = ?, remote_id = ?, error = ? where id = ?"
        db.executemany(sql, [(*part[4:], part.id) for part in changed])


def may_begin(db: Database, item: int) -> bool:
    """Whether the item still stands, with no word of its post being edited or deleted."""
    sql = (
        "select 1 from items left join posts on seq = post where items.id = ? and state = 'approved' and stale is null"
        " and not exists (select 1 from changes where changes.event = items.event and changes.id = posts.id)"
    )
    return bool(db.execute(sql, [item]).fetchone())


def reached(db: Database, event: int, item: Item, destination: str) -> bool:
    """Whether the destination's readers may have had an earlier item on the same claim.

    A webhook with a new key has a new name. So one with no record of the claim goes by the others of its kind.
    """
    sql = (
        "select destination, outbox.state in ('sent', 'unknown') from items cross join outbox on item = items.id"
        " where event = ? and claim = ? and items.id < ?"
    )
    rows = db.execute(sql, [event, item.claim, item.id]).fetchall()
    own = [arrived for name, arrived in rows if name == destination]
    return any(own or (arrived for name, arrived in rows if platform_in(name) == platform_in(destination)))


def thread_end(db: Database, event: int, item: Item, thread: int | None, destination: str) -> str | None:
    """The post to reply to: the last of a digest's news, or else the last of the item that this one follows."""
    which = "thread = :thread" if thread else "claim = :claim and item <= :follows"
    row = db.execute(
        f"select remote_id from outbox join items on items.id = item where event = :event and {which}"
        " and destination = :destination and remote_id is not null order by tried_at desc, outbox.id desc",
        {"event": event, "destination": destination, "thread": thread, "claim": item.claim, "follows": item.follows},
    ).fetchone()
    return str(row[0]) if row else None


def has_any(db: Database, destination: str, texts: Sequence[str]) -> bool:
    sql = (
        "select 1 from outbox where destination = ? and state != 'skipped' and text in (select value from json_each(?))"
    )
    return bool(texts and db.execute(sql, [destination, json.dumps(texts)]).fetchone())


def finish(db: Database, event: int, destinations: Sequence[str]) -> None:
    """Close the approved items that every destination has dealt with."""
    own = "from outbox where item = items.id"
    with writing(db):
        closed = db.execute(
            f"""update items set state = case
                when exists (select 1 {own} and state in ('sent', 'unknown')) then 'sent'
                when exists (select 1 {own} and state = 'failed') then 'failed'
                else coalesce(stale, iif(follows is null, 'expired', 'withdrawn')) end
            where event = :event and state = 'approved' and not exists (
                select 1 from json_each(:destinations) where not exists (select 1 {own} and destination = value)
                or exists (select 1 {own} and destination = value and state in {OPEN}))""",
            {"event": event, "destinations": json.dumps(destinations)},
        ).rowcount
        if closed:
            scrub(db, event)


def scrub(db: Database, event: int) -> None:
    """Blank the copies of removed posts' words, except where a post that is under way still needs them."""
    db.execute(
        "update outbox set text = '' where text != '' and item in (select id from items where event = ? and text = ?)"
        " and not exists (select 1 from outbox as own where own.item = outbox.item"
        " and own.destination = outbox.destination group by own.item"
        " having max(own.state = 'sending') or max(own.state = 'sent') and max(own.state = 'pending'))",
        [event, REMOVED],
    )


def astray(db: Database, event: int, since: int) -> list[tuple[int, str, str]]:
    """The item, destination and state of recent sends that failed for good, or that may have."""
    sql = (
        "select distinct item, destination, outbox.state from outbox cross join items on items.id = item"
        " where outbox.state in ('unknown', 'failed') and tried_at >= ? and event = ?"
    )
    return db.execute(sql, [since, event]).fetchall()


def published_ids(db: Database) -> set[str]:
    return {row[0] for row in db.execute("select remote_id from outbox where remote_id is not null")}

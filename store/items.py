"""Digest items."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from store.database import Database, writing

REMOVED = "[The post that this item quoted has been removed.]"


class State(StrEnum):
    PRINTED = "printed"  # there is no destination
    WAITING = "waiting"  # for review
    APPROVED = "approved"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"  # disputed, edited or deleted before it went out
    EXPIRED = "expired"
    SENT = "sent"
    FAILED = "failed"


class Item(NamedTuple):
    id: int
    at: int  # of its digest
    kind: str  # claim, update or correction
    claim: int
    post: int  # once that is removed, another post that stands for the claim, or 0
    text: str
    follows: int | None  # the item that it updates or corrects
    outcome: str | None  # the status that that item's claim has come to, or what became of its post
    hold: str | None  # why it needs a person whatever the settings
    state: str
    written_at: int = 0  # these three are as it was told
    witnesses: int = 1
    official: bool = False
    change: str | None = None  # what became of its post, until readers have been told so
    stale: str | None = None  # withdrawn or expired, for the destinations that have not had it yet
    post_id: str = ""
    begun: bool = False  # some of it has reached a destination, or may have

    @property
    def seen(self) -> bool:
        """Whether readers have had it."""
        return self.begun or self.state == State.PRINTED

    @property
    def open(self) -> bool:
        """Whether it may still go out somewhere."""
        return self.state in (State.WAITING, State.APPROVED) and not self.stale

    @property
    def only_retracts(self) -> bool:
        """Whether it is nothing to a reader who did not have the report."""
        return self.outcome in ("rejected", "deleted")

    @property
    def unsent(self) -> bool:
        return self.open and not self.begun


BEGUN = ("sending", "sent", "unknown")  # the states of a post that has reached its destination, or may have
_BEGUN = f"exists (select 1 from outbox where item = items.id and outbox.state in {BEGUN})"
_SELECT = (
    f"select {', '.join(f'items.{field}' for field in Item._fields[:-2])}, coalesce(posts.id, ''), {_BEGUN}"
    " from items left join posts on seq = post where"
)


def add(db: Database, event: int, item: Item) -> Item:
    fields = Item._fields[1:-2]
    sql = f"insert into items (event, {', '.join(fields)}) values (?{', ?' * len(fields)})"
    return item._replace(id=db.execute(sql, [event, *item[1:-2]]).lastrowid or 0)


def every(db: Database, event: int, state: State | None = None) -> list[Item]:
    if state:
        return _where(db, "items.event = ? and items.state = ?", event, state)
    return _where(db, "items.event = ?", event)


def remembered(db: Database, event: int, since: int, latest: int) -> list[Item]:
    """Whole threads that have an item since that time, or among the `latest`, or one that is not dealt with."""
    first = "coalesce((select id from items where event = ?1 order by id desc limit 1 offset ?3), 0)"
    active = f"at >= ?2 or id > {first} or state in ('waiting', 'approved') or change is not null"
    threads = f"select claim from items where event = ?1 and ({active})"
    return _where(db, f"items.event = ?1 and claim in ({threads})", event, since, latest)


def quoting(db: Database, seqs: Sequence[int]) -> list[Item]:
    return _where(db, "post in (select value from json_each(?))", json.dumps(seqs))


def anchored_in(db: Database, event: int, claim: int) -> list[Item]:
    members = "select post from members indexed by members_by_claim where event = ? and claim = ?"
    return _where(db, f"post in ({members})", event, claim)


def counts(db: Database, event: int) -> dict[str, int]:
    return dict(db.execute("select state, count(*) from items where event = ? group by state", [event]).fetchall())


def back_to_review(db: Database, event: int) -> None:
    """For the approved items that no destination has had."""
    with writing(db):
        for item in (item for item in every(db, event, State.APPROVED) if not item.begun):
            db.execute("delete from outbox where item = ?", [item.id])
            save(db, item._replace(state=State.WAITING))


def stop(item: Item, why: State) -> Item:
    """The item, kept from any reader who has not had it."""
    if not item.open:
        return item
    return item._replace(stale=why) if item.begun else item._replace(state=why)


def save(db: Database, item: Item) -> None:
    sql = "update items set post = ?, text = ?, state = ?, change = ?, stale = ? where id = ?"
    db.execute(sql, [item.post, item.text, item.state, item.change, item.stale, item.id])


def _where(db: Database, condition: str, *values: object) -> list[Item]:
    return list(map(Item._make, db.execute(f"{_SELECT} {condition} order by items.id", values)))

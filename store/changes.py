"""Edits and deletions. Collectors queue them, and the next tick applies them, so that it never loses a post midway."""

import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple

from store.database import Database
from store.posts import COLUMNS, Post

_LISTED = "(select value from json_each(:value))"


class Why(StrEnum):
    DELETED = "deleted"
    EDITED = "edited"
    UPDATED = "updated"  # a feed's later word on the same matter, or its cancellation
    AGED = "aged"  # past the retention time


class Change(NamedTuple):
    id: str
    why: str
    replacement: Post | None = None


class Stored(NamedTuple):
    seq: int
    via: str | None  # where the daemon got it
    post: Post


def queue(db: Database, event: int, changes: Iterable[Change]) -> None:
    """The latest change to a post wins, except that nothing undoes a deletion."""
    db.executemany(
        f"insert into changes values ({event:d}, ?, ?, ?) on conflict (event, id) do update"
        " set why = excluded.why, replacement = excluded.replacement where replacement is not null",
        [(id, why, replacement and json.dumps(replacement)) for id, why, replacement in changes],
    )


def pending(db: Database, event: int) -> list[Change]:
    rows = db.execute("select id, why, replacement from changes where event = ? order by rowid", [event])
    return [Change(id, why, replacement and Post._make(json.loads(replacement))) for id, why, replacement in rows]


def clear(db: Database, event: int) -> None:
    db.execute("delete from changes where event = ?", [event])


def bar(db: Database, event: int, names: Iterable[str]) -> None:
    """Never collect these posts or accounts again. Only a hash is kept, as an id can name its writer."""
    db.executemany(f"insert or ignore into removed values ({event:d}, ?)", zip(map(_key, names)))


def barred(db: Database, event: int, names: Iterable[str]) -> set[str]:
    by_key = {_key(name): name for name in names}
    sql = "select key from removed where event = ? and key in (select value from json_each(?))"
    return {by_key[key] for (key,) in db.execute(sql, [event, json.dumps(list(by_key))])}


def find(db: Database, event: int, ids: Sequence[str]) -> list[Stored]:
    return _select(db, f"id in {_LISTED}", event, json.dumps(ids))


def collected_from(db: Database, event: int, source_ids: Sequence[str]) -> list[Stored]:
    return _select(db, f"via is not null and source_id in {_LISTED}", event, json.dumps(source_ids), "posts_by_source")


def reposts_of(db: Database, event: int, ids: Sequence[str]) -> list[Stored]:
    condition = f"via is not null and original_id is not null and original_id in {_LISTED}"
    return _select(db, condition, event, json.dumps(ids), "posts_by_original")


def of_account(db: Database, event: int, name: str) -> list[Stored]:
    """Its posts under any of its names, and others' reposts of them. `name` is a handle in lower case, or an id."""
    known = (
        "select source_id from posts where event = :event and :value in (lower(source), source_id) and source_id != ''"
    )
    by_name = ":value in (lower(source), lower(original_source), original_source_id)"
    return _select(db, f"{by_name} or source_id in ({known}) or original_source_id in ({known})", event, name)


def older_than(db: Database, event: int, at: int, limit: int) -> list[Stored]:
    return _select(db, "live and at < :value", event, at, "posts_by_time", limit)


def _select(db: Database, condition: str, event: int, value: object, index: str = "", limit: int = -1) -> list[Stored]:
    """Without statistics, SQLite does not pick a partial index by itself."""
    rows = db.execute(
        f"select seq, via, {COLUMNS} from posts {index and f'indexed by {index}'}"
        f" where event = :event and ({condition}) limit :limit",
        {"event": event, "value": value, "limit": limit},
    )
    return [Stored(row[0], row[1], Post._make(row[2:])) for row in rows]


def _key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)

"""The state of each thing that the daemon reads or sends to, and what the operator has been told of it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from store.database import Database, writing


class Channel(NamedTuple):
    name: str
    sends: bool
    ok_at: int | None
    tried_at: int | None
    error: str | None
    trouble: str | None
    failing_since: int | None

    @property
    def platform(self) -> str:
        return platform_in(self.name)


def platform_in(name: str) -> str:
    """A channel's name is a platform, and then perhaps an account, a tag or an address."""
    return name.split()[0]


def every(db: Database, event: int) -> list[Channel]:
    sql = f"select {', '.join(Channel._fields)} from channels where event = ? order by sends, name"
    return list(map(Channel._make, db.execute(sql, [event])))


def keep_only(db: Database, event: int, sends: Mapping[str, bool]) -> None:
    with writing(db):
        sql = "delete from channels where event = ? and name not in (select value from json_each(?))"
        db.execute(sql, [event, json.dumps(list(sends))])
        db.executemany(f"insert or ignore into channels (event, name, sends) values ({event:d}, ?, ?)", sends.items())


def note(db: Database, event: int, name: str, at: int, error: str | None = None, trouble: str | None = None) -> None:
    """How the latest try went."""
    with writing(db):
        db.execute(
            "update channels set tried_at = :at, error = :error, trouble = :trouble,"
            " ok_at = iif(:error is null, :at, ok_at),"
            " failing_since = iif(:error is null, null, coalesce(failing_since, :at))"
            " where event = :event and name = :name",
            {"event": event, "name": name, "at": at, "error": error, "trouble": trouble},
        )


def noticed(db: Database, event: int) -> dict[str, int]:
    """The problems that the operator has had a notice of, and until when each is not to be told again."""
    return dict(db.execute("select key, until from notices where event = ?", [event]).fetchall())


def save_noticed(db: Database, event: int, until: Mapping[str, int]) -> None:
    with writing(db):
        db.execute("delete from notices where event = ?", [event])
        db.executemany(f"insert into notices values ({event:d}, ?, ?)", until.items())

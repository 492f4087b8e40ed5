"""How claims stood when someone last looked at them on the dashboard."""

from collections.abc import Mapping
from typing import NamedTuple

from store.database import Database, writing


class Look(NamedTuple):
    status: str
    witnesses: int
    shown: int  # the seq of its best post


def every(db: Database, event: int) -> dict[int, Look]:
    rows = db.execute("select claim, status, witnesses, shown from looks where event = ?", [event])
    return {claim: Look(*look) for claim, *look in rows}


def save(db: Database, event: int, looks: Mapping[int, Look]) -> None:
    db.execute("pragma busy_timeout = 3000")  # this is not worth a long wait at quitting
    with writing(db):
        rows = [(event, claim, *look) for claim, look in looks.items()]
        db.executemany("insert or replace into looks values (?, ?, ?, ?, ?)", rows)

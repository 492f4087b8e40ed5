"""What an event has cost."""

from typing import NamedTuple

from store.database import Database

HOUR = 3600


class Account(NamedTuple):
    owed: float  # dollars that had not yet accrued again at the time `at`
    at: float
    spent: float  # in all


def account(db: Database, event: int) -> Account:
    row = db.execute("select owed, at, spent from budgets where event = ?", [event]).fetchone()
    return Account._make(row or (0, 0, 0))


def save(db: Database, event: int, new: Account, usd: float) -> None:
    """`usd` is the charge that brought the account to this."""
    db.execute("insert or replace into budgets values (?, ?, ?, ?)", [event, *new])
    db.execute(
        "insert into spending values (?, ?, ?) on conflict (event, hour) do update set usd = usd + excluded.usd",
        [event, int(new.at) // HOUR * HOUR, usd],
    )


def since(db: Database, event: int, start: int) -> float:
    """The dollars of the hours that began after `start`."""
    sql = "select total(usd) from spending where event = ? and hour > ?"
    return max(0.0, float(db.execute(sql, [event, start]).fetchone()[0]))

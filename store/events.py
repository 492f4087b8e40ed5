"""Events, and how far each one's analysis has got."""

from typing import NamedTuple

from store import claims
from store.database import Database, writing
from store.errors import CalmwireError
from store.posts import END_OF_TIME


class Event(NamedTuple):
    id: int
    name: str
    live: bool  # the daemon has collected it
    settings: str | None  # as JSON, those of its analysis
    analysed_at: int | None
    digest_at: int | None
    heartbeat: int | None
    running: bool  # the daemon has begun to watch it, and has not said that it stopped
    revision: int  # rises whenever posts are removed, or claims changed from outside the analysis
    wiped: int  # the revision up to which their traces have been wiped
    run: int  # drawn afresh each time that its analysis starts from nothing

    @property
    def horizon(self) -> int:
        """A drill must not show the posts that are yet to come."""
        return END_OF_TIME if self.live or self.analysed_at is None else self.analysed_at


_SELECT = f"select {', '.join(Event._fields)} from events"


def find(db: Database, name: str) -> Event | None:
    row = db.execute(f"{_SELECT} where name = ?", [name]).fetchone()
    return Event._make(row) if row else None


def names(db: Database) -> list[str]:
    """The latest used comes first."""
    return [row[0] for row in db.execute("select name from events order by recency desc")]


def get(db: Database, name: str | None) -> Event:
    """The event of that name, or else the one that was used last."""
    known = names(db)
    if not known:
        raise CalmwireError("The database has no events yet. Run `calmwire demo`, `replay` or `run` first.")
    if event := find(db, name or known[0]):
        return event
    raise CalmwireError(f"There is no event {name!r}. Give --event one of: {', '.join(known)}.")


def check_name(name: str) -> None:
    if not name.strip():
        raise CalmwireError("The event's name is empty. Give one, like river-flood.")


def use(db: Database, name: str) -> Event:
    """Make the event the latest, and create it if it is new."""
    check_name(name)
    with writing(db):
        db.execute(
            "insert into events (name, recency) select ?, coalesce(max(recency), 0) + 1 from events where true"
            " on conflict (name) do update set recency = excluded.recency",
            [name],
        )
    return get(db, name)


def start_analysis(db: Database, event: Event, settings: str, *, live: bool) -> int:
    """Record the settings, and return the run. Unless the daemon is resuming, that forgets all that went before."""
    with writing(db):
        if not (live and event.live):
            claims.clear(db, event.id)
            db.execute("delete from items where event = ?", [event.id])
            db.execute(
                "update events set analysed_at = null, digest_at = null, run = random() where id = ?", [event.id]
            )
        db.execute("update events set settings = ?, live = ? where id = ?", [settings, live, event.id])
        return get(db, event.name).run


def require_run(db: Database, event: int, run: int | None) -> None:
    """Two analyses of one event must not mix, so the older one stops."""
    if run is not None and not db.execute("select 1 from events where id = ? and run = ?", [event, run]).fetchone():
        raise CalmwireError(
            "This analysis has stopped, as its event was erased, or taken over by another replay or the daemon."
            " To run two at once, give each its own --event."
        )


def mark_tick(db: Database, event: int, at: int, *, digest: bool) -> None:
    sql = "update events set analysed_at = :at, digest_at = iif(:digest, :at, digest_at) where id = :id"
    db.execute(sql, {"at": at, "digest": digest, "id": event})


def beat(db: Database, event: int, at: int, *, running: bool = True) -> None:
    with writing(db):
        db.execute("update events set heartbeat = ?, running = ? where id = ?", [at, running, event])


def revision(db: Database, event: int) -> int:
    return int(db.execute("select revision from events where id = ?", [event]).fetchone()[0])


def revise(db: Database, event: int) -> None:
    """Tell any running analysis that rows which it mirrors have changed."""
    with writing(db):
        db.execute("update events set revision = revision + 1 where id = ?", [event])

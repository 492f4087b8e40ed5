"""Opening the file, and transactions."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from store import schema
from store.errors import CalmwireError

Database = sqlite3.Connection  # outside `writing` or `reading`, each statement is a transaction of its own
ROWS_AT_ONCE = 1000
BUSY_TIMEOUT_S = 120  # a large tick holds the write lock for some seconds
# For want of an adapter, sqlite3 looks long for a way to bind these, and most of a post's fields are one or the other.
sqlite3.register_adapter(type(None), lambda _: None)
sqlite3.register_adapter(bool, int)


def path_from(variable: str, default: str) -> Path:
    return Path(os.path.expanduser(os.environ.get(variable) or default))  # noqa: PTH111 - Path's raises on "~nobody"


def default_path() -> Path:
    return path_from("CALMWIRE_DB", "calmwire.db")


def connect(path: Path, *, create: bool = False) -> Database:
    """Open the file at the current format. A connection is for one thread at a time."""

    if not create and not path.exists():
        raise CalmwireError(
            f"There is no database at {path}. Run `calmwire demo`, `replay` or `run` first, or set CALMWIRE_DB."
        )
    try:
        db = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)
        _migrate(db, path)
    except sqlite3.DatabaseError as error:
        raise CalmwireError(f"Cannot open the database {path}: {error}. Check CALMWIRE_DB.") from error
    db.execute("pragma cache_size = -65536")
    return db


@contextmanager
def in_bulk(db: Database) -> Iterator[None]:
    """For many commits, which then reach the disk together at the end."""
    before = {name: db.execute(f"pragma {name}").fetchone()[0] for name in ("synchronous", "wal_autocheckpoint")}
    trade_durability_for_speed(db)
    with small_cache(db, 16):
        yield
    for name, value in before.items():
        db.execute(f"pragma {name} = {value:d}")
    # Any commit that writes a page now syncs the whole log. A checkpoint would not, while another program reads.
    db.execute(f"pragma user_version = {db.execute('pragma user_version').fetchone()[0]:d}")


def trade_durability_for_speed(db: Database) -> None:
    """A power cut may then lose the last commits, but damages nothing. For work that can simply be run again."""
    db.execute("pragma synchronous = normal")
    db.execute("pragma wal_autocheckpoint = 30000")  # pages; ticks rewrite the same ones, which are then copied once


def _migrate(db: Database, path: Path) -> None:
    with reading(db):  # another process may be creating the file
        applied, tables = schema.applied(db), db.execute("select 1 from sqlite_master").fetchone()
    if tables and not applied:
        raise CalmwireError(f"{path} is another program's database. Point CALMWIRE_DB at a different file.")
    if applied > schema.FORMAT:
        raise CalmwireError(f"{path} was written by a newer calmwire. Upgrade calmwire to open it.")
    if applied < schema.FORMAT:
        db.execute("pragma journal_mode = wal")
        with writing(db):
            schema.migrate(db)


@contextmanager
def writing(db: Database, *, inserts: bool = False) -> Iterator[None]:
    """One transaction, or part of the one that is open.

    It takes the write lock at once: a deferred one fails, without waiting, if another writer got in first.
    For many `inserts`, the pages that would undo each statement are kept in memory, and not in a file.
    """
    if db.in_transaction:
        yield
        return
    if inserts:
        db.execute("pragma temp_store = memory")
    try:
        db.execute("begin immediate")
        with db:
            yield
    finally:
        if inserts:
            db.execute("pragma temp_store = default")  # a large sort must still go to the disk


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """Queries inside see one state of the file, whatever the daemon writes meanwhile."""
    if db.in_transaction:
        yield
        return
    db.execute("begin")
    with db:
        yield


def insert(db: Database, statement: str, row: str, rows: Iterable[Sequence[object]]) -> int:
    """Run an insert whose `{}` stands for its rows, each of the form `row`. Says how many were written.

    Many rows to a statement are twice as fast as one, and other threads run while SQLite works through them.
    """
    rest, written = iter(rows), 0
    while len(group := list(islice(rest, ROWS_AT_ONCE))) == ROWS_AT_ONCE:
        written += db.execute(statement.format(", ".join([row] * len(group))), [*chain(*group)]).rowcount
    return written + db.executemany(statement.format(row), group).rowcount


def prove_room(db: Database) -> None:
    """Raises sqlite3.Error unless a page of posts would fit. On a full disk, small changes still succeed."""
    with writing(db):
        db.execute("create table if not exists _room as select zeroblob(1000000)")
    with writing(db):
        db.execute("drop table if exists _room")


def data_version(db: Database) -> int:
    """A number that changes whenever another connection commits."""
    return int(db.execute("pragma data_version").fetchone()[0])


@contextmanager
def small_cache(db: Database, megabytes: int) -> Iterator[None]:
    """For work that seldom needs a page twice, where a large cache would only make memory grow with the file."""
    before = db.execute("pragma cache_size").fetchone()[0]
    db.execute(f"pragma cache_size = {-1024 * megabytes:d}")
    try:
        yield
    finally:
        db.execute(f"pragma cache_size = {before:d}")

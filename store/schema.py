"""The database format: a file in migrations/ for each. A released one is never edited. See docs/formats.md."""

import sqlite3
from pathlib import Path

_SCRIPTS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
FORMAT = len(_SCRIPTS)
_SET = "calmwire"


def applied(connection: sqlite3.Connection) -> int:
    """The file's format, from sqlite-utils' record of its migrations."""
    if not connection.execute("select 1 from sqlite_master where name = '_sqlite_migrations'").fetchone():
        return 0
    sql = "select count(*) from _sqlite_migrations where migration_set = ?"
    return int(connection.execute(sql, [_SET]).fetchone()[0])


def migrate(connection: sqlite3.Connection, until: int = FORMAT) -> None:
    from sqlite_utils import Database, Migrations  # which loads numpy, and most commands need neither

    migrations = Migrations(_SET)
    for script in _SCRIPTS[:until]:

        @migrations(name=script.stem)
        def run(db: Database, script: Path = script) -> None:
            # executescript would commit, and a migration must land whole or not at all. A blank line ends a statement.
            for statement in script.read_text(encoding="utf-8").split("\n\n"):
                db.execute(statement)

    migrations.apply(Database(connection, execute_plugins=False))

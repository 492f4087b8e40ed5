"""The database format: a file in migrations/ for each. A released one is never edited. See docs/formats.md."""

from pathlib import Path

from sqlite_utils import Database, Migrations

_SCRIPTS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
FORMAT = len(_SCRIPTS)


migrations = Migrations("calmwire")


def _register(script: Path) -> None:
    @migrations(name=script.stem)
    def run(db: Database) -> None:
        # executescript would commit, and a migration must land whole or not at all. So a blank line ends a statement.
        for statement in script.read_text(encoding="utf-8").split("\n\n"):
            db.execute(statement)


for _script in _SCRIPTS:
    _register(_script)

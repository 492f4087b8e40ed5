"""What importing and replaying ask of the stored posts."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlite_utils import Database


@contextmanager
def small_cache(db: Database) -> Iterator[None]:
    """An import seldom needs a page twice, so a large cache would only make its memory grow with the file."""
    before = db.execute("pragma cache_size").fetchone()[0]
    db.execute("pragma cache_size = -16384")
    try:
        yield
    finally:
        db.execute(f"pragma cache_size = {before:d}")


def sources_and_texts(db: Database, event: int, ids: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """The source id, source and text of each post with one of these ids."""
    sql = (
        "select posts.id, source_id, source, text from json_each(?) cross join posts on event = ? and posts.id = value"
    )
    return {row[0]: row[1:] for row in db.execute(sql, [json.dumps(ids), event])}

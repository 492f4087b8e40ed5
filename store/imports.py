"""What importing and replaying ask of the stored posts."""

import json
from collections.abc import Sequence

from store.database import Database


def sources_and_texts(db: Database, event: int, ids: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """The source id, source and text of each post with one of these ids."""
    sql = (
        "select posts.id, source_id, source, text from json_each(?) cross join posts on event = ? and posts.id = value"
    )
    return {row[0]: row[1:] for row in db.execute(sql, [json.dumps(ids), event])}

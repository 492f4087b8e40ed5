"""An operator's labels, and the models that were trained on them."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlite_utils import Database

from store.posts import COLUMNS, Post

# What can be labelled, and the labels of each.
TASKS = {
    "intent": ("request", "question", "sentiment", "announcement"),
    "mood": ("neutral", "moody"),
    "complaint": ("complaint", "no-complaint"),
}


class Labelled(NamedTuple):
    seq: int
    label: str
    at: int
    clue: str  # the words of the post that gave it away, or ""
    post: Post


def seq_of(db: Database, event: int, post_id: str) -> int | None:
    return db.execute("select max(seq) from posts where event = ? and id = ?", [event, post_id]).fetchone()[0]  # type: ignore[no-any-return]


def add(db: Database, event: int, seq: int, task: str, label: str, at: int, clue: tuple[int, int]) -> None:
    """The clue is kept as its place in the post's words, so that it goes when the post does."""
    db.execute("insert or replace into labels values (?, ?, ?, ?, ?, ?, ?)", [event, seq, task, label, at, *clue])


def remove(db: Database, event: int, seq: int) -> None:
    db.execute("delete from labels where event = ? and post = ?", [event, seq])


def every(db: Database, event: int, task: str) -> list[Labelled]:
    rows = db.execute(
        f"select seq, label, labels.at, clue_start, clue_end, {COLUMNS} from labels cross join posts on seq = post"
        " where labels.event = ? and task = ? order by seq",
        [event, task],
    )
    found = ((*row[:5], Post._make(row[5:])) for row in rows)
    return [Labelled(seq, label, at, post.words[start:end], post) for seq, label, at, start, end, post in found]


def intents(db: Database, event: int) -> list[tuple[int, str]]:
    """The seq and label of each post whose intent was labelled."""
    return db.execute("select post, label from labels where event = ? and task = 'intent'", [event]).fetchall()


def model_ids(db: Database, event: int) -> list[int]:
    """These change whenever a model does."""
    return [id for (id,) in db.execute("select id from models where event = ? order by id", [event])]


def models(db: Database, event: int) -> list[bytes]:
    return [weights for (weights,) in db.execute("select weights from models where event = ?", [event])]


def save_models(db: Database, event: int, weights: Mapping[str, bytes]) -> None:
    db.conn.executemany(f"insert or replace into models (event, name, weights) values ({event:d}, ?, ?)", weights.items())


def drop_models(db: Database, event: int) -> None:
    db.execute("delete from models where event = ?", [event])

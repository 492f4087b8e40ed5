"""An operator's labels, and the models that were trained on them."""

from typing import NamedTuple

from store.database import Database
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
    number: int  # counts up as labels are given
    clue: str  # the words of the post that gave it away, or ""
    post: Post


def seq_of(db: Database, event: int, post_id: str) -> int | None:
    row = db.execute("select seq from posts where event = ? and id = ?", [event, post_id]).fetchone()
    return int(row[0]) if row else None


def add(db: Database, event: int, seq: int, task: str, label: str, at: int, clue: tuple[int, int]) -> None:
    """The clue is kept as its place in the post's words, so that it goes when the post does."""
    db.execute(
        "insert or replace into labels select ?1, ?2, ?3, ?4, ?5, ?6, ?7, coalesce(max(number), 0) + 1"
        " from labels where event = ?1",
        [event, seq, task, label, at, *clue],
    )


def remove(db: Database, event: int, seq: int) -> None:
    db.execute("delete from labels where event = ? and post = ?", [event, seq])


def every(db: Database, event: int, task: str) -> list[Labelled]:
    rows = db.execute(
        f"select seq, label, number, clue_start, clue_end, {COLUMNS} from labels cross join posts on seq = post"
        " where labels.event = ? and task = ? order by seq",
        [event, task],
    )
    labelled = []
    for seq, label, number, start, end, *fields in rows:
        post = Post._make(fields)
        labelled.append(Labelled(seq, label, number, post.words[start:end], post))
    return labelled


def intents(db: Database, event: int) -> list[tuple[int, str]]:
    """The seq and label of each post whose intent was labelled."""
    return db.execute("select post, label from labels where event = ? and task = 'intent'", [event]).fetchall()


def model_ids(db: Database, event: int) -> list[int]:
    """These change whenever a model does."""
    return [id for (id,) in db.execute("select id from models where event = ? order by id", [event])]


def models(db: Database, event: int) -> list[bytes]:
    return [weights for (weights,) in db.execute("select weights from models where event = ?", [event])]


def last_learned(db: Database, event: int, name: str) -> int:
    """The number of the latest label that the model in use was trained on, or 0."""
    row = db.execute("select last_label from models where event = ? and name = ?", [event, name]).fetchone()
    return int(row[0]) if row else 0


def save_model(db: Database, event: int, name: str, weights: bytes, last_label: int) -> None:
    sql = "insert or replace into models (event, name, weights, last_label) values (?, ?, ?, ?)"
    db.execute(sql, [event, name, weights, last_label])


def drop_models(db: Database, event: int) -> None:
    db.execute("delete from models where event = ?", [event])

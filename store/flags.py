"""Posts that the analysis singled out, and what a person decided about them."""

import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from store.claims import Aside
from store.database import Database, insert
from store.posts import COLUMNS, Post

FIGURATIVE, RESTORED = "figurative", "restored"


class State(StrEnum):
    OPEN = "open"
    HANDLED = "handled"
    DISMISSED = "dismissed"


class Asking(NamedTuple):
    """A call for help or a question."""

    seq: int
    claim: int
    intent: str
    score: float
    mark: str | None
    post: Post


def save(db: Database, event: int, flags: Iterable[tuple[Any, ...]]) -> None:
    """Takes each post's seq, kind and score. Once a post is a request, no later analysis takes it off the queue."""
    statement = (
        "insert into flags values {} on conflict do update set kind = excluded.kind, score = excluded.score"
        " where (kind, score) != (excluded.kind, excluded.score) and (kind != 'request' or excluded.kind = 'request')"
    )
    insert(db, statement, f"({event:d}, ?, ?, ?)", flags)


def drop_figurative(db: Database, event: int, seqs: Sequence[int]) -> None:
    sql = "delete from flags where event = ? and kind = ? and post in (select value from json_each(?))"
    db.execute(sql, [event, FIGURATIVE, json.dumps(seqs)])


def asking(db: Database, event: int, labelled_score: float, questions: int) -> list[Asking]:
    """In time order. A person's label overrules the model, and a request that it finds gets at least that score."""
    rows = db.execute(
        f"""
        select seq, claim, coalesce(label, kind) as intent,
            iif(label = 'request', max(coalesce(score, 0), :least), coalesce(score, 0)), mark, {COLUMNS}
        from (select post as chosen from flags where event = :event and kind = 'request'
            union select * from (
                select post from flags where event = :event and kind = 'question' order by post desc limit :questions)
            union select post from labels where event = :event and task = 'intent')
        cross join members on members.event = :event and members.post = chosen
        cross join posts on seq = chosen
        left join flags on flags.event = :event and flags.post = chosen
        left join labels on labels.event = :event and labels.post = chosen and task = 'intent'
        left join marks on marks.event = :event and marks.post = chosen and mark != :restored
        where intent in ('request', 'question') order by posts.at, seq
        """,
        {"event": event, "least": labelled_score, "restored": RESTORED, "questions": questions},
    )
    split = len(Asking._fields) - 1
    return [Asking._make((*row[:split], Post._make(row[split:]))) for row in rows]


def set_state(db: Database, event: int, seqs: Sequence[int], state: State) -> None:
    db.executemany(f"delete from marks where event = {event:d} and post = ? and mark != '{RESTORED}'", zip(seqs))
    if state != State.OPEN:
        db.executemany("insert into marks values (?, ?, ?)", [(event, seq, state) for seq in seqs])


def set_aside(db: Database, event: int) -> list[tuple[int, Post]]:
    """The seq and post of each figurative one, oldest first."""
    rows = db.execute(
        f"select seq, {COLUMNS} from flags cross join posts on seq = post where flags.event = :event and kind = :kind"
        " and not exists (select 1 from labels where event = :event and post = seq and label = 'request')"
        " order by at, seq",
        {"event": event, "kind": FIGURATIVE},
    )
    return [(seq, Post._make(post)) for seq, *post in rows]


def restore(db: Database, event: int, seqs: Sequence[int]) -> None:
    db.executemany("insert or ignore into marks values (?, ?, ?)", [(event, seq, RESTORED) for seq in seqs])
    drop_figurative(db, event, seqs)
    # No tick will look again at a claim that has left the window.
    db.execute(
        "update claims set aside = '' where event = ? and not current and aside = ?"
        " and post in (select value from json_each(?))",
        [event, Aside.FIGURATIVE, json.dumps(seqs)],
    )


def restored(db: Database, event: int) -> list[int]:
    return [seq for (seq,) in db.execute("select post from marks where event = ? and mark = ?", [event, RESTORED])]

"""Reviewers' verdicts on claims. Each is tied to posts, since those outlast any clustering."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from store.database import Database

Kind = Literal["confirm", "reject", "merge", "split"]


class Verdict(NamedTuple):
    id: int
    kind: Kind
    posts: list[int]  # seqs: the claim's post, one post of each claim to merge, or the posts to split off


def add(db: Database, event: int, kind: Kind, posts: Sequence[int]) -> None:
    db.execute("insert into verdicts (event, kind, posts) values (?, ?, ?)", [event, kind, json.dumps(posts)])


def every(db: Database, event: int) -> list[Verdict]:
    rows = db.execute("select id, kind, posts from verdicts where event = ? order by id", [event])
    return [Verdict(id, kind, json.loads(posts)) for id, kind, posts in rows]


def save(db: Database, verdict: Verdict) -> None:
    db.execute("update verdicts set posts = ? where id = ?", [json.dumps(verdict.posts), verdict.id])


def remove(db: Database, verdict: Verdict) -> None:
    db.execute("delete from verdicts where id = ?", [verdict.id])

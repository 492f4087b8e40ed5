"""Labelling posts, and training on the labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.arrays import logistic
from bot.claims import guidance
from bot.insight.lesson import Lesson, Outcome, read
from bot.text.linear import pack
from store import labels, posts
from store.database import Database, writing
from store.errors import CalmwireError
from store.labels import TASKS, Labelled
from store.posts import Post

MODELS = {"intent": ("request", "question", "sentiment"), "mood": ("neutral",), "complaint": ("complaint",)}
POOL, ANCHORS = 20_000, 2000  # the latest posts that are offered from, and those that hold a new model steady


class Doubt(NamedTuple):
    post: Post
    model: str
    chance: float


def doubtful(db: Database, event: int, task: str, count: int) -> list[Doubt]:
    """The unlabelled texts nearest a threshold, for each of the task's models in turn."""
    pool = _unlabelled(db, event, labels.every(db, event, task), POOL)
    reader = guidance.classifiers(db, event, MODELS[task])
    log_odds = read(reader, [post.words for post in pool])[1]
    nearest = {name: np.argsort(abs(log_odds[name]), kind="stable")[:count].tolist() for name in MODELS[task]}
    offered: dict[int, Doubt] = {}
    for turn in zip(*nearest.values(), strict=True):
        for name, n in zip(nearest, turn, strict=True):
            offered.setdefault(n, Doubt(pool[n], name, round(float(logistic(log_odds[name][n])), 2)))
    return list(offered.values())[:count]


def label(db: Database, event: int, post_id: str, given: str, now: int, clue: str = "") -> None:
    """The label says which task it is for. "none" takes back the post's labels."""
    task = next((task for task, known in TASKS.items() if given in known), None)
    if not task and given != "none":
        known = ", ".join(name for names in TASKS.values() for name in names)
        raise CalmwireError(f"There is no label {given!r}. The labels are {known}, and none.")
    with writing(db):
        if not (seq := labels.seq_of(db, event, post_id)):
            raise CalmwireError(f"The event has no post {post_id}. `calmwire posts --json` gives the ids.")
        if (start := posts.get(db, [seq])[0].words.lower().find(clue.lower())) < 0:
            raise CalmwireError(f"Post {post_id} does not say {clue!r}. Copy the clue from its text.")
        if task:
            labels.add(db, event, seq, task, given, now, (start, start + len(clue)))
        else:
            labels.remove(db, event, seq)


def train(db: Database, event: int) -> list[Outcome]:
    """Trains each model that has labels, and keeps those that are no worse than the one in use."""
    outcomes = []
    for task, names in MODELS.items():
        if labelled := labels.every(db, event, task):
            anchors = [post.words for post in _unlabelled(db, event, labelled, ANCHORS)]
            for name in names:
                outcome, model = Lesson(name, labelled, anchors).judge(labels.last_learned(db, event, name))
                outcomes.append(outcome)
                if model:
                    with writing(db):
                        labels.save_model(db, event, name, pack({name: model}), max(each.number for each in labelled))
    if not outcomes:
        raise CalmwireError("The event has no labels yet. Give some with `calmwire label`.")
    return outcomes


def _unlabelled(db: Database, event: int, labelled: Sequence[Labelled], limit: int) -> list[Post]:
    """The first post with each text, among the latest."""
    distinct: dict[str, Post] = {}
    for post in posts.latest(db, event, limit):
        distinct.setdefault(post.words, post)
    taken = {each.post.words for each in labelled}
    return [post for words, post in distinct.items() if words.strip() and words not in taken]

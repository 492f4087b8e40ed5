"""The paper's measures, for each method."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags
from bot.claims import clusters
from bot.claims.analysis import analyse
from bot.claims.grouping import group
from bot.claims.window import Window
from bot.evaluation.labels import Label
from bot.settings import Method, Settings
from store import posts
from store.database import Database
from store.errors import CalmwireError
from store.posts import END_OF_TIME


class Result(NamedTuple):
    method: str
    precision: float
    recall: float
    f1: float
    accuracy: float
    judged: int  # posts that those four rest on
    valuable: float  # the share of the method's top claims
    unlabelled: int  # top claims whose post has no label, which count as not valuable
    steps: int | None  # of EM
    converged: bool | None
    seconds: float


def compare(
    db: Database,
    event: int,
    labels: dict[str, Label],
    settings: Settings,
    top: int,
    progress: Callable[[int, int], None],
) -> tuple[list[Result], int]:
    """Each method's result, and the number of labels that matched a post."""
    settings = replace(settings, once=True)
    window = Window(event, settings, live=False).slide(db, END_OF_TIME, (), (), ())
    # A repost says what its original does, so one label serves both.
    ids = [p.id if p.id in labels else p.original_id or "" for p in posts.get(db, window["seq"].tolist())]
    label = [labels.get(post_id) for post_id in ids]
    if not any(label):
        raise CalmwireError("No label is for a post of this archive. Check that post_id holds the posts' whole ids.")
    runs = {}
    for method in Method:
        began = time.perf_counter()
        chosen = replace(settings, method=method)
        analysis = analyse(window, group(window, clusters.of(window, chosen), chosen, {}, ()), chosen, ())
        neutral = analysis.claims["neutral"][analysis.grouping.claim] > 0.5
        runs[method] = analysis.shown[analysis.ranked[:top]], neutral, analysis.estimate, time.perf_counter() - began
        progress(len(runs), len(Method))

    # As in the paper, finding neutral claims is judged on the union of every method's top claims.
    pool = {post: found for shown, *_ in runs.values() for post in shown if (found := label[post]) and found.voice}
    if not pool:
        raise CalmwireError("No top claim's post has a voice in the labels. Label more posts, or raise --top.")
    is_report = np.array([found.voice == "report" for found in pool.values()])
    results = []
    for method, (shown, neutral, estimate, seconds) in runs.items():
        leading = [label[post] for post in shown]
        results.append(
            Result(
                method,
                *measures(neutral[list(pool)], is_report),
                judged=len(pool),
                valuable=_share(sum(found.valuable for found in leading if found), len(leading)),
                unlabelled=leading.count(None),
                steps=estimate.steps or None,
                converged=estimate.converged if estimate.steps else None,
                seconds=round(seconds, 2),
            )
        )
    return results, len(labels.keys() & ids)


def measures(said: Flags, truth: Flags) -> tuple[float, float, float, float]:
    """Precision, recall, F1 and accuracy."""
    hits, claimed, real = (said & truth).sum(), said.sum(), truth.sum()
    accuracy = _share((said == truth).sum(), len(truth))
    return _share(hits, claimed), _share(hits, real), _share(2 * hits, claimed + real), accuracy


def _share(part: float | np.number, whole: float | np.number) -> float:
    return round(float(part / whole), 3) if whole else 0.0

"""Gives a window's claims their status, scores and rank. It is a pure function, so a restart changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_type_hints

import numpy as np

from bot.arrays import Ints, number
from bot.claims import evidence, ranking, standing
from bot.claims.grouping import Grouping
from bot.claims.verdicts import on_truth
from bot.settings import Method, Settings
from bot.table import Table
from bot.truth.reports import Estimate
from store.claims import Aside, Claim
from store.verdicts import Verdict

CLAIM = {name: object if kind is str else kind for name, kind in get_type_hints(Claim).items()}
SOURCE = {"key": int, "id": object, "sensitivity": float, "reliability": float}


@dataclass(frozen=True)
class Analysis:
    posts: Table
    grouping: Grouping
    estimate: Estimate
    shown: Ints  # for each claim, the place of its best post
    claims: Table  # a CLAIM each; `id` and `rival` are places in this array, and no rival is -1
    sources: Table  # a SOURCE each, or none if the method does not score them

    @cached_property
    def ranked(self) -> Ints:
        return np.lexsort((self.claims["id"], -self.claims["score"], self.claims["tier"]))


def analyse(posts: Table, grouping: Grouping, settings: Settings, verdicts: Sequence[Verdict]) -> Analysis:
    source, first_of_source = number(posts["source_key"])
    stood = standing.judge(posts, grouping, on_truth(grouping.claim, posts["seq"], verdicts))
    scores = evidence.weigh(posts, source, grouping, stood, settings.method)
    estimate, shown = scores.estimate, ranking.shown_posts(posts, grouping)

    claims = Table({name: np.zeros(grouping.claims, kind) for name, kind in CLAIM.items()})
    claims["id"], claims["post"] = np.arange(len(claims)), posts["seq"][shown]
    claims["status"], claims["rival"], claims["witnesses"] = stood.status, stood.rival, stood.witnesses
    claims["posts"], claims["first_at"] = np.bincount(grouping.claim), posts["at"][number(grouping.claim)[1]]
    np.maximum.at(claims["last_at"], grouping.claim, posts["at"])
    # Rounding spares the store a rewrite of every claim whenever the crowd's rates move a little.
    for name, values in (scores.terms | {"neutral": estimate.neutral, "credibility": estimate.credibility}).items():
        claims[name] = values.round(3).astype(float)

    claims["aside"] = ranking.set_aside(posts, grouping, stood, estimate.neutral, shown)
    if settings.method == Method.pooled:
        claims["score"] = ranking.importance(posts, grouping, stood, scores, shown).round(3)
        news = np.flatnonzero((claims["aside"] == "") | (claims["aside"] == Aside.CLIPPED.value))
        news = news[np.argsort(-claims["score"][news], kind="stable")]
        claims["aside"][ranking.repeats(posts, grouping, shown, news)] = Aside.REPEAT.value
        claims["tier"] = np.fromiter(map(ranking.TIERS.__getitem__, claims["aside"].tolist()), int)
    else:
        claims["score"] = estimate.score.astype(float)
        claims["tier"] = 1 * ((estimate.neutral <= 0.5) & (settings.method == Method.msem) | (stood.verdict < 0))

    sources = Table.of(SOURCE)
    if estimate.sensitivity is not None and estimate.reliability is not None:
        sources["key"], sources["id"] = posts["source_key"][first_of_source], posts["source_id"][first_of_source]
        sources["sensitivity"], sources["reliability"] = estimate.sensitivity.round(2), estimate.reliability.round(2)
    return Analysis(posts, grouping, estimate, shown, claims, sources)

"""One window's posts to ranked claims. It is a pure function, so a restart changes nothing."""

from dataclasses import dataclass
from typing import get_type_hints

import numpy as np

from bot.arrays import Rows, number
from bot.claims import evidence, ranking, standing
from bot.claims.grouping import Grouping, group
from bot.settings import Method, Settings
from store.claims import Aside, Claim

CLAIM = np.dtype([(name, object if kind is str else kind) for name, kind in get_type_hints(Claim).items()])
SOURCE = np.dtype([("key", int), ("id", object), ("sensitivity", float), ("reliability", float)])


@dataclass(frozen=True)
class Analysis:
    posts: Rows
    grouping: Grouping
    claims: Rows  # a CLAIM each; `id` and `rival` are places in this array, and no rival is -1
    sources: Rows  # a SOURCE each, or none if the method does not score them


def analyse(posts: Rows, tokens: Rows, source_ids: Rows, settings: Settings) -> Analysis:
    grouping = group(posts, tokens, settings)
    source, first_of_source = number(posts["source_key"])
    size = np.bincount(grouping.claim)
    stood = standing.judge(posts, grouping, is_report=grouping.total(posts["neutral"]) > size / 2)
    scores = evidence.weigh(posts, source, grouping, stood, settings.method)
    estimate, shown = scores.estimate, ranking.shown_posts(posts, grouping)

    claims = np.zeros(grouping.claims, CLAIM)
    claims["id"], claims["post"], claims["posts"] = np.arange(len(claims)), posts["seq"][shown], size
    claims["status"], claims["rival"], claims["witnesses"] = stood.status, stood.rival, stood.witnesses
    claims["first_at"] = posts["at"][number(grouping.claim)[1]]
    np.maximum.at(claims["last_at"], grouping.claim, posts["at"])
    # Rounding spares the store a rewrite of every claim whenever the crowd's rates move a little.
    for name, values in (scores.terms | {"neutral": estimate.neutral, "credibility": estimate.credibility}).items():
        claims[name] = values.round(3)

    aside = claims["aside"] = ranking.set_aside(posts, grouping, stood, estimate.neutral, shown)
    if settings.method == Method.pooled:
        claims["score"] = ranking.importance(posts, grouping, stood, scores, shown).round(3)
        news = np.flatnonzero(aside == "")
        repeats = ranking.repeats(grouping.centres, news[np.argsort(-claims["score"][news], kind="stable")])
        claims["aside"][repeats] = Aside.REPEAT.value
        claims["tier"] = (claims["aside"] != "") * 1 + (aside == Aside.MOODY)
    else:
        claims["score"] = estimate.score
        claims["tier"] = (estimate.neutral <= 0.5) & (settings.method == Method.msem)

    sources = np.zeros(0, SOURCE)
    if estimate.sensitivity is not None and estimate.reliability is not None:
        sources = np.zeros(len(first_of_source), SOURCE)
        sources["key"], sources["id"] = posts["source_key"][first_of_source], source_ids[first_of_source]
        sources["sensitivity"], sources["reliability"] = (estimate.sensitivity.round(2), estimate.reliability.round(2))
    return Analysis(posts, grouping, claims, sources)

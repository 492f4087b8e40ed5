"""Puts the window's posts in the form that each truth discovery method reads, and runs it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bot.arrays import Floats, Ints, Rows, find, number, pair, total
from bot.claims.grouping import Grouping
from bot.claims.standing import Standing
from bot.claims.witnesses import Role
from bot.settings import Method
from bot.truth.pooled import PRIOR, Testimony, pooled
from bot.truth.reports import Estimate, Reports
from store.claims import Status

HEDGED = 0.5  # of a plain assertion
# In log-odds.
OFFICIAL, NEWSROOM, CITED = 2.0, 0.5, 0.3
HEDGING, QUESTIONING, DENYING = 0.8, 1.0, 4.0
DISPUTED, SUPERSEDED = 1.5, 3.5
SETTLED_VOICES = 3  # shares are taken as if this many more posts had shown no doubt


@dataclass(frozen=True)
class Scores:
    estimate: Estimate
    reactions: Floats  # replies to and quotes of each claim's posts
    terms: dict[str, Floats]  # under `pooled`, the parts of each claim's log-odds


def weigh(posts: Rows, source: Ints, grouping: Grouping, standing: Standing, method: str) -> Scores:
    parent = find(posts["answers_key"], posts["id_key"])
    reacting = np.flatnonzero((parent >= 0) & ~posts["repost"])

    def among_reactions(values: Rows) -> Floats:
        return total(grouping.claim[parent[reacting]], values[reacting], grouping.claims)

    reactions, shape = among_reactions(np.ones(len(posts))), (int(source.max()) + 1, grouping.claims)
    if method != Method.pooled:
        return Scores(
            _published(method, Reports.from_posts(source, grouping.claim, posts["neutral"] < 0.5, shape)), reactions, {}
        )

    witnesses = standing.witnesses
    voices = witnesses + reactions + SETTLED_VOICES
    questions = among_reactions(posts["asks"]) + grouping.total(grouping.role == Role.QUESTION)
    terms = {
        "authority": OFFICIAL * (grouping.total(posts["official"]) > 0)
        + (NEWSROOM * grouping.among_witnesses(posts["newsroom"]) + CITED * grouping.among_witnesses(posts["cites"]))
        / (witnesses + 1),
        "doubt": -HEDGING * grouping.among_witnesses(posts["hedges"]) / (witnesses + 1)
        - (QUESTIONING * np.minimum(questions, voices) + DENYING * among_reactions(posts["denies"])) / voices,
        "dispute": -DISPUTED * (standing.status == Status.DISPUTED)
        - SUPERSEDED * (standing.status == Status.SUPERSEDED),
    }

    def matrix(chosen: Ints, values: Floats) -> csr_array:
        return csr_array((values[chosen].astype(float), (source[chosen], grouping.claim[chosen])), shape)

    # A text shows its mood once, however often it is reposted, and a source once in each claim.
    _, worded = number(posts["text_key"] ^ grouping.claim)
    worded = worded[number(pair(source[worded], grouping.claim[worded]))[1]]
    witnessing = np.flatnonzero(grouping.role == Role.WITNESS)
    other_evidence = terms["authority"] + terms["doubt"] + terms["dispute"]
    estimate = pooled(
        Testimony(
            matrix(worded, 1 - posts["neutral"]),
            matrix(witnessing, np.where(posts["hedges"], HEDGED, 1)),
            other_evidence,
        )
    )
    return Scores(estimate, reactions, terms | {"support": estimate.score - other_evidence - PRIOR})


def _published(method: str, reports: Reports) -> Estimate:
    from bot.truth import em, rivals  # they load scipy.special, which the default does without

    methods = {
        "msem": em.msem,
        "em": em.regular_em,
        "voting": rivals.voting,
        "sums": rivals.sums,
        "truthfinder": rivals.truthfinder,
    }
    return methods[method](reports)

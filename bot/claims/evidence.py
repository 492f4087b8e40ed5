"""Puts the window's posts in the form that each truth discovery method reads, and runs it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from bot.arrays import Floats, Ints, find, number, pair, total
from bot.claims.grouping import Grouping
from bot.claims.standing import Standing
from bot.claims.witnesses import Role
from bot.settings import Method
from bot.table import Table
from bot.truth.pooled import PRIOR, Testimony, pooled
from bot.truth.reports import Estimate, Reports

HEDGED = 0.5  # of a plain assertion
# In log-odds.
OFFICIAL, NEWSROOMS, CITED = 2.0, 0.3, 0.1
HEDGING, CHALLENGING, DENYING = 0.6, 10.0, 14.0
FATES = np.array([0, 1.5, 0, 3.5])  # by Fate: an outdated claim was not wrong
VERDICT = 20.0
USUAL_REPLIES = 10  # a claim's replies are weighed as if it also had this many like the window's
THREAD_HOPS = 5  # each doubles how far up a thread a reply is followed


@dataclass(frozen=True)
class Scores:
    estimate: Estimate
    reactions: Floats  # posts that reply to or quote each claim's posts
    terms: dict[str, Floats]  # under `pooled`, the parts of each claim's log-odds


def weigh(posts: Table, source: Ints, grouping: Grouping, standing: Standing, method: str) -> Scores:
    reacting, target = _reactions(posts, grouping.claim)
    reactions = total(target, np.ones(len(target)), grouping.claims)
    shape = int(source.max(initial=-1)) + 1, grouping.claims
    if method != Method.pooled:
        estimate = _published(method, Reports.from_posts(source, grouping.claim, posts["neutral"] < 0.5, shape))
        judged = np.where(standing.verdict, standing.verdict > 0, estimate.credibility)
        return Scores(replace(estimate, credibility=judged), reactions, {})

    scepticism = (CHALLENGING * posts["challenges"] + DENYING * posts["denies"])[reacting]
    unusual = total(target, scepticism - scepticism.sum() / max(len(target), 1), grouping.claims)
    voices = standing.witnesses + 1
    terms = {
        "authority": OFFICIAL * (grouping.total(posts["official"]) > 0)
        + NEWSROOMS * np.log1p(grouping.among_witnesses(posts["newsroom"]))
        + CITED * grouping.among_witnesses(posts["cites"]) / voices
        + VERDICT * (standing.verdict > 0),
        "doubt": -unusual / (reactions + USUAL_REPLIES),
        "dispute": -FATES[standing.fate] - VERDICT * (standing.verdict < 0),
    }

    def matrix(chosen: Ints, values: Floats) -> csr_array:
        return csr_array((values[chosen].astype(float), (source[chosen], grouping.claim[chosen])), shape)

    # A text shows its mood once, however often it is reposted, and a source once in each claim.
    _, worded = number(pair(grouping.claim, posts["text_key"]))
    worded = worded[number(pair(source[worded], grouping.claim[worded]))[1]]
    witnessed = matrix(np.flatnonzero(grouping.role == Role.WITNESS), np.where(posts["hedges"], HEDGED, 1))
    other_evidence = terms["authority"] + terms["doubt"] + terms["dispute"]
    hedging = HEDGING * grouping.among_witnesses(posts["hedges"]) / voices
    estimate = pooled(Testimony(matrix(worded, 1 - posts["neutral"]), witnessed, other_evidence - hedging))
    return Scores(estimate, reactions, terms | {"support": estimate.score - other_evidence - PRIOR})


def _reactions(posts: Table, claim: Ints) -> tuple[Ints, Ints]:
    """The posts that reply or quote, and the claim at the head of each one's thread.

    Each source counts once for a claim, and a new account not at all, so that a swarm cannot shout one down.
    """
    parent = find(posts["answers_key"], posts["id_key"])
    head = np.where(parent >= 0, parent, np.arange(len(posts)))
    for _ in range(THREAD_HOPS):
        head = head[head]
    reacting = np.flatnonzero((parent >= 0) & ~posts["repost"] & ~posts["new_account"])
    reacting = reacting[number(pair(claim[head[reacting]], posts["source_key"][reacting]))[1]]
    return reacting, claim[head[reacting]]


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

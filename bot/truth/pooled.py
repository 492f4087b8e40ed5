"""The default method: MS-EM with pooled rates, and a credibility that reads what posts say.

Most sources write once or twice, so rates of their own would only echo those posts. Here a source's rates
say how it writes given that it wrote, and start from the crowd's, as if it had CROWD reports like theirs.
docs/scores.md gives the model in full.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bot.arrays import Floats, logistic
from bot.truth.reports import Estimate

CROWD = 10
MAX_STEPS = 30
TOLERANCE = 1e-3
# A mood indicator is right about nine times in ten. This anchors the crowd's rates when claims are small.
INDICATOR_ACCURACY, INDICATOR_REPORTS = 0.9, 50
MOODY_SHARE = 0.55

PRIOR = -0.6  # log-odds of a claim that nobody has witnessed
SUPPORT = 0.7  # for each e-fold rise in witnesses, who are never wholly independent


@dataclass(frozen=True)
class Testimony:
    """Sources x claims matrices, and the log-odds for each claim that do not rest on a source's record."""

    moody: csr_array  # each entry is the chance that the report is moody
    witnessed: csr_array  # each entry is how firmly an independent source asserts the claim
    other_evidence: Floats


def pooled(testimony: Testimony) -> Estimate:
    moody, sensitivity, mood_settled = _mood(testimony.moody)
    log_odds, reliability, truth_settled = _credibility(testimony.witnessed, testimony.other_evidence)
    settled = mood_settled and truth_settled
    return Estimate(1 - moody, logistic(log_odds), log_odds, sensitivity, reliability, converged=settled)


def _mood(reports: csr_array) -> tuple[Floats, Floats, bool]:
    """Each claim's chance of being moody, and each source's mood sensitivity.

    As in MS-EM, a source writes a moody claim in a moody way at the rate a, and a neutral one at the rate c.
    """
    (sources, claims), cells = reports.shape, reports.tocoo()
    source, claim, moody = cells.row, cells.col, cells.data
    a, c = np.full(sources, INDICATOR_ACCURACY), np.full(sources, 1 - INDICATOR_ACCURACY)
    belief, settled = np.zeros(claims), False
    for _ in range(MAX_STEPS):
        if_moody, if_neutral = moody * a[source], moody * c[source]
        as_moody, as_neutral = (if_moody + (1 - moody) * (1 - a[source]), if_neutral + (1 - moody) * (1 - c[source]))
        log_odds = np.log(MOODY_SHARE / (1 - MOODY_SHARE)) + np.bincount(claim, np.log(as_moody / as_neutral), claims)
        previous, belief = belief, logistic(log_odds)
        if settled := bool(np.abs(belief - previous).max(initial=0) < TOLERANCE):
            break
        rates = []
        for weight, written_moody, anchor in (
            (belief[claim], if_moody / as_moody, INDICATOR_ACCURACY),
            (1 - belief[claim], if_neutral / as_neutral, 1 - INDICATOR_ACCURACY),
        ):
            hits, tries = (np.bincount(source, weight * written_moody, sources), np.bincount(source, weight, sources))
            crowd = (hits.sum() + anchor * INDICATOR_REPORTS) / (tries.sum() + INDICATOR_REPORTS)
            rates.append((hits + CROWD * crowd) / (tries + CROWD))
        a, c = rates
    return belief, a * MOODY_SHARE / (a * MOODY_SHARE + c * (1 - MOODY_SHARE)), settled


def _credibility(witnessed: csr_array, other_evidence: Floats) -> tuple[Floats, Floats, bool]:
    """Each claim's log-odds, and each source's reliability: the mean credibility of what it witnessed."""
    tries = witnessed.sum(axis=1)
    belief: Floats = np.zeros(len(other_evidence))
    weight, settled = np.ones(len(tries)), False
    for _ in range(MAX_STEPS):
        log_odds = PRIOR + SUPPORT * np.log1p(witnessed.T @ weight) + other_evidence
        previous, belief = belief, logistic(log_odds)
        hits = witnessed @ belief
        crowd = (hits.sum() + 0.5) / (tries.sum() + 1)
        reliability = (hits + CROWD * crowd) / (tries + CROWD)
        weight = reliability / crowd
        if settled := bool(np.abs(belief - previous).max(initial=0) < TOLERANCE):
            break
    return log_odds, reliability, settled

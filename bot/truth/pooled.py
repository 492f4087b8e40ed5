"""The default method: MS-EM with pooled rates, and a credibility that reads what posts say.

Most sources write once or twice, so rates of their own would only echo those posts. Here a source's rates
say how it writes given that it wrote, and start from the crowd's, as if it had CROWD reports like theirs.
docs/scores.md gives the model in full.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from bot.arrays import Floats, logistic, total
from bot.truth.reports import Estimate

CROWD = 10
MAX_STEPS = 30
TOLERANCE = 1e-3
# A mood indicator is right about nine times in ten. This anchors the crowd's rates when claims are small.
INDICATOR_ACCURACY, INDICATOR_REPORTS = 0.9, 50
MOODY_SHARE = 0.55

PRIOR = -0.6  # log-odds of a claim that nobody has witnessed
SUPPORT = 0.7  # for each e-fold rise in witnesses, who are never wholly independent

Steps = Iterator[tuple[Floats, Floats]]  # after each EM step, the claims' log-odds and the sources' scores


@dataclass(frozen=True)
class Testimony:
    """Sources x claims matrices, and the log-odds for each claim that do not rest on a source's record."""

    moody: csr_array  # each entry is the chance that the report is moody
    witnessed: csr_array  # each entry is how firmly an independent source asserts the claim
    other_evidence: Floats


def pooled(testimony: Testimony) -> Estimate:
    moody, sensitivity, mood_steps = _settle(_mood(testimony.moody))
    log_odds, reliability, truth_steps = _settle(_credibility(testimony.witnessed, testimony.other_evidence))
    steps, converged = mood_steps + truth_steps, max(mood_steps, truth_steps) < MAX_STEPS
    return Estimate(logistic(-moody), logistic(log_odds), log_odds, sensitivity, reliability, (), steps, converged)


def _settle(steps: Steps) -> tuple[Floats, Floats, int]:
    """The step at which no claim's chance moves any more, and its number."""
    (log_odds, rates), taken = next(steps), 1
    while taken < MAX_STEPS:
        previous, (log_odds, rates), taken = log_odds, next(steps), taken + 1
        if np.abs(logistic(log_odds) - logistic(previous)).max(initial=0) < TOLERANCE:
            break
    return log_odds, rates, taken


def _mood(reports: csr_array) -> Steps:
    """Each claim's log-odds of being moody, and each source's mood sensitivity.

    As in MS-EM, a source writes a moody claim in a moody way at the rate a, and a neutral one at the rate c.
    """
    (sources, claims), cells = reports.shape, reports.tocoo()
    source, claim, moody, neutral = cells.row.astype(int), cells.col.astype(int), cells.data, 1 - cells.data

    def likelihood(rate: Floats) -> tuple[Floats, Floats]:
        """Of each report, and the chance that it was written in a moody way."""
        if_moody = moody * (own := rate.take(source))
        either = if_moody + neutral * (1 - own)
        return either, if_moody / either

    def pooled_rate(hits: Floats, tries: Floats, anchor: float) -> Floats:
        return _shrink(hits, tries, (hits.sum() + anchor * INDICATOR_REPORTS) / (tries.sum() + INDICATOR_REPORTS))

    a: Floats = np.full(sources, INDICATOR_ACCURACY)
    c, h, made = 1 - a, MOODY_SHARE, np.diff(reports.indptr)
    while True:
        (if_moody, moody_of_moody), (if_neutral, moody_of_neutral) = likelihood(a), likelihood(c)
        log_odds = np.log(h / (1 - h)) + total(claim, np.log(if_moody / if_neutral), claims)
        yield log_odds, a * h / (a * h + c * (1 - h))
        belief = logistic(log_odds).take(claim)
        tries = total(source, belief, sources)
        a = pooled_rate(total(source, belief * moody_of_moody, sources), tries, INDICATOR_ACCURACY)
        c = pooled_rate(total(source, (1 - belief) * moody_of_neutral, sources), made - tries, 1 - INDICATOR_ACCURACY)


def _credibility(witnessed: csr_array, other_evidence: Floats) -> Steps:
    """Each claim's log-odds, and each source's reliability: the mean credibility of what it witnessed."""
    tries = witnessed.sum(axis=1)
    weight: Floats = np.ones(len(tries))
    while True:
        log_odds = PRIOR + SUPPORT * np.log1p(witnessed.T @ weight) + other_evidence
        hits = witnessed @ logistic(log_odds)
        crowd = (hits.sum() + 0.5) / (tries.sum() + 1)
        reliability = _shrink(hits, tries, crowd)
        yield log_odds, reliability
        weight = reliability / crowd


def _shrink(hits: Floats, tries: Floats, crowd: float) -> Floats:
    return (hits + CROWD * crowd) / (tries + CROWD)

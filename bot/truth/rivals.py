"""The methods that the paper compares MS-EM with. None of them ranks by mood."""

import numpy as np
from scipy.special import expit

from bot.arrays import Floats
from bot.truth.em import FLOOR, MAX_STEPS, TOLERANCE
from bot.truth.reports import Estimate, Reports

SUMS_ROUNDS = 20
INITIAL_TRUST = 0.9
DAMPING = 0.3


def voting(reports: Reports) -> Estimate:
    """Count each claim's sources. Credibility is relative to the leader, not a probability."""
    votes = reports.said.sum(axis=0)
    return Estimate(reports.neutral_share, _relative(votes), votes)


def sums(reports: Reports) -> Estimate:
    """Hubs and authorities (Kleinberg 1999), with sources as hubs. Credibility is relative to the leader.

    The number of rounds is fixed, since in the limit every claim not connected to the leader ties at zero.
    """
    said = reports.said
    belief: Floats = np.ones(said.shape[1])
    for _ in range(SUMS_ROUNDS):
        belief = _relative(said.T @ (said @ belief))
    return Estimate(reports.neutral_share, belief, belief)


def truthfinder(reports: Reports) -> Estimate:
    """TruthFinder (Yin, Han and Yu 2008), without implication between claims: reports carry none."""
    said = reports.said
    claims_made = np.maximum(said.sum(axis=1), 1)
    trust = np.full(said.shape[0], INITIAL_TRUST)
    for _ in range(MAX_STEPS):
        score = said.T @ -np.log(np.maximum(1 - trust, FLOOR))
        confidence = expit(DAMPING * score)
        previous, trust = trust, said @ confidence / claims_made
        if converged := bool(np.abs(trust - previous).max(initial=0) < TOLERANCE):
            break
    return Estimate(reports.neutral_share, confidence, score, converged=converged)


def _relative(values: Floats) -> Floats:
    return values / (values.max(initial=0) or 1)

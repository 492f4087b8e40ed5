"""MS-EM and Regular EM as published.

MS-EM is from Marshall and Wang, "Mood-Sensitive Truth Discovery for Reliable Recommendation Systems in
Social Sensing", RecSys 2016; Regular EM from Wang, Kaplan, Le and Abdelzaher, IPSN 2012. In both, a claim
has one of two hidden classes, and a source has a rate for each kind of report in each class:

                class 0 / class 1    share of class 0    rates in class 0 / class 1
    MS-EM       moody / neutral      h                   moody report a / c, neutral report b / d
    Regular EM  true / false         t                   any report i / j

A source is silent with the chance that is left over, and silence is evidence too.

Marshall and Wang leave some things open, and we fix them so:

- Their algorithm stops at mood, so correctness comes from Regular EM.
- h and t start at 0.5, i at the source's share of all claims, and j at half of that.
- Probabilities are clipped to [FLOOR, 1]: the published start can rule a claim out of both classes.
- Mood sensitivity follows Bayes' rule, as their equation 4 does not follow from their definitions.
- The rates count as settled once no posterior, of which they are a function, moves by TOLERANCE.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from bot.arrays import Floats
from bot.truth.reports import Estimate, Reports

FLOOR = 1e-12
TOLERANCE = 1e-6
MAX_STEPS = 100


@dataclass(frozen=True)
class Parameters:
    rates: Floats  # kinds of report x sources x 2 classes
    prior: Floats  # the share of each class


@dataclass(frozen=True)
class Fit:
    parameters: Parameters
    log_odds: Floats  # of class 0, per claim
    objective: tuple[float, ...]
    converged: bool


def e_step(observed: csr_array, parameters: Parameters) -> tuple[Floats, float]:
    """Each claim's log-odds of class 0, and the log-likelihood.

    `observed` holds one sources x claims matrix for each kind of report, stacked vertically.
    """
    # Score every claim as if all sources were silent, then let each report swap its source's term.
    silence = _log(1 - parameters.rates.sum(axis=0))
    swaps = _log(parameters.rates)
    swaps -= silence
    reported = observed.T @ swaps.reshape(-1, 2)
    yes, no = (reported[:, c] + (silence[:, c].sum() + _log(parameters.prior)[c]) for c in (0, 1))
    return yes - no, float(np.logaddexp(yes, no).sum())


def m_step(observed: csr_array, posterior: Floats, kinds: int) -> Parameters:
    """The likeliest parameters, given each claim's chance of class 0."""
    yes, no = posterior, 1 - posterior
    sizes = np.array([yes.sum(), no.sum()])
    rates = observed @ np.column_stack([yes / (sizes[0] or 1), no / (sizes[1] or 1)])
    return Parameters(rates.reshape(kinds, observed.shape[0] // kinds, 2), sizes / max(len(posterior), 1))


def fit(observed: csr_array, start: Parameters) -> Fit:
    """Alternate the two steps until they settle or MAX_STEPS is reached."""
    # The start's likelihood stays out of the history: a busy source's published rates add up to over 1.
    posterior = expit(e_step(observed, start)[0])
    objective: list[float] = []
    while True:
        parameters = m_step(observed, posterior, kinds=len(start.rates))
        log_odds, likelihood = e_step(observed, parameters)
        objective.append(likelihood)
        previous, posterior = posterior, expit(log_odds)
        converged = bool(np.abs(posterior - previous).max(initial=0) < TOLERANCE)
        if converged or len(objective) >= MAX_STEPS:
            return Fit(parameters, log_odds, tuple(objective), converged)


def mood_start(reports: Reports) -> Parameters:
    """MS-EM's published start, from the shares of all claims that a source wrote in each mood."""
    p, q = _share_of_claims(reports.moody), _share_of_claims(reports.neutral)
    a, b, c, d = p, p / 2, q / 2, q
    return Parameters(np.stack([np.column_stack([a, c]), np.column_stack([b, d])]), np.full(2, 0.5))


def msem(reports: Reports) -> Estimate:
    """Mood from MS-EM and correctness from Regular EM. The objective is that of the mood fit."""
    mood = fit(vstack([reports.moody, reports.neutral], format="csr"), mood_start(reports))
    truth = regular_em(reports)
    return replace(
        truth,
        neutral=expit(-mood.log_odds),
        sensitivity=_class_0_given_report(mood.parameters),
        objective=mood.objective,
        steps=len(mood.objective) + truth.steps,
        converged=mood.converged and truth.converged,
    )


def regular_em(reports: Reports) -> Estimate:
    """Correctness from Regular EM. It has no model of mood, so a claim's mood is that of its reports."""
    said, neutral = reports.said, reports.neutral_share
    i = _share_of_claims(said)
    truth = fit(said, Parameters(np.column_stack([i, i / 2])[np.newaxis], np.full(2, 0.5)))
    return Estimate(
        neutral=neutral,
        credibility=expit(truth.log_odds),
        score=truth.log_odds,
        sensitivity=_class_0_given_report(m_step(reports.moody, 1 - neutral, kinds=1)),
        reliability=_class_0_given_report(truth.parameters),
        objective=truth.objective,
        steps=len(truth.objective),
        converged=truth.converged,
    )


def _class_0_given_report(parameters: Parameters) -> Floats:
    """Bayes' rule on the first kind of report. Clipping leaves a source that made none at the prior."""
    joint = _log(parameters.rates[0]) + _log(parameters.prior)
    chance: Floats = expit(joint[:, 0] - joint[:, 1])
    return chance


def _share_of_claims(matrix: csr_array) -> Floats:
    share: Floats = matrix.sum(axis=1) / max(matrix.shape[1], 1)
    return share


def _log(chance: Floats) -> Floats:
    clipped = np.clip(chance, FLOOR, 1)
    return np.log(clipped, out=clipped)

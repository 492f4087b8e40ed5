"""The forecasting network of Hsieh and others (2013), on log ratios.

A series is an array of intervals x 2, the counts in the halves of each interval, as the latest half says most.
"""

from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from bot.arrays import Floats

WEIGHTS = Path(__file__).with_name("growth.npy")
AHEAD, HISTORY = 6, 48  # intervals
QUANTILES = np.array([0.1, 0.5, 0.9])
INPUTS, HIDDEN = 9, 8
DAYS = 3  # earlier days whose rhythm is followed


def inputs(series: Floats) -> tuple[Floats, Floats]:
    """For each interval, what the network sees at its end, and the log count that it corrects."""
    counts = series.sum(axis=1)
    quick, slow = (np.log1p(_smoothed(counts, share)) for share in (0.5, 0.15))
    last, t = np.log1p(counts), np.arange(len(counts))
    lagged = [last[(t - lag).clip(0)] for lag in range(3)]
    ratios = [each - quick for each in (np.log1p(2 * series[:, 1]), *lagged, slow, _smoothed(last, 0.3))]
    level = [quick / 3 - 1, 1 / (1 + quick), 3 / (3 + t.clip(max=HISTORY))]
    return np.column_stack([2 * np.array(ratios).T, *level]), (last + quick) / 2


def rhythm(series: Floats, base: Floats, day: int) -> Floats:
    """Intervals x AHEAD: how the log count went on from the same time on earlier days. `day` is in intervals, or 0."""
    t, change = np.arange(len(series)), np.zeros((len(series), AHEAD))
    if not AHEAD + 1 < day < len(series):
        return change
    around, days = np.convolve(np.log1p(series.sum(axis=1)), [0.25, 0.5, 0.25], "same"), np.ones(len(t))
    for then in (t - n * day for n in range(1, DAYS + 1)):
        known = then >= 1
        change[known] += around[then[known, None] + 1 + np.arange(AHEAD)] - base[then[known], None]
        days += known
    return change / days[:, None]


def predict(series: Floats, day: int = 0, weights: Floats | None = None) -> Floats:
    """Intervals x AHEAD x QUANTILES: the counts to expect after each interval."""
    seen, base = inputs(series)
    change = forward(_shipped() if weights is None else weights, seen)[1].reshape(len(seen), AHEAD, -1)
    change = np.sort(change) + rhythm(series, base, day)[:, :, None]
    return np.expm1(base[:, None, None] + change).clip(0)


def layers(weights: Floats) -> tuple[Floats, Floats]:
    return weights[: INPUTS * HIDDEN].reshape(INPUTS, HIDDEN), weights[INPUTS * HIDDEN :].reshape(HIDDEN + 1, -1)


def forward(weights: Floats, seen: Floats) -> tuple[Floats, Floats]:
    first, second = layers(weights)
    layer = np.column_stack([np.tanh(seen @ first), np.ones(len(seen))])
    return layer, layer @ second


def _smoothed(values: Floats, share: float) -> Floats:
    return np.array(list(accumulate(values.tolist(), lambda mean, value: mean + share * (value - mean))))


@cache
def _shipped() -> Floats:
    return np.asarray(np.load(WEIGHTS))

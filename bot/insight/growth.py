"""The forecasting network of Hsieh and others (2013), on log ratios. `python -m bot.insight.growth DATA` trains it.

A series is an array of intervals x 2, the counts in the halves of each interval, as the latest half says most.
"""

import csv
import gzip
import sys
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from bot.arrays import Floats, Ints

WEIGHTS = Path(__file__).with_name("growth.npy")
AHEAD, HISTORY = 6, 48  # intervals
QUANTILES = np.array([0.1, 0.5, 0.9])
INPUTS, HIDDEN, STEPS, PENALTY = 9, 8, 200, 1.0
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
    change = _forward(_shipped() if weights is None else weights, seen)[1].reshape(len(seen), AHEAD, -1)
    change = np.sort(change) + rhythm(series, base, day)[:, :, None]
    return np.expm1(base[:, None, None] + change).clip(0)


def fit(many: Iterable[Floats], day: int = 0) -> Floats:
    """Learns each quantile of the change, by the pinball loss."""
    from scipy.optimize import minimize

    seen_rows, change_rows = [], []
    for series in many:
        (seen, base), counts = inputs(series), series.sum(axis=1)
        t = np.arange(2, len(series) - AHEAD)
        t = t[counts[t] + counts[t - 1] + counts[t - 2] > 0]
        seen_rows.append(seen[t])
        change_rows.append(
            np.log1p(counts[t[:, None] + 1 + np.arange(AHEAD)]) - base[t, None] - rhythm(series, base, day)[t]
        )
    seen, change = np.vstack(seen_rows), np.repeat(np.vstack(change_rows), len(QUANTILES), axis=1)
    quantile = np.tile(QUANTILES, AHEAD)
    care = np.repeat(2 / np.arange(1, AHEAD + 1), len(QUANTILES))  # the next interval matters most

    def loss(weights: Floats) -> tuple[float, Floats]:
        layer, output = _forward(weights, seen)
        error = change - output
        size = np.sqrt(error**2 + 0.003)  # a smooth absolute value
        slope = -care * (error / size / 2 + quantile - 0.5)
        hidden = layer[:, :HIDDEN]
        into_hidden = seen.T @ (slope @ _layers(weights)[1][:HIDDEN].T * (1 - hidden**2))
        value = (care * (size / 2 + (quantile - 0.5) * error)).sum() + PENALTY * weights @ weights / 2
        return value / len(seen), (np.append(into_hidden, layer.T @ slope) + PENALTY * weights) / len(seen)

    start = np.random.default_rng(0).normal(0, 0.3, INPUTS * HIDDEN + (HIDDEN + 1) * len(quantile))
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x)


def series_of(times: Floats | Ints, step: int) -> Floats:
    """The complete intervals from the first of these times."""
    halves = np.bincount(((times - times.min()) * 2 // step).astype(int))
    return halves[: (len(halves) - 1) // 2 * 2].reshape(-1, 2).astype(float)


def cascades(data: Path) -> dict[int, Floats]:
    """The times of each cascade's reposts (Kobayashi and Lambiotte, 2016; MIT licence)."""
    with gzip.open(data / "cascades/retweets.csv.gz", "rt") as file:
        rows = np.array([(row["cascade"], row["seconds"]) for row in csv.DictReader(file)], float)
    return {int(cascade): rows[rows[:, 0] == cascade, 1] for cascade in np.unique(rows[:, 0])}


def thinned(many: Iterable[Floats]) -> list[Floats]:
    """Every cascade grew large, so samples of their posts stand in for small claims."""
    rng = np.random.default_rng(0)
    samples = [times[rng.random(len(times)) < share] for times in many for share in (1, 0.1, 0.02)]
    every = (series_of(times, step)[:144] for times in samples for step in (600, 3600))
    return [series for series in every if len(series)]


def _layers(weights: Floats) -> tuple[Floats, Floats]:
    return weights[: INPUTS * HIDDEN].reshape(INPUTS, HIDDEN), weights[INPUTS * HIDDEN :].reshape(HIDDEN + 1, -1)


def _forward(weights: Floats, seen: Floats) -> tuple[Floats, Floats]:
    first, second = _layers(weights)
    layer = np.column_stack([np.tanh(seen @ first), np.ones(len(seen))])
    return layer, layer @ second


def _smoothed(values: Floats, share: float) -> Floats:
    return np.array(list(accumulate(values.tolist(), lambda mean, value: mean + share * (value - mean))))


@cache
def _shipped() -> Floats:
    return np.asarray(np.load(WEIGHTS))


if __name__ == "__main__":
    np.save(WEIGHTS, fit(thinned(cascades(Path(sys.argv[1])).values())))

"""Training the forecasting network. `python -m bot.insight.growth_training DATA` rewrites the shipped weights."""

import csv
import gzip
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from bot.arrays import Floats, Ints
from bot.insight.growth import AHEAD, HIDDEN, INPUTS, QUANTILES, WEIGHTS, forward, inputs, layers, rhythm

STEPS, PENALTY = 200, 1.0


def fit(many: Iterable[Floats], day: int = 0) -> Floats:
    """Learns each quantile of the change, by the pinball loss."""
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
        layer, output = forward(weights, seen)
        error = change - output
        size = np.sqrt(error**2 + 0.003)  # a smooth absolute value
        slope = -care * (error / size / 2 + quantile - 0.5)
        hidden = layer[:, :HIDDEN]
        into_hidden = seen.T @ (slope @ layers(weights)[1][:HIDDEN].T * (1 - hidden**2))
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


if __name__ == "__main__":
    np.save(WEIGHTS, fit(thinned(cascades(Path(sys.argv[1])).values())))

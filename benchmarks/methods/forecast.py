"""Volume, one interval ahead. Published: the network of Hsieh and others on raw counts. Baseline: the last count."""

from collections import defaultdict
from datetime import datetime

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import MinMaxScaler

from benchmarks.methods.common import FOLDS, PHEME, Row, held_out, pheme
from bot.insight import growth
from bot.insight import growth_training as training
from bot.text.train.corpora import table

LONGEST = 144


def rows(data):
    cascades = training.cascades(data)
    searches = [
        np.array([datetime.fromisoformat(row["date"]).timestamp() for row in table(path)])
        for path in sorted((data / "keyword-searches").glob("*.csv.gz"))
    ]
    by_fold = {
        n % FOLDS: training.fit(training.thinned(t for m, t in cascades.items() if (m - n) % FOLDS))
        for n in range(FOLDS)
    }
    sets = {
        "cascades": (
            [(n % FOLDS, training.series_of(t, 600)[:LONGEST]) for n, t in cascades.items()],
            0,
            "0.37",
            "0.27",
        ),
        "searches": ([(n, training.series_of(times, 3600)) for n, times in enumerate(searches)], 24, "0.42", "0.50"),
        "stories": ([(e, training.series_of(t, 600)[:LONGEST]) for e, t in _stories(data)], 0, "0.52", "0.28"),
    }
    for name, (every, day, target, rising_target) in sets.items():
        every = [(fold, series) for fold, series in every if len(_scored(series))]
        trained = {fold: training.fit((s for f, s in every if f != fold), day) for fold in {fold for fold, _ in every}}
        # The shipped network saw the cascades, so there its recipe is run without each fold.
        ours, shipped = (
            np.vstack([growth.predict(series, day, weights.get(fold))[_scored(series)] for fold, series in every])
            for weights in (trained, by_fold if name == "cascades" else {})
        )
        around = np.vstack([series.sum(axis=1)[_scored(series)[:, None] + np.arange(-2, 4)] for _, series in every])
        actual, fold = around[:, 3], np.concatenate([np.full(len(_scored(series)), fold) for fold, series in every])
        raw = np.vstack([_raw_inputs(series, day) for _, series in every])
        published = _published(raw, actual, fold)
        guesses = published, around[:, 2], ours[:, 0, 1], shipped[:, 0, 1]
        errors = (abs(np.log1p(guess) - np.log1p(actual)).mean() for guess in guesses)
        yield Row(f"Forecast, {name}: log error, lower is better", *errors, target)
        inside = (np.mean((np.floor(q[:, 0, 0]) <= actual) & (actual <= np.ceil(q[:, 0, 2]))) for q in (ours, shipped))
        yield Row(f"Forecast, {name}: share inside the range", None, None, *inside)
        needed = np.maximum(1.5 * around[:, :3].sum(axis=1), around[:, :3].sum(axis=1) + 5)
        rising = around[:, 3:].sum(axis=1) >= needed
        scores = (
            published / needed,
            _rising(np.log1p(raw), rising, fold),
            _nearness(ours, needed),
            _nearness(shipped, needed),
        )
        yield Row(
            f"Forecast, {name}: rises found, AP",
            *(average_precision_score(rising, each) for each in scores),
            rising_target,
        )


def _rising(inputs, rising, fold):
    model = LogisticRegression(max_iter=1000)
    return held_out(lambda train, test: model.fit(inputs[train], rising[train]).decision_function(inputs[test]), fold)


def _nearness(quantiles, needed):
    """How near the next three intervals come to a count, in units of the forecast's own spread."""
    _, middle, high = np.log1p(quantiles[:, :3].sum(axis=1)).T
    return (middle - np.log1p(needed)) / (high - middle + 0.01)


def _scored(series):
    counts, t = series.sum(axis=1), np.arange(2, len(series) - 3)
    return t[counts[t] + counts[t - 1] + counts[t - 2] >= 3]


def _stories(data):
    """The times of each story's labelled posts, and of the replies that chain up to them."""
    for number, event in enumerate(PHEME):
        posts, times = pheme(data, event), defaultdict(list)
        for post in posts.values():
            head = post
            while "story" not in head and head["parent"] in posts:
                head = posts[head["parent"]]
            times[head.get("story")].append(post["at"])
        yield from ((number, np.array(at)) for story, at in times.items() if story)


def _raw_inputs(series, day):
    counts, t = series.sum(axis=1), _scored(series)
    lagged = [counts[np.where(t >= lag, t - lag, t)] for lag in (0, 1, 2, *((day - 1, day) if day else ()))]
    means = [counts[max(0, each - 11) : each + 1].mean() for each in t]
    return np.column_stack([*lagged, means, np.full(len(t), counts[0]), counts.cumsum()[t], t])


def _published(inputs, actual, fold):
    network = MLPRegressor(
        hidden_layer_sizes=(8,),
        activation="logistic",
        solver="sgd",
        learning_rate_init=0.7,
        momentum=0.3,
        max_iter=100,
        n_iter_no_change=100,
        random_state=0,
    )

    def predict(train, test):
        scale, most = MinMaxScaler().fit(inputs[train]), actual[train].max()
        return (
            network.fit(scale.transform(inputs[train]), actual[train] / most)
            .predict(scale.transform(inputs[test]))
            .clip(0)
            * most
        )

    return held_out(predict, fold)

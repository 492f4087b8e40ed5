"""The one learned model type, logistic regression on `Features`, and the one way to train it."""

from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags, Floats, Ints, logistic
from bot.text.features import BUCKETS, SIGNS, Features

WEIGHTS = Path(__file__).with_name("weights.npz")


class Model(NamedTuple):
    buckets: Ints  # those that it knows, in order. Others do not dilute a text
    rarity: Floats  # how much of a text's length each takes up
    weights: Floats
    signs: Floats  # the weight of each sign, the last being the intercept

    def log_odds(self, features: Features) -> Floats:
        return Models({"": self}).log_odds(features)[""]


class Models:
    """Several models, which read a batch in one pass."""

    def __init__(self, models: Mapping[str, Model]) -> None:
        self._models = dict(models)
        self._column = np.zeros(BUCKETS, np.int32)  # column 0 takes what no model knows
        for model in models.values():
            self._column[model.buckets] = 1
        known = np.flatnonzero(self._column)
        self._column[known] = 1 + np.arange(len(known))
        self._table = np.zeros((1 + len(known), 2 * len(models)), np.float32)
        for n, model in enumerate(models.values()):
            rarity, rows = model.rarity.astype(np.float32), self._column[model.buckets]
            self._table[rows, 2 * n], self._table[rows, 2 * n + 1] = rarity * model.weights, rarity**2

    def log_odds(self, features: Features) -> dict[str, Floats]:
        sums, starts = np.zeros((len(features), self._table.shape[1]), np.float32), features.starts
        columns, lengths = self._column.take(features.buckets), np.diff(starts)
        # Texts with equally many buckets are added up together.
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            texts = np.flatnonzero(lengths == length)
            sums[texts] = self._table.take(columns.take(np.arange(length)[:, None] + starts[texts]), axis=0).sum(axis=0)
        by_words = sums[:, ::2] / np.sqrt(np.maximum(sums[:, 1::2], 1))
        # Summed row by row, so that a text's score does not depend on its batch.
        return {
            name: by_words[:, n] + (features.signs * model.signs).sum(axis=1)
            for n, (name, model) in enumerate(self._models.items())
        }


class Recipe(NamedTuple):
    freedom: float = 4  # the inverse of the penalty on large weights
    signs: float = 0.3  # how loudly a sign speaks beside the words; 0 leaves signs out
    rarity: float = 1  # the power of a word's inverse document frequency
    balance: float = 1  # 1 makes both classes weigh the same, and 0 leaves them as they come
    intercept: bool = True  # without one, a text that is like none in training gets log-odds of 0


def recurring(features: Features, group: Ints | None = None, least: int = 2) -> Ints:
    """The buckets that are seen in at least so many texts, or groups of texts."""
    from scipy import sparse

    words = features.words
    if group is not None:
        words = sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group))))) @ words
    return np.flatnonzero(np.bincount(words.indices) >= least).astype(np.int32)


def fit(
    features: Features,
    truth: Flags | Floats,
    recipe: Recipe,
    *,
    weight: Floats | float = 1.0,
    start: Floats | float = 0.0,
    buckets: Ints | None = None,
) -> Model:
    """A model of what must be added to the log-odds `start` to give the truth, which may be a chance."""
    from scipy import sparse
    from scipy.optimize import minimize

    buckets = recurring(features) if buckets is None else buckets
    words = features.words[:, buckets].astype(float)
    rarity = ((np.log((1 + len(features)) / (1 + words.sum(axis=0))) + 1) ** recipe.rarity).astype(np.float16)
    words.data = rarity.astype(float)[words.indices]
    words.data /= np.repeat(np.sqrt((words * words).sum(axis=1)), np.diff(words.indptr))
    loudness = np.append(np.full(len(SIGNS) - 1, recipe.signs), recipe.intercept)
    rows = sparse.hstack([words, sparse.csr_array(features.signs * loudness)], "csr")

    truth, weight = truth.astype(float), np.broadcast_to(weight, len(truth)).astype(float)
    if recipe.balance:
        share = np.average(truth, weights=weight)
        weight = weight * np.where(truth > 0.5, 2 * share, 2 - 2 * share) ** -recipe.balance
    penalty, total = np.append(np.full(rows.shape[1] - 1, 1 / recipe.freedom), 0), weight.sum()

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = rows @ weights + start
        value = weight @ (np.logaddexp(0, log_odds) - truth * log_odds) + penalty @ weights**2 / 2
        return value / total, (rows.T @ (weight * (logistic(log_odds) - truth)) + penalty * weights) / total

    best = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"gtol": 1e-4, "ftol": 1e-14}).x
    return Model(
        buckets, rarity, best[: len(buckets)].astype(np.float16), (best[len(buckets) :] * loudness).astype(np.float16)
    )


def pack(models: Mapping[str, Model]) -> bytes:
    file = BytesIO()
    arrays = {f"{name} {field}": array for name, model in models.items() for field, array in model._asdict().items()}
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(packed: bytes) -> dict[str, Model]:
    with np.load(BytesIO(packed)) as file:
        names = dict.fromkeys(key.split()[0] for key in file)
        return {name: Model(*(file[f"{name} {field}"] for field in Model._fields)) for name in names}


@cache
def shipped() -> dict[str, Model]:
    return unpack(WEIGHTS.read_bytes())

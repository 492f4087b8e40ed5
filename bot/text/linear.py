"""The one learned model type: logistic regression on hashed words. `train.py` makes its weights."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from bot.arrays import Floats, logistic
from bot.text.tokens import Tokens

BUCKETS = 1 << 18
WEIGHTS = Path(__file__).with_name("weights.npz")


def features(tokens: Tokens) -> sparse.csr_array:
    """A unit-length row for each text: which words, word pairs, stems and kinds of word it has."""
    word, text = tokens.all["word"], tokens.text
    joined = text[1:] == text[:-1]
    pairs = (word[:-1] * 1000003 + word[1:])[joined]
    columns = np.concatenate([word, pairs, tokens.all["term"] + 7, tokens.all["kind"] * 7919]) % BUCKETS
    rows = np.concatenate([text, text[1:][joined], text, text], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (tokens.texts, BUCKETS))
    sizes = np.diff(matrix.indptr)
    matrix.data[:] = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    return matrix


def predict(model: str, rows: sparse.csr_array) -> Floats:
    weights = _weights(model)
    return logistic(rows @ weights[:-1] + weights[-1])


@cache
def _weights(model: str) -> Floats:
    """A weight for each bucket, then the intercept."""
    with np.load(WEIGHTS) as models:
        return np.asarray(models[model], np.float32)

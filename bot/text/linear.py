"""The one learned model type: logistic regression on hashed words. `train.py` makes its weights."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints, logistic
from bot.text.tokens import Tokens
from bot.text.words import Kind

BUCKETS = 1 << 22
WEIGHTS = Path(__file__).with_name("weights.npz")
MODELS = ("neutral", "urgent", "emergency")


def hashes(tokens: Tokens, foreign: bool = False) -> tuple[Ints, Ints]:
    """The text and bucket of each word, word pair, stem and kind of word.

    A `foreign` text shows only what it would in a script that training has none of: its marks and kinds of word.
    """
    word, kind, text = tokens.all["word"], tokens.all["kind"], tokens.text
    shown: Flags = ~tokens.are(Kind.WORD if foreign else Kind.UNSPACED)
    if foreign:
        plain = kind & ~np.uint32(Kind.CAPITAL | Kind.TAG | Kind.BREAK) | np.uint32(Kind.UNSPACED | Kind.CONTENT)
        kind = np.where(shown | tokens.are(Kind.NUMBER), kind, plain)
    joined = (text[1:] == text[:-1]) & shown[1:] & shown[:-1]
    pairs = (word[:-1] * 1000003 + word[1:])[joined]
    buckets = np.concatenate([word[shown], pairs, tokens.all["term"][shown] + 7, kind * 7919])
    return np.concatenate([text[shown], text[1:][joined], text[shown], text], dtype=np.int32), buckets % BUCKETS


def features(text: Ints, column: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """A unit-length row for each text. Buckets that training never saw have the column -1, and do not dilute it."""
    known = column >= 0
    matrix = sparse.csr_array((np.ones(known.sum(), np.float32), (text[known], column[known])), shape)
    sizes = np.diff(matrix.indptr)
    matrix.data[:] = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    return matrix


def columns(buckets: Ints) -> Ints:
    """For every bucket, its place among these, or -1."""
    column = np.full(BUCKETS, -1, np.int32)
    column[buckets] = np.arange(len(buckets))
    return column


def predict(tokens: Tokens) -> dict[str, Floats]:
    """Each model's probability for each text."""
    (column, weights), (text, bucket) = _shipped(), hashes(tokens)
    rows = features(text, column[bucket], (tokens.texts, len(weights) - 1))
    return dict(zip(MODELS, logistic(rows @ weights[:-1] + weights[-1]).T, strict=True))


def unknown(tokens: Tokens) -> Flags:
    """Which words did not recur across the disasters of the training data. With a capital, one is likely a name."""
    return np.asarray(_shipped()[0][tokens.all["word"] % BUCKETS] < 0)


@cache
def _shipped() -> tuple[Ints, Floats]:
    """The weights have a column for each model, a row for each known bucket, and the intercepts last."""
    with np.load(WEIGHTS) as file:
        return columns(file["buckets"]), file["weights"].astype(np.float32)

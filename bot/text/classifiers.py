"""The shipped models, with what an operator has added to them."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from bot.arrays import Flags, Floats, Ints
from bot.text import intent
from bot.text.features import SPACED, Features, clues, features
from bot.text.linear import Model, Models, shipped
from bot.text.phrases import Lists
from bot.text.tokens import Tokens

EVERY_TEXT = ("neutral", "urgent", "emergency", "literal", "request", "question", "sentiment")


class Classifiers:
    """A `taught` model gives what to add to the log-odds of the shipped one with its name.

    Mood is always read, as other answers lean on it.
    """

    def __init__(self, taught: Mapping[str, Model], added_clues: Lists, names: Iterable[str] = EVERY_TEXT) -> None:
        self._given = taught, added_clues, (names := tuple(names))
        self._names, self._clues = list(dict.fromkeys(["neutral", *names])), clues(added_clues)
        additions = {f"+{name}": model for name, model in taught.items() if name in self._names}
        self._models = Models({name: shipped()[name] for name in self._names} | additions)

    def __reduce__(self) -> tuple[Any, ...]:
        return Classifiers, self._given  # for another process, building the tables is quicker than being sent them

    def features(self, tokens: Tokens) -> Features:
        return features(tokens, self._clues)

    def log_odds(self, features: Features) -> dict[str, Floats]:
        learned = intent.with_rules(self._models.log_odds(features), features)
        return {name: learned[name] + learned.get(f"+{name}", 0) for name in self._names}


@cache
def as_shipped() -> Classifiers:
    return Classifiers({}, {})


def unknown(words: Ints) -> Flags:
    """Which words did not recur across the disasters of the training data. With a capital, one is likely a name."""
    known, buckets = shipped()["neutral"].buckets, (words % SPACED).astype(np.int32)
    return np.asarray(known[np.searchsorted(known[:-1], buckets)] != buckets)

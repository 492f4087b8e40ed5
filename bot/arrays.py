"""Array types, and the few group-wise operations that numpy lacks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Rows = NDArray[Any]  # a structured array: one record a row


def number(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in order of first appearance. Gives each key's number and each first place.

    Keys may be hashes that differ between runs; the numbers do not.
    """
    distinct, group = np.unique(keys, return_inverse=True)
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, group, np.arange(len(keys)))
    is_first = np.zeros(len(keys), bool)
    is_first[first] = True
    return (np.cumsum(is_first) - 1)[first][group], np.flatnonzero(is_first)


def pair(left: Ints, right: Ints | Flags) -> Ints:
    """One key for each pair of keys. The product wraps around, as a hash should."""
    return left.astype(np.int64) * 0x2545F4914F6CDD1D + right


def total(group: Ints, values: Floats | Ints | Flags, groups: int = 0) -> Floats:
    """The sum of the values in each group."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def best(group: Ints, merit: Floats | Ints | Flags, groups: int) -> Ints:
    """The place of each group's highest merit, the earliest on a tie, or -1 for an empty group."""
    top = np.full(groups, -np.inf)
    merit = merit.astype(float)
    np.maximum.at(top, group, merit)
    winners = np.flatnonzero(merit == top[group])
    place = np.full(groups, len(group))
    np.minimum.at(place, group[winners], winners)
    return np.where(place < len(group), place, -1)


def find(keys: Ints, among: Ints) -> Ints:
    """The place of each key in `among`, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    order = np.argsort(among, kind="stable")
    place = order[np.searchsorted(among[order], keys).clip(max=len(among) - 1)]
    return np.where(among[place] == keys, place, -1)


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def first_true(cases: Mapping[Any, Flags], otherwise: str) -> Rows:
    """For each place, the name of the first case that holds there."""
    names = np.array([*map(str, cases), str(otherwise)], object)
    return names.take(np.select(list(cases.values()), range(len(cases)), len(cases)).astype(int))

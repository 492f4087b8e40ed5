"""Array types, and the few group-wise operations that numpy lacks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Column = NDArray[Any]
_SPREAD = np.int64(-0x61C8864680B583EB)  # 2**64 over the golden ratio, which scatters any keys over a table
FEW = 400  # keys; sorting is then quicker than hashing


def firsts(keys: Ints) -> Ints:
    """For each key, the place of the first one that equals it."""
    if len(keys) < FEW:
        order = keys.argsort(kind="stable")
        return order[keys[order].searchsorted(keys)]
    # The earliest key to fall in a slot owns it. Those that differ from their owner go round again.
    keys = keys.astype(np.int64, copy=False) * _SPREAD
    bits = len(keys).bit_length() + 1
    slot, owner = (keys.view(np.uint64) >> np.uint64(64 - bits)).view(np.int64), np.empty(1 << bits, np.int32)
    owner[slot[::-1]] = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
    first = owner.take(slot).astype(int)
    others = np.flatnonzero(keys.take(first) != keys)
    first[others] = others[firsts(keys[others])]
    return first


def number(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in order of first appearance. Gives each key's number and each first place.

    Keys may be hashes that differ between runs; the numbers do not.
    """
    first = firsts(keys)
    places, numbers = np.flatnonzero(first == np.arange(len(keys))), np.empty(len(keys), int)
    numbers[places] = np.arange(len(places))
    return numbers.take(first), places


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


def find(keys: Ints, others: Ints) -> Ints:
    """The place of each key among the `others`, or -1."""
    place = np.full(len(keys), -1)
    hopeful = np.flatnonzero(sieve(keys, others))
    known = np.flatnonzero(sieve(others, keys[hopeful]))
    first = firsts(np.concatenate([others[known], keys[hopeful]], dtype=int))[len(known) :]
    place[hopeful] = np.append(known, -1)[np.minimum(first, len(known))]
    return place


def among(keys: Ints, others: Ints) -> Flags:
    return find(keys, others) >= 0


def sieve(keys: Ints, others: Ints) -> Flags:
    """A quick test that passes every key that is among the `others`, and few more."""
    table = np.zeros(1 << min(len(others).bit_length() + 5, 22), bool)
    table[others & len(table) - 1] = True
    return table.take(keys & len(table) - 1)


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def first_true(cases: Mapping[Any, Flags], otherwise: str) -> Column:
    """For each place, the name of the first case that holds there."""
    names = np.array([*map(str, cases), str(otherwise)], object)
    return names.take(np.select(list(cases.values()), range(len(cases)), len(cases)).astype(int))

"""The group-wise operations agree with plain Python."""

import numpy as np
import pytest

from bot.arrays import find, number, pair
from bot.table import Table


@pytest.mark.parametrize("size", [0, 1, 50, 5000])
@pytest.mark.parametrize("spread", [lambda n: n, lambda n: -n << 40, lambda n: pair(n // 7, n % 7), lambda n: n * 0])
def test_keys_are_numbered_and_found_as_a_dictionary_would(size, spread):
    rng = np.random.default_rng(size)
    keys, wanted = spread(rng.integers(0, size + 1, size)), spread(rng.integers(0, 2 * size + 1, 600))
    first = {}
    for place, key in enumerate(keys.tolist()):
        first.setdefault(key, place)
    numbers, places = number(keys)
    assert places.tolist() == list(first.values())
    assert places[numbers].tolist() == [first[key] for key in keys.tolist()]
    assert find(wanted, keys).tolist() == [first.get(key, -1) for key in wanted.tolist()]


def test_rows_taken_from_a_table_do_not_follow_its_later_changes():
    table = Table.of({"n": int, "word": object}, [(1, "a"), (2, "b"), (3, "c")])
    taken = table.with_blank().take(np.array([2, -1, 0])).take(np.array([0, 1]))
    early = table.take(np.array([1]))
    table["n"] = table["n"] * 10
    assert list(taken.rows(["n", "word"])) == [(3, "c"), (0, 0)]
    assert list(Table.join([early, table]).rows(["n"])) == [(2,), (10,), (20,), (30,)]

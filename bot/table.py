"""Many records, held a column at a time, so that work on one field touches no other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from bot.arrays import Column, Ints

_BATCH = 10_000


class Table:
    """Tables share their columns, so one that is to change gets a new array and is never written into."""

    def __init__(self, columns: Mapping[str, "Column | _Taken"]) -> None:
        self._columns = dict(columns)

    @classmethod
    def of(cls, kinds: Mapping[str, DTypeLike], rows: Sequence[Sequence[Any]] = ()) -> "Table":
        columns = zip(*rows, strict=True) if rows else [()] * len(kinds)
        return cls({name: np.array(values, kinds[name]) for name, values in zip(kinds, columns, strict=True)})

    @classmethod
    def join(cls, parts: Sequence["Table"]) -> "Table":
        return cls({name: np.concatenate([part[name] for part in parts]) for name in parts[0]._columns})

    def __getitem__(self, name: str) -> Column:
        return _values(self._columns[name])

    def __setitem__(self, name: str, column: Column) -> None:
        self._columns[name] = column

    def __len__(self) -> int:
        return len(self[next(iter(self._columns))])

    def __or__(self, other: "Table") -> "Table":
        return Table(self._columns | other._columns)

    def take(self, places: Ints | int) -> "Table":
        """These rows. A column is copied only when it is first read."""
        return Table({name: _Taken(column, places) for name, column in self._columns.items()})

    def copied(self) -> "Table":
        """With every column read, so that the table which the rows were taken from can be freed."""
        return self.only(*self._columns)

    def only(self, *names: str) -> "Table":
        return Table({name: self[name] for name in names})

    def with_blank(self) -> "Table":
        """With a last row of zeros, which the place -1 then takes."""
        return Table({name: np.append(self[name], np.zeros(1, self[name].dtype)) for name in self._columns})

    def rows(self, names: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        """Made a batch at a time, as a row takes ten times the memory of its numbers."""
        columns = [self[name] for name in names]
        batches = (slice(start, start + _BATCH) for start in range(0, len(columns[0]), _BATCH))
        return chain.from_iterable(
            zip(*(column[batch].tolist() for column in columns), strict=True) for batch in batches
        )


@dataclass(slots=True)
class _Taken:
    column: "Column | _Taken"
    places: Ints | int
    values: Column | None = None


def _values(column: Column | _Taken) -> Column:
    if not isinstance(column, _Taken):
        return column
    if column.values is None:
        column.values = _values(column.column).take(column.places)
    return column.values

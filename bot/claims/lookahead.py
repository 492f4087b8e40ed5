"""Clusters a replay's next window in another process, while this one finishes the tick."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from bot import cores
from bot.claims import clusters
from bot.claims.clusters import USED, Clusters
from bot.settings import Settings
from bot.table import Table

Slide = Callable[[int], tuple[Table, int]]  # gives the posts of the window that ends then, and its start


class _Foreseen(NamedTuple):
    basis: object
    window: tuple[Table, int]
    clusters: Future[Clusters]


class Lookahead:
    """Its work counts only if the window turns out as foreseen, so no result depends on it."""

    def __init__(self, begin: Callable[[Table], Future[Clusters]]) -> None:
        self._begin = begin
        self._foreseen: _Foreseen | None = None

    def step(
        self, slide: Slide, now: int, then: int | None, basis: object
    ) -> tuple[Table, int, Future[Clusters] | None]:
        """The window of `now`, with its clusters if it was foreseen. Work then begins on that of `then`.

        `basis` is all that a window depends on besides its end.
        """
        foreseen, self._foreseen = self._foreseen, None
        posts, start = foreseen.window if foreseen and foreseen.basis == (now, basis) else slide(now)
        if then is not None:
            window = slide(then)
            self._foreseen = _Foreseen((then, basis), window, self._begin(window[0].only("tokens", *USED)))
        if foreseen and all(np.array_equal(posts[name], foreseen.window[0][name]) for name in USED):
            return posts, start, foreseen.clusters
        return posts, start, None


@contextmanager
def started(settings: Settings) -> Iterator[Lookahead]:
    with cores.processes(partial(clusters.of, settings=settings), 1) as begin:
        yield Lookahead(begin)

"""Clusters a replay's next window in another process, while this one finishes the tick."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial

import numpy as np

from bot import cores
from bot.claims import clusters
from bot.claims.clusters import USED, Clusters
from bot.settings import Settings
from bot.table import Table


class Lookahead:
    """Its work counts only if the window turns out as foreseen, so no result depends on it."""

    def __init__(self, begin: Callable[[Table], Future[Clusters]]) -> None:
        self._begin = begin
        self._foreseen: tuple[Table, Future[Clusters]] | None = None

    def step(self, posts: Table, upcoming: Table) -> Clusters | None:
        """Begins on the upcoming window, and gives the clusters of this one if it was foreseen."""
        upcoming = upcoming.only("tokens", *USED)
        foreseen, self._foreseen = self._foreseen, (upcoming, self._begin(upcoming))
        if foreseen and all(np.array_equal(posts[name], foreseen[0][name]) for name in USED):
            return foreseen[1].result()
        return None


@contextmanager
def started(settings: Settings) -> Iterator[Lookahead]:
    with cores.processes(partial(clusters.of, settings=settings), 1) as begin:
        yield Lookahead(begin)

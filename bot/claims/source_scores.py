"""Writes sources' scores. No tick reads them and each moves most a little, so a long replay saves only every few."""

from operator import itemgetter

import numpy as np

from bot.arrays import number
from bot.table import Table
from store import claims, events, tallies
from store.database import Database


def save(db: Database, event: int, sources: Table) -> None:
    rows = sources.rows(["id", "sensitivity", "reliability"])
    claims.save_sources(db, event, sorted(rows, key=itemgetter(0)))


def save_late(db: Database, event: int, ticks: list[Table], revision: int) -> None:
    """Each source's latest scores in these ticks, the first of which was at that revision of the event."""
    sources = Table.join(ticks[::-1])
    sources = sources.take(number(sources["key"])[1])
    if events.revision(db, event) != revision:  # an account that was erased meanwhile must not come back
        sources = sources.take(np.array(tallies.places_of_known(db, event, sources["id"].tolist()), int))
    save(db, event, sources)

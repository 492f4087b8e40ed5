"""Flags calls for help, questions and figurative posts, so that they outlast the window."""

import numpy as np

from bot.table import Table
from bot.text.intent import QUESTION
from store import flags as stored
from store.database import Database

FLAG = {"post": int, "kind": int, "score": float}
_KINDS = np.array([stored.FIGURATIVE, "question", "request", ""], object)
_NO_FLAG = len(_KINDS) - 1


def flags(posts: Table) -> Table:
    """A FLAG for each post that has one, or that has been cleared of being figurative."""
    # A headline that ends in a question mark awaits no answer.
    asks = (posts["intent"] == QUESTION) & ~posts["newsroom"] & ~posts["advert"]
    chosen = np.flatnonzero(posts["figure"] | asks | posts["calls"])
    rows = posts.take(chosen)
    kind = np.select([rows["figurative"], asks[chosen], rows["calls"]], range(_NO_FLAG), _NO_FLAG)
    return Table({"post": rows["seq"], "kind": kind, "score": rows["priority"].astype(float).round(2)})


def save(db: Database, event: int, changed: Table) -> None:
    cleared = changed["kind"] == _NO_FLAG
    flagged = (changed | Table({"kind": _KINDS[changed["kind"]]})).take(np.flatnonzero(~cleared))
    stored.save(db, event, flagged.rows(FLAG))
    stored.drop_figurative(db, event, changed["post"][cleared].tolist())

"""What a tick stores besides its claims."""

import numpy as np
from sqlite_utils import Database

from bot.claims.analysis import Analysis
from bot.text.intent import QUESTION
from store import flags


def keep(db: Database, event: int, analysis: Analysis) -> None:
    """Flags calls for help, questions and figurative posts, so that they outlast the window.

    Runs inside the tick's transaction, once the claims have their lasting ids.
    """
    posts = analysis.posts
    # A headline that ends in a question mark awaits no answer.
    asks = (posts["intent"] == QUESTION) & ~posts["newsroom"] & ~posts["advert"]
    kinds = {"request": posts["calls"], flags.FIGURATIVE: posts["figurative"], "question": asks & ~posts["figurative"]}
    for kind, chosen in kinds.items():
        seqs, scores = posts["seq"][chosen].tolist(), posts["priority"][chosen].astype(float).round(2).tolist()
        flags.save(db, event, ((seq, kind, score) for seq, score in zip(seqs, scores, strict=True)))
    flags.drop_figurative(db, event, posts["seq"][np.flatnonzero(posts["figure"] & ~posts["figurative"])].tolist())

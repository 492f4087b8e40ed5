"""Applies reviewers' verdicts to each tick's claims, in the order in which they were given."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from bot.arrays import Ints, number
from bot.claims.vectors import means, unit
from store.verdicts import Verdict


def regroup(claim: Ints, seqs: Ints, text: Ints, vectors: sparse.csr_array, verdicts: Sequence[Verdict]) -> Ints:
    """Each post's claim after the merges and splits."""
    for verdict in verdicts:
        if verdict.kind not in ("merge", "split") or not (named := np.isin(seqs, verdict.posts)).any():
            continue
        moves = np.isin(claim, claim[named])
        if verdict.kind == "split":
            # Posts that are nearer to the named ones than to the rest go with them, later ones too.
            members = np.flatnonzero(moves)
            own, side = vectors[text[members]], np.isin(text[members], text[named])
            likeness = (own @ unit(means(own, side * 1, np.ones(len(side)))).T).toarray()
            moves[members] = side | (likeness[:, 1] > likeness[:, 0])
        claim = number(np.where(moves, -1, claim))[0]
    return claim


def on_truth(claim: Ints, seqs: Ints, verdicts: Sequence[Verdict]) -> Ints:
    """For each claim, 1 if it is confirmed, -1 if it is rejected, and otherwise 0."""
    result = np.zeros(claim.max(initial=-1) + 1, int)
    for verdict in verdicts:
        if verdict.kind in ("confirm", "reject"):
            result[claim[np.isin(seqs, verdict.posts)]] = 1 if verdict.kind == "confirm" else -1
    return result

"""Average-link clustering that never compares all pairs.

For unit vectors, the mean cosine between two groups' texts is the dot product of the groups' means. So
groups merge in rounds of falling thresholds, and each is compared with only a few likely neighbours.
With word sets for vectors, the same dot product is the mean overlap, which gives the Jaccard index.
"""

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from bot.arrays import Floats, Ints, best, firsts, number, total
from bot.claims.vectors import by_rows, entries, means, paired, running, without_faint
from bot.cores import threads_for

# Each stage looks for neighbours afresh, then merges at each of its thresholds. The first finds copies.
COSINE_STAGES = ((0.8, 0.8), (0.6, 0.48, 0.38), (0.32, 0.27, 0.23, 0.23))
JACCARD_STAGES = ((0.7, 0.7), (0.55, 0.45), (0.4, 0.35, 0.3), (0.3, 0.3))
BURST = 0.1  # of the window
FEW_TEXTS, FEW_GROUPS = 200, 2000
NEIGHBOURS = 5
INDEXED = 40  # a term leads to this many groups at most, which keeps the search linear
PARTIAL = 0.55  # the search sees only part of a likeness, so it accepts this share of the threshold
_MERIT_BITS = 36


def cluster(vectors: sparse.csr_array, *, jaccard: bool = False) -> tuple[Ints, Ints]:
    """Each text's cluster, and its group of near copies. Both are numbered in order of their first text."""
    group: Ints = np.arange(vectors.shape[0])
    size: Floats = np.ones(len(group))
    centres = vectors
    after_stage: list[Ints] = []
    when: Floats = np.linspace(0, 1, len(group))
    for thresholds in JACCARD_STAGES if jaccard else COSINE_STAGES:
        lowest = thresholds[-1]
        left, right, _ = _distinct(*neighbours(centres, centres, size, lowest))
        likeness, stale = np.zeros(len(left)), np.ones(len(left), bool)
        for threshold in thresholds:
            likeness[stale] = _likeness(centres, left[stale], right[stale], jaccard)
            if after_stage and not jaccard:
                likeness[stale] *= _timeliness(when[left[stale]] - when[right[stale]], len(group))
            close = likeness >= threshold
            if not close.any():
                stale[:] = False
                continue
            merged, _ = number(_leaders(left[close], right[close], likeness[close], len(size)))
            when = total(merged, when * size) / total(merged, size)
            centres, size, group = _merged(centres, merged, size), total(merged, size), merged[group]

            hopeful = likeness >= lowest
            left, right, kept = _distinct(merged[left[hopeful]], merged[right[hopeful]])
            grown = np.bincount(merged) > 1
            likeness, stale = likeness[hopeful][kept], grown[left] | grown[right]
        after_stage.append(group)
    return group, after_stage[0]


def _merged(centres: sparse.csr_array, merged: Ints, size: Floats) -> sparse.csr_array:
    """The new groups' centres. Most groups have not changed, and among many it pays to copy those."""
    if len(merged) < FEW_GROUPS:
        return means(centres, merged, size)
    grown, row = np.bincount(merged) > 1, np.empty(merged.max() + 1, int)
    row[merged] = np.arange(len(merged))
    row[grown] = len(merged) + np.flatnonzero(grown)
    return sparse.vstack([without_faint(centres), means(centres, merged, size * grown[merged])], "csr")[row]


def neighbours(
    queries: sparse.csr_array, centres: sparse.csr_array, size: Floats | Ints, threshold: float
) -> tuple[Ints, Ints]:
    """Pairs of a query and a centre that may reach the threshold, a few for each query."""
    if not queries.nnz or not centres.nnz:
        return np.zeros(0, int), np.zeros(0, int)
    index = _index(centres, size)
    threads = threads_for(queries.shape[0])
    found = sp_matmul_topn(sparse.csr_matrix(queries), index, NEIGHBOURS + 1, threshold * PARTIAL, n_threads=threads)
    return np.repeat(np.arange(found.shape[0], dtype=np.int32), np.diff(found.indptr)), found.indices[: found.nnz]


def _index(centres: sparse.csr_array, size: Floats | Ints) -> sparse.csr_matrix:
    """Terms x groups. A common term keeps the groups in which it weighs most, and rather the big ones."""
    index, bigness = centres.T.tocsr(), size**0.25
    scale = (1 << _MERIT_BITS) / (bigness.max() + 1)  # no weight is over 1

    def pruned(part: sparse.csr_array) -> sparse.csr_array:
        lengths = np.diff(part.indptr)
        term = np.repeat(np.arange(len(lengths)), lengths)
        # By term, and then best first. In whole numbers, so that rounding is the same in any piece.
        rank = (term << _MERIT_BITS) - (part.data * bigness.take(part.indices) * scale).astype(int)
        last = np.sort(rank)[part.indptr[:-1] + np.minimum(lengths, INDEXED) - 1].repeat(lengths)
        kept, tied = rank < last, np.flatnonzero(rank == last)
        room, ties = INDEXED - np.diff(running(kept)[part.indptr]), np.bincount(term[tied], minlength=len(lengths))
        kept[tied] = np.arange(len(tied)) < (ties.cumsum() - ties + room)[term[tied]]  # the earliest of equals
        return entries(part, kept)

    return sparse.csr_matrix(by_rows(pruned, index, len(size)) if np.diff(index.indptr).max() > INDEXED else index)


def _likeness(centres: sparse.csr_array, left: Ints, right: Ints, jaccard: bool) -> Floats:
    shared = paired(centres, left, centres, right)
    if not jaccard:
        return shared
    words = centres.sum(axis=1)
    return np.asarray(shared / np.maximum(words[left] + words[right] - shared, 1))


def _timeliness(apart: Floats, texts: int) -> Floats:
    """A story is a burst, so groups from one part of the window are likelier to be one story than they look.

    In a window of few texts, neighbours are neighbours by chance, and it counts for little.
    """
    return 1 + texts / (texts + FEW_TEXTS) * (1 / (1 + np.abs(apart) / BURST) - 0.5)


def _distinct(left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
    """Each unordered pair of different groups once, and where it stood."""
    low, high, kept = np.minimum(left, right), np.maximum(left, right), np.flatnonzero(left != right)
    kept = kept[firsts((low.astype(np.int64) << 32 | high)[kept]) == np.arange(len(kept))]
    return low[kept], high[kept], kept


def _leaders(left: Ints, right: Ints, likeness: Floats, groups: int) -> Ints:
    """Groups that are each other's nearest merge, and so does any whose nearest is one of those two.

    The rest wait for a later round, or else a chain of small steps would join unlike texts.
    """
    own = np.arange(groups)
    # Both ends of a pair break ties alike, or equal likenesses could form a ring with no mutual pair in it.
    ends = np.column_stack([left, right]).ravel()
    edge = best(ends, np.repeat(likeness, 2), groups)
    nearest = own.copy()
    nearest[edge >= 0] = ends[edge[edge >= 0] ^ 1]
    mutual = nearest[nearest] == own
    return np.where(mutual[nearest], np.minimum(own, nearest)[nearest], own)

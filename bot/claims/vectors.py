"""Arithmetic on the rows of sparse matrices, shared between threads where they are large."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints
from bot.cores import in_threads, threads_for

FAINT = 0.01
LARGEST_PIECE = 30_000  # rows


def unit(matrix: sparse.csr_array) -> sparse.csr_array:
    """The rows scaled to length one."""
    sizes = np.diff(matrix.indptr)
    lengths = np.sqrt(np.bincount(np.repeat(np.arange(len(sizes)), sizes), matrix.data**2, len(sizes)))
    data = (matrix.data / np.repeat(lengths, sizes)).astype(np.float32)
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def means(matrix: sparse.csr_array, group: Ints, weights: Floats, faint: float = FAINT) -> sparse.csr_array:
    """The weighted mean row of each group. Dropping its `faint` terms keeps a big group cheap to compare.

    Rows of no weight cost nothing, so that is how to leave out the groups that are not wanted.
    """
    totals, rows = np.bincount(group, weights), np.flatnonzero(weights)
    shares = (weights[rows] / totals[group[rows]]).astype(np.float32)
    columns = shares, group[rows].astype(np.int32), running(weights != 0)
    mixer = sparse.csc_array(columns, (len(totals), len(group))).tocsr()

    def mix(part: sparse.csr_array) -> sparse.csr_array:
        result = without_faint(part @ matrix, faint)
        result.sort_indices()
        return result

    return by_rows(mix, mixer, len(rows))


def by_rows(
    job: Callable[[sparse.csr_array], sparse.csr_array], matrix: sparse.csr_array, size: int
) -> sparse.csr_array:
    """For a job that treats each row alone, and works on `size` texts. A large one is done in pieces."""
    if (pieces := _pieces(size)) == 1:
        return job(matrix)
    cuts = np.unique([0, *matrix.indptr.searchsorted(np.arange(1, pieces) * (matrix.nnz // pieces)), matrix.shape[0]])
    return sparse.vstack(in_threads(lambda ends: job(matrix[slice(*ends)]), list(pairwise(cuts))), "csr")


def _pieces(size: int) -> int:
    threads = threads_for(size)
    return threads * (size // (threads * LARGEST_PIECE) + 1)


def without_faint(matrix: sparse.csr_array, faint: float = FAINT) -> sparse.csr_array:
    return entries(matrix, matrix.data >= faint)


def dots(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
    """The dot product of each row with its opposite number."""
    return np.asarray((left * right) @ np.ones(left.shape[1], np.float32))


def paired(left: sparse.csr_array, left_rows: Ints, right: sparse.csr_array, right_rows: Ints) -> Floats:
    """The dot product of each pair of rows. Copying them a piece at a time bounds memory."""
    size = len(left_rows) // _pieces(len(left_rows)) + 1
    pieces = [slice(start, start + size) for start in range(0, len(left_rows) or 1, size)]
    return np.concatenate(in_threads(lambda piece: dots(left[left_rows[piece]], right[right_rows[piece]]), pieces))


def entries(matrix: sparse.csr_array, kept: Flags) -> sparse.csr_array:
    """The matrix with only some of its entries."""
    if kept.all():
        return matrix
    places = np.flatnonzero(kept)
    starts = running(kept).take(matrix.indptr)
    return sparse.csr_array((matrix.data.take(places), matrix.indices.take(places), starts), matrix.shape)


def running(chosen: Flags) -> Ints:
    """How many are chosen before each place, and before the end."""
    counts = np.zeros(len(chosen) + 1, np.int32)
    np.cumsum(chosen, dtype=np.int32, out=counts[1:])
    return counts


def indicator(column: Ints, columns: int) -> sparse.csr_array:
    """A row for each column number, with a one there. The row for -1 is empty."""
    starts = running(column >= 0)
    return sparse.csr_array((np.ones(starts[-1], np.float32), column[column >= 0], starts), (len(column), columns))

"""Texts as rows of a sparse matrix, with a column for each term in the window."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints, total
from bot.cores import in_threads, threads_for
from bot.text.tokens import Tokens
from bot.text.words import Kind

TAG_WEIGHT = 0.5  # a hashtag names the event more often than the news
RARITY_DISCOUNT = 0.4  # a term that hardly recurs can only keep texts apart, so it counts for less
FAINT = 0.01
LARGEST_PIECE = 100_000  # rows


@dataclass(frozen=True)
class Terms:
    """The window's tokens, and where each stands in a matrix of texts x terms."""

    tokens: Tokens
    keys: Ints  # the hash of each column's term, in order
    cell: Ints  # each token's place among the matrix's entries
    sets: sparse.csr_array  # with a one for each term that a text has

    @classmethod
    def of(cls, tokens: Tokens, keys: Ints) -> "Terms":
        """Each text's terms are put in order once, and every matrix is then a choice among the same entries."""
        token = np.sort(keys.astype(np.uint64) << 32 | np.arange(len(keys), dtype=np.uint64))
        keys, token = (token >> 32).astype(np.uint32), token.astype(np.int32)
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        columns = token, tokens.text.take(token).astype(np.int32), np.append(starts, len(keys)).astype(np.int32)
        places = sparse.csc_array(columns, (tokens.texts, len(starts))).tocsr()
        distinct = np.diff(places.indices, prepend=np.int32(-1)) != 0
        distinct[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = True
        cell, before = np.empty(len(keys), np.int32), running(distinct)
        cell[places.data] = before[1:] - 1
        sets = np.ones(before[-1], np.float32), places.indices[distinct], before[tokens.starts]
        return cls(tokens, keys[starts], cell, sparse.csr_array(sets, places.shape))

    def matrix(self, chosen: Flags) -> sparse.csr_array:
        """With a one for each term of the chosen tokens."""
        kept = np.zeros(self.sets.nnz, bool)
        kept[self.cell[chosen]] = True
        return entries(self.sets, kept)

    def pairs(self) -> "Terms":
        """Each term joined to the one before it, which is how word order shows."""
        joined = self.tokens.all["term"].copy()
        joined[1:] += joined[:-1] * 31 * (np.diff(self.tokens.text) == 0)
        return Terms.of(self.tokens, joined)

    def names(self) -> Flags:
        """Which terms are nearly always written with a capital."""
        column = self.sets.indices[self.cell]
        return np.asarray(np.bincount(column, self.tokens.are(Kind.CAPITAL)) >= 0.8 * np.bincount(column))

    def tfidf(self, apart: Flags) -> sparse.csr_array:
        columns, starts = self.sets.indices, self.sets.indptr
        weights = total(self.cell, np.where(self.tokens.are(Kind.TAG), TAG_WEIGHT, 1)).clip(max=1)
        frequency = np.bincount(columns, minlength=len(self.keys))[columns]
        texts = np.repeat(np.where(apart, apart.sum(), (~apart).sum()), np.diff(starts))
        weights *= (np.log((1 + texts) / (1 + frequency)) + 1) * (1 - RARITY_DISCOUNT / frequency)
        return unit(sparse.csr_array((weights.astype(np.float32), columns, starts), self.sets.shape))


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
    """For a job that treats each row alone, and works on `size` texts. A large one is done in pieces, to bound memory."""
    if (pieces := _pieces(size)) == 1:
        return job(matrix)
    cuts = np.unique([0, *matrix.indptr.searchsorted(np.arange(1, pieces) * (matrix.nnz // pieces)), matrix.shape[0]])
    return sparse.vstack(in_threads(lambda ends: job(matrix[slice(*ends)]), list(pairwise(cuts))), "csr")


def _pieces(size: int) -> int:
    return max(threads_for(size), size // LARGEST_PIECE + 1)


def without_faint(matrix: sparse.csr_array, faint: float = FAINT) -> sparse.csr_array:
    return matrix if (kept := matrix.data >= faint).all() else entries(matrix, kept)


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

"""Texts as rows of a sparse matrix, with a column for each term in the window."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints
from bot.text.tokens import Tokens
from bot.text.words import Kind

TAG_WEIGHT = 0.5  # a hashtag names the event more often than the news
RARITY_DISCOUNT = 0.4  # a term that hardly recurs can only keep texts apart, so it counts for less


@dataclass(frozen=True)
class Terms:
    """The window's tokens, and the column of each."""

    tokens: Tokens
    column: Ints
    keys: Ints  # the hash of each column's term, in order

    @classmethod
    def of(cls, tokens: Tokens, field: str, apart: Flags) -> "Terms":
        """Texts that are `apart` get columns of their own, so they never cluster with the others."""
        keys = tokens.all[field] ^ apart[tokens.text] * np.uint32(0x9E3779B9)
        distinct, column = np.unique(keys, return_inverse=True)
        return cls(tokens, column.astype(np.int32), distinct)

    def matrix(self, weights: Floats | Flags) -> sparse.csr_array:
        """Texts x terms, given a weight from 0 to 1 for each token."""
        chosen = np.flatnonzero(weights)
        starts = np.concatenate([[0], np.bincount(self.tokens.text[chosen], minlength=self.tokens.texts).cumsum()])
        entries = weights[chosen].astype(np.float32), self.column[chosen], starts.astype(np.int32)
        matrix = sparse.csr_array(entries, (self.tokens.texts, len(self.keys)))
        matrix.sum_duplicates()
        np.minimum(matrix.data, 1, out=matrix.data)
        return matrix

    def pairs(self) -> "Terms":
        """Each term joined to the one before it, which is how word order shows."""
        joined = self.tokens.all.copy()
        joined["term"][1:] += joined["term"][:-1] * 31 * (np.diff(self.tokens.text) == 0)
        return Terms.of(replace(self.tokens, all=joined), "term", np.zeros(self.tokens.texts, bool))

    def names(self) -> Flags:
        """Which terms are nearly always written with a capital."""
        uses = np.bincount(self.column)
        return np.asarray(np.bincount(self.column, self.tokens.are(Kind.CAPITAL)) >= 0.8 * uses)

    def sets(self) -> sparse.csr_array:
        return self.matrix(np.ones(len(self.column), bool))

    def tfidf(self, apart: Flags) -> sparse.csr_array:
        matrix = self.matrix(np.where(self.tokens.are(Kind.TAG), TAG_WEIGHT, 1))
        frequency = np.bincount(matrix.indices, minlength=len(self.keys))[matrix.indices]
        texts = np.repeat(np.where(apart, apart.sum(), (~apart).sum()), np.diff(matrix.indptr))
        matrix.data *= (np.log((1 + texts) / (1 + frequency)) + 1) * (1 - RARITY_DISCOUNT / frequency)
        return unit(matrix)


def unit(matrix: sparse.csr_array) -> sparse.csr_array:
    """The rows scaled to length one."""
    sizes = np.diff(matrix.indptr)
    lengths = np.sqrt(np.bincount(np.repeat(np.arange(len(sizes)), sizes), matrix.data**2, len(sizes)))
    data = (matrix.data / np.repeat(lengths, sizes)).astype(np.float32)
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def means(matrix: sparse.csr_array, group: Ints, weights: Floats, faint: float = 0.01) -> sparse.csr_array:
    """The weighted mean row of each group. Dropping its `faint` terms keeps a big group cheap to compare."""
    totals = np.bincount(group, weights)
    places = group.astype(np.int32), np.arange(len(group), dtype=np.int32)
    shares = (weights / totals[group]).astype(np.float32)
    result = sparse.csr_array((shares, places), (len(totals), len(group))) @ matrix
    result.data[result.data < faint] = 0
    result.eliminate_zeros()
    result.sort_indices()
    return result


def dots(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
    """The dot product of each row with its opposite number."""
    return np.asarray((left * right) @ np.ones(left.shape[1], np.float32))


def indicator(column: Ints, columns: int) -> sparse.csr_array:
    """A row for each column number, with a one there. The row for -1 is empty."""
    starts = np.append(0, np.cumsum(column >= 0))
    return sparse.csr_array((np.ones(starts[-1], np.float32), column[column >= 0], starts), (len(column), columns))

"""Texts as rows of a sparse matrix, with a column for each term in the window."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints, total
from bot.claims.vectors import entries, running, unit
from bot.text.tokens import Tokens
from bot.text.words import Kind

TAG_WEIGHT = 0.5  # a hashtag names the event more often than the news
RARITY_DISCOUNT = 0.4  # a term that hardly recurs can only keep texts apart, so it counts for less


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

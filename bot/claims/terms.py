"""Texts as rows of a sparse matrix, with a column for each term in the window."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints
from bot.claims.vectors import by_rows, entries, running, unit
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
        distinct_keys, places = _places(tokens, keys)
        distinct = np.diff(places.indices, prepend=np.int32(-1)) != 0
        distinct[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = True
        cell, before = np.empty(len(keys), np.int32), running(distinct)
        cell[places.data] = before[1:] - 1
        sets = np.ones(before[-1], np.float32), places.indices[distinct], before[tokens.starts]
        return cls(tokens, distinct_keys, cell, sparse.csr_array(sets, places.shape))

    @property
    def prose(self) -> Flags:
        """The tokens without the hashtags and numbers, which any report would share."""
        return ~self.tokens.are(Kind.TAG | Kind.NUMBER)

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
        uses = np.bincount(columns, minlength=len(self.keys)).astype(np.int32)
        # A weight depends only on how many texts use the term, and on whether its text is kept apart.
        frequency, texts = np.arange(1, uses.max(initial=0) + 1), np.array([[(~apart).sum()], [apart.sum()]])
        rarity = (np.log((1 + texts) / (1 + frequency)) + 1) * (1 - RARITY_DISCOUNT / frequency)
        weights = rarity.astype(np.float32)[np.repeat(apart.view(np.int8), np.diff(starts)), uses[columns] - 1]
        shares = np.zeros(len(columns), np.float32)
        np.add.at(shares, self.cell, np.where(self.tokens.are(Kind.TAG), np.float32(TAG_WEIGHT), np.float32(1)))
        matrix = sparse.csr_array((weights * shares.clip(max=1), columns, starts), self.sets.shape)
        return by_rows(unit, matrix, len(apart))


def _places(tokens: Tokens, keys: Ints) -> tuple[Ints, sparse.csr_array]:
    """The distinct keys in order, and a matrix of texts x keys with an entry for each token, which holds its place."""
    packed = keys.astype(np.uint64)
    packed <<= 32
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()  # many times as fast as argsort
    token = packed.astype(np.int32)
    packed >>= 32
    starts = np.flatnonzero(np.append(True, packed[1:] != packed[:-1])[: len(keys)]).astype(np.int32)
    columns = token, tokens.text.astype(np.int32)[token], np.append(starts, np.int32(len(keys)))
    return packed[starts].astype(np.uint32), sparse.csc_array(columns, (tokens.texts, len(starts))).tocsr()

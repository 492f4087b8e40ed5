"""Denials. A post that denies a claim shares most of its words, and must never count as support for it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints, number, pair
from bot.claims.cluster import neighbours
from bot.claims.vectors import Terms, dots, means, unit
from bot.text.words import Kind

CENTRAL = 0.35  # the share of a claim's texts that must assert a word for its negation to contradict them
ABOUT_THE_SAME = 0.3  # the cosine from which a denial is taken to be about a claim


@dataclass(frozen=True)
class Stances:
    """Texts x terms: what each text asserts and what it negates; and whether it calls something false."""

    asserted: sparse.csr_array
    negated: sparse.csr_array
    denies: Flags

    @classmethod
    def of(cls, terms: Terms) -> "Stances":
        tokens = terms.tokens
        asserted = ~tokens.are(Kind.NEGATED | Kind.DENIED)
        return cls(terms.matrix(asserted), terms.matrix(tokens.are(Kind.NEGATED)), tokens.has(Kind.DENIED))

    def negate(self, texts: Ints, asserted: sparse.csr_array) -> Flags:
        """Whether each text negates words that are central in its row of `asserted`."""
        negated = self.negated[texts]
        words, shared = np.diff(negated.indptr), negated * asserted
        # "No fire damage" does not deny a fire, so every negated word must be asserted.
        return np.asarray((words > 0) & (np.diff(shared.indptr) == words) & (shared.sum(axis=1) >= CENTRAL * words))


def separate(cluster: Ints, stances: Stances) -> Ints:
    """Each text's claim: its cluster, cut in two where some texts deny what others assert."""
    negating = np.flatnonzero(np.diff(stances.negated.indptr))
    # A word's share counts both sides, or one stray "survivors" would hide in a claim of "no survivors".
    mentioned = means(stances.asserted + stances.negated, cluster, np.ones(len(cluster)))[cluster[negating]]
    asserted = means(stances.asserted, cluster, np.ones(len(cluster)), faint=0)[cluster[negating]]
    opposed = stances.denies.copy()
    opposed[negating] |= stances.negate(negating, mentioned * (asserted > 0))
    return number(pair(cluster, opposed))[0]


def conflicts(
    claim: Ints, stances: Stances, vectors: sparse.csr_array, centres: sparse.csr_array, heard: Flags
) -> tuple[Ints, Ints]:
    """Pairs of a claim that denies and a claim that it denies. Only the `heard` texts can deny."""
    size = np.bincount(claim)
    asserted = means(stances.asserted, claim, np.ones(len(claim)))
    texts = np.flatnonzero(heard & (stances.denies | (np.diff(stances.negated.indptr) > 0)))
    query, target = neighbours(vectors[texts], centres, size, ABOUT_THE_SAME)
    text = texts[query]
    target_denies = np.bincount(claim, stances.denies)[target]
    contradicts = stances.negate(text, asserted[target]) | stances.denies[text] & (target_denies == 0)
    contradicts &= (claim[text] != target) & (dots(vectors[text], unit(centres[target])) >= ABOUT_THE_SAME)
    denier, denied = claim[text[contradicts]], target[contradicts]

    # One text's aside is not its claim's view.
    link, first = number(pair(denier, denied))
    voices = np.bincount(claim, heard)[denier[first]]
    first = first[np.bincount(link, minlength=len(first)) >= voices / 2]
    return denier[first], denied[first]

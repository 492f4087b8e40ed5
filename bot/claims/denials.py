"""A post that denies a claim shares most of its words, and must never count as support for it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints, among, number, pair, total
from bot.claims.linkage import neighbours
from bot.claims.terms import Terms
from bot.claims.vectors import dots, indicator, means, paired, unit
from bot.claims.witnesses import backed
from bot.table import Table
from bot.text.words import Kind

CENTRAL = 0.35  # the share of a claim's texts that must use a word for it to be part of what the claim says
COVERED = 0.6  # the share of a denied statement, by weight, that the claim must make
RESTATED = 0.6  # or the share of the claim's words that the statement must have
ABOUT_THE_SAME, NEARLY_THE_SAME = 0.2, 0.4  # cosines of a denial with the claim


@dataclass(frozen=True)
class Stances:
    """Texts x terms: the words that each text asserts, negates, and has in the statement that it contradicts."""

    asserted: sparse.csr_array
    negated: sparse.csr_array
    contradicted: sparse.csr_array
    denies: Flags

    @classmethod
    def of(cls, terms: Terms) -> "Stances":
        are = terms.tokens.are
        kinds = ~are(Kind.NEGATED | Kind.DENIED), are(Kind.NEGATED), are(Kind.CONTRADICTED)
        asserted, negated, contradicted = map(terms.matrix, kinds)
        return cls(asserted, negated, contradicted, terms.tokens.has(Kind.DENIED))

    def take(self, texts: Ints) -> "Stances":
        return Stances(self.asserted[texts], self.negated[texts], self.contradicted[texts], self.denies[texts])


def separate(cluster: Ints, stances: Stances) -> Ints:
    """Each text's cluster, cut in two where some texts deny or negate what others assert."""
    negating, contradicting = (np.flatnonzero(np.diff(each.indptr)) for each in (stances.negated, stances.contradicted))
    concerned = 1.0 * among(cluster, cluster[np.append(negating, contradicting)])
    # A word's share counts both sides, or one stray "survivors" would hide in a claim of "no survivors".
    central = means(stances.asserted + stances.negated, cluster, concerned, faint=CENTRAL)
    disputed = central * means(stances.asserted, cluster, concerned, faint=0)
    opposed = stances.denies.copy()
    opposed[negating] |= paired(stances.negated, negating, disputed, cluster[negating]) > 0
    # "The dam has not given way" negates no word of "the dam collapsed", but it is about the same dam.
    opposed[contradicting] |= paired(stances.contradicted, contradicting, central.sign(), cluster[contradicting]) >= 2
    return number(pair(cluster, opposed))[0]


class Denials(NamedTuple):
    """Pairs of a claim that denies and a claim that it denies.

    Denials come in all wordings, so the other two add up every source that denies that claim.
    """

    denier: Ints
    denied: Ints
    weight: Floats
    backing: Floats


def find(
    claim: Ints,
    stances: Stances,
    vectors: sparse.csr_array,
    centres: sparse.csr_array,
    speakers: Table,
    heard: Flags,
    place: Ints,
) -> Denials:
    """For each text: the post that speaks for it, whether that is independent, and its place's column or -1."""
    # Only a report can deny: an angry "no" is not evidence.
    reports = (speakers["neutral"] > 0.5) & ~speakers["personal"] & speakers["whole"]
    weight = np.where(speakers["official"], 2, reports * (1 + (backed(speakers) | speakers["denies"]))) * heard
    # "No detour." at the end of a notice is an aside, and too little to say what it is about.
    length = np.diff(stances.contradicted.indptr)
    substantial = (length >= 3) | (length >= np.diff(vectors.indptr) * 0.4) | stances.denies
    texts = np.flatnonzero(weight * length * substantial)
    statements = unit(vectors[texts] * stances.contradicted[texts])
    size = np.bincount(claim)
    query, target = neighbours(statements, centres, size, ABOUT_THE_SAME)
    if not len(query):
        return Denials(query, query, np.zeros(0), np.zeros(0))
    text, statement, centre = texts[query], statements[query], unit(centres[target])
    said = means(stances.asserted - stances.negated, claim, 1.0 * among(claim, target), faint=CENTRAL)[target]
    # In a small claim, two texts' words must not add up to a statement that neither makes.
    said.data = (said.data >= np.repeat(CENTRAL + 0.6 / size[target], np.diff(said.indptr))).astype(np.float32)
    negated = stances.negated[text] * stances.contradicted[text]
    words = np.diff(negated.indptr)
    shared, shared_negated = dots(statement.sign(), said), dots(negated, said)

    # The statement says little that the claim does not, or else has nearly all that the claim says.
    contradicts = (dots(statement * statement, said) >= COVERED) | (
        shared >= np.maximum(3, RESTATED * said.sum(axis=1))
    )
    contradicts &= claim[text] != target
    # "No fire damage" does not deny a fire: the claim must assert most of the negated words.
    contradicts &= np.where(stances.denies[text], shared_negated >= words.clip(max=1), shared_negated > words / 2)
    # "Not at the mall" does not say what is not there, so the rest of its text must.
    has_subject = (shared >= 2) & (shared > shared_negated)
    contradicts &= dots(vectors[text], centre) >= np.where(has_subject, ABOUT_THE_SAME, NEARLY_THE_SAME)
    # "No flooding in Oakdale" says nothing of Millbrook.
    contradicts &= (place[text] < 0) | (dots(indicator(place[text], centre.shape[1]), centre) > 0)
    text, denied = text[contradicts], target[contradicts]

    link, first = number(pair(claim[text], denied))
    # One text's aside is not its claim's view.
    held = total(link, weight[text], len(first)) >= total(claim, weight)[claim[text[first]]] / 3
    voice = np.where(speakers["new_account"], 0, speakers["writer_key"])[text]
    counted = np.flatnonzero(held[link])
    counted = counted[number(pair(denied[counted], voice[counted]))[1]]
    against = (total(denied[counted], each[text[counted]], len(size)) for each in (weight, backed(speakers)))
    return Denials(claim[text[first]][held], denied[first][held], *(each[denied[first][held]] for each in against))

"""Regroups clusters by what they are about: apart by place, and together by the detail that they report."""

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints, best, number, pair
from bot.claims.terms import Terms
from bot.claims.vectors import dots, means, unit
from bot.table import Table
from bot.text.classifiers import unknown
from bot.text.details import Changes
from bot.text.words import Kind

SAME_COUNT = 0.35  # the cosine, without the numbers, from which two counts are of the same thing
AGREED, RESTATED = 0.7, 0.8  # shares of the texts that use a word, and of such words that a notice has
LEADERS = 60  # the biggest groups with one subject, which the others may join


def by_place(cluster: Ints, place: Ints, vectors: sparse.csr_array) -> Ints:
    """Two towns' notices from one template are two claims.

    A text leaves if it is about another place than its cluster's main one, and no text there names both.
    """
    placed = np.flatnonzero(place >= 0)
    if not len(placed):
        return cluster
    site, first = number(pair(cluster[placed], place[placed]))
    first = placed[first]
    main_site = best(cluster[first], np.bincount(site), cluster.max() + 1)
    main = np.append(place[first], 0)[main_site][cluster]
    names_main = vectors[np.arange(len(cluster)), main] > 0
    beside_main = means(vectors, cluster, (names_main + 1e-9) * (main_site >= 0)[cluster], faint=1e-6)
    leaves = np.zeros(len(cluster), bool)
    leaves[placed] = beside_main[cluster[placed], place[placed]] == 0
    return number(pair(cluster, np.where(leaves, place, -1)))[0]


def by_opening(cluster: Ints, opens: Ints) -> Ints:
    """Texts that say "closed" or "full" leave a cluster in which others say "open"."""
    return number(pair(cluster, (opens < 0) & (np.bincount(cluster, opens > 0)[cluster] > 0)))[0]


def by_caller(cluster: Ints, calls: Flags, terms: Terms) -> Ints:
    """Calls for help leave the reports, and stay together only if they give the same numbers and names.

    Two families ask in much the same words, and handling one must not close the other's call.
    """
    tokens = terms.tokens
    if not calls.any():
        return cluster
    named = tokens.are(Kind.CAPITAL) & calls[tokens.text]
    named[named] = unknown(tokens.all["word"][named])
    telling = terms.matrix(calls[tokens.text] & (tokens.are(Kind.NUMBER) | named) & ~tokens.are(Kind.TAG))
    return number(pair(cluster, calls + (telling @ terms.keys.astype(float)).astype(int)))[0]


def by_notice(cluster: Ints, official: Flags, terms: Terms) -> Ints:
    """An official's notice is a claim of its own, unless it is the first to say all that the public's posts agree on.

    Notices come from templates in which one word may be another town, and "the dam is sound" must not lend its
    authority to "the dam collapsed".
    """
    texts = np.flatnonzero(official)
    if not len(texts):
        return cluster
    words = terms.matrix(terms.prose)
    agreed = means(words, cluster, ~official + 1e-9, faint=AGREED).sign()[cluster[texts]]
    agreeing = texts[dots(words[texts], agreed) >= np.ceil(RESTATED * np.diff(agreed.indptr))]
    apart = np.setdiff1d(texts, agreeing[number(cluster[agreeing])[1]])
    cluster = cluster.copy()
    cluster[apart] = -1 - apart
    return number(cluster)[0]


def by_detail(cluster: Ints, texts: Table, place: Ints, terms: Terms, detailed: Flags) -> Ints:
    """Texts that give values for the same thing form one group, whatever the values."""
    is_state = detailed & (texts["changes"] == Changes.FREELY)  # its subject names its place
    group, first = number(pair(np.where(is_state, -1, cluster), np.where(detailed, texts["subject"], 0)))
    counts = np.flatnonzero(detailed & ~is_state)
    part, first = number(group[counts])
    # The words that are commonest in the event are what says which incident a count is of, so none is played down.
    words = unit(terms.matrix(~terms.tokens.are(Kind.NUMBER))[counts])
    centres, size = unit(means(words, part, np.ones(len(part)))), np.bincount(part)
    place = place[counts]
    place = place[best(part, place >= 0, len(first))]

    subject, leader = texts["subject"][counts[first]], np.arange(len(first))
    order = np.lexsort((-size, subject))
    for parts in np.split(order, np.flatnonzero(np.diff(subject[order])) + 1):
        if len(parts) > 1:
            leader[parts] = parts[_leaders(centres[parts], place[parts])]
    group[counts] = group[counts[first]][leader][part]
    return number(group)[0]


def _leaders(centres: sparse.csr_array, place: Ints) -> Ints:
    """The group that each one joins. They come biggest first."""
    top, top_place = centres[:LEADERS], place[:LEADERS]
    likeness = (centres @ top.T).toarray()
    related = (top[:, place.clip(0)].toarray().T > 0) | (centres[:, top_place.clip(0)].toarray() > 0)
    likeness[~related & (place >= 0)[:, None] & (top_place >= 0)] = 0
    leads = np.zeros(len(top_place), bool)
    for n in range(len(leads)):
        leads[n] = not (likeness[n, leads] >= SAME_COUNT).any()
    likeness *= leads
    joins = likeness.max(axis=1) >= SAME_COUNT
    joins[: len(leads)] &= ~leads
    return np.where(joins, likeness.argmax(axis=1), np.arange(len(place)))

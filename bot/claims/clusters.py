"""The half of the analysis that needs only the window's posts, and nothing that was told or judged."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints, find, number, pair, total
from bot.claims import denials, subjects
from bot.claims.linkage import cluster
from bot.claims.terms import Terms
from bot.claims.witnesses import Prose
from bot.cores import beside
from bot.settings import Method, Mood, Settings, Similarity
from bot.table import Table
from bot.text.tokens import unpack

COMMON = 0.03  # the share of texts from which a word is one of the event's own, and tells a reader nothing
SURELY_MOODY = 0.3
_OWN_COLUMNS = np.uint32(0x9E3779B9)  # turns the terms of texts that are kept apart into others
# All that is used of a post. Its tokens follow from its `text_key`.
USED = "text_key chat official neutral figurative calls asks place opens changes subject".split()


@dataclass(frozen=True)
class Clusters:
    text: Ints  # for each post, the number of its text; the rest is by text
    cluster: Ints
    copies: Ints  # its group of near copies
    detailed: Flags  # reports a value that may change
    specific: Ints  # how many of its words are not among the window's commonest
    vectors: sparse.csr_array
    stances: denials.Stances
    prose: Prose
    place: Ints  # for each post, the column of the term for its place, or -1
    names: Flags  # which terms are names


def of(posts: Table, settings: Settings) -> Clusters:
    """Clusters the distinct texts, then cuts and joins the clusters by what their texts say."""
    # Replies borrow their parent's words to say something else, so they cluster among themselves.
    apart = posts["chat"] & (not settings.paper)
    text, first = number(pair(posts["text_key"], apart))
    texts, apart = posts.only("tokens", *USED).take(first), apart[first]
    jaccard, tokens = settings.similarity == Similarity.jaccard, unpack(texts["tokens"].tolist())
    terms = Terms.of(tokens, tokens.all["word" if jaccard else "term"] ^ apart[tokens.text] * _OWN_COLUMNS)
    vectors, words, place = terms.tfidf(apart), terms.sets, find(posts["place"], terms.keys)
    with beside(lambda: (denials.Stances.of(terms), terms.names()), len(first)) as meanwhile:
        group, copies = cluster(words if jaccard else vectors, jaccard=jaccard)
        stances, names = meanwhile()

    detailed = (texts["changes"] > 0) & ~(texts["chat"] | texts["asks"] | texts["calls"] | texts["figurative"])
    with beside(lambda: Prose.of(terms), len(first)) as meanwhile_too:
        if not settings.paper:
            group = denials.separate(subjects.by_place(group, place[first], vectors), stances)
            if settings.method == Method.pooled and settings.mood == Mood.learned:
                # A feeling about a story is no witness to it. What is less clear is left to the EM.
                group = number(pair(group, texts["neutral"] < SURELY_MOODY))[0]
            group = subjects.by_caller(number(pair(group, texts["figurative"]))[0], texts["calls"], terms)
            group = subjects.by_opening(group, texts["opens"])
            group = subjects.by_notice(group, total(text, posts["official"]) > 0, terms)
            group = subjects.by_detail(group, texts, place[first], terms, detailed)
        prose = meanwhile_too()
    specific = words @ (words.T @ ~apart <= max(2, COMMON * (~apart).sum()))
    return Clusters(text, group, copies, detailed, specific, vectors, stances, prose, place, names)

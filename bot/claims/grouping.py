"""From the window's posts to its claims."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Column, Flags, Floats, Ints, best, find, number, pair, total
from bot.claims import denials, subjects, timeline
from bot.claims.cluster import cluster
from bot.claims.vectors import Terms, means, paired, unit
from bot.claims.verdicts import regroup
from bot.claims.witnesses import Prose, Role, roles
from bot.cores import beside
from bot.settings import Method, Mood, Settings, Similarity
from bot.table import Table
from bot.text.tokens import unpack
from store.verdicts import Verdict

COMMON = 0.03  # the share of texts from which a word is one of the event's own, and tells a reader nothing
SURELY_MOODY = 0.3
_OWN_COLUMNS = np.uint32(0x9E3779B9)  # turns the terms of texts that are kept apart into others


@dataclass(frozen=True)
class Grouping:
    """Claims are numbered from zero, in order of their first post."""

    claim: Ints  # for each post
    role: Ints
    typical: Floats  # a post's cosine with its claim's centre
    specific: Ints  # how many of its words are not among the window's commonest
    place: Ints  # the column of the term for its place, or -1
    centres: sparse.csr_array  # claims x terms, of unit length
    names: Flags  # which terms are names
    denials: denials.Denials
    changes: list[tuple[int, int, timeline.Fate]]  # a claim, the one with a rival value, and the outcome

    @property
    def claims(self) -> int:
        return int(self.centres.shape[0])

    def total(self, values: Column) -> Floats:
        """The sum of a value over each claim's posts."""
        return total(self.claim, values, self.claims)

    def mean(self, values: Column) -> Floats:
        return self.total(values) / np.bincount(self.claim)

    def among_witnesses(self, values: Column) -> Floats:
        return self.total(values * (self.role == Role.WITNESS))


def group(posts: Table, settings: Settings, told: Ints, verdicts: Sequence[Verdict]) -> Grouping:
    """Clusters the distinct texts, then cuts and joins the clusters by what their texts say."""
    # Replies borrow their parent's words to say something else, so they cluster among themselves.
    apart = posts["chat"] & (not settings.paper)
    text, first = number(pair(posts["text_key"], apart))
    texts, apart = posts.take(first), apart[first]
    jaccard = settings.similarity == Similarity.jaccard
    tokens = unpack(texts["tokens"].tolist())
    terms = Terms.of(tokens, tokens.all["word" if jaccard else "term"] ^ apart[tokens.text] * _OWN_COLUMNS)
    vectors, words, place = terms.tfidf(apart), terms.sets, find(posts["place"], terms.keys)
    with beside(lambda: (denials.Stances.of(terms), Prose.of(terms), terms.names()), len(first)) as meanwhile:
        topic, copies = cluster(words if jaccard else vectors, jaccard=jaccard)
        stances, prose, names = meanwhile()
    claim = topic[text]
    fates: list[tuple[int, int, timeline.Fate]] = []

    if not settings.paper:
        topic = denials.separate(subjects.by_place(topic, place[first], vectors), stances)
        if settings.method == Method.pooled and settings.mood == Mood.learned:
            # A feeling about a story is no witness to it. What is less clear is left to the EM.
            topic = number(pair(topic, texts["neutral"] < SURELY_MOODY))[0]
        topic = subjects.by_caller(number(pair(topic, texts["figurative"]))[0], texts["calls"], terms)
        detailed = (texts["changes"] > 0) & ~(texts["chat"] | texts["asks"] | texts["calls"] | texts["figurative"])
        topic = subjects.by_opening(topic, texts["opens"])
        topic = subjects.by_notice(topic, total(text, posts["official"]) > 0, prose.words)
        topic = subjects.by_detail(topic, texts, place[first], terms, detailed)[text]
        chosen, witness = np.flatnonzero(detailed[text]), np.zeros(len(posts), bool)
        by_value, _ = number(pair(topic[chosen], posts["value"][chosen].view(int)))
        witness[chosen] = roles(posts.take(chosen), by_value, text[chosen], copies, prose) == Role.WITNESS
        phase, fates = timeline.follow(posts, topic, detailed[text], witness, told)
        claim = number(pair(topic, phase))[0]
    claim = regroup(claim, posts["seq"], text, vectors, verdicts)
    role = roles(posts, claim, text, copies, prose)
    changes = [
        (int(claim[post]), int(claim[rival]), fate) for post, rival, fate in fates if claim[post] != claim[rival]
    ]
    specific = words @ (words.T @ ~apart <= max(2, COMMON * (~apart).sum()))

    # From here on a text counts once in each claim that has it, as a state can come back in the same words.
    wording, first = number(pair(claim, text))
    vectors, stances, owner = vectors[text[first]], stances.take(text[first]), claim[first]
    centres = means(vectors, owner, np.ones(len(owner)))
    independent = ((role == Role.WITNESS) | posts["official"]) & (not settings.paper)
    speaker = best(wording, independent * 1 + posts["official"], len(first))
    denied = denials.find(owner, stances, vectors, centres, posts.take(speaker), independent[speaker], place[first])
    centres = unit(centres)
    return Grouping(
        claim,
        role,
        paired(vectors, np.arange(len(owner)), centres, owner)[wording],
        specific[text],
        place,
        centres,
        names,
        denied,
        changes,
    )

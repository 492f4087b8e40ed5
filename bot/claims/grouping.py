"""From the window's posts to its claims."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Floats, Ints, Rows, number, pair, total
from bot.claims import disputes
from bot.claims.cluster import cluster
from bot.claims.vectors import Terms, dots, means, unit
from bot.claims.witnesses import Role, roles
from bot.settings import Settings, Similarity
from bot.text.tokens import unpack


@dataclass(frozen=True)
class Grouping:
    """Claims are numbered from zero, in order of their first post."""

    claim: Ints  # for each post
    role: Ints
    typical: Floats  # a post's cosine with its claim's centre
    centres: sparse.csr_array  # claims x terms, of unit length
    conflicts: tuple[Ints, Ints]  # pairs of claims that cannot both hold

    @property
    def claims(self) -> int:
        return int(self.centres.shape[0])

    def total(self, values: Rows) -> Floats:
        """The sum of a value over each claim's posts."""
        return total(self.claim, values, self.claims)

    def among_witnesses(self, values: Rows) -> Floats:
        return self.total(values * (self.role == Role.WITNESS))


def group(posts: Rows, tokens: Rows, settings: Settings) -> Grouping:
    # Replies borrow their parent's words to say something else, so they cluster among themselves.
    apart = posts["chat"] & (not settings.paper)
    text, first = number(pair(posts["text_key"], apart))
    jaccard = settings.similarity == Similarity.jaccard
    terms = Terms.of(unpack(tokens[first].tolist()), "word" if jaccard else "term", apart[first])
    vectors = terms.tfidf(apart[first])
    claim, copies = cluster(terms.sets() if jaccard else vectors, jaccard=jaccard)

    stances = disputes.Stances.of(terms)
    if not settings.paper:
        claim = disputes.separate(claim, stances)
    role = roles(posts, claim[text], copies[text])
    centres = means(vectors, claim, np.ones(len(claim)))
    heard = (np.bincount(text, role == Role.WITNESS) > 0) & (not settings.paper)
    conflicts = disputes.conflicts(claim, stances, vectors, centres, heard)
    centres = unit(centres)
    return Grouping(claim[text], role, dots(vectors, centres[claim])[text], centres, conflicts)

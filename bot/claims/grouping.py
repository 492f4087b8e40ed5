"""From the window's clusters to its claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bot.arrays import Column, Flags, Floats, Ints, best, find, number, pair, total
from bot.claims import denials, timeline
from bot.claims.clusters import Clusters
from bot.claims.timeline import Told
from bot.claims.vectors import means, paired, unit
from bot.claims.verdicts import regroup
from bot.claims.witnesses import Role, roles
from bot.cores import beside
from bot.settings import Settings
from bot.table import Table
from store.verdicts import Verdict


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


def group(
    posts: Table, clusters: Clusters, settings: Settings, told: Mapping[int, Told], verdicts: Sequence[Verdict]
) -> Grouping:
    """Makes a claim of each value that a cluster's detail held, and applies reviewers' merges and splits.

    `told` says, by seq, how readers had each post that they were given as the latest word.
    """
    text, copies, prose = clusters.text, clusters.copies, clusters.prose
    claim = clusters.cluster[text]
    fates: list[tuple[int, int, timeline.Fate]] = []
    if not settings.paper:
        detailed, witness = clusters.detailed[text], np.zeros(len(posts), bool)
        if len(chosen := np.flatnonzero(detailed)):
            by_value, _ = number(pair(claim[chosen], posts["value"][chosen].view(int)))
            witness[chosen] = roles(posts.take(chosen), by_value, text[chosen], copies, prose) == Role.WITNESS
        how_told = np.array([*told.values(), Told.NOT])[find(posts["seq"], np.fromiter(told, int))]
        phase, fates = timeline.follow(posts, claim, detailed, witness, how_told)
        claim = number(pair(claim, phase))[0]
    claim = regroup(claim, posts["seq"], text, clusters.vectors, verdicts)
    changes = [
        (int(claim[post]), int(claim[rival]), fate) for post, rival, fate in fates if claim[post] != claim[rival]
    ]

    # From here on a text counts once in each claim that has it, as a state can come back in the same words.
    wording, first = number(pair(claim, text))
    vectors, stances, owner = clusters.vectors[text[first]], clusters.stances.take(text[first]), claim[first]
    with beside(lambda: roles(posts, claim, text, copies, prose), len(first)) as meanwhile:
        centres = means(vectors, owner, np.ones(len(owner)))
        typical = paired(vectors, np.arange(len(owner)), units := unit(centres), owner)
        role = meanwhile()
    independent = ((role == Role.WITNESS) | posts["official"]) & (not settings.paper)
    speaker = best(wording, independent * 1 + posts["official"], len(first))
    speakers, place = posts.take(speaker), clusters.place
    denied = denials.find(owner, stances, vectors, centres, speakers, independent[speaker], place[first])
    return Grouping(
        claim, role, typical[wording], clusters.specific[text], place, units, clusters.names, denied, changes
    )

"""Each claim's status, from who witnessed it and who contradicts it."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Column, Ints, best, first_true
from bot.claims.grouping import Grouping
from bot.claims.timeline import Fate
from bot.claims.witnesses import Role, backed
from bot.table import Table
from store.claims import Status
from store.posts import NO_TIME

WIDELY = 3  # independent sources
# A source weighs 1, or 2 with backing. A real dispute needs this weight, and this share of the claim's.
REAL, STRAY = 3, 0.1
CLOSE_S = 12 * 3600
NEVER = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Standing:
    witnesses: Ints
    fate: Ints
    rival: Ints  # the claim that decides each one's fate, or -1
    verdict: Ints  # 1 where a reviewer confirmed it, and -1 where one rejected it

    @property
    def status(self) -> Column:
        cases = {
            Status.CONFIRMED: (self.verdict > 0) & (self.fate == Fate.STANDS),
            Status.REJECTED: self.verdict < 0,
            Status.DISPUTED: self.fate == Fate.DISPUTED,
            Status.SUPERSEDED: self.fate > Fate.DISPUTED,
            Status.WIDELY_REPORTED: self.witnesses >= WIDELY,
        }
        return first_true(cases, Status.REPORTED)


def judge(posts: Table, grouping: Grouping, verdict: Ints) -> Standing:
    witnesses = grouping.among_witnesses(np.ones(len(posts))).astype(int)
    backing = grouping.among_witnesses(backed(posts))
    began, official_at = np.full(grouping.claims, NEVER), np.full(grouping.claims, -1)
    np.minimum.at(began, grouping.claim, np.where(grouping.role == Role.WITNESS, posts["written_at"], NEVER))
    np.maximum.at(official_at, grouping.claim, np.where(posts["official"], posts["written_at"], -1))
    weight = witnesses + backing

    denier, denied, force, denial_backing = grouping.denials
    kept = witnesses[denied] > 0
    denier, denied, force, denial_backing = denier[kept], denied[kept], force[kept], denial_backing[kept]
    denial_later = began[denier] >= began[denied]
    early, late = np.where(denial_later, denied, denier), np.where(denial_later, denier, denied)
    late_weight, early_weight = np.where(denial_later, [force, weight[denied]], [weight[denied], force])
    # An official's last word settles it. Otherwise the later side wins if two sources with backing are on it.
    held = official_at[early] >= np.maximum(began[late], official_at[late])
    # What a denial put right goes on being repeated in new words, which is no answer to it.
    echo = ~denial_later & np.isin(denier, denier[denial_later])
    unofficial = official_at[early] < 0
    weighty = (np.where(denial_later, denial_backing, backing[denied]) >= 2) & (late_weight >= 4) & ~echo
    strong = ~held & ((official_at[late] > official_at[early]) | weighty & unofficial)
    # Between weak reports hours apart, the world has more likely changed than one of them erred.
    close = began[late] - began[early] < CLOSE_S
    real = denial_later & close & (late_weight >= np.maximum(REAL, STRAY * weight[early])) & unofficial
    real |= ~held & ~echo & (grouping.among_witnesses(posts["newsroom"])[late] >= 2) & (late_weight >= 4)
    answered = ~unofficial | close & (early_weight >= REAL)
    outcomes = [
        # "No injuries" was not wrong if the injuries came later.
        (early, late, np.select([strong & denial_later, strong, real], [Fate.WITHDRAWN, Fate.OUTDATED, Fate.DISPUTED])),
        (late, early, np.select([held, ~strong & answered], [Fate.WITHDRAWN, Fate.DISPUTED])),
        np.array(grouping.changes, int).reshape(-1, 3).T,
    ]
    loser, winner, outcome = (np.concatenate(column) for column in zip(*outcomes, strict=True))
    # With no times, or only the same day for both, nothing shows which came last: the two only disagree.
    unordered = (np.minimum(began[loser], began[winner]) == NO_TIME) | (began[loser] == began[winner])
    unordered &= (outcome > Fate.DISPUTED) & ((official_at[winner] < 0) | (outcome == Fate.OUTDATED))
    outcome = np.append(np.where(unordered, Fate.DISPUTED, outcome), np.full(unordered.sum(), Fate.DISPUTED))
    loser, winner = np.append(loser, winner[unordered]), np.append(winner, loser[unordered])
    # A reviewer outranks every source, but a confirmed toll can still rise.
    outcome = np.where((verdict[winner] > 0) & (outcome == Fate.DISPUTED), Fate.WITHDRAWN, outcome)
    outcome *= (verdict[winner] >= 0) & ((verdict[loser] <= 0) | (outcome == Fate.OUTDATED))
    chosen = best(loser, outcome * 2 * len(posts) + weight[winner], grouping.claims)
    fate = np.append(outcome, Fate.STANDS)[chosen]
    return Standing(witnesses, fate, np.where(fate > 0, np.append(winner, -1)[chosen], -1), verdict)

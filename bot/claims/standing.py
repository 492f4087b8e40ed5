"""Each claim's status, from who witnessed it and who contradicts it."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Flags, Floats, Ints, Rows, best
from bot.claims.grouping import Grouping
from bot.claims.witnesses import Role
from store.claims import Status

WIDELY = 3  # independent sources
STRAY = 0.1  # a challenge with under this share of a claim's witnesses is no real dispute
NEVER = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Standing:
    witnesses: Ints
    status: Rows
    rival: Ints  # the claim that disputes or supersedes each, or -1


def judge(posts: Rows, grouping: Grouping, is_report: Flags) -> Standing:
    """Only claims that are reports can dispute: an angry "no" is not evidence."""
    witnesses = grouping.among_witnesses(np.ones(len(posts))).astype(int)
    backed = grouping.among_witnesses(posts["newsroom"] | posts["cites"] | posts["official"])
    began, official_at = np.full(grouping.claims, NEVER), np.full(grouping.claims, -1)
    np.minimum.at(began, grouping.claim, np.where(grouping.role == Role.WITNESS, posts["written_at"], NEVER))
    np.maximum.at(official_at, grouping.claim, np.where(posts["official"], posts["written_at"], -1))

    denier, denied = grouping.conflicts
    denier, denied = (side[is_report[denier] & (witnesses[denied] > 0)] for side in (denier, denied))
    denied_first = began[denied] <= began[denier]
    early, late = np.where(denied_first, denied, denier), np.where(denied_first, denier, denied)

    strong = (official_at[late] > official_at[early]) | (backed[late] >= 2) & (official_at[early] < began[late])
    held = ~strong & (official_at[early] >= began[late])  # an official repeated it after the challenge

    def is_real(side: Ints, against: Ints) -> Flags:
        return np.asarray((witnesses[side] + backed[side] >= 2) & (witnesses[side] >= STRAY * witnesses[against]))

    early_disputed = ~strong & ~held & is_real(late, early)
    late_disputed = ~strong & (held | is_real(early, late) | (witnesses[early] >= witnesses[late]))
    loser = np.concatenate([early[strong], early[early_disputed], late[late_disputed]])
    winner = np.concatenate([late[strong], late[early_disputed], early[late_disputed]])
    replaced = np.arange(len(loser)) < strong.sum()

    weight: Floats = replaced * len(posts) + witnesses[winner] + backed[winner]
    chosen = best(loser, weight, grouping.claims)
    contested = np.flatnonzero(chosen >= 0)
    status = np.array([Status.REPORTED.value, Status.WIDELY_REPORTED.value], object)[(witnesses >= WIDELY) * 1]
    status[contested] = np.where(replaced[chosen[contested]], Status.SUPERSEDED.value, Status.DISPUTED.value)
    rival = np.full(grouping.claims, -1)
    rival[contested] = winner[chosen[contested]]
    return Standing(witnesses, status, rival)

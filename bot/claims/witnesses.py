"""Which posts are independent evidence for their claim."""

from enum import IntEnum

import numpy as np

from bot.arrays import Flags, Ints, Rows, number, pair


class Role(IntEnum):
    WITNESS = 0
    REPOST = 1
    COPY = 2  # an earlier post has nearly the same words, or the same link
    AGAIN = 3  # its writer is already counted
    NEW_ACCOUNT = 4  # all of a claim's new accounts count as one
    REPLY = 5
    QUESTION = 6


def roles(posts: Rows, claim: Ints, copies: Ints) -> Ints:
    """Each post's Role. A repost whose original is not in the window stands in for it."""
    role = np.full(len(posts), Role.WITNESS.value, np.int8)
    role[posts["asks"] & ~posts["official"]] = Role.QUESTION
    role[posts["chat"]] = Role.REPLY
    # Officials go first, so that nobody displaces one by posting its words or its link sooner.
    order = np.lexsort((posts["repost"], posts["written_at"], ~posts["official"]))

    def demote_all_but_first(key: Ints, among: Flags, to: Role) -> None:
        places = order[(among & (role == Role.WITNESS))[order]]
        _, first = number(pair(claim[places], key[places]))
        role[np.delete(places, first)] = to

    everyone = np.ones(len(posts), bool)
    demote_all_but_first(copies, everyone, Role.COPY)
    demote_all_but_first(posts["link_key"], posts["link_key"] != 0, Role.COPY)
    demote_all_but_first(posts["writer_key"], everyone, Role.AGAIN)
    demote_all_but_first(posts["source_key"], ~posts["repost"], Role.AGAIN)
    demote_all_but_first(claim, posts["new_account"], Role.NEW_ACCOUNT)
    role[posts["repost"] & (role != Role.WITNESS)] = Role.REPOST
    return role

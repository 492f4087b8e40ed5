"""Which posts are independent evidence for their claim."""

from enum import IntEnum

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints, Rows, number, pair
from bot.claims.vectors import dots, means

# A template has this many words that this share of a claim's texts use, and a rewording is mostly those.
TEMPLATE_WORDS, TEMPLATE_SHARE, REWORDED = 5, 0.7, 0.7


class Role(IntEnum):
    WITNESS = 0
    REPOST = 1
    COPY = 2  # an earlier post has nearly the same words, or the same link
    AGAIN = 3  # its writer is already counted
    NEW_ACCOUNT = 4  # all of a claim's new accounts count as one
    REPLY = 5
    QUESTION = 6
    RELAY = 7  # credits an outlet that is already counted


def roles(posts: Rows, claim: Ints, text: Ints, copies: Ints, words: sparse.csr_array) -> Ints:
    """Each post's Role. A repost whose original is not in the window stands in for it.

    `text` says which row of `copies` and `words` is each post's.
    """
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
    demote_all_but_first(text, everyone, Role.COPY)
    demote_all_but_first(copies[text], _reworded(number(copies[text])[0], text, words, 0), Role.COPY)
    demote_all_but_first(claim, _reworded(claim, text, words, TEMPLATE_WORDS), Role.COPY)
    demote_all_but_first(posts["link_key"], posts["link_key"] != 0, Role.COPY)
    demote_all_but_first(posts["writer_key"], everyone, Role.AGAIN)
    demote_all_but_first(posts["source_key"], ~posts["repost"], Role.AGAIN)
    demote_all_but_first(np.where(posts["relays"], posts["relays"], posts["writer_key"]), everyone, Role.RELAY)
    demote_all_but_first(claim, posts["new_account"], Role.NEW_ACCOUNT)
    role[posts["repost"] & (role != Role.WITNESS)] = Role.REPOST
    return role


def _reworded(group: Ints, text: Ints, words: sparse.csr_array, least: int) -> Flags:
    """Which posts are little more than the words that most of their group's texts share, if those are enough."""
    wording, first = number(pair(group, text))
    own, group = words[text[first]], group[first]
    shared = dots(own, means(own, group, np.ones(len(group)), faint=TEMPLATE_SHARE).sign()[group])
    return np.asarray((shared >= least) & (shared >= REWORDED * np.diff(own.indptr)))[wording]


def backed(posts: Rows) -> Flags:
    """Which posts have more than a member of the public's word behind them."""
    return np.asarray(posts["official"] | (posts["newsroom"] | posts["cites"]) & ~posts["hedges"])

"""Which posts are independent evidence for their claim."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Ints, firsts, number, pair, total
from bot.claims.terms import Terms
from bot.claims.vectors import means, paired
from bot.table import Table

# A template has this many words that this share of a claim's texts use, and a rewording is mostly those.
TEMPLATE_WORDS, TEMPLATE_SHARE, REWORDED = 5, 0.7, 0.7
SAME_ORDER = 0.5  # the share of its word pairs that a rewording keeps
MANY_TEXTS = 20


class Role(IntEnum):
    WITNESS = 0
    REPOST = 1
    COPY = 2  # an earlier post has nearly the same words, or the same link
    AGAIN = 3  # its writer is already counted
    NEW_ACCOUNT = 4  # all of a claim's new accounts count as one
    REPLY = 5
    QUESTION = 6
    RELAY = 7  # credits an outlet that is already counted
    CALL = 8  # for help
    FIGURATIVE = 9


class Prose(NamedTuple):
    """Texts x terms, and texts x pairs of terms."""

    words: sparse.csr_array
    pairs: sparse.csr_array

    @classmethod
    def of(cls, terms: Terms) -> "Prose":
        return cls(terms.matrix(terms.prose), terms.pairs().matrix(terms.prose))


def roles(posts: Table, claim: Ints, text: Ints, copies: Ints, prose: Prose) -> Ints:
    """Each post's Role. A repost whose original is not in the window stands in for it.

    `text` says which row of `copies` and `prose` is each post's.
    """
    role = np.full(len(posts), Role.WITNESS.value, np.int8)
    role[posts["asks"] & ~posts["official"]] = Role.QUESTION
    role[posts["chat"]] = Role.REPLY
    role[posts["calls"]], role[posts["figurative"]] = Role.CALL, Role.FIGURATIVE
    # Officials go first, so that nobody displaces one by posting its words or its link sooner.
    order = np.lexsort((posts["repost"], posts["written_at"], ~posts["official"]))

    def demote_all_but_first(key: Ints, among: Flags, to: Role) -> None:
        nonlocal order
        order = order[role[order] == Role.WITNESS.value]
        places = order[among[order]]
        role[places[firsts(pair(claim[places], key[places])) != np.arange(len(places))]] = to

    everyone = np.ones(len(posts), bool)
    wording, first = number(pair(claim, text))
    owner, said = claim[first], text[first]
    demote_all_but_first(text, everyone, Role.COPY)
    distinct, first_use = number(text)
    near_copy = _reworded(copies[text[first_use]], text[first_use], prose, 0)
    demote_all_but_first(copies[text], near_copy[distinct], Role.COPY)
    demote_all_but_first(claim, _reworded(owner, said, prose, TEMPLATE_WORDS)[wording], Role.COPY)
    demote_all_but_first(claim, _recombined(owner, said, prose.words)[wording], Role.COPY)
    demote_all_but_first(posts["link_key"], posts["link_key"] != 0, Role.COPY)
    demote_all_but_first(posts["writer_key"], everyone, Role.AGAIN)
    demote_all_but_first(posts["source_key"], ~posts["repost"], Role.AGAIN)
    demote_all_but_first(np.where(posts["relays"], posts["relays"], posts["writer_key"]), everyone, Role.RELAY)
    demote_all_but_first(claim, posts["new_account"], Role.NEW_ACCOUNT)
    role[posts["repost"] & (role != Role.WITNESS)] = Role.REPOST
    return role


def _reworded(group: Ints, text: Ints, prose: Prose, least: int) -> Flags:
    """Which texts are little more than the words that most of their group's texts share, in much the same order."""
    reworded = np.bincount(group)[group] > 1
    if not reworded.any():
        return reworded
    for matrix, enough, share in ((prose.words, least, REWORDED), (prose.pairs, 0, SAME_ORDER)):
        doubted, own = np.flatnonzero(reworded), matrix[text]
        template = means(own, group, 1.0 * (total(group, reworded) > 0)[group], faint=TEMPLATE_SHARE).sign()
        shared = paired(own, doubted, template, group[doubted])
        reworded[doubted] = (shared >= enough) & (shared >= share * np.diff(own.indptr)[doubted])
    return reworded


def _recombined(claim: Ints, text: Ints, words: sparse.csr_array) -> Flags:
    """Which texts of a big claim have no word that an earlier one lacked, as when a program spins phrases."""
    recombined = np.bincount(claim)[claim] >= MANY_TEXTS
    if len(big := np.flatnonzero(recombined)):
        own = words[text[big]].tocoo()
        recombined[big[own.row[number(pair(claim[big][own.row], own.col))[1]]]] = False
    return recombined


def backed(posts: Table) -> Flags:
    """Which posts have more than a member of the public's word behind them."""
    return np.asarray(posts["official"] | (posts["newsroom"] | posts["cites"]) & ~posts["hedges"])

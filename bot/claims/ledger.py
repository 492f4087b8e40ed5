"""Gives each tick's claims their lasting ids, and writes what changed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags, Ints, among, best, find, number, pair
from bot.claims import flagging
from bot.claims.analysis import CLAIM, SOURCE, Analysis
from bot.claims.grouping import Grouping
from bot.claims.witnesses import Role
from bot.table import Table
from store import claims as stored
from store import tallies
from store.database import Database

MEMBER = {"post": int, "claim": int, "role": int}
_ROLE_NAMES = np.array([role.name.lower() for role in Role], object)
_VERDICTS = [stored.Status.CONFIRMED.value, stored.Status.REJECTED.value]
_ASSESSMENT = ["neutral", "credibility", "status", "rival", "support", "authority", "doubt", "dispute"]


class Assignment(NamedTuple):
    ids: Ints
    before: Table  # each claim as it was stored, or zeros
    fading: Flags  # the claims whose first posts have left the window
    new: Flags  # the posts that were in no claim
    start: int  # of the window


class Ledger:
    """Mirrors the stored claims that are in the window, so that a tick need not read them back."""

    def __init__(self, db: Database, event: int) -> None:
        self._event, self._last_id = event, stored.last_id(db, event)
        self._claims = Table.of(CLAIM, stored.current(db, event))
        members = [(post, claim, Role[role.upper()]) for post, claim, role in stored.current_members(db, event)]
        self._members = Table.of(MEMBER, members)
        self._sources, self._flags = Table.of(SOURCE), Table.of(flagging.FLAG)

    def assign(
        self, db: Database, posts: Table, grouping: Grouping, start: int, anchors: Mapping[int, int]
    ) -> Assignment:
        """Give the claims their ids, and store all that needs no scores: members, merges and flags.

        `anchors` maps told claims' ids to their posts.
        """
        seqs, claim = posts["seq"], grouping.claim
        was = _rows_with(self._members, "post", seqs)
        ids, merges = self._match(was["claim"], claim, seqs, anchors, grouping.claims)
        before = _rows_with(self._claims, "id", ids)
        fading = (before["id"] > 0) & (before["first_at"] < start)
        # A copy does not become a witness because its original has left the window.
        stays = fading[claim] & (was["claim"] == ids[claim])
        self._members = Table({"post": seqs, "claim": ids[claim], "role": np.where(stays, was["role"], grouping.role)})

        gone = self._claims["id"][~among(self._claims["id"], ids)]
        stored.retire(db, self._event, sorted(set(gone.tolist()).difference(id for _, id in merges)))
        self._save_members(db, self._members, was)
        stored.merge(db, self._event, merges)
        flags = flagging.flags(posts)
        flagging.save(db, self._event, _changed(flags, _rows_with(self._flags, "post", flags["post"]), flagging.FLAG))
        self._flags = flags
        return Assignment(ids, before, fading, was["post"] == 0, start)

    def record(self, db: Database, assigned: Assignment, analysis: Analysis) -> Analysis:
        """Store the scores of the claims that were assigned, and return the analysis with lasting ids."""
        claims = Table({name: analysis.claims[name].copy() for name in CLAIM})
        claims["id"], claims["rival"] = assigned.ids, np.append(assigned.ids, 0)[claims["rival"]]
        _remember(claims, assigned, analysis)
        claims["tier"] = claims["tier"] % stored.PAST_TIER + stored.PAST_TIER * (claims["last_at"] < assigned.start)
        stored.save(db, self._event, _changed(claims, assigned.before, CLAIM).rows(CLAIM))
        self._claims = claims
        return replace(analysis, claims=claims)

    def moved(self, sources: Table) -> Table:
        """Those of a tick's sources whose scores are not as they were at the last."""
        known, self._sources = _rows_with(self._sources, "key", sources["key"]), sources
        return _changed(sources, known, ["key", "sensitivity", "reliability"]).only(*SOURCE)

    def _save_members(self, db: Database, members: Table, was: Table) -> None:
        moved = _changed(members, was, MEMBER)
        moved["role"] = _ROLE_NAMES[moved["role"]]
        recast = (was["post"] == 0) | ((was["role"] == Role.WITNESS) != (members["role"] == Role.WITNESS))
        with tallies.kept(db, self._event, np.sort(members["post"][recast]).tolist()):
            stored.save_members(db, self._event, moved.rows(MEMBER))

    def _match(
        self, old: Ints, claim: Ints, seqs: Ints, anchors: Mapping[int, int], claims: int
    ) -> tuple[Ints, list[tuple[int, int]]]:
        """Each claim's id, and the (heir, id) of each id that was merged away.

        An id follows the post that it was told through, or else most of its posts. Where several follow
        into one claim, the first told keeps it, or else the one that brings the most posts.
        """
        known = old > 0
        link, first = number(pair(old[known], claim[known]))
        ids, targets, pull = old[known][first], claim[known][first], np.bincount(link).astype(float)
        place = find(np.fromiter(anchors.values(), int), seqs)
        told = np.fromiter(anchors, int)[place >= 0]
        ids, targets = np.append(ids, told), np.append(targets, claim[place[place >= 0]])
        pull = np.append(pull, len(seqs) + np.arange(len(told), 0, -1))

        same_id, firsts = number(ids)
        choice = best(same_id, pull, len(firsts))
        ids, targets = ids[choice], targets[choice]
        lasting = np.append(ids, 0)[best(targets, pull[choice], claims)]
        fresh = np.flatnonzero(lasting == 0)
        lasting[fresh] = self._last_id + 1 + np.arange(len(fresh))
        self._last_id += len(fresh)
        lost = (lasting[targets] != ids) & among(ids, self._claims["id"])
        return lasting, list(zip(lasting[targets][lost].tolist(), ids[lost].tolist(), strict=True))


def _rows_with(table: Table, key: str, keys: Ints) -> Table:
    """The row that has each key, or else one of zeros."""
    return table.with_blank().take(find(keys, table[key]))


def _changed(new: Table, old: Table, columns: Iterable[str]) -> Table:
    """The rows that differ, in order of the first column, which is the order that the store takes fastest."""
    key, *_ = columns
    places = np.flatnonzero(np.any([new[name] != old[name] for name in columns], axis=0))
    return new.take(places[np.argsort(new[key][places])])


def _remember(claims: Table, assigned: Assignment, analysis: Analysis) -> None:
    """A claim whose posts are leaving the window has not lost its evidence, nor has a rumour lost its denial.

    It sinks in the ranking but keeps its assessment, until it gains more witnesses than it ever had, its rival
    gains one, or an official or a reviewer speaks.
    """
    before, fading, grouping = assigned.before, assigned.fading, analysis.grouping
    official_news = grouping.total(analysis.posts["official"] & assigned.new) > 0
    new_witness = grouping.among_witnesses(assigned.new) > 0
    challenged = np.append(new_witness | official_news, False)[analysis.claims["rival"]]
    claims["first_at"][fading] = np.minimum(claims["first_at"], before["first_at"])[fading]
    weaker = fading & (claims["witnesses"] <= before["witnesses"])
    for name in ("witnesses", "posts"):
        claims[name][fading] = np.maximum(claims[name], before[name])[fading]
    was_superseded = before["status"] == stored.Status.SUPERSEDED.value
    no_worse = ~challenged | was_superseded & (claims["status"] != before["status"])
    judged = np.any([each["status"] == verdict for each in (claims, before) for verdict in _VERDICTS], axis=0)
    held = weaker & no_worse & ~official_news & ~judged
    was_contested = claims["rival"] > 0
    for name in _ASSESSMENT:
        claims[name][held] = before[name][held]
    contested = held & ((before["rival"] > 0) | was_contested)
    claims["aside"][contested], claims["tier"][contested] = (before["aside"][contested], before["tier"][contested])
    gone = held & ~among(before["post"], analysis.posts["seq"])
    claims["post"][gone] = before["post"][gone]

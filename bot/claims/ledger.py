"""Gives each tick's claims their lasting ids, and writes what changed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from sqlite_utils import Database

from bot.arrays import Flags, Ints, Rows, best, find, number, pair
from bot.claims.analysis import CLAIM, SOURCE, Analysis
from bot.claims.witnesses import Role
from store import claims as stored

MEMBER = np.dtype([("post", int), ("claim", int), ("role", int)])
_ROLE_NAMES = np.array([role.name.lower() for role in Role], object)
_VERDICTS = [stored.Status.CONFIRMED, stored.Status.REJECTED]
_ASSESSMENT = ["neutral", "credibility", "status", "rival", "support", "authority", "doubt", "dispute"]


class Ledger:
    """Mirrors the stored claims that are in the window, so that a tick need not read them back."""

    def __init__(self, db: Database, event: int) -> None:
        self._event, self._last_id = event, stored.last_id(db, event)
        self._claims = np.array(stored.current(db, event), CLAIM)
        members = [(post, claim, Role[role.upper()]) for post, claim, role in stored.current_members(db, event)]
        self._members = np.array(members, MEMBER)
        self._sources = np.zeros(0, SOURCE)

    def record(self, db: Database, analysis: Analysis, start: int, anchors: Mapping[int, int]) -> Analysis:
        """Store the analysis, and return it with lasting ids. `anchors` maps told claims' ids to their posts."""
        seqs, claim = analysis.posts["seq"], analysis.grouping.claim
        member = find(seqs, self._members["post"])
        was = _rows_at(self._members, member)
        ids, merges = self._match(was["claim"], claim, seqs, anchors, len(analysis.claims))

        claims = analysis.claims.copy()
        claims["id"], claims["rival"] = ids, np.append(ids, 0)[claims["rival"]]
        before = _rows_at(self._claims, find(ids, self._claims["id"]))
        official_news = analysis.grouping.total(analysis.posts["official"] & (member < 0)) > 0
        new_witness = analysis.grouping.among_witnesses(member < 0) > 0
        challenged = np.append(new_witness | official_news, False)[analysis.claims["rival"]]
        fading = _remember(claims, before, start, seqs, official_news, challenged)
        claims["tier"] = claims["tier"] % stored.PAST_TIER + stored.PAST_TIER * (analysis.claims["last_at"] < start)

        members = np.zeros(len(seqs), MEMBER)
        members["post"], members["claim"], members["role"] = seqs, ids[claim], analysis.grouping.role
        # A copy does not become a witness because its original has left the window.
        stays = fading[claim] & (was["claim"] == members["claim"])
        members["role"][stays] = was["role"][stays]
        moved = np.sort(members[members != was], order="post")

        stored.retire(db, self._event, np.setdiff1d(self._claims["id"], ids).tolist())
        stored.save(db, self._event, claims[claims != before].tolist())
        rows = zip(moved["post"].tolist(), moved["claim"].tolist(), _ROLE_NAMES[moved["role"]], strict=True)
        stored.save_members(db, self._event, rows)
        stored.merge(db, self._event, merges)
        sources = analysis.sources
        known = _rows_at(self._sources, find(sources["key"], self._sources["key"]))
        stored.save_sources(
            db, self._event, sorted(sources[sources != known][["id", "sensitivity", "reliability"]].tolist())
        )
        self._claims, self._members, self._sources = claims, members, sources
        return replace(analysis, claims=claims)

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
        lost = (lasting[targets] != ids) & np.isin(ids, self._claims["id"])
        return lasting, list(zip(lasting[targets][lost].tolist(), ids[lost].tolist(), strict=True))


def _rows_at(rows: Rows, places: Ints) -> Rows:
    """A place of -1 gives a row of zeros."""
    return np.append(rows, np.zeros(1, rows.dtype))[places]


def _remember(claims: Rows, before: Rows, start: int, seqs: Ints, official_news: Flags, challenged: Flags) -> Flags:
    """A claim whose posts are leaving the window has not lost its evidence, nor has a rumour lost its denial.

    It sinks in the ranking but keeps its assessment, until it gains more witnesses than it ever had, its rival
    gains one, or an official or a reviewer speaks.
    """
    fading = (before["id"] > 0) & (before["first_at"] < start)
    claims["first_at"][fading] = np.minimum(claims["first_at"], before["first_at"])[fading]
    weaker = fading & (claims["witnesses"] <= before["witnesses"])
    for name in ("witnesses", "posts"):
        claims[name][fading] = np.maximum(claims[name], before[name])[fading]
    no_worse = ~challenged | (before["status"] == stored.Status.SUPERSEDED) & (claims["status"] != before["status"])
    judged = np.isin(claims["status"], _VERDICTS) | np.isin(before["status"], _VERDICTS)
    held = weaker & no_worse & ~official_news & ~judged
    was_contested = claims["rival"] > 0
    for name in _ASSESSMENT:
        claims[name][held] = before[name][held]
    contested = held & ((before["rival"] > 0) | was_contested)
    claims["aside"][contested], claims["tier"][contested] = (before["aside"][contested], before["tier"][contested])
    gone = held & ~np.isin(before["post"], seqs)
    claims["post"][gone] = before["post"][gone]
    return np.asarray(fading)

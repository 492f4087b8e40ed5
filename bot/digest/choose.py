"""What a digest tells: corrections first, then the top claims that are new to readers."""

from collections.abc import Iterator

import numpy as np
from sqlite_utils import Database

from bot.arrays import Ints, find
from bot.claims.analysis import Analysis
from bot.claims.ranking import REPEAT
from bot.digest import wording
from bot.digest.holds import hold
from bot.settings import Method, Settings
from store import items, posts
from store.claims import Claim
from store.items import Item, State

MIN_CREDIBILITY = 0.6
CONSIDERED = 100  # leading claims


class Editor:
    """Makes one digest from one analysis. Items are tied to claims through the posts that they quote."""

    def __init__(self, db: Database, event: int, settings: Settings, analysis: Analysis, now: int) -> None:
        self.db, self.event, self.settings, self.analysis, self.now = db, event, settings, analysis, now
        self.told = [item for item in items.every(db, event) if item.state != State.WITHDRAWN]

    def recheck(self) -> None:
        """Stop what has not gone out yet from going out late, or after it has been contradicted."""
        unsent = [i for i in self.told if i.state in (State.WAITING, State.APPROVED) and not i.begun]
        for item, place in zip(unsent, self._places(unsent), strict=True):
            if item.kind != "claim":
                continue
            if place < 0 or self._claim(place).contested:
                items.move(self.db, item.id, item.state, State.WITHDRAWN)
                self.told.remove(item)
            elif item.at < self.now - self.settings.window:
                items.move(self.db, item.id, item.state, State.EXPIRED)

    def corrections(self) -> Iterator[Item]:
        """One for each item that readers have seen, and that a claim new to its thread now contradicts."""
        threads: dict[int, list[tuple[Item, int]]] = {}
        for item, place in zip(self.told, self._places(self.told), strict=True):
            threads.setdefault(item.claim, []).append((item, place))
        for thread in threads.values():
            (first, _), (last, place) = thread[0], thread[-1]
            if place < 0 or not (first.begun or first.state == State.PRINTED):
                continue
            claim = self._claim(place)
            if not claim.contested:
                continue
            rival = int(find(np.array([claim.rival]), self.analysis.claims["id"])[0])
            if rival >= 0 and all(rival != earlier for _, earlier in thread):
                yield self._tell(self._claim(rival), correcting=last, status=claim.status)

    def news(self, limit: int, since: int) -> Iterator[Item]:
        """Up to `limit` claims, each through a post that was written after `since`."""
        claims, rows = self.analysis.claims, self.analysis.posts
        ready = (claims["aside"] == "") & ~np.isin(claims["id"], [item.claim for item in self.told])
        if self.settings.method == Method.pooled:
            ready &= claims["credibility"] >= MIN_CREDIBILITY
        places = np.flatnonzero(ready)
        shown = find(claims["post"][places], rows["seq"])
        places = places[(shown >= 0) & (rows["written_at"][shown] >= since)]
        places = places[np.lexsort((-claims["score"][places], claims["tier"][places]))][:CONSIDERED]

        told = self._places(self.told)
        centres, told = self.analysis.grouping.centres, told[told >= 0]
        alike = (centres[places] @ centres[np.concatenate([places, told])].T).toarray() >= REPEAT
        stale = alike[:, len(places) :].any(axis=1)
        for n, place in enumerate(places.tolist()):
            if limit and not stale[n]:
                yield self._tell(self._claim(place))
                stale |= alike[:, n]
                limit -= 1

    def _tell(self, claim: Claim, correcting: Item | None = None, status: str = "") -> Item:
        settings = self.settings
        [post] = posts.get(self.db, [claim.post])
        text, reason = wording.word(claim, post, settings), hold(wording.outgoing(post.words))
        state = State.WAITING if settings.review or reason else State.APPROVED
        if not settings.publish or (correcting and correcting.state == State.PRINTED):
            state = State.PRINTED
        item = Item(0, self.now, "claim", claim.id, claim.post, text, None, reason, state, post.id)
        if correcting:
            text = wording.word_correction(correcting.at, status, text, settings.zone)
            item = item._replace(kind="correction", claim=correcting.claim, text=text, follows=correcting.id)
        self.told.append(item := items.add(self.db, self.event, item))
        return item

    def _claim(self, place: int) -> Claim:
        return Claim._make(self.analysis.claims[place].item())

    def _places(self, told: list[Item]) -> Ints:
        """The place of the claim that now holds each item's post, or -1 if the post is no longer admitted."""
        post = find(np.array([item.post for item in told], int), self.analysis.posts["seq"])
        return np.where(post >= 0, self.analysis.grouping.claim[post], -1)

"""What one digest is made from: the tick's analysis, and what was told before.

Items are tied to claims through the posts that they quote, which stay in the window for good.
"""

import numpy as np
from sqlite_utils import Database

from bot.arrays import Rows, find
from bot.claims.analysis import Analysis
from bot.digest import wording
from bot.digest.holds import hold
from bot.digest.thresholds import FRESH_DIGESTS
from bot.settings import Settings
from store import history, items, posts
from store.claims import Claim
from store.items import Item, State
from store.posts import Post


class Desk:
    def __init__(self, db: Database, event: int, settings: Settings, analysis: Analysis, now: int) -> None:
        self.db, self.event, self.settings, self.analysis, self.now = db, event, settings, analysis, now
        self.told = [item for item in items.every(db, event) if item.state != State.WITHDRAWN]
        self._posts: dict[int, Post] = {}
        self.fresh_since = history.nth_latest_time(db, event, FRESH_DIGESTS)
        quoted = find(np.array([item.post for item in self.told], int), analysis.posts["seq"])
        self._place_of = dict(zip(self.told, np.append(analysis.grouping.claim, -1)[quoted].tolist(), strict=True))

    def claim(self, place: int) -> Claim:
        return Claim._make(self.analysis.claims[place].item())

    def post(self, seq: int) -> Post:
        if seq not in self._posts:
            [self._posts[seq]] = posts.get(self.db, [seq])
        return self._posts[seq]

    def shown(self, place: int) -> Rows:
        """What was read from the post that stands for a claim."""
        row: Rows = self.analysis.posts[self.analysis.shown[place]]
        return row

    def place_of(self, item: Item) -> int:
        """That of the claim which now holds the item's post, or -1 if the post is not in the window."""
        return int(self._place_of[item])

    def threads(self) -> list[list[Item]]:
        threads: dict[int, list[Item]] = {}
        for item in self.told:
            threads.setdefault(item.claim, []).append(item)
        return list(threads.values())

    def record_ranking(self) -> None:
        """The top of the ranking, and the claims that were just put right, however far they fell."""
        ranked = self.analysis.ranked()
        corrected = [item.claim for item in self.told if item.at == self.now and item.follows]
        ranks = np.flatnonzero(
            (np.arange(len(ranked)) < history.DEPTH) | np.isin(self.analysis.claims["id"][ranked], corrected)
        )
        rows = self.analysis.claims[ranked[ranks]][["id", *history.Entry._fields[3:]]].tolist()
        history.add(
            self.db, self.event, [(self.now, rank + 1, *row) for rank, row in zip(ranks.tolist(), rows, strict=True)]
        )

    def withdraw(self, item: Item) -> None:
        items.move(self.db, item.id, item.state, State.WITHDRAWN)
        self.told.remove(item)

    def tell(
        self, place: int, seq: int, kind: str = "claim", after: Item | None = None, outcome: str | None = None
    ) -> Item:
        """Add an item that quotes a post of a claim, as news or `after` an earlier item."""
        claim, post, settings = self.claim(place), self.post(seq), self.settings
        text, reason = wording.word(claim, post, settings), hold(wording.outgoing(post.words))
        if after:
            text = wording.word_follow_up(kind, self.post(after.post), outcome, text, settings.zone)
        state = State.WAITING if settings.review or reason else State.APPROVED
        if not settings.publish or (after and after.state == State.PRINTED):
            state = State.PRINTED
        claim_id, follows = (after.claim, after.id) if after else (claim.id, None)
        item = Item(0, self.now, kind, claim_id, seq, text, follows, outcome, reason, state, post.id)
        item = items.add(self.db, self.event, item)
        self.told.append(item)
        self._place_of[item] = place
        return item

"""What one digest is made from: the tick's analysis, and what was told before.

Items are tied to claims through the posts that they quote, which stay in the window with them.
"""

import numpy as np

from bot.arrays import find
from bot.claims.analysis import Analysis
from bot.digest import wording
from bot.digest.holds import hold_post
from bot.digest.thresholds import FRESH_DIGESTS, REMEMBERED, REMEMBERED_S
from bot.gaps import missed
from bot.settings import Settings
from bot.table import Table
from store import changes, history, items, posts
from store.claims import Claim, Status
from store.database import Database
from store.items import Item, State
from store.posts import Post


def remembered(db: Database, event: int, settings: Settings, now: int) -> list[Item]:
    """The threads that can still be updated or corrected. A tick would otherwise slow as the event aged."""
    return items.remembered(db, event, now - max(REMEMBERED_S, 2 * settings.window), REMEMBERED)


class Desk:
    def __init__(self, db: Database, event: int, settings: Settings, analysis: Analysis, now: int) -> None:
        self.db, self.event, self.settings, self.analysis, self.now = db, event, settings, analysis, now
        self.told = [item for item in remembered(db, event, settings, now) if item.state != State.WITHDRAWN]
        self._posts: dict[int, Post] = {}
        self.fresh_since = history.nth_latest_time(db, event, FRESH_DIGESTS)
        quoted = find(np.array([item.post for item in self.told], int), analysis.posts["seq"])
        places = np.append(analysis.grouping.claim, -1)[quoted].tolist()
        self._place_of = {item.id: place for item, place in zip(self.told, places, strict=True)}

    def claim(self, place: int) -> Claim:
        return Claim._make([self.analysis.claims[name].item(place) for name in Claim._fields])

    def post(self, seq: int) -> Post:
        if seq not in self._posts:
            [self._posts[seq]] = posts.get(self.db, [seq])
        return self._posts[seq]

    def shown(self, place: int) -> Table:
        """What was read from the post that stands for a claim."""
        return self.analysis.posts.take(self.analysis.shown[place])

    def place_of(self, item: Item) -> int:
        """That of the claim which now holds the item's post, or -1 if the post is not in the window."""
        return int(self._place_of[item.id])

    def threads(self) -> list[list[Item]]:
        threads: dict[int, list[Item]] = {}
        for item in self.told:
            threads.setdefault(item.claim, []).append(item)
        return list(threads.values())

    def record_ranking(self) -> None:
        """The top of the ranking, and the claims that were just put right, however far they fell."""
        ranked = self.analysis.ranked
        corrected = [item.claim for item in self.told if item.at == self.now and item.follows]
        ranks = np.flatnonzero(
            (np.arange(len(ranked)) < history.DEPTH) | np.isin(self.analysis.claims["id"][ranked], corrected)
        )
        rows = self.analysis.claims.take(ranked[ranks]).rows(["id", *history.Entry._fields[3:]])
        history.add(
            self.db, self.event, [(self.now, rank + 1, *row) for rank, row in zip(ranks.tolist(), rows, strict=True)]
        )

    def revise(self, item: Item) -> None:
        """Save a change to an item that was told."""
        items.save(self.db, item)
        self.told = [item if old.id == item.id else old for old in self.told]
        self.told = [item for item in self.told if item.state != State.WITHDRAWN]

    def tell(
        self, place: int, seq: int, kind: str = "claim", after: Item | None = None, outcome: str | None = None
    ) -> Item:
        """Add an item that quotes a post of a claim, as news or `after` an earlier item."""
        claim, post, settings = self.claim(place), self.post(seq), self.settings
        official, since = settings.is_official(post), claim.first_at - settings.digest_every
        sample = bool(missed(self.db, self.event, self.now, since))
        text, reason = wording.word(claim, post, settings, sample=sample), hold_post(post, official)
        if official and post.reply_to and not self._continues_itself(post):
            reason = reason or "an official's reply, which may hold only for the one who asked"
        if after:
            text = wording.word_follow_up(kind, after, outcome, text, settings.zone)
        claim_id, follows = (after.claim, after.id) if after else (claim.id, None)
        item = Item(0, self.now, kind, claim_id, seq, text, follows, outcome, reason, "", post.written_at)
        return self._add(item._replace(witnesses=claim.witnesses, official=official, post_id=post.id), place, after)

    def retract(self, after: Item, outcome: str) -> Item:
        """Add a correction that brings no other post: a reviewer rejected the claim, or its posts were deleted."""
        quoted = self.post(after.post) if outcome == Status.REJECTED and after.text != items.REMOVED else None
        text = wording.word_retraction(after, outcome, quoted, self.settings.zone)
        reason = hold_post(quoted, official=False) if quoted else None
        item = Item(0, self.now, "correction", after.claim, after.post, text, after.id, outcome, reason, "")
        return self._add(item._replace(written_at=after.written_at, post_id=after.post_id), self.place_of(after), after)

    def _continues_itself(self, post: Post) -> bool:
        parents = changes.find(self.db, self.event, [post.reply_to or ""])
        return any(parent.post.source_id == post.source_id for parent in parents)

    def _add(self, item: Item, place: int, after: Item | None) -> Item:
        state = State.WAITING if self.settings.review or item.hold else State.APPROVED
        if not self.settings.publish or (after and after.state == State.PRINTED and item.only_retracts):
            state = State.PRINTED
        item = items.add(self.db, self.event, item._replace(state=state))
        self.told.append(item)
        self._place_of[item.id] = place
        return item

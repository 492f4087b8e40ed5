"""What one destination is to be sent, and in what order. Each has an outbox of its own, so none holds up another."""

import logging
import secrets
from collections.abc import Collection, Sequence

from bot.digest.thresholds import SUMMARY_ITEMS
from bot.digest.wording import as_news
from bot.platforms.channel import Channel, Context
from bot.publish.threads import Limit, split
from store import claims, items, outbox, posts
from store.database import Database, writing
from store.items import BEGUN, Item, State
from store.outbox import OPEN, Part

log = logging.getLogger(__name__)
Delivery = tuple[Item, list[Part]]
_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


class Outbox(Channel):
    sends = True
    limit: Limit
    refuses_repeats = False

    def __init__(self, context: Context, destination: str) -> None:
        super().__init__(context, f"{destination} posting")
        self.destination = destination
        self.all_destinations: Sequence[str] = [destination]
        self.catching_up = False
        self.unread: Collection[str] = ()  # platforms
        self._proven = False
        self._under_way: set[int] = set()  # items

    def poll(self, db: Database, now: int) -> None:
        was_proven, self._proven = self._proven, False
        try:
            due = self.due(db, now)
            if not (was_proven or due):  # wrong keys should come to light before there is anything to send
                self.check(db)
            self.deliver(db, due, now)
        finally:
            outbox.finish(db, self.event, self.all_destinations)
            self._log_arrivals(db)
        self._proven = True

    def deliver(self, db: Database, due: list[Delivery], now: int) -> None:
        raise NotImplementedError

    def begin(self, db: Database, item: Item, parts: list[Part], sending: list[Part]) -> bool:
        """Mark parts as on their way, unless the item has been stopped since it was picked."""
        with writing(db):
            if not (is_begun(parts) or outbox.may_begin(db, item.id)):
                return False
            outbox.save(db, *(part._replace(state="sending") for part in sending))
        return True

    def due(self, db: Database, now: int) -> list[Delivery]:
        """What was begun, then corrections, then news."""
        with writing(db):
            due: dict[int, Delivery] = {}
            put_off: set[int] = set()
            for item in items.every(db, self.event, State.APPROVED):
                # What it says depends on whether the earlier items of its thread get through.
                if item.follows in due or item.follows in put_off:
                    put_off.add(item.id)
                    continue
                parts = outbox.parts(db, item.id, self.destination) or self._queue(db, item, now)
                if item.stale and not is_begun(parts):
                    self._skip(db, parts)
                elif any(part.state in OPEN for part in parts):
                    due[item.id] = item, parts
            self._gather_news(db, due, now)
        self._under_way.update(due)
        kept = [(item, parts) for item, parts in due.values() if is_begun(parts) or not self._waits(db, item, now)]
        return sorted(kept, key=lambda each: (not is_begun(each[1]), each[0].kind != "correction", not each[0].follows))

    def label(self, item: Item, follows: bool) -> str:
        """What goes before an item's text."""
        return ""

    def _log_arrivals(self, db: Database) -> None:
        for item in sorted(self._under_way):
            states = {part.state for part in outbox.parts(db, item, self.destination)}
            if states == {"sent"}:
                log.info("%s: Item %d was sent to %s.", self.context.name, item, self.destination)
            if states.isdisjoint(OPEN):
                self._under_way.remove(item)

    def _waits(self, db: Database, item: Item, now: int) -> bool:
        """Whether a denial, cancellation or deletion may be on its way."""
        if item.kind == "correction" or not item.post:
            return False
        delayed = item.at < now - 2 * self.settings.poll
        unread = delayed and any(post.platform in self.unread for post in posts.get(db, [item.post]))
        return unread or (self.catching_up and not item.official)

    def _queue(self, db: Database, item: Item, now: int) -> list[Part]:
        follows = item.follows and outbox.reached(db, self.event, item, self.destination)
        text = self.label(item, bool(follows)) + (item.text if follows else as_news(item.text))
        texts = split(text, self.limit)
        if self.refuses_repeats and outbox.has_any(db, self.destination, texts if follows else texts[1:]):
            texts = split(text, self.limit, f" (item {item.id})")
        state, thread = "skipped" if item.only_retracts and not follows else "pending", None if follows else item.at
        new = (Part(0, text, _key(now), now, state, thread) for text in texts)
        outbox.add(db, item.id, self.destination, new)
        return outbox.parts(db, item.id, self.destination)

    def _gather_news(self, db: Database, due: dict[int, Delivery], now: int) -> None:
        """All the news that waits goes out as one digest. After an outage, that is only the best of it."""
        news = [(item, parts) for item, parts in due.values() if parts[0].thread and not is_begun(parts)]
        if any(parts[0].queued_at < now - self.settings.digest_every for _, parts in news):
            ranked = sorted((item for item, _ in news if not item.official), key=lambda item: self._rank(db, item))
            for item in ranked[SUMMARY_ITEMS:]:
                log.info("%s: Item %d is too late for %s.", self.context.name, item.id, self.destination)
                self._skip(db, due.pop(item.id)[1])
        latest = max((parts[0].thread or 0 for _, parts in news), default=0)
        for item, parts in news:
            if item.id in due and parts[0].thread != latest:
                due[item.id] = item, [part._replace(thread=latest) for part in parts]
                outbox.save(db, *due[item.id][1])

    def _rank(self, db: Database, item: Item) -> tuple[float, ...]:
        shown = claims.get(db, self.event, item.claim)
        return (not shown.current, shown.claim.tier, -shown.claim.score) if shown else (2,)

    def _skip(self, db: Database, parts: list[Part]) -> None:
        outbox.save(db, *(part._replace(state="skipped") for part in parts if part.state == "pending"))


def is_begun(parts: list[Part]) -> bool:
    return any(part.state in BEGUN for part in parts)


def _key(now: int) -> str:
    """In the form that Bluesky wants: microseconds and ten more bits, in sortable base 32."""
    number = (now * 10**6 << 10) + secrets.randbelow(10**6 << 10)
    return "".join(_TID_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))

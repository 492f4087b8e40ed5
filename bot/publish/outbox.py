"""Sends approved items, each exactly once.

A post is marked as `sending` before the call. If the answer never comes, or the daemon dies, the destination
is searched for that post before it is tried again.
"""

import logging
from collections.abc import Callable

from sqlite_utils import Database

from bot.publish.x import XPublisher
from bot.x_api import Trouble, XError
from store import items
from store.errors import CalmwireError
from store.items import Item, Part, State

log = logging.getLogger(__name__)
RETRY_REFUSED_S = 15 * 60
THREAD_WAIT_S = 120  # for a post in doubt, before the rest of its digest goes out without it


class Outbox:
    def __init__(self, event: int, publisher: XPublisher, stopping: Callable[[], bool]) -> None:
        self._event, self._publisher, self._stopping = event, publisher, stopping
        self._refused_at: dict[int, int] = {}

    def settle(self, db: Database) -> None:
        """Find out what became of any post whose answer was lost. Raises XError."""
        for item in items.every(db, self._event, State.APPROVED):
            for part in self._parts(db, item) if item.begun else ():
                if part.state == "sending":
                    found = self._publisher.look_for(db, part.text, part.tried_at)
                    items.save_part(db, part._replace(state="sent" if found else "pending", remote_id=found))

    def send(self, db: Database, now: int) -> None:
        """Finish what was begun, then send corrections, then news. Raises XError if it must stop."""
        every = items.every(db, self._event)
        withdrawn = {item.id for item in every if item.state == State.WITHDRAWN}
        approved = [item for item in every if item.state == State.APPROVED]
        unsettled, broken = set(), set()
        for item in sorted(approved, key=lambda item: (not item.begun, item.kind == "claim")):
            if self._stopping():
                return
            parts = self._parts(db, item)
            if item.follows in withdrawn:  # it was written while a post that never arrived was in doubt
                items.move(db, item.id, item.state, State.WITHDRAWN)
            elif item.follows in unsettled or any(part.state == "sending" for part in parts):
                unsettled.add(item.id)
                if any(part.state == "sending" and now < (part.tried_at or 0) + THREAD_WAIT_S for part in parts):
                    broken.add(item.at)
            elif item.kind == "claim" and item.at in broken:
                continue
            elif now >= self._refused_at.get(item.id, 0) + RETRY_REFUSED_S:
                self._send_item(db, item, parts, now)

    def _send_item(self, db: Database, item: Item, parts: list[Part], now: int) -> None:
        """A refused item must not hold up the rest, nor be dropped for a fault of the account's."""
        reply_to = items.thread_end(db, self._event, item, self._publisher.name)
        try:
            for part in parts:
                if part.state == "pending":
                    posts = len(parts) if part is parts[0] else 1
                    part = self._send(db, part._replace(tried_at=now), reply_to, posts)
                reply_to = part.remote_id or reply_to
        except XError as error:
            if error.trouble == Trouble.INVALID:
                log.error("Item %d cannot be posted. %s.", item.id, error)
                items.move(db, item.id, item.state, State.FAILED)
            elif error.trouble == Trouble.REFUSED:
                log.error("Item %d is not posted yet. %s. It will be tried again.", item.id, error)
                self._refused_at[item.id] = now
            else:
                raise
        else:
            items.move(db, item.id, item.state, State.SENT)

    def _send(self, db: Database, part: Part, reply_to: str | None, posts: int) -> Part:
        """Send the part, if there is money for that many posts."""
        try:
            self._publisher.check_budget(db, posts)
            items.save_part(db, part._replace(state="sending"))
            remote_id: str | None = self._publisher.send(db, part.text, reply_to)
        except (XError, CalmwireError) as error:
            trouble = error.trouble if isinstance(error, XError) else Trouble.REFUSED
            if trouble != Trouble.DUPLICATE:
                items.save_part(db, part._replace(state="sending") if trouble == Trouble.UNKNOWN else part, str(error))
                raise
            try:  # an earlier try got through after all
                remote_id = self._publisher.look_for(db, part.text)
            except XError:
                remote_id = None
        items.save_part(db, part := part._replace(state="sent", remote_id=remote_id))
        return part

    def _parts(self, db: Database, item: Item) -> list[Part]:
        """Two items can end in the same words. The repeat would be refused, so the later item is marked."""
        split = self._publisher.split
        texts = split(item.text)
        if not item.begun and (replies := set(texts if item.follows else texts[1:])):
            others = (other for other in items.every(db, self._event) if other.begun)
            if any(replies.intersection(split(other.text)) for other in others):
                texts = split(item.text, f" (item {item.id})")
        return items.queue(db, item.id, self._publisher.name, texts)

"""Sends items as threads, each post exactly once.

A post is marked as `sending` before the call. If the answer never comes, or the daemon dies, the destination
is searched for that post before it is tried again.
"""

import logging
import re

from bot.platforms.channel import Context
from bot.platforms.trouble import CallError, Trouble
from bot.publish.outbox import Delivery, Outbox
from store import outbox
from store.database import Database
from store.items import Item
from store.outbox import OPEN, Part

log = logging.getLogger(__name__)
RETRY_REFUSED_S = 15 * 60
THREAD_WAIT_S = 120  # for a post in doubt, before the rest of its digest goes out without it
CLOCK_SLACK_S = 300


class Poster(Outbox):
    def __init__(self, context: Context, destination: str) -> None:
        super().__init__(context, destination)
        self._refused: dict[int, tuple[int, CallError]] = {}

    def send(self, db: Database, part: Part, reply_to: str | None, urgent: bool) -> str:
        """Returns the new post's id. Where the reply is not possible, the post goes out on its own."""
        raise NotImplementedError

    def look_for(self, db: Database, part: Part, since: int | None) -> str | None:
        """The id of our post, if it is there: one made after that time, or else among our latest."""
        raise NotImplementedError

    def afford(self, db: Database, posts: int, urgent: bool) -> None:
        """Half a quotation can mislead, so where posts cost money, an item waits until it can be paid for whole."""

    def deliver(self, db: Database, due: list[Delivery], now: int) -> None:
        failure, settled = None, False
        for _, parts in due:
            for part in (part for part in parts if part.state == "sending"):
                try:
                    found = self.look_for(db, part, (part.tried_at or now) - CLOCK_SLACK_S)
                except CallError as error:
                    failure = error
                else:
                    outbox.save(db, part._replace(state="sent" if found else "pending", remote_id=found))
                    settled = True
        held_threads = set()
        for item, parts in self.due(db, now) if settled else due:
            if self.context.stopping():
                break
            if doubtful := [part for part in parts if part.state == "sending"]:
                held_threads |= {p.thread for p in doubtful if p.thread and now < (p.tried_at or 0) + THREAD_WAIT_S}
            elif parts[0].thread not in held_threads:
                failure = self._send_item(db, item, parts, now) or failure
        if failure:
            raise failure

    def _send_item(self, db: Database, item: Item, parts: list[Part], now: int) -> CallError | None:
        """A refused item must not hold up the rest, nor be dropped for a fault of the account's."""
        self._refused = {id: each for id, each in self._refused.items() if now < each[0] + RETRY_REFUSED_S}
        if item.id in self._refused:
            return self._refused[item.id][1]
        reply_to = outbox.thread_end(db, self.event, item, parts[0].thread, self.destination)
        try:
            for n, part in enumerate(parts):
                if part.state == "pending":
                    urgent = bool(n or item.kind == "correction")
                    self.afford(db, len(parts) - n, urgent)
                    if not self.begin(db, item, parts, [part := part._replace(tried_at=now)]):
                        return None
                    parts[n] = part = self._send(db, part, reply_to, urgent)
                reply_to = part.remote_id or reply_to
        except CallError as error:
            if error.trouble == Trouble.INVALID:
                log.error("%s: Item %d cannot be posted. %s.", self.context.name, item.id, error)
                unsent = (part for part in parts if part.state in OPEN)
                outbox.save(db, *(part._replace(state="failed", tried_at=now, error=str(error)) for part in unsent))
            elif error.trouble in (Trouble.REFUSED, Trouble.MISSING):
                self._refused[item.id] = now, CallError(error.trouble, str(error))
                return error
            else:
                raise
        return None

    def _send(self, db: Database, part: Part, reply_to: str | None, urgent: bool) -> Part:
        try:
            remote_id: str | None = self.send(db, part, reply_to, urgent)
        except CallError as error:
            if error.trouble != Trouble.DUPLICATE:
                state = "sending" if error.trouble == Trouble.UNKNOWN else "pending"
                outbox.save(db, part._replace(state=state, error=str(error)))
                raise
            try:  # an earlier try got through after all
                remote_id = self.look_for(db, part, None)
            except CallError:
                remote_id = None
        outbox.save(db, part := part._replace(state="sent", remote_id=remote_id, error=None))
        return part


def same_words(shown: str, sent: str) -> bool:
    """A platform may change the spacing, and put a mention before a reply."""
    return re.sub(r"^(?:@\w+ )+|\W", "", shown) == re.sub(r"\W", "", sent)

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


class Outbox:
    def __init__(self, event: int, publisher: XPublisher, stopping: Callable[[], bool]) -> None:
        self._event, self._publisher, self._stopping = event, publisher, stopping

    def settle(self, db: Database) -> None:
        """Find out what became of any post whose answer was lost. Raises XError."""
        for item in items.every(db, self._event, State.APPROVED):
            for part in self._parts(db, item) if item.begun else ():
                if part.state == "sending":
                    found = self._publisher.look_for(db, part.text, part.tried_at or 0)
                    items.save_part(db, part._replace(state="sent" if found else "pending", remote_id=found))

    def send(self, db: Database, now: int) -> None:
        """Finish what was begun, then send corrections, then news. Raises XError if it must stop."""
        approved = items.every(db, self._event, State.APPROVED)
        for item in sorted(approved, key=lambda item: (not item.begun, item.kind == "claim")):
            reply_to = items.thread_end(db, self._event, item, self._publisher.name)
            for part in self._parts(db, item):
                if self._stopping() or part.state == "sending":
                    return
                if part.state == "pending":
                    part = self._send(db, part._replace(tried_at=now), reply_to)
                if part.state != "sent":
                    items.move(db, item.id, item.state, State.FAILED)
                    break
                reply_to = part.remote_id or reply_to
            else:
                items.move(db, item.id, item.state, State.SENT)

    def _send(self, db: Database, part: Part, reply_to: str | None) -> Part:
        items.save_part(db, part._replace(state="sending"))
        try:
            part = part._replace(state="sent", remote_id=self._publisher.send(db, part.text, reply_to))
        except CalmwireError:
            items.save_part(db, part)
            raise
        except XError as error:
            if error.trouble == Trouble.DUPLICATE:  # an earlier try got through after all
                found = self._publisher.look_for(db, part.text, (part.tried_at or 0) - 3600)
                part = part._replace(state="sent", remote_id=found)
            else:
                unsure = error.trouble == Trouble.UNKNOWN
                items.save_part(db, part._replace(state="sending") if unsure else part, str(error))
                if unsure or error.trouble == Trouble.LATER:
                    raise
                log.error("An item was not posted. %s", error)
                return part
        items.save_part(db, part)
        return part

    def _parts(self, db: Database, item: Item) -> list[Part]:
        return items.queue(db, item.id, self._publisher.name, self._publisher.split(item.text))

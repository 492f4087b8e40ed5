"""Sends each digest as one message, or as few as fit.

Nothing can be read back from chat or e-mail. So a message in doubt is never repeated, and the operator is told.
"""

from bot.platforms.channel import Context
from bot.platforms.messenger import Messenger
from bot.platforms.trouble import CallError, Trouble
from bot.publish.outbox import Delivery, Outbox
from bot.publish.threads import Limit
from store import outbox
from store.database import Database
from store.items import Item
from store.outbox import Part

BETWEEN = "\n\n"


class MessageOutbox(Outbox):
    def __init__(self, context: Context, messenger: Messenger) -> None:
        super().__init__(context, f"apprise {messenger.name}")
        self._messenger, self._title = messenger, f"calmwire: {context.name}"
        # Some services count bytes, and some count the title too.
        self.limit = Limit(messenger.room - len(self._title.encode()) - 10, lambda text: len(text.encode()))

    def check(self, db: Database) -> str:
        return "the address is well formed; only a message would prove it"

    def label(self, item: Item, follows: bool) -> str:
        """There are no threads here, so numbers say what a correction is of."""
        return f"Item {item.id}, on item {item.follows}. " if follows else f"Item {item.id}. "

    def deliver(self, db: Database, due: list[Delivery], now: int) -> None:
        message: list[Part] = []
        for item, parts in due:
            for n, part in enumerate(parts):
                if part.state == "sending":
                    outbox.save(db, part._replace(state="unknown", tried_at=now))
                elif part.state == "pending":
                    if self.limit.length(_body([*message, part])) > self.limit.most:
                        self._send(db, message)
                        message = []
                    if not self.begin(db, item, parts, [part := part._replace(tried_at=now)]):
                        break
                    parts[n] = part._replace(state="sending")
                    message.append(part)
        self._send(db, message)

    def _send(self, db: Database, message: list[Part]) -> None:
        try:
            if message:
                self._messenger.send(self._title, _body(message))
        except CallError as error:
            state = "unknown" if error.trouble == Trouble.UNKNOWN else "pending"
            outbox.save(db, *(part._replace(state=state, error=str(error)) for part in message))
            raise
        outbox.save(db, *(part._replace(state="sent", error=None) for part in message))


def _body(parts: list[Part]) -> str:
    return BETWEEN.join(part.text for part in parts)

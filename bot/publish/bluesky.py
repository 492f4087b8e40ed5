"""Posts to Bluesky. Each post's key is chosen beforehand, so the server itself refuses a second one."""

from datetime import UTC, datetime
from typing import Any

from msgspec import Struct, field

from bot.platforms.bluesky_posts import COLLECTION
from bot.platforms.channel import Context
from bot.platforms.trouble import CallError, Trouble
from bot.publish import threads
from bot.publish.bluesky_login import Login
from bot.publish.poster import Poster
from store.database import Database
from store.outbox import Part


class _Record(Struct):
    uri: str
    cid: str
    value: dict[str, Any] = field(default_factory=dict)


class BlueskyPoster(Poster):
    limit = threads.BLUESKY

    def __init__(self, context: Context) -> None:
        super().__init__(context, "bluesky")
        self._login = Login(context.clock)

    def check(self, db: Database) -> str:
        self._login.call("GET", "com.atproto.server.getSession", dict[str, Any])
        return f"logged in as @{self._login.handle}"

    def send(self, db: Database, part: Part, reply_to: str | None, urgent: bool) -> str:
        made = datetime.fromtimestamp(self.context.clock(), UTC).isoformat(timespec="milliseconds")
        record: dict[str, object] = {"$type": COLLECTION, "text": part.text, "createdAt": made.replace("+00:00", "Z")}
        try:
            if parent := reply_to and self._get(reply_to.rpartition("/")[2]):
                reference = {"uri": parent.uri, "cid": parent.cid}
                record["reply"] = {"root": parent.value.get("reply", {}).get("root", reference), "parent": reference}
            body = self._address(part.key) | {"record": record, "swapRecord": None}
        except CallError as error:  # nothing has been sent yet
            raise CallError(Trouble.LATER if error.trouble != Trouble.KEYS else error.trouble, str(error)) from None
        try:
            return self._login.call("POST", "com.atproto.repo.putRecord", _Record, json=body).uri
        except CallError as error:
            if error.says("InvalidSwap"):
                return f"at://{body['repo']}/{COLLECTION}/{part.key}"
            raise

    def look_for(self, db: Database, part: Part, since: int | None) -> str | None:
        found = self._get(part.key)
        return found.uri if found else None

    def _get(self, key: str) -> _Record | None:
        try:
            return self._login.call("GET", "com.atproto.repo.getRecord", _Record, params=self._address(key))
        except CallError as error:
            if error.says("RecordNotFound"):
                return None
            raise

    def _address(self, key: str) -> dict[str, object]:
        return {"repo": self._login.session().did, "collection": COLLECTION, "rkey": key}

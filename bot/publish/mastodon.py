"""Posts to Mastodon. Its guard against repeats lasts an hour and can fail, so our own posts are searched too."""

from contextlib import suppress
from urllib.parse import quote

from bot import keys
from bot.platforms.channel import Context
from bot.platforms.fields import from_html, seconds
from bot.platforms.mastodon_api import TOKEN, Mastodon
from bot.platforms.mastodon_posts import Account, Status
from bot.platforms.trouble import CallError, Trouble
from bot.publish import threads
from bot.publish.outbox import Delivery
from bot.publish.poster import Poster, same_words
from store.database import Database
from store.outbox import Part


class MastodonPoster(Poster):
    limit = threads.MASTODON
    refuses_repeats = True  # it does not, but two posts in the same words could not be told apart

    def __init__(self, context: Context) -> None:
        super().__init__(context, "mastodon")
        keys.require(TOKEN, "MASTODON_URL")
        self._api = Mastodon(context.clock)
        self._account: Account | None = None

    def check(self, db: Database) -> str:
        return f"the token is that of @{self._me(afresh=True).acct}"

    def due(self, db: Database, now: int) -> list[Delivery]:
        with suppress(CallError):  # items must be queued, and stopped, while the server is down too
            self.limit = threads.Limit(self._api.instance().configuration.statuses.max_characters)
        return super().due(db, now)

    def send(self, db: Database, part: Part, reply_to: str | None, urgent: bool) -> str:
        # Only the head of a thread, or a correction, belongs in the public timelines.
        public = not reply_to or part.text.startswith("CORRECTION")
        body = {"status": part.text, "in_reply_to_id": reply_to, "visibility": "public" if public else "unlisted"}
        try:
            return str(
                self._api.call("POST", "/api/v1/statuses", Status, json=body, headers={"Idempotency-Key": part.key}).id
            )
        except CallError as error:
            if error.trouble == Trouble.MISSING and reply_to:
                return self.send(db, part, None, urgent)
            raise

    def look_for(self, db: Database, part: Part, since: int | None) -> str | None:
        path, before = f"/api/v1/accounts/{quote(str(self._me().id), safe='')}/statuses", None
        while page := self._api.call("GET", path, list[Status], params={"limit": 40, "max_id": before}):
            for status in page:
                if same_words(from_html(status.content or "")[0], part.text):
                    return str(status.id)
            if not since or (seconds(page[-1].created_at) or 0) < since or page[-1].id == before:
                break
            before = page[-1].id
        return None

    def _me(self, *, afresh: bool = False) -> Account:
        if afresh or not self._account:
            self._account = self._api.call("GET", "/api/v1/accounts/verify_credentials", Account)
        return self._account

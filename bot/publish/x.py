"""Posts to X, and finds out whether a post whose reply was lost is there."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from sqlite_utils import Database

from bot.collect import tweets
from bot.publish.x_thread import split
from bot.settings import Settings
from bot.x_api import Trouble, XApi, XError, out_of_budget

CLOCK_SLACK_S = 300
PAGE = 10
PARENT_TRIES = 3  # X may not show a post to its own reply at once


class XPublisher:
    name = "x"
    split = staticmethod(split)

    def __init__(self, settings: Settings, api: XApi) -> None:
        self._settings, self._api = settings, api
        self._account: str | None = None
        self._parent_misses = 0
        self._resume: dict[tuple[str, int | None], str | None] = {}

    def check_keys(self, db: Database) -> None:
        """Wrong keys should stop the daemon while its operator is there, and not at the first item."""
        with suppress(XError):
            self._me(db)

    def check_budget(self, db: Database, posts: int) -> None:
        """Half a quotation can mislead, so an item waits until it can be paid for whole."""
        budget = self._api.budget
        if budget.available(db) < min(posts * self._settings.x_post_usd, budget.for_posting):
            raise out_of_budget()

    def send(self, db: Database, text: str, reply_to: str | None) -> str:
        """Returns the new post's id. Where X will not have the reply, the post goes out on its own."""
        try:
            price = self._settings.x_post_usd
            reply = self._api.call(db, "create_tweet", price, text=text, in_reply_to_tweet_id=reply_to)
        except XError as error:
            if not reply_to or error.trouble not in (Trouble.REPLY_BARRED, Trouble.PARENT_UNSEEN):
                raise
            self._parent_misses += 1
            if error.trouble == Trouble.PARENT_UNSEEN and self._parent_misses < PARENT_TRIES:
                raise XError(Trouble.LATER, str(error)) from None
            return self.send(db, text, None)
        self._parent_misses = 0
        return _id_in(reply)

    def look_for(self, db: Database, text: str, tried_at: int | None = None) -> str | None:
        """The id of our post with this text: from a try at that time, or else among our latest."""
        account, token = self._me(db), self._resume.pop((text, tried_at), None)
        start = datetime.fromtimestamp(tried_at - CLOCK_SLACK_S, UTC) if tried_at else None
        while True:
            try:
                page, token = self._api.page(
                    db, "get_users_tweets", PAGE * self._settings.x_read_usd, account, user_auth=True,
                    max_results=PAGE, pagination_token=token, start_time=start, tweet_fields="created_at,note_tweet",
                )  # fmt: skip
            except XError as error:
                if error.trouble == Trouble.LATER:  # or a small budget would buy the first page for ever
                    self._resume[text, tried_at] = token
                raise
            found = next((post.id for post in page if _letters(post.text) == _letters(text)), None)
            if found or not token or (page and not start):
                return found

    def _me(self, db: Database) -> str:
        self._account = self._account or _id_in(self._api.call(db, "get_me", self._settings.x_user_usd))
        return self._account


def _id_in(reply: tweets.Tweet) -> str:
    if isinstance(reply.data, tweets.Tweet) and reply.data.id:
        return str(reply.data.id)
    raise XError(Trouble.UNKNOWN, "X's answer has no id")


def _letters(text: str) -> str:
    """X may change the spacing, and put a mention before a reply."""
    return re.sub(r"^(?:@\w+ )+|\W", "", text)

"""Posts to X, and finds out whether a post whose reply was lost is there."""

import re
from datetime import UTC, datetime

from sqlite_utils import Database

from bot.collect import tweets
from bot.publish.x_thread import split
from bot.settings import Settings
from bot.x_api import Trouble, XApi, XError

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

    def look_for(self, db: Database, text: str, tried_at: int) -> str | None:
        """The id of our post with this text, if a try at that time made one."""
        if not self._account:
            self._account = _id_in(self._api.call(db, "get_me", self._settings.x_user_usd))
        token = None
        while True:
            reply = self._api.call(
                db, "get_users_tweets", PAGE * self._settings.x_read_usd, self._account, user_auth=True,
                max_results=PAGE, pagination_token=token, tweet_fields="created_at",
                start_time=datetime.fromtimestamp(tried_at - CLOCK_SLACK_S, UTC),
            )  # fmt: skip
            for post in tweets.posts_in(reply):
                if _letters(post.text) == _letters(text):
                    return post.id
            if not (token := reply.meta and reply.meta.next_token):
                return None


def _id_in(reply: tweets.Tweet) -> str:
    if isinstance(reply.data, tweets.Tweet) and reply.data.id:
        return str(reply.data.id)
    raise XError(Trouble.UNKNOWN, "X's answer has no id")


def _letters(text: str) -> str:
    """X may change the spacing, and put a mention before a reply."""
    return re.sub(r"^(?:@\w+ )+|\W", "", text)

"""Posts to X, and finds out whether a post whose reply was lost is there."""

from datetime import UTC, datetime

from bot.platforms import tweets
from bot.platforms.budget import Use
from bot.platforms.channel import Context
from bot.platforms.trouble import CallError, Trouble
from bot.platforms.x_api import XApi
from bot.publish import threads
from bot.publish.poster import CLOCK_SLACK_S, Poster, same_words
from store.database import Database
from store.outbox import Part

PAGE = 10
PARENT_TRIES = 3  # X may not show a post to its own reply at once


class XPoster(Poster):
    limit = threads.X
    refuses_repeats = True

    def __init__(self, context: Context) -> None:
        super().__init__(context, "x")
        self._api = XApi(context.event, context.settings, context.clock, writes=True)
        self._account: str | None = None
        self._parent_misses = 0
        self._resume: dict[int, str | None] = {}

    def check(self, db: Database) -> str:
        self._account = _id_in(self._api.call(db, "get_me", self.settings.x_user_usd, Use.CORRECTIONS))
        return "the keys are accepted"

    def afford(self, db: Database, posts: int, urgent: bool) -> None:
        self._api.budget.require(db, posts * self.settings.x_post_usd, Use.CORRECTIONS if urgent else Use.NEWS)

    def send(self, db: Database, part: Part, reply_to: str | None, urgent: bool) -> str:
        price, use = self.settings.x_post_usd, Use.CORRECTIONS if urgent else Use.NEWS
        try:
            reply = self._api.call(db, "create_tweet", price, use, text=part.text, in_reply_to_tweet_id=reply_to)
        except CallError as error:
            if error.says("duplicate content"):
                raise CallError(Trouble.DUPLICATE, str(error)) from None
            unseen = error.says("deleted or not visible")
            if not reply_to or not (unseen or error.says("only reply to or quote", "Reply to this conversation")):
                raise
            self._parent_misses += 1
            if unseen and self._parent_misses < PARENT_TRIES:
                raise CallError(Trouble.LATER, str(error)) from None
            return self.send(db, part, None, urgent)
        self._parent_misses = 0
        return _id_in(reply)

    def look_for(self, db: Database, part: Part, since: int | None) -> str | None:
        if not self._account:
            self.check(db)
        token, bounds = self._resume.pop(part.id, None), {}
        if since:
            times = {"start_time": since, "end_time": since + 2 * CLOCK_SLACK_S}
            past = self.context.clock() - CLOCK_SLACK_S  # X refuses a time that is near its present
            bounds = {name: datetime.fromtimestamp(at, UTC) for name, at in times.items() if at <= max(past, since)}
        while True:
            try:
                page, token, _ = self._api.page(
                    db, "get_users_tweets", PAGE * self.settings.x_read_usd, Use.CORRECTIONS, self._account,
                    user_auth=True, max_results=PAGE, pagination_token=token, **bounds,
                    tweet_fields="created_at,note_tweet",
                )  # fmt: skip
            except CallError as error:
                if error.trouble != Trouble.INVALID:  # or a long timeline might never be read to its end
                    self._resume[part.id] = token
                raise
            found = next((post.id for post in page if same_words(post.text, part.text)), None)
            if found or not token or (page and not since):
                return found


def _id_in(reply: tweets.Tweet) -> str:
    if isinstance(reply.data, tweets.Tweet) and reply.data.id:
        return str(reply.data.id)
    raise CallError(Trouble.UNKNOWN, "X's answer has no id")

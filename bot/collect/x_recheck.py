"""Looks X's posts up by id. Each is billed again, so only those that were told of are checked often."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from sqlite_utils import Database

from bot.collect.channel import Context
from bot.collect.recheck import Recheck
from bot.platforms.budget import Use
from bot.platforms.fields import decode
from bot.platforms.x_api import XApi, listed, own_id, posts_of, versions
from store.posts import Post

FIELDS = {
    "tweet_fields": "created_at,author_id,entities,referenced_tweets,note_tweet",
    "expansions": "author_id",
    "user_fields": "created_at,description,public_metrics",
}
GONE = ("/resource-not-found", "/not-authorized-for-resource")  # the second is for a protected or suspended account


class _Problem(Struct):
    resource_id: str = ""
    type: str = ""


class XRecheck(Recheck):
    def __init__(self, context: Context, api: XApi) -> None:
        super().__init__(context, "x", "x")
        self._api = api
        # A small budget must still be able to save up for a whole batch.
        self.batch = max(1, min(100, int(api.budget.most / 10 / max(self.settings.x_read_usd, 1e-9))))

    def look_up(self, db: Database, due: Sequence[Post], now: int, *, urgent: bool) -> tuple[list[Post], list[str]]:
        use, price = Use.OFFICIALS if urgent else Use.RECHECKS, self.settings.x_read_usd
        ids = {own_id(post): post.id for post in due}
        reply = self._api.read(db, "get_tweets", len(ids) * price, use, list(ids))
        problems: list[_Problem] = []
        with suppress(ValueError):
            problems = decode(bytes(reply.errors), list[_Problem])
        gone = [ids[each.resource_id] for each in problems if each.resource_id in ids and each.type.endswith(GONE)]
        if not (edited := [newest for tweet in listed(reply) if (newest := versions(tweet)[-1]) not in ids]):
            return [], gone
        most = len(edited) * (price + self.settings.x_user_usd)
        return posts_of(self._api.read(db, "get_tweets", most, Use.OFFICIALS, edited, **FIELDS)), gone

"""Bluesky's public API, which needs no login: profiles, officials' own feeds, and posts by id."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import Raw, Struct

from bot import keys
from bot.collect.collector import Collector
from bot.collect.recheck import Recheck
from bot.platforms.bluesky_posts import Profile, View, from_view, with_profile
from bot.platforms.channel import Channel, Context
from bot.platforms.http import Server
from bot.platforms.trouble import CallError, Trouble
from bot.times import HOUR
from store.collection import Cursor
from store.database import Database, writing
from store.posts import Post

AT_ONCE = 25  # accounts or posts in one call
PROFILES_KEPT, PROFILE_LIFE_S = 20_000, 6 * HOUR
PROFILE_CALLS = 8  # for one second of the stream, within the limit of 3,000 in five minutes
TIMED_OUT_PAUSE_S = 60
OVERLAP_S = 300  # a post can take a while to be indexed
INDEXED_S = HOUR  # by then, a post that is not found is gone
MOST_PAGES = 30


class _Profiles(Struct):
    profiles: list[Profile]


class _FeedItem(Struct):
    post: Raw
    reason: Raw = Raw()  # a repost, or a pinned post


class _Feed(Struct):
    feed: list[_FeedItem]
    cursor: str | None = None


class _Posts(Struct):
    posts: list[Raw]


def channels(context: Context) -> list[Channel]:
    server = public_api(context)
    officials = [AuthorFeed(context, server, handle) for handle in context.settings.accounts_on("bluesky")]
    return [*officials, BlueskyRecheck(context, server)]


def public_api(context: Context) -> Server:
    return Server("Bluesky", keys.address("BLUESKY_API_URL", "https://public.api.bsky.app") + "/xrpc/", context.clock)


class Profiles:
    """The stream names only ids. A post whose writer cannot be looked up is kept, and the recheck tries again."""

    def __init__(self, context: Context) -> None:
        self._server, self._clock = public_api(context), context.clock
        self._known: dict[str, tuple[float, Profile]] = {}

    def look_up(self, accounts: Sequence[str]) -> list[Profile]:
        found: list[Profile] = []
        try:
            for start in range(0, min(len(accounts), PROFILE_CALLS * AT_ONCE), AT_ONCE):
                params = {"actors": accounts[start : start + AT_ONCE]}
                found += self._server.call("GET", "app.bsky.actor.getProfiles", _Profiles, params=params).profiles
        except CallError as error:
            if "Timeout" in str(error):  # or each second of the stream would wait for another
                self._server.pause.after(CallError(Trouble.LATER, "Bluesky is slow to answer", TIMED_OUT_PAUSE_S))
        return found

    def complete(self, posts: list[Post]) -> list[Post]:
        now, known = self._clock(), self._known
        dids = dict.fromkeys(post.source_id for post in posts)
        for profile in self.look_up([did for did in dids if did not in known or known[did][0] < now - PROFILE_LIFE_S]):
            known.pop(profile.did, None)
            known[profile.did] = now, profile
        completed = [
            with_profile(post, known[post.source_id][1]) if post.source_id in known else post for post in posts
        ]
        while len(known) > PROFILES_KEPT:
            del known[next(iter(known))]
        return completed


class AuthorFeed(Collector):
    """An official's posts. They come this way too, so that they are read while the stream is down or behind."""

    def __init__(self, context: Context, server: Server, handle: str) -> None:
        super().__init__(context, f"bluesky @{handle}", "bluesky")
        self._server, self._handle = server, handle

    def check(self, db: Database) -> str:
        return f"recent posts: {len(self._page(None).feed)}"

    def poll(self, db: Database, now: int) -> None:
        cursor, token, oldest = self.cursor(db, now), None, now
        start = cursor.read_until - OVERLAP_S * bool(cursor.position)
        for _ in range(MOST_PAGES):
            page = self._page(token)
            own = list(_readable([item.post for item in page.feed if not item.reason]))
            self.take(db, [post for post in own if post.at >= start], now)
            token, oldest = page.cursor, own[-1].at if own else oldest
            if self.context.stopping():
                return
            if not token or oldest < start:
                break
        with writing(db):
            if token and oldest > cursor.read_until:
                self.gap(db, cursor.read_until, oldest, "the account has too many posts to read back")
            self.advance(db, Cursor("read", now))

    def _page(self, token: str | None) -> _Feed:
        params = {"actor": self._handle, "limit": 50, "cursor": token}
        return self._server.call("GET", "app.bsky.feed.getAuthorFeed", _Feed, params=params)


class BlueskyRecheck(Recheck):
    """The stream brings deletions, but not those that fall in a gap."""

    batch = AT_ONCE

    def __init__(self, context: Context, server: Server) -> None:
        super().__init__(context, "bluesky", "bluesky")
        self._server = server

    def look_up(self, db: Database, due: Sequence[Post], now: int, *, urgent: bool) -> tuple[list[Post], list[str]]:
        params = {"uris": [post.id for post in due]}
        views = self._server.call("GET", "app.bsky.feed.getPosts", _Posts, params=params).posts
        present = b"".join(views)  # one that is there but cannot be read is not gone
        gone = [post.id for post in due if post.id.encode() not in present and post.at < now - INDEXED_S]
        unknown = {post.id: post for post in due if post.public is None}
        found = [post for post in _readable(views) if post.id in unknown]
        return [post._replace(text=unknown[post.id].text, version=unknown[post.id].version) for post in found], gone


def _readable(views: list[Raw]) -> Iterator[Post]:
    """Anyone can write a record of any shape."""
    for view in views:
        with suppress(ValueError):
            yield from_view(msgspec.json.decode(view, type=View, strict=False))

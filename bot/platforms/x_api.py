"""Calls to X through tweepy, and their bill."""

import logging
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import requests
import tweepy
from requests.utils import get_environ_proxies

from bot import keys
from bot.platforms import tweets
from bot.platforms.budget import Budget, Use
from bot.platforms.http import NO_ANSWER, Bounded, Pause, no_answer, refusal
from bot.platforms.trouble import LONGEST_WAIT_S, CallError, Trouble
from bot.settings import Settings
from store.database import Database
from store.posts import Post

HOST = "https://api.twitter.com"  # fixed in tweepy
READ_KEYS = ("X_BEARER_TOKEN",)
WRITE_KEYS = ("X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_TOKEN_SECRET")

for _name in ("tweepy", "oauthlib", "requests_oauthlib"):
    logging.getLogger(_name).setLevel(logging.INFO)  # at DEBUG they log the keys


class Page(NamedTuple):
    posts: list[Post]  # newest first
    token: str | None  # of the next page
    unreadable: int


class XApi:
    """One thread's way to X, to read or to write. Its calls raise CallError."""

    def __init__(self, event: int, settings: Settings, clock: Callable[[], float], *, writes: bool) -> None:
        self.settings, self.budget, self._clock = settings, Budget(event, settings, clock), clock
        self._keys = WRITE_KEYS if writes else READ_KEYS
        self._client = tweepy.Client(*[None] * writes, *keys.require(*self._keys), return_type=requests.Response)
        self._client.session.mount(HOST, _Redirect(keys.address("X_API_URL", HOST)))
        self._client.session.auth = lambda request: request  # or a login in ~/.netrc would replace the bearer token
        self._pauses: dict[str, Pause] = defaultdict(lambda: Pause(clock))

    def call(self, db: Database, method: str, usd: float, use: Use, *args: object, **params: object) -> tweets.Tweet:
        """Call one of tweepy's methods. It is paid for unless it surely failed."""
        self._pauses[method].respect()
        self.budget.pay(db, usd, use)
        try:
            return tweets.decode(getattr(self._client, method)(*args, **params).content.decode())
        except _Refusal as refused:
            self.budget.adjust(db, -usd)
            error = refusal("X", refused.response, self._clock(), ", ".join(self._keys))
            if refused.response.status_code == 402 or error.says("usage-capped", "SpendCapReached"):
                error = CallError(Trouble.ACCOUNT, "the X account is out of credit or at its cap", LONGEST_WAIT_S)
            raise self._pauses[method].after(error) from None
        except NO_ANSWER as failure:
            error = no_answer("X", failure)
            if error.trouble == Trouble.LATER:
                self.budget.adjust(db, -usd)
            raise error from None

    def read(
        self, db: Database, method: str, most_usd: float, use: Use, *args: object, **params: object
    ) -> tweets.Tweet:
        """A call that is billed by the posts and authors that it returns."""
        reply = self.call(db, method, most_usd, use, *args, **params)
        users = reply.includes.users if reply.includes else []
        cost = len(listed(reply)) * self.settings.x_read_usd + len(users) * self.settings.x_user_usd
        self.budget.adjust(db, cost - most_usd)
        return reply

    def page(self, db: Database, method: str, most_usd: float, use: Use, *args: object, **params: object) -> Page:
        reply = self.read(db, method, most_usd, use, *args, **params)
        if not reply.meta:  # it must not pass for the last page
            raise CallError(Trouble.UNKNOWN, "X sent errors in place of a page")
        posts = sorted(posts_of(reply), key=lambda post: (len(own_id(post)), own_id(post)), reverse=True)
        return Page(posts, reply.meta.next_token, len(listed(reply)) - len(posts))


def listed(reply: tweets.Tweet) -> list[tweets.Tweet]:
    return reply.data if isinstance(reply.data, list) else []


def versions(tweet: tweets.Tweet) -> list[str]:
    """Each edit has an id of its own. The oldest comes first."""
    return list(map(str, tweet.edit_history_tweet_ids or tweet.edit_history_post_ids or [str(tweet.id)]))


def posts_of(reply: tweets.Tweet) -> list[Post]:
    """Those that can be read. An edited post keeps the id of its first version."""
    posts = []
    for tweet in listed(reply):
        try:
            [post] = tweets.posts_in(tweets.Tweet(data=[tweet], includes=reply.includes))
        except ValueError:
            continue
        first = versions(tweet)[0]
        posts.append(post if first == post.id else post._replace(id=first, version=post.id))
    return posts


def own_id(post: Post) -> str:
    return post.version or post.id


class _Refusal(Exception):
    """In place of tweepy's errors, which crash on a body that is not of X's shape."""

    def __init__(self, response: requests.Response) -> None:
        self.response = response


class _Redirect(Bounded):
    """Gives tweepy another host. It acts after signing, so a proxy can pass the call on."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self._base = base

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        request.url = self._base + str(request.url).removeprefix(HOST)
        response = super().send(request, *args, **options | {"proxies": get_environ_proxies(request.url)})
        if response.status_code >= 300:
            raise _Refusal(response)
        return response

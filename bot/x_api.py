"""Calls to X through tweepy: the keys, a time-out, the bill, and what each refusal means."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any
from urllib.parse import urlsplit

import requests
import tweepy
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies
from sqlite_utils import Database
from urllib3.exceptions import MaxRetryError

from bot.budget import Budget
from bot.collect import tweets
from bot.settings import Settings
from bot.text.plain import one_line
from store.errors import CalmwireError
from store.posts import Post

HOST = "https://api.twitter.com"  # fixed in tweepy
TIMEOUT_S = 20
LONGEST_WAIT_S = 15 * 60  # X's rate windows are this long, so a later reset means that a clock is wrong
READ_KEYS = ("X_BEARER_TOKEN",)
WRITE_KEYS = ("X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_TOKEN_SECRET")

for _name in ("tweepy", "oauthlib", "requests_oauthlib"):
    logging.getLogger(_name).setLevel(logging.INFO)  # at DEBUG they log the keys


class Trouble(Enum):
    LATER = auto()  # the call was not carried out, and may be made again
    UNKNOWN = auto()  # it may have been carried out
    STALE_CURSOR = auto()
    DUPLICATE = auto()
    REPLY_BARRED = auto()
    PARENT_UNSEEN = auto()
    INVALID = auto()  # this request will never be taken
    REFUSED = auto()  # the cause may lie with the request or with the account


class XError(Exception):
    def __init__(self, trouble: Trouble, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.trouble, self.wait = trouble, wait


def out_of_budget() -> XError:
    return XError(Trouble.LATER, "the daily budget is spent for now")


class XApi:
    """One event's way to X. Raises XError, or CalmwireError where only the operator can help."""

    def __init__(self, settings: Settings, budget: Budget, clock: Callable[[], float]) -> None:
        self._settings, self.budget, self._clock = settings, budget, clock
        self._client = tweepy.Client(*map(_setting, READ_KEYS + WRITE_KEYS), return_type=requests.Response)
        session = self._client.session
        session.mount(HOST, _Redirect(_base_url()))
        session.auth = lambda request: request  # or a login in ~/.netrc would replace the bearer token
        self._pauses: dict[str, tuple[float, XError]] = {}

    def call(self, db: Database, method: str, usd: float, *args: object, **params: object) -> tweets.Tweet:
        """Call one of tweepy's methods. It is paid for unless it surely failed."""
        until, cause = self._pauses.get(method, (0, None))
        if cause and self._clock() < until:
            raise cause
        if self.budget.available(db) < usd:
            raise out_of_budget()
        self.budget.charge(db, usd)
        try:
            return tweets.decode(getattr(self._client, method)(*args, **params).content.decode())
        except _Refusal as refusal:
            self.budget.charge(db, -usd)
            error = self._meaning(refusal, READ_KEYS if method.startswith("search") else WRITE_KEYS)
            if error.wait:
                self._pauses[method] = self._clock() + error.wait, error
            raise error from None
        except (requests.RequestException, ValueError) as failure:
            if failure.args and isinstance(failure.args[0], MaxRetryError):  # it never connected
                self.budget.charge(db, -usd)
            # Only the kind of failure is told, as its text may quote a header.
            raise XError(Trouble.UNKNOWN, f"X gave no usable answer ({type(failure).__name__})") from None

    def page(
        self, db: Database, method: str, most_usd: float, *args: object, **params: object
    ) -> tuple[list[Post], str | None]:
        """A page of posts, newest first, and the next page's token. It is billed by its length."""
        reply = self.call(db, method, most_usd, *args, **params)
        data = reply.data if isinstance(reply.data, list) else []
        users = reply.includes.users if reply.includes else []
        cost = len(data) * self._settings.x_read_usd + len(users) * self._settings.x_user_usd
        self.budget.charge(db, cost - most_usd)
        try:
            page = tweets.posts_in(reply)
        except ValueError as error:
            raise XError(Trouble.UNKNOWN, f"X sent a page that cannot be read: {error}") from None
        if not reply.meta:  # it must not pass for the last page
            raise XError(Trouble.UNKNOWN, "X sent errors in place of a page")
        return sorted(page, key=lambda post: (len(post.id), post.id), reverse=True), reply.meta.next_token

    def _meaning(self, refusal: "_Refusal", keys: tuple[str, ...]) -> XError:
        response, status, body = refusal.response, refusal.response.status_code, refusal.body
        if status == 401:
            raise CalmwireError(f"X refused the keys. Check {', '.join(keys)} in the environment or .env.")
        if status == 402 or "usage-capped" in body or "SpendCapReached" in body:
            return XError(Trouble.LATER, "the X account is out of credit or at its cap", LONGEST_WAIT_S)
        if status == 429:
            reset = response.headers.get("x-rate-limit-reset", "")
            wait = int(reset) - self._clock() + 1 if reset.isdecimal() else 60
            return XError(Trouble.LATER, "X's rate limit was reached", min(max(wait, 1), LONGEST_WAIT_S))
        if status >= 500:
            return XError(Trouble.UNKNOWN, f"X is unavailable (HTTP {status})")
        otherwise = Trouble.INVALID if status == 400 else Trouble.REFUSED
        trouble = next((kind for phrase, kind in _PHRASES.items() if phrase in body), otherwise)
        return XError(trouble, f"X refused the request (HTTP {status}): {_detail(response)}")


def require_keys(name: str, settings: Settings) -> None:
    needed = READ_KEYS * ("x" in settings.collect) + WRITE_KEYS * ("x" in settings.publish)
    if missing := [key for key in needed if not _setting(key)]:
        raise CalmwireError(f"The event {name!r} needs {', '.join(missing)}. Set each in the environment or .env.")
    if broken := [key for key in needed if not all("!" <= c <= "~" for c in _setting(key))]:
        raise CalmwireError(f"{broken[0]} holds a space, a curly quote or the like. Paste the key again.")


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def _base_url() -> str:
    url = _setting("X_API_URL").rstrip("/") or HOST
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    raise CalmwireError("X_API_URL must be an address like http://127.0.0.1:8080. Leave it unset to reach X itself.")


_PHRASES = {
    "must be a tweet id created after": Trouble.STALE_CURSOR,
    "duplicate content": Trouble.DUPLICATE,
    "only reply to or quote": Trouble.REPLY_BARRED,
    "Reply to this conversation": Trouble.REPLY_BARRED,
    "deleted or not visible": Trouble.PARENT_UNSEEN,
}


def _detail(response: requests.Response) -> str:
    try:
        problem = response.json()
        detail = str((problem.get("errors") or [{}])[0].get("message") or problem["detail"])
    except (ValueError, LookupError, AttributeError, TypeError):
        detail = response.reason
    for key in filter(None, map(_setting, READ_KEYS + WRITE_KEYS)):  # a proxy may quote what it was sent
        detail = detail.replace(key, "[key]")
    return one_line(detail.encode(errors="replace").decode())[:200].rstrip(".")


class _Refusal(Exception):
    """In place of tweepy's errors, which crash on a body that is not of X's shape."""

    def __init__(self, response: requests.Response) -> None:
        self.response, self.body = response, response.text


class _Redirect(HTTPAdapter):
    """Gives tweepy a time-out and another host. It acts after signing, so a proxy can pass the call on."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self._base = base

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        request.url = self._base + str(request.url).removeprefix(HOST)
        options |= {"timeout": TIMEOUT_S, "proxies": get_environ_proxies(request.url)}
        response = super().send(request, *args, **options)
        if response.status_code >= 300:
            raise _Refusal(response)
        return response

"""Calls to X through tweepy: the keys, a time-out, the bill, and what each refusal means."""

import logging
import os
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

import requests
import tweepy
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies
from sqlite_utils import Database
from urllib3.exceptions import MaxRetryError

from bot.budget import Budget
from bot.collect import tweets
from bot.settings import Settings
from store.errors import CalmwireError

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
    REFUSED = auto()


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
        keys = [os.environ.get(name, "").strip() for name in READ_KEYS + WRITE_KEYS]
        self._client = tweepy.Client(*keys, return_type=requests.Response)
        self._client.session.mount(HOST, _Redirect(os.environ.get("X_API_URL", "").strip().rstrip("/") or HOST))
        self._pauses: dict[str, tuple[float, XError]] = {}

    def call(self, db: Database, method: str, most_usd: float, *args: object, **params: object) -> tweets.Tweet:
        """Call one of tweepy's methods, which can cost `most_usd` at most."""
        until, cause = self._pauses.get(method, (0, None))
        if cause and self._clock() < until:
            raise cause
        if self.budget.available(db) < most_usd:
            raise out_of_budget()
        self.budget.charge(db, most_usd)
        try:
            reply = tweets.decode(getattr(self._client, method)(*args, **params).content.decode())
        except tweepy.HTTPException as refusal:
            self.budget.charge(db, -most_usd)
            error = self._meaning(refusal.response, READ_KEYS if method.startswith("search") else WRITE_KEYS)
            self._pauses[method] = self._clock() + error.wait, error
            raise error from None
        except (requests.RequestException, ValueError) as failure:
            if failure.args and isinstance(failure.args[0], MaxRetryError):  # it never connected
                self.budget.charge(db, -most_usd)
            # Only the kind of failure is told, as its text may quote a header.
            raise XError(Trouble.UNKNOWN, f"X gave no usable answer ({type(failure).__name__})") from None
        if not isinstance(reply.data, tweets.Tweet):  # a list, which is billed by its length
            users = len(reply.includes.users) if reply.includes else 0
            cost = len(reply.data or ()) * self._settings.x_read_usd + users * self._settings.x_user_usd
            self.budget.charge(db, cost - most_usd)
        return reply

    def _meaning(self, response: requests.Response, keys: tuple[str, ...]) -> XError:
        status, body = response.status_code, response.text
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
        trouble = next((kind for phrase, kind in _PHRASES.items() if phrase in body), Trouble.REFUSED)
        return XError(trouble, f"X refused the request (HTTP {status}): {_detail(response)}")


def require_keys(name: str, settings: Settings) -> None:
    needed = READ_KEYS * ("x" in settings.collect) + WRITE_KEYS * ("x" in settings.publish)
    if missing := [key for key in needed if not os.environ.get(key, "").strip()]:
        raise CalmwireError(f"The event {name!r} needs {', '.join(missing)}. Set each in the environment or .env.")
    if broken := [key for key in needed if not all("!" <= c <= "~" for c in os.environ[key].strip())]:
        raise CalmwireError(f"{broken[0]} holds a space, a curly quote or the like. Paste the key again.")
    if not (os.environ.get("X_API_URL", "").strip() or HOST).startswith(("http://", "https://")):
        raise CalmwireError("X_API_URL must start with http:// or https://. Leave it unset to reach X itself.")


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
        return str((problem.get("errors") or [{}])[0].get("message") or problem["detail"])[:200]
    except (ValueError, LookupError, AttributeError):
        return response.reason


class _Redirect(HTTPAdapter):
    """Gives tweepy a time-out and another host. It acts after signing, so a proxy can pass the call on."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self._base = base

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        request.url = self._base + str(request.url).removeprefix(HOST)
        options |= {"timeout": TIMEOUT_S, "proxies": get_environ_proxies(request.url)}
        return super().send(request, *args, **options)

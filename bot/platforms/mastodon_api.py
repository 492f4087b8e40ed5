"""Calls to one Mastodon server, and what it says of itself."""

from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct, field

from bot import keys
from bot.platforms.http import Server
from bot.platforms.trouble import CallError, Trouble
from bot.times import HOUR

T = TypeVar("T")
TOKEN = "MASTODON_ACCESS_TOKEN"
INSTANCE_LIFE_S = HOUR


class _Statuses(Struct):
    max_characters: int = 500


class _Access(Struct):
    hashtag_feeds: dict[str, str] = {}


class _Configuration(Struct):
    statuses: _Statuses = field(default_factory=_Statuses)
    timelines_access: _Access = field(default_factory=_Access)


class Instance(Struct):
    domain: str | None = None
    configuration: _Configuration = field(default_factory=_Configuration)


class Mastodon:
    def __init__(self, clock: Callable[[], float]) -> None:
        # A token is for one server, and must not go to the default one by mistake.
        self._token = keys.require(TOKEN, "MASTODON_URL")[0] if keys.get(TOKEN) else ""
        base = keys.address("MASTODON_URL", "https://mastodon.social")
        self.host = urlsplit(base).netloc.rpartition("@")[2]
        self._server, self._clock = Server("Mastodon", base, clock, TOKEN), clock
        self._instance, self._asked_at = Instance(), float("-inf")

    def call(self, method: str, path: str, shape: type[T], **options: Any) -> T:
        return self._server.call(method, path, shape, self._token, **options)

    def instance(self) -> Instance:
        if self._clock() - self._asked_at > INSTANCE_LIFE_S:
            try:
                self._instance = self.call("GET", "/api/v2/instance", Instance)
            except CallError as error:
                if error.trouble != Trouble.MISSING:  # older servers, and other software, lack it
                    raise
            self._asked_at = self._clock()
        return self._instance

    def require_open_tags(self) -> None:
        """A server that has closed its tag timelines answers as if they were empty."""
        access = set(self.instance().configuration.timelines_access.hashtag_feeds.values())
        if access - {"public", "authenticated" if self._token else "public"}:
            remedy = "Set MASTODON_URL to another server" if "disabled" in access else f"Set {TOKEN}"
            raise CallError(Trouble.ACCOUNT, f"{self.host} does not show all its tag timelines to us. {remedy}")

"""An event's settings. See docs/settings.md."""

import json
import re
from dataclasses import asdict, dataclass, fields, replace
from datetime import tzinfo
from enum import StrEnum
from zoneinfo import ZoneInfo

from bot.times import DAY, HOUR
from store.errors import CalmwireError
from store.posts import Post

Method = StrEnum("Method", ["pooled", "msem", "em", "voting", "sums", "truthfinder"])
Mood = StrEnum("Mood", ["learned", "lexicon", "vader"])
Similarity = StrEnum("Similarity", ["tfidf", "jaccard"])
_ACCOUNTS = {  # no name fits two platforms, so nobody can pass for an official of another
    "x": re.compile(r"\w+"),
    "bluesky": re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+|did:[a-z]+:[\w.:%-]+"),
    "mastodon": re.compile(r"[\w.-]+@[\w.:-]+"),
    "rss": re.compile(r"https?://[\w-]+(?:\.[\w-]+)*(?::\d{1,5})?(?:[/?]\S*)?"),
}


@dataclass(frozen=True)
class Settings:
    """Durations and times are in seconds. Accounts are as `account` gives them."""

    keywords: tuple[str, ...] = ()
    collect: tuple[str, ...] = ("x",)
    publish: tuple[str, ...] = ()
    review: bool = True
    official: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    timezone: str = "UTC"
    poll: int = 60
    window: int = 6 * HOUR
    digest_every: int = 600
    since: int = 0
    retention: int = 0  # for ever
    recheck: int = DAY
    places: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    mute: tuple[str, ...] = ()
    method: str = Method.pooled
    mood: str = Mood.learned
    similarity: str = Similarity.tfidf
    daily_budget_usd: float = 20
    x_read_usd: float = 0.005
    x_user_usd: float = 0.01
    x_post_usd: float = 0.015
    # From the command line only
    paper: bool = False
    once: bool = False

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.timezone)

    def is_official(self, post: Post) -> bool:
        return bool(self.official) and post.attested and any(name in self.official for name in post.accounts)

    def accounts_on(self, platform: str) -> list[str]:
        """Its officials."""
        return [name for name in self.official if platform_of(name) == platform]

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def override(self, method: str | None, mood: str | None, similarity: str | None, paper: bool) -> "Settings":
        if paper and (method or mood or similarity):
            raise CalmwireError("--paper sets the method, mood and similarity itself. Leave those options out.")
        if paper:
            return replace(self, method=Method.msem, mood=Mood.lexicon, similarity=Similarity.jaccard, paper=True)
        return replace(
            self, method=method or self.method, mood=mood or self.mood, similarity=similarity or self.similarity
        )


def account(typed: str) -> str:
    """A handle in lower case and without its @, or a feed's address."""
    return typed if "://" in typed else typed.removeprefix("@").lower()


def platform_of(name: str) -> str | None:
    return next((platform for platform, form in _ACCOUNTS.items() if form.fullmatch(name)), None)


def recorded(text: str | None) -> Settings:
    """The settings that were stored with an analysis, as JSON."""
    stored = json.loads(text or "{}")
    return Settings(**{field.name: stored[field.name] for field in fields(Settings) if field.name in stored})

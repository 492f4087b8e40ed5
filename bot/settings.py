"""An event's settings, and the file that holds them. See docs/settings.md."""

import json
import re
import tomllib
from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, date, datetime, tzinfo
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from bot import keys
from bot.files import read_text
from bot.times import DAY, HOUR, MINUTE
from store.database import path_from
from store.errors import CalmwireError
from store.posts import Post

Method = StrEnum("Method", ["pooled", "msem", "em", "voting", "sums", "truthfinder"])
Mood = StrEnum("Mood", ["learned", "lexicon", "vader"])
Similarity = StrEnum("Similarity", ["tfidf", "jaccard"])
PLATFORMS = ("x", "bluesky", "mastodon", "rss")
DESTINATIONS = ("x", "bluesky", "mastodon", "apprise")
MIN_BUDGET_USD = 1  # any less cannot pay for X's smallest page out of the quarter that may go at once
MAX_DURATION_DAYS = 3650
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY}
_KEY_IN_ADDRESS = re.compile(r"[?&][\w-]*(?:key|token|secret|password|auth)=(?!\{CALMWIRE_\w*KEY})", re.IGNORECASE)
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


def config_path() -> Path:
    return path_from("CALMWIRE_CONFIG", "calmwire.toml")


def load() -> dict[str, Settings]:
    """Every configured event, by name."""
    return parse(read_text(config_path()))


def parse(text: str) -> dict[str, Settings]:
    path = config_path()
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CalmwireError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    events = document.pop("events", {})
    if document or not isinstance(events, dict) or not all(isinstance(e, dict) for e in events.values()):
        stray = f"`{next(iter(document))}`" if document else "a setting"
        raise CalmwireError(f"In {path}, {stray} is outside any event. Put it under a line like [events.flood].")
    return {name: _event(table, f"In {path}, event {name}:") for name, table in events.items()}


def _event(table: dict[str, Any], where: str) -> Settings:
    known = [field.name for field in fields(Settings) if field.name not in ("paper", "once")]
    values: dict[str, Any] = {}
    for key in sorted(table, key=lambda key: key != "timezone"):  # `since` is read in that zone
        if key not in known:
            guess = get_close_matches(key.lower(), known, 1)
            remedy = f"Did you mean `{guess[0]}`?" if guess else f"The settings are {', '.join(known)}."
            raise CalmwireError(f"{where} there is no setting `{key}`. {remedy}")
        try:
            values[key] = _value(key, table[key], values.get("timezone", "UTC"))
        except ValueError as error:
            given = json.dumps(table[key], default=str, ensure_ascii=False)
            raise CalmwireError(f"{where} `{key}` is {given}, but must be {error}.") from None
    if not values.get("keywords"):
        raise CalmwireError(f'{where} it has no keywords. Add a line like keywords = ["river flood"].')
    return _completed(Settings(**values), "collect" in values, where)


def _completed(settings: Settings, collect_is_given: bool, where: str) -> Settings:
    """Checks the settings against each other, and says where to collect if they do not."""
    named = {platform_of(name) for name in settings.official + settings.feeds}
    if not collect_is_given:
        wanted = named - {"x"} | {"x" if keys.get("X_BEARER_TOKEN") else "bluesky"}
        settings = replace(settings, collect=tuple(platform for platform in PLATFORMS if platform in wanted))
    if "rss" in named - set(settings.collect):
        settings = replace(settings, collect=(*settings.collect, "rss"))
    if "rss" in set(settings.collect) - named:
        raise CalmwireError(
            f'{where} it collects "rss" but names no feed. Put one\'s address in `official` or `feeds`.'
        )
    if any(_KEY_IN_ADDRESS.search(url) for url in settings.official + settings.feeds):
        remedy = "Write {CALMWIRE_FEED_KEY} in its place, and set that in the environment or .env."
        raise CalmwireError(f"{where} a feed's address holds a key, which would be stored and shown. {remedy}")
    if 0 < settings.retention < settings.window:
        raise CalmwireError(f"{where} `retention` is shorter than `window`. Lengthen the one or shorten the other.")
    return settings


def _value(key: str, value: object, timezone: str) -> object:
    """The checked value. A ValueError says what it must be."""
    match key:
        case "keywords":
            _require(all(re.search(r"\w|[^\x00-\x7f]", text) for text in _texts(value)), "words, and not signs alone")
            return _texts(value)
        case "places" | "exclude":
            return _texts(value)
        case "official" | "mute":
            names = tuple(dict.fromkeys(map(account, _texts(value))))
            examples = '["@CountyOEM", "@county.bsky.social", "@county@mastodon.social", "https://example.org/feed"]'
            _require(all(map(platform_of, names)), f"accounts or feeds, like {examples}")
            return names
        case "feeds":
            _require(
                all(platform_of(url) == "rss" for url in _texts(value)), 'addresses, like ["https://example.org/rss"]'
            )
            return _texts(value)
        case "collect" | "publish":
            choices = PLATFORMS if key == "collect" else DESTINATIONS
            return tuple(dict.fromkeys(_choice(text, choices) for text in _texts(value)))
        case "method" | "mood" | "similarity":
            return _choice(value, tuple({"method": Method, "mood": Mood, "similarity": Similarity}[key]))
        case "poll" | "window" | "digest_every" | "retention" | "recheck":
            return duration(value)
        case "since":
            return moment(value, ZoneInfo(timezone))
        case "timezone":
            return zone_name(value)
        case "review":
            _require(isinstance(value, bool), "true or false, without quotes")
        case _:
            least = MIN_BUDGET_USD if key == "daily_budget_usd" else 0
            is_amount = type(value) in (int, float) and least <= float(str(value)) < 1e9
            _require(is_amount, f"a number of dollars, {least} or more, without quotes")
    return value


def zone_name(value: object) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    _require(str(value).strip().lower() in zones, 'a time zone, like "America/Chicago"')
    return zones[str(value).strip().lower()]


def duration(value: object) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([smhd])", str(value).strip().lower())
    seconds = round(float(match[1]) * _SECONDS[match[2]]) if match else 0
    _require(0 < seconds <= MAX_DURATION_DAYS * DAY, f'a duration from "1s" to "{MAX_DURATION_DAYS}d", like "10m"')
    return seconds


def spell(seconds: int) -> str:
    """A duration as it would be typed."""
    return next(f"{seconds // size}{unit}" for unit, size in reversed(_SECONDS.items()) if not seconds % size)


def moment(value: object, zone: tzinfo = UTC) -> int:
    """An ISO 8601 date or time. Without an offset it is read in `zone`."""
    try:
        time = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else str(value).strip())
    except ValueError:
        raise ValueError('a date or time, like "2027-01-02" or "2027-01-02 14:30"') from None
    return int((time if time.tzinfo else time.replace(tzinfo=zone)).timestamp())


def _texts(value: object) -> tuple[str, ...]:
    if isinstance(value, list) and all(isinstance(text, str) and text.strip() for text in value):
        return tuple(text.strip() for text in value)
    raise ValueError('a list of texts in brackets, like ["one", "two"]')


def _choice(value: object, choices: tuple[str, ...]) -> str:
    chosen = str(value).strip().lower()
    _require(chosen in choices, " or ".join(f'"{choice}"' for choice in choices))
    return chosen


def _require(condition: bool, expectation: str) -> None:
    if not condition:
        raise ValueError(expectation)

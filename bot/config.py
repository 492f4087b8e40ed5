"""Reads calmwire.toml, and says what is wrong in it."""

import json
import re
import tomllib
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bot import keys
from bot.files import read_text
from bot.settings import Method, Mood, Settings, Similarity, account, platform_of
from bot.times import duration, moment, zone_name
from store.database import path_from
from store.errors import CalmwireError

PLATFORMS = ("x", "bluesky", "mastodon", "rss")
DESTINATIONS = ("x", "bluesky", "mastodon", "apprise")
MIN_BUDGET_USD = 1  # any less cannot pay for X's smallest page out of the quarter that may go at once
_KEY_IN_ADDRESS = re.compile(r"[?&][\w-]*(?:key|token|secret|password|auth)=(?!\{CALMWIRE_\w*KEY})", re.IGNORECASE)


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

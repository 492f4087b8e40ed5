"""How requests, concerns and forecasts look."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import tzinfo
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from bot.insight.requests import Entry
from bot.settings import spell
from cli.output import clock, text
from cli.views import quoted, section
from store.claims import Shown
from store.flags import State

if TYPE_CHECKING:
    from bot.insight.concerns import Concern, Concerns
    from bot.insight.forecast import Expected, Forecast

QUESTIONS_LISTED, GRIEVANCES_LISTED, TOPICS_LISTED = 4, 4, 5


def entry(entry: Entry, zone: tzinfo) -> Iterator[list[Text]]:
    """A row for each distinct call, since marking the entry marks them all."""
    is_call = entry.intent == "request"
    kind = text(
        entry.intent if entry.state == State.OPEN else entry.state,
        "bold red" if is_call and entry.state == State.OPEN else "",
    )
    listed = entry.calls if is_call else entry.calls[:QUESTIONS_LISTED]
    for n, post in enumerate(listed):
        words = Text.assemble(text(f"@{post.writer}:", "dim"), " ", text(post.words))
        if post is listed[-1] and len(entry.posts) > len(listed):
            words.append(f" ({len(entry.posts):,} posts in all)", "dim")
        yield [
            text(entry.claim, "dim" if n else ""),
            text("also", "dim") if n else kind,
            text(clock(post.written_at, zone)),
            words,
        ]


def concerns(result: Concerns, zone: tzinfo) -> RenderableType:
    first, last = result.posts[-1].at, result.posts[0].at
    span = f", {clock(first, zone)} to {clock(last, zone)}" if first else ""
    lines: list[RenderableType] = [
        text(f"Complaints: {result.complaints:,} of {len(result.posts):,} posts by the public{span}.")
    ]
    if result.complaints and not result.concerns:
        lines.append(text("None names a listed service or place. Add your own to words.toml."))
    lines += [line for each in result.concerns for line in concern(each, zone)]
    topics = [text(f"{', '.join(each.terms)} ({each.complaints:,})") for each in result.topics if each.terms]
    return Group(*lines, *section("Topics among all complaints", topics[:TOPICS_LISTED]))


def concern(one: Concern, zone: tzinfo) -> list[RenderableType]:
    title = f"{one.concept}: {one.complaints:,} of {one.posts:,} posts complain"
    return section(title, [*_reasons(one), *(quoted(post, zone) for post in one.examples)])


def _reasons(concern: Concern) -> Iterator[Text]:
    if listed := concern.grievances[:GRIEVANCES_LISTED]:
        each = (f"{one.hotword} ({one.complaints:,}{', beyond chance' * one.linked})" for one in listed)
        yield text(f"For: {'; '.join(each)}", "magenta")
    if concern.key_terms:
        yield text(f"Key terms: {', '.join(concern.key_terms)}")


def forecast(whole: Forecast, zone: tzinfo) -> RenderableType:
    until = clock(whole.ahead[0].start, zone)
    ahead = [text(f"From {clock(each.start, zone)}: {_expected(each)}") for each in whole.ahead]
    return Group(
        text(f"Posts every {spell(whole.step)}, up to {until}: {_seen(whole, len(whole.seen))}"),
        text(f"Growth: {_growth(whole)}"),
        *section("Expected, with the likely range", ahead),
    )


def claim_forecast(shown: Shown, forecast: Forecast) -> list[Text]:
    return list(
        map(
            text,
            (shown.claim.id, _seen(forecast, 4), _growth(forecast), _expected(forecast.ahead[0]), shown.post.words),
        )
    )


def _seen(forecast: Forecast, intervals: int) -> str:
    return " ".join("gap" if posts is None else str(posts) for posts in list(forecast.seen.values())[-intervals:])


def _growth(forecast: Forecast) -> str:
    return "-" if forecast.growth is None else f"{forecast.growth - 1:+.0%}"


def _expected(each: Expected) -> str:
    return f"{each.posts:,} ({each.low:,} to {each.high:,})"

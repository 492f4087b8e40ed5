"""What people complain about."""

from collections.abc import Iterator
from datetime import tzinfo

from rich.console import Group, RenderableType
from rich.text import Text

from bot.insight.concerns import Concern, Concerns
from cli.output import clock, text
from cli.views.parts import quoted, section

GRIEVANCES_LISTED, TOPICS_LISTED = 4, 5


def overview(result: Concerns, zone: tzinfo) -> RenderableType:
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

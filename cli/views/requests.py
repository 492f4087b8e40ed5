"""Calls for help and open questions."""

from collections.abc import Iterator
from datetime import tzinfo

from rich.text import Text

from bot.insight.requests import Entry
from cli.output import clock, text
from store.flags import State

QUESTIONS_LISTED = 4


def rows(entry: Entry, zone: tzinfo) -> Iterator[list[Text]]:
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

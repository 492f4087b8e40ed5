"""Options that several commands share, and reading what was typed for them."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Annotated, TypeVar

import typer

from bot import times
from bot.settings import Mood, Similarity
from store.errors import CalmwireError
from store.posts import END_OF_TIME

T = TypeVar("T")

From = Annotated[str | None, typer.Option("--from", metavar="TIME", help="Leave out what is earlier.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Leave out this time, and what is later.")]
Search = Annotated[str, typer.Option(metavar="WORDS", help="A post must have all these words.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Top = Annotated[int, typer.Option(min=1, callback=lambda top: min(top, 10**9), metavar="N", help="How many to list.")]
All = Annotated[bool, typer.Option("--all", help="List them all.")]
ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim's id, from `claims` or a digest.")]
MoodOption = Annotated[
    Mood | None, typer.Option(help="What tells feeling from report. Default: learned.", case_sensitive=False)
]
SimilarityOption = Annotated[
    Similarity | None, typer.Option(help="What groups posts. Default: tfidf.", case_sensitive=False)
]


def parsed(option: str, typed: str, parse: Callable[[str], T]) -> T:
    """`parse` raises a ValueError that says what the value must be, as those of the settings do."""
    try:
        return parse(typed)
    except ValueError as error:
        raise CalmwireError(f"{option} is {typed!r}, but must be {error}.") from None


def time_of(option: str, typed: str, zone: tzinfo) -> int:
    return parsed(option, typed, lambda text: times.moment(text, zone))


def time_range(start: str | None, until: str | None, zone: tzinfo) -> tuple[int, int]:
    first = -END_OF_TIME if start is None else time_of("--from", start, zone)
    end = END_OF_TIME if until is None else time_of("--until", until, zone)
    if first >= end:
        raise CalmwireError("--from is not before --until. Swap them, or widen the stretch.")
    return first, end


def claim_id(typed: str) -> int:
    number = typed.removeprefix("#")  # as digests print it
    if not (number.isdecimal() and len(number) < 19):
        raise CalmwireError(f"{typed!r} is not a claim's id. `calmwire claims` lists the ids.")
    return int(number)

"""`posts`, and `restore` for those that were set aside."""

from collections.abc import Iterable
from datetime import tzinfo
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated

import typer

import store.posts
from cli import shapes
from cli.events import EventName, open_event, read_event
from cli.options import All, From, Json, Search, Top, Until, time_range
from cli.output import clock, note, print_json_array, print_table
from cli.views.parts import taken_up
from store.posts import Choice, Post

Intent = StrEnum("Intent", ["request", "question", "sentiment", "announcement"])


def posts(
    search: Search = "",
    from_: From = None,
    until: Until = None,
    intent: Annotated[Intent | None, typer.Option(help="Only posts with this intent.", case_sensitive=False)] = None,
    set_aside: Annotated[bool, typer.Option("--set-aside", help="Only figurative posts, with the reason.")] = False,
    top: Top = 20,
    all_: All = False,
    event: EventName = None,
    json: Json = False,
) -> None:
    """List the latest stored posts, or search them.

    Example: calmwire posts --search "bridge closed"
    """
    from bot.insight import aside, readings

    with read_event(event, analysed=set_aside) as (db, found, chosen):
        limit, choice = None if all_ else top, Choice(search, None, *time_range(from_, until, chosen.zone))
        reasons = aside.listed(db, found, choice) if set_aside else {}
        if intent or set_aside:
            matching = reasons if set_aside else store.posts.newest(db, found.id, choice)
            read = (each for each in readings.intents(db, found.id, chosen, matching) if intent in (None, each[1]))
            listed = iter([*islice(read, limit)][::-1])
        else:
            listed = readings.intents(db, found.id, chosen, store.posts.latest(db, found.id, limit, choice))
        if json:
            print_json_array(
                shapes.post(post, chosen.zone) | {"intent": its} | ({"reason": reasons[post]} if set_aside else {})
                for post, its in listed
            )
        elif first := next(listed, None):
            _print(chain([first], listed), reasons, chosen.zone)
        elif intent or set_aside or choice != Choice():
            note("No post matches. Try fewer words or filters.")
        else:
            note("No posts are stored yet. `calmwire status` may say why.")


def _print(listed: Iterable[tuple[Post, str]], reasons: dict[Post, str], zone: tzinfo) -> None:
    if reasons:
        print_table(["Post", "Text"], ((post.id, f"{post.words} ({reasons[post]})") for post, _ in listed))
    else:
        rows = ((clock(post.at, zone), f"@{post.source}", intent, post.text) for post, intent in listed)
        print_table(["Time", "Source", "Intent", "Text"], rows)


def restore(
    posts: Annotated[list[str], typer.Argument(metavar="POST", help="Posts' ids, from `posts --set-aside`.")],
    event: EventName = None,
) -> None:
    """Bring back posts that were set aside as figurative, and any with the same words.

    Example: calmwire restore 1134239576111771648
    """
    from bot.insight import aside
    from bot.review.verdicts import apply_now

    db, found, _ = open_event(event, analysed=True)
    count = aside.restore(db, found, posts)
    apply_now(db, found)
    note(taken_up(f"Restored: {count:,}.", found))

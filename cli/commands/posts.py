"""`posts`, and `restore` for those that were set aside."""

from enum import StrEnum
from itertools import chain, islice
from typing import Annotated

import typer

import store.posts
from cli import shapes
from cli.events import EventName, open_event
from cli.options import All, From, Json, Search, Top, Until, time_range
from cli.output import clock, note, print_json_array, print_table
from cli.views.parts import taken_up
from store.posts import Choice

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
    from bot.claims import guidance
    from bot.insight import aside

    db, found, chosen = open_event(event, analysed=set_aside)
    limit, reasons = None if all_ else top, aside.listed(db, found) if set_aside else {}
    choice = Choice(search, None, *time_range(from_, until, chosen.zone))
    if intent or set_aside:
        matching = store.posts.newest(db, found.id, choice)
        read = guidance.intents(db, found.id, chosen, filter(reasons.__contains__, matching) if set_aside else matching)
        listed = iter([*islice((each for each in read if intent in (None, each[1])), limit)][::-1])
    else:
        listed = guidance.intents(db, found.id, chosen, store.posts.latest(db, found.id, limit, choice))
    if json:
        print_json_array(
            shapes.post(post, chosen.zone) | {"intent": its} | ({"reason": reasons[post]} if set_aside else {})
            for post, its in listed
        )
    elif not (first := next(listed, None)):
        narrowed = intent or set_aside or choice != Choice()
        note(
            "No post matches. Try fewer words or filters."
            if narrowed
            else "No posts are stored yet. `calmwire status` may say why."
        )
    elif set_aside:
        rows = ((post.id, f"{post.words} ({reasons[post]})") for post, _ in chain([first], listed))
        print_table(["Post", "Text"], rows)
    else:
        print_table(
            ["Time", "Source", "Intent", "Text"],
            ((clock(post.at, chosen.zone), f"@{post.source}", its, post.text) for post, its in chain([first], listed)),
        )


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

"""`requests`, `concerns` and `forecast`: what the stream holds besides claims."""

from collections import Counter
from enum import StrEnum
from typing import Annotated

import typer

import store.claims
from bot.times import duration
from cli import shapes
from cli.events import EventName, open_event, read_event
from cli.options import All, Json, Top, claim_id, parsed
from cli.output import note, print_json, print_json_array, print_table, show
from store.flags import State

Asked = StrEnum("Asked", ["request", "question"])
MOST_AHEAD = 6


def _ids(effect: str) -> object:
    return typer.Option(metavar="ID", help=f"{effect}. May be repeated.")


def requests(
    handle: Annotated[list[str] | None, _ids("Mark an entry as handled")] = None,
    dismiss: Annotated[list[str] | None, _ids("Mark an entry as needing nothing")] = None,
    reopen: Annotated[list[str] | None, _ids("Put an entry back in the queue")] = None,
    intent: Annotated[
        Asked | None, typer.Option(help="Only calls for help, or only questions.", case_sensitive=False)
    ] = None,
    state: Annotated[
        State | None, typer.Option(help="Only these entries. Default: open, or any with --all.", case_sensitive=False)
    ] = None,
    top: Top = 20,
    all_: All = False,
    event: EventName = None,
    json: Json = False,
) -> None:
    """List the calls for help and open questions, or mark them. They are never published.

    Example: calmwire requests --handle 12 --dismiss 15
    """
    from bot.insight.requests import mark, queue
    from cli.views.requests import rows

    asked = {State.HANDLED: handle, State.DISMISSED: dismiss, State.OPEN: reopen}
    if marks := [(claim_id(id), new) for new, ids in asked.items() for id in ids or ()]:
        db, found, chosen = open_event(event, analysed=True)
        listed = mark(db, found, marks)
    else:
        with read_event(event, analysed=True) as (db, found, chosen):
            entries = queue(db, found)
        state = state or (None if all_ else State.OPEN)
        matching = [entry for entry in entries if state in (None, entry.state) and intent in (None, entry.intent)]
        listed, left = matching if all_ else matching[:top], Counter(e.intent for e in entries if e.state == State.OPEN)
        more = f" The first {top:,} are shown; --all lists the rest." if len(listed) < len(matching) else ""
        note(f"Open calls for help: {left['request']:,}. Open questions: {left['question']:,}.{more}")
    if json:
        print_json_array(shapes.request(entry, chosen.zone) for entry in listed)
    elif listed:
        print_table(["Id", "Is", "Time", "Text"], (row for entry in listed for row in rows(entry, chosen.zone)))


def concerns(
    last: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Default: a live event's window, or all of an archive.")
    ] = None,
    top: Top = 10,
    event: EventName = None,
    json: Json = False,
) -> None:
    """Show which services and places people complain about, and what for.

    Example: calmwire concerns --last 2h
    """
    from bot.insight.concerns import concerns as survey
    from cli.views.concerns import overview

    with read_event(event, analysed=True) as (db, found, chosen):
        span = parsed("--last", last, duration) if last is not None else chosen.window if found.live else None
        result = survey(db, found.id, chosen, (found.analysed_at or 0) - span if span else 0, top)
    if json:
        print_json(shapes.concerns(result, chosen.zone))
    elif result.posts:
        show(overview(result, chosen.zone))
    else:
        note("The public wrote no posts in that time. Try a longer --last.")


def forecast(
    interval: Annotated[str | None, typer.Option(metavar="DURATION", help="Default: the time between digests.")] = None,
    ahead: Annotated[int, typer.Option(min=1, max=MOST_AHEAD, metavar="N", help="How many intervals.")] = 3,
    top: Top = 5,
    event: EventName = None,
    json: Json = False,
) -> None:
    """Show the posts to expect, for the event and its leading claims, beside the growth so far.

    Example: calmwire forecast --interval 1h --ahead 6
    """
    from bot.insight.forecast import Forecaster
    from cli.views.forecast import claim_row, outlook

    with read_event(event, analysed=True) as (db, found, chosen):
        step = chosen.digest_every if interval is None else parsed("--interval", interval, duration)
        forecaster = Forecaster(db, found, step)
        whole = forecaster.of(ahead=ahead)
        leading = [shown for shown in store.claims.ranked(db, found.id, top) if shown.current and whole.ahead]
        claims = [(shown, forecaster.of(shown.claim.id, ahead=ahead)) for shown in leading]
    if json:
        print_json(shapes.forecasts(whole, claims, chosen.zone))
    elif whole.ahead:
        show(outlook(whole, chosen.zone))
        print()
        print_table(["Id", "So far", "Growth", "Next", "Text"], (claim_row(*each) for each in claims))
    else:
        note("The posts' times do not cover a whole interval yet. Wait for one, or give a shorter --interval.")

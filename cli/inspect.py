"""The commands that show claims and sources."""

from typing import Annotated

import typer
from rich.text import Text
from sqlite_utils import Database

import store.claims
from bot.insight import records, suggestions
from bot.insight.explain import as_it_stood
from bot.insight.explain import explain as explain_claim
from cli import shapes, views
from cli.options import (
    All,
    ClaimId,
    EventName,
    From,
    Json,
    Search,
    Top,
    Until,
    claim_id,
    open_event,
    time_of,
    time_range,
)
from cli.output import STATUS_STYLES, clock, note, print_json, print_json_array, print_table, show, text
from store.claims import Shown, Status
from store.database import reading
from store.errors import CalmwireError
from store.events import Event
from store.posts import END_OF_TIME, Choice

SOURCES_CONSIDERED = 2000  # as possible officials


def claims(
    top: Top = 20,
    all_: All = False,
    search: Search = "",
    from_: From = None,
    until: Until = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="Go back to the top 100 of that time.")] = None,
    status: Annotated[Status | None, typer.Option(help="Only claims with this status.", case_sensitive=False)] = None,
    event: EventName = None,
    json: Json = False,
) -> None:
    """List the claims in rank order.

    Example: calmwire claims --top 10 --at "2026-04-01 06:30"
    """
    db, found, chosen = open_event(event, analysed=True)
    limit, end = None if all_ else top, END_OF_TIME
    choice = Choice(search, status, *time_range(from_, until, chosen.zone))
    if at is not None and choice != Choice(status=status):
        raise CalmwireError("--at gives a past ranking as it stood. Leave out --search, --from and --until.")
    with reading(db):
        if at is None:
            ranked = store.claims.ranked(db, found.id, limit, choice)
        else:
            end, ranked = as_it_stood(db, found, time_of("--at", at, chosen.zone))
            ranked = [shown for shown in ranked if status in (None, shown.claim.status)][:limit]
            note(f"As of {clock(end, chosen.zone)} {chosen.timezone}", "dim")
        if json:
            print_json_array(shapes.claim(db, found, shown, chosen.zone, end) for shown in ranked)
        elif ranked:
            print_table(["Id", "Status", "Sources", "Cred.", "Text"], (_row(db, found, shown) for shown in ranked))
        else:
            empty = "There are no claims yet. `calmwire status` may say why."
            note(empty if choice == Choice() else "No claim matches. Try fewer words or filters.")


def explain(id: ClaimId, event: EventName = None, json: Json = False) -> None:
    """Show a claim's evidence, and why it ranks where it does.

    Example: calmwire explain 12
    """
    db, found, chosen = open_event(event, analysed=True)
    with reading(db):
        why = explain_claim(db, found, chosen, claim_id(id))
        if json:
            print_json(shapes.explanation(db, found, why, chosen.zone))
        else:
            show(views.evidence(why, chosen.zone))


def sources(top: Top = 20, all_: All = False, event: EventName = None, json: Json = False) -> None:
    """List the sources that witnessed most claims, with their scores and their track record across events.

    Example: calmwire sources --top 50
    """
    db, found, chosen = open_event(event, analysed=True)
    listed = store.claims.sources(db, found.id, None if all_ else max(top, SOURCES_CONSIDERED))
    suggested, listed = suggestions.officials(listed, chosen), listed if all_ else listed[:top]
    with reading(db):
        known = records.of_sources(db, found.id, [source.id for source in listed])
    if json:
        print_json_array(
            source._asdict()
            | {
                "suggested": source.source in suggested,
                "track_record": known[source.id]._asdict() if source.id in known else None,
            }
            for source in listed
        )
        return
    rows = (
        [text(f"@{source.source}"), text(source.posts), text(source.witnessed)]
        + [text("-" if score is None else f"{score:.2f}") for score in (source.reliability, source.mood_sensitivity)]
        + _record(known.get(source.id))
        for source in listed
    )
    print_table(["Source", "Posts", "Witnessed", "Reliability", "Mood sens.", "Record", "Events"], rows)
    if known:
        note(
            "A record is how well so many settled reports survived. It does not predict truth, so no rank uses it.",
            "dim",
        )
    if suggested:
        note(f"Named like agencies: @{', @'.join(suggested)}. Check each, and list the real ones as `official`.")


def _record(record: records.Record | None) -> list[Text]:
    return list(map(text, (f"{record.survival:.2f} of {record.reports}", record.events) if record else ("-", "-")))


def _row(db: Database, event: Event, shown: Shown) -> list[Text]:
    claim, post, current = shown
    aside = claim.aside or ("" if current else "past")
    words = f"({aside}) {post.words}" if aside else post.words
    if claim.status == Status.DISPUTED and (rival := store.claims.get(db, event.id, claim.rival)):
        words += f" AGAINST #{rival.claim.id}: {rival.post.words}"
    status, credibility = text(claim.status, STATUS_STYLES[claim.status]), text(f"{claim.credibility:.2f}")
    return [text(claim.id), status, text(claim.witnesses), credibility, text(words, "dim" if aside else "")]

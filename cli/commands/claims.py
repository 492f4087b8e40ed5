"""`claims` and `explain`."""

from typing import Annotated

import typer

import store.claims
from cli import shapes
from cli.events import EventName, read_event
from cli.options import All, ClaimId, From, Json, Search, Top, Until, claim_id, time_of, time_range
from cli.output import STATUS_STYLES, clock, figure, note, print_json, print_json_array, print_table, show, text
from store.claims import Shown, Status
from store.database import Database
from store.errors import CalmwireError
from store.events import Event
from store.posts import END_OF_TIME, Choice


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
    from bot.insight.lookup import as_it_stood

    with read_event(event, analysed=True) as (db, found, chosen):
        limit, end = None if all_ else top, END_OF_TIME
        choice = Choice(search, status, *time_range(from_, until, chosen.zone))
        if at is not None and choice != Choice(status=status):
            raise CalmwireError("--at gives a past ranking as it stood. Leave out --search, --from and --until.")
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


def _row(db: "Database", event: Event, shown: Shown) -> list[object]:
    claim, post, current = shown
    aside = claim.aside or ("" if current else "past")
    words = f"({aside}) {post.words}" if aside else post.words
    if claim.status == Status.DISPUTED and (rival := store.claims.get(db, event.id, claim.rival)):
        words += f" AGAINST #{rival.claim.id}: {rival.post.words}"
    status = text(claim.status, STATUS_STYLES[claim.status])
    return [claim.id, status, claim.witnesses, figure(claim.credibility), text(words, "dim" if aside else "")]


def explain(id: ClaimId, event: EventName = None, json: Json = False) -> None:
    """Show a claim's evidence, and why it ranks where it does.

    Example: calmwire explain 12
    """
    from bot.insight.explain import explain as explain_claim
    from cli.views.evidence import evidence

    with read_event(event, analysed=True) as (db, found, chosen):
        why = explain_claim(db, found, chosen, claim_id(id))
        if json:
            print_json(shapes.explanation(db, found, why, chosen.zone))
        else:
            show(evidence(why, chosen.zone))

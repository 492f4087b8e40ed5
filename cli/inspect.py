"""The commands that only read."""

from dataclasses import asdict
from datetime import tzinfo
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text
from sqlite_utils import Database

import store.claims
import store.posts
from bot import suggestions
from bot.explain import as_it_stood, find_claim
from bot.explain import explain as explain_claim
from bot.health import health
from bot.settings import moment
from cli import views
from cli.options import All, ClaimId, EventName, Json, Top, claim_id, open_event
from cli.output import STATUS_STYLES, clock, iso, note, print_json, print_json_array, print_table, show, text
from store.claims import Shown, Status
from store.database import reading
from store.errors import CalmwireError
from store.events import Event
from store.history import Entry
from store.posts import END_OF_TIME, Post

GAPS_LISTED = 10
SOURCES_CONSIDERED = 2000  # as possible officials


def claims(
    top: Top = 20,
    all_: All = False,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="The top 100 as they stood then.")] = None,
    status: Annotated[Status | None, typer.Option(help="Only claims with this status.", case_sensitive=False)] = None,
    event: EventName = None,
    json: Json = False,
) -> None:
    """List the claims in rank order.

    Example: calmwire claims --top 10 --at "2026-04-01 06:30"
    """
    db, found, chosen = open_event(event, analysed=True)
    limit, until = None if all_ else top, END_OF_TIME
    with reading(db):
        if at is None:
            ranked = store.claims.ranked(db, found.id, limit, status)
        else:
            until, ranked = as_it_stood(db, found, _time(at, chosen.zone))
            ranked = [shown for shown in ranked if status in (None, shown.claim.status)][:limit]
            note(f"As of {clock(until, chosen.zone)} {chosen.timezone}", "dim")
        if json:
            print_json_array(_claim(db, found, shown, chosen.zone, until) for shown in ranked)
        elif ranked:
            print_table(["Id", "Status", "Sources", "Cred.", "Text"], (_row(db, found, shown) for shown in ranked))
        else:
            note(f"No claim is {status}." if status else "There are no claims yet. `calmwire status` may say why.")


def explain(id: ClaimId, event: EventName = None, json: Json = False) -> None:
    """Show a claim's evidence, and why it ranks where it does.

    Example: calmwire explain 12
    """
    db, found, chosen = open_event(event, analysed=True)
    with reading(db):
        why = explain_claim(db, found, chosen, claim_id(id))
        if not json:
            show(views.evidence(why, chosen.zone))
            return
        print_json(
            _claim(db, found, why.shown, chosen.zone, END_OF_TIME)
            | {"reasons": why.reasons, "earliest": _post(why.earliest, chosen.zone)}
            | {"first_witnesses": [_post(post, chosen.zone) for post in why.witnesses]}
            | {"moves": [_move(entry, chosen.zone) for entry in why.moves]}
        )


def sources(top: Top = 20, all_: All = False, event: EventName = None, json: Json = False) -> None:
    """List the sources that witnessed most claims, with their reliability and mood sensitivity.

    Example: calmwire sources --top 50
    """
    db, found, chosen = open_event(event, analysed=True)
    listed = store.claims.sources(db, found.id, None if all_ else max(top, SOURCES_CONSIDERED))
    suggested, listed = suggestions.officials(listed, chosen), listed if all_ else listed[:top]
    if json:
        print_json_array(source._asdict() | {"suggested": source.source in suggested} for source in listed)
        return
    rows = (
        [text(f"@{source.source}"), text(source.posts), text(source.witnessed)]
        + [text("-" if score is None else f"{score:.2f}") for score in (source.reliability, source.mood_sensitivity)]
        for source in listed
    )
    print_table(["Source", "Posts", "Witnessed", "Reliability", "Mood sensitivity"], rows)
    if suggested:
        note(f"Named like agencies: @{', @'.join(suggested)}. Check each, and list the real ones as `official`.")


def posts(
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only posts that have all these words.")] = "",
    top: Top = 20,
    all_: All = False,
    event: EventName = None,
    json: Json = False,
) -> None:
    """List the latest stored posts, or search them.

    Example: calmwire posts --search "bridge closed"
    """
    db, found, chosen = open_event(event)
    listed = store.posts.latest(db, found.id, None if all_ else top, search)
    if json:
        print_json_array(_post(post, chosen.zone) for post in listed)
    elif rows := [[text(clock(post.at, chosen.zone)), text(f"@{post.source}"), text(post.text)] for post in listed]:
        print_table(["Time", "Source", "Text"], rows)
    else:
        note("No post has all those words. Try fewer." if search else "No posts are stored yet.")


def status(event: EventName = None, json: Json = False) -> None:
    """Show what is stored, what was missed, what waits and what was spent.

    Example: calmwire status --json
    """
    db, found, chosen = open_event(event)
    state, zone = health(db, found), chosen.zone
    first, last = state.span or (None, None)
    times = {"first_post": first, "last_post": last, "analysed": found.analysed_at, "heartbeat": found.heartbeat}
    if json:
        gaps = [{"from": iso(gap.start, zone), "to": iso(gap.end, zone), "reason": gap.reason} for gap in state.gaps]
        print_json(
            {"event": found.name, "live": bool(found.live), "posts": state.posts, "claims": state.claims}
            | {f"{name}_at": iso(at, zone) for name, at in times.items()}
            | {"items": state.items, "gaps": gaps, "errors": state.errors, "spent_usd": round(state.spent_usd, 3)}
            | {"settings": asdict(chosen) if found.settings else None}
        )
        return
    lines = [("Event", found.name), ("Posts", f"{state.posts:,}"), ("Claims", f"{state.claims:,}")]
    lines += [(name.replace("_", " ").capitalize(), clock(at, zone)) for name, at in times.items() if at]
    if found.settings:
        lines.append(("Analysis", f"{chosen.method}, {chosen.mood}, {chosen.similarity}; times in {chosen.timezone}"))
    lines.append(("Items", ", ".join(f"{count:,} {name}" for name, count in state.items.items()) or "none"))
    if found.live:
        lines.append(("Spent", f"${state.spent_usd:,.2f} in all, of ${chosen.daily_budget_usd:,.2f} a day"))
    lines += [("Error", error) for error in state.errors]
    lines.append(("Gaps", f"{len(state.gaps):,}" if state.gaps else "none"))
    lines += [("", f"{clock(g.start, zone)} to {clock(g.end, zone)}: {g.reason}") for g in state.gaps[-GAPS_LISTED:]]
    table = Table.grid(padding=(0, 2))
    for label, value in lines:
        table.add_row(text(label, "bold"), text(value))
    show(table)


def _time(typed: str, zone: tzinfo) -> int:
    try:
        return moment(typed, zone)
    except ValueError as error:
        raise CalmwireError(f"--at is {typed!r}, but must be {error}.") from None


def _row(db: Database, event: Event, shown: Shown) -> list[Text]:
    claim, post, current = shown
    aside = claim.aside or ("" if current else "past")
    words = f"({aside}) {post.words}" if aside else post.words
    if claim.status == Status.DISPUTED and (rival := store.claims.get(db, event.id, claim.rival)):
        words += f" AGAINST #{rival.claim.id}: {rival.post.words}"
    status, credibility = text(claim.status, STATUS_STYLES[claim.status]), text(f"{claim.credibility:.2f}")
    return [text(claim.id), status, text(claim.witnesses), credibility, text(words, "dim" if aside else "")]


def _move(entry: Entry, zone: tzinfo) -> dict[str, object]:
    return {"at": iso(entry.at, zone), "rank": entry.rank, "status": entry.status, "credibility": entry.credibility}


def _claim(db: Database, event: Event, shown: Shown, zone: tzinfo, until: int) -> dict[str, object]:
    claim, post, current = shown
    rival = store.claims.get(db, event.id, claim.rival) if claim.rival else None
    # A claim that was merged away later has its posts in its heir.
    holder = claim.id if until == END_OF_TIME else find_claim(db, event, claim.id).claim.id
    return {
        "id": claim.id,
        "text": post.words,
        "post_id": post.id,
        "post_ids": store.claims.post_ids(db, event.id, holder, until),
        "neutral": claim.neutral,
        "credibility": claim.credibility,
        "status": claim.status,
        "independent_sources": claim.witnesses,
        "rival_id": rival.claim.id if rival else None,
        "rival_text": rival.post.words if rival else None,
        "set_aside": claim.aside or None,
        "in_window": current,
        "first_at": iso(claim.first_at, zone),
        "last_at": iso(claim.last_at, zone),
    }


def _post(post: Post, zone: tzinfo) -> dict[str, object]:
    return {
        "id": post.id,
        "source": post.source,
        "at": iso(post.at, zone),
        "text": post.text,
        "source_id": post.source_id,
        "reply_to": post.reply_to,
        "repost_of": post.original_id,
    }

"""The commands that only read."""

from dataclasses import asdict
from datetime import tzinfo
from typing import Annotated

import typer
from rich.table import Table

import store.claims
import store.posts
from bot.explain import explain as explain_claim
from bot.health import health
from cli import views
from cli.options import All, EventName, Json, Top, open_event
from cli.output import STATUS_STYLES, clock, iso, note, out, print_json, print_json_array, print_table, text
from store.claims import Shown
from store.database import reading
from store.errors import CalmwireError
from store.posts import Post

GAPS_LISTED = 10


def claims(top: Top = 20, all_: All = False, event: EventName = None, json: Json = False) -> None:
    """List the claims in rank order.

    Example: calmwire claims --top 10
    """
    db, found, chosen = open_event(event, analysed=True)
    with reading(db):
        ranked = store.claims.ranked(db, found.id, None if all_ else top)
        if json:
            ids = store.claims.post_ids
            print_json_array(_claim(shown, ids(db, found.id, shown.claim.id), chosen.zone) for shown in ranked)
            return
    rows = (
        [
            text(claim.id),
            text(claim.status, STATUS_STYLES[claim.status]),
            text(claim.witnesses),
            text(f"{claim.credibility:.2f}"),
            text(f"({aside}) {post.words}", "dim")
            if (aside := claim.aside or ("" if current else "past"))
            else text(post.words),
        ]
        for claim, post, current in ranked
    )
    print_table(["Id", "Status", "Sources", "Cred.", "Text"], rows)


def explain(
    id: Annotated[str, typer.Argument(help="A claim's id, from `claims` or a digest.")],
    event: EventName = None,
    json: Json = False,
) -> None:
    """Show a claim's evidence, and why it ranks where it does.

    Example: calmwire explain 12
    """
    db, found, chosen = open_event(event, analysed=True)
    number = id.removeprefix("#")
    if not (number.isdecimal() and len(number) < 19):
        raise CalmwireError(f"{id!r} is not a claim's id. `calmwire claims` lists the ids.")
    with reading(db):
        why = explain_claim(db, found, chosen, int(number))
        if not json:
            out.print(views.evidence(why, chosen.zone))
            return
        print_json(
            _claim(why.shown, store.claims.post_ids(db, found.id, why.shown.claim.id), chosen.zone)
            | {"reasons": why.reasons, "earliest": _post(why.earliest, chosen.zone)}
            | {"first_witnesses": [_post(post, chosen.zone) for post in why.witnesses]}
        )


def sources(top: Top = 20, all_: All = False, event: EventName = None, json: Json = False) -> None:
    """List the sources that witnessed most claims, with their reliability and mood sensitivity.

    Example: calmwire sources --top 50
    """
    db, found, _ = open_event(event, analysed=True)
    listed = store.claims.sources(db, found.id, None if all_ else top)
    if json:
        print_json_array(source._asdict() for source in listed)
        return
    rows = (
        [text(f"@{source.source}"), text(source.posts), text(source.witnessed)]
        + [text("-" if score is None else f"{score:.2f}") for score in (source.reliability, source.mood_sensitivity)]
        for source in listed
    )
    print_table(["Source", "Posts", "Witnessed", "Reliability", "Mood sensitivity"], rows)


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
    out.print(table)


def _claim(shown: Shown, post_ids: list[str], zone: tzinfo) -> dict[str, object]:
    claim, post, current = shown
    return {
        "id": claim.id,
        "text": post.words,
        "post_id": post.id,
        "post_ids": post_ids,
        "neutral": claim.neutral,
        "credibility": claim.credibility,
        "status": claim.status,
        "independent_sources": claim.witnesses,
        "rival_id": claim.rival or None,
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

"""The `status` command."""

from dataclasses import asdict

from rich.table import Table

from bot.health import Health, health
from bot.settings import Settings
from cli.options import EventName, Json, open_event
from cli.output import clock, iso, print_json, show, text
from cli.shapes import Shape
from store.database import reading
from store.events import Event

GAPS_LISTED = 10


def status(event: EventName = None, json: Json = False) -> None:
    """Show what is stored, what was missed, what waits and what was spent.

    Example: calmwire status --json
    """
    db, found, chosen = open_event(event)
    with reading(db):
        state, zone = health(db, found), chosen.zone
    if json:
        print_json(_shape(found, state, chosen))
        return
    first, last = state.span or (None, None)
    times = {"First post": first, "Last post": last, "Analysed": found.analysed_at, "Heartbeat": found.heartbeat}
    lines = [("Event", found.name), ("Posts", f"{state.posts:,}"), ("Claims", f"{state.claims:,}")]
    lines += [(name, f"{clock(at, zone)} {chosen.timezone}") for name, at in times.items() if at]
    if found.settings:
        once = ", one window" if chosen.once else ""
        lines.append(("Analysis", f"method {chosen.method}, mood {chosen.mood}, similarity {chosen.similarity}{once}"))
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


def _shape(event: Event, state: Health, settings: Settings) -> Shape:
    zone, (first, last) = settings.zone, state.span or (None, None)
    return {
        "event": event.name,
        "live": bool(event.live),
        "posts": state.posts,
        "claims": state.claims,
        "first_post_at": iso(first, zone),
        "last_post_at": iso(last, zone),
        "analysed_at": iso(event.analysed_at, zone),
        "heartbeat_at": iso(event.heartbeat, zone),
        "items": state.items,
        "gaps": [{"from": iso(gap.start, zone), "to": iso(gap.end, zone), "reason": gap.reason} for gap in state.gaps],
        "errors": state.errors,
        "spent_usd": round(state.spent_usd, 3),
        "settings": asdict(settings) if event.settings else None,
    }

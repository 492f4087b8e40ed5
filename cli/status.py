"""The `status` command."""

import time
from dataclasses import asdict
from typing import Annotated

import typer
from rich.table import Column, Table
from rich.text import Text
from sqlite_utils import Database

from bot.insight.health import Health, Problem, budget_runs_out, health, problems
from bot.settings import Settings
from bot.text.plain import counted
from bot.times import iso
from cli.options import EventName, Json, open_event
from cli.output import clock, print_json, show, text
from cli.shapes import Shape
from store import events
from store.channels import Channel
from store.database import connect, default_path, reading
from store.errors import CalmwireError
from store.events import Event

GAPS_LISTED = 10
LEVELS = ("OK", "WARNING", "CRITICAL")
Check = Annotated[bool, typer.Option("--check", help="One line, and exit 0 if well, 1 on a warning, 2 if critical.")]


def status(event: EventName = None, check: Check = False, json: Json = False) -> None:
    """Show what is stored, what was missed, what waits and what was spent, and how each platform is doing.

    Example: calmwire status --json
    """
    now = int(time.time())
    if check:
        raise typer.Exit(_check(event, now, json))
    db, found, chosen = open_event(event)
    with reading(db):
        state, trouble = health(db, found, chosen, now), problems(db, found, chosen, now) if found.live else []
    if json:
        end = iso(budget_runs_out(db, found, chosen, now), chosen.zone)
        print_json(_shape(found, state, trouble, chosen) | {"budget_runs_out_at": end})
        return
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, value in facts(db, found, state, trouble, chosen, now):
        table.add_row(text(label, "bold"), text(value) if isinstance(value, str) else value)
    show(table)


def _check(name: str | None, now: int, json: bool) -> int:
    """Without a name, it covers every event in the settings file."""
    from bot import settings

    try:
        db, found = connect(default_path()), []
        for each in [name] if name else list(settings.load()) or [events.get(db, None).name]:
            event = events.get(db, each)
            found += [(each, problem) for problem in problems(db, event, settings.recorded(event.settings), now)]
    except CalmwireError as error:
        found = [("calmwire", Problem("database", str(error)))]
    level = max((problem.level for _, problem in found), default=0)
    messages = list(dict.fromkeys(f"{each}: {p.message}" for each, p in sorted(found, key=lambda f: -f[1].level)))
    if json:
        print_json({"level": LEVELS[level].lower(), "problems": messages})
    else:
        print(text(" ".join([LEVELS[level], *messages])).plain)
    return level


def facts(
    db: Database, event: Event, state: Health, trouble: list[Problem], chosen: Settings, now: int
) -> list[tuple[str, str | Text]]:
    zone, (first, last) = chosen.zone, state.span or (None, None)
    times = {"First post": first, "Last post": last, "Analysed": event.analysed_at, "Heartbeat": event.heartbeat}
    lines: list[tuple[str, str | Text]] = [("Event", event.name), ("Posts", f"{state.posts:,}")]
    lines.append(("Claims", f"{state.claims:,}"))
    lines += [(name, f"{clock(at, zone)} {chosen.timezone}") for name, at in times.items() if at]
    if event.settings:
        once = ", one window" if chosen.once else ""
        lines.append(("Analysis", f"method {chosen.method}, mood {chosen.mood}, similarity {chosen.similarity}{once}"))
    lines.append(("Items", ", ".join(f"{count:,} {name}" for name, count in state.items.items()) or "none"))
    if state.spent_usd or (event.live and "x" in (*chosen.collect, *chosen.publish)):
        budget = f"${state.spent_24h_usd:,.2f} of ${chosen.daily_budget_usd:,.2f} in the last 24 hours"
        lines.append(("Spent", f"{budget}, and ${state.spent_usd:,.2f} in all"))
    if end := budget_runs_out(db, event, chosen, now):
        lines.append(("Budget", "has run out" if end <= now else f"runs out at about {clock(end, zone)}, at this rate"))
    elif event.running and "x" in chosen.collect:
        lines.append(("Budget", "keeps up, at this rate"))
    lines += [("Platforms" * (not n), _channel(each, state, chosen)) for n, each in enumerate(state.channels)]
    lines.append(("Gaps", f"{len(state.gaps):,}" if state.gaps else "none"))
    for gap in sorted(state.gaps, key=lambda gap: gap.end)[-GAPS_LISTED:]:
        lines.append(("", f"{clock(gap.start, zone)} to {clock(gap.end, zone)}, {gap.channel}: {gap.reason}"))
    needed = {problem.message: problem.level for problem in trouble if problem.due}
    return lines + [
        ("Needs you" * (not n), text(message, ("magenta", "bold magenta", "bold red")[level]))
        for n, (message, level) in enumerate(needed.items())
    ]


def _channel(channel: Channel, state: Health, chosen: Settings) -> Text:
    worked = f"last worked {clock(channel.ok_at, chosen.zone)}" if channel.ok_at else "has not worked yet"
    gaps = sum(gap.channel == channel.name for gap in state.gaps)
    line = text(f"{channel.name}: {worked}" + f", {counted(gaps, 'gap')}" * bool(gaps))
    return Text.assemble(line, "; ", text(channel.error, "red")) if channel.error else line


def _shape(event: Event, state: Health, trouble: list[Problem], settings: Settings) -> Shape:
    """Users' scripts read these fields: add to them, but change none."""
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
        "gaps": [
            {"from": iso(gap.start, zone), "to": iso(gap.end, zone), "reason": gap.reason}
            | {"platform": gap.channel.split()[0], "channel": gap.channel, "fillable": bool(gap.until_id or not gap.id)}
            for gap in state.gaps
        ],
        "errors": state.errors,
        "platforms": [
            {"platform": each.name.split()[0], "channel": each.name, "sends": bool(each.sends), "error": each.error}
            | {"last_success_at": iso(each.ok_at, zone), "failing_since": iso(each.failing_since, zone)}
            for each in state.channels
        ],
        "problems": list(dict.fromkeys(problem.message for problem in trouble if problem.due)),
        "spent_usd": round(state.spent_usd, 3),
        "spent_24h_usd": round(state.spent_24h_usd, 3),
        "settings": asdict(settings) if event.settings else None,
    }

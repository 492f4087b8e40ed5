"""An event's state."""

from rich.text import Text

from bot.insight.health import Health, Problem, budget_runs_out
from bot.settings import Settings
from bot.text.plain import counted
from cli.output import clock, text
from store.channels import Channel
from store.database import Database
from store.events import Event

GAPS_LISTED = 10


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

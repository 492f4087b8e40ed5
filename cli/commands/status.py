"""`status`."""

import time
from typing import Annotated

import typer
from rich.table import Column, Table

from bot import config, settings
from cli import shapes
from cli.events import EventName, read_event
from cli.options import Json
from cli.output import print_json, show, text
from store import events
from store.database import connect, default_path
from store.errors import CalmwireError

LEVELS = ("OK", "WARNING", "CRITICAL")
Check = Annotated[bool, typer.Option("--check", help="One line, and exit 0 if well, 1 on a warning, 2 if critical.")]


def status(event: EventName = None, check: Check = False, json: Json = False) -> None:
    """Show what is stored, what was missed, what waits and what was spent, and how each platform is doing.

    Example: calmwire status --json
    """
    from bot.insight.health import budget_runs_out, health, problems
    from cli.views.status import facts

    now = int(time.time())
    if check:
        raise typer.Exit(_check(event, now, json))
    with read_event(event) as (db, found, chosen):
        state, trouble = health(db, found, chosen, now), problems(db, found, chosen, now) if found.live else []
        if json:
            print_json(shapes.status(found, state, trouble, chosen, budget_runs_out(db, found, chosen, now)))
            return
        lines = facts(db, found, state, trouble, chosen, now)
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, value in lines:
        table.add_row(text(label, "bold"), text(value) if isinstance(value, str) else value)
    show(table)


def _check(name: str | None, now: int, json: bool) -> int:
    """Without a name, it covers every event in the settings file."""
    from bot.insight.health import Problem, problems

    try:
        db, found, configured = connect(default_path()), [], [] if name else list(config.load())
        for each in [name] if name else configured or [events.get(db, None).name]:
            if configured and not events.find(db, each):
                found.append((each, Problem("database", "It has never been collected. Start `calmwire run`.")))
                continue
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

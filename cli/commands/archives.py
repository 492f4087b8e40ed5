"""`demo`, `import` and `replay`: posts that are stored and run offline."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from bot import config
from bot.settings import Method, Settings
from cli import importing, shapes
from cli.importing import FILES_HELP, Files
from cli.options import From, Json, MoodOption, SimilarityOption, Until, time_range
from cli.output import note, print_json, progress, show
from store import claims, events
from store.database import Database, connect, default_path
from store.errors import CalmwireError

NewEventName = Annotated[
    str | None, typer.Option("--event", metavar="NAME", help="Created if new. Default: the first file's name.")
]


class _Drill(NamedTuple):
    start: int | None = None
    until: int | None = None
    speed: float | None = None


def demo(
    dashboard: Annotated[bool, typer.Option("--dashboard", help="Watch it unfold on the dashboard.")] = False,
    speed: Annotated[
        str | None, typer.Option(metavar="N", help="N times as fast as life. On the dashboard, 150.")
    ] = None,
    event: Annotated[str, typer.Option(metavar="NAME", help="Where to keep it.")] = "demo",
    json: Json = False,
) -> None:
    """Replay a built-in, fictional flood. It needs no keys and no network.

    Example: calmwire demo --dashboard
    """
    from bot import demo as flood

    pace, db = _speed(speed, once=False), connect(default_path(), create=True)
    flood.store(db, event)
    note("A drill: Millbrook, its flood and everyone in it are fictional.\n")
    if dashboard:
        from cli.dashboard.launch import watch_replay

        watch_replay(event, flood.SETTINGS, pace or 150)
    else:
        _replay(db, event, flood.SETTINGS, json, _Drill(speed=pace))
    note("Next, try `calmwire claims`, `calmwire explain ID` or `calmwire demo --dashboard`.")


def import_(
    files: Files,
    event: NewEventName = None,
    column: importing.Column = None,
    dates: importing.Dates = None,
    timezone: importing.Timezone = None,
    encoding: importing.Encoding = None,
    list_skipped: importing.ListSkipped = False,
) -> None:
    """Store archives. Importing twice changes nothing.

    Example: calmwire import monday.jsonl.gz tuesday.csv --event flood
    """
    from bot.archives import load

    load.check(files)
    name = event or load.event_name(files[0])
    hints = importing.hints(column, dates, encoding, importing.in_zone(config.load().get(name, Settings()), timezone))
    if problem := importing.store(connect(default_path(), create=True), name, files, hints, list_skipped):
        raise CalmwireError(problem)


def replay(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help=f"{FILES_HELP} Default: the stored posts.")
    ] = None,
    event: NewEventName = None,
    once: Annotated[bool, typer.Option("--once", help="Analyse all the posts as one window.")] = False,
    method: Annotated[
        Method | None, typer.Option(help="What estimates credibility. Default: pooled.", case_sensitive=False)
    ] = None,
    mood: MoodOption = None,
    similarity: SimilarityOption = None,
    paper: Annotated[bool, typer.Option("--paper", help="Jaccard, the word list and MS-EM, as published.")] = False,
    from_: From = None,
    until: Until = None,
    speed: Annotated[
        str | None, typer.Option(metavar="N", help="Run N times as fast as life, for a drill. Default: no waiting.")
    ] = None,
    column: importing.Column = None,
    dates: importing.Dates = None,
    timezone: importing.Timezone = None,
    encoding: importing.Encoding = None,
    list_skipped: importing.ListSkipped = False,
    json: Json = False,
) -> None:
    """Run archives on their own clock, and print each digest. Nothing is posted.

    Each run replaces the event's earlier analysis and verdicts.

    Example: calmwire replay flood.jsonl.gz --once
    """
    from bot.archives import load
    from bot.replay import refuse_if_live

    if not files and not event:
        raise CalmwireError("There is nothing to replay. Give a file, or a stored event with --event.")
    load.check(files := files or [])
    name = event or load.event_name(files[0])
    chosen = importing.in_zone(config.load().get(name, Settings()), timezone).override(method, mood, similarity, paper)
    hints = importing.hints(column, dates, encoding, chosen)
    start, end = time_range(from_, until, chosen.zone)
    drill = _Drill(start if from_ else None, end if until else None, _speed(speed, once))
    db = connect(default_path(), create=bool(files))
    refuse_if_live(db, name, chosen)
    problem = importing.store(db, name, files, hints, list_skipped) if files else ""
    try:
        _replay(db, name, replace(chosen, once=once), json, drill)
    except CalmwireError as error:
        raise CalmwireError(f"{error} {problem}".rstrip()) from None
    if problem:
        raise CalmwireError(problem)


def _speed(typed: str | None, once: bool) -> float | None:
    if typed is None:
        return None
    if once:
        raise CalmwireError("--once has no clock to run at a speed. Leave out --once or --speed.")
    number = typed.lower().removesuffix("x")
    if not re.fullmatch(r"\d{1,9}(?:\.\d+)?", number) or float(number) < 0.01:
        raise CalmwireError(f"--speed is {typed!r}, but must be a number from 0.01 up, like 60 for an hour a minute.")
    return float(number)


def _replay(db: "Database", name: str, chosen: Settings, json: bool, drill: _Drill) -> None:
    from bot.replay import Pace, replay
    from cli.views import items
    from store import verdicts

    event = events.get(db, name)
    if verdicts.every(db, event.id):
        note("The verdicts on the earlier analysis are dropped with it.", "yellow")
    if drill.speed:
        note(f"To watch, run `calmwire dashboard --event {shlex.quote(name)}` in another terminal.")
    told = 0
    with progress("Analysing") as advance:
        pace = Pace(drill.speed) if drill.speed else None
        for digest in replay(
            db, events.use(db, name), chosen, advance, start=drill.start, until=drill.until, pace=pace
        ):
            told += len(digest)
            if json:
                for item in digest:
                    print_json(shapes.item(item, chosen.zone))
            else:
                show(items.digest(name, digest, chosen.zone))
    if not claims.count(db, event.id):
        note(f"Every post was left out. Check `since`, `exclude` and `mute` in {config.config_path()}.")
    elif not told:
        note("No claim was neutral and credible enough to tell. `calmwire claims` lists what there is.")

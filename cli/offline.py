"""The commands that work on archives."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from sqlite_utils import Database

from bot import settings
from bot.settings import Method, Settings
from cli import shapes, views
from cli.options import FILES_HELP, Files, Json, MoodOption, SimilarityOption
from cli.output import note, print_json, progress, show
from store import claims, events, verdicts
from store.database import connect, default_path
from store.errors import CalmwireError

NewEventName = Annotated[
    str | None, typer.Option("--event", metavar="NAME", help="Created if new. Default: the first file's name.")
]


def demo(
    event: Annotated[str, typer.Option(metavar="NAME", help="Where to keep it.")] = "demo", json: Json = False
) -> None:
    """Replay a built-in, fictional flood. It needs no keys and no network.

    Example: calmwire demo
    """
    from bot import demo as flood

    db = connect(default_path(), create=True)
    flood.store(db, event)
    note("A drill: Millbrook, its flood and everyone in it are fictional.\n")
    _replay(db, event, flood.SETTINGS, json)
    note("Next, try `calmwire claims`, `calmwire explain ID` or `calmwire dashboard`.")


def import_(files: Files, event: NewEventName = None) -> None:
    """Store archives. Importing twice changes nothing.

    Example: calmwire import monday.jsonl.gz tuesday.jsonl --event flood
    """
    from bot.archives import load

    load.check(files)
    if problem := _load(connect(default_path(), create=True), event or load.event_name(files[0]), files):
        raise CalmwireError(problem)


def replay(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help=f"{FILES_HELP} Default: the stored posts.")
    ] = None,
    event: NewEventName = None,
    once: Annotated[bool, typer.Option("--once", help="Analyse all the posts as one window.")] = False,
    method: Annotated[Method | None, typer.Option(help="Default: pooled.", case_sensitive=False)] = None,
    mood: MoodOption = None,
    similarity: SimilarityOption = None,
    paper: Annotated[bool, typer.Option("--paper", help="Jaccard, the word list and MS-EM, as published.")] = False,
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
    chosen = settings.load().get(name, Settings()).override(method, mood, similarity, paper)
    db = connect(default_path(), create=bool(files))
    refuse_if_live(db, name, chosen)
    problem = _load(db, name, files) if files else ""
    _replay(db, name, replace(chosen, once=once), json)
    if problem:
        raise CalmwireError(problem)


def _load(db: Database, name: str, files: list[Path]) -> str:
    from bot.archives.load import load

    with progress("Reading") as advance:
        tally = load(db, name, files, advance)
    note(f"Read {tally.read:,} post{'s' * (tally.read != 1)} into {name}: {tally.added:,} new.")
    if tally.anonymous:
        note(f"No author is named in {tally.anonymous:,} of them, so those count as one source.", "yellow")
    return tally.problem


def _replay(db: Database, name: str, chosen: Settings, json: bool) -> None:
    from bot.replay import replay

    event = events.get(db, name)
    if verdicts.every(db, event.id):
        note("The verdicts on the earlier analysis are dropped with it.", "yellow")
    told = 0
    with progress("Analysing") as advance:
        for digest in replay(db, events.use(db, name), chosen, advance):
            told += len(digest)
            if json:
                for item in digest:
                    print_json(shapes.item(item, chosen.zone))
            else:
                show(views.digest(name, digest, chosen.zone))
    if not claims.count(db, event.id):
        note(f"Every post was left out. Check `since`, `exclude` and `mute` in {settings.config_path()}.")
    elif not told:
        note("No claim was neutral and credible enough to tell. `calmwire claims` lists what there is.")

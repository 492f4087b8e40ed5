"""The commands that work on archives."""

from pathlib import Path
from typing import Annotated

import typer
from sqlite_utils import Database

from bot import settings
from bot.settings import Method, Mood, Settings, Similarity
from cli import views
from cli.options import Json
from cli.output import iso, note, out, print_json, progress
from store import events
from store.database import connect, default_path
from store.errors import CalmwireError

NewEventName = Annotated[
    str | None, typer.Option("--event", metavar="NAME", help="Created if new. Default: the first file's name.")
]
FILES_HELP = "X's v1.1 or v2 JSON Lines, plain or gzipped."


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
    _replay(db, event, flood.SETTINGS, once=False, json=json)
    note("Next, try `calmwire claims`, `calmwire explain ID` or `calmwire dashboard`.")


def import_(files: Annotated[list[Path], typer.Argument(help=FILES_HELP)], event: NewEventName = None) -> None:
    """Store archives. Importing twice changes nothing.

    Example: calmwire import monday.jsonl.gz tuesday.jsonl --event flood
    """
    from bot.archives import load

    load.check(files)
    if problem := _load(connect(default_path(), create=True), event or load.event_name(files[0]), files):
        raise CalmwireError(problem)


def replay(
    files: Annotated[list[Path] | None, typer.Argument(help=f"{FILES_HELP} Default: the stored posts.")] = None,
    event: NewEventName = None,
    once: Annotated[bool, typer.Option("--once", help="Analyse all the posts as one window.")] = False,
    method: Annotated[Method | None, typer.Option(help="Default: pooled.", case_sensitive=False)] = None,
    mood: Annotated[Mood | None, typer.Option(help="Default: learned.", case_sensitive=False)] = None,
    similarity: Annotated[Similarity | None, typer.Option(help="Default: tfidf.", case_sensitive=False)] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Jaccard, the word list and MS-EM, as published.")] = False,
    json: Json = False,
) -> None:
    """Run archives on their own clock, and print each digest. Nothing is posted.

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
    _replay(db, name, chosen, once=once, json=json)
    if problem:
        raise CalmwireError(problem)


def _load(db: Database, name: str, files: list[Path]) -> str:
    from bot.archives.load import load

    with progress("Reading") as advance:
        tally = load(db, name, files, advance)
    note(f"Read {tally.read:,} posts into {name}: {tally.added:,} new, {tally.read - tally.added:,} already stored.")
    return tally.problem


def _replay(db: Database, name: str, chosen: Settings, *, once: bool, json: bool) -> None:
    from bot.replay import replay

    events.get(db, name)
    told = 0
    with progress("Analysing") as advance:
        for digest in replay(db, events.use(db, name), chosen, once=once, progress=advance):
            told += len(digest)
            for item in digest if json else ():
                fields = {"kind": item.kind, "claim_id": item.claim, "post_id": item.post_id, "text": item.text}
                print_json({"at": iso(item.at, chosen.zone), **fields, "hold": item.hold})
            if not json:
                out.print(views.digest(name, digest, chosen.zone))
    if not told:
        note("No claim was neutral and credible enough to tell. `calmwire claims` lists what there is.")

"""The commands that work on archives."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from sqlite_utils import Database

from bot import settings
from bot.settings import Method, Mood, Settings, Similarity
from cli import views
from cli.options import Json, Top
from cli.output import iso, note, print_json, print_json_array, print_table, progress, show, text
from store import events
from store.database import connect, default_path
from store.errors import CalmwireError

NewEventName = Annotated[
    str | None, typer.Option("--event", metavar="NAME", help="Created if new. Default: the first file's name.")
]
MoodOption = Annotated[Mood | None, typer.Option(help="Default: learned.", case_sensitive=False)]
SimilarityOption = Annotated[Similarity | None, typer.Option(help="Default: tfidf.", case_sensitive=False)]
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
    _replay(db, event, flood.SETTINGS, json)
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
    mood: MoodOption = None,
    similarity: SimilarityOption = None,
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
    _replay(db, name, replace(chosen, once=once), json)
    if problem:
        raise CalmwireError(problem)


def _load(db: Database, name: str, files: list[Path]) -> str:
    from bot.archives.load import load

    with progress("Reading") as advance:
        tally = load(db, name, files, advance)
    note(f"Read {tally.read:,} posts into {name}: {tally.added:,} new, {tally.read - tally.added:,} already stored.")
    return tally.problem


def _replay(db: Database, name: str, chosen: Settings, json: bool) -> None:
    from bot.replay import replay

    events.get(db, name)
    told = 0
    with progress("Analysing") as advance:
        for digest in replay(db, events.use(db, name), chosen, advance):
            told += len(digest)
            for item in digest if json else ():
                fields = {"kind": item.kind, "claim_id": item.claim, "post_id": item.post_id, "text": item.text}
                print_json({"at": iso(item.at, chosen.zone), **fields, "hold": item.hold})
            if not json:
                show(views.digest(name, digest, chosen.zone))
    if not told:
        note("No claim was neutral and credible enough to tell. `calmwire claims` lists what there is.")


def evaluate(
    files: Annotated[list[Path], typer.Argument(help=FILES_HELP)],
    labels: Annotated[
        Path | None, typer.Option(help="A CSV of labels. Default: NAME.labels.csv beside the file.")
    ] = None,
    top: Top = 50,
    mood: MoodOption = None,
    similarity: SimilarityOption = None,
    event: Annotated[str | None, typer.Option(metavar="NAME", help="Use this configured event's settings.")] = None,
    json: Json = False,
) -> None:
    """Compare every method on an archive that you have labelled. Nothing is stored.

    Example: calmwire evaluate flood.jsonl.gz --labels flood.labels.csv
    """
    from bot.archives import load
    from bot.evaluation.compare import compare
    from bot.evaluation.labels import read

    load.check(files)
    name = event or load.event_name(files[0])
    labelled = read(labels or files[0].with_name(f"{load.event_name(files[0])}.labels.csv"))
    chosen = settings.load().get(name, Settings()).override(None, mood, similarity, paper=False)
    with TemporaryDirectory() as scratch, closing(connect(Path(scratch, "scratch.db"), create=True)) as db:
        with progress("Reading") as advance:
            if load.load(db, name, files, advance).problem:
                raise CalmwireError("Some rows of the archive cannot be read. `calmwire import` names them.")
        with progress("Comparing") as advance:
            results = compare(db, events.get(db, name).id, labelled, chosen, top, advance)
    if json:
        print_json_array(result._asdict() for result in results)
        return
    note(f"Neutral claims are judged on {results[0].judged} labelled posts: those in any method's top {top}.")
    rows = (
        [
            text(r.method),
            *(text(f"{share:.2f}") for share in (r.precision, r.recall, r.f1, r.accuracy, r.valuable)),
            text("-" if r.steps is None else f"{r.steps}{'' if r.converged else ', unsettled'}"),
            text(r.seconds),
        ]
        for r in results
    )
    print_table(["Method", "Precision", "Recall", "F1", "Accuracy", "Valuable", "EM steps", "Seconds"], rows)

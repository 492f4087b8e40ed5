"""`evaluate`."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from bot import config
from bot.settings import Settings
from cli import importing
from cli.importing import Files
from cli.options import Json, MoodOption, SimilarityOption
from cli.output import figure, note, print_json_array, print_table, progress
from store import events
from store.database import connect
from store.errors import CalmwireError

if TYPE_CHECKING:
    from bot.evaluation.compare import Result


def evaluate(
    files: Files,
    labels: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Default: NAME.labels.csv beside the first file.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many of each method's claims to judge.")] = 50,
    mood: MoodOption = None,
    similarity: SimilarityOption = None,
    event: Annotated[str | None, typer.Option(metavar="NAME", help="Use this configured event's settings.")] = None,
    column: importing.Column = None,
    dates: importing.Dates = None,
    timezone: importing.Timezone = None,
    encoding: importing.Encoding = None,
    list_skipped: importing.ListSkipped = False,
    json: Json = False,
) -> None:
    """Compare every method on an archive that you have labelled. Nothing is stored.

    The labels are a CSV with the columns post_id and voice (report, moody or other), and perhaps veracity (true, false
    or unverified) and stance (asserts, denies or neither).

    Example: calmwire evaluate flood.jsonl.gz --labels flood.labels.csv
    """
    from bot.archives import load
    from bot.evaluation.compare import compare
    from bot.evaluation.labels import read

    load.check(files)
    name, configured = event or load.event_name(files[0]), config.load()
    if event and event not in configured:
        raise CalmwireError(f"{config.config_path()} has no event {event!r}. Leave --event out for the defaults.")
    chosen = configured.get(name, Settings()).override(None, mood, similarity, paper=False)
    hints = importing.hints(column, dates, encoding, importing.in_zone(chosen, timezone))
    labelled = read(labels or files[0].parent / f"{load.event_name(files[0])}.labels.csv")
    with TemporaryDirectory() as scratch, closing(connect(Path(scratch, "scratch.db"), create=True)) as db:
        problem = importing.store(db, name, files, hints, list_skipped)
        with progress("Comparing") as advance:
            results, used = compare(db, events.get(db, name).id, labelled, chosen, top, advance)
    if used < len(labelled):
        note(f"Only {used:,} of the {len(labelled):,} labels match a post that was analysed.", "yellow")
    if not any(label.veracity for label in labelled.values()):
        note("No label has a veracity, so every report counts as correct.", "yellow")
    if json:
        print_json_array(result._asdict() for result in results)
    else:
        _print_results(results, top)
    if problem:
        raise CalmwireError(problem)


def _print_results(results: list["Result"], top: int) -> None:
    rows = (
        [
            r.method,
            *map(figure, (r.precision, r.recall, r.f1, r.accuracy, r.valuable)),
            "-" if r.steps is None else f"{r.steps}{'' if r.converged else '+'}",
            figure(r.seconds),
        ]
        for r in results
    )
    print_table(["Method", "Precision", "Recall", "F1", "Accuracy", "Valuable", "EM steps", "Seconds"], rows)
    note(
        f"Precision to accuracy are for finding reports among the {results[0].judged:,} labelled posts in any method's"
        f" top {top:,}. Valuable is the share of its own top that is labelled neutral and correct."
    )
    if unlabelled := ", ".join(f"{r.method} {r.unlabelled:,}" for r in results if r.unlabelled):
        note(f"Top claims that have no label, and so are not valuable: {unlabelled}.")
    if any(r.converged is False for r in results):
        note("+ EM was stopped before it had converged.")

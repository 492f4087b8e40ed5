"""`label` and `train`, with which an operator corrects how posts are read."""

import sys
import time
from enum import StrEnum
from typing import Annotated

import typer

from cli import shapes
from cli.events import EventName, open_event
from cli.options import Json, Top
from cli.output import figure, note, print_json_array, print_table, show
from cli.views.parts import quoted, taken_up
from store import labels
from store.database import writing
from store.errors import CalmwireError
from store.labels import TASKS

Task = StrEnum("Task", ["intent", "mood", "complaint"])


def label(
    given: Annotated[
        list[str] | None, typer.Argument(metavar="[POST LABEL]...", help="Default: be offered the most doubtful posts.")
    ] = None,
    task: Annotated[
        Task, typer.Option("--for", help="What to be offered posts for.", case_sensitive=False)
    ] = Task.intent,
    clue: Annotated[str, typer.Option(metavar="WORDS", help="The words of the post that give its label away.")] = "",
    top: Top = 20,
    event: EventName = None,
    json: Json = False,
) -> None:
    """Label the posts that the models are least sure of, or any post.

    The labels are request, question, sentiment or announcement; neutral or moody; complaint or no-complaint.
    "none" takes a post's labels back.

    Example: calmwire label 1134239576111771648 request --clue "send a boat"
    """
    from bot.insight import teaching

    db, found, chosen = open_event(event)
    if len(given := given or []) % 2 or (clue and len(given) != 2):
        raise CalmwireError(
            "Give a label after each post's id, and --clue with one post only: `calmwire label 17 request`."
        )
    if given:
        with writing(db):
            for post_id, name in zip(given[::2], given[1::2], strict=True):
                teaching.label(db, found.id, post_id, name.lower(), int(time.time()), clue)
        note(f"Labelled: {len(given) // 2:,}. `calmwire train` learns from the labels.")
        return
    offered = teaching.doubtful(db, found.id, task, top)
    if json:
        print_json_array(
            shapes.post(post, chosen.zone) | {"doubt": model, "chance": chance} for post, model, chance in offered
        )
    elif not offered:
        note("No post is left to label.")
    elif not (sys.stdin.isatty() and sys.stdout.isatty()):
        rows = ((post.id, f"{model} {chance:.2f}", post.words) for post, model, chance in offered)
        print_table(["Post", "Doubt", "Text"], rows)
        note(f"Give each a label with `calmwire label POST LABEL`: {', '.join(TASKS[task])}.")
    else:
        note(
            'Type a label or its first letter, and then any clue from the post: "r send a boat". Enter skips, "x" ends.'
        )
        for post, _, _ in offered:
            show(quoted(post, chosen.zone))
            while answer := typer.prompt("/".join(TASKS[task]), "", show_default=False).strip():
                typed, _, clue = answer.lower().partition(" ")
                if typed == "x":
                    return
                try:
                    name = next((name for name in TASKS[task] if name.startswith(typed)), typed)
                    teaching.label(db, found.id, post.id, name, int(time.time()), clue.strip())
                    break
                except CalmwireError as error:
                    note(str(error), "yellow")


def train(
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the shipped models. The labels stay.")] = False,
    event: EventName = None,
    json: Json = False,
) -> None:
    """Learn from the event's labels. A new model is kept only if it is no worse.

    Example: calmwire train
    """
    from bot.insight import teaching
    from bot.review.verdicts import apply_now

    db, found, _ = open_event(event)
    if reset:
        with writing(db):
            labels.drop_models(db, found.id)
    outcomes = [] if reset else teaching.train(db, found.id)
    if json:
        print_json_array(outcome._asdict() for outcome in outcomes)
    elif outcomes:
        rows = (
            (
                each.model,
                each.labels,
                figure(each.f1_before),
                figure(each.f1_after),
                f"{'Kept' if each.kept else 'Not kept'}. {each.reason}",
            )
            for each in outcomes
        )
        print_table(["Model", "Labels", "F1 before", "F1 after", "Text"], rows)
    if reset or any(outcome.kept for outcome in outcomes):
        apply_now(db, found)
        note(taken_up("The shipped models are back." if reset else "The new models are in use.", found))

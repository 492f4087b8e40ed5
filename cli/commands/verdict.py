"""`verdict`, with which a person overrules the analysis."""

from typing import TYPE_CHECKING, Annotated

import typer

from cli.events import EventName, open_event
from cli.options import ClaimId, claim_id
from cli.output import note
from cli.views.parts import verdict_done

if TYPE_CHECKING:
    from store.verdicts import Kind

app = typer.Typer(
    help="Confirm, reject, merge or split claims.\n\nExample: calmwire verdict reject 12",
    no_args_is_help=True,
)


@app.command()
def confirm(id: ClaimId, event: EventName = None) -> None:
    """Mark a claim that you have checked. It is told as confirmed, and its witnesses gain reliability.

    Example: calmwire verdict confirm 12
    """
    _give("confirm", [id], event)


@app.command()
def reject(id: ClaimId, event: EventName = None) -> None:
    """Mark a claim as wrong. It is never told, or else corrected, and its witnesses lose reliability.

    Example: calmwire verdict reject 12
    """
    _give("reject", [id], event)


@app.command()
def merge(
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="Two or more claims' ids.")], event: EventName = None
) -> None:
    """Make one claim of several that say the same thing.

    Example: calmwire verdict merge 12 15
    """
    _give("merge", ids, event)


@app.command()
def split(
    id: ClaimId,
    posts: Annotated[list[str], typer.Argument(metavar="POST", help="Posts' ids, from `explain`.")],
    event: EventName = None,
) -> None:
    """Move posts, and those like them, to a new claim.

    Example: calmwire verdict split 12 1134239576111771648
    """
    from bot.review import verdicts

    db, found, _ = open_event(event, analysed=True)
    verdicts.split(db, found, claim_id(id), posts)
    note(verdict_done(found))


@app.command()
def undo(id: ClaimId, event: EventName = None) -> None:
    """Take back the latest verdict on a claim.

    Example: calmwire verdict undo 12
    """
    from bot.review import verdicts

    db, found, _ = open_event(event, analysed=True)
    verdicts.undo(db, found, claim_id(id))
    note(verdict_done(found))


def _give(kind: "Kind", ids: list[str], event: str | None) -> None:
    from bot.review import verdicts

    db, found, _ = open_event(event, analysed=True)
    verdicts.give(db, found, kind, list(map(claim_id, ids)))
    note(verdict_done(found))

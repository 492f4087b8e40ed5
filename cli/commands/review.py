"""`review`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from bot.settings import Settings
from cli import shapes
from cli.events import EventName, open_event
from cli.options import Json
from cli.output import note, print_json_array, show
from store.database import Database
from store.errors import CalmwireError
from store.events import Event

if TYPE_CHECKING:
    from store.items import Item

ItemIds = list[int] | None


def review(
    approve: Annotated[ItemIds, typer.Option(metavar="ID", help="Approve this item. Repeat it.")] = None,
    reject: Annotated[ItemIds, typer.Option(metavar="ID", help="Reject this item. Repeat it.")] = None,
    edit: Annotated[tuple[int, str] | None, typer.Option(metavar="ID TEXT", help="Replace an item's text.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="Only list the waiting items.")] = False,
    event: EventName = None,
    json: Json = False,
) -> None:
    """Approve, edit or reject waiting items. With no options, it asks about each.

    Example: calmwire review --approve 4 --reject 5
    """
    from bot.publish.threads import preview
    from bot.review import decisions
    from cli.views import items
    from store.items import State

    db, found, chosen = open_event(event)
    for other in decisions.waiting_elsewhere(db, found.id):
        note(f"Items are waiting in the event {other}. See them with `--event {other}`.", "magenta")
    if both := set(approve or ()) & set(reject or ()):
        raise CalmwireError(f"Item {min(both)} is both approved and rejected. Choose one.")
    if edit:
        decisions.edit(db, found.id, *edit)
    for ids, verdict in ((reject, State.REJECTED), (approve, State.APPROVED)):
        for item_id in dict.fromkeys(ids or ()):
            decisions.decide(db, found.id, item_id, verdict)
            note(f"Item {item_id} is {verdict}.")
    waiting = decisions.waiting(db, found.id)
    if json:
        print_json_array(shapes.waiting_item(item, preview(item.text, chosen.publish), chosen.zone) for item in waiting)
    elif not waiting:
        note(f"Nothing in {found.name} is waiting for review." + " It has no `publish` setting." * (not chosen.publish))
    elif approve or reject:
        note(f"Still waiting: {', '.join(str(item.id) for item in waiting)}.")
    else:
        for item in waiting:
            show(items.waiting(item, chosen))
            if not (list_ or edit) and sys.stdin.isatty() and not _ask(db, found, item, chosen):
                break


def _ask(db: "Database", event: Event, item: "Item", chosen: Settings) -> bool:
    """Returns whether to go on to the next item."""
    from rich.prompt import Prompt

    from bot.review import decisions
    from cli.views import items
    from store.items import State

    while True:
        question = "(a)pprove, (e)dit, (r)eject, (s)kip or (q)uit"
        answer = Prompt.ask(question, choices=list("aersq"), show_choices=False, case_sensitive=False)
        try:
            if answer != "e":
                if answer in "ar":
                    decisions.decide(
                        db, event.id, item.id, State.APPROVED if answer == "a" else State.REJECTED, as_read=item.text
                    )
                    note(f"Item {item.id} is {State.APPROVED if answer == 'a' else State.REJECTED}.")
                return answer != "q"
            item = decisions.edit(db, event.id, item.id, Prompt.ask("New text"), as_read=item.text)
            show(items.waiting(item, chosen))
        except CalmwireError as error:
            note(str(error), "red")
            if not (now := next((other for other in decisions.waiting(db, event.id) if other.id == item.id), None)):
                return True
            if now.text != item.text:
                show(items.waiting(item := now, chosen))

"""The commands that run an event live."""

import logging
import os
import signal
import sys
import threading
from typing import Annotated

import typer
from sqlite_utils import Database

from bot import keys, settings
from bot.times import iso
from cli import views
from cli.options import EventName, Json, open_event
from cli.output import clock, note, print_json_array, show, text
from store.database import default_path
from store.errors import CalmwireError
from store.events import Event
from store.items import Item, State

ItemIds = list[int] | None


def init(
    name: Annotated[str, typer.Argument(help="A short name for the event.")],
    keyword: Annotated[
        list[str], typer.Option("--keyword", "-k", metavar="K", help="A word, phrase or hashtag. Repeat it.")
    ],
    more: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
) -> None:
    """Add an event to calmwire.toml.

    Example: calmwire init river-flood -k "river flood" -k "#riverflood"
    """
    from bot.live.starter import add_event
    from bot.platforms.budget import posts_a_day

    keywords = [*keyword, *(more or ())]
    added = add_event(name, keywords)
    note(f"Added {name} to {settings.config_path()}, to match any of: {', '.join(map(repr, keywords))}.")
    if "x" in added.collect:
        note("`calmwire run` will collect from X, as X_BEARER_TOKEN is set.")
    else:
        note(
            "`calmwire run` will collect from Bluesky, which is free and needs no keys. X needs X_BEARER_TOKEN in .env."
        )
    note(f"On X, the budget of ${added.daily_budget_usd:g} a day buys about {posts_a_day(added):,} posts a day.")


def run(event: Annotated[str | None, typer.Option(metavar="NAME", help="Default: every event.")] = None) -> None:
    """Collect, analyse and publish the configured events, until Ctrl-C or SIGTERM.

    Example: calmwire run
    """
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Setting it takes a lock that the interrupted wait may hold, so another thread does that.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    handler = logging.StreamHandler()
    handler.setFormatter(_SecretHider("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("websockets").setLevel(logging.CRITICAL)  # a dropped connection is reported in our own words
    from bot.live import daemon

    daemon.run(default_path(), event, stop, lambda name, chosen, items: show(views.digest(name, items, chosen.zone)))
    note("Stopped.")
    if threading.active_count() > 1:
        sys.stdout.flush()
        os._exit(0)  # Python would wait for Apprise's threads, and one may be on a server that never ends


class _SecretHider(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return keys.hide(super().format(record))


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
        print_json_array(
            {"id": i.id, "at": iso(i.at, chosen.zone), "kind": i.kind, "claim_id": i.claim, "post_id": i.post_id}
            | {"text": i.text, "posts": preview(i.text, chosen.publish), "hold": i.hold}
            for i in waiting
        )
    elif not waiting:
        note(f"Nothing in {found.name} is waiting for review.")
    elif approve or reject:
        note(f"Still waiting: {', '.join(str(item.id) for item in waiting)}.")
    else:
        for item in waiting:
            _show(item, chosen)
            if not (list_ or edit) and sys.stdin.isatty() and not _ask(db, found, item, chosen):
                break


def _show(item: Item, chosen: settings.Settings) -> None:
    show(text(f"Item {item.id}: {item.kind}, claim {item.claim}, {clock(item.at, chosen.zone)}", "bold"))
    if item.hold:
        show(text(f"Held for review: {item.hold}.", "magenta"))
    show(views.item_posts(item.text, chosen.publish))


def _ask(db: Database, event: Event, item: Item, chosen: settings.Settings) -> bool:
    """Returns whether to go on to the next item."""
    from rich.prompt import Prompt

    from bot.review import decisions

    while True:
        question = "(a)pprove, (e)dit, (r)eject, (s)kip or (q)uit"
        answer = Prompt.ask(question, choices=list("aersq"), show_choices=False, case_sensitive=False)
        try:
            if answer != "e":
                if answer in "ar":
                    decisions.decide(
                        db, event.id, item.id, State.APPROVED if answer == "a" else State.REJECTED, as_read=item.text
                    )
                return answer != "q"
            _show(item := decisions.edit(db, event.id, item.id, Prompt.ask("New text"), as_read=item.text), chosen)
        except CalmwireError as error:
            note(str(error), "red")
            if not (now := next((other for other in decisions.waiting(db, event.id) if other.id == item.id), None)):
                return True
            if now.text != item.text:
                _show(item := now, chosen)


def dashboard(event: EventName = None) -> None:
    """Watch and review an event as it unfolds. Press ? in it for the keys.

    Example: calmwire dashboard --event river-flood
    """
    from cli.dashboard.launch import watch

    db, found, _ = open_event(event)
    db.close()
    watch(found.name)

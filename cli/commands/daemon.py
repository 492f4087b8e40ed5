"""`init`, `check` and `run`: setting the daemon up, and starting it."""

import logging
import os
import signal
import sys
import threading
import time
from typing import Annotated

import typer
from rich.table import Column, Table

from bot import config, keys
from cli.events import EveryEvent
from cli.options import Json
from cli.output import note, print_json_array, show, text
from store.database import default_path
from store.errors import CalmwireError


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
    note(f"Added {name} to {config.config_path()}, to match any of: {', '.join(map(repr, keywords))}.")
    if "x" in added.collect:
        note("`calmwire run` will collect from X, as X_BEARER_TOKEN is set.")
    else:
        note(
            "`calmwire run` will collect from Bluesky, which is free and needs no keys. X needs X_BEARER_TOKEN in .env."
        )
    note(f"On X, the budget of ${added.daily_budget_usd:g} a day buys about {posts_a_day(added):,} posts a day.")


def check(event: EveryEvent = None, json: Json = False) -> None:
    """Try the settings, keys and feeds, and post nothing. On X it costs a few cents.

    Example: calmwire check
    """
    from bot.live import check as trial
    from bot.live.daemon import configured

    events = configured(event)
    found = [(name, each) for name in events for each in trial.check(default_path(), name, events[name], time.time)]
    if json:
        print_json_array({"event": name} | finding._asdict() for name, finding in found)
    else:
        table = Table.grid(Column(), Column(), Column(overflow="fold"), Column(overflow="fold"), padding=(0, 2))
        for name, finding in found:
            verdict = text("ok", "green") if finding.ok else text("FAILED", "bold red")
            table.add_row(verdict, text(name), text(finding.name, "bold"), text(finding.detail))
        show(table)
    if failed := sum(not finding.ok for _, finding in found):
        raise CalmwireError(f"{failed} of {len(found)} checks failed. Mend what each names, and try again.")


def run(event: EveryEvent = None) -> None:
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
    from cli.views.items import digest

    daemon.run(default_path(), event, stop, lambda name, chosen, items: show(digest(name, items, chosen.zone)))
    note("Stopped.")
    if threading.active_count() > 1:
        sys.stdout.flush()
        os._exit(0)  # Python would wait for Apprise's threads, and one may be on a server that never ends


class _SecretHider(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return keys.hide(super().format(record))

"""Opening the dashboard, alone or over a replay that runs behind it."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from bot.settings import Settings
from store import events
from store.database import connect, default_path
from store.errors import CalmwireError


def watch(name: str) -> None:
    _require_terminal()
    from cli.dashboard.app import Dashboard

    sys.setswitchinterval(0.001)  # a key must not wait its turn behind the threads that read
    Dashboard(default_path(), name).run()


def watch_replay(name: str, settings: Settings, speed: float) -> None:
    """Once the dashboard is closed, the replay runs to its end without waiting."""
    from bot.replay import Pace, replay

    _require_terminal()
    begun, closed = threading.Event(), threading.Event()

    def sleep(seconds: float) -> None:
        begun.set()
        closed.wait(seconds)

    def run() -> None:
        try:
            with closing(connect(default_path())) as db:
                list(replay(db, events.use(db, name), settings, lambda *_: None, pace=Pace(speed, sleep=sleep)))
        finally:
            begun.set()

    with ThreadPoolExecutor(1) as pool:
        replaying = pool.submit(run)
        try:
            begun.wait()
            watch(name)
        finally:
            closed.set()
    replaying.result()  # an error is told once the screen is free


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CalmwireError("The dashboard needs a terminal. In a script, use `calmwire claims --json`.")

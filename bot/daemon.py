"""Drives each event's tick from the wall clock, which nothing else in the pipeline reads."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout
from sqlite_utils import Database

from bot.budget import Budget
from bot.collect.x import XCollector
from bot.collect.x_query import query
from bot.engine import Engine
from bot.publish.outbox import Outbox
from bot.publish.x import XPublisher
from bot.settings import Settings
from bot.x_api import XApi, XError, require_keys
from store import events
from store.database import connect
from store.errors import CalmwireError
from store.items import Item

log = logging.getLogger(__name__)
Announce = Callable[[str, Settings, list[Item]], None]


class Watch:
    """One event's round: collect, analyse, send."""

    def __init__(
        self, db: Database, name: str, settings: Settings, stopping: Callable[[], bool], clock: Callable[[], float]
    ) -> None:
        event = events.use(db, name)
        self._name, self._event, self._settings, self._clock = name, event.id, settings, clock
        api = XApi(settings, Budget(event.id, settings.daily_budget_usd, clock), clock)
        self._collector = XCollector(event.id, settings, api, stopping) if settings.collect else None
        self._outbox = None
        if settings.publish:
            publisher = XPublisher(settings, api)
            publisher.check_keys(db)
            self._outbox = Outbox(event.id, publisher, stopping)
        events.start_analysis(db, event, settings.as_json(), live=True)
        self._engine = Engine(event.id, settings, live=True)
        self._stopping = stopping
        self._troubles: dict[str, str] = {}

    def round(self, db: Database, announce: Announce) -> None:
        collector, outbox, every = self._collector, self._outbox, self._settings.digest_every
        events.beat(db, self._event, int(self._clock()))
        if outbox:
            self._attempt("Checking what was posted", lambda: outbox.settle(db))
        if collector:
            self._attempt("Collecting", lambda: collector.poll(db, int(self._clock())))
        if self._stopping():  # the poll may be unfinished, and is no ground for a digest
            return
        now, last = int(self._clock()), events.get(db, self._name).digest_at
        if items := self._engine.tick(db, now, digest=last is None or now // every > last // every):
            announce(self._name, self._settings, items)
        if outbox:
            self._attempt("Posting", lambda: outbox.send(db, int(self._clock())))

    def _attempt(self, job: str, work: Callable[[], None]) -> None:
        """Logs a trouble when it starts and when it ends, and not at every poll."""
        try:
            work()
        except XError as error:
            if self._troubles.get(job) != str(error):
                log.warning("%s: %s is held up: %s. It will be tried again.", self._name, job, error)
            self._troubles[job] = str(error)
        else:
            if self._troubles.pop(job, None):
                log.info("%s: %s works again.", self._name, job)


def run(path: Path, configured: dict[str, Settings], stop: threading.Event, announce: Announce) -> None:
    """Watch every event until `stop` is set, or until something needs the operator."""
    for name, settings in configured.items():
        require_keys(name, settings)
        query(settings.keywords)
    with closing(connect(path, create=True)) as db, _only_daemon(path):
        watches = {name: Watch(db, name, settings, stop.is_set, time.time) for name, settings in configured.items()}
        fatal: list[Exception] = []

        def job(name: str) -> None:
            try:
                with closing(connect(path)) as own:
                    watches[name].round(own, announce)
            except sqlite3.OperationalError as error:
                log.error("%s: The database cannot be written: %s. It will be tried again.", name, error)
            except (CalmwireError, sqlite3.DatabaseError) as error:
                fatal.append(error)
                stop.set()

        scheduler = BackgroundScheduler(timezone=UTC, executors={"default": ThreadPoolExecutor(len(watches))})
        for name, settings in configured.items():
            scheduler.add_job(
                job, "interval", [name], seconds=settings.poll, next_run_time=datetime.now(UTC), misfire_grace_time=None
            )
            log.info("%s: Watching. %s", name, _plan(settings))
        scheduler.start()
        while not stop.wait(1):  # Windows cannot interrupt an endless wait
            pass
        scheduler.shutdown()
    if fatal:
        raise fatal[0]


def _only_daemon(path: Path) -> AbstractContextManager[object]:
    """The system drops this lock when the process dies, so it cannot go stale."""
    try:
        return FileLock(f"{path.resolve()}.lock").acquire(blocking=False)
    except Timeout:
        raise CalmwireError(f"Another daemon is running on {path}. Stop it first, or it would post twice.") from None


def _plan(settings: Settings) -> str:
    if not settings.publish:
        return "Nothing will be posted."
    return f"Items go to X {'after `calmwire review`' if settings.review else 'without review'}."

"""Drives each event's round from the wall clock, and takes up changes to the settings."""

import logging
import threading
import time
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from filelock import FileLock, Timeout

from bot import config, keys, settings
from bot.live import plan
from bot.live.watch import Announce, Watch
from store.database import connect
from store.errors import CalmwireError

log = logging.getLogger(__name__)
GRACE_S = 5  # for a post that is under way when the daemon stops
MOST_EVENTS = 64


def configured(only: str | None) -> dict[str, settings.Settings]:
    events = config.load()
    if not events or (only and only not in events):
        which = f"no event {only!r}" if only else "no events"
        raise CalmwireError(f"{config.config_path()} has {which}. Add one with `calmwire init NAME --keyword K`.")
    return {only: events[only]} if only else events


def run(path: Path, only: str | None, stop: threading.Event, announce: Announce) -> None:
    """Watch the events until `stop` is set. Raises CalmwireError if it cannot start, and never later."""
    files, events = _files(), configured(only)
    connect(path, create=True).close()
    with _only_daemon(path):
        daemon = _Daemon(path, announce)
        try:
            daemon.watch(events, afresh=True)
            first, latest, keys_in_use = list(daemon.watches.values()), files, files[1]
            while not stop.wait(1):  # Windows cannot interrupt an endless wait
                if all(watch.refused and not watch.stopping.is_set() for watch in first):
                    raise CalmwireError(f"{first[0].refused}.")
                # A file that is being saved is read only once it has stayed the same for a second.
                before, latest = latest, _files()
                if before == latest != files:
                    if daemon.reload(only, afresh=latest[1] != keys_in_use):
                        keys_in_use = latest[1]
                    files = latest
        finally:
            daemon.shut_down()


def _only_daemon(path: Path) -> AbstractContextManager[object]:
    """The system drops this lock when the process dies, so it cannot go stale."""
    try:
        return FileLock(f"{path.resolve()}.lock").acquire(blocking=False)
    except Timeout:
        raise CalmwireError(f"Another daemon is running on {path}. Stop it first, or it would post twice.") from None


class _Daemon:
    def __init__(self, path: Path, announce: Announce) -> None:
        self._path, self._announce = path, announce
        self.watches: dict[str, Watch] = {}
        self._stopped: dict[str, Watch] = {}
        self._scheduler = BackgroundScheduler(timezone=UTC, executors={"default": ThreadPoolExecutor(MOST_EVENTS)})
        self._scheduler.start()

    def watch(self, events: dict[str, settings.Settings], *, afresh: bool) -> None:
        """Nothing is stopped until everything new is known to be able to start."""
        kept = {
            name: watch for name, watch in self.watches.items() if watch.settings == events.get(name) and not afresh
        }
        new = {name: Watch(self._path, name, each, time.time) for name, each in events.items() if name not in kept}
        for name in self.watches.keys() - kept.keys():
            self._scheduler.remove_job(name)
            self._stopped[name] = self.watches[name]
            self.watches[name].stop(GRACE_S)
            if name not in events:
                self.watches[name].sign_off()
                log.info("%s: No longer watching.", name)
        for name, watch in new.items():
            watch.earlier = self._stopped.pop(name, None)
            log.info("%s: Watching. %s", name, " ".join([plan.summary(watch.settings), *plan.warnings(watch.settings)]))
            self._scheduler.add_job(
                watch.round, "interval", [self._announce], id=name, seconds=watch.settings.poll,
                next_run_time=datetime.now(UTC), misfire_grace_time=None,
            )  # fmt: skip
        self.watches = kept | new

    def reload(self, only: str | None, *, afresh: bool) -> bool:
        """Returns whether the new settings are in use. An event that is no longer in them is stopped."""
        problem = None
        try:
            keys.load()
            self.watch({name: each for name, each in config.load().items() if only in (None, name)}, afresh=afresh)
        except Exception as error:  # a slip in an edit must not end a daemon that works
            problem = f"The changed settings are not in use. {error}"
        for watch in self.watches.values():
            watch.outside_problem = problem
        if problem and not self.watches:
            log.warning("%s", problem)
        return not problem

    def shut_down(self) -> None:
        for watch in self.watches.values():
            watch.stopping.set()
        self._scheduler.shutdown()
        for watch in self.watches.values():
            watch.stop(GRACE_S)
            watch.sign_off()


def _files() -> list[bytes | None]:
    contents: list[bytes | None] = [None, None]
    for n, path in enumerate((config.config_path(), keys.DOT_ENV)):
        with suppress(OSError):
            contents[n] = path.read_bytes() if path.is_file() else None
    return contents

"""One event's round: collect, analyse, send."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from bot import revisions
from bot.cores import WorkerStopped
from bot.engine import Engine
from bot.insight.health import Problem, problems
from bot.live import plan
from bot.live.lane import Lane
from bot.live.notices import Notices
from bot.platforms.channel import Context
from bot.platforms.trouble import Trouble
from bot.settings import Settings, recorded
from bot.times import HOUR, spell
from store import channels, events, posts, removal
from store.database import Database, connect
from store.errors import CalmwireError
from store.items import Item, back_to_review

log = logging.getLogger(__name__)
Announce = Callable[[str, Settings, list[Item]], None]
CATCH_UP_S = 600  # the longest that news waits for a platform to be read
BEHIND = "catching up"
TIDY_EVERY_S = HOUR


class Watch:
    """To make one changes nothing but the list of events. Raises CalmwireError if keys are missing."""

    def __init__(self, path: Path, name: str, settings: Settings, clock: Callable[[], float]) -> None:
        self.name, self.settings, self._path, self._clock = name, settings, path, clock
        self.stopping, self._in_round = threading.Event(), threading.Lock()
        with closing(connect(path)) as db:
            self._event = (events.find(db, name) or events.use(db, name)).id
        reading, self._outboxes = plan.everything(
            Context(name, self._event, settings, clock, lambda: self.stopping.is_set())
        )
        self.readers = [Lane(path, group) for group in reading]
        self.senders = [Lane(path, [box]) for box in self._outboxes]
        self._lanes = self.senders + self.readers
        self.notices = Notices(name, self._event)
        self.outside_problem: str | None = None
        self.earlier: Watch | None = None  # the one that this replaces
        self._engine: Engine | None = None
        self._fault: str | None = None
        self._tidied_at = 0
        self._under_way = False
        self._since: dict[str, int] = {}  # when each thing that is waited for began

    @property
    def refused(self) -> str | None:
        """Why nothing at all can be collected, if the reason is the keys."""
        failures = [[why for kind, why in lane.failures.values() if kind == Trouble.KEYS] for lane in self.readers]
        hopeless = failures and all(failures) and not any(lane.ever_worked for lane in self.readers)
        return failures[0][0] if hopeless else None

    def round(self, announce: Announce) -> None:
        """Whatever goes wrong, the next round tries again."""
        with self._in_round:
            if self.stopping.is_set():
                return
            try:
                with closing(connect(self._path)) as db:
                    self._work(db, announce)
                fault = None
            except WorkerStopped as error:
                fault = None if self.stopping.is_set() else f"{error} Nothing is sent meanwhile."
            except (sqlite3.Error, CalmwireError) as error:
                fault = f"The database cannot be used: {error}. Check the disk. Nothing is sent meanwhile."
            except Exception as error:
                fault = f"The analysis met a fault ({type(error).__name__}). Nothing is sent meanwhile."
                if fault != self._fault:
                    log.exception("%s:", self.name)
            self._fault = fault
            self.tell_operator()

    def stop(self, timeout: float) -> None:
        """Lets the round and any post under way end, for about so long."""
        self.stopping.set()
        end = time.monotonic() + timeout
        with self._in_round:
            for join in (*(lane.join for lane in self._lanes), self.notices.join):
                join(max(0, end - time.monotonic()))

    def sign_off(self) -> None:
        with suppress(sqlite3.Error, CalmwireError), closing(connect(self._path)) as db:
            events.beat(db, self._event, int(self._clock()), running=False)
            revisions.catch_up(db, self._event, self.settings, int(self._clock()))
            self._tidy(db, int(self._clock()))

    def _work(self, db: Database, announce: Announce) -> None:
        engine = self._engine or self._open(db)
        self._start(self.readers)
        while any(lane.worth_waiting_for for lane in self.readers) and not self.stopping.wait(0.02):
            pass
        if self.stopping.is_set():  # the poll may be unfinished, and is no ground for a digest
            return
        now, every, last = int(self._clock()), self.settings.digest_every, events.get(db, self.name).digest_at
        waits = self._waits(now)
        catching_up = BEHIND in waits  # one digest will tell how things stand now, and not how they stood on the way
        revisions.catch_up(db, self._event, self.settings, now)
        items = engine.tick(db, now, digest=not catching_up and (last is None or now // every > last // every))
        events.beat(db, self._event, int(self._clock()))
        for box in self._outboxes:
            box.catching_up, box.unread = catching_up, waits
        self._start(self.senders)
        if not (self._under_way or catching_up):  # or a quiet event would look like a daemon that hangs
            self._under_way, count = True, f"{posts.count(db, self._event):,}"
            log.info("%s: Posts so far: %s. A digest comes every %s, if there is news.", self.name, count, spell(every))
        if items:
            with suppress(OSError):  # a full or closed output must not stop the work
                announce(self.name, self.settings, items)
        if now >= self._tidied_at + TIDY_EVERY_S:
            self._tidy(db, now)

    def _waits(self, now: int) -> set[str]:
        """The platforms that are unread, and BEHIND if any has a backlog. None is waited for past CATCH_UP_S."""
        waits = {channels.platform_in(lane.members[0].name) for lane in self.readers if lane.unread}
        waits |= {BEHIND for lane in self.readers if lane.behind}
        self._since = {name: self._since.get(name, now) for name in waits}
        return {name for name, since in self._since.items() if now < since + CATCH_UP_S}

    def _tidy(self, db: Database, now: int) -> None:
        event = events.get(db, self.name)
        if event.wiped != event.revision:
            if self.settings.retention:
                removal.forget_before(db, self._event, now - self.settings.retention)
            removal.wipe(db)
            self._tidied_at = now

    def _open(self, db: Database) -> Engine:
        event = events.use(db, self.name)
        if self.settings.review and not recorded(event.settings).review:
            back_to_review(db, self._event)
        events.start_analysis(db, event, self.settings.as_json(), live=True)
        events.beat(db, self._event, int(self._clock()))
        members = [member for lane in self._lanes for member in lane.members]
        channels.keep_only(db, self._event, {member.name: member.sends for member in members})
        self._engine = Engine(self._event, self.settings, live=True)
        return self._engine

    def _start(self, lanes: list[Lane]) -> None:
        """Never beside a thread of earlier settings that is still at the same job."""
        taken = self.earlier.still_working() if self.earlier else set()
        self.earlier = self.earlier if taken else None
        for lane in lanes:
            if taken.isdisjoint(member.name for member in lane.members):
                lane.start()

    def still_working(self) -> set[str]:
        own = {member.name for lane in self._lanes if lane.busy for member in lane.members}
        return own | (self.earlier.still_working() if self.earlier else set())

    def tell_operator(self) -> None:
        errors = filter(None, (lane.database_error for lane in self.readers + self.senders))
        fault = self._fault or next(
            (f"The database cannot be written: {error}. Check the disk." for error in errors), None
        )
        found = [
            Problem(key, message) for key, message in (("daemon", fault), ("settings", self.outside_problem)) if message
        ]
        now = int(self._clock())
        try:
            with closing(connect(self._path)) as db:
                found += problems(db, events.get(db, self.name), self.settings, now, inside=True)
                self.notices.consider(db, found, now)
        except (sqlite3.Error, CalmwireError):
            self.notices.consider(None, found, now)

"""Reading and writing away from the screen's thread, so that no query delays a key."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import RenderableType
from textual.message import Message

from bot.settings import recorded
from cli.dashboard import banner
from cli.dashboard.layout import WIDE
from cli.dashboard.lists import EventsPage
from cli.dashboard.page import Page, Row, Scene
from cli.dashboard.visit import Visit
from cli.output import text
from store import events
from store.database import connect, data_version, reading
from store.errors import CalmwireError

REST = 4  # times as long as a read took, before it is repeated unasked


class Job:
    """One kind of work, done one at a time, so that a slow read is neither piled upon nor overtaken."""

    def __init__(self) -> None:
        self.busy = self.wanted = self.stale = False
        self.rested_at = 0.0

    @property
    def due(self) -> bool:
        return not self.busy and (self.wanted or (self.stale and time.monotonic() >= self.rested_at))


class Listing(NamedTuple):
    """A page's rows, with its caption and chosen row as they were when the read began."""

    page: Page[Any]
    caption: str
    chosen: str | None
    rows: list[Row[Any]]
    advice: str  # if there are no rows


class Detail(NamedTuple):
    page: Page[Any]
    chosen: str | None
    content: RenderableType


@dataclass
class Found(Message):
    show: Callable[[], None]


@dataclass
class Ended(Message):
    job: Job
    problem: str | None


class Jobs:
    """`post` takes a message to the screen's thread, where the two `show` functions are called."""

    def __init__(
        self,
        path: Path,
        clock: Callable[[], float],
        post: Callable[[Message], object],
        show_rows: Callable[[Listing], None],
        show_detail: Callable[[Detail], None],
    ) -> None:
        self._path, self._clock, self._post = path, clock, post
        self._show_rows, self._show_detail = show_rows, show_detail
        self._db, self._version = connect(path), 0
        self._overview, self.rows, self.detail, self._trend = self._reads = [Job() for _ in range(4)]
        self.writing = Job()
        self.actions: list[tuple[Visit, Callable[[Scene], str]]] = []
        self.problems: dict[Job, str] = {}

    @property
    def saving(self) -> bool:
        return self.writing.busy or bool(self.actions)

    @property
    def busy(self) -> bool:
        return self.saving or any(job.busy or job.wanted for job in self._reads)

    def close(self) -> None:
        self._db.close()

    def want_all(self) -> None:
        for job in self._reads:
            job.wanted = True

    def note_changes(self) -> None:
        """A stopped daemon changes nothing in the file, so the heartbeat is read regardless."""
        before, self._version = self._version, data_version(self._db)
        for job in self._reads:
            job.stale |= before != self._version or job is self._overview or job in self.problems

    def start_due(self, visit: Visit, width: int) -> None:
        """The slowest waits until the list is on the screen."""
        page, event, last_trend = visit.page, visit.event, visit.trend
        caption, chosen = page.caption(), page.chosen
        row = next((row for row in page.shown or () if row.id == chosen and not row.gone), None)
        start = partial(self._start, width >= WIDE)

        def listings(scene: Scene) -> Iterable[Listing]:
            for rows in page.rows(scene, chosen):
                yield Listing(page, caption, chosen, rows, "" if rows else page.empty(scene))

        def overview(scene: Scene) -> Iterable[banner.Overview]:
            if page is not visit.claims:  # changes must show on every page
                visit.claims.survey(scene)
            yield banner.overview(scene)

        def detail(scene: Scene) -> Iterable[Detail]:
            yield Detail(page, chosen, page.detail(scene, row) if row else "")

        def trend(scene: Scene) -> Iterable[banner.Trend]:
            return banner.trend(scene, width, last_trend)

        if self.actions and not self.writing.busy:
            asker, action = self.actions.pop(0)
            start(self.writing, asker.event, lambda scene: [text(action(scene))], partial(setattr, asker, "said"))
        if self.rows.due:  # the list of events must work when this one has been erased
            start(self.rows, None if isinstance(page, EventsPage) else event, listings, self._show_rows)
        if self._overview.due:
            start(self._overview, event, overview, partial(setattr, visit, "overview"))
        if self.detail.due:
            start(self.detail, event, detail, self._show_detail)
        if self._trend.due and not (self.rows.busy and page.shown is None):
            start(self._trend, event, trend, partial(setattr, visit, "trend"))

    def _start(
        self,
        wide: bool,
        job: Job,
        name: str | None,
        work: Callable[[Scene], Iterable[Any]],
        show: Callable[[Any], None],
    ) -> None:
        """`show` gets each thing that `work` yields."""
        writes, now = job is self.writing, int(self._clock())

        def run() -> None:
            began, problem = time.monotonic(), None
            try:
                with closing(connect(self._path)) as db, nullcontext() if writes else reading(db):
                    event = events.get(db, name)
                    for value in work(Scene(db, event, recorded(event.settings), now, wide)):
                        self._post(Found(partial(show, value)))
            except CalmwireError as error:
                problem = str(error)
            except (sqlite3.Error, OSError) as error:
                problem = f"The database cannot be used: {error}. Check the disk, and the file's permissions."
            except Exception as error:  # a screen that froze in silence would pass for a quiet event
                problem = f"calmwire met a fault ({error!r})."
            job.rested_at = time.monotonic() + REST * (time.monotonic() - began)
            self._post(Ended(job, problem))

        job.busy, job.wanted, job.stale = True, False, False
        threading.Thread(target=run, daemon=not writes).start()  # quitting waits only for a write

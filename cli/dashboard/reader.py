"""Reading and writing away from the screen's thread, so that no query delays a key."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.message import Message

from bot.settings import recorded
from cli.dashboard.page import Scene
from store import events
from store.database import connect, reading
from store.errors import CalmwireError

REST = 4  # times as long as a read took, before it is repeated unasked


@dataclass
class Result(Message):
    job: "Job"
    then: Callable[[Any], None] | None  # None once the job has ended
    value: Any = None  # or then, what went wrong


class Job:
    """One kind of work, done one at a time, so that a slow read is neither piled upon nor overtaken."""

    def __init__(self, post: Callable[[Message], object], *, writes: bool = False) -> None:
        self._post, self._writes = post, writes
        self.busy = self.wanted = self.stale = False
        self._rested_at = 0.0

    @property
    def due(self) -> bool:
        return not self.busy and (self.wanted or (self.stale and time.monotonic() >= self._rested_at))

    def start(
        self,
        path: Path,
        name: str | None,
        now: int,
        wide: bool,
        work: Callable[[Scene], Iterable[Any]],
        then: Callable[[Any], None],
    ) -> None:
        """`then` gets each thing that `work` yields, on the screen's thread."""

        def run() -> None:
            began, problem = time.monotonic(), None
            try:
                with closing(connect(path)) as db, nullcontext() if self._writes else reading(db):
                    event = events.get(db, name)
                    for value in work(Scene(db, event, recorded(event.settings), now, wide)):
                        self._post(Result(self, then, value))
            except CalmwireError as error:
                problem = str(error)
            except (sqlite3.Error, OSError) as error:
                problem = f"The database cannot be used: {error}. Check the disk, and the file's permissions."
            except Exception as error:  # a screen that froze in silence would pass for a quiet event
                problem = f"calmwire met a fault ({error!r})."
            self._rested_at = time.monotonic() + REST * (time.monotonic() - began)
            self._post(Result(self, None, problem))

        self.busy, self.wanted, self.stale = True, False, False
        threading.Thread(target=run, daemon=not self._writes).start()  # quitting waits only for a write

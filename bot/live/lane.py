"""A thread for channels that share a server, so that one which is stuck stalls nothing else."""

import logging
import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bot.collect.recheck import Recheck
from bot.platforms.channel import Channel
from bot.platforms.trouble import CallError, Trouble
from store import channels
from store.database import Database, connect, prove_room
from store.errors import CalmwireError

log = logging.getLogger(__name__)
PATIENCE_S = 10  # how long a tick waits for new posts


class Lane:
    def __init__(self, path: Path, members: Sequence[Channel]) -> None:
        self._path, self.members = path, members
        self.failures: dict[str, tuple[Trouble, str]] = {}
        self.ever_worked = False
        self.database_error: str | None = None
        self._thread = threading.Thread()
        self._started = 0.0
        self._hung = {member.name: False for member in members}

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    @property
    def behind(self) -> bool:
        return any(member.behind for member in self.members)

    @property
    def _reading(self) -> bool:
        return self.busy and not self.members[0].level

    @property
    def worth_waiting_for(self) -> bool:
        """Whether posts are about to come. One that hung last time is not waited for again."""
        return self._reading and not any(self._hung.values()) and time.monotonic() - self._started < PATIENCE_S

    @property
    def unread(self) -> bool:
        """Whether the latest poll has failed or not ended, so that a cancellation or deletion may be unseen."""
        failed = any(trouble != Trouble.BUDGET for trouble, _ in self.failures.values())
        return failed or self._reading

    def start(self) -> None:
        """Unless it is still at work. The daemon may exit without it, as all that it does can be cut short."""
        if not self.busy:
            self._started, self._thread = time.monotonic(), threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def join(self, timeout: float | None = None) -> None:
        if self.busy:
            self._thread.join(timeout)

    def _run(self) -> None:
        try:
            with closing(connect(self._path)) as db:
                if self.database_error:  # or each poll would buy posts that it cannot keep
                    prove_room(db)
                    self.database_error = None
                for member in self.members:
                    with closing(member):
                        while not member.context.stopping() and self._poll(db, member) and member.endless:
                            pass
        except (sqlite3.Error, CalmwireError) as error:
            self.database_error = str(error)

    def _poll(self, db: Database, member: Channel) -> bool:
        failure, began = None, time.monotonic()
        try:
            member.poll(db, int(member.context.clock()))
        except CallError as error:
            failure = error.trouble, str(error)
        except sqlite3.Error:
            raise
        except Exception as error:  # what a server sends must never end the daemon
            failure = Trouble.UNKNOWN, f"calmwire met a fault ({type(error).__name__})"
            if self.failures.get(member.name) != failure:
                log.exception("%s: %s:", member.context.name, member.name)
        self._hung[member.name] = bool(failure) and time.monotonic() - began > PATIENCE_S
        self._log(member, failure)
        trouble, message = failure or ((Trouble.LATER, "it is still catching up") if member.behind else (None, None))
        channels.note(db, member.event, member.name, int(member.context.clock()), message, trouble)
        self.ever_worked |= not failure and not isinstance(member, Recheck)
        return not failure

    def _log(self, member: Channel, failure: tuple[Trouble, str] | None) -> None:
        """A trouble is logged when it starts and when it ends, and not at every poll."""
        before = self.failures.get(member.name)
        self.failures = {name: each for name, each in (self.failures | {member.name: failure}).items() if each}
        # A spent budget comes and goes all day, and has a notice of its own.
        if failure and failure != before and failure[0] != Trouble.BUDGET:
            log.warning("%s: %s is held up: %s. It will be tried again.", member.context.name, member.name, failure[1])
        elif before and not failure and before[0] != Trouble.BUDGET:
            log.info("%s: %s works again.", member.context.name, member.name)

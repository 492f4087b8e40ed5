"""Tells the operator of each problem once: in the log, and at CALMWIRE_NOTIFY_URLS."""

import logging
import threading

from bot import keys
from bot.insight.health import Problem
from bot.platforms.messenger import Messenger, messengers
from bot.platforms.trouble import CallError, Trouble
from store import channels
from store.database import Database

log = logging.getLogger(__name__)
VARIABLE = "CALMWIRE_NOTIFY_URLS"
KEPT = 20  # notices that wait for a service to come back


class Notices:
    def __init__(self, name: str, event: int) -> None:
        self._name, self._event = name, event
        self._unsent: dict[Messenger, list[str]] = {messenger: [] for messenger in messengers(VARIABLE)}
        self._seen: dict[str, int] | None = None
        self._thread = threading.Thread()

    def consider(self, db: Database | None, problems: list[Problem], now: int) -> None:
        """A problem is new again only after it has been gone for a while. There is no `db` when that is the problem."""
        if self._seen is None:
            self._seen = channels.noticed(db, self._event) if db else {}
        due = {problem.key: problem for problem in problems if problem.due}
        for message in (keys.hide(problem.message) for key, problem in due.items() if key not in self._seen):
            log.warning("%s: NOTICE: %s", self._name, message)
            for unsent in self._unsent.values():
                unsent[:] = [*unsent, message][-KEPT:]
        before = self._seen
        self._seen = {key: until for key, until in before.items() if until > now}
        self._seen |= {key: now + problem.quiet for key, problem in due.items()}
        if any(self._unsent.values()) and not self._thread.is_alive():
            self._thread = threading.Thread(target=self._send, daemon=True)
            self._thread.start()
        if db and self._seen != before:
            channels.save_noticed(db, self._event, self._seen)

    def join(self, timeout: float | None = None) -> None:
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _send(self) -> None:
        for messenger, unsent in self._unsent.items():
            if messages := list(unsent):
                try:
                    messenger.send(f"calmwire: {self._name} needs you", "\n\n".join(messages))
                except CallError as error:
                    if error.trouble != Trouble.UNKNOWN:
                        continue
                del unsent[: len(messages)]

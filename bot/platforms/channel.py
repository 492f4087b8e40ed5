"""What collectors and outboxes have in common, so that the daemon can run them alike."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.settings import Settings
from store.database import Database


@dataclass(frozen=True)
class Context:
    """One event, as the daemon watches it."""

    name: str
    event: int
    settings: Settings
    clock: Callable[[], float]
    stopping: Callable[[], bool]


class Channel:
    """Something that the daemon reads or sends to. `poll` raises CallError."""

    sends = False
    endless = False  # polled again at once, and not at the next round
    behind = False  # still working through what it missed

    def __init__(self, context: Context, name: str) -> None:
        self.context, self.name = context, name
        self.event, self.settings = context.event, context.settings

    @property
    def level(self) -> bool:
        """Whether it has all there is to read, though it goes on reading."""
        return False

    def poll(self, db: Database, now: int) -> None:
        raise NotImplementedError

    def check(self, db: Database) -> str:
        """Try it without storing or sending anything, and say what was found."""
        return ""

    def close(self) -> None:
        """Called by the thread that polled it."""

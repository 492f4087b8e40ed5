"""Tries an event's keys, accounts and feeds. It posts nothing and stores no post."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot import keys
from bot.live import notices, plan
from bot.platforms.channel import Channel, Context
from bot.platforms.messenger import messengers
from bot.platforms.trouble import CallError, Trouble
from bot.settings import Settings
from store import events
from store.database import connect
from store.errors import CalmwireError


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str


def check(path: Path, name: str, settings: Settings, clock: Callable[[], float]) -> Iterator[Finding]:
    """What X charges for it counts against the event's budget."""
    with closing(connect(path, create=True)) as db:
        context = Context(name, (events.find(db, name) or events.use(db, name)).id, settings, clock, lambda: False)
    groups: list[list[Channel]] = []
    for platform in settings.collect:
        try:
            groups += plan.readers(context, platform)
        except CalmwireError as error:
            yield Finding(platform, False, str(error))
    for destination in settings.publish:
        try:
            groups += [[box] for box in plan.outboxes(context, destination)]
        except CalmwireError as error:
            yield Finding(f"{destination} posting", False, str(error))
    with ThreadPoolExecutor(16) as pool:
        for findings in pool.map(lambda group: [_try(path, channel) for channel in group], groups):
            yield from (finding for finding in findings if finding.detail)
    yield from (Finding("officials", False, warning) for warning in plan.warnings(settings))
    yield _notices()


def _notices() -> Finding:
    try:
        count = len(messengers(notices.VARIABLE))
    except CalmwireError as error:
        return Finding("notices", False, str(error))
    where = f"go to {count} address{'es' * (count > 1)} and" if count else "go only to"
    return Finding("notices", True, f"they {where} the log")


def _try(path: Path, channel: Channel) -> Finding:
    try:
        with closing(connect(path)) as db:
            return Finding(channel.name, True, channel.check(db))
    except CallError as error:
        untried = error.trouble == Trouble.BUDGET
        return Finding(channel.name, untried, "not tried: " * untried + keys.hide(str(error)))

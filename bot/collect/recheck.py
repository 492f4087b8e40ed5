"""Asks a platform again for stored posts, to find those that were edited or deleted."""

from collections.abc import Sequence

from bot.collect.collector import Collector
from bot.platforms.channel import Context
from bot.platforms.trouble import CallError, Trouble
from bot.times import DAY
from store import collection
from store.database import Database, writing
from store.posts import Post


class Recheck(Collector):
    batch = 20

    def __init__(self, context: Context, platform: str, via: str) -> None:
        super().__init__(context, f"{platform} rechecks", via)

    def poll(self, db: Database, now: int) -> None:
        """Posts that readers were told of come first. It waits in silence for money."""
        settings, event, via = self.settings, self.event, self.via
        quoted = collection.quoted_and_due(db, event, via, now, settings.digest_every, max(settings.recheck, DAY))
        lately = now - settings.window, now - settings.poll
        unknown = collection.unchecked(db, event, via, lately, self.batch, unknown=True)
        overdue = collection.unchecked(db, event, via, (0, now - settings.recheck), self.batch, unknown=False)
        try:
            for due in filter(None, (quoted, unknown, overdue)):
                found, gone = self.look_up(db, due := due[: self.batch], now, urgent=due[0] in quoted)
                with writing(db):
                    self.take(db, found, now)
                    self.drop(db, gone)
                    collection.mark_checked(db, event, [post.id for post in due], now)
        except CallError as error:
            if error.trouble != Trouble.BUDGET:
                raise

    def look_up(self, db: Database, due: Sequence[Post], now: int, *, urgent: bool) -> tuple[list[Post], list[str]]:
        """The posts as they now stand, and the ids of those that are surely gone."""
        raise NotImplementedError

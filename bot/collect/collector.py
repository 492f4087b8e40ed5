"""What every collector shares: its cursor, its gaps, and the way into the store."""

from collections.abc import Iterable, Sequence

from bot.platforms.channel import Channel, Context
from store import changes, collection, posts
from store.changes import Change, Why
from store.collection import Cursor, Gap
from store.database import Database, writing
from store.posts import Post

UNREADABLE = "a post could not be read"


class Collector(Channel):
    def __init__(self, context: Context, name: str, via: str) -> None:
        super().__init__(context, name)
        self.via = via

    def first_start(self, now: int) -> int:
        return min(self.settings.since or now - self.settings.window, now - 60)

    def cursor(self, db: Database, now: int) -> Cursor:
        """The first is saved at once, so that a channel which never works still shows what it has missed."""
        if not (cursor := collection.cursor(db, self.event, self.name)):
            self.advance(db, cursor := Cursor(None, self.first_start(now)))
        return cursor

    def advance(self, db: Database, cursor: Cursor) -> None:
        collection.save_cursor(db, self.event, self.name, cursor)

    def gap(self, db: Database, start: int, end: int, reason: str) -> None:
        """Record one that cannot be filled."""
        self.keep(db, Gap(None, self.name, start, end, reason))

    def keep(self, db: Database, gap: Gap) -> Gap:
        return collection.save_gap(db, self.event, gap)

    def fillable(self, db: Database) -> list[Gap]:
        """The newest first."""
        return [gap for gap in reversed(collection.gaps(db, self.event, self.name)) if gap.until_id]

    def take(self, db: Database, found: Sequence[Post], now: int, why: Why = Why.EDITED) -> None:
        """Store the new posts, and queue the new versions of others."""
        with writing(db):
            wanted = self.wanted(db, found, now)
            known = {post.id: post for _, via, post in changes.find(db, self.event, [p.id for p in wanted]) if via}
            new, revised = [], []
            for post in wanted:
                if post.id not in known:
                    new.append(known.setdefault(post.id, post))
                elif _revises(post, known[post.id]):
                    revised.append(Change(post.id, why, post))
                    known[post.id] = post
            posts.add(db, self.event, new, via=self.via, now=now)
            changes.queue(db, self.event, revised)

    def wanted(self, db: Database, found: Sequence[Post], now: int) -> list[Post]:
        """Without those that were deleted, erased or are past retention. Each is dated so that this tick sees it."""
        names = [(post.id, post.source_id, post.source.lower(), *post.accounts) for post in found]
        barred = changes.barred(db, self.event, (name for each in names for name in each))
        oldest = now - self.settings.retention if self.settings.retention else 0
        return [
            post._replace(at=min(post.at, now - 1))
            for post, each in zip(found, names, strict=True)
            if post.at >= oldest and barred.isdisjoint(each)
        ]

    def drop(self, db: Database, ids: Iterable[str]) -> None:
        with writing(db):
            stored = changes.find(db, self.event, list(ids))
            changes.queue(db, self.event, [Change(post.id, Why.DELETED) for _, via, post in stored if via])


def _revises(new: Post, old: Post) -> bool:
    new_version, old_version = ((len(post.version or ""), post.version or "") for post in (new, old))
    names_its_writer = new.source != new.source_id == old.source or (old.public is None and new.public is not None)
    return new_version >= old_version and new.platform == old.platform and (new.text != old.text or names_its_writer)

"""An event's state, for `status` and the dashboard."""

from collections import Counter
from dataclasses import dataclass

from sqlite_utils import Database

from bot.settings import PLATFORMS
from store import claims, collection, items, posts
from store.collection import Gap
from store.events import Event


@dataclass(frozen=True)
class Health:
    posts: int
    span: tuple[int, int] | None
    claims: int
    items: Counter[str]  # by state
    gaps: list[Gap]
    spent_usd: float
    errors: list[str]


def health(db: Database, event: Event) -> Health:
    gaps, errors = [], []
    for platform in PLATFORMS:
        gaps += collection.gaps(db, event.id, platform)
        cursor = collection.cursor(db, event.id, platform)
        if cursor and cursor.error:
            errors.append(f"Collecting: {cursor.error}")
            # A feed that cannot be read must not look like a quiet one.
            gaps.append(Gap(None, cursor.read_until, cursor.tried_at, cursor.error))
    if error := items.send_error(db, event.id):
        errors.append(f"Posting: {error}")
    states = Counter(item.state for item in items.every(db, event.id))
    spent = collection.account(db, event.id).spent
    return Health(
        posts.count(db, event.id), posts.span(db, event.id), claims.count(db, event.id), states, gaps, spent, errors
    )

"""Polls X's recent search.

Pages run newest first. So the first page moves the cursor and opens a gap behind it, and each later page
narrows that gap, in the same transaction as its posts. Whatever stops a poll, the gap says what is left.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime

from sqlite_utils import Database

from bot.collect.x_query import query
from bot.settings import Settings
from bot.x_api import Trouble, XApi, XError, out_of_budget
from store import collection, posts
from store.collection import Cursor, Gap
from store.database import writing
from store.errors import CalmwireError
from store.posts import Post

PLATFORM = "x"
REACH_S = 7 * 86400 - 600  # how far back the search goes, less a margin for clocks
LAG_S = 60  # a post can take half a minute to become searchable
SMALLEST_PAGE, LARGEST_PAGE = 10, 100
KEPT_FOR_NEW_POSTS = 0.5  # of the money that may go at once: filling gaps leaves it alone
OUT_OF_REACH = "X's search goes back only seven days"
FIELDS = {
    "tweet_fields": "created_at,author_id,entities,referenced_tweets,note_tweet",
    "expansions": "author_id",
    "user_fields": "created_at,description,public_metrics",
}


class XCollector:
    def __init__(self, event: int, settings: Settings, api: XApi, stopping: Callable[[], bool]) -> None:
        self._event, self._settings, self._api, self._stopping = event, settings, api, stopping
        self._query = query(settings.keywords)
        self._price = settings.x_read_usd + settings.x_user_usd  # of a post with its author
        spare = api.budget.most - SMALLEST_PAGE * self._price
        self._kept_from_polls = api.budget.for_posting if settings.publish else 0
        self._kept_from_gaps = min(KEPT_FOR_NEW_POSTS * api.budget.most, spare)
        if spare < self._kept_from_polls:
            raise CalmwireError("At these prices `daily_budget_usd` cannot pay for one page of posts. Raise it.")

    def poll(self, db: Database, now: int) -> None:
        """Read the new posts, then fill earlier gaps with any money to spare. Raises XError."""
        gaps = collection.gaps(db, self._event, PLATFORM)
        start = min(self._settings.since or now - min(self._settings.window, REACH_S), now - LAG_S)
        cursor = collection.cursor(db, self._event, PLATFORM) or Cursor(None, start, now)
        try:
            self._read_new(db, cursor, now)
        except (XError, CalmwireError) as error:
            cursor = collection.cursor(db, self._event, PLATFORM) or cursor
            collection.save_cursor(db, self._event, PLATFORM, cursor._replace(tried_at=now, error=str(error)))
            raise
        for gap in reversed(gaps):
            if gap.until_id:
                self._fill(db, gap, now)

    def _read_new(self, db: Database, cursor: Cursor, now: int) -> None:
        start = max(cursor.read_until, now - REACH_S)
        bounds = (
            {"since_id": cursor.newest_id} if cursor.newest_id else {"start_time": datetime.fromtimestamp(start, UTC)}
        )
        pages = self._pages(db, bounds, self._kept_from_polls)
        try:
            page, more = next(pages)
        except StopIteration:
            return None
        except XError as error:
            if error.trouble != Trouble.STALE_CURSOR or not cursor.newest_id:
                raise
            return self._read_new(db, cursor._replace(newest_id=None), now)
        with writing(db):
            if start > cursor.read_until:
                self._note(db, Gap(None, cursor.read_until, start, OUT_OF_REACH))
            moved = Cursor(page[0].id if page else cursor.newest_id, max(start, now - LAG_S), now)
            collection.save_cursor(db, self._event, PLATFORM, moved)
            whole = Gap(None, start, now, "collection was interrupted", cursor.newest_id)
            gap = self._save(db, whole, page, more, now)
        return self._drain(db, gap, pages, now) if gap else None

    def _fill(self, db: Database, gap: Gap, now: int) -> None:
        if gap.end <= now - REACH_S:
            self._note(db, gap._replace(until_id=None))
        elif self._page_size(db, self._kept_from_gaps):
            bounds = {"since_id": gap.since_id, "until_id": gap.until_id}
            try:
                self._drain(db, gap, self._pages(db, bounds, self._kept_from_gaps), now)
            except XError as error:
                if error.trouble == Trouble.STALE_CURSOR and gap.since_id:
                    self._fill(db, gap._replace(since_id=None), now)
                elif self._page_size(db, self._kept_from_gaps):  # to run out of spare money is no trouble
                    raise

    def _drain(self, db: Database, gap: Gap, pages: Iterator[tuple[list[Post], bool]], now: int) -> None:
        try:
            for page, more in pages:
                if not (left := self._save(db, gap, page, more, now)):
                    return
                gap = left
        except XError as error:
            self._note(db, gap._replace(reason=str(error)))
            raise

    def _save(self, db: Database, gap: Gap, page: list[Post], more: bool, now: int) -> Gap | None:
        """Store a page of the gap, and return what is left to read."""
        with writing(db):
            posts.add(db, self._event, page, live=True)
            # X will not mix a time with an id, so a gap without a since_id ends at its start time.
            if more and (gap.since_id or page[-1].at >= gap.start):
                last = page[-1]
                return self._note(db, gap._replace(start=min(gap.start, last.at), end=last.at, until_id=last.id))
            if gap.since_id or gap.start >= now - REACH_S:
                collection.close_gap(db, gap)
            else:
                self._note(db, Gap(gap.id, gap.start, now - REACH_S, OUT_OF_REACH))
            return None

    def _note(self, db: Database, gap: Gap) -> Gap:
        return collection.save_gap(db, self._event, PLATFORM, gap)

    def _pages(self, db: Database, bounds: Mapping[str, object], kept: float) -> Iterator[tuple[list[Post], bool]]:
        """Each page, and whether there are more, until the daemon stops. Only the last can be empty."""
        token = None
        while not self._stopping():
            if not (size := self._page_size(db, kept)):
                raise out_of_budget()
            page, token = self._api.page(
                db, "search_recent_tweets", size * self._price, self._query,
                max_results=size, next_token=token, **bounds, **FIELDS,
            )  # fmt: skip
            if page or not token:
                yield page, bool(token)

    def _page_size(self, db: Database, kept: float) -> int:
        """The most posts that can be paid for while `kept` dollars stay, or 0."""
        size = int((self._api.budget.available(db) - kept) / self._price) if self._price else LARGEST_PAGE
        return min(size, LARGEST_PAGE) if size >= SMALLEST_PAGE else 0

"""Polls X's recent search.

Pages run newest first. So the first page moves the cursor and opens a gap behind it, and each later page
narrows that gap, in the same transaction as its posts. Whatever stops a poll, the gap says what is left.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime

from sqlite_utils import Database

from bot.collect import tweets
from bot.collect.x_query import query
from bot.settings import Settings
from bot.x_api import Trouble, XApi, XError, out_of_budget
from store import collection, posts
from store.collection import Cursor, Gap
from store.database import writing
from store.posts import Post

PLATFORM = "x"
REACH_S = 7 * 86400 - 600  # how far back the search goes, less a margin for clocks
LAG_S = 60  # a post can take half a minute to become searchable
SMALLEST_PAGE, LARGEST_PAGE = 10, 100
# Shares of the money that may go at once.
KEPT_FOR_POSTING, KEPT_FOR_NEW_POSTS = 0.1, 0.5
FIELDS = {
    "tweet_fields": "created_at,author_id,entities,referenced_tweets,note_tweet",
    "expansions": "author_id",
    "user_fields": "created_at,description,public_metrics",
}


class XCollector:
    def __init__(self, event: int, settings: Settings, api: XApi, stopping: Callable[[], bool]) -> None:
        self._event, self._settings, self._api, self._stopping = event, settings, api, stopping
        self._query = query(settings.keywords)

    def poll(self, db: Database, now: int) -> None:
        """Read the new posts, then fill earlier gaps with any money to spare. Raises XError."""
        gaps = collection.gaps(db, self._event, PLATFORM)
        start = min(self._settings.since or now - self._settings.window, now - LAG_S)
        cursor = collection.cursor(db, self._event, PLATFORM) or Cursor(None, max(start, now - REACH_S), now)
        try:
            self._read_new(db, cursor, now)
        except XError as error:
            cursor = collection.cursor(db, self._event, PLATFORM) or cursor
            collection.save_cursor(db, self._event, PLATFORM, cursor._replace(tried_at=now, error=str(error)))
            raise
        for gap in reversed(gaps):
            if gap.until_id and gap.start > now - REACH_S and self._page_size(db, KEPT_FOR_NEW_POSTS):
                self._fill(db, gap)

    def _read_new(self, db: Database, cursor: Cursor, now: int) -> None:
        start = max(cursor.read_until, now - REACH_S)
        bounds = (
            {"since_id": cursor.newest_id} if cursor.newest_id else {"start_time": datetime.fromtimestamp(start, UTC)}
        )
        pages = self._pages(db, bounds, KEPT_FOR_POSTING * bool(self._settings.publish))
        try:
            page, more = next(pages)
        except XError as error:
            if error.trouble != Trouble.STALE_CURSOR or not cursor.newest_id:
                raise
            return self._read_new(db, cursor._replace(newest_id=None), now)
        with writing(db):
            if start > cursor.read_until:
                lost = Gap(None, cursor.read_until, start, "X's search goes back only seven days")
                collection.save_gap(db, self._event, PLATFORM, lost)
            moved = Cursor(page[0].id if page else cursor.newest_id, max(start, now - LAG_S), now)
            collection.save_cursor(db, self._event, PLATFORM, moved)
            gap = self._save(db, Gap(None, start, now, "collection was interrupted", cursor.newest_id), page, more)
        return self._drain(db, gap, pages)

    def _fill(self, db: Database, gap: Gap) -> None:
        bounds = {"since_id": gap.since_id, "until_id": gap.until_id}
        try:
            self._drain(db, gap, self._pages(db, bounds, KEPT_FOR_NEW_POSTS))
        except XError as error:
            if error.trouble == Trouble.STALE_CURSOR:
                collection.save_gap(db, self._event, PLATFORM, gap._replace(since_id=None))
            else:
                raise

    def _drain(self, db: Database, gap: Gap | None, pages: Iterator[tuple[list[Post], bool]]) -> None:
        while gap and not self._stopping():
            try:
                page, more = next(pages)
            except XError as error:
                collection.save_gap(db, self._event, PLATFORM, gap._replace(reason=str(error)))
                raise
            gap = self._save(db, gap, page, more)

    def _save(self, db: Database, gap: Gap, page: list[Post], more: bool) -> Gap | None:
        """Store a page of the gap, and return what is left of it."""
        with writing(db):
            posts.add(db, self._event, page, live=True)
            # X will not mix a time with an id, so a gap without a since_id ends at its start time.
            if more and (gap.since_id or page[-1].at >= gap.start):
                return collection.save_gap(
                    db, self._event, PLATFORM, gap._replace(end=page[-1].at, until_id=page[-1].id)
                )
            collection.close_gap(db, gap)
            return None

    def _pages(self, db: Database, bounds: Mapping[str, object], kept: float) -> Iterator[tuple[list[Post], bool]]:
        """Each page, newest post first, and whether there are more. Only the last can be empty."""
        token = None
        while True:
            if not (size := self._page_size(db, kept)):
                raise out_of_budget()
            reply = self._api.call(
                db, "search_recent_tweets", size * self._post_price, self._query,
                max_results=size, next_token=token, **bounds, **FIELDS,
            )  # fmt: skip
            token = reply.meta.next_token if reply.meta else None
            try:
                page = tweets.posts_in(reply)
            except ValueError as error:
                raise XError(Trouble.UNKNOWN, f"X sent a page that cannot be read: {error}") from None
            if page or not token:
                yield sorted(page, key=lambda post: (len(post.id), post.id), reverse=True), bool(token)

    @property
    def _post_price(self) -> float:
        """With its author."""
        return self._settings.x_read_usd + self._settings.x_user_usd

    def _page_size(self, db: Database, kept: float) -> int:
        """The most posts that can be paid for, or 0."""
        budget = self._api.budget
        size = int((budget.available(db) - kept * budget.most) / self._post_price) if self._post_price else LARGEST_PAGE
        return min(size, LARGEST_PAGE) if size >= SMALLEST_PAGE else 0

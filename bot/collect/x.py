"""Polls X's recent search, and looks stored posts up again.

Pages run newest first. So the first page moves the cursor and opens a gap behind it, and each later page
narrows that gap, in the same transaction as its posts. Whatever stops a poll, the gap says what is left.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct

from bot.collect.collector import UNREADABLE, Collector
from bot.collect.recheck import Recheck
from bot.collect.x_query import from_accounts, query
from bot.platforms.budget import SMALLEST_PAGE, Use, spent
from bot.platforms.channel import Channel, Context
from bot.platforms.fields import decode
from bot.platforms.trouble import CallError, Trouble
from bot.platforms.x_api import Page, XApi, listed, own_id, posts_of, versions
from bot.times import DAY
from store import collection
from store.collection import Cursor, Gap
from store.database import Database, writing
from store.posts import Post

REACH_S = 7 * DAY - 600  # how far back the search goes, less a margin for clocks
LAG_S = 60  # a post can take half a minute to become searchable
LARGEST_PAGE = 100
AUTHOR_TRIES = 3
OUT_OF_REACH = "X's search goes back only seven days"
STALE = "must be a tweet id created after"
FIELDS = {
    "tweet_fields": "created_at,author_id,entities,referenced_tweets,note_tweet",
    "expansions": "author_id",
    "user_fields": "created_at,description,public_metrics",
}
GONE = ("/resource-not-found", "/not-authorized-for-resource")  # the second is for a protected or suspended account


class _Problem(Struct):
    resource_id: str = ""
    type: str = ""


def channels(context: Context) -> list[Channel]:
    """Officials are read first."""
    api = XApi(context.event, context.settings, context.clock, writes=False)
    officials = [
        XSearch(context, f"x officials{f' {n}' * (n > 1)}", api, text, Use.OFFICIALS)
        for n, text in enumerate(from_accounts(context.settings.accounts_on("x")), 1)
    ]
    keywords = XSearch(context, "x", api, query(context.settings.keywords), Use.KEYWORDS)
    return [*officials, keywords, XRecheck(context, api)]


class XSearch(Collector):
    def __init__(self, context: Context, name: str, api: XApi, text: str, use: Use) -> None:
        super().__init__(context, name, "x")
        self._api, self._query, self._use = api, text, use
        self._use_for_gaps = use if use == Use.OFFICIALS else Use.GAPS
        self._most_authors = text.count("from:") if use == Use.OFFICIALS else LARGEST_PAGE
        self._authorless_pages = 0

    def first_start(self, now: int) -> int:
        start = super().first_start(now)
        return start if self.settings.since else max(start, now - REACH_S)

    def check(self, db: Database) -> str:
        since = datetime.fromtimestamp(self.context.clock() - LAG_S, UTC)
        page = self._page(db, SMALLEST_PAGE, Use.CORRECTIONS, start_time=since)
        return f"posts in the last minute: {len(page.posts)}{' or more' * bool(page.token)}"

    def poll(self, db: Database, now: int) -> None:
        """Read the new posts, then fill earlier gaps with any money to spare."""
        gaps = self.fillable(db)
        self._read_new(db, self.cursor(db, now), now)
        for gap in gaps:
            if gap.end <= now - REACH_S:
                self.keep(db, gap._replace(until_id=None))
        for gap in gaps:
            if gap.end <= now - REACH_S or not self._page_size(db, self._use_for_gaps):
                break
            self._fill(db, gap, now)

    def _read_new(self, db: Database, cursor: Cursor, now: int) -> None:
        start = max(cursor.read_until, now - REACH_S)
        bounds = (
            {"since_id": cursor.position} if cursor.position else {"start_time": datetime.fromtimestamp(start, UTC)}
        )
        pages = self._pages(db, bounds, self._use)
        try:
            page = next(pages)
        except StopIteration:
            return
        except CallError as error:
            if not (error.says(STALE) and cursor.position):
                raise
            self._read_new(db, cursor._replace(position=None), now)
            return
        with writing(db):
            if start > cursor.read_until:
                self.gap(db, cursor.read_until, start, OUT_OF_REACH)
            self.advance(db, Cursor(own_id(page.posts[0]) if page.posts else cursor.position, max(start, now - LAG_S)))
            gap = self._save(
                db, Gap(None, self.name, start, now, "collection was interrupted", cursor.position), page, now
            )
        if gap:
            self._drain(db, gap, pages, now)

    def _fill(self, db: Database, gap: Gap, now: int) -> None:
        bounds = {"since_id": gap.since_id, "until_id": gap.until_id}
        try:
            self._drain(db, gap, self._pages(db, bounds, self._use_for_gaps), now)
        except CallError as error:
            if not (error.says(STALE) and gap.since_id):
                raise
            self._fill(db, gap._replace(since_id=None), now)

    def _drain(self, db: Database, gap: Gap, pages: Iterator[Page], now: int) -> None:
        try:
            for page in pages:
                if not (left := self._save(db, gap, page, now)):
                    return
                gap = left
        except CallError as error:
            self.keep(db, gap._replace(reason=str(error)))
            if error.trouble != Trouble.BUDGET:  # it read what it could pay for, and the gap tells the rest
                raise

    def _save(self, db: Database, gap: Gap, page: Page, now: int) -> Gap | None:
        """Store a page of the gap, and return what is left to read."""
        with writing(db):
            self.take(db, page.posts, now)
            if page.unreadable and page.posts:
                self.gap(db, page.posts[-1].at, page.posts[0].at, UNREADABLE)
            # X will not mix a time with an id, so a gap without a since_id ends at its start time.
            if page.token and (gap.since_id or page.posts[-1].at >= gap.start):
                last = page.posts[-1]
                return self.keep(db, gap._replace(start=min(gap.start, last.at), end=last.at, until_id=own_id(last)))
            if gap.since_id or gap.start >= now - REACH_S:
                collection.close_gap(db, gap)
            else:
                self.keep(db, Gap(gap.id, self.name, gap.start, now - REACH_S, OUT_OF_REACH))
            return None

    def _pages(self, db: Database, bounds: Mapping[str, object], use: Use) -> Iterator[Page]:
        """Until the daemon stops. Only the last can be empty."""
        token = None
        while not self.context.stopping():
            if not (size := self._page_size(db, use)):
                raise spent()
            page = self._page(db, size, use, next_token=token, **bounds)
            if page.unreadable and not page.posts:
                raise CallError(Trouble.UNKNOWN, "X sent a page that cannot be read")
            if self._use == Use.OFFICIALS and any(post.source == post.source_id for post in page.posts):
                self._authorless_pages += 1  # without its author, an official's post would pass for the public's
                if self._authorless_pages < AUTHOR_TRIES:
                    raise CallError(Trouble.UNKNOWN, "X left out a post's author")
            self._authorless_pages, token = 0, page.token
            if page.posts or not token:
                yield page

    def _page(self, db: Database, size: int, use: Use, **params: object) -> Page:
        return self._api.page(
            db, "search_recent_tweets", self._price(size), use, self._query, max_results=size, **params, **FIELDS
        )

    def _price(self, size: int) -> float:
        return size * self.settings.x_read_usd + min(size, self._most_authors) * self.settings.x_user_usd

    def _page_size(self, db: Database, use: Use) -> int:
        """The most posts that can be paid for, or 0."""
        money = self._api.budget.available(db, use)
        return next((size for size in range(LARGEST_PAGE, SMALLEST_PAGE - 1, -1) if self._price(size) <= money), 0)


class XRecheck(Recheck):
    """Each post is billed again, so only those that were told of are checked often."""

    def __init__(self, context: Context, api: XApi) -> None:
        super().__init__(context, "x", "x")
        self._api = api
        # A small budget must still be able to save up for a whole batch.
        self.batch = max(1, min(100, int(api.budget.most / 10 / max(self.settings.x_read_usd, 1e-9))))

    def look_up(self, db: Database, due: Sequence[Post], now: int, *, urgent: bool) -> tuple[list[Post], list[str]]:
        use, price = Use.OFFICIALS if urgent else Use.RECHECKS, self.settings.x_read_usd
        ids = {own_id(post): post.id for post in due}
        reply = self._api.read(db, "get_tweets", len(ids) * price, use, list(ids))
        problems: list[_Problem] = []
        with suppress(ValueError):
            problems = decode(bytes(reply.errors), list[_Problem])
        gone = [ids[each.resource_id] for each in problems if each.resource_id in ids and each.type.endswith(GONE)]
        if not (edited := [newest for tweet in listed(reply) if (newest := versions(tweet)[-1]) not in ids]):
            return [], gone
        most = len(edited) * (price + self.settings.x_user_usd)
        return posts_of(self._api.read(db, "get_tweets", most, Use.OFFICIALS, edited, **FIELDS)), gone

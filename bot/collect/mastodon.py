"""Polls one Mastodon server's tag timelines, and its copies of officials' accounts."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from bot.collect.collector import UNREADABLE, Collector
from bot.collect.recheck import Recheck
from bot.platforms.channel import Channel, Context
from bot.platforms.mastodon_api import Mastodon
from bot.platforms.mastodon_posts import Account, Status, from_status
from bot.platforms.trouble import CallError, Trouble
from store import collection
from store.collection import Cursor, Gap
from store.database import Database, writing
from store.posts import Post

PAGE = 40
OVERLAP_S = 120  # a post from another server can arrive late, with an id below the cursor
PAGES_A_POLL = 10  # so that a busy tag leaves some of the rate limit to the others


class _Page(Struct):
    ids: list[str]  # newest first
    posts: list[Post]


def channels(context: Context) -> list[Channel]:
    api, settings = Mastodon(context.clock), context.settings
    tags = dict.fromkeys(re.sub(r"[\s!-/:-@[-^`{-~’“”]", "", word).lower() for word in settings.keywords)
    return [
        *(Timeline(context, api, f"@{name}") for name in settings.accounts_on("mastodon")),
        *(Timeline(context, api, f"#{tag}") for tag in tags if tag),
        MastodonRecheck(context, api),
    ]


class Timeline(Collector):
    """The first page moves the cursor and opens a gap behind it. From then on pages run forwards from the cursor."""

    def __init__(self, context: Context, api: Mastodon, subject: str) -> None:
        super().__init__(context, f"mastodon {subject} on {api.host}", api.host)  # ids hold on one server only
        self._api, self._subject = api, subject
        self._path = f"/api/v1/timelines/tag/{quote(subject[1:], safe='')}" if subject[0] == "#" else ""

    def check(self, db: Database) -> str:
        found = f"recent posts: {len(self._page().ids)}"
        if self._subject[0] == "@" and not self._subject.endswith(f"@{self._api.instance().domain}"):
            return f"{found}. {self._api.host} gets its new posts only if somebody there follows it"
        return found

    def poll(self, db: Database, now: int) -> None:
        cursor = self.cursor(db, now)
        if cursor.position:
            self._read_forwards(db, cursor, now)
        else:
            page = self._page()
            with writing(db):
                self.advance(db, Cursor(_settled(page, now) or (page.ids[-1] if page.ids else None), now))
                self._save_behind(db, Gap(None, self.name, cursor.read_until, now, "it is still being read"), page, now)
        for gap in self.fillable(db):
            left: Gap | None = gap
            for _ in range(PAGES_A_POLL):
                if left and not self.context.stopping():
                    left = self._save_behind(db, left, self._page(max_id=left.until_id), now)

    def _read_forwards(self, db: Database, cursor: Cursor, now: int) -> None:
        after, new_pages = cursor.position, 0
        while not self.context.stopping() and new_pages <= PAGES_A_POLL:
            try:
                page = self._page(min_id=after)
            except CallError as error:
                self.behind &= error.trouble == Trouble.LATER and bool(error.wait or new_pages)
                raise
            # Only an empty page proves the end: a server drops hidden posts from a page after counting it.
            done = not page.ids or page.ids[0] == after
            newest = max((post.at for post in page.posts), default=0)
            new_pages += newest > cursor.read_until
            read_until = now if done else max(cursor.read_until, min(newest, now))
            with writing(db):
                self._store(db, page, page.posts, now)
                self.advance(db, cursor := Cursor(_settled(page, now) or cursor.position, read_until))
            self.behind = not done and read_until < now - self.settings.digest_every
            if done:
                return
            after = page.ids[0]

    def _save_behind(self, db: Database, gap: Gap, page: _Page, now: int) -> Gap | None:
        """Store a page of the gap, and return what is left to read."""
        recent = [post for post in page.posts if post.at >= gap.start - OVERLAP_S]
        with writing(db):
            self._store(db, page, recent, now)
            if page.ids and (recent or not page.posts) and page.ids[-1] != gap.until_id:
                end = min(gap.end, max(gap.start, recent[-1].at)) if recent else gap.end
                return self.keep(db, gap._replace(end=end, until_id=page.ids[-1]))
            collection.close_gap(db, gap)
            return None

    def _store(self, db: Database, page: _Page, posts: list[Post], now: int) -> None:
        self.take(db, [post for post in posts if post.public], now)  # a token may see what is for followers only
        if len(page.posts) < len(page.ids):
            noted = collection.gaps(db, self.event, self.name, now - self.settings.window)
            if not any(gap.reason == UNREADABLE for gap in noted):  # the overlap brings it again and again
                self.gap(db, min((post.at for post in page.posts), default=now), now, UNREADABLE)

    def _page(self, **bounds: str | None) -> _Page:
        api, params = self._api, {"limit": PAGE} | bounds
        if self._subject[0] == "#":
            api.require_open_tags()
        else:
            params["exclude_reblogs"] = "true"
        if not self._path:
            account = api.call("GET", "/api/v1/accounts/lookup", Account, params={"acct": self._subject[1:]})
            self._path = f"/api/v1/accounts/{quote(str(account.id), safe='')}/statuses"
        try:
            return _read(api, api.call("GET", self._path, list[dict[str, Any]], params=params))
        except CallError as error:
            if self._subject[0] == "#" and _is_not_found(error):  # nobody has used the tag yet
                return _Page([], [])
            raise


class MastodonRecheck(Recheck):
    def __init__(self, context: Context, api: Mastodon) -> None:
        super().__init__(context, "mastodon", api.host)
        self._api = api

    def look_up(self, db: Database, due: Sequence[Post], now: int, *, urgent: bool) -> tuple[list[Post], list[str]]:
        api, ids, gone = self._api, [post.id for post in due], []
        try:
            statuses = api.call("GET", "/api/v1/statuses", list[dict[str, Any]], params={"id[]": ids})
        except CallError as error:
            if error.trouble != Trouble.MISSING:  # servers before 4.3 take one id at a time
                raise
            statuses = []
        for missing in set(ids) - {str(status.get("id")) for status in statuses}:
            try:
                statuses.append(api.call("GET", f"/api/v1/statuses/{quote(missing, safe='')}", dict[str, Any]))
            except CallError as error:
                if not _is_not_found(error):
                    raise
                gone.append(missing)
        found = _read(api, statuses).posts
        return [post for post in found if post.public], gone + [post.id for post in found if not post.public]


def _read(api: Mastodon, statuses: list[dict[str, Any]]) -> _Page:
    page, domain = _Page([str(status["id"]) for status in statuses if status.get("id")], []), api.instance().domain
    for status in statuses:
        try:
            page.posts.append(from_status(msgspec.convert(status, Status, strict=False), domain))
        except ValueError:
            continue
    return page


def _settled(page: _Page, now: int) -> str | None:
    """The newest id that is old enough for nothing to arrive below it. A busy tag can afford only a page of that."""
    old_enough = (post.id for post in page.posts if post.at <= now - OVERLAP_S)
    return next(old_enough, page.ids[-1] if len(page.ids) >= PAGE else None)


def _is_not_found(error: CallError) -> bool:
    """A proxy's "not found" page proves nothing."""
    return error.trouble == Trouble.MISSING and error.says('"error"')

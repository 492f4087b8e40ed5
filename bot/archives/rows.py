"""Rows to posts, for every format that is described by its names."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from bot.archives import cells, ids
from bot.archives.entries import NO_TEXT, Row
from bot.archives.hints import Hints
from bot.archives.tally import Caveat
from bot.archives.times import SURVEYED, Times
from bot.platforms.newsroom import is_newsroom
from bot.platforms.tweets import TIMES
from store.posts import Post

UNKNOWN = "unknown"
_PLATFORMS = {"twitter": "x", "bsky": "bluesky"} | {name: name for name in ("x", "bluesky", "mastodon", "rss")}
_OF_ORIGINAL = {"original_id", "original_source", "original_source_id", "original_text"}
_OWN_PREFIX, _ANY_PREFIX = re.compile(r"RT @(.+?): "), re.compile(r"RT @([\w.@-]+):? ")
_APP_OR_CATEGORY = re.compile(r"[\s<]|^(?:web|Tweet\w+|Twitter\w*|Hootsuite|IFTTT|Buffer)$")


class Converter:
    """For the rows of one file. `survey` reads them afresh."""

    def __init__(self, hints: Hints, survey: Callable[[], Iterator[Row]], caveats: Counter[Caveat]) -> None:
        self._survey, self._caveats = survey, caveats
        self._times = Times(hints, survey, caveats)
        self._made_ids = ids.Maker()

    def post(self, row: Row) -> Post:
        """Raises ValueError if the row lacks what a post needs."""
        get, escapes = row.get, row.get("escapes")
        if not (text := get("full_text") or get("text", "")) and not (escapes == "none" and "at" in row):
            raise ValueError(NO_TEXT.reason)
        text = cells.plain_text(text, escapes)
        own = escapes == "none"
        post_id, source, platform = self._id(get("id", ""), own), self._source(row), get("platform", "")
        platform = platform and _PLATFORMS.get(platform.lower(), "")
        owner, status = cells.status_in(get("permalink", ""))
        if status and not own and (status == post_id or (ids.may_repeat(post_id) and _is_own(row, source, owner))):
            post_id, source, platform = status, source or owner, "x"
        elif post_id.startswith("at://"):
            platform = "bluesky"
        source_id = self._id(get("source_id", ""), own)
        source = source or get("name") or source_id
        source_id = source_id or source.lower()
        at = self._times.of(row, post_id or cells.exact_id(get("id", "")), platform == "x")
        if not post_id:
            self._caveats[Caveat.ROUNDED] += "id" in row
            post_id = self._made_ids.of(source_id, at, text)

        reply_to, quote_of = _answers(row, post_id)
        original_id = original_source_id = original_source = original_at = None
        marked = not _OF_ORIGINAL.isdisjoint(row) and get("original_id") != post_id
        typed, writer = ((_OWN_PREFIX if own else _ANY_PREFIX) if marked else cells.REPOST).match(text), ""
        if typed or marked:
            original_id = self._id(get("original_id", ""), own) or None
            original_source_id = self._id(get("original_source_id", ""), own) or None
            named = cells.handle(get("original_source", "")) or (typed[1] if typed else original_source_id)
            original_source, writer = named or UNKNOWN, "original_"
            whole = cells.plain_text(get("original_full_text") or get("original_text", ""), escapes)
            text = f"RT @{original_source}: {whole or (text[typed.end() :] if typed else text)}"
            original_at = self._times.of_other(get("original_at"))
            original_at = original_at if original_at and TIMES.start <= original_at <= at else None
        return Post(
            post_id, at, source_id, source or UNKNOWN, text, reply_to, quote_of,
            cells.outside_link(get(writer + "link") or get("link", "")),
            _is_newsroom(row, writer), self._times.of_other(get(writer + "joined")),
            original_id, original_source_id, original_source, original_at, platform,
            public=get("public", "").lower() not in ("false", "0", "private", "direct"),
        )  # fmt: skip

    def _id(self, cell: str, own: bool) -> str:
        """Empty if it was rounded."""
        found = cell if own and not cells.is_rounded(cell) else cells.exact_id(cell)
        return "" if not own and ids.zeroed(found) and self._ids_are_zeroed else found

    @cached_property
    def _ids_are_zeroed(self) -> bool:
        """One id may end in zeros by chance, but not most of a file's."""
        given = (row.get(field, "") for row in islice(self._survey(), SURVEYED) for field in ("id", "source_id"))
        long = [ids.zeroed(number) for number in map(cells.exact_id, given) if len(number) > ids.EXACT_DIGITS]
        return 3 * sum(long) > len(long)

    def _source(self, row: Row) -> str:
        if "source" in row:
            return cells.handle(row["source"])
        label = row.get("label", "")
        if row.get("escapes") == "none":
            return label if "source_id" in row or label != UNKNOWN else ""
        return cells.handle(label) if label and self._labels_are_accounts else ""

    @cached_property
    def _labels_are_accounts(self) -> bool:
        """A column named "source" as often holds "Twitter for iPhone", which is no witness."""
        rows = islice(self._survey(), SURVEYED)
        return not any("source" in row or _APP_OR_CATEGORY.search(row.get("label", "")) for row in rows)


def _is_own(row: Row, source: str, owner: str) -> bool:
    """Whether an address is the post's own, and not one that it links to."""
    return row["permalink"] != row.get("link") or not source or source.lower() == owner.lower()


def _answers(row: Row, post_id: str) -> tuple[str | None, str | None]:
    """What the post replies to, and what it quotes. Some tools give only the account replied to, kept as "@name"."""
    quoted_source, quoted = cells.status_in(row.get("quote_of") or row.get("link", ""))
    quoted = quoted or cells.exact_id(row.get("quote_of", ""))
    quote_of = quoted if quoted not in ("", post_id, row.get("original_id")) else None
    given, source = row.get("reply_to", ""), cells.handle(row.get("reply_to_source", ""))
    if given.startswith("["):
        given, source = "", source or cells.handle(given)
    if reply_to := cells.exact_id(given):
        return reply_to, quote_of
    if not source or row.get("thread") == post_id or (quote_of and source == quoted_source):
        return f"@{UNKNOWN}" if given else None, quote_of
    return f"@{source}", quote_of


def _is_newsroom(row: Row, writer: str) -> bool:
    if "newsroom" in row:
        return row["newsroom"].lower() in ("true", "1")
    followers = row.get(writer + "followers", "").removesuffix(".0")
    counted = followers.isdecimal() and len(followers) < 12
    return counted and is_newsroom(row.get(writer + "name", ""), row.get(writer + "bio", ""), int(followers))

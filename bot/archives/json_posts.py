"""Finds the posts in a JSON value, however deep a tool has wrapped them.

What a platform's own API wrote goes to that platform's parser. Any other object is a row, whose columns are its keys.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from bot.archives import other_platforms
from bot.archives.columns import Columns
from bot.archives.entries import NO_TEXT, Entry, Row, Run, Skip
from bot.archives.json_values import MAX_DEPTH, TOO_DEEP
from bot.platforms import tweets
from store.posts import Post

Object = dict[str, Any]
# What a page gives as background to its posts, and a post as background to itself.
_CONTEXT = {
    *tweets.NOTICES,
    *"includes reply reason user author account media entities".split(),
    *"quoted_status quoted_status_result quotedTweet retweeted_status retweetedTweet legacy core card".split(),
}
# A stream's notices, and pages, may rightly hold no post.
_NOTICES = {*tweets.NOTICES, "time_us", "payload", "data", "statuses", "results", "posts", "feed"}
_ZONED = re.compile(r":\d\d(?:\.\d+)? ?(?:Z|[+-]\d\d)")


class Finder:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._from_x = False  # the last post was X's own JSON, so the next line probably is

    def quick(self, line: str) -> list[Post] | None:
        """Decoding straight into a tweet is four times as fast as looking at the line first."""
        try:
            if self._from_x and _is_from_x(tweet := tweets.decode(line)):
                return tweets.posts_in(tweet)
        except (ValueError, RecursionError):
            pass
        return None

    def entries(self, value: Any) -> list[Entry]:
        if not isinstance(value, dict):
            return [value if isinstance(value, Skip | Run) else NO_TEXT]
        try:
            found = list(self._within(self._records(value) or value, 0))
        except RecursionError:
            return [TOO_DEEP]
        return found if found or not _NOTICES.isdisjoint(value) else [NO_TEXT]

    def _records(self, value: Object) -> list[Object]:
        """The rows of a table that is written by its columns, as pandas does unless it is told otherwise."""
        match value:
            case {"columns": list(names), "data": [list(), *_] as rows}:
                return [dict(zip(map(str, names), row, strict=False)) for row in rows if isinstance(row, list)]
        if not all(isinstance(column, dict | list) for column in value.values()):
            return []
        columns = [dict(enumerate(each)) if isinstance(each, list) else each for each in value.values()]
        place = self._columns.layout(tuple(value)).places.get("text")
        if place is None or any(column.keys() != columns[place].keys() for column in columns):
            return []
        if not all(str(n).isdecimal() and isinstance(text, str | None) for n, text in columns[place].items()):
            return []
        return [{name: column[n] for name, column in zip(value, columns, strict=True)} for n in columns[place]]

    def _within(self, value: Object | list[Any], depth: int, listed: bool = True) -> Iterator[Entry]:
        if depth > MAX_DEPTH:
            raise RecursionError
        if isinstance(value, list):
            for each in value:
                if isinstance(each, dict | list):
                    yield from self._within(each, depth + 1)
            return
        if (known := self._by_platform(value)) is not None:
            yield from known
            return
        row = self._row(value)
        if "text" in row and row.keys() & {"id", "at", "source"}:
            self._from_x = False
            yield row
            return
        inner = (each for key, each in value.items() if isinstance(each, dict | list) and key not in _CONTEXT)
        found = [entry for each in inner for entry in self._within(each, depth + 1, depth == 0)]
        # Deep inside a page, things other than posts have texts and ids.
        yield from found or ([row] if listed and depth <= 2 and row.keys() & {"id", "text"} else [])

    def _row(self, value: Object) -> Row:
        row = self._columns.of_object(value)
        if "at" not in row and {"id", "text"} <= value.keys() and tweets.time_in(row.get("id", "")):
            row.setdefault("platform", "x")  # all that X's API gives unless it is asked for more
        return row

    def _by_platform(self, value: Object) -> Sequence[Entry] | None:
        """None if it is not as any platform's API writes it."""
        try:
            if "includes" in value and "data" in value:
                return self._page(value)
            if self._columns.chosen:
                return None
            if self._may_be_tweet(value) and _is_from_x(tweet := _tweet(value)):
                self._from_x = True
                return tweets.posts_in(tweet)
            return other_platforms.posts_in(value)
        except ValueError:
            return None  # read as a row, it is either understood or refused with the reason

    def _may_be_tweet(self, value: Object) -> bool:
        if "created_at" not in value or "user" in value or "author" in value:
            return "created_at" in value
        # A tool that adds the handle beside `author_id` has made it a row.
        return "author_id" in value and "source" not in self._columns.of_object(value)

    def _page(self, page: Object) -> list[Entry]:
        """One bad tweet must not cost the others."""
        self._from_x, post = True, tweets.with_includes(_tweet({"includes": page["includes"]}))
        found: list[Entry] = []
        for each in page["data"] if isinstance(page["data"], list) else [page["data"]]:
            try:
                found.append(post(_tweet(each)))
            except ValueError:
                found.append(self._row(each) if isinstance(each, dict) else NO_TEXT)
        return found


def _tweet(value: Object) -> tweets.Tweet:
    return tweets.decode(msgspec.json.encode(value).decode())


def _is_from_x(tweet: tweets.Tweet) -> bool:
    """Whether X's parser would miss nothing. Other tools use some of the same names."""
    if stamp := tweet.created_at:
        # jq, JavaScript and pandas round ids that are numbers. As a row, such a post is not merged with another.
        if not tweet.id_str and type(tweet.id) is int and tweet.id > 1 << 53 and not tweet.id % 100:
            return False
        if type(tweet.in_reply_to_status_id_str or tweet.in_reply_to_status_id) is float:
            return False
        named = (tweet.user and tweet.user.screen_name) or (tweet.author and tweet.author.username) or tweet.author_id
        return bool(named and ("+" in stamp or _ZONED.search(stamp)))
    listed = [tweet.data] if isinstance(tweet.data, tweets.Tweet) else tweet.data or tweet.statuses
    return bool(listed and (tweet.includes or all(map(_is_from_x, listed))))

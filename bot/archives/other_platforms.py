"""Hands Bluesky's and Mastodon's own JSON to their parsers."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import msgspec

from bot.platforms import bluesky_posts, mastodon_posts
from bot.platforms.fields import seconds
from bot.platforms.tweets import TIMES
from store.posts import Post

Object = dict[str, Any]
_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


def posts_in(value: Object) -> list[Post] | None:
    """None if it is neither's. Raises ValueError if it lacks what a post needs."""
    for keys, parse in _SHAPES:
        if keys <= value.keys():
            # Nobody will look up a writer's wishes later, as the daemon does.
            found = [post._replace(public=post.public is not False) for post in parse(value)]
            if any(post.at not in TIMES for post in found):
                raise ValueError("its time is not in this century")
            return found
    return None


def _bluesky_view(value: Object) -> list[Post]:
    bare = {"author": {"did": str(value["uri"]).removeprefix("at://").partition("/")[0]}}  # a record with no profile
    view = msgspec.convert(bare | value, bluesky_posts.View, strict=False)
    post = _bluesky(view.uri, view.author.did, view.record, seconds(view.indexed_at))
    return [bluesky_posts.with_profile(post, view.author)]


def _bluesky_frame(value: Object) -> list[Post]:
    frame = msgspec.convert(value, bluesky_posts.Frame, strict=False)
    commit, received = frame.commit or frame, frame.time_us // 10**6 if frame.time_us else seconds(frame.time)
    if commit.collection != bluesky_posts.COLLECTION or not commit.record:
        return []  # a like, a deletion or news of an account
    return [_bluesky(bluesky_posts.uri(frame.did, commit.rkey), frame.did, commit.record, received)]


def _bluesky(uri: str, did: str, record: bluesky_posts.Record, received: int | None) -> Post:
    """A writer can date a post to any year. Its key holds the time too, in microseconds."""
    if (seconds(record.created_at) or 0) not in TIMES:
        record, key = msgspec.structs.replace(record, created_at=None), uri.rpartition("/")[2]
        if (received or 0) not in TIMES and len(key) == 13:
            received = reduce(lambda number, digit: number * 32 + _KEY_DIGITS.index(digit), key[:11], 0) // 10**6
    return bluesky_posts.from_record(uri, did, record, received)


def _mastodon(value: Object) -> list[Post]:
    return [mastodon_posts.from_status(msgspec.convert(value, mastodon_posts.Status, strict=False))]


_SHAPES: list[tuple[set[str], Callable[[Object], list[Post]]]] = [
    ({"uri", "record"}, _bluesky_view),
    ({"did", "time_us"}, _bluesky_frame),
    ({"did", "seq"}, _bluesky_frame),
    ({"id", "account", "content"}, _mastodon),
]

"""X's JSON to posts: v1.1 tweets, and v2 pages, stream lines and flattened tweets.

One lenient shape covers them all, because decoding straight into it is four times as fast as dictionaries.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache, partial

import msgspec
from msgspec import Struct

from bot.platforms.fields import without_half_emoji
from bot.platforms.newsroom import is_newsroom
from bot.text.plain import MONTHS
from store.posts import Post

_ID_EPOCH_MS = 1288834974657
_FIRST_TIMED_ID = 1 << 35  # ids before November 2010 were plain counters
TIMES = range(946_684_800, 4_102_444_800)  # the years 2000 to 2099
_ID = re.compile(r"[\w-]{1,64}")
_MONTHS = {name: f"{n:02}" for n, name in enumerate(MONTHS, 1)}
_REPOST = re.compile(r"RT @(\w+): ")
_ON_X = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/")


class _Link(Struct, gc=False):
    expanded_url: str | None = None


class _Entities(Struct, gc=False):
    urls: list[_Link] | None = None


class _Metrics(Struct, gc=False):
    followers_count: int = 0


class _User(Struct, gc=False):
    id: int | float | str | None = None
    id_str: int | str | None = None
    screen_name: str | None = None
    username: str | None = None
    name: str | None = None
    description: str | None = None
    created_at: str | None = None
    followers_count: int | None = None
    public_metrics: _Metrics | None = None


class _Includes(Struct, gc=False):
    users: list[_User] = []
    tweets: list["Tweet"] = []
    posts: list["Tweet"] = []


class Meta(Struct, gc=False):
    next_token: str | None = None


class Tweet(Struct, gc=False):
    """A tweet, the long text or a reference inside one, or a page that holds tweets in `data` or `statuses`."""

    id: int | float | str | None = None
    id_str: int | str | None = None
    created_at: str | None = None
    text: str | None = None
    entities: _Entities | None = None
    # v1.1
    full_text: str | None = None
    extended_tweet: "Tweet | None" = None
    user: _User | None = None
    retweeted_status: "Tweet | None" = None
    in_reply_to_status_id: int | float | str | None = None
    in_reply_to_status_id_str: int | float | str | None = None
    quoted_status_id_str: int | float | str | None = None
    statuses: "list[Tweet] | None" = None
    # v2, under both its older and its newer names
    author_id: int | str | None = None
    author: _User | None = None
    note_tweet: "Tweet | None" = None
    note_post: "Tweet | None" = None
    referenced_tweets: "list[Tweet] | None" = None
    referenced_posts: "list[Tweet] | None" = None
    edit_history_tweet_ids: list[int | str] | None = None
    edit_history_post_ids: list[int | str] | None = None
    type: str | None = None
    data: "list[Tweet] | Tweet | None" = None
    includes: _Includes | None = None
    meta: Meta | None = None
    # What a stream sends between tweets
    errors: msgspec.Raw = msgspec.Raw()
    limit: msgspec.Raw = msgspec.Raw()
    delete: msgspec.Raw = msgspec.Raw()
    scrub_geo: msgspec.Raw = msgspec.Raw()
    status_withheld: msgspec.Raw = msgspec.Raw()
    user_withheld: msgspec.Raw = msgspec.Raw()
    warning: msgspec.Raw = msgspec.Raw()
    disconnect: msgspec.Raw = msgspec.Raw()


_decode = msgspec.json.Decoder(Tweet, strict=False).decode
NOTICES = "meta errors limit delete scrub_geo status_withheld user_withheld warning disconnect".split()
_NOBODY, _NOTHING = _User(), _Includes()


def decode(document: str) -> Tweet:
    """Raises ValueError if the JSON is broken or of another shape."""
    try:
        return _decode(document)
    except msgspec.DecodeError:
        return _decode(without_half_emoji(document))


def posts_in(document: Tweet) -> list[Post]:
    """Raises ValueError if a tweet lacks what a post needs."""
    if document.statuses is not None:
        return [_post(tweet, {}, {}) for tweet in document.statuses]
    if document.data is None:
        is_notice = not (document.text or document.full_text) and any(getattr(document, name) for name in NOTICES)
        return [] if is_notice else [_post(document, {}, {})]
    return list(map(with_includes(document), document.data if isinstance(document.data, list) else [document.data]))


def with_includes(page: Tweet) -> Callable[[Tweet], Post]:
    """What makes a post of each of the page's tweets."""
    includes = page.includes or _NOTHING
    users = {str(user.id): user for user in includes.users}
    others = {str(tweet.id): tweet for tweet in includes.tweets + includes.posts}
    return partial(_post, users=users, others=others)


def time_in(tweet_id: str) -> int | None:
    """The time that the id holds, if it is one of X's."""
    if tweet_id.isdecimal() and _FIRST_TIMED_ID < (number := int(tweet_id)) < 1 << 63:
        return ((number >> 22) + _ID_EPOCH_MS) // 1000
    return None


def _post(tweet: Tweet, users: dict[str, _User], others: dict[str, Tweet]) -> Post:
    post_id, original = _id(tweet), tweet.retweeted_status
    reply_to = tweet.in_reply_to_status_id_str or tweet.in_reply_to_status_id
    quote_of, original_id = tweet.quoted_status_id_str, None
    for reference in tweet.referenced_tweets or tweet.referenced_posts or ():
        if reference.type == "replied_to":
            reply_to = reference.id
        elif reference.type == "quoted":
            quote_of = _id(reference)
        elif reference.type in ("retweeted", "reposted"):
            original_id = _id(reference)
            original = reference if reference.text else others.get(original_id)

    source_id, source, writer = _account(tweet, users)
    text, link = _text_and_link(original or tweet)
    original_source_id = original_source = original_at = None
    if original:
        original_id = _id(original)
        original_source_id, original_source, writer = _account(original, users)
        if not (writer.screen_name or writer.username) and (repost := _REPOST.match(tweet.text or "")):
            original_source = repost[1]  # the page holds the original, but not its author
        original_at = _time(original, original_id)
        text = f"RT @{original_source}: {text}"
    elif repost := _REPOST.match(text):
        original_source, writer = repost[1], _NOBODY

    followers = writer.public_metrics.followers_count if writer.public_metrics else writer.followers_count
    newsroom = is_newsroom(writer.name or "", writer.description or "", followers or 0)
    joined = _seconds(writer.created_at) if writer.created_at else None
    return Post(
        post_id, _time(tweet, post_id), source_id, source, text, str(reply_to) if reply_to else None,
        str(quote_of) if quote_of else None, link, newsroom, joined,
        original_id, original_source_id, original_source, original_at,
    )  # fmt: skip


def _id(tweet: Tweet) -> str:
    given = tweet.id_str or tweet.id
    if given is None:
        raise ValueError("it is not a tweet: there is no id")
    written = str(given)
    if not ((written.isdecimal() and len(written) < 21) or _ID.fullmatch(written)):  # the first is the quicker
        raise ValueError(f"its id, {given!r:.40}, is rounded or malformed")
    return written


def _account(tweet: Tweet, users: dict[str, _User]) -> tuple[str, str, _User]:
    user = tweet.user or tweet.author or users.get(str(tweet.author_id or ""), _NOBODY)
    handle = user.screen_name or user.username
    number = None if isinstance(user.id, float) else user.id  # a rounded id could be several accounts'
    source_id = str(user.id_str or number or tweet.author_id or handle or "")
    return source_id, handle or source_id or "unknown", user


def _text_and_link(tweet: Tweet) -> tuple[str, str | None]:
    whole = tweet.extended_tweet or tweet.note_tweet or tweet.note_post or tweet
    text = whole.full_text or whole.text
    if text is None:
        raise ValueError("it has no text")
    if "&" in text:
        # X escapes only these three. A general unescape would turn "&region=" into "®ion=".
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    for link in (whole.entities and whole.entities.urls) or ():
        if link.expanded_url and not _ON_X.match(link.expanded_url):
            return text, link.expanded_url
    return text, None


def _time(tweet: Tweet, tweet_id: str) -> int:
    if tweet.created_at:
        if (at := _seconds(tweet.created_at)) not in TIMES:
            raise ValueError(f"its time, {tweet.created_at!r}, is not in this century")
        return at
    if told := time_in(tweet_id):
        return told
    raise ValueError("it has no time")


@lru_cache(maxsize=1 << 14)
def _seconds(stamp: str) -> int:
    iso = stamp
    if month := _MONTHS.get(stamp[4:7]):  # v1.1 writes "Wed Oct 22 13:55:50 +0000 2014"
        iso = f"{stamp[26:]}-{month}-{stamp[8:10]}T{stamp[11:19]}{stamp[20:25]}"
    try:
        time = datetime.fromisoformat(iso)
    except ValueError:
        raise ValueError(f"its time, {stamp!r:.40}, is not in one of X's formats") from None
    return int((time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp())

"""What the analysis knows of each post and of each distinct text, as columns.

Keys are hashes, which differ between runs: they may be tested for equality and nothing else.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np

from bot.arrays import Flags, Floats, Ints
from bot.settings import Mood, Settings, Similarity
from bot.table import Table
from bot.text.classifiers import Classifiers
from bot.text.echoes import is_own_item
from bot.text.figurative import has_event_tag, is_unambiguous
from bot.text.intent import ANNOUNCEMENT
from bot.text.keywords import any_of
from bot.text.reading import READING, account_key, read
from bot.text.words import Kind
from bot.times import DAY
from store.posts import Post

NEW_ACCOUNT_S = 30 * DAY
NEWSROOM_ODDS = 3  # by how much the same words are likelier to be a report if a news source wrote them
_LINK_NOISE = re.compile(r"^\w+://(?:www\.|m\.)?|[?&](?:utm_|fbclid|ref|cmp|ncid|smid).*|/?#.*|/$")


def of_posts(posts: Sequence[Post], words: Sequence[str], settings: Settings, own: Collection[str]) -> Table:
    """`own` are the ids of the posts that we published."""
    written_at = _ints([post.written_at for post in posts])
    official = _flags(map(settings.is_official, posts)) if settings.official else np.zeros(len(posts), bool)
    admitted = written_at >= settings.since
    if muted := frozenset(settings.mute):
        admitted &= _flags(muted.isdisjoint((*post.accounts, post.source.lower())) for post in posts)
    if own:
        admitted &= ~_flags(post.id in own or post.original_id in own or post.quote_of in own for post in posts)
    joined = np.array([post.joined for post in posts], float)
    return Table(
        {
            "at": _ints([post.at for post in posts]),
            "order": _ints([_order(post.id) for post in posts]),
            "written_at": written_at,
            "source_id": np.array([post.source_id for post in posts], object),
            "words_key": keys(words),
            "id_key": keys([post.original_id or post.id for post in posts]),  # for a repost, its original's
            "answers_key": keys([post.reply_to or post.quote_of or "" for post in posts]),
            "source_key": keys([post.source_id for post in posts]),
            "writer_key": _ints([account_key(post.writer) for post in posts]),
            "link_key": keys([_LINK_NOISE.sub("", post.link) if post.link else "" for post in posts]),
            "admitted": admitted,
            "official": official,
            "repost": _flags([post.original_source is not None for post in posts]),
            "reply": _flags([post.reply_to is not None for post in posts]) & ~official,
            "newsroom": _flags([post.newsroom for post in posts]),
            "new_account": (written_at - joined < NEW_ACCOUNT_S) & ~official,
            "alert": _flags([post.platform == "rss" for post in posts]),  # which has no thanks or greetings
            "private": _flags([post.public == 0 for post in posts]),  # asks not to be shown off the platform
        }
    )


@dataclass(frozen=True)
class TextReader:
    """Gives each text's READING and tokens, and what the event's settings make of it. It may run in another process."""

    settings: Settings
    classifiers: Classifiers

    def __call__(self, texts: Sequence[str]) -> Table:
        settings = self.settings
        rows, tokens = read(texts, settings.mood, self.classifiers)
        table = Table({name: rows[name].copy() for name in READING.names or ()})
        compared = Kind.WORD if settings.similarity == Similarity.jaccard else Kind.CONTENT
        table["tokens"] = np.array(tokens.pack(tokens.are(compared)), object)
        table["addressed"] = _flags([text.startswith("@") for text in texts])
        table["excluded"] = _have(settings.exclude, texts) | _flags(map(is_own_item, texts))
        table["local"] = _have(settings.places, texts) | (not settings.places)
        # A hashtag, a name or a place that is the event's own shows that a hazard is meant.
        figures = np.flatnonzero(rows["figure"])
        doubted = [texts[n] for n in figures.tolist()]
        own_words = *filter(is_unambiguous, settings.keywords), *settings.places
        table["anchored"] = np.zeros(len(texts), bool)
        table["anchored"][figures] = _have(own_words, doubted) | _flags(map(has_event_tag, doubted))
        return table


def in_context(posts: Table, settings: Settings) -> None:
    """Who wrote a text, and to whom, bears on how it reads."""
    official = posts["official"]
    posts["chat"] = posts["reply"] & posts["addressed"]  # to somebody else, as against the next post of a thread
    posts["local"] = posts["local"] | official
    posts["intent"] = np.where(official, np.int8(ANNOUNCEMENT), posts["intent"])
    # A reply was collected for its thread, and not for a keyword.
    posts["figurative"] = posts["figure"] & ~(posts["anchored"] | official | posts["chat"] | settings.paper)
    if settings.mood == Mood.learned:
        posts["neutral"] = neutral_from(posts["newsroom"], posts["neutral"])


def neutral_from(newsroom: Flags, neutral: Floats) -> Floats:
    """The chance that words are a report, given whether a news source wrote them."""
    odds = np.where(newsroom, NEWSROOM_ODDS, 1)
    return np.asarray(neutral * (odds / (odds * neutral + 1 - neutral)), np.float32)


def keys(values: Iterable[str | bytes]) -> Ints:
    """That of an empty value is 0."""
    return _ints(map(hash, values))


def _order(post_id: str) -> int:
    """Of posts within one second."""
    return int(post_id[-18:]) if post_id.isdecimal() else crc32(post_id.encode())


def _have(phrases: Sequence[str], texts: Sequence[str]) -> Flags:
    pattern = any_of(phrases)
    return _flags(map(bool, map(pattern.search, texts))) if pattern else np.zeros(len(texts), bool)


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, int)


def _flags(values: Iterable[Any]) -> Flags:
    return np.fromiter(values, bool)

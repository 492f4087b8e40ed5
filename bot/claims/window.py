"""The recent posts, as columns. Each is read once, when it arrives."""

import re
from collections.abc import Collection
from zlib import crc32

import numpy as np
from sqlite_utils import Database

from bot.arrays import Rows, pair
from bot.claims.guidance import Guidance
from bot.settings import Mood, Settings, Similarity
from bot.text.echoes import is_own_item
from bot.text.figurative import has_event_tag, is_unambiguous
from bot.text.intent import ANNOUNCEMENT
from bot.text.keywords import any_of
from bot.text.reading import READING, account_key, read
from bot.text.words import Kind
from store import posts as stored
from store.posts import BATCH, END_OF_TIME, Post

MIN_POSTS = 500  # the window stretches back until it has this many
ALL_TIME = -END_OF_TIME
NEWSROOM_ODDS = 3  # by how much the same words are likelier to be a report if a news source wrote them
NEW_ACCOUNT_S = 30 * 86400
_LINK_NOISE = re.compile(r"^\w+://(?:www\.|m\.)?|[?&](?:utm_|fbclid|ref|cmp|ncid|smid).*|/?#.*|/$")

# The keys are hashes, which differ between runs: they may be tested for equality and nothing else.
_FACTS = [
    ("seq", "i8"),
    ("at", "i8"),
    ("order", "i8"),  # within one second
    ("written_at", "i8"),
    ("id_key", "i8"),  # for a repost, its original's
    ("answers_key", "i8"),  # the post that it replies to or quotes, or 0
    ("source_key", "i8"),
    ("writer_key", "i8"),
    ("link_key", "i8"),  # or 0
    ("admitted", "?"),
    ("repost", "?"),
    ("reply", "?"),
    ("chat", "?"),  # a reply to somebody else, as against the next post of a thread
    ("addressed", "?"),  # opens with somebody's name
    ("official", "?"),
    ("newsroom", "?"),
    ("new_account", "?"),
    ("alert", "?"),  # an entry of a feed, which has no thanks or greetings
    ("private", "?"),  # its writer asks not to be shown off the platform
    ("local", "?"),  # names one of the event's places, or the event has none
]
_JUDGED = [
    ("text_key", "i8"),
    ("calls", "?"),  # for help
    ("figurative", "?"),  # set aside
]
POST = np.dtype([*_FACTS, *_JUDGED, *READING.descr], align=True)


class Window:
    """What it holds depends on the store and the time, and never on earlier ticks."""

    def __init__(self, event: int, settings: Settings, *, live: bool) -> None:
        self.event, self.settings, self.live = event, settings, live
        self.start = ALL_TIME
        self._columns = [np.zeros(0, POST), np.zeros(0, object), np.zeros(0, object)]
        self._excluded, self._places = any_of(settings.exclude), any_of(settings.places)
        self._own_words = any_of((*filter(is_unambiguous, settings.keywords), *settings.places))
        self._guidance = Guidance(event)

    def slide(
        self, db: Database, end: int, pinned: Collection[int], told: Collection[int], own: Collection[str]
    ) -> tuple[Rows, Rows, Rows]:
        """The posts before `end`, in order: each POST, its tokens and its source id.

        The `pinned` posts stay whatever their age, so that what was told or judged outlives the window.
        Those that readers were `told` stay even if they are now muted, or no correction could follow.
        `own` are the ids of the posts that we published.
        """
        if not self.settings.once:
            self.start = min(
                end - self.settings.window, stored.nth_latest_time(db, self.event, MIN_POSTS, end, live=self.live)
            )
        recent = np.fromstring(stored.seqs_between(db, self.event, self.start, end, live=self.live), int, sep=",")
        wanted = np.concatenate([recent, np.setdiff1d(np.fromiter(pinned, int), recent)])
        if self._guidance.refresh(db):
            self._columns = [column[:0] for column in self._columns]  # new models read every post again
        held = self._columns[0]["seq"]
        kept, new = np.flatnonzero(np.isin(held, wanted)), wanted[~np.isin(wanted, held)].tolist()
        parts = [column.take(kept) for column in self._columns], self._read(db, new, own)
        self._columns = [np.concatenate(column) for column in zip(*parts, strict=True)]

        rows = self._columns[0]
        order = np.lexsort((rows["order"], rows["at"]))
        admitted = rows["admitted"] | np.isin(rows["seq"], list(told))
        posts, tokens, source_ids = (column.take(order[admitted[order]]) for column in self._columns)
        self._guidance.apply(db, posts)
        return posts, tokens, source_ids

    def _read(self, db: Database, seqs: list[int], own: Collection[str]) -> list[Rows]:
        rows, source_ids, text = np.zeros(len(seqs), POST), np.zeros(len(seqs), object), np.zeros(len(seqs), int)
        texts: dict[str, int] = {}
        for batch in _batches(len(seqs)):
            posts = stored.get(db, seqs[batch])
            words = [post.words for post in posts]
            facts = [self._facts(*each, own) for each in zip(seqs[batch], posts, words, strict=True)]
            rows[[name for name, _ in _FACTS]][batch] = np.array(facts, _FACTS)
            source_ids[batch] = [post.source_id for post in posts]
            text[batch] = [texts.setdefault(said, len(texts)) for said in words]

        distinct, readings, packed = list(texts), np.zeros(len(texts), READING), []
        compared = Kind.WORD if self.settings.similarity == Similarity.jaccard else Kind.CONTENT
        for batch in _batches(len(texts)):
            readings[batch], tokens = read(distinct[batch], self.settings.mood, self._guidance.classifiers)
            packed += tokens.pack(tokens.are(compared))
        rows[list(READING.names or ())] = readings.take(text)
        rows["intent"][rows["official"]] = ANNOUNCEMENT
        # A reply was collected for its thread, and not for a keyword.
        doubted = np.flatnonzero(rows["figure"] & ~rows["official"] & ~rows["chat"] & (not self.settings.paper))
        rows["figurative"][doubted] = [not self._is_anchored(distinct[n]) for n in text[doubted].tolist()]
        if self.settings.mood == Mood.learned:
            odds = np.where(rows["newsroom"], NEWSROOM_ODDS, 1)
            rows["neutral"] *= odds / (odds * rows["neutral"] + 1 - rows["neutral"])
        keys = np.fromiter(map(hash, packed), int)
        rows["text_key"] = pair(pair(keys, readings["subject"]), pair(readings["place"], readings["opens"]))[text]
        return [rows, np.array(packed, object)[text], source_ids]

    def _is_anchored(self, words: str) -> bool:
        """Whether a text has a hashtag, a name or a place that is the event's own."""
        return bool(has_event_tag(words) or (self._own_words and self._own_words.search(words)))

    def _facts(self, seq: int, post: Post, words: str, own: Collection[str]) -> tuple[int, ...]:
        settings, written_at = self.settings, post.written_at
        writer, answers = post.writer.lower(), post.reply_to or post.quote_of
        official = settings.is_official(post)
        admitted = not (
            written_at < settings.since
            or (settings.mute and any(name in settings.mute for name in (*post.accounts, post.source.lower())))
            or (self._excluded and self._excluded.search(words))
            or (own and (post.id in own or post.original_id in own or post.quote_of in own))
            or is_own_item(words)
        )
        return (
            seq,
            post.at,
            int(post.id[-18:]) if post.id.isdecimal() else crc32(post.id.encode()),
            written_at,
            hash(post.original_id or post.id),
            hash(answers) if answers else 0,
            hash(post.source_id),
            account_key(writer),
            hash(_LINK_NOISE.sub("", post.link)) if post.link else 0,
            admitted,
            post.original_source is not None,
            post.reply_to is not None and not official,
            post.reply_to is not None and not official and words.startswith("@"),
            words.startswith("@"),
            official,
            post.newsroom,
            post.joined is not None and written_at - post.joined < NEW_ACCOUNT_S and not official,
            post.platform == "rss",
            post.public == 0,
            official or not self._places or bool(self._places.search(words)),
        )


def _batches(count: int) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, count, BATCH)]

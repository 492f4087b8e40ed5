"""Stored posts, read again as the analysis would read them."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from bot.claims.guidance import classifiers
from bot.settings import Settings
from bot.text import intent
from bot.text.intent import INTENTS
from bot.text.tokens import tokenise
from store import labels
from store.database import Database
from store.posts import BATCH, Post

FIRST_BATCH = 500  # most callers want only a few


def intents(db: Database, event: int, settings: Settings, posts: Iterable[Post]) -> Iterator[tuple[Post, str]]:
    """Each post with its intent, whether or not it was analysed."""
    reader, rest = classifiers(db, event, INTENTS[:-1]), iter(posts)
    labelled = {each.post.original_id or each.post.id: each.label for each in labels.every(db, event, "intent")}
    size = FIRST_BATCH
    while batch := list(islice(rest, size)):
        size = min(4 * size, BATCH)
        texts = list(dict.fromkeys(post.words for post in batch))
        chosen = dict(
            zip(texts, intent.choose(reader.log_odds(reader.features(tokenise(texts)))).tolist(), strict=True)
        )
        for post in batch:
            read = INTENTS[intent.ANNOUNCEMENT if settings.is_official(post) else chosen[post.words]]
            yield post, labelled.get(post.original_id or post.id, read)


def moody(db: Database, event: int, settings: Settings, posts: list[Post]) -> list[bool]:
    """Whether each post is moody, as the analysis read it."""
    from bot.claims.facts import neutral_from  # `posts` does without all these patterns
    from bot.text.reading import read

    texts = list(dict.fromkeys(post.words for post in posts))
    neutral = dict(zip(texts, read(texts, settings.mood, classifiers(db, event))[0]["neutral"].tolist(), strict=True))
    newsroom = np.array([post.newsroom and settings.mood == "learned" for post in posts], bool)
    return list((neutral_from(newsroom, np.array([neutral[post.words] for post in posts])) < 0.5).tolist())

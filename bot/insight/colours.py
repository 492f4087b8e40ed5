"""Which of a post's words other sources repeat or contest. Repeated does not mean true."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from bot.settings import Settings
from bot.text import counts, stance
from bot.text.plain import one_line
from bot.text.tokens import tokenise
from bot.text.words import Kind
from store import claims, survey
from store.claims import Shown
from store.posts import Post

COMPARED, RIVALS = 300, 10  # witnesses of one claim, and rival claims
ENOUGH, STRAY = (
    2,
    0.25,
)  # sources that make a word repeated or contested, and the share of its backers that contest must reach


class Mark(StrEnum):
    """The later prevails among the terms of one word."""

    REPEATED = "repeated"
    SINGLE = "single-source"
    UPDATED = "updated"
    CONTESTED = "contested"


class Word(NamedTuple):
    text: str
    mark: Mark | None  # None for a word that says nothing by itself
    sources: int = 0  # others who say it
    against: int = 0


class Value(NamedTuple):
    """One figure that sources give for something that the post counts."""

    what: str
    value: float
    sources: int
    first_at: int
    last_at: int


@dataclass(frozen=True)
class Colouring:
    words: list[Word]
    values: list[Value]  # only where they differ, in order of time


def of_claim(db: Database, event: int, settings: Settings, shown: Shown) -> Colouring:
    rivals = survey.rivals(db, event, shown.claim.id, shown.claim.rival)[:RIVALS]
    own, *others = (claims.members(db, event, claim, COMPARED, "witness") for claim in (shown.claim.id, *rivals))
    return colour(shown.post, own, [post for posts in others for post in posts], settings)


def colour(post: Post, witnesses: Sequence[Post], rivals: Sequence[Post], settings: Settings) -> Colouring:
    """Each source counts once. An official who contests a word is enough alone."""
    words = one_line(post.words).split()
    others = [other for other in (*witnesses, *rivals) if other.writer != post.writer or settings.is_official(other)]
    tokens = stance.mark(tokenise([" ".join(words), *(other.words for other in others)]))
    denied = tokens.are(Kind.DENIED) & tokens.are(Kind.CONTRADICTED) & ~tokens.are(Kind.CAPITAL)
    content = np.flatnonzero(tokens.are(Kind.CONTENT))
    said = list(zip(tokens.all["term"].tolist(), (tokens.are(Kind.NEGATED) | denied).tolist(), strict=True))
    sayers: dict[tuple[int, bool], dict[str, Post]] = {}
    for n, text in zip(content.tolist(), tokens.text[content].tolist(), strict=True):
        if text:
            sayers.setdefault(said[n], {})[others[text - 1].writer] = others[text - 1]

    def judged(word: str, backers: dict[str, Post], opponents: dict[str, Post]) -> Word:
        against = [other for writer, other in opponents.items() if writer not in backers or settings.is_official(other)]
        backing = len(backers.keys() - {post.writer})
        contested = len(against) >= max(ENOUGH, STRAY * backing) or any(map(settings.is_official, against))
        return Word(
            word,
            Mark.CONTESTED if contested else Mark.REPEATED if backing >= ENOUGH else Mark.SINGLE,
            backing,
            len(against),
        )

    terms: dict[int, list[Word]] = {}
    word_of = tokenise(words).text
    for n in content[content < len(word_of)].tolist():
        term, negated = said[n]
        each = judged(words[word_of[n]], sayers.get((term, negated), {}), sayers.get((term, not negated), {}))
        terms.setdefault(int(word_of[n]), []).append(each)
    marked = [_together(terms[n]) if n in terms else Word(word, None) for n, word in enumerate(words)]

    figures = _figures([post, *others])
    values: list[Value] = []
    starts = [match.start() for match in re.finditer(r"\S+", " ".join(words))]
    for start, count in counts.every(" ".join(words)):
        given, n = figures.get(_slot(count), {}), bisect(starts, start) - 1
        own = given.get(count.value, {})
        differing = {value: _value(count.what, value, posts) for value, posts in given.items()}
        began = differing[count.value].first_at if own else post.written_at
        # A toll that only grows is not in dispute.
        grown = {
            v
            for v, each in differing.items()
            if count.what in counts.TOLLS and (v > count.value) == (each.first_at > began)
        }
        opponents = {
            writer: other for value in given.keys() - grown - {count.value} for writer, other in given[value].items()
        }
        word = judged(words[n], own, opponents)
        if word.mark != Mark.CONTESTED and any(value > count.value for value in grown):
            word = word._replace(mark=Mark.UPDATED)
        marked[n] = marked[n] if marked[n].mark == Mark.CONTESTED and word.mark != Mark.CONTESTED else word
        values += differing.values() if len(differing) > 1 else []
    return Colouring(marked, sorted(set(values), key=lambda each: (each.what, each.first_at, each.value)))


def _together(terms: list[Word]) -> Word:
    """A run of an unspaced script has many terms, and goes by most of them unless one is contested."""
    [(usual, _)] = Counter(term.mark for term in terms).most_common(1)
    return next(term for mark in (Mark.CONTESTED, usual) for term in terms if term.mark == mark)


def _slot(count: counts.Count) -> tuple[str, int]:
    return count.what, count.group


def _figures(posts: Sequence[Post]) -> dict[tuple[str, int], dict[float, dict[str, Post]]]:
    """For each thing counted and each value, the first post of each source that gives it."""
    figures: dict[tuple[str, int], dict[float, dict[str, Post]]] = {}
    for post in posts:
        for _, count in counts.every(one_line(post.words)):
            figures.setdefault(_slot(count), {}).setdefault(count.value, {}).setdefault(post.writer, post)
    return figures


def _value(what: str, value: float, posts: dict[str, Post]) -> Value:
    times = [post.written_at for post in posts.values()]
    return Value(what, value, len(posts), min(times), max(times))

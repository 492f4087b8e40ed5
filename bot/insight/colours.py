"""Which of a post's words other sources repeat or contest. Repeated does not mean true."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from bot.settings import Settings
from bot.text import counts, stance
from bot.text.plain import one_line
from bot.text.tokens import tokenise
from bot.text.words import Kind
from store import claims, survey
from store.claims import Shown
from store.database import Database
from store.posts import Post

COMPARED, RIVALS = 300, 10  # witnesses of one claim, and rival claims
ENOUGH = 2  # other sources that make a word repeated, or contested
STRAY = 0.25  # fewer opponents than this share of its backers contest nothing
Sayers = dict[str, Post]  # by writer


class Mark(StrEnum):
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
    compared = shown.claim.id, *survey.rivals(db, event, shown.claim.id, shown.claim.rival)[:RIVALS]
    witnesses = [post for claim in compared for post in claims.members(db, event, claim, COMPARED, "witness")]
    return colour(shown.post, witnesses, settings)


def colour(post: Post, witnesses: Sequence[Post], settings: Settings) -> Colouring:
    """Each source counts once. An official who contests a word is enough alone."""
    words = one_line(post.words).split()
    others = [other for other in witnesses if other.writer != post.writer or settings.is_official(other)]

    def judged(n: int, backers: Sayers, opponents: Sayers) -> Word:
        against = [other for writer, other in opponents.items() if writer not in backers or settings.is_official(other)]
        backing = len(backers.keys() - {post.writer})
        mark = Mark.REPEATED if backing >= ENOUGH else Mark.SINGLE
        if len(against) >= max(ENOUGH, STRAY * backing) or any(map(settings.is_official, against)):
            mark = Mark.CONTESTED
        return Word(words[n], mark, backing, len(against))

    terms: dict[int, list[Word]] = {}
    for n, backers, opponents in _sides(words, others):
        terms.setdefault(n, []).append(judged(n, backers, opponents))
    marked = [_together(terms[n]) if n in terms else Word(word, None) for n, word in enumerate(words)]

    line, figures = " ".join(words), _figures([post, *others])
    values: set[Value] = set()
    for start, count in counts.every(line):
        given, n = figures[count.what, count.group], line.count(" ", 0, start)
        stated = [_value(count.what, value, sayers) for value, sayers in given.items()]
        own, tolls = _value(count.what, count.value, given[count.value]), stated * (count.what in counts.TOLLS)
        # A toll that only grows is not in dispute.
        in_step = {each.value for each in tolls if (each.value > own.value) == (each.first_at > own.first_at)}
        rivals = given.keys() - in_step - {own.value}
        word = judged(n, given[own.value], {writer: other for each in rivals for writer, other in given[each].items()})
        if word.mark != Mark.CONTESTED and max(in_step, default=0) > own.value:
            word = word._replace(mark=Mark.UPDATED)
        if word.mark == Mark.CONTESTED or marked[n].mark != Mark.CONTESTED:
            marked[n] = word
        values.update(stated * (len(stated) > 1))
    return Colouring(marked, sorted(values, key=lambda each: (each.what, each.first_at, each.value)))


def _sides(words: list[str], others: Sequence[Post]) -> Iterator[tuple[int, Sayers, Sayers]]:
    """For each term of the words: its word's place, who says the same, and who says the opposite."""
    tokens, word_of = stance.mark(tokenise([" ".join(words), *(other.words for other in others)])), tokenise(words).text
    denied = tokens.are(Kind.DENIED) & tokens.are(Kind.CONTRADICTED) & ~tokens.are(Kind.CAPITAL)
    content = np.flatnonzero(tokens.are(Kind.CONTENT))
    terms, negated = tokens.all["term"].tolist(), (tokens.are(Kind.NEGATED) | denied).tolist()
    sayers: defaultdict[tuple[int, bool], Sayers] = defaultdict(dict)
    for n in content[content >= len(word_of)].tolist():
        other = others[tokens.text[n] - 1]
        sayers[terms[n], negated[n]][other.writer] = other
    for n in content[content < len(word_of)].tolist():
        yield int(word_of[n]), sayers[terms[n], negated[n]], sayers[terms[n], not negated[n]]


def _together(terms: list[Word]) -> Word:
    """A run of an unspaced script has many terms, and goes by most of them unless one is contested."""
    [(usual, _)] = Counter(term.mark for term in terms).most_common(1)
    return next(term for mark in (Mark.CONTESTED, usual) for term in terms if term.mark == mark)


def _figures(posts: Sequence[Post]) -> dict[tuple[str, int], dict[float, Sayers]]:
    """For each thing counted and each value, the first post of each source that gives it."""
    figures: dict[tuple[str, int], dict[float, Sayers]] = {}
    for post in posts:
        for _, count in counts.every(one_line(post.words)):
            figures.setdefault((count.what, count.group), {}).setdefault(count.value, {}).setdefault(post.writer, post)
    return figures


def _value(what: str, value: float, posts: Sayers) -> Value:
    times = [post.written_at for post in posts.values()]
    return Value(what, value, len(posts), min(times), max(times))

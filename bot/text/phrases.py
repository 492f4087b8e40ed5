"""Finds listed phrases among a batch's tokens, in any script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags, Ints, pair, sieve
from bot.text.tokens import Tokens, term, tokenise
from bot.text.words import Kind

Lists = Mapping[str, Iterable[str]]


class Matches(NamedTuple):
    token: Ints  # the place of each match's first token
    group: Ints
    phrase: Ints


class Phrases:
    """Named groups of phrases. "we|they need" stands for two phrases, and "0" for any number.

    A phrase of the group `ignore` cancels any match that starts where it does and is no longer.
    """

    def __init__(self, lists: Lists) -> None:
        self.groups = list(lists)
        listed = [(n, phrase) for n, group in enumerate(lists.values()) for phrase in _spelt_out(group)]
        self.phrases, self._group = [phrase for _, phrase in listed], np.array([n for n, _ in listed], int)
        self._tokens = tokenise(self.phrases)
        self._lengths = self._tokens.count(np.ones(len(self._tokens.all), bool))
        self._starts = self._lengths.cumsum() - self._lengths
        # The tokeniser adds known words after an unspaced run, where a longer run would not have them.
        for n in np.flatnonzero(self._tokens.count(self._tokens.are(Kind.UNSPACED)) == self._lengths):
            self._lengths[n] = min(self._lengths[n], max(1, len(unicodedata.normalize("NFKC", self.phrases[n])) - 1))

    def find(self, tokens: Tokens) -> Matches:
        """Grows all matches together, a token at a time, and drops those that no phrase continues."""
        word, listed_word = tokens.all["word"], self._tokens.all["word"]
        start, phrase = np.arange(len(word)), np.flatnonzero(self._lengths)
        key: Ints = word.astype(int)
        listed_key: Ints = listed_word[self._starts[phrase]].astype(int)
        found = [(start[:0], start[:0])]
        for length in range(1, self._lengths.max(initial=0) + 1):
            alive = np.flatnonzero(sieve(key, listed_key))
            start, key, complete = start[alive], key[alive], self._lengths[phrase] == length
            place, which = join(key, listed_key[complete])
            found.append((start[place], phrase[complete][which]))
            goes_on = tokens.text[(start + length).clip(max=len(word) - 1)] == tokens.text[start]
            goes_on &= start + length < len(word)
            start, phrase = start[goes_on], phrase[~complete]
            if not len(start):
                break
            key = pair(key[goes_on], word[start + length])
            listed_key = pair(listed_key[~complete], listed_word[self._starts[phrase] + length])
        token, matched = (np.concatenate(column) for column in zip(*found, strict=True))
        ignored = np.array([group == "ignore" for group in self.groups], bool)[self._group[matched]]
        cancelled = np.zeros(len(word), int)
        np.maximum.at(cancelled, token[ignored], self._lengths[matched[ignored]])
        kept = self._lengths[matched] > cancelled[token]
        # All numbers are one word, so "highway 35" has so far matched any highway.
        terms, owner = self._tokens.all["term"], self._tokens.text
        for n in np.flatnonzero(self._tokens.are(Kind.NUMBER) & (terms != term("0"))).tolist():
            own = matched == owner[n]
            kept[own] &= tokens.all["term"][token[own] + n - self._starts[owner[n]]] == terms[n]
        return Matches(token[kept], self._group[matched[kept]], matched[kept])

    def flags(self, tokens: Tokens) -> Flags:
        """Texts x groups."""
        matches, flags = self.find(tokens), np.zeros((tokens.texts, len(self.groups)), bool)
        flags[tokens.text[matches.token], matches.group] = True
        return flags


def _spelt_out(phrases: Iterable[str]) -> Iterator[str]:
    for phrase in phrases:
        yield from map(" ".join, product(*(word.split("|") for word in re.findall(r"\S+", phrase))))


def join(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """The places of every pair of equal keys."""
    order = np.argsort(right, kind="stable")
    first, last = np.searchsorted(right[order], left), np.searchsorted(right[order], left, "right")
    place = np.repeat(np.arange(len(left)), last - first)
    return place, order[last[place] - (last - first).cumsum()[place] + np.arange(len(place))]

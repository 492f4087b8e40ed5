"""What the classifiers see of a text. It is worked out once, and every model reads it."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bot.arrays import Flags, Floats, Ints
from bot.text.phrases import Lists, Phrases
from bot.text.tokens import Tokens
from bot.text.words import Kind

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SPACED = 1 << 22  # buckets for words; those above are for runs of characters in scripts without spaces
BUCKETS = SPACED + (1 << 20)
_PER_TEXT = 1 << BUCKETS.bit_length()
CLUES: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("clues.toml").read_text("utf-8"))["clues"]
_KINDS = Kind.QUESTION, Kind.PERSONAL, Kind.NUMBER, Kind.FEELING, Kind.UNSPACED, Kind.AUTHORITY, Kind.ADVERT
# Clues that mean more within so many tokens of each other: "blankets are needed", "my mother is missing".
_PAIRS = {
    "need beside supplies": 2,
    "need near supplies": 5,
    "need near aid": 3,
    "need near urgent": 3,
    "plea near supplies": 5,
    "trapped near own": 5,
    "missing near own": 8,
}
SIGNS = [*CLUES, *_PAIRS, *(str(kind.name).lower() for kind in _KINDS), "link", "exclaims", "always"]


@dataclass(frozen=True)
class Features:
    """A bucket stands for a word, a word pair, a stem or a kind of word."""

    buckets: Ints  # each text's in turn, and in order
    starts: Ints  # of each text's buckets, and then their end
    signs: Floats  # texts x SIGNS: clues and marks, which a long text does not dilute

    @property
    def words(self) -> "csr_array":
        """Texts x BUCKETS. Only training needs it, so reading a few posts does not load scipy."""
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(self.buckets), np.float32), self.buckets, self.starts), (len(self), BUCKETS))

    def __getitem__(self, texts: Ints | Flags) -> "Features":
        words = self.words[texts]
        return Features(words.indices, words.indptr, self.signs[texts])

    def __len__(self) -> int:
        return len(self.signs)

    def __add__(self, other: "Features") -> "Features":
        starts = np.append(self.starts, self.starts[-1] + other.starts[1:])
        return Features(np.append(self.buckets, other.buckets), starts, np.vstack([self.signs, other.signs]))

    def sign(self, name: str) -> Flags:
        return np.asarray(self.signs[:, SIGNS.index(name)] > 0)


def clues(added: Lists) -> Phrases:
    return Phrases({group: [*phrases, *added.get(group, ())] for group, phrases in CLUES.items()})


@cache
def shipped_clues() -> Phrases:
    return clues({})


def features(tokens: Tokens, phrases: Phrases | None = None, *, foreign: bool = False) -> Features:
    """A `foreign` text shows only what it would in a script that training has none of: its marks and kinds of word."""
    cells = np.sort(_cells(tokens, foreign))
    cells = cells[np.diff(cells, prepend=-1) != 0]
    buckets = (cells & _PER_TEXT - 1).astype(np.int32)
    starts = cells.searchsorted(np.arange(tokens.texts + 1) * _PER_TEXT)
    matches = (phrases or shipped_clues()).find(tokens)
    found = {group: np.sort(matches.token[matches.group == n]) for n, group in enumerate(CLUES)}
    places = [
        *found.values(),
        *(_near(found[name.split()[0]], found[name.split()[2]], tokens, reach) for name, reach in _PAIRS.items()),
    ]
    chosen = [*places, *map(tokens.are, _KINDS), tokens.spell("_url"), tokens.spell("!")]
    signs = np.zeros((tokens.texts, len(SIGNS)), np.float32)
    for n, each in enumerate(chosen):
        signs[tokens.text[each], n] = 1
    signs[:, -1] = 1
    return Features(buckets, starts, signs)


def _near(these: Ints, those: Ints, tokens: Tokens, reach: int) -> Ints:
    """Which of these tokens have one of those close by. A word of an unspaced script is several tokens."""
    if not len(those):
        return those
    nearest, text = those[(np.searchsorted(those, these) - [[1], [0]]).clip(0, len(those) - 1)], tokens.text
    reaches = np.where(tokens.all["kind"][these] & Kind.UNSPACED.value, 4 * reach, reach)
    return np.compress(((abs(nearest - these) <= reaches) & (text[nearest] == text[these])).any(axis=0), these)


def _cells(tokens: Tokens, foreign: bool) -> Ints:
    """A text and one of its buckets, in each number."""
    word, kind, text = tokens.all["word"], tokens.all["kind"], tokens.text
    shown: Flags = ~tokens.are(Kind.WORD if foreign else Kind.UNSPACED)
    if foreign:
        plain = kind & ~np.uint32(Kind.CAPITAL | Kind.TAG | Kind.BREAK) | np.uint32(Kind.UNSPACED | Kind.CONTENT)
        kind = np.where(shown | tokens.are(Kind.NUMBER), kind, plain)
    same_text, pairs = text[1:] == text[:-1], word[:-1] * 1000003 + word[1:]
    joined = same_text & shown[1:] & shown[:-1]
    texts = [text[shown], text[1:][joined], text[shown], text]
    buckets = [part & SPACED - 1 for part in (word[shown], pairs[joined], tokens.all["term"][shown] + 7, kind * 7919)]
    # Such a token is two characters, so runs of up to three tokens give the 2- to 4-grams.
    end = np.flatnonzero(tokens.are(Kind.UNSPACED) & (not foreign))
    run = word[end]
    for _ in range(3):
        texts.append(text[end])
        buckets.append(SPACED + run % (BUCKETS - SPACED))
        goes_on = np.append(same_text, False)[end]
        end = end[goes_on] + 1
        run = run[goes_on] * 1000003 + word[end]
    return np.asarray(np.concatenate(texts) * _PER_TEXT + np.concatenate(buckets))

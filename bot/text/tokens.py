"""The one tokeniser. A batch of texts becomes one array, so that all later work is vectorised."""

import struct
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
import regex
import Stemmer

from bot.arrays import Column, Flags, Ints
from bot.text.words import DENIALS, FILLER, LISTS, NEGATIONS, SYNONYMS, Kind

# `word` hashes the word as written, and `term` its stem. Hashes are the same in every run.
TOKEN = np.dtype([("word", "<u4"), ("term", "<u4"), ("kind", "<u4")])
_LAYOUT = struct.Struct("<III")
# A daemon's small batches keep about a day's words, and an archive's large ones keep more.
CHUNKS_KEPT, CHUNKS_PER_TEXT, MOST_CHUNKS = 1 << 14, 500, 1 << 18
_SIEVE = 1 << 13

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PIECE = regex.compile(
    rf"""(?P<link>https?:[!-~]*|pic\.twitter\.com/\w*)
       | (?P<mention>@[a-zA-Z0-9_]+)
       | (?P<tag>\#[\w--{_UNSPACED}]+)
       | (?P<unspaced>[{_UNSPACED}]+)
       | (?P<word>\d+(?:[.,:]\d+)+|(?i:hwy)|[\w--{_UNSPACED}]+(?:'\p{{L}}+)?|[?¿!\p{{So}}])
       | (?P<stop>[.。…;]+)
       | (?P<pause>[,:|()–—、]|^-+$)""",
    regex.VERBOSE | regex.V1,
)
_TAG_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\d+")
_MARKS = {"link": "_url", "mention": "_user", "stop": ".", "pause": ","}
_NOT_CONTENT = {*FILLER.split(), *NEGATIONS.split(), *DENIALS.split()}
_SYNONYM = {word: line.split()[0] for line in SYNONYMS.splitlines() for word in line.split()}
_KINDS: dict[str, int] = {}
for _kind, _words in LISTS.items():
    for _word in _words.split():
        _KINDS[_word] = _KINDS.get(_word, 0) | _kind.value
_UNSPACED_WORD = regex.compile("|".join(word for word in _KINDS if regex.match(f"[{_UNSPACED}]", word)))
# Plain integers, because arithmetic on flags is slow.
_WORD, _CONTENT, _NUMBER, _CAPITAL, _TAG = map(int, (Kind.WORD, Kind.CONTENT, Kind.NUMBER, Kind.CAPITAL, Kind.TAG))
_stem = Stemmer.Stemmer("english", 0).stemWord


@dataclass(frozen=True)
class Tokens:
    """Every token of a batch in order, with the place of the text that it belongs to."""

    all: Column
    text: Ints
    starts: Ints  # of each text's tokens, and then their end

    @property
    def texts(self) -> int:
        return len(self.starts) - 1

    def are(self, kind: Kind) -> Flags:
        return np.asarray(self.all["kind"] & kind.value != 0)

    def count(self, chosen: Flags | Ints) -> Ints:
        """How many of the chosen tokens each text has."""
        return np.bincount(self.text[chosen], minlength=self.texts)

    def has(self, kind: Kind) -> Flags:
        return self.count(self.are(kind)) > 0

    def spell(self, words: str) -> Flags:
        """Which tokens are one of these words, exactly."""
        hashes, table = _listed(words)
        found = table.take(self._low_bits)
        hopeful = np.flatnonzero(found)
        word = self.all["word"].take(hopeful)
        found[hopeful] = hashes.take(hashes.searchsorted(word), mode="clip") == word
        return found

    @cached_property
    def _low_bits(self) -> Ints:
        return np.asarray(self.all["word"] & _SIEVE - 1, int)

    def after(self, chosen: Flags, steps: int = 1) -> Flags:
        """Which tokens stand so many steps after a chosen one in the same text; before, if negative."""
        start = np.flatnonzero(chosen)
        start = start[(start + steps >= 0) & (start + steps < len(chosen))]
        found = np.zeros(len(chosen), bool)
        found[start[self.text[start + steps] == self.text[start]] + steps] = True
        return found

    def within(self, chosen: Flags, breaks: Flags) -> Flags:
        """Which tokens share a stretch with a chosen one. Stretches end at the breaks, and with the text."""
        stretch = np.cumsum(breaks | (np.diff(self.text, prepend=-1) != 0))
        return np.asarray(np.bincount(stretch, chosen)[stretch] > 0) if len(stretch) else chosen

    def pack(self, chosen: Flags) -> list[bytes]:
        """Each text's chosen tokens, in the form that `unpack` reads."""
        data, ends = self.all[chosen].tobytes(), (self.count(chosen).cumsum() * TOKEN.itemsize).tolist()
        return [data[start:end] for start, end in pairwise([0, *ends])]


def tokenise(texts: Sequence[str]) -> Tokens:
    if len(_chunks) > min(max(CHUNKS_KEPT, CHUNKS_PER_TEXT * len(texts)), MOST_CHUNKS):
        _chunks.clear()
    chunk = _chunks.__getitem__
    return unpack([b"".join(map(chunk, text.split())) for text in texts])


@lru_cache(maxsize=256)
def _listed(words: str) -> tuple[Ints, Flags]:
    """The words' hashes in order, and a table of their low bits, which rules out most tokens at once."""
    hashes = np.sort(np.array([crc32(word.encode()) for word in words.split()], np.uint32))
    table = np.zeros(_SIEVE, bool)
    table[hashes & _SIEVE - 1] = True
    return hashes, table


def term(word: str) -> int:
    """The hash that the word has in `Tokens`."""
    return int(_LAYOUT.unpack(_token(word))[1])


def unpack(packed: Sequence[bytes]) -> Tokens:
    sizes = np.fromiter(map(len, packed), int, len(packed)) // TOKEN.itemsize
    text, starts = np.repeat(np.arange(len(packed)), sizes), np.append(0, sizes.cumsum())
    return Tokens(np.frombuffer(b"".join(packed), TOKEN), text, starts)


class _Chunks(dict[str, bytes]):
    """The tokens of each run of characters between spaces. Most recur, but links and mentions are not worth keeping."""

    def __missing__(self, chunk: str) -> bytes:
        plain = chunk.isascii()
        if plain and chunk.startswith(("https:", "http:")):
            return _token("_url")
        if plain and chunk[0] == "@" and chunk[1:].isidentifier():
            return _token("_user")
        if plain and chunk.isalpha():
            return self.setdefault(chunk, _token(chunk))
        return self.setdefault(chunk, b"".join(_pieces(unicodedata.normalize("NFKC", chunk).replace("’", "'"))))


_chunks = _Chunks()


def _pieces(chunk: str) -> Iterator[bytes]:
    for match in _PIECE.finditer(chunk):
        piece = match[0]
        if match.lastgroup == "word":
            yield _token(piece)
        elif match.lastgroup == "tag":
            yield _token("_tag")
            yield from (_token(word, _TAG) for word in _TAG_WORD.findall(piece))
        elif match.lastgroup == "unspaced":
            # These scripts put no space between words, so pairs of characters stand in for them.
            yield from (_token(piece[i : i + 2], Kind.UNSPACED.value) for i in range(max(1, len(piece) - 1)))
            yield from (_token(word, Kind.UNSPACED.value) for word in _UNSPACED_WORD.findall(piece))
        else:
            yield _token(_MARKS[str(match.lastgroup)])


@lru_cache(maxsize=CHUNKS_KEPT)
def _token(written: str, kind: int = 0) -> bytes:
    word = written.lower().removesuffix("'s")
    kind |= _KINDS.get(word, 0) | _CAPITAL * written[0].isupper()
    stem = _SYNONYM.get(word) or _stem(word)
    if stem[0].isdigit():
        # A classifier should learn that there is a number, and clustering which number it is.
        word, stem, kind = "0", stem.replace(",", ""), kind | _NUMBER
    if word[0].isalnum():
        kind |= _WORD if word in _NOT_CONTENT else _WORD | _CONTENT
    return _LAYOUT.pack(crc32(word.encode()), crc32(stem.encode()), kind)

"""How pleased or displeased a text sounds, from VADER's lexicon (Hutto and Gilbert, 2014)."""

from functools import cache
from importlib.resources import files
from zlib import crc32

import numpy as np

from bot.arrays import Floats, Ints, find, total
from bot.text import stance
from bot.text.figurative import HAZARDS
from bot.text.tokens import Tokens
from bot.text.words import HARM, NEGATIVE, POSITIVE, WARNINGS, Kind

# In an emergency these name what happened or what is done about it. They are no opinion.
_FACTS = f"""
{HAZARDS} {HARM} {WARNINGS} emergency victim victims danger dangerous threat threatens threatening risk severe crisis
attack shoot shooting gun murder destruction lost loss fight fighting battle suspect arrested injury burned alarm
help helping relief rescue rescues safe safety support aid care please like number united free energy strong no
"""
LISTED = 2.0  # the valence of a feeling that VADER lacks
NEGATED = -0.6
CLEAR = 1.0  # from this valence either way, a text takes a side


def valence(tokens: Tokens) -> Floats:
    words, values = _lexicon()
    each = np.append(values, 0)[find(tokens.all["word"], words)]
    negated = stance.mark(tokens).are(Kind.NEGATED)
    return total(tokens.text, np.where(negated, NEGATED * each, each), tokens.texts)


def displeasure(tokens: Tokens) -> Floats:
    """The log-odds of a complaint, before any learning."""
    return np.asarray(-valence(tokens) - CLEAR).clip(-4, 4)


@cache
def _lexicon() -> tuple[Ints, Floats]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    lexicon = dict.fromkeys(POSITIVE.split(), LISTED) | dict.fromkeys(NEGATIVE.split(), -LISTED)
    lexicon |= {word: float(value) for word, value, *_ in (line.split("\t") for line in lines) if word.isalpha()}
    lexicon |= dict.fromkeys(_FACTS.split(), 0)
    return np.array([crc32(word.encode()) for word in lexicon]), np.array([*lexicon.values()])

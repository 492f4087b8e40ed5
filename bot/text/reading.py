"""All that is worked out from a text alone: its mood, its stance, and whether it can be quoted."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from bot.arrays import Flags, Floats, Rows
from bot.text import linear, stance
from bot.text.tokens import Tokens, tokenise
from bot.text.words import Kind

READING = np.dtype(
    [
        ("neutral", "f4"),  # the chance that it is a report and not a feeling
        ("urgent", "f4"),  # the chance that it tells of casualties, damage or a warning
        ("hedges", "?"),
        ("asks", "?"),
        ("denies", "?"),
        ("cites", "?"),  # an authority
        ("personal", "?"),
        ("whole", "?"),  # not cut short
        ("stands_alone", "?"),  # says something without its link
        ("length", "i4"),
    ]
)
MIN_WORDS = 3
VADER_NEUTRAL = 0.05  # the cut-off that VADER's authors give
_CLIPPED = re.compile(r"(?:…|\.\.\.)[\s\"”]*(?:(?:https?:\S*|[#@]\w+|via)\s*){0,8}$")
_LINK = re.compile(r"https?:\S*")


def read(texts: Sequence[str], mood: str) -> tuple[Rows, Tokens]:
    """A READING of each text, and the tokens with their stance marked."""
    plain = tokenise(texts)
    features, tokens = linear.features(plain), stance.mark(plain)
    rows = np.zeros(len(texts), READING)
    if mood == "learned":
        rows["neutral"] = linear.predict("neutral", features)
    else:
        rows["neutral"] = ~tokens.has(Kind.FEELING) if mood == "lexicon" else _vader_neutral(texts)
    rows["urgent"] = linear.predict("urgent", features)
    rows["hedges"] = tokens.has(Kind.HEDGE)
    rows["asks"] = tokens.has(Kind.QUESTION)
    rows["denies"] = tokens.has(Kind.DENIED)
    rows["cites"] = tokens.has(Kind.AUTHORITY)
    rows["personal"] = tokens.has(Kind.PERSONAL)
    rows["whole"] = [not (("…" in text or "..." in text) and _is_clipped(text)) for text in texts]
    rows["stands_alone"] = _stands_alone(tokens)
    rows["length"] = list(map(len, texts))
    return rows, tokens


def _is_clipped(text: str) -> bool:
    # A link that was cut off costs the reader nothing, as items carry none.
    return bool(_CLIPPED.search(_LINK.sub("", text)[-200:]))


def _stands_alone(tokens: Tokens) -> Flags:
    words = tokens.count(tokens.are(Kind.CONTENT) & ~tokens.are(Kind.TAG) & ~tokens.are(Kind.POINTER))
    points_to_link = tokens.has(Kind.POINTER) & (tokens.count(tokens.spell("_url")) > 0)
    return np.asarray(words >= np.where(points_to_link, 3 * MIN_WORDS, MIN_WORDS))


def _vader_neutral(texts: Sequence[str]) -> Floats:
    score = _vader()
    return np.array([abs(score(text)["compound"]) < VADER_NEUTRAL for text in texts], float)


@cache
def _vader() -> Callable[[str], dict[str, float]]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score: Callable[[str], dict[str, float]] = SentimentIntensityAnalyzer().polarity_scores
    return score

"""All that is worked out from a text alone: its mood, its intent, its stance, and whether it can be quoted."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from zlib import crc32

import numpy as np

from bot.arrays import Column, Flags, Floats, logistic, number
from bot.text import details, figurative, intent, places, stance
from bot.text.classifiers import Classifiers, as_shipped, unknown
from bot.text.tokens import Tokens, term, tokenise
from bot.text.words import Kind

READING = np.dtype(
    [
        ("neutral", "f4"),  # the chance that it is a report and not a feeling
        ("urgent", "f4"),  # that it tells of casualties, damage or a warning
        ("emergency", "f4"),  # that it is about an emergency at all
        ("intent", "i1"),  # its place in INTENTS
        ("priority", "f4"),  # among calls for help, or among questions
        ("figure", "?"),  # has a hazard's name, and seems not to mean the hazard
        ("length", "i4"),
        ("words", "i4"),  # that carry meaning, outside hashtags
        ("place", "u4"),  # the term that stands for its place, or 0
        ("relays", "u4"),  # the hash of the outlet or account that it credits, or 0
        ("subject", "u4"),  # this and the next two are its Detail
        ("value", "f8"),
        ("changes", "i1"),
        ("revises", "?"),  # says that an earlier figure was wrong, or that a state has come back
        ("at_least", "?"),
        ("opens", "i1"),  # 1 if it says that something is open, -1 if closed or full
        ("feels", "?"),  # has a word from the list of mood words
        ("hedges", "?"),
        ("asks", "?"),
        ("denies", "?"),
        ("negates", "?"),
        ("challenges", "?"),
        ("cites", "?"),  # an authority
        ("warns", "?"),
        ("instructs", "?"),
        ("personal", "?"),
        ("points", "?"),  # to a picture or a link
        ("advert", "?"),
        ("shouts", "?"),
        ("whole", "?"),  # not cut short
        ("stands_alone", "?"),  # says something without its link
    ]
)
_REVISING = "revised revises lowered lowers corrected corrects correction clarified clarifies withdrawn again second"
_INSTRUCTING = "leave move go seek now immediately indoors inside away cover danger dangerous unsafe drink must"
_KINDS = {
    "feels": Kind.FEELING,
    "hedges": Kind.HEDGE,
    "asks": Kind.QUESTION,
    "denies": Kind.DENIED,
    "negates": Kind.CONTRADICTED,
    "challenges": Kind.CHALLENGE,
    "cites": Kind.AUTHORITY,
    "warns": Kind.WARNING,
    "personal": Kind.PERSONAL,
    "points": Kind.POINTER,
    "advert": Kind.ADVERT,
}
_OUTLETS = "AP AFP Reuters BBC CNN NBC ABC CBS CBC CTV NPR NHK NYT MSNBC Jazeera"
_CREDIT = re.compile(
    r"(?=[-–—(“\"|@A-Zvparm])(?:"  # how a credit can begin, which spares trying each form at every character
    r"(?:\b(?i:via|per|according to|RT|MT) @|[-–—(“\"|] ?@)(\w+)"
    r"|@(\w+) (?:is )?report(?:s|ing)\b"
    r"|\b(?i:via|per|according to) ([A-Z]{3,5})\b|\b([A-Z]{3,5}) (?:is )?report(?:s|ing)\b"
    rf"|\b({'|'.join(_OUTLETS.split())})\b)"
)
MIN_WORDS = 3
VADER_NEUTRAL = 0.05  # the cut-off that VADER's authors give
_CLIPPED = re.compile(r"(?:…|\.\.\.)[\s\"”]*(?:(?:https?:\S*|[#@]\w+|via)\s*){0,8}$")
_SHOUT = re.compile(r"[A-Z][A-Z]{3} [A-Z]{4}")
_LINK = re.compile(r"https?:\S*")


def read(texts: Sequence[str], mood: str, classifiers: Classifiers | None = None) -> tuple[Column, Tokens]:
    """A READING of each text, and the tokens with their stance marked."""
    plain = tokenise(texts)
    tokens, rows = stance.mark(plain), np.zeros(len(texts), READING)
    classifiers = classifiers or as_shipped()
    log_odds = classifiers.log_odds(features := classifiers.features(plain))
    for model in ("neutral", "urgent", "emergency"):
        rows[model] = logistic(log_odds[model])
    rows["intent"], rows["priority"] = intent.choose(log_odds), intent.priority(log_odds, features)
    rows["figure"] = figurative.doubted(plain, logistic(log_odds["literal"]), rows["neutral"])
    if mood != "learned":
        rows["neutral"] = ~tokens.has(Kind.FEELING) if mood == "lexicon" else _vader_neutral(texts)
    for field, kind in _KINDS.items():
        rows[field] = tokens.has(kind)
    rows["whole"] = [not (("…" in text or "..." in text) and _is_clipped(text)) for text in texts]
    rows["stands_alone"], rows["words"] = (
        _stands_alone(tokens),
        tokens.count(tokens.are(Kind.CONTENT) & ~tokens.are(Kind.TAG)),
    )
    rows["shouts"] = [bool(_SHOUT.search(text)) for text in texts]
    rows["length"] = list(map(len, texts))
    rows["instructs"] = (
        tokens.count(tokens.spell(_INSTRUCTING) | tokens.after(tokens.spell("do")) & tokens.spell("not")) > 0
    )
    not_a_number = tokens.after(tokens.spell("not")) & tokens.are(Kind.NUMBER)
    rows["revises"] = (tokens.count(tokens.spell(_REVISING) | not_a_number) > 0) | rows["denies"]
    number_next = tokens.after(tokens.are(Kind.NUMBER), -1)
    rows["at_least"] = tokens.count(tokens.spell("least over than") & number_next) > 0
    is_full = tokens.spell("full capacity") & tokens.after(tokens.spell("is are now already at completely"))
    opens, shuts = tokens.spell("open opens opened reopens reopened"), tokens.spell("closed closes shut") | is_full
    rows["opens"] = np.sign(tokens.count(opens)) - np.sign(tokens.count(shuts))
    # The models have seen no such script, so there a listed word is the better guide to the topic.
    listed = tokens.count(tokens.are(Kind.UNSPACED) & tokens.are(Kind.HARM | Kind.WARNING)) > 0
    rows["emergency"] = np.maximum(rows["emergency"], 0.8 * listed)
    _search(texts, tokens, rows)
    return rows, tokens


def _search(texts: Sequence[str], tokens: Tokens, rows: Column) -> None:
    """Fills in what takes a pattern. Those are slow, so tokens first pick out the texts that could match."""
    for n in np.flatnonzero(
        tokens.count(tokens.spell(f"_user via per according reports reporting {_OUTLETS.lower()}"))
    ).tolist():
        if credit := _CREDIT.search(texts[n]):
            rows["relays"][n] = account_key(credit[credit.lastindex or 0])
    for n in np.flatnonzero(rows["warns"] | (tokens.count(tokens.spell(details.CUES)) > 0)).tolist():
        changes, subject, value = details.detail(stance.undenied(texts[n]) if rows["denies"][n] else texts[n])
        if changes:
            rows["changes"][n], rows["subject"][n], rows["value"][n] = changes, crc32(subject.encode()), value

    placed = np.flatnonzero(tokens.count(tokens.spell(places.PREPOSITIONS)) * tokens.has(Kind.CAPITAL))
    words = [places.telling_word(texts[n][: details.LONGEST], notice=rows["warns"][n]) for n in placed.tolist()]
    rows["place"][placed] = [term(word) if word else 0 for word in words]
    # A text that could overrule another needs a place most, so there any name will do: "Ashby flood: 3 dead".
    needy = ((rows["changes"] == details.Changes.UPWARD) | rows["warns"])[tokens.text] | tokens.are(Kind.CONTRADICTED)
    needy &= (rows["place"] == 0)[tokens.text] & ~tokens.after(tokens.spell(". ! ?"))
    names = tokens.are(Kind.CAPITAL) & tokens.are(Kind.CONTENT) & ~tokens.are(Kind.TAG) & needy
    first = np.flatnonzero(names)
    first = first[unknown(tokens.all["word"][first])]
    first = first[number(tokens.text[first])[1]]
    rows["place"][tokens.text[first]] = tokens.all["term"][first]


def account_key(name: str) -> int:
    return crc32(name.lower().encode())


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

"""The first total that a text gives: a toll, an area burnt, the people aboard."""

import re
from typing import NamedTuple

from bot.text.tokens import term


class Count(NamedTuple):
    what: str
    group: int  # the term for who is counted, or 0 for everyone: "2 firefighters dead" is no rival of "12 dead"
    value: float


TOLLS = {
    "dead": "dead|lives lost|killed|died|dies|die|deaths|fatalities|bodies|slain|muertos|fallecidos|morts|patay",
    "injured": "injured|wounded|hurt|injuries|heridos|blessés|sugatan",
    "missing": "missing|unaccounted|desaparecidos|disparus|nawawala",
    "destroyed": "destroyed",
    "evacuated": "evacuated|evacuees",
    "acres": "acres",
    "hectares": "hectares",
}
_FACTS = {
    "aboard": "aboard|onboard|on board",
    "passengers": "passengers",
    "gunmen": "gunmen|shooters|attackers|snipers",
    "shootings": "shootings|shooting incidents",
}
_WHAT = {word: what for what, words in (TOLLS | _FACTS).items() for word in words.split("|")}
_VERBS = dict.fromkeys(("kill", "kills", "killed", "killing"), "dead") | dict.fromkeys(
    ("injures", "injuring", "wounds", "wounding"), "injured"
)
CUES = " ".join([*(word.split()[-1] for word in _WHAT), *_VERBS, "toll", "lives"])

_UNITS = """
one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen
""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SPELT = {word: n for n, word in enumerate(_UNITS, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "mil": 1e3, "m": 1e6, "million": 1e6}
_NUMBER = re.compile(
    r"(?<![\w.,:$/-])(?:(?P<grouped>\d{1,3}(?:[,.]\d{3}){1,3}|\d{1,3}(?: 000){1,2})|(?P<plain>\d{1,9}(?:\.\d+)?)"
    rf"|(?P<spelt>(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_UNITS[:9])}))?|{'|'.join(_UNITS)}))"
    rf"(?P<scale> ?(?:{'|'.join(_SCALES)}))?(?:\+|-plus)?(?![\w/%+-]|[.,:]\d)"
)
_HELPER = (
    "are|were|have|has|had|been|is|was|now|still|remain|remains|confirmed|reported|feared|presumed|believed|found|listed"
    "|shot|reportedly|seriously|critically|separate|different|suspected|passengers(?= (?:were )?(?:on ?board|aboard))"
)
_THEN_WHAT = re.compile(
    rf" (?P<who>(?:(?!(?:{_HELPER})\b)[a-z]+ ){{0,2}}?)(?:(?:{_HELPER})(?: as)? )*(?P<what>{'|'.join(_WHAT)})\b"
)
_ABOUT = r"(?:(?:at least|up to|over|above|more than|nearly|about|around|almost|some) )?"
_VERB_BEFORE = re.compile(rf"\b({'|'.join(_VERBS)}) {_ABOUT}$")
_WHO_AFTER = re.compile(r" (?:(?:police )?[a-z]+s|police|children|people|men|women|more|new)\b")
_TOLL_BEFORE = re.compile(
    rf"\b(?:(?P<kind>injury )?toll(?! (?:road|bridge|booth|plaza|free|on)\b)|death count"
    rf"|number of (?:(?:people|those|confirmed) )?(?P<what>{'|'.join(_WHAT)}))\b"
    r"(?:[^!?;]{0,70}?(?: to| at| hits?| reache[sd]| now| is| of|passe[sd]| tops| topped| exceeds|:))?"
    rf" {_ABOUT}$"
)
_ANYONE = frozenset(
    "people person persons others passengers residents victims individuals lives personas personnes".split()
)
_POLICE = frozenset("police cop cops officer officers policemen".split())
_NOT_A_TOTAL = re.compile(
    r"\b(?:more|new|additional|of|and|as|in|to|the|for|after|not|no|[ap]m|percent|magnitude|km|miles?|times"
    r"|(?:minute|hour|day|week|month|year)s?|(?:earth)?quakes?|will|may|could)\b"
)
# What stands before a number that is a label, the end of a range, or the tail of a longer number.
_NO_COUNT = re.compile(
    r"(?:\b(?:highway|hwy|route|zone|category|cat|flight|magnitude|day|no|another|aged?|terminal|channel|hundred"
    r"|thousand|jan|feb|march|april|june|july|aug|sept?|oct|nov|dec|between \S+ and)\.?"
    r"|(?<![\d.:])\d+ (?:to|or|-|–)|\d{3},) $"
)
# "Hunt for the men who killed 12" is not news of the toll, and neither is a forecast or a negation.
_ASIDE = re.compile(
    r"(?:\b(?:after|that|which|who|where|since|following)\b(?:[^,.:;]|[,.:]\d)*"
    r"|(?:\b(?:no|not|if|may|might|could|will|would|when|until|before|expected|possible|case)"
    r"|n['’]t)\b(?:(?! but )[^.!?,;:]){0,25})$"
)
_ATTRIBUTION = re.compile(r"\b(?:says?|said|confirm\w*|report\w*|announce\w*) that\b")
_FORECAST = re.compile(r"\b(?:not|may|might|could|will|would|expected|likely|set|feared|fears)\b")
_ANOTHER_TIME = re.compile(
    r"\b(?:last (?:year|month)|(?:in|since) (?:19|20)\d\d|years? ago|(?:a|per|each|every) year)\b"
)
_CORRECTED = re.compile(r"\b(?:correct|actual|right) (?:number|figure|toll|total|count) is ")
_ASKS = re.compile(r"[^.!:;]{0,60}\?")


def count(text: str) -> Count | None:
    lower = text.lower().replace("#", "")
    found = filter(None, map(_count, _NUMBER.finditer(lower)))
    if not (first := next(found, None)) or _ANOTHER_TIME.search(lower):
        return None
    if (corrected := _CORRECTED.search(lower)) and (right := _NUMBER.match(lower, corrected.end())):
        return first._replace(value=_value(right))
    # The missing are often put first, but it is the dead that readers follow.
    return next((each for each in found if each.what == "dead"), first) if first.what == "missing" else first


def every(text: str) -> list[tuple[int, Count]]:
    """Each total in the text, with the place where its number starts."""
    numbers = _NUMBER.finditer(text.lower().replace("#", " "))
    return [(number.start(), found) for number in numbers if (found := _count(number))]


def _count(number: re.Match[str]) -> Count | None:
    text, start, end = number.string, number.start(), number.end()
    before, then = text[max(0, start - 110) : start], _THEN_WHAT.match(text, end)
    toll = ("toll" in before or "number of" in before or "death count" in before) and _TOLL_BEFORE.search(before)
    if toll and (not then or _NOT_A_TOTAL.search(then["who"])):
        is_range = "from" not in toll[0] and _NO_COUNT.search(before[-22:])
        if is_range or _FORECAST.search(toll[0]) or re.match(r" (?:to \d|[ap]\.?m\b|percent|hours|days)", text[end:]):
            return None
        what, who = "injured" if toll["kind"] else _WHAT[toll["what"] or "dead"], ""
    elif verb := _VERB_BEFORE.search(before, len(before) - 22):
        after = _WHO_AFTER.match(text, end)
        what, who = _VERBS[verb[1]], after[0] if after and after[0].strip() not in {*_VERBS, "as", "across"} else ""
        if then and not then["who"] and not re.match(r" \d", text[then.end() :]):  # "4 killed 9 hurt"
            what, who = _WHAT[then["what"]], ""
        if re.match(r" (?:to|or) \d", text[end:]):
            return None
    elif before.endswith(("claimed ", "claims ", "claiming ")) and text.startswith(" lives", end):
        what, who = "dead", ""
    elif then:
        what, who = _WHAT[then["what"]], then["who"]
    else:
        return None
    if _NOT_A_TOTAL.search(who) or (not toll and _NO_COUNT.search(before[-22:])) or _ASKS.match(text, end):
        return None
    if not toll and _ASIDE.search(_ATTRIBUTION.sub("", before)):
        return None
    words, value = who.split(), _value(number)
    group = 0 if not words or _ANYONE.intersection(words) else term("police" if words[-1] in _POLICE else words[-1])
    is_year = number["plain"] and 1900 < value < 2100
    # "One gunman dead" tells of a person, and "the 2011 flood killed" and "6.1 tremor killed" count nobody.
    if (group and (value == 1 or is_year)) or (value % 1 and what not in ("acres", "hectares")):
        return None
    return Count(what, group, value)


def _value(number: re.Match[str]) -> float:
    scale = _SCALES.get((number["scale"] or "").strip(), 1)
    if spelt := number["spelt"]:
        return scale * sum(_SPELT[word] for word in re.split("[ -]", spelt))
    return round(scale * float(number["plain"] or re.sub(r"\D", "", number["grouped"])), 3)

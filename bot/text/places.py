"""The place that a text is about, found by capital letters and the words before them."""

import re
from itertools import dropwhile, takewhile

NAME = r"#?[A-Z][^\W\d]+(?: (?:[A-Z][^\W\d]*|\d{1,3})\b(?![:,.]\d)){0,3}"
PREPOSITIONS = "in at for near en sa"
_OF = rf"(?:(?i:the) )?(?:(?:[a-z]+ ){{1,2}}?(?:of|near|in) (?:the )?)?({NAME}(?: of {NAME})?)"
_NEAR = re.compile(rf" (?:[Ii]n|[Aa]t|[Ff]or|[Nn]ear|IN|AT|FOR|NEAR|en|sa) {_OF}")
_IN = re.compile(rf" (?:[Ii]n|[Nn]ear|IN|NEAR|en|sa) (?:(?i:the) )?({NAME}(?: of {NAME})?)")
_FOR = re.compile(rf"\b(?i:for) {_OF}")
_UNDER = re.compile(
    rf"({NAME})(?:, \w+\.?,?)? (?i:(?:(?:is|are|remains?|now|still|placed|area) )*(?:under|on|ordered|residents|evac))"
)
_NO_NAME = frozenset(
    """
    a after alert alerts all an and are area areas as at been being breaking by city community county due for from
    hamlet has have in is least new news no now of officials on our parts police residents some the this to town
    update updated urgent village with you reminder monday tuesday wednesday thursday friday saturday sunday today
    advisory boil closed closure effect emergency evacuate evacuated evacuation evacuations flood immediately issued
    lifted lockdown mandatory notice order ordered orders place remains reopened under voluntary warning water
    """.split()
)
_EVENT_NAME = re.compile(r"fire|flood|hurrican|typhoon|cyclone|quake|storm|complex|shooting")
# The rest of a name tells one place from another.
_KIND_OF_PLACE = frozenset("lake river creek valley beach bay park street road avenue school hill island".split())


def first(pattern: re.Pattern[str], text: str) -> str:
    """The first name that the pattern's group finds, in lower case."""
    for match in pattern.finditer(text):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", match[1].replace("#", "")).lower().split()
        name = " ".join(takewhile(lambda word: word not in _NO_NAME, dropwhile(_NO_NAME.__contains__, words)))
        if name and not _EVENT_NAME.search(name):
            return name
    return ""


def addressee(sentence: str) -> str:
    """The place that a notice is for."""
    return first(_FOR, sentence) or first(_UNDER, sentence) or first(_NEAR, " " + sentence)


def telling_word(text: str, *, notice: bool) -> str:
    """One word that stands for the place where something happened: "trout" for "near Trout Lake".

    Outside a notice, a name after "at" or "for" is too seldom a place.
    """
    words = first(_NEAR if notice else _IN, text).split()
    return next((word for word in reversed(words) if word not in _KIND_OF_PLACE), "")

"""The one detail of a text that may change over time: a count, a name or a state. English patterns."""

import re
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

from bot.text import places
from bot.text.tokens import term


class Changes(IntEnum):
    NEVER = 0  # there is no detail
    UPWARD = 1  # a toll: a rise is news, and a fall puts a mistake right
    BY_MISTAKE = 2  # the people aboard, a suspect's name: any change puts a mistake right
    FREELY = 3  # a state: closed, open, and closed again


class Detail(NamedTuple):
    changes: Changes
    subject: str  # texts with the same subject give rival values; for a state, it includes the place
    value: float


NONE = Detail(Changes.NEVER, "", 0)

_SMALL = """
one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen twenty
""".split()
_NUMBER = (
    rf"(?<![\w.,:$/-])(?P<number>\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,9}}(?:\.\d+)?|{'|'.join(_SMALL)})"
    r"(?P<scale>k| thousand| million)?(?![\w/-]|[.,:]\d)"
)
_SCALES = {"k": 1e3, " thousand": 1e3, " million": 1e6}
_TOLLS = {
    "dead": "dead|killed|died|dies?|deaths|fatalities|bodies|slain|muertos|fallecidos|morts|patay",
    "injured": "injured|wounded|hurt|injuries|heridos|sugatan",
    "destroyed": "destroyed",
    "evacuated": "evacuated|evacuees",
    "acres": "acres",
    "hectares": "hectares",
}
_FACTS = {
    "aboard": "(?:passengers )?(?:were )?(?:on ?board|aboard)",
    "passengers": "passengers",
    "gunmen": "gunmen|shooters|attackers|snipers",
    "shootings": "(?:separate |different )?(?:shootings|shooting incidents)",
}
_SLOT = "|".join(f"(?P<{name}>{words})" for name, words in (_TOLLS | _FACTS).items())
# A text needs one of these, or a warning word, to be worth searching.
CUES = " ".join(re.findall(r"[a-z]{3,}", " ".join((_TOLLS | _FACTS).values()))) + (
    " dies kill kills killing injures wounds toll onboard identified named name open lock"
)
_HELPERS = "are|were|have|has|been|is|was|now|confirmed|reported|feared|found|shot|reportedly|seriously|critically"
_ABOUT = r"(?:(?:at least|up to|over|more than|nearly|about|almost|some) )?"
_COUNTS = [
    re.compile(rf"{_NUMBER} (?P<who>(?:(?!{_HELPERS})[a-z]+ ){{0,2}}?)(?:(?:{_HELPERS}) )*(?:{_SLOT})\b"),
    re.compile(
        rf"\b(?:(?P<dead>kill(?:s|ed|ing)?)|(?P<injured>injures|wounds)) {_ABOUT}{_NUMBER}"
        r"(?P<who> [a-z]+s\b| police| children| (?:more|new))?"
    ),
    re.compile(rf"\b(?P<dead>toll)\b[^.!?\d]{{0,50}}?(?:to|at|hits|reaches|now|is|:) {_ABOUT}{_NUMBER}(?P<who>)"),
]
_ANYONE = set("people person persons others passengers residents victims individuals lives and as personas".split())
_NOT_A_TOTAL = set("more new additional of day days hour hours year years week weeks am pm not no".split())
# What follows these is background: "hunt for the men who killed 12" is not news of the toll.
_BACKGROUND = re.compile(r"\b(?:after|that|which|who|where|since|following)\b(?:[^,.:;]|[,.:]\d)*")
_ANOTHER_TIME = re.compile(r"\b(?:last (?:year|month)|in (?:19|20)\d\d|years? ago)\b")
_ATTRIBUTION = re.compile(r"\b(say|says|said|confirms?|confirmed|reports?|reporting) that\b")
_SUSPECT = re.compile(
    r"\b(?i:(?:suspect|gunman|shooter|attacker)\b[^.!?]{0,40}?\b(?:identified as|named as|name is|named)) "
    r"(?:[A-Z][\w.'’]* ){1,2}([A-Z]\w+)"
)

_LIFTED = r"lift(?:ed|s)|rescinded|cancell?ed|ended|expire[sd]|no longer|is over"
_ROAD = re.compile(r"\b(?:highway|hwy|route|interstate|i-|us-|sr-)\.? ?(\d{1,3})\b")
_FACILITY = r"bridge|road|street|highway|freeway|tunnel|airport|schools?|station|port|ferry|park"
# For each subject: the pattern that brings it up, then its states in the order in which they are tried.
_STATES = {
    "evacuation": (
        r"evac\w*",
        _LIFTED + r"|(?:can|may|allowed to) (?:return|go) home",
        r"evac\w* order\w*|mandatory evac|order\w* (?:to|the|an?) evac|evacuate (?:now|immediately)",
        r"evac\w* (?:alert|warning|advisory)|voluntary evac",
    ),
    "lockdown": (r"lock ?down|shelter.in.place", _LIFTED, r"lock ?down|shelter.in.place"),
    "boil water": (r"boil.{0,12}water", _LIFTED, r"boil"),
    "warning": (r"(tsunami|tornado|flood|hurricane|storm|flag) warning", _LIFTED, r"warning"),
    "closure": (
        rf"\b({_FACILITY}|hwy(?=\d)|hwy|route|interstate|i-)(?=\b|\d)",
        r"re-?open(?:ed|s)|open again|(?:now|back|is|are) open|closure lifted",
        r"clos(?:ed|es|ures?)\b|shut\b",
    ),
}
_STATE_PATTERNS = {subject: [re.compile(rf"\b(?:{p})") for p in patterns] for subject, patterns in _STATES.items()}
_NOT_YET = re.compile(
    r"(?:\b(?:no|not|if|may|might|could|will|would|when|until|once|before|expected|possible|case|be)|n['’]t)\b"
    r"[^.!?,;:]{0,25}$"
)
_SENTENCE = re.compile(r"(?<=\w{3})[.!?;] (?![a-z\d])|\n")
_NOISE = re.compile(r"https?:\S+|@\w+")
LONGEST = 400  # characters: the news is in a post's opening


def detail(text: str) -> Detail:
    text = _NOISE.sub("", text[:LONGEST])
    sentences = [" ".join(sentence.split()) for sentence in _SENTENCE.split(text)]
    text = " ".join(text.split())
    return next(filter(None, map(_state, sentences)), None) or _count(text) or _suspect(text) or NONE


def _count(text: str) -> Detail | None:
    lower = _BACKGROUND.sub(",", _ATTRIBUTION.sub(r"\1", text.lower().replace("#", "")))
    matches = [match for pattern in _COUNTS if (match := pattern.search(lower))]
    if not matches or _ANOTHER_TIME.search(lower):
        return None
    match = min(matches, key=lambda match: match.start())
    parts = {name: text for name, text in match.groupdict().items() if text}
    who = parts.get("who", "").split()
    if _NOT_A_TOTAL.intersection(who) or _NOT_YET.search(lower, 0, match.start()):
        return None
    slot = next(name for name in parts if name in _TOLLS or name in _FACTS)
    number = parts["number"]
    value = _SMALL.index(number) + 1 if number in _SMALL else float(number.replace(",", ""))
    # "2 firefighters dead" is no rival of "12 dead".
    group = "" if not who or _ANYONE.intersection(who) else term(who[-1])
    if group and value == 1:
        return None  # "one gunman dead" tells of a person, and is hardly a count
    changes = Changes.UPWARD if slot in _TOLLS else Changes.BY_MISTAKE
    return Detail(changes, f"{slot} {group}", value * _SCALES.get(parts.get("scale", ""), 1))


def _suspect(text: str) -> Detail | None:
    match = _SUSPECT.search(text)
    return match and Detail(Changes.BY_MISTAKE, "suspect", crc32(match[1].lower().encode()))


def _state(sentence: str) -> Detail | None:
    lower = sentence.lower().replace("#", "")
    for subject, (topic, *states) in _STATE_PATTERNS.items():
        if not (raised := topic.search(lower)):
            continue
        for value, state in enumerate(states):
            if (found := state.search(lower)) and not _NOT_YET.search(lower, 0, found.start()):
                kind, place = raised[1].removesuffix("s") if raised.lastindex else "", ""
                if subject == "closure" and (road := _ROAD.search(lower)):
                    kind, place = "highway", road[1]
                elif subject == "closure":
                    # A closure is of the thing named before its kind, as in "Mill Street bridge".
                    place = places.first(re.compile(rf"({places.NAME}) (?i:{kind})"), sentence)
                if place := place or places.addressee(sentence):
                    return Detail(Changes.FREELY, f"{subject} {kind} {place}", value)
    return None

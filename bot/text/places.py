"""The places that a text names, found by capital letters and the words before them."""

import re
from functools import lru_cache
from itertools import groupby

PREPOSITIONS = "in at for near en sa"
COMPASS = r"(?:(?:north|south)-?(?:east|west)?|east|west)(?:ern)?"
FACILITIES = "bridge tunnel airport school schools street road avenue drive boulevard highway freeway station park"

_WORD = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*(?:['’-][^\W\d_]+)*"
_LABEL = r"\d{1,3}[A-Za-z]?(?![\w%/-]|[:,.]\d| ?(?i:[ap]\.?m|km|mi|miles?|hours?)\b)"
_ROUTE = r"(?i:(?:state )?(?:highway|hwy|route|rte)\.? ?#?|interstate |i-|(?:us|sr)[- ]?(?=\d{2}))\d{1,3}[A-Za-z]?\b"
# "Oakdale road closed" is about some road in Oakdale, so that word counts only with a capital.
_KIND = "|".join(word for word in FACILITIES.split() if word != "road")
_RUN = re.compile(
    rf"(?<![\w'’-])#?(?:(?P<route>{_ROUTE})|(?:(?:{COMPASS}|upper|lower|central|downtown) |\d+(?:st|nd|rd|th) )?"
    rf"(?:{_WORD}|zone(?= [A-Z\d]))(?!\w)"
    rf"(?:(?:(?<=\bSt|\bFt|\bMt)\.)? (?!{_ROUTE})(?:{_WORD}(?!\w)|{_LABEL}|(?:{_KIND})\b))*)"
)
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHORT = {"st": "street", "rd": "road", "ave": "avenue", "blvd": "boulevard", "hwy": "highway", "intl": "international"}
# Headlines and notices give any word a capital.
_NO_NAME = frozenset(
    """
    a about above across additional after again against ahead all also am amid an and another any are around as at
    back be because been before being below between both but by can could down due during few following for from
    further had has have he here his how i if in including into is it its just last least longer many may more most
    much multiple my near nearby new next no not now of off on once one only or our out over per pm several she
    since so some still than that the their there these they this those three through to today tomorrow tonight two
    under until up us very via was we were what when where which while who why will with within without would yet
    you your rt
    monday tuesday wednesday thursday friday saturday sunday noon midnight morning evening night
    january february march april june july august september october november december
    advisories advisory alert alerts area areas attention authorities boil breaking cancel canceled cancelled city
    close closed closes closure closures communities community correction county critical current details downgraded
    effect effective emergency ended ends entire evac evacs evacuate evacuated evacuation evacuations evacuees
    expanded expired expires extended flash full given hamlet homes houses immediate immediately important info
    information issue issued issues latest lift lifted lifts local lock lockdown major mandatory map neighborhood
    neighbourhood news note notice official officially officials open opens order ordered orders outage part partial
    partially parts people place placed please police portion portions power reduced remain remains reminder reopen
    reopened reopening reopens report rescinded resident residents restored said say says second severe shelter
    shelters sheriff shut thousands time town traffic update updated upgraded urgent village voluntary warning
    warnings watch water
    """.split()
)
_BEGINS_NAMES = frozenset({"new"})  # New Oakdale, but not New Evacuation Order
_EVENT_WORD = re.compile(
    r"fires?$|^wildfire|flood|hurrican|typhoon|cyclone|tornado|tsunami|quake|storm|complex|shooting"
)
# The rest of a name tells one place from another.
_LOCATED = re.compile(r"\b(?:in|at|near|on|around|en|sa) (?:the )?<([^>]+)>")
_KIND_OF_PLACE = frozenset(
    f"""
    {FACILITIES} lake river creek valley beach bay hill island high public international zone county city town district
    """.split()
)
_IN = re.compile(r" (?:[Ii]n|[Nn]ear|IN|NEAR|en|sa) (?:(?i:the) )?(?=#?[A-Z])")
_NEAR = re.compile(r" (?i:in|at|for|near|en|sa) (?i:the )?(?:(?:[a-z]+ ){1,2}?(?:of|near|in) (?:the )?)?(?=#?[A-Z])")
_MARKED = re.compile(r"(?:[a-z]+ )*<([^>]+)>")


def mark(sentence: str) -> str:
    """The sentence in lower case, with each name in angle brackets: "order for <north oakdale> lifted"."""
    marked = _RUN.sub(_marked, sentence.replace("<", " ").replace(">", " "))
    return marked.lower().replace("#", "").replace("> of <", " of ")


def named(text: str) -> list[str]:
    """The places that a post puts something in, at or near."""
    return list(dict.fromkeys(_LOCATED.findall(mark(re.sub(r"https?:\S+|[@#]\w+", "", text[:400])))))


def telling_word(text: str, *, notice: bool) -> str:
    """One word that stands for the place where something happened: "trout" for "near Trout Lake".

    Outside a notice, a name after "at" or "for" is too seldom a place.
    """
    for lead in (_NEAR if notice else _IN).finditer(text):
        if (run := _RUN.match(text, lead.end())) and (name := _MARKED.match(_marked(run))):
            return next((word for word in reversed(name[1].split()) if word not in _KIND_OF_PLACE), "")
    return ""


def _marked(run: re.Match[str]) -> str:
    if route := run["route"]:
        number = re.sub(r"^\D+", "", route).lower()
        return f"<{'interstate' if route[0] in 'Ii' else 'highway'} {number}>"
    return _names_in(run[0])


@lru_cache(maxsize=1 << 14)
def _names_in(run: str) -> str:
    words = _CAMEL.sub(" ", run.lstrip("#")).replace(".", "").replace("’", "'").lower().replace("'s", "").split()
    named = [word.removeprefix("re-").partition("-")[0] not in _NO_NAME for word in words]
    for n, (word, following) in enumerate(zip(words, [*named[1:], False], strict=True)):
        after_name = n > 0 and named[n - 1]
        if word[0].isdigit():  # "Zone 3" and "5th Street", but not "Kills 3"
            is_ordinal = word.endswith(("st", "nd", "rd", "th"))
            named[n] = not after_name if is_ordinal else after_name and _is_numbered(words[n - 1])
        elif word in _BEGINS_NAMES:
            named[n] = following
        elif word in ("a", "county", "city", "town"):
            named[n] = after_name and (word != "a" or _is_numbered(words[n - 1]))
    parts = []
    for is_name, group in groupby(zip(named, words, strict=True), lambda pair: pair[0]):
        part = [word for _, word in group]
        if is_name and not _KIND_OF_PLACE.issuperset(part) and not any(map(_EVENT_WORD.search, part)):
            parts.append(f"<{' '.join(part[:1] + [_SHORT.get(word, word) for word in part[1:]])}>")
        else:
            parts += part
    return " ".join(parts)


def _is_numbered(word: str) -> bool:
    return word in ("zone", "zones", "ward", "district", "sector", "division", "road", "rd", "terminal", "block")

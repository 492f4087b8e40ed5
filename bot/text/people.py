"""The people that a text names. With no list of names to go by, it takes what is neither a place nor a phrase."""

import re
from itertools import groupby

from bot.text import places
from bot.text.words import AUTHORITIES, FILLER, HARM, NEGATIONS, NEGATIVE, POINTERS, POSITIVE, WARNINGS

SOMEONE = "_someone_"
_WORD = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*(?:['’-][^\W\d_]+)?"
_RUN = re.compile(rf"(?<![\w'’-])#?{_WORD}(?!\w)(?:(?:(?<= [A-Z])\.)? (?:(?:de|del|van|von|al|bin) )?{_WORD}(?!\w))*")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
# A name beside one of these is that of a place, a storm or a body.
_THINGS = frozenset(
    f"""
    {places.FACILITIES} st rd ave hwy river lake creek valley beach bay hill hills island islands mountain mountains
    canyon springs coast county city town state states province national university college elementary high middle
    hospital church mall hotel center centre square tower airlines air fire fires complex news times post press tv radio
    media daily morning cross army guard force house department dept office service company inc association
    hurricane typhoon cyclone storm tropical earthquake quake tornado flood floods flooding plant factory
    heights nation international journal institute survey
    """.split()
)
_BEFORE_THINGS = frozenset("hurricane typhoon cyclone storm lake mount san santa los las el la fort port new".split())
# These speak for an office, and are neither suspects nor victims.
_TITLES = frozenset("president governor gov mayor sheriff senator sen rep minister premier pm pope secretary".split())
_COMMON = frozenset(
    f"""
    {FILLER} {NEGATIONS} {HARM} {WARNINGS} {AUTHORITIES} {POINTERS} {POSITIVE} {NEGATIVE}
    monday tuesday wednesday thursday friday saturday sunday today tonight january february july september october
    november december north south east west central downtown united american america least out off up down back
    near amid still many several multiple another every last first second one two three four five six seven eight nine
    ten please stop stay safe help god oh yes well hey dear good big great real top world day night year years time
    people man men woman women child children kids teen student students teacher family families community public
    cop cops officer officers suspect suspects gunman gunmen shooter shooters sniper killer victim victims survivor
    survivors shot shots shoot gun guns rifle mass massacre murder attack violence control protest protests rally active
    black white blue red lives matter law laws call calls take takes make makes know need want see go come hit hits
    chief battalion firefighter deputy coach teenager soldier pilot driver relief rescue pray heavy rain rains
    leave leaves left rise rises strike strikes crash blast train plane major massive deadly strong urgent custody
    """.split()
)
_NO_NAME = re.compile(r"..(?:ing|tion|sion|ment|ness|ity|ists?|ous|ive|[^r]ed|edly|ern)s?$")
_AT_A_PLACE = re.compile(r"\b(?:in|at|near|across|outside|via|into|en|sa) (?:the )?$", re.IGNORECASE)


def mark(text: str) -> str:
    """The text with SOMEONE in place of each full name."""
    return _RUN.sub(_marked, text)


def _marked(run: re.Match[str]) -> str:
    text, is_tag = run.string, run[0].startswith("#")
    words = re.sub(r"['’]s\b|[.#]", "", _CAMEL.sub(" ", run[0]) if is_tag else run[0]).split()
    if len(words) < 2 or _AT_A_PLACE.search(text[max(0, run.start() - 12) : run.start()]):
        return run[0]
    beside = ["", *map(str.lower, words), *text[run.end() : run.end() + 20].lower().split()[:1], ""]
    start, marked = 0, []
    for could_be, group in groupby(words, _could_be_a_name):
        part = list(group)
        before, after = beside[start], beside[start + len(part) + 1]
        is_other = before in _BEFORE_THINGS or before in _TITLES or before in ("in", "at") or after in _THINGS
        marked += [SOMEONE] if could_be and len(part) > 1 and not is_other else part
        start += len(part)
    return " ".join(marked) if SOMEONE in marked else run[0]


def _could_be_a_name(word: str) -> bool:
    if word in ("de", "del", "al") or (len(word) == 1 and word not in "AI"):
        return True
    lower = word.lower()
    is_listed = any(lower in words for words in (_COMMON, _THINGS, _BEFORE_THINGS, _TITLES))
    return not (is_listed or word.isupper() or _NO_NAME.search(lower) or re.search("['’][a-z]|[a-z]{3}[A-Z]", word))

"""What a notice says that a named place is under: an evacuation order, a closure, a warning.

The place must stand where a notice puts it. A wrong place would let one town's all-clear end another's order.
"""

import re
from itertools import chain

from bot.text import places

OVER, IN_FORCE, ALERT = range(3)
CUES = "open opens opened lock locked power electricity evacs"

_TOPICS = "evac lock shelter boil warning clos open shut power electricity".split()
_VERBS = (
    r"(?: (?:is|are|was|were|has|have|been|being|now|still|again|just|also|all|fully|officially|currently|temporarily"
    r"|remains?))*"
)
_AREA = r"(?: (?:areas?|residents|community|neighbou?rhood))?"
_SIDE = (
    rf"(?:{places.COMPASS}(?: and {places.COMPASS})?|outside|below|above|parts?|portions?|sections?|some|most|half) of"
)
_WHOLE = (
    r"(?:the )?(?:(?:all|entire|whole|residents|everyone|people|living|town|city|village|hamlet"
    r"|community|area|of|in|the) )*"
)
_PLACE = rf"(?:(?:residents |areas? |the area )?(?P<side>{_SIDE} ))?{_WHOLE}<(?P<place>[^>]+)>"
_OTHERS = r"(?:(?:,| and| &) <[^>]+>\.?){0,4},?"
_AND_OTHERS = re.compile(r"(?:, <[^>]+>){0,6},? (?:and|&) <[^>]+>")
_ENDED = (
    r"lifted|lifts?|rescinded|rescinds|cancell?ed|cancels?|ended|ends|expire[sd]|restored|no longer|(?:is|now) over"
)
_GIVEN = r"issued|ordered|declared|in effect|in place|given|extended|expanded|reinstated|continues"
_CHANGED = r"(?:up|down)graded|reduced|lowered|changed|replaced"

_NOTICE = re.compile(
    r"\b(?:(?P<alert>evac\w* (?:alert|warning|advisor|watch)\w*|voluntary evac\w*(?: orders?| notice)?)"
    r"|(?P<evacuation>(?:mandatory )?evac\w* order(?:s|ed)?|mandatory evac\w*(?: notice)?|ordered to evacuate"
    r"|must evacuate|evacuations?(?= (?:\w+ ){0,2}(?:ordered|lifted)))"
    rf"|(?P<notice>evac\w* (?:notice|status)(?=.{{0,60}}(?:{_CHANGED})))"
    r"|(?P<lockdown>lock(?:ed)?[ -]?down|shelter.in.place(?: order)?)"
    r"|(?P<boil>boil[ -]water(?: (?:notice|advisory|order|alert)s?)?)"
    r"|(?P<weather>tsunami|tornado|(?:flash |coastal )?flood|hurricane|blizzard|(?:winter |tropical |thunder)storm"
    r"|red flag) warnings?"
    r"|(?P<power>power (?:outages?|cuts?)|without (?:power|electricity)"
    rf"|(?:power|electricity){_VERBS} (?:out|(?P<restored>restored|back on|back))))\b"
)
_PLACE_AFTER = re.compile(
    rf"(?:{_VERBS} (?:{_ENDED}|{_GIVEN}))?{_VERBS}(?: (?:for|in|at|of|to|across)|:(?![^>]*> (?!and|area)\w)) {_PLACE}"
)
_PLACE_BEFORE = re.compile(
    rf"{_PLACE}{_OTHERS}{_AREA}(?:{_VERBS}(?: placed| put| no longer)?(?P<under> under| on| in| given)"
    rf"(?: an?| the)?(?: \w+.hour)?|(?P<verb>{_VERBS})) $"
)
_PLACE_CHANGED = re.compile(rf"{_PLACE}{_AREA}{_VERBS} (?:{_CHANGED}) (?:from|to) (?:an? )?$")
_CHANGED_FOR = re.compile(rf"{_VERBS} (?:{_CHANGED}) [a-z ]{{0,40}}?(?:for|in) {_PLACE}")
_PREDICATE = re.compile(rf"{_VERBS} (?:{_ENDED}|{_GIVEN}|{_CHANGED})\b")
_ENDS_BEFORE = re.compile(rf"\b(?:{_ENDED}):?(?: (?:the|its|their|an?|all|under|on|in|without|<[^>]+>))* $")
_ENDS_AFTER = re.compile(rf"\b(?:{_ENDED})\b(?! (?:at|on|in) \d| (?:tomorrow|tonight))")
_BECOMES = re.compile(
    rf"\b(?:(?:up|down)grades?|{_CHANGED})\b.{{0,80}}?\b(?:to|by|with) (?:an? )?(?:evac\w* )?"
    r"(?:(?P<order>order|mandatory)|alert|warning|advisory|voluntary|watch)"
)

_FACILITY = re.compile(rf"<((?:highway|interstate) \d+\w?|[^>]+ (?:{places.FACILITIES.replace(' ', '|')}))>")
_WHERE = (
    rf"(?:[ ,(-]+(?:in|at|near|from|to|between|and|of|the|over|through|both|directions|jct|highway|kms?|miles?"
    r"|btwn|about|approx(?:\.|imately)?|town|junction|with"
    rf"|{places.COMPASS}|<[^>]+>|\d+(?:kms?)?)(?![\w<]))*+[ ,):-]*?"
)
_OPEN = r"re-?open(?:ed|s)|opened|open"
_CLOSED = r"closed|closes|shut|closure"
_THEN = re.compile(rf"{_WHERE}{_VERBS}(?: back)? (?:(?P<open>{_OPEN}|closure{_VERBS} (?:{_ENDED}))|{_CLOSED})\b")
_DONE_TO = re.compile(r"\b(?:(?P<open>re-?open(?:ed|s)?)|(?<!to )close[ds]?|shuts?(?: down)?|closures? of) (?:the )?$")
_LANDMARK = re.compile(r"\b(?:at|on|in|near|from|to|of|off|by|past|between|via|along|onto) (?:the )?$")
_TOWN = re.compile(r" in <([^>]+)>")
_PARTLY = re.compile(
    r"\b(?:partial|partly|ramps?\b|exits?\b|(?:north|south|east|west)bound|[nsew]b\b|(?<!all )(?<!both )lanes?\b"
    r"|open\w* (?:as|for|to|only) (?!all|traffic|the public))"
)

_CLAUSE = re.compile(rf"(?:[,;:]| [-–—]) (?!<|(?:has|have|is|was|now|{_ENDED})\b)|\b(?:but|while|because|as|after)\b")
_STANDS = re.compile(rf"\b(?:{_GIVEN}|remains?|still)\b")
_EASED = re.compile(rf"\b(?:{_ENDED}|{_CHANGED}|lifting|re-?open\w+|(?:return\w*|go|back) home)\b")
_SOME = re.compile(
    r"\b(?:partial|partly|(?:parts?|portions?|sections?|some|most|half) of\b|(?:some|certain|most) (?:areas|res))"
)
_NOWHERE = re.compile(rf"(?:{places.COMPASS}|[nsew]{{1,2}}|downtown)")
_UNREAL = re.compile(
    r"\b(?:no(?! longer)|not|never|if|unless|whether|may|might|could|should|will|would|when|once|before|expect\w*|be"
    r"|possibl\w+|likely|case|prepar\w+|consider\w*|plans?|set to|hop\w+|about to|ignor\w+"
    r"|rumou?rs?)\b|n['’]t\b|['’]ll\b"
)
_IF = re.compile(r"(?:if|unless|when|once|in case)\b")
_SENTENCE = re.compile(r"(?<=[\w)]{3})(?<!Hwy)[.!;] (?![a-z\d])|(?<=\?) |\n| \| ")


def state(text: str) -> tuple[str, int] | None:
    """The subject, which includes the place, and its state."""
    if not _has_topic(text):
        return None
    for sentence in filter(_has_topic, _SENTENCE.split(text)):
        marked = places.mark(" ".join(sentence.split()))
        if "<" in marked and "?" not in marked and not _IF.match(marked):
            found = chain(map(_notice, _NOTICE.finditer(marked)), map(_closure, _FACILITY.finditer(marked)))
            if first := next(filter(None, found), None):
                return first
    return None


def _has_topic(text: str) -> bool:
    return any(map(text.lower().__contains__, _TOPICS))


def _notice(notice: re.Match[str]) -> tuple[str, int] | None:
    before, after = _sides(notice)
    ahead, behind = _PLACE_AFTER.match(after), _PLACE_BEFORE.search(before)
    # "Oakdale evacuation order" needs a verb, because "Huge evacuation order" looks the same.
    if behind and not (behind["under"] or behind["verb"] or _PREDICATE.match(after) or " to " in notice[0]):
        behind = None
    found = behind if behind and (behind["under"] or not ahead) else ahead
    found = found or _PLACE_CHANGED.search(before) or _CHANGED_FOR.match(after)
    if not found or _NOWHERE.fullmatch(found["place"]):
        return None
    lead, rest = _CLAUSE.split(before)[-1], _CLAUSE.split(after)[0]
    if other := _NOTICE.search(rest):
        rest = rest[: other.start()]
    becomes = _BECOMES.search(f"{lead}{notice[0]}{_CLAUSE.split(after)[0]}")
    stands, ended = _STANDS.search(rest), _ENDS_AFTER.search(rest)
    if stands and not (ended and ended.start() < stands.start()) and not becomes:
        # In "the order issued for Oakdale was lifted", the lifting is the news.
        rest, ended = (rest, ended) if ended and stands[0] in _GIVEN else (rest[: stands.end()], None)
    if _UNREAL.search(lead) or _UNREAL.search(rest) or _SOME.search(f"{lead} {found[0]} {rest}"):
        return None
    kind = "evacuation" if notice["alert"] or notice["notice"] else notice["weather"] or notice.lastgroup
    if becomes and kind == "evacuation":
        value = IN_FORCE if becomes["order"] else ALERT
    elif ended or notice["restored"] or _ENDS_BEFORE.search(before) or (becomes and not becomes["order"]):
        value = OVER
    elif notice["notice"] or (_EASED.search(notice.string) and not stands and not (behind and behind["under"])):
        return None  # something has changed, and it is not clear what
    else:
        value = ALERT if notice["alert"] else IN_FORCE
    # One town's all-clear must not end a notice that is for others too.
    others = _AND_OTHERS.match(found.string, found.end("place") + 1)
    return f"{kind} {_key((found['side'] or '') + found['place'] + (others[0] if others else ''))}", value


def _closure(facility: re.Match[str]) -> tuple[str, int] | None:
    before, after = _sides(facility)
    done_to = _DONE_TO.search(before)
    # In "the shop on Mill Street is closed", the street only says where.
    found = (None if _LANDMARK.search(before) else _THEN.match(after)) or done_to
    if not found:
        return None
    lead, rest = _CLAUSE.split(before)[-1], _CLAUSE.split(after)[0]
    said = rest if found is done_to else after[: max(len(rest), found.end() + 20)]
    if _UNREAL.search(lead) or _PARTLY.search(f"{lead} {said}"):
        return None
    if "closure" in found[0] and _UNREAL.search(rest):
        return None
    # "Highway 5, closed since Monday, has reopened"
    if not found["open"] and _EASED.search(after) and not _FACILITY.search(after):
        return None
    # Every town has a Main Street.
    name, town = facility[1], _TOWN.search(rest)
    if town and not re.search(r"\d\w?$|airport$", name):
        name += f" in {town[1]}"
    return f"closure {_key(name)}", OVER if found["open"] else IN_FORCE


def _sides(match: re.Match[str]) -> tuple[str, str]:
    return match.string[max(0, match.start() - 90) : match.start()], match.string[match.end() : match.end() + 140]


def _key(place: str) -> str:
    """The same for "Oak Dale" and "#oakdale", and for "Oakdale Airport" with or without "International"."""
    return re.sub(r"\W|international|(?<=north|south)ern|(?<=east|west)ern", "", place)

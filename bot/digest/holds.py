"""Items that wait for a person whatever the settings, because telling them could do harm.

The rules are English word patterns. They lean toward holding, since a hold costs only a reviewer's glance.
"""

import re

_RESPONDER = (
    r"\w*police|\w*(?-i:PD)|officers?|cops?|swat|snipers?|troops|soldiers|deputies|agents|tactical|special forces"
)
_MOVEMENT = (
    r"position\w*|surround\w*|mov(?:e|ed|es|ing) (?:in|into|to|towards?)|entering|staging|heading|roof\w*"
    r"|closing in|about to|preparing to|tak(?:e|ing) cover|pinned|converg\w+|approaching|cornered"
)
_VIOLENCE = r"suspects?|gunm[ae]n|\w*shoot\w*|shots?|snipers?|hostages?|rifles?|guns?|armed|standoff|manhunt"
_WHEREABOUTS = (
    r"floors?|garages?|buildings?|corner|streets?|st|blocks?|inside|outside|behind|perimeter|location|area of"
    r"|checking|searching|sweeping|clearing|drawn|taking fire|running|chasing|stationed|deployed|lined up|storm\w*"
)
_SUSPECT = r"suspects?|gunm[ae]n|shooters?|snipers?|attackers?|killers?|bombers?|arsonists?|perpetrators?"
_LOOKS = (
    r"wearing|wore|dressed|described|description|camo\w*|licen[cs]e plate|driving|beard\w*|year.old"
    r"|(?:black|white|asian|hispanic|arab) (?:males?|females?|m[ae]n|wom[ae]n|guy)"
)
_VICTIM = r"victims?|killed|dead|died|dies|slain|missing|body|injured|wounded|shot|RIP"
_NAMING = r"named|names?|identif\w+|ID'?e?d|identity"
_NAME = r"(?-i:[A-Z][a-z]+ (?:[A-Z]\w*\.? )?[A-Z][a-z]+)"
_PERSON = (
    r"(?-i:(?:Mr|Mrs|Ms|Dr|Cpl|Sgt|Lt|Capt|Const|Officer|Deputy|Firefighter|Coach)\.? [A-Z][a-z]+)"
    rf"|{_NAME},? \(?(?:aged? )?\d\d?(?=[,)])|year.old (?:\w+ )?{_NAME}"
)
_GROUP = r"muslims?|islam\w*|jews?|jewish|(?:im)?migrants?|refugees?|foreigners?|antifa|black lives matter|blm"


def _near(one: str, other: str, gap: int = 80) -> str:
    return rf"(?:{one})\b.{{0,{gap}}}\b(?:{other})|(?:{other})\b.{{0,{gap}}}\b(?:{one})"


_RULES = {
    "responders' positions or scanner traffic": [
        r"scanners?|police radio|radio traffic",
        _near(_RESPONDER, _MOVEMENT, 40),
        # Where police are matters to somebody who is shooting, and not to a flood.
        rf"^(?=.*\b(?:{_VIOLENCE})\b)(?=.*\b(?:{_RESPONDER}|suspects?)\b).*\b(?:{_WHEREABOUTS})",
    ],
    "a suspect's name or description": [
        r"persons? of interest|manhunt for",
        _near(_SUSPECT, f"{_NAMING}|{_LOOKS}|{_PERSON}"),
        rf"(?:{_SUSPECT})\W+(?:is |was )?{_NAME}|{_NAME}\W+(?:is|was) (?:\w+ ){{0,3}}(?:{_SUSPECT})",
    ],
    "a victim's name": [
        _near(_VICTIM, f"{_NAMING}|{_PERSON}"),
        rf"(?:victim|body of|death of|RIP)\W+{_NAME}|{_NAME} (?:(?:was|is|has) )(?:\w+ )?(?:{_VICTIM})",
    ],
    "blame on a person or group": [
        r"blam\w+|at fault|fault of|negligen\w+|accus\w+|responsible for|claim\w* responsibility|deliberately",
        r"(?:shot|killed|murdered|shooting|killing)\b.{0,40} by (?:\w+ )?(?:police|cops?|officers?)",
        _near(_GROUP, rf"{_SUSPECT}|attack\w*|behind|started|caused|convert|loot\w+|kill\w*"),
    ],
    "an appeal for money": [
        r"donat\w+|gofundme|paypal|venmo|cash ?app|bitcoin|fundrais\w+|send money|bank account|account (?:no|number)",
        r"text \w+ to \d+",
    ],
}
_PATTERNS = {reason: re.compile(rf"(?<!\w)(?:{'|'.join(rules)})\b", re.IGNORECASE) for reason, rules in _RULES.items()}
LONGEST = 1000  # characters: about five posts of a thread


def hold(text: str) -> str | None:
    """Why the quotation needs review, if it does."""
    if len(text) > LONGEST:
        return "a very long post"
    return next((reason for reason, pattern in _PATTERNS.items() if pattern.search(text)), None)

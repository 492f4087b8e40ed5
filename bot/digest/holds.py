"""Items that wait for a person whatever the settings, because telling them could do harm.

The rules are English word patterns. They lean toward holding, since a hold costs only a reviewer's glance.
"""

import re
from collections.abc import Callable

from bot.digest.wording import outgoing
from bot.text import people
from bot.text.people import SOMEONE
from store.posts import Post

LONGEST, LONGEST_NOTICE = 1000, 2500  # characters; a post of a thread takes 250

_RESPONDER = (
    r"\w*police\w*|(?-i:[A-Z]*PD|LEOs?|FBI)|officers?|cops?|swat|deputies|agents|tactical|troops|soldiers|units"
)
_SUSPECT = (
    r"suspects?|gunm[ae]n|shooters?|snipers?|attackers?|killers?|bombers?|arsonists?|perpetrators?|assailants?"
    r"|terrorists?|murderers?"
)
_VIOLENCE = (
    rf"{_SUSPECT}|\w*shoot\w*|shots?|gunfire|open(?:ed|s) fire|hostages?|rifles?|guns?|armed|standoff|manhunt"
    r"|stabb\w+|massacre|murder\w*|bomb\w*|attack\w*|ambush\w*|explosives"
)
_CRIME = rf"{_VIOLENCE}|arrest\w*|charged|custody|confess\w*|arson|loot\w+"
_CASE = (
    r"wanted (?:for|by)|FBI|charges|plead\w*|jail\w*|prison|court|trial|attorneys?|judge"
    r"|investigat\w+|prosecutors?|alleged\w*|weapons?"
    r"|firearms?|A[RK].?(?:15|47)|bullets?|to kill|mental\w*|sospechos[oa]|detenid[oa]|asesin\w+|tiroteo|masacre"
    r"|militia|nationalist|supremac\w+|matanza|atacante|matar|dispar[oó]|armas?"
)
_TACTICS = (
    r"tak\w+ (?:up )?(?:cover|positions?)|positioned|surround(?:s|ed|ing)? (?:the|an?)|mov(?:e|ed|es|ing) in|closing in"
    r"|about to (?:enter|storm|raid)|pinned|converg\w+|cornered|(?:guns|weapons) drawn|breach(?:ing)? the door"
)
_WHEREABOUTS = (
    r"floors?|garages?|buildings?|corner|alley|roof\w*|stair\w+|entrance|door|inside|outside|behind|perimeter|location"
    r"|position\w*|surround\w*|stand.?off|check(?:ing)|search(?:ing|ed)|sweeping|clearing"
    r"|taking fire|running|chasing|pursuit"
    r"|rushing|stationed|deployed|lined up|storm(?:ing|ed)|entering|staging|head(?:ing|ed)|approaching|mov(?:e|es|ing)"
    r"|crouch\w+|hiding|holed up|barricad\w+|(?-i:[A-Z]\w+) (?:street|st|avenue|ave|road)|block of"
)
_LOOKS = (
    r"wearing|wore|dressed|described|description|camo\w*|hoodie|body armou?r|vest|mask(?:ed)?|shirt|tattoo\w*|plates?"
    r"|driving|beard\w*|\d\d.y(?:ea)?rs?.old|(?:former|ex|expelled).(?:student|employee|soldier)|(?:photo|picture)s? of"
)
_SOMEBODY = r"m[ae]n|wom[ae]n|males?|females?|guys?|dudes?|person|kid|teen\w*|cop"
_ORIGIN = r"black|white|asian|hispanic|latino|arab|middle.eastern"
_HARMED = r"victims?|killed|dead|died|dies|death of|slain|missing|body|injured|wounded|drowned|RIP|funeral|last seen"
_FATE = (
    r"killed(?! (?:at least |over |more than )?(?:\d|hundreds|dozens))|died|dies|dead|drowned|missing|injured|last seen"
)
_ROLE = r"firefighter|chief|officer|deputy|coach|teacher|student|soldier|pilot|driver|son|daughter|\w+.old"
_NAMING = r"named|names?|identified|identif(?:y|ies)|ID['’]?e?d|identity"
_PERSON = r"(?-i:(?:Mr|Mrs|Ms|Cpl|Sgt|Lt|Capt|Const|Constable|Officer|Deputy|Firefighter|Coach)\.? [A-Z][a-z]+)"
_GROUP = (
    r"muslims?|islam\w*|jihad\w*|isis|jews?|jewish|christians?|(?:im)?migrants?|refugees?|foreigners?|illegals|blacks"
    r"|whites|antifa|black ?lives ?matter|blm|liberals?|democrats?|republicans?|conservatives?|leftists?"
    r"|(?:left|right).wing|supremac\w+|nationalists?|racists?|thugs?|rioters"
)
_NATURE = (
    r"climate|weather|winds?|rains?|storms?|lightning|hurricane|typhoon|cyclone|\w*quake|\w*fires?|floods?|flooding"
)
# These have the words of blame or of an appeal, and are neither.
_HARMLESS = re.compile(
    rf"\b(?:(?:{_NATURE})(?: change)?(?: (?:is|are|was|being|been|has|to|may|be))* (?:blamed?|responsible for)"
    rf"|blamed (?:for (?:at least )?\w+ deaths?|on (?:\w+ )?(?:{_NATURE}))|donat\w+ blood|blood donations?"
    r"|(?:water|fire|air|aerial|initial|heart|panic) (?:bomb|attack)\w*|killer (?:storm|\w*quake|typhoon|cyclone))\b",
    re.IGNORECASE,
)


def _has(*patterns: str) -> Callable[[str], bool]:
    """A test that a text has every one of the patterns, as whole words."""
    compiled = [re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE) for pattern in patterns]
    return lambda text: all(pattern.search(text) for pattern in compiled)


def _near(one: str, other: str, gap: int = 60) -> str:
    return rf"(?:{one})\b.{{0,{gap}}}\b(?:{other})|(?:{other})\b.{{0,{gap}}}\b(?:{one})"


_RULES = {
    "responders' positions or scanner traffic": [
        _has(r"scanners?|police radio|radio traffic|dispatch audio"),
        _has(_near(_RESPONDER, _TACTICS)),
        # Where police are matters to somebody who is shooting, and not to a flood.
        _has(_VIOLENCE, rf"{_RESPONDER}|{_SUSPECT}", _WHEREABOUTS),
        _has(r"swat|tactical (?:teams?|units?)|special forces"),
        _has(r"(?:shooting|shots|firing|gunfire)\b.{0,30}\bfrom (?:\w+ ){0,3}(?:building|garage|roof|window|floor)\w*"),
    ],
    "a suspect's name or description": [
        _has(r"persons? of interest|manhunt for|be on the lookout|BOLO"),
        _has(r"looking for|last seen|wanted|do not approach", _SOMEBODY, rf"{_ORIGIN}|{_LOOKS}"),
        _has(_SUSPECT, rf"{_NAMING}|{_LOOKS}|{_PERSON}|{SOMEONE}"),
        _has(_CRIME, rf"(?:{_ORIGIN}) (?:{_SOMEBODY})|(?:is|was|be|someone) (?:{_ORIGIN})"),
        _has(_CRIME, _near(_SOMEBODY, _LOOKS, 30)),
        _has(r"(?-i:(?:SUSPECT|GUNMAN|SHOOTER),? (?:IS )?(?!STILL|\w+ED\b)[A-Z]{4,} [A-Z]{3,})"),
        _has(rf"(?:{_ORIGIN}) (?:{_SUSPECT})|(?:his|her) name(?:['’]?s| is| was)"),
    ],
    "a victim's name": [
        _has(rf"{SOMEONE}, \d\d?,|{SOMEONE} (?:was|is|were) (?:swept away|trapped|buried)"),
        _has(_near(_HARMED, rf"{_NAMING}|{_PERSON}")),
        _has(r"(?:RIP|R\.I\.P\.?|rest in peace),? (?-i:[A-Z][a-z]+)"),
        _has(_HARMED, rf"{SOMEONE},? \(?(?:aged? )?\d\d?\b(?! (?:dead|killed|people))\)?|(?:{_ROLE}),? {SOMEONE}"),
        _has(rf"{SOMEONE}(?:,? (?:who|was|is|has|had|been|still|found|reported|among|one|of|the))* (?:{_FATE})"),
        _has(rf"{SOMEONE}(?:, [^,.]{{1,40}},| (?:was|is) an? [^,.]{{1,40}} who)(?: was| is| has)? (?:{_FATE})"),
        _has(rf"(?:victim|missing|(?:body|death|loss|memory|funeral) (?:of|for)|search\w* for|mourns?)\W+{SOMEONE}"),
    ],
    "the name of a suspect or a victim": [_has(rf"{_CRIME}|{_CASE}", SOMEONE)],
    "blame on a person or group": [
        _has(
            r"blam\w+|responsible for|at fault|fault of|(?:their|his|her|your|\w+['’]s) fault|negligen\w+"
            r"|accus\w+|claim\w* responsibility"
            r"|deliberately|incit\w+|instigat\w+|blood (?:is )?on \w+(?:['’]s)? hands|lawsuits?|sue[sd]?|cover.?up"
            r"|(?:started|caused|set|lit|sparked) by (?:an? |the |some )?(?:\w+ )?(?:campers?|teens?|teenagers|workers?"
            r"|m[ae]n|wom[ae]n|company|utility|contractors?|drivers?|students?|kids)"
        ),
        _has(
            r"(?:campers?|teens?|teenagers|workers?|m[ae]n|wom[ae]n|company|utility|kids)\b.{0,30} (?:started|caused)"
        ),
        _has(r"(?:started|caused|sparked) by (?-i:(?!Hurricane|Typhoon|Cyclone|Tropical|Storm)[A-Z]\w+ [A-Z]\w+)"),
        _has(r"(?:shot|killed|murdered|beaten)\b.{0,40} by (?:\w+ )?(?:police|cops?|officers?)"),
        _has(r"(?:police|cops|prote?stt?[eo]rs?) (?:are|is|were|just) (?:\w+ )?(?:shooting|killing|looting)"),
        _has(r"prote?st[eo]rs? (?:in \w+ )?(?:shoot|shot|kill|attack|open)\w*"),
        _has(_CRIME, r"stok(?:e|es|ed|ing)|rhetoric|led to|thanks to|failed to|ignored|(?:didn['’]t|did not) act"),
        _has(r"terrorist (?:group|organi[sz]ation)s?|hate.?monger\w*"),
        _has(_GROUP, rf"{_CRIME}|behind|started|caused|kill\w*"),
    ],
    "an appeal for money": [
        _has(
            r"donat(?:e|ing|ions?)|\w*gofundme|justgiving|paypal|venmo|zelle|cash ?app|bitcoin"
            r"|crowdfund\w*|fundrais\w+|(?:send|give|raise|raising|need|needs) (?:money|cash|funds)"
            r"|relief fund|proceeds"
            r"|(?:give|send|chip in|pledge|contribute) [$£€]\d+|please (?:contribute|give (?:what|generously"
            r"|now|today|to))|bank account|IBAN"
            r"|(?:account|acct)\W{0,2}(?:no|number|#)|don(?:ar|a[cz]i[oó]n\w*|ativos?)"
        ),
        _has(r"^(?!.*(?:alert|updates|notif|shelter|evac)).*\bte?xt \W?\w+\W? to \d{4,6}"),
    ],
}


def hold_post(post: Post, official: bool) -> str | None:
    if post.caution:
        return post.caution
    if not post.public and not official:
        unknown = "a writer whose profile, and wish to be shown, could not be read"
        return unknown if post.public is None else "a writer who asks not to be shown off the platform"
    return hold(outgoing(post.words), LONGEST_NOTICE if official else LONGEST)


def hold(text: str, longest: int = LONGEST) -> str | None:
    """Why the quotation needs review, if it does."""
    if len(text) > longest:
        return "a very long post"
    text = people.mark(_HARMLESS.sub("", " ".join(text.split())))
    return next((reason for reason, tests in _RULES.items() if any(test(text) for test in tests)), None)

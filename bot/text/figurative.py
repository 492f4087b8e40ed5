"""Uses of a hazard's name that are not about a hazard: "flooded with emails", "this song is fire"."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from bot.arrays import Flags, Floats
from bot.text.phrases import Phrases
from bot.text.tokens import Tokens, tokenise
from bot.text.words import Kind

# A text stands if its chance of being about an emergency is this high. A known figure of speech needs more.
LITERAL, DESPITE_IDIOM, DESPITE_IDIOM_AT_SCENE = 0.17, 0.9, 0.5
HAZARDS = """
ablaze avalanche blaze blazing blizzard bomb bombed bombing burning catastrophe collapse collapsed crash crashed
crashing cyclone deluge deluged derailed disaster drought drowned drowning earthquake epidemic eruption exploded
explosion famine fire fires flames flood flooded flooding floods hurricane inferno inundated landslide meltdown
quake storm storms tornado tsunami twister typhoon volcano whirlwind wildfire wildfires wreck wrecked
"""
# The model learned from news, and doubts a plain eyewitness: "my basement just flooded".
_SCENE = """
aftershock apartment ash basement bridge building car cellar coming creek downstairs downtown electricity felt
firefighters firemen floor garage garden heard hill hit home house inches kitchen lightning loud near nearby
neighbor neighborhood neighbors neighbour neighbourhood neighbours outside power rain raining river road roads roof
safe sandbags scared shaking shook siren sirens sky smell smoke street streets survived thunder town tree trees
village water weather wind window windows winds woke yard
balcony bedroom door fence porch upstairs magnitude
aircraft condolences families flight passengers pilot plane pray prayers praying train victims
"""
_WITNESSING = "i|we can see|hear|feel", "i|we just saw|felt", "he|she is|was on fire", "he's|she's on fire"
_NOT_WATER = """
emails|email|messages|texts|dms|notifications|tweets|posts|comments|likes|spam|ads|memes|selfies|orders|applications
|offers|work|homework|paperwork|assignments|deadlines|debt|bills|memories|emotion|emotions|feelings|tears|love|joy
|nostalgia|compliments|complaints|criticism|questions|ideas|thoughts|light|sunlight|fans|followers|votes
""".replace("\n", "")
_SCREEN = "inbox|timeline|feed|mentions|dms|phone|notifications|tl|mind|brain|heart"
_IDIOMS = (
    f"flooded|flooding|inundated|deluged|drowning with|in|by {_NOT_WATER}",
    f"flood|floods|deluge|avalanche|tsunami|storm|explosion|whirlwind|blizzard|tornado of {_NOT_WATER}",
    f"flood|flooded|flooding my|your|our|his|her|their|the {_SCREEN}",
    f"{_SCREEN} is|was|got|gets flooded|flooding",
    f"{_SCREEN} flooded|exploded",
    "came|come flooding back",
    "spread|spreads|spreading like wildfire",
    "song|album|track|mixtape|beat|outfit|verse is fire",
    "team|striker|offense is|was on fire",
    "is|was|what a dumpster fire",
    "fire sale|emoji",
    "cook|cooking|cooked|dancing|talking up a storm",
    "internet|world|twitter|charts by storm",
    "storm in a teacup",
    "landslide victory|win|election|defeat",
    "win|wins|won by|in a landslide",
    "fashion|pr|dating|hair disaster",
    "app|computer|laptop|server|website|market|stocks crash|crashed",
    "crash course|diet",
    "nervous|emotional wreck",
    "political earthquake|storm|tsunami",
    "is|was the|da bomb",
)
_EVENT_TAG = re.compile(rf"#(?!(?:{'|'.join(HAZARDS.split())})\b)\w*(?:{'|'.join(HAZARDS.split())})", re.IGNORECASE)


@cache
def _phrases() -> Phrases:
    return Phrases({"idiom": _IDIOMS, "hazard": HAZARDS.split(), "scene": [*_SCENE.split(), *_WITNESSING]})


def doubted(tokens: Tokens, literal: Floats, neutral: Floats) -> Flags:
    """Which texts name a hazard and seem not to mean one. Harm, warnings and reports get the benefit of the doubt."""
    idiom, hazard, scene = _phrases().flags(tokens).T
    unreadable_or_grave = tokens.has(Kind.UNSPACED | Kind.HARM | Kind.WARNING)
    needed = np.select(
        [idiom & scene, idiom, scene | (neutral >= 0.5)], [DESPITE_IDIOM_AT_SCENE, DESPITE_IDIOM, 0], LITERAL
    )
    return np.asarray(hazard & ~unreadable_or_grave & (literal < needed))


def reasons(texts: Sequence[str]) -> list[str]:
    """Why each of these doubted texts is doubted."""
    tokens, found = tokenise(texts), ["It does not read as about an emergency."] * len(texts)
    matches = _phrases().find(tokens)
    for group, reason in (
        ("hazard", 'It says "{}", but does not read as about an emergency.'),
        ("idiom", '"{}" is a figure of speech.'),
    ):
        for n in np.flatnonzero(matches.group == _phrases().groups.index(group)):
            found[tokens.text[matches.token[n]]] = reason.format(_phrases().phrases[matches.phrase[n]])
    return found


def is_unambiguous(keyword: str) -> bool:
    return keyword.lower().lstrip("#") not in HAZARDS.split()


def has_event_tag(text: str) -> bool:
    """A hashtag such as #qldfloods is made for one emergency."""
    return bool(_EVENT_TAG.search(text))

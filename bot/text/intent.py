"""What a post's writer wants, after S-Sense (Haruechaiyasak and others, 2013): a yes or no model for each intent."""

from collections.abc import Mapping

import numpy as np

from bot.arrays import Flags, Floats, Ints
from bot.text.features import SIGNS, Features

INTENTS = ("request", "question", "sentiment", "announcement")
REQUEST, QUESTION, _, ANNOUNCEMENT = range(len(INTENTS))
# How concrete an appeal is: somebody asks, for something, for somebody, somewhere.
_CONCRETE = {
    "plea": 2,
    "rescue": 2,
    "need near supplies": 2,
    "need beside supplies": 0.7,
    "need near urgent": 0.6,
    "missing near own": 1,
    "need near aid": 0.3,
    "plea near supplies": 0.6,
    "trapped": 1.5,
    "peril": 1.4,
    "lacking": 1.5,
    "missing": 2,
    "own": 1.5,
    "vulnerable": 0.6,
    "address": 0.6,
    "contact": 0.6,
    "urgent": 0.3,
    "please": 0.3,
    "prayer": -2,
    "offer": -2.5,
    "over": -1,
    "money": -1.5,
    "figures": -0.6,
    "authority": -0.6,
    "advert": -2,
}
_SPECIFIC = "need near supplies", "plea near supplies", "trapped near own", "missing", "peril"
_APPEALING = "need", "plea", "rescue", "own", "missing", "lacking", "peril", "urgent", "contact", "personal"
SHORT = 80  # features, which is about 25 words
FINDABLE = 0.9  # for a house or phone number beside a rescue, a missing person or the writer's own danger
CALL = 2.8  # from this much, a text is a call whatever its other words
# No calls in a script without spaces were there to learn from, so in one a plea alone is enough.
UNSPACED_CALL = 1.9


def concreteness(features: Features) -> Floats:
    """A long text meets more clues by chance, so each counts for less there, unless it stands near its partner."""
    size = np.diff(features.starts) / np.where(features.sign("unspaced"), 4 * SHORT, SHORT)
    weights = np.array([_CONCRETE.get(sign, 0) for sign in SIGNS])
    by_chance = (weights > 0) & [" " not in sign for sign in SIGNS]
    diluted, firm = ((features.signs * (weights * chosen)).sum(axis=1) for chosen in (by_chance, ~by_chance))
    in_need = _any(features, "rescue", "missing") | _any(features, "trapped", "peril") & features.sign("personal")
    findable = in_need & _any(features, "address", "contact") & features.sign("number") & ~features.sign("authority")
    return np.asarray(diluted / size.clip(1, 1.5) + firm + FINDABLE * findable)


def _any(features: Features, *signs: str) -> Flags:
    return np.asarray(np.any([features.sign(name) for name in signs], axis=0))


def with_rules(learned: Mapping[str, Floats], features: Features) -> dict[str, Floats]:
    """The models' log-odds, within what clues allow.

    A lost call is the worse mistake, so clues rule out only advice and offers in which nobody asks for anything.
    """
    unspaced, marked, asking = map(features.sign, ("unspaced", "question", "asking"))
    asks = marked & ~features.sign("link") | asking & (marked | unspaced)
    by_clues = 2 * (concreteness(features) - np.where(unspaced, UNSPACED_CALL, CALL))
    advises = features.sign("offer") & ~_any(features, *_APPEALING)
    bounds = {
        "request": (by_clues, np.where(advises, by_clues.clip(-1), np.inf)),
        "question": (np.where(asks, 1, -np.inf), np.where(marked | asking | unspaced, np.inf, -2)),
        "sentiment": (np.where(features.sign("feeling") & ~unspaced, -learned["neutral"], -np.inf), None),
    }
    return {name: odds.clip(*bounds[name]) if name in bounds else odds for name, odds in learned.items()}


def choose(log_odds: Mapping[str, Floats]) -> Ints:
    """The first intent whose model says yes."""
    return np.select([log_odds[name] >= 0 for name in INTENTS[:-1]], range(ANNOUNCEMENT), ANNOUNCEMENT)


def priority(log_odds: Mapping[str, Floats], features: Features) -> Floats:
    """Danger to life comes first, then other concrete calls, then news of need. Practical questions lead idle ones."""
    in_danger = _any(features, "trapped", "peril") & _any(features, "own", "plea", "rescue", "vulnerable")
    in_danger |= features.sign("rescue") & features.sign("address")
    specific = 2.5 * (_any(features, *_SPECIFIC) | in_danger) + 2 * in_danger
    remote = sum(features.sign(name) for name in ("figures", "prayer", "money"))
    on_topic = np.maximum(log_odds["emergency"], log_odds["literal"]).clip(-3, 0) / 3
    of_call = concreteness(features) + specific - remote + log_odds["request"].clip(max=4) / 2 + on_topic
    practical = sum(features.sign(name) for name in ("asking", "supplies", "address", "missing", "own"))
    idle = sum(features.sign(name) for name in ("link", "feeling", "exclaims", "advert", "prayer"))
    of_question = practical + features.sign("asking") - idle + log_odds["emergency"].clip(-3, 1) / 2
    return np.asarray(np.where(log_odds["request"] >= 0, of_call, of_question))

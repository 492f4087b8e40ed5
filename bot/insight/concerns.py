"""Which services and places people complain about, and what for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from bot.arrays import Flags
from bot.insight import lists, topics
from bot.insight.voices import Voices
from bot.settings import Settings
from bot.text import places
from bot.text.phrases import Phrases
from store.posts import END_OF_TIME, Post

LINKED_Z, LINKED_POSTS = 3.29, 5  # one chance in a thousand
PLACES, PLACE_POSTS = 8, 3
WHOLE_EVENT, WHOLE_EVENT_POSTS = 0.1, 30  # a place in more complaints than both is just where the event is


class Grievance(NamedTuple):
    hotword: str
    posts: int  # that name both it and the concept
    complaints: int
    z: float
    linked: bool  # they go together by more than chance
    examples: list[Post]


class Concern(NamedTuple):
    concept: str
    kind: str  # "service" or "place"
    posts: int
    complaints: int
    grievances: list[Grievance]
    key_terms: list[str]
    examples: list[Post]


class Topic(NamedTuple):
    terms: list[str]
    complaints: int
    example: Post


@dataclass(frozen=True)
class Concerns:
    posts: list[Post]  # those that were read, newest first
    complaints: int
    concerns: list[Concern]
    topics: list[Topic]


def concerns(db: Database, event: int, settings: Settings, since: int, top: int, until: int = END_OF_TIME) -> Concerns:
    voices, services = Voices(db, event, settings, since, until), lists.of_concerns("concepts")
    complaints = [voices.posts[n] for n in np.flatnonzero(voices.complains)]
    concepts = Phrases({name: [name] for name in _places(settings, complaints)} | services)
    named = concepts.flags(voices.tokens)
    totals, aggrieved = (named[voices.complains & among].sum(axis=0) for among in (True, voices.hot.any(axis=1)))
    found = []
    # What people have a grievance about comes before what merely upsets them.
    for n in np.lexsort((-totals, -aggrieved))[: min(top, np.count_nonzero(totals))].tolist():
        name, about = concepts.groups[n], named[:, n] & voices.complains
        kind, key_terms = "service" if name in services else "place", topics.key_terms(voices.counts, about)
        reasons = _grievances(voices, named[:, n]), voices.spelt(key_terms, about), voices.examples(about)
        found.append(Concern(name, kind, int(named[:, n].sum()), int(totals[n]), *reasons))
    return Concerns(voices.posts, len(complaints), found, _topics(voices))


def _grievances(voices: Voices, named: Flags) -> list[Grievance]:
    found: list[Grievance] = []
    [affinities] = topics.affinity(named[:, None], voices.hot).tolist()
    for hotword, used, z in zip(voices.hotwords, voices.hot.T, affinities, strict=True):
        both, complaints = int((named & used).sum()), named & used & voices.complains
        if count := int(complaints.sum()):
            linked = z > LINKED_Z and both >= LINKED_POSTS
            found.append(Grievance(hotword, both, count, round(z, 2), linked, voices.examples(complaints)))
    return sorted(found, key=lambda each: (not each.linked, -each.complaints))


def _topics(voices: Voices) -> list[Topic]:
    topic, found = np.full(len(voices.posts), -1), []
    topic[voices.complains], weights = topics.topics(voices.counts[voices.complains], voices.hot[voices.complains])
    for n, weight in enumerate(weights):
        if (among := topic == n).sum() >= topics.MIN_TEXTS:
            terms = np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]
            found.append(Topic(voices.spelt(terms, among), int(among.sum()), voices.examples(among)[0]))
    return sorted(found, key=lambda each: -each.complaints)


def _places(settings: Settings, complaints: Sequence[Post]) -> list[str]:
    """The event's own places, and those that complaints most often name."""
    named = Counter(name for post in complaints for name in places.named(post.words))
    most = max(WHOLE_EVENT * len(complaints), WHOLE_EVENT_POSTS)
    found = [name.title() for name, count in named.most_common() if PLACE_POSTS <= count <= most][:PLACES]
    return list({name.lower(): name for name in (*found, *settings.places)}.values())

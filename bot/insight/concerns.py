"""Which services and places people complain about, and what for."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.arrays import Flags
from bot.insight import topics
from bot.insight.complaints import phrases
from bot.insight.voices import Voices
from bot.settings import Settings
from bot.text import places
from bot.text.phrases import Phrases
from store.database import Database
from store.posts import END_OF_TIME, Post

LINKED_Z, LINKED_POSTS = 3.29, 5  # one chance in a thousand
PLACES, PLACE_POSTS = 8, 3
LOCATED = 0.25  # the share of its mentions that must follow "in", "at" or "near", or a name is more likely a person's
WHOLE_EVENT, WHOLE_EVENT_POSTS = 0.05, 100  # a place in more posts than both is just where the event is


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
    voices, services = Voices(db, event, settings, since, until), phrases("concepts")
    concepts = Phrases({name: [name] for name in _places(settings, voices)} | services)
    named, is_service = concepts.flags(voices.tokens), np.isin(concepts.groups, list(services))
    said = voices.said_of(concepts, is_service)
    # Nobody blames a place, and a complaint with no hotword is about every service that it names.
    said[:, ~is_service] &= np.array(voices.hotwords) != "anger"
    about = said.any(axis=2) | named & is_service & (voices.complains & ~voices.hot.any(axis=1))[:, None]
    found: list[Concern] = []
    for n in np.argsort(-about.sum(axis=0), kind="stable")[: min(top, about.any(axis=0).sum())].tolist():
        its, kind = about[:, n], "service" if is_service[n] else "place"
        examples = voices.examples(its, [post for each in found for post in each.examples])
        reasons = _grievances(voices, named[:, n], said[:, n]), voices.spelt(topics.key_terms(voices.counts, its), its)
        found.append(Concern(concepts.groups[n], kind, int(named[:, n].sum()), int(its.sum()), *reasons, examples))
    return Concerns(voices.posts, int(voices.complains.sum()), found, _topics(voices))


def _grievances(voices: Voices, named: Flags, said: Flags) -> list[Grievance]:
    found: list[Grievance] = []
    [affinities] = topics.affinity(named[:, None], voices.hot & voices.complains[:, None]).tolist()
    for hotword, used, complaints, z in zip(voices.hotwords, voices.hot.T, said.T, affinities, strict=True):
        if count := int(complaints.sum()):
            both, linked = int((named & used).sum()), z > LINKED_Z and count >= LINKED_POSTS
            found.append(Grievance(hotword, both, count, round(z, 2), linked, voices.examples(complaints)))
    return sorted(found, key=lambda each: (not each.linked, -each.complaints))


def _topics(voices: Voices) -> list[Topic]:
    topic, found = np.full(len(voices.posts), -1), []
    topic[voices.complains], weights = topics.topics(voices.counts[voices.complains], voices.hot[voices.complains])
    for n, weight in enumerate(weights):
        if (among := topic == n).sum() >= topics.MIN_TEXTS and (examples := voices.examples(among)):
            terms = np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]
            found.append(Topic(voices.spelt(terms, among), int(among.sum()), examples[0]))
    return sorted(found, key=lambda each: -each.complaints)


def _places(settings: Settings, voices: Voices) -> list[str]:
    """The event's own places, and those that complaints most often put something in, at or near."""
    located = Counter(name for n in np.flatnonzero(voices.complains) for name in places.named(voices.posts[n].words))
    common = {name: [name] for name, count in located.most_common() if count >= PLACE_POSTS}
    mentions = Phrases(common).flags(voices.tokens)
    most = max(WHOLE_EVENT * len(voices.posts), WHOLE_EVENT_POSTS)
    found = [
        name.title()
        for name, named in zip(common, mentions.T, strict=True)
        if named.sum() <= most and located[name] >= LOCATED * (named & voices.complains).sum()
    ]
    return list({name.lower(): name for name in (*found[:PLACES], *settings.places)}.values())

"""Which services and places people complain about, and what for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sqlite_utils import Database

from bot.arrays import Flags, Floats, Ints
from bot.insight import guidance, lists, topics
from bot.settings import Settings
from bot.text import places
from bot.text.phrases import Phrases
from bot.text.plain import wording
from bot.text.tokens import Tokens, term, tokenise
from bot.text.valence import displeasure
from bot.text.words import Kind
from store import labels, survey
from store.posts import Post

MOST_POSTS = 30_000  # the latest; more would change little but the wait
LINKED_Z, LINKED_POSTS = 3.29, 5  # one chance in a thousand
PLAIN_REPORT, GRIEVANCE = 1.0, 1.5  # log-odds: from which a post is a plain report, and that a hotword adds
PLACES, PLACE_POSTS = 8, 3
WHOLE_EVENT, WHOLE_EVENT_POSTS = 0.1, 30  # a place in more complaints than both is just where the event is
TERMS, EXAMPLES = 6, 2
_PLACE = re.compile(r"\b(?:in|at|near|on|around|en|sa) (?:the )?<([^>]+)>")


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


def concerns(db: Database, event: int, settings: Settings, since: int, top: int) -> Concerns:
    """Each source counts once in each claim. Reposts, copies, officials and news sources are not the public's voice."""
    voices = survey.voices(db, event, since, MOST_POSTS)
    public = [post for post in voices if not (post.newsroom or settings.is_official(post))]
    posts = list({wording(post.words): post for post in public}.values())
    posts.sort(key=lambda post: -post.at)
    tokens, hotwords = tokenise([post.words for post in posts]), Phrases(lists.of_concerns("hotwords"))
    hot, strength = hotwords.flags(tokens), _displeasure(db, event, posts, tokens)
    complains = strength >= 0

    services = lists.of_concerns("concepts")
    sites = {
        name: [name]
        for name in _places(settings, [posts[n] for n in np.flatnonzero(complains)])
        if name not in services
    }
    concepts = Phrases(services | sites)
    named, (counts, terms) = concepts.flags(tokens), term_counts(tokens)
    z = topics.affinity(named, hot)

    @cache
    def spellings(text: int) -> dict[int, str]:
        return {term(word): word.lower() for word in re.findall(r"[^\W_]+", posts[text].words)}

    def spelt(columns: Ints, among: Flags) -> list[str]:
        """Terms are hashes, so each is spelt as in a post that has it."""
        users = (
            (int(terms[column]), np.flatnonzero(counts[:, [column]].toarray().ravel() * among))
            for column in columns[: 2 * TERMS]
        )
        words = (
            next((spellings(n)[key] for n in texts[:5].tolist() if key in spellings(n)), "") for key, texts in users
        )
        return list(filter(None, words))[:TERMS]

    def examples(among: Flags) -> list[Post]:
        """Those that name a grievance come first, and then the plainly displeased."""
        places = np.flatnonzero(among)
        return [
            posts[n]
            for n in places[np.argsort(-(strength.clip(max=2) + 2 * hot.any(axis=1))[places], kind="stable")[:EXAMPLES]]
        ]

    found, totals = [], named[complains].sum(axis=0)
    # What people have a grievance about comes before what merely upsets them.
    for c in np.lexsort((-totals, -named[complains & hot.any(axis=1)].sum(axis=0)))[
        : min(top, np.count_nonzero(totals))
    ].tolist():
        about, grievances = named[:, c] & complains, []
        for h in np.flatnonzero(hot[about].any(axis=0)).tolist():
            both, angry = int((named[:, c] & hot[:, h]).sum()), about & hot[:, h]
            linked = bool(z[c, h] > LINKED_Z and both >= LINKED_POSTS)
            grievances.append(
                Grievance(hotwords.groups[h], both, int(angry.sum()), round(float(z[c, h]), 2), linked, examples(angry))
            )
        grievances.sort(key=lambda each: (not each.linked, -each.complaints))
        name, key_terms = concepts.groups[c], spelt(topics.key_terms(counts, about), about)
        kind = "service" if name in services else "place"
        found.append(
            Concern(name, kind, int(named[:, c].sum()), int(totals[c]), grievances, key_terms, examples(about))
        )

    topic, (own, weights) = np.full(len(posts), -1), topics.topics(counts[complains], hot[complains])
    topic[complains] = own
    themes = [
        Topic(
            spelt(np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)], among),
            int(among.sum()),
            examples(among)[0],
        )
        for k, weight in enumerate(weights)
        if (among := topic == k).sum() >= topics.MIN_TEXTS
    ]
    return Concerns(posts, int(complains.sum()), found, sorted(themes, key=lambda each: -each.complaints))


def term_counts(tokens: Tokens) -> tuple[sparse.csr_array, Ints]:
    """Texts x terms, and each term's hash. Numbers, hashtags and pairs of characters make poor key terms."""
    chosen = tokens.are(Kind.CONTENT) & ~tokens.are(Kind.NUMBER | Kind.TAG | Kind.UNSPACED)
    terms, column = np.unique(tokens.all["term"][chosen], return_inverse=True)
    return sparse.csr_array((np.ones(len(column)), (tokens.text[chosen], column)), (tokens.texts, len(terms))), terms


def _displeasure(db: Database, event: int, posts: Sequence[Post], tokens: Tokens) -> Floats:
    """Each post's log-odds of being a complaint. The operator's labels overrule the model."""
    reader = guidance.classifiers(db, event, ["complaint"])
    read = complaint_odds(reader.log_odds(reader.features(tokens)), tokens)
    given = {each.post.id: 4 if each.label == "complaint" else -4 for each in labels.every(db, event, "complaint")}
    return np.array([given.get(post.id, odds) for post, odds in zip(posts, read.tolist(), strict=True)])


def complaint_odds(log_odds: Mapping[str, Floats], tokens: Tokens) -> Floats:
    """The model's answer, with the lexicon's and the hotwords'. "Bridge closed" in a plain report is no complaint."""
    has_hotword = Phrases(lists.of_concerns("hotwords")).flags(tokens).any(axis=1)
    by_mood = np.where(log_odds["neutral"] < PLAIN_REPORT, GRIEVANCE * has_hotword, -GRIEVANCE)
    return np.asarray(log_odds["complaint"] + displeasure(tokens) + by_mood)


def _places(settings: Settings, complaints: Sequence[Post]) -> list[str]:
    """The event's own places, and those that complaints most often name."""
    marked = (places.mark(re.sub(r"https?:\S+|[@#]\w+", "", post.words[:400])) for post in complaints)
    named = Counter(name for text in marked for name in dict.fromkeys(_PLACE.findall(text)))
    most = max(WHOLE_EVENT * len(complaints), WHOLE_EVENT_POSTS)
    found = [name.title() for name, count in named.most_common() if PLACE_POSTS <= count <= most][:PLACES]
    return list({name.lower(): name for name in (*found, *settings.places)}.values())

"""What each shipped model learns from. The benchmarks run the same recipes with some disasters held out."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bot.arrays import Flags
from bot.text.features import SIGNS, SPACED, features
from bot.text.linear import Model, Recipe, fit, recurring
from bot.text.tokens import tokenise
from bot.text.train import corpora
from bot.text.valence import displeasure

FOREIGN_WEIGHT = 0.3
CALL_WEIGHT = 3  # of a post that calls for help, beside one of the far more numerous messages that do
VAGUE = 0.7  # how far "they need our help" is a request
UNREAD_SHARE = 3  # one in so many of the posts that were not read for requests stands for them all
COMMON = 6  # texts that must have a word before the larger models learn it, which keeps their weights small
MOOD, REQUEST, INTENT = Recipe(6, signs=0, rarity=0), Recipe(2, balance=0.45), Recipe(4, balance=0.75)


class Training:
    """Each method takes the CrisisLex posts that it may learn from."""

    def __init__(self, data: Path) -> None:
        self.posts, self.messages, self.thai = (
            corpora.crisislex(data),
            corpora.messages(data),
            corpora.thai(data, "train"),
        )
        source, kind, worth, topic = (self.posts[column] for column in ("source", "type", "informativeness", "label"))
        self.disaster = self.posts["event"]
        self.event = np.unique(self.disaster, return_inverse=True)[1]
        informative, empty = worth == "related and informative", worth == "related - but not informative"
        self.sympathy = kind == "sympathy and support"
        harm = np.isin(kind, ["affected individuals", "caution and advice", "infrastructure and utilities"])
        self.hard_news, self.in_t26 = informative & harm, worth != ""
        # The crowd's labels are noisy, so only posts on which two of its labels agree teach mood.
        self.report = self.hard_news | informative & ~self.sympathy & np.isin(source, ["media", "government"])
        self.moody = empty & (self.sympathy | (source != "media")) | self.sympathy & (source == "outsiders")
        self.informative, self.off_topic = informative, (worth == "not related") | (topic == "off-topic")
        self.on_topic = informative | empty | (topic == "on-topic")
        self.harmless = self.in_t26 & ~harm
        self._foreign = features(self.posts.tokens, foreign=True)

        label, seen = self.posts["request"], self.posts.features
        suspect = np.any(
            [seen.sign(name) for name in ("need", "plea", "rescue", "missing", "urgent", "contact")], axis=0
        )
        self.calls, self._vague = label == "request", label == "vague"
        # A post that was not read counts as no request, unless it is on topic and has a clue of one.
        self.call_known = np.where(label == "", ~suspect | self.off_topic, label != "vague")
        self._call_taught = (label != "") | self.call_known & (suspect | (np.arange(len(label)) % UNREAD_SHARE == 0))

    def mood(self, chosen: Flags) -> dict[str, Model]:
        seen, taught = self.posts.features, chosen & (self.hard_news | self.harmless)
        # A word seen in one disaster is likely its name, and says nothing about the next.
        buckets = recurring(seen[taught], self.event[taught])
        lessons = {
            "neutral": (self.report, self.moody),
            "urgent": (self.hard_news, self.harmless),
            "emergency": (self.informative, self.off_topic),
            "literal": (self.on_topic, self.off_topic),
        }
        models = {}
        for name, (yes, no) in lessons.items():
            used = chosen & (yes | no)
            weight = np.repeat([1, FOREIGN_WEIGHT], used.sum())
            both = seen[used] + self._foreign[used]
            models[name] = fit(both, np.tile(yes[used], 2), MOOD, weight=weight, buckets=buckets[buckets < SPACED])
        return models

    def request(self, chosen: Flags) -> Model:
        posts, messages = chosen & self._call_taught, self.messages["split"] != "test"
        seen = self.messages.features[messages] + self.posts.features[posts]
        truth = np.append(self.messages["request"][messages] == "1", (self.calls + VAGUE * self._vague)[posts])
        weight = np.append(np.ones(messages.sum()), np.where((self.calls | self._vague)[posts], CALL_WEIGHT, 1))
        # Each message stands alone, but a disaster's posts repeat its names and hashtags.
        groups = np.append(self.event.max() + 1 + np.arange(messages.sum()), self.event[posts])
        return fit(seen, truth, REQUEST, weight=weight, buckets=recurring(seen, groups, 3))

    def question(self, chosen: Flags) -> Model:
        """A question mark labels its own text. Half of them are then taken away, so that the wording counts too."""
        seen = self.posts.features
        marked = seen.sign("question")
        used = chosen & ~(marked & seen.sign("link")) & (self.in_t26 | marked)  # with a link it is mostly a headline
        texts = [self.posts.texts[n] for n in np.flatnonzero(used & marked & seen.sign("asking"))]
        unmarked = features(tokenise([text.replace("?", "") for text in texts]))
        truth = np.concatenate([marked[used], np.ones(len(texts), bool), self.thai["category"] == "q"])
        seen = seen[used] + unmarked + self.thai.features
        return fit(seen, truth, INTENT, buckets=recurring(seen, least=COMMON))

    def sentiment(self, chosen: Flags) -> Model:
        used = chosen & (self.moody | self.informative & ~self.sympathy)
        truth = np.append(self.moody[used], np.isin(self.thai["category"], ["pos", "neg"]))
        seen = self.posts.features[used] + self.thai.features
        return fit(seen, truth, INTENT._replace(balance=0), buckets=recurring(seen, least=COMMON))

    def complaint(self) -> Model:
        """What Thai adds to the lexicon. No English complaints are licensed to learn from, so it leaves English be."""
        script = self.thai.features.signs * (np.array(SIGNS) == "unspaced")
        seen, buckets = replace(self.thai.features, signs=script), recurring(self.thai.features, least=COMMON)
        recipe, start = INTENT._replace(signs=1, balance=0.5), displeasure(self.thai.tokens)
        return fit(seen, self.thai["category"] == "neg", recipe, start=start, buckets=buckets[buckets >= SPACED])

    def every(self, chosen: Flags) -> dict[str, Model]:
        intents = {
            "request": self.request(chosen),
            "question": self.question(chosen),
            "sentiment": self.sentiment(chosen),
        }
        return self.mood(chosen) | intents | {"complaint": self.complaint()}

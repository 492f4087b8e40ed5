"""Survival. Published: Adler and de Alfaro's scheme, as plain word survival, since the survey gives no formulas."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.methods import common
from benchmarks.methods.common import PHEME, Row, folds, lr, normal, our_odds, pheme, theirs
from bot.archives.load import load
from bot.insight import records
from bot.insight.colours import colour
from bot.replay import replay
from bot.settings import Settings
from bot.text import counts
from bot.text.linear import Recipe
from bot.text.reading import read
from bot.text.words import Kind
from store import events, survey
from store.database import connect
from store.posts import Post

HOURS_6, SIMILAR = 6 * 3600, 0.2


def rows(data):
    labelled = [Labelled(pheme(data, event)) for event in PHEME]
    yield _reputation(data, labelled)
    yield _numbers(labelled)
    yield _colours(labelled)
    replies = common.replies(data)
    denies, fold = replies["response"] == "disagreed", folds(replies["event"])
    said = replies.tokens.has(Kind.DENIAL), theirs(lr(), replies.texts, denies, fold)
    said += (our_odds(replies.features, denies, fold, Recipe(1, rarity=0)) >= 0,)
    readings = read(replies.texts, "learned")[0]
    said += (readings["denies"] | readings["negates"],)
    yield Row("Denial in replies: F1; published is a word list", *(f1_score(denies, each) for each in said), "0.25")


class Labelled:
    """An event's labelled posts, in order of time, with each one's content words and similar posts by others."""

    def __init__(self, posts):
        self.posts = sorted((post for post in posts.values() if "story" in post), key=lambda post: post["at"])
        words = TfidfVectorizer(preprocessor=normal, token_pattern=r"\b[a-z]{2,}\b", stop_words="english")
        vectors = words.fit_transform(post["text"] for post in self.posts)
        self.words = [set(each) for each in words.inverse_transform(vectors)]
        self._similar = (vectors @ vectors.T >= SIMILAR).tolil().rows
        self.asserting = [n for n, post in enumerate(self.posts) if post["stance"] == "asserts"]
        self.settled = [n for n in self.asserting if self.posts[n]["veracity"] in ("true", "false")]

    def similar(self, n, start, end):
        post, every = self.posts[n], self.posts
        return [
            m
            for m in self._similar[n]
            if start < every[m]["at"] - post["at"] <= end and every[m]["source"] != post["source"]
        ]

    def sources(self, places, word=None):
        return {self.posts[m]["source"] for m in places if word is None or word in self.words[m]}


def _reputation(data, labelled):
    """Each event is judged by what the earlier ones say of its sources."""
    survived, right, ours, figures = defaultdict(list), defaultdict(list), {}, []
    with tempfile.TemporaryDirectory() as scratch:
        db = connect(Path(scratch, "pheme.db"), create=True)
        for name, event in zip(PHEME, labelled, strict=True):
            posts = [event.posts[n] for n in event.settled]
            if right:
                known = _shrunk(survived), _shrunk(right), {id: each.survival for (_, id), each in ours.items()}
                scores = ([each.get(post["source"], np.mean([*each.values()])) for post in posts] for each in known)
                figures.append([roc_auc_score([post["veracity"] == "true" for post in posts], each) for each in scores])
            for post in posts:
                right[post["source"]].append(post["veracity"] == "true")
            for n, post in enumerate(event.posts):
                if (later := event.similar(n, 0, HOURS_6)) and (words := event.words[n]):
                    survived[post["source"]].append(np.mean([len(words & event.words[m]) / len(words) for m in later]))
            load(db, name, [data / f"pheme/{name}.jsonl.gz"], lambda done, total: None)
            list(replay(db, events.get(db, name), Settings(once=True), lambda done, total: None))
            known_ids = [id for (id,) in db.execute("select distinct source_id from tallies")]
            reports = survey.settled_reports(db, records.SETTLES_S, known_ids)
            ours = records.records(reports, survey.crowd(db, records.SETTLES_S))
    published, baseline, shipped = np.mean(figures, axis=0)
    return Row(
        "Track record predicts truth: AUC; baseline uses true labels", published, baseline, None, shipped, "0.58"
    )


def _shrunk(outcomes):
    crowd, prior = np.mean([each for own in outcomes.values() for each in own]), records.PRIOR_REPORTS
    return {source: (sum(own) + prior * crowd) / (len(own) + prior) for source, own in outcomes.items()}


def _numbers(labelled):
    """Is the figure that most others gave in the last six hours the right one?"""
    truth, agreement = [], []
    for event in labelled:
        given = [(post, count) for post in event.posts for _, count in counts.every(post["text"])]
        for post in (event.posts[n] for n in event.settled):
            for _, own in counts.every(post["text"])[:1]:
                recent = (
                    (other["source"], count.value)
                    for other, count in given
                    if count[:2] == own[:2]
                    and 0 < post["at"] - other["at"] <= HOURS_6
                    and other["source"] != post["source"]
                )
                values = [value == own.value for _, value in set(recent)]
                truth.append(post["veracity"] == "true")
                agreement.append(np.mean(values) if values else 0.5)
    return Row("The popular figure is the true one: AUC", shipped=roc_auc_score(truth, agreement))


def _colours(labelled):
    """Do two new sources use a word within six hours? Only posts up to 15 minutes after its own may be seen."""
    recurs, plain, ours = [], [], []
    for event in labelled:
        posts = [
            Post(str(n), post["at"], post["source"], post["source"], post["text"]) for n, post in enumerate(event.posts)
        ]
        for n in event.asserting:
            early = event.similar(n, -HOURS_6, 900)
            late = [m for m in event.similar(n, 900, HOURS_6) if posts[m].source not in event.sources(early)]
            if len(event.sources(late)) >= 5:
                coloured = colour(posts[n], [posts[m] for m in early], Settings()).words
                backing = {
                    part: word.sources
                    for word in coloured
                    if word.mark
                    for part in re.findall(r"[a-z]+", word.text.lower())
                }
                for word in sorted(event.words[n] & backing.keys()):
                    recurs.append(len(event.sources(late, word)) >= 2)
                    plain.append(len(event.sources(early, word)))
                    ours.append(backing[word])
    return Row(
        "A repeated word recurs: AUC", roc_auc_score(recurs, plain), None, None, roc_auc_score(recurs, ours), "0.83"
    )

"""The folds, the usual classifiers and the data that several checks share."""

import gzip
import html
import json
import re
from datetime import datetime
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from bot.text.linear import Models, Recipe, fit
from bot.text.train.corpora import Corpus, table
from bot.text.train.recipes import Training

FOLDS = 5
TOKEN = r"\w+|[?!]"
PHEME = "ferguson", "ottawashooting", "charliehebdo", "germanwings-crash"  # in order of time


class Row(NamedTuple):
    check: str
    published: float | None = None
    baseline: float | None = None
    ours: float | None = None  # our features and training, on the same folds as the baseline
    shipped: float | None = None  # the product as it comes, on data that it never saw
    target: str | None = None


def normal(text):
    text = re.sub(r"^rt @\w+:", "", html.unescape(text).lower())
    return re.sub(r"\d+", "0", re.sub(r"@\w+", "_user", re.sub(r"https?://\S+", "_url", text)))


def distinct(rows):
    first = {}
    for row in rows:
        first.setdefault(re.sub(r"_url|_user|\W", "", normal(row["text"])), row)
    return Corpus(list(first.values()))


def folds(names, count=FOLDS):
    return np.unique(names, return_inverse=True)[1] % count


def lr(balanced=True):
    words = TfidfVectorizer(preprocessor=normal, token_pattern=TOKEN, ngram_range=(1, 2), sublinear_tf=True, min_df=2)
    return make_pipeline(words, LogisticRegression(C=4, class_weight="balanced" if balanced else None, max_iter=500))


def nb():
    return make_pipeline(CountVectorizer(preprocessor=normal, token_pattern=TOKEN, min_df=2), MultinomialNB())


def held_out(predict, fold):
    """Pools `predict(train, test)` over the folds, except fold -1, which is only trained on."""
    tested = [fold == each for each in np.unique(fold[fold >= 0])]
    pooled = np.concatenate([predict(~test, test) for test in tested])
    return pooled[np.argsort(np.concatenate([np.flatnonzero(test) for test in tested]))]


def theirs(model, texts, truth, fold, method="predict"):
    texts = np.array(texts, object)
    return held_out(lambda train, test: getattr(model.fit(texts[train], truth[train]), method)(texts[test]), fold)


def our_odds(features, truth, fold, recipe: Recipe, start=None):
    start = np.zeros(len(truth)) if start is None else start

    def predict(train, test):
        return fit(features[train], truth[train], recipe, start=start[train]).log_odds(features[test]) + start[test]

    return held_out(predict, fold)


def our_classes(features, truth, fold, recipe: Recipe):
    """A yes or no model for each class, of which the surest wins."""
    classes = np.unique(truth)
    return classes[np.argmax([our_odds(features, truth == each, fold, recipe) for each in classes], axis=0)]


@cache
def training(data):
    return Training(data)


@cache
def crisis_folds(data):
    """Each CrisisLex post's fold. T6 has some of T26's disasters under other names, and those stay together."""
    names = training(data).disaster
    for alias in ("alberta", "boston", "queensland", "west_texas"):
        same = np.char.find(names, alias) >= 0
        names = np.where(same, names[same][0], names)
    in_t26 = np.unique(names[training(data).in_t26])
    return np.searchsorted(in_t26, names) % FOLDS


@cache
def unseen_mood(data):
    """The log-odds of each CrisisLex post, from mood and topic models that were trained without its disaster."""
    made, fold = training(data), crisis_folds(data)

    def predict(train, test):
        log_odds = Models(made.mood(train)).log_odds(made.posts.features[test])
        return np.rec.fromarrays(list(log_odds.values()), names=list(log_odds))

    return held_out(predict, fold)


@cache
def t26(data):
    """The related posts, each text once."""
    return distinct(row for row in table(data / "crisislex/t26.csv.gz") if row["informativeness"].startswith("Related"))


@cache
def pheme(data, event):
    """By id, each post with its time and any labels."""
    labels, posts = {row["post_id"]: row for row in table(data / f"pheme/{event}.labels.csv")}, {}
    with gzip.open(data / f"pheme/{event}.jsonl.gz") as file:
        for tweet in map(json.loads, file):
            posts[tweet["id_str"]] = labels.get(tweet["id_str"], {}) | {
                "text": html.unescape(tweet["text"]),
                "at": int(datetime.strptime(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y").timestamp()),
                "source": tweet["user"]["id_str"],
                "parent": tweet.get("in_reply_to_status_id_str"),
            }
    return posts


def replies(data):
    rows = table(data / "pheme/replies.csv")
    return Corpus([row | {"text": pheme(data, row["event"])[row["post_id"]]["text"]} for row in rows])

"""Literal or not. Published: Huang's selectional association, without a parser. Baseline: logistic regression."""

import re
from collections import defaultdict
from urllib.parse import unquote

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize

from benchmarks.methods import common
from benchmarks.methods.common import FOLDS, Row, folds, lr, normal, our_odds, theirs
from bot.arrays import logistic
from bot.text.classifiers import as_shipped
from bot.text.figurative import doubted, has_event_tag
from bot.text.linear import Recipe
from bot.text.train.corpora import table

CLASSES, SMOOTHING = 100, 5


def rows(data):
    listed = table(data / "figurative/keywords.csv.gz")
    posts = common.distinct(row for row in listed if row["keyword"] and row["label"] != "Can't Decide")
    real, keywords = posts["label"] == "relevant", [unquote(keyword) for keyword in posts["keyword"]]
    made, shipped = common.training(data), as_shipped().log_odds(posts.features)
    association = _association([made.posts.texts[n] for n in np.flatnonzero(made.on_topic)], posts.texts, keywords)

    def scores(fold):
        ours = our_odds(posts.features, real, fold, Recipe(2), shipped["emergency"] / 2)
        return association, theirs(lr(), posts.texts, real, fold, "decision_function"), ours, shipped["literal"]

    at_random = np.zeros(len(real), int)
    for n, (_, test) in enumerate(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(real, real)):
        at_random[test] = n
    yield Row("Literal use, random folds: F1", *(f1_score(real, each >= 0) for each in scores(at_random)))
    unseen = scores(folds([keyword[:4] for keyword in keywords]))
    yield Row("Literal use, unseen keywords: F1", *(f1_score(real, each >= 0) for each in unseen), "0.73")
    yield Row("Literal use, unseen keywords: AUC", *(roc_auc_score(real, each) for each in unseen))
    removed = (np.mean(each[~real] < np.quantile(each[real], 0.05)) for each in unseen)
    yield Row("Others removed with 95% of the real kept", *removed, "0.35")

    aside = _set_aside(posts, shipped)
    yield Row("Set aside: share of the others", shipped=aside[~real].mean())
    yield Row("Set aside: share of the real", shipped=aside[real].mean())
    lost = _set_aside(made.posts, common.unseen_mood(data))[made.informative].mean()
    yield Row("Set aside: share of informative CrisisLex posts", shipped=lost, target="at most 0.02")


def _set_aside(posts, log_odds):
    figure = doubted(posts.tokens, logistic(log_odds["literal"]), logistic(log_odds["neutral"]))
    return figure & ~np.array(list(map(has_event_tag, posts.texts)))


def _content(text):
    return [word for word in re.findall(r"\b[a-z]{2,}\b", normal(text)) if word not in ENGLISH_STOP_WORDS]


def _association(crisis_texts, texts, keywords):
    """The mean association of a keyword with the classes of the two content words on each side of it."""
    counter = CountVectorizer(analyzer=_content, min_df=5, binary=True)
    counts = counter.fit_transform(crisis_texts)
    together = sparse.coo_array(counts.T @ counts).astype(float)
    totals = together.sum(axis=0)
    together.data = np.log(together.data * totals.sum() / totals[together.row] / totals[together.col]).clip(0)
    vectors = normalize(TruncatedSVD(100, random_state=0).fit_transform(together.tocsr()))
    class_of = dict(
        zip(counter.get_feature_names_out(), KMeans(CLASSES, random_state=0).fit_predict(vectors), strict=True)
    )

    def beside(words, n):
        return [class_of[word] for word in words[max(0, n - 2) : n] + words[n + 1 : n + 3] if word in class_of]

    seen = defaultdict(lambda: np.zeros(CLASSES))
    for words in map(_content, crisis_texts):
        for n, word in enumerate(words):
            for each in beside(words, n):
                seen[word][each] += 1
    prior = sum(seen.values()) + 1
    prior, scores = prior / prior.sum(), []
    for words, keyword in zip(map(_content, texts), keywords, strict=True):
        head = keyword.split()[-1]
        given = (seen[head] + SMOOTHING * prior) / (seen[head].sum() + SMOOTHING)
        parts, classes = given * np.log(given / prior), beside(words, words.index(head)) if head in words else []
        scores.append(parts[classes].mean() / parts.sum() if classes and seen[head].any() else 0)
    return np.array(scores)

"""The informative post. Published: Zeng and Wu's eight features in an SVM. Baseline: length."""

import re

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.methods import common
from benchmarks.methods.common import TOKEN, Row, folds, held_out, normal, our_odds
from bot.arrays import logistic
from bot.claims.ranking import informativeness
from bot.text.linear import Recipe
from bot.text.reading import read

SIMILAR, SVM_ROWS = 0.4, 4000


def rows(data):
    posts = common.t26(data)
    good, event, texts = (
        posts["informativeness"] == "related and informative",
        posts["event"],
        np.array(posts.texts, object),
    )
    length = np.array([len(re.findall(TOKEN, normal(text))) for text in texts])
    eight = _eight_features(texts, event, length)

    def svm(train, test):
        some = np.random.default_rng(0).choice(np.flatnonzero(train), SVM_ROWS, replace=False)
        return make_pipeline(StandardScaler(), SVC()).fit(eight[some], good[some]).decision_function(eight[test])

    # The shipped models saw these posts, so their answers are replaced by those of models that did not.
    readings, unseen = read(posts.texts, "learned")[0], common.unseen_mood(data)
    place = {id: n for n, id in enumerate(common.training(data).posts["post_id"])}
    places = np.array([place.get(id, -1) for id in posts["post_id"]])
    for name in ("neutral", "emergency"):
        readings[name] = logistic(unseen[name][places])
    ours = our_odds(posts.features, good, folds(event), Recipe(2, balance=0))
    scores = [each[places >= 0] for each in (held_out(svm, folds(event)), length, ours, informativeness(readings))]
    good, event, texts = good[places >= 0], event[places >= 0], texts[places >= 0]
    yield Row("Informative post: AUC", *(roc_auc_score(good, each) for each in scores), "0.915")

    pairs = []
    for name in np.unique(event):
        own = np.flatnonzero(event == name)
        vectors = TfidfVectorizer(preprocessor=normal, token_pattern=TOKEN, stop_words="english").fit_transform(
            texts[own]
        )
        better, worse = (vectors[good[own]] @ vectors[~good[own]].T >= SIMILAR).nonzero()
        pairs += zip(own[good[own]][better], own[~good[own]][worse], strict=True)
    better, worse = np.transpose(pairs)
    wins = ((np.sign(each[better] - each[worse]).mean() + 1) / 2 for each in scores)
    yield Row(f"Informative post: wins in {len(pairs):,} similar pairs", *wins, "0.78")


def _eight_features(texts, event, length):
    shared, vader = np.zeros((len(texts), 3)), SentimentIntensityAnalyzer()
    for name in np.unique(event):
        for order in (1, 2, 3):
            counter = CountVectorizer(preprocessor=normal, ngram_range=(order, order), binary=True)
            counts = counter.fit_transform(texts[event == name])
            telling = [not ENGLISH_STOP_WORDS.issuperset(gram.split()) for gram in counter.get_feature_names_out()]
            commonest = np.argsort(-counts.sum(axis=0).A1 * telling, kind="stable")[:100]
            shared[event == name, order - 1] = counts[:, commonest].sum(axis=1).A1
    moods = [vader.polarity_scores(text) for text in texts]
    compares = [bool(re.search(r"compared? to|(?:er|more|less|worse) than", text.lower())) for text in texts]
    stars, both_sides = [mood["compound"] for mood in moods], [mood["pos"] * mood["neg"] > 0 for mood in moods]
    return np.column_stack([shared, length, compares, np.log10(1 + shared[:, 0] + length), stars, both_sides])

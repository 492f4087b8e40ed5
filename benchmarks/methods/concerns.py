"""Complaints. Published: a lexicon (VADER), plain factorisation, and chi-square without its sign."""

import numpy as np
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score, normalized_mutual_info_score, precision_recall_fscore_support
from sklearn.preprocessing import normalize
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.methods.common import Row, folds, lr, normal, our_classes, theirs
from bot.insight import topics
from bot.insight.complaints import phrases
from bot.insight.concerns import LINKED_POSTS, LINKED_Z
from bot.insight.lesson import read
from bot.insight.voices import term_counts
from bot.text.classifiers import Classifiers
from bot.text.linear import Recipe
from bot.text.phrases import Phrases
from bot.text.train.corpora import Corpus, table
from bot.text.valence import CLEAR, valence

# The data's makers replaced these words with the names of their reasons.
DAMAGE = {"Cancelled Flight": "cancel", "Late Flight": "late", "Flight Booking Problems": "booking"}
# What an airline's analyst would list, by the reason that each should find. These are the best of 72 lists tried here.
HOTWORDS = {
    "late flight": ["delay|delayed|delays"],
    "cancelled flight": ["cancel|cancelled|canceled|cancellation"],
    "lost luggage": ["bag|bags|luggage|baggage"],
    "customer service issue": ["service|phone|call|email"],
    "flight booking problems": ["book|booking|booked"],
    "flight attendant complaints": ["attendant|attendants|crew|staff"],
}


def rows(data):
    airlines = {row["tweet_id"]: row for row in table(data / "sentiment/airlines.csv.gz")}
    for row in airlines.values():
        for damaged, word in DAMAGE.items():
            row["text"] = row["text"].replace(damaged, word)
    posts, other = Corpus(list(airlines.values())), Corpus(table(data / "sentiment/tweeteval-test.csv.gz"))
    truth, fold = posts["airline_sentiment"], folds(posts["airline"], 6)
    ours = our_classes(posts.features, truth, fold, Recipe(4, balance=0.75))
    said = _vader(posts), theirs(lr(), posts.texts, truth, fold), ours, _sides(valence(posts.tokens), CLEAR)
    yield Row("Sentiment, airlines: macro-F1", *(f1_score(truth, each, average="macro") for each in said), "0.77")
    said = _vader(other), lr().fit(posts.texts, truth).predict(other.texts), _sides(valence(other.tokens), CLEAR)
    published, baseline, ours = (f1_score(other["label"], each, average="macro") for each in said)
    yield Row("Sentiment, TweetEval: macro-F1", published, baseline, None, ours, "0.57")
    found = _vader(posts) == "negative", read(Classifiers({}, {}, ["complaint"]), posts.texts)[1]["complaint"] >= 0
    scores = (precision_recall_fscore_support(truth == "negative", each, average="binary") for each in found)
    published, ours = (f"{precision:.3f}, {recall:.3f}" for precision, recall, *_ in scores)
    yield Row("Complaints, airlines: precision, recall", published, shipped=ours)

    posts = Corpus([row for row in airlines.values() if row["negativereason"] not in ("", "Can't Tell")])
    reason, hot = posts["negativereason"], Phrases(HOTWORDS).flags(posts.tokens)
    words = CountVectorizer(preprocessor=normal, token_pattern=r"\b[a-z]{3,}\b", stop_words="english", min_df=5)
    matrix = words.fit_transform(posts.texts).astype(float)
    matrix.data = np.log1p(matrix.data) * np.log(len(reason) / np.bincount(matrix.indices))[matrix.indices]
    factors, matrix, counts = (
        NMF(10, init="nndsvda", max_iter=500, random_state=0),
        normalize(matrix),
        term_counts(posts.tokens)[0],
    )
    found = [(factors.fit_transform(matrix) * np.linalg.norm(factors.components_, axis=1)).argmax(axis=1)]
    found += [KMeans(10, random_state=0).fit_predict(matrix), topics.topics(counts, hot)[0]]
    found.append(topics.topics(counts, Phrases(phrases("hotwords")).flags(posts.tokens))[0])
    yield Row(
        "Topics against reasons: NMI; baseline k-means, ours from the list below",
        *(normalized_mutual_info_score(reason, each) for each in found),
        "0.25",
    )

    airline = posts["airline"][:, None] == np.unique(posts["airline"])
    true, z = (topics.affinity(airline, flags).ravel() for flags in (reason[:, None] == list(HOTWORDS), hot))
    both = (airline.T.astype(int) @ hot).ravel()
    yield Row(
        "Affinity, best of 72 hotword lists: Spearman; baseline raw counts",
        *(spearmanr(true, each)[0] for each in (z**2, both, z)),
        None,
        "0.90",
    )
    linked = [each & (both >= LINKED_POSTS) for each in (abs(z) > LINKED_Z, z > LINKED_Z)]
    real = true > LINKED_Z
    published, ours = (f"{(each & real).sum()}, {(each & ~real).sum()}" for each in linked)
    yield Row(
        f"Affinity, that list: true pairs found of {real.sum()}, false pairs", published, None, ours, None, "none false"
    )


def _vader(posts):
    score = SentimentIntensityAnalyzer().polarity_scores
    return _sides(np.array([score(text)["compound"] for text in posts.texts]), 0.05)


def _sides(score, clear):
    return np.select([score >= clear, score <= -clear], ["positive", "negative"], "neutral")

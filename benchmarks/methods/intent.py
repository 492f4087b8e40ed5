"""Intent. Published: S-Sense's naive Bayes. Baseline: logistic regression on TF-IDF, unless the check names another."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.methods import common
from benchmarks.methods.common import Row, folds, held_out, lr, nb, our_classes, our_odds, theirs
from bot.archives.load import load
from bot.insight import requests
from bot.replay import replay
from bot.settings import Settings
from bot.text import intent
from bot.text.classifiers import as_shipped
from bot.text.linear import Recipe
from bot.text.train import corpora
from store import events, posts
from store.database import connect

INFORMATIONAL = "affected individuals", "caution and advice", "infrastructure and utilities", "other useful information"
TRECIS_LABELS = Path(__file__).with_name("trecis_requests.csv")  # model-labelled


def rows(data):
    yield from _requests(data)
    yield from _unseen_requests(data)

    posts = common.t26(data)
    kind = np.where(np.isin(posts["type"], INFORMATIONAL), "information", posts["type"])
    used = np.isin(kind, ["information", "donations and volunteering", "sympathy and support"])
    texts, kind, fold = np.array(posts.texts, object)[used], kind[used], folds(posts["event"])[used]
    said = theirs(nb(), texts, kind, fold), theirs(lr(), texts, kind, fold)
    said += (our_classes(posts.features[used], kind, fold, Recipe(4, balance=0.75)),)
    yield Row("Three kinds of post: macro-F1", *(f1_score(kind, each, average="macro") for each in said), None, "0.80")

    replies = common.replies(data)
    asks, fold = replies["response"] == "appeal-for-more-information", folds(replies["event"])
    said = theirs(nb(), replies.texts, asks, fold), ["?" in text for text in replies.texts]
    said += (our_odds(replies.features, asks, fold, Recipe(2, signs=1, balance=0.5)) >= 0,)
    said += (as_shipped().log_odds(replies.features)["question"] >= 0,)
    yield Row('Questions in replies: F1; baseline "has ?"', *(f1_score(asks, each) for each in said), "0.53")
    yield from _thai(data)


def _requests(data):
    made = common.training(data)
    messages, used = made.messages, made.messages["split"] != "validation"
    truth, fold = messages["request"][used] == "1", np.where(messages["split"][used] == "test", 0, -1)
    texts, features = np.array(messages.texts, object)[used], messages.features[used]
    said = theirs(nb(), texts, truth, fold), theirs(lr(), texts, truth, fold)
    said += (
        our_odds(features, truth, fold, Recipe(2, balance=0.5)) >= 0,
        as_shipped().log_odds(features[fold == 0])["request"] >= 0,
    )
    yield Row("Requests in messages: F1", *(f1_score(truth[fold == 0], each) for each in said), "0.78")

    known, seen = made.call_known, made.posts.features
    texts = np.array(made.posts.texts, object)[known]
    said = [model.fit(messages.texts, messages["request"] == "1").predict(texts) for model in (nb(), lr())]
    learned = held_out(lambda train, test: made.request(train).log_odds(seen[test]), common.crisis_folds(data))
    said.append(
        (intent.with_rules({"request": learned, "neutral": common.unseen_mood(data)["neutral"]}, seen)["request"] >= 0)[
            known
        ]
    )
    published, baseline, ours = (f1_score(made.calls[known], each) for each in said)
    yield Row("Requests in CrisisLex posts: F1", published, baseline, None, ours, "0.45")
    yield Row(
        "Hard news taken for a request: share",
        *(each[made.hard_news[known] & ~made.calls[known]].mean() for each in said[:2]),
        None,
        said[2][made.hard_news[known] & ~made.calls[known]].mean(),
    )


def _unseen_requests(data):
    """TREC-IS through the product. A post that was never read counts as no request."""
    label = {row["post_id"]: row["label"] for row in corpora.table(TRECIS_LABELS)}
    messages = common.training(data).messages
    with tempfile.TemporaryDirectory() as scratch:
        db = connect(Path(scratch, "trecis.db"), create=True)
        load(db, "trecis", sorted((data / "trecis").glob("*.jsonl.gz")), lambda done, total: None)
        list(replay(db, events.get(db, "trecis"), Settings(once=True), lambda done, total: None))
        event = events.get(db, "trecis")
        every, top = list(posts.latest(db, event.id, None)), requests.queue(db, event)[:50]
    labelled_first = sorted(every, key=lambda post: post.id not in label)
    texts = common.distinct({"text": post.words, "label": label.get(post.id, "")} for post in labelled_first)
    models = [model.fit(messages.texts, messages["request"] == "1") for model in (nb(), lr())]
    log_odds = [np.diff(model.predict_log_proba(texts.texts))[:, 0] for model in models]
    concrete, clear = texts["label"] == "request", texts["label"] != "vague"
    found = [int(concrete[np.argsort(-each)[:50]].sum()) for each in log_odds]
    log_odds.append(as_shipped().log_odds(texts.features)["request"])
    published, baseline, ours = (f1_score(concrete[clear], each[clear] >= 0) for each in log_odds)
    yield Row("Requests in TREC-IS posts: F1", published, baseline, None, ours)
    ours = sum(any(label.get(each.post.id) == "request" for each in entry.posts) for entry in top)
    yield Row("Concrete appeals in the top 50 of TREC-IS", *found, None, ours, "25")


def _thai(data):
    both = corpora.Corpus([*corpora.thai(data, "train").rows, *(test := corpora.thai(data, "test")).rows], "texts")
    fold = np.repeat([-1, 0], [len(both.rows) - len(test.rows), len(test.rows)])
    grams = {"analyzer": "char", "ngram_range": (1, 4), "min_df": 3}
    models = (
        make_pipeline(CountVectorizer(**grams), MultinomialNB()),
        make_pipeline(TfidfVectorizer(**grams, sublinear_tf=True), LinearSVC(C=0.3, class_weight="balanced")),
    )
    said = [theirs(model, both.texts, both["category"], fold) for model in models]
    said.append(our_classes(both.features, both["category"], fold, Recipe(4, signs=0.1, balance=0.6)))
    truth = test["category"]
    yield Row(
        "Thai, four classes: accuracy; baseline SVM", *(accuracy_score(truth, each) for each in said), None, "0.72"
    )
    yield Row("Thai, four classes: macro-F1", *(f1_score(truth, each, average="macro") for each in said), None, "0.62")
    as_intents = np.vectorize({"q": "question", "pos": "sentiment", "neg": "sentiment", "neu": "announcement"}.get)
    said = [*map(as_intents, said), np.array(intent.INTENTS)[intent.choose(as_shipped().log_odds(test.features))]]
    yield Row("Thai, as intents: accuracy", *(accuracy_score(as_intents(truth), each) for each in said))

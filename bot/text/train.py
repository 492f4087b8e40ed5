"""Train the shipped weights on CrisisLexT26 and T6 (Olteanu and others, 2015 and 2014; MIT licence).

    python -m bot.text.train FOLDER

The folder holds t26.csv.gz, with the columns text, source, type, informativeness and event, and t6.csv.gz,
with text, label and event. Needs the `research` extra. The figures printed are for held-out disasters.
"""

import csv
import gzip
import html
import re
import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from bot.arrays import Flags, Floats, Ints
from bot.text.linear import BUCKETS, MODELS, WEIGHTS, columns, features, hashes
from bot.text.tokens import tokenise

FOLDS = 5
MIN_EVENTS = 2  # a word seen in one disaster is likely its name, and says nothing about the next
FOREIGN_WEIGHT = 0.3
# Disasters whose posts are largely in another language.
LANGUAGES = {"Spanish": "Costa_Rica|Guatemala|Venezuela", "Italian": "Italy|Sardinia", "Tagalog": "Phili|Manila"}


class Corpus:
    def __init__(self, folder: Path) -> None:
        posts: dict[str, dict[str, str]] = {}
        for name in ("t26", "t6"):
            with gzip.open(folder / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
                for post in csv.DictReader(file):
                    post["text"] = re.sub(r"^(RT @\w+:? )+", "", html.unescape(post["text"]))
                    posts.setdefault(re.sub(r"http\S+|@\w+|\W", "", post["text"].lower()), post)
        self.tokens = tokenise([post["text"] for post in posts.values()])
        source, kind, worth, topic, self.disaster = (
            np.char.lower([post.get(column, "") for post in posts.values()])
            for column in ("source", "type", "informativeness", "label", "event")
        )
        self.event = np.unique(self.disaster, return_inverse=True)[1]
        informative, empty = worth == "related and informative", worth == "related - but not informative"
        self.sympathy = kind == "sympathy and support"
        harm = np.isin(kind, ["affected individuals", "caution and advice", "infrastructure and utilities"])
        self.hard_news = informative & harm
        # The crowd's labels are noisy, so only posts on which two of its labels agree teach mood.
        report = self.hard_news | informative & ~self.sympathy & np.isin(source, ["media", "government"])
        moody = empty & (self.sympathy | (source != "media")) | self.sympathy & (source == "outsiders")
        self.off_topic = (worth == "not related") | (topic == "off-topic")
        self.labels = {
            "neutral": (report, moody),
            "urgent": (self.hard_news, (worth != "") & ~harm),
            "emergency": (informative, self.off_topic),
        }

    def rows(self, buckets: Ints, foreign: bool = False) -> sparse.csr_array:
        text, bucket = hashes(self.tokens, foreign)
        return features(text, columns(buckets)[bucket], (self.tokens.texts, len(buckets)))

    def fit(self, chosen: Flags) -> tuple[Ints, Floats]:
        """The buckets that recur across the chosen posts' disasters, and each model's weights for them."""
        text, bucket = hashes(self.tokens)
        taught = (chosen & np.logical_or(*self.labels["urgent"]))[text]
        sightings = np.unique((self.event[text] * BUCKETS + bucket)[taught]) % BUCKETS
        buckets = np.flatnonzero(np.bincount(sightings) >= MIN_EVENTS).astype(np.int32)
        rows, foreign = self.rows(buckets), self.rows(buckets, foreign=True)
        weights = []
        for yes, no in (self.labels[name] for name in MODELS):
            used = chosen & (yes | no)
            model = LogisticRegression(C=6, class_weight="balanced", max_iter=1000).fit(
                sparse.vstack([rows[used], foreign[used]]),
                np.tile(yes[used], 2),
                np.repeat([1, FOREIGN_WEIGHT], used.sum()),
            )
            weights.append(np.append(model.coef_, model.intercept_))
        return buckets, np.column_stack(weights).astype(np.float16)


def report_held_out(corpus: Corpus) -> None:
    log_odds = np.zeros((corpus.tokens.texts, len(MODELS)))
    for fold in range(FOLDS):
        held_out = corpus.event % FOLDS == fold
        buckets, weights = corpus.fit(~held_out)
        log_odds[held_out] = corpus.rows(buckets)[held_out] @ weights[:-1].astype(float) + weights[-1]
    neutral, _, emergency = log_odds.T >= 0
    for name, pattern in {"all": "", **LANGUAGES}.items():
        among = np.array([bool(re.search(pattern, disaster, re.IGNORECASE)) for disaster in corpus.disaster])
        kept, moody = neutral[among & corpus.hard_news].mean(), 1 - neutral[among & corpus.sympathy].mean()
        print(f"{name}: {kept:.1%} of hard news is neutral, and {moody:.1%} of sympathy is moody")
    kept, dropped = emergency[corpus.hard_news].mean(), 1 - emergency[corpus.off_topic].mean()
    print(f"{kept:.1%} of hard news is about an emergency, and {dropped:.1%} of off-topic posts are not")


if __name__ == "__main__":
    crisislex = Corpus(Path(sys.argv[1]))
    report_held_out(crisislex)
    known, learned = crisislex.fit(np.ones(crisislex.tokens.texts, bool))
    np.savez_compressed(WEIGHTS, buckets=known, weights=learned)

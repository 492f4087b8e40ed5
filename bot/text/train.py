"""Train the shipped weights on CrisisLexT26 (Olteanu, Vieweg and Castillo 2015; MIT licence).

    python -m bot.text.train t26.csv.gz

The table has a row a post, with the columns text, source, type, informativeness and event. Needs the
`research` extra. The figures printed are for disasters that the model in question did not see.
"""

import csv
import gzip
import html
import re
import sys

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from bot.arrays import Flags, Floats, logistic
from bot.text.linear import BUCKETS, WEIGHTS, features
from bot.text.tokens import tokenise

FOLDS = 5
HARD_NEWS = ["Affected individuals", "Caution and advice", "Infrastructure and utilities"]


def fit(rows: sparse.csr_array, yes: Flags, no: Flags) -> Floats:
    """Weights that tell `yes` from `no`. Rows that are neither are left out."""
    rows, labels = rows[yes | no], yes[yes | no]
    seen = np.flatnonzero(np.bincount(rows.indices, minlength=BUCKETS) >= 2)
    model = LogisticRegression(C=8, class_weight="balanced", max_iter=1000).fit(rows[:, seen], labels)
    weights = np.zeros(BUCKETS + 1, np.float16)
    weights[seen], weights[-1] = model.coef_[0], model.intercept_[0]
    return weights


def distinct_posts(path: str) -> list[dict[str, str]]:
    posts: dict[str, dict[str, str]] = {}
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for post in csv.DictReader(file):
            post["text"] = re.sub(r"^(RT @\w+:? )+", "", html.unescape(post["text"]))
            posts.setdefault(re.sub(r"http\S+|@\w+|\W", "", post["text"].lower()), post)
    return list(posts.values())


def main(path: str) -> None:
    posts = distinct_posts(path)
    rows = features(tokenise([post["text"] for post in posts]))
    source, kind, worth, event = (
        np.array([post[column] for post in posts]) for column in ("source", "type", "informativeness", "event")
    )
    informative, empty = worth == "Related and informative", worth == "Related - but not informative"
    sympathy, hard_news = kind == "Sympathy and support", informative & np.isin(kind, HARD_NEWS)
    # The crowd's labels are noisy, so only posts on which two of its labels agree teach mood.
    report = hard_news | informative & ~sympathy & np.isin(source, ["Media", "Government"])
    moody = empty & (sympathy | (source != "Media")) | sympathy & (source == "Outsiders")
    tasks = {"neutral": (report, moody), "urgent": (hard_news, ~np.isin(kind, HARD_NEWS))}

    fold = np.unique(event, return_inverse=True)[1] % FOLDS
    for name, (yes, no) in tasks.items():
        said_yes = np.zeros(len(posts), bool)
        for held_out in (fold == n for n in range(FOLDS)):
            weights = fit(rows, yes & ~held_out, no & ~held_out).astype(float)
            said_yes[held_out] = logistic(rows[held_out] @ weights[:-1] + weights[-1]) >= 0.5
        print(f"{name}: {said_yes[hard_news].mean():.1%} of hard news, {said_yes[sympathy].mean():.1%} of sympathy")
    np.savez_compressed(WEIGHTS, allow_pickle=False, **{name: fit(rows, *task) for name, task in tasks.items()})


if __name__ == "__main__":
    main(sys.argv[1])

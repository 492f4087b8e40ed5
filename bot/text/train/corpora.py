"""The public sets whose licences let weights ship. docs/scores.md credits them."""

import csv
import gzip
import html
import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from bot.arrays import Column
from bot.text.features import Features, features
from bot.text.tokens import Tokens, tokenise

REQUEST_LABELS = Path(__file__).with_name("requests.csv")  # model-labelled posts of CrisisLex


class Corpus:
    """Texts with their labels. `corpus["name"]` is a column, in lower case."""

    def __init__(self, rows: Sequence[dict[str, str]], text: str = "text") -> None:
        self.rows, self.texts = rows, [re.sub(r"^(RT @\w+:? )+", "", html.unescape(row[text])) for row in rows]

    def __getitem__(self, column: str) -> Column:
        return np.char.lower([row.get(column, "") for row in self.rows])

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.texts)

    @cached_property
    def features(self) -> Features:
        return features(self.tokens)


def table(path: Path) -> list[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def crisislex(data: Path) -> Corpus:
    """T26 and T6, each text once, with the column `request` where a post was read for it."""
    both = Corpus([*table(data / "crisislex/t26.csv.gz"), *table(data / "crisislex/t6.csv.gz")])
    labels = {row["post_id"]: row["label"] for row in table(REQUEST_LABELS)}
    posts: dict[str, dict[str, str]] = {}
    for row, text in zip(both.rows, both.texts, strict=True):
        post = posts.setdefault(re.sub(r"http\S+|@\w+|\W", "", text.lower()), row)
        if row["post_id"] in labels:
            post["request"] = labels[row["post_id"]]
    return Corpus(list(posts.values()))


def messages(data: Path) -> Corpus:
    return Corpus(table(data / "requests/messages.csv.gz"), "message")


def thai(data: Path, part: str) -> Corpus:
    with gzip.open(data / f"thai/{part}.jsonl.gz", "rt", encoding="utf-8") as file:
        return Corpus([json.loads(line) for line in file], "texts")

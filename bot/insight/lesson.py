"""Training one model on an operator's labels, and judging the result."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot import lists
from bot.arrays import Flags, Floats, logistic, number
from bot.insight.complaints import complaint_odds
from bot.text.classifiers import Classifiers
from bot.text.features import Features
from bot.text.linear import Model, Recipe, fit, recurring
from bot.text.tokens import tokenise
from store.labels import TASKS, Labelled

MIN_LABELS, MIN_EACH, FOLDS = 10, 3, 5
LABEL_WEIGHT = 5
SURE = 1.5  # log-odds
RECIPE = Recipe(4, signs=0.1, rarity=0, balance=0, intercept=False)
_STANDS_FOR = {"neutral": ("announcement", "sentiment"), "complaint": ("complaint", "no-complaint")}


class Outcome(NamedTuple):
    model: str
    labels: int
    f1_before: float | None  # on labels that the model had not seen
    f1_after: float | None
    kept: bool
    reason: str


class Lesson:
    """One model's labels. What is learned is added to the shipped model, which stands for its own training data."""

    def __init__(self, name: str, labelled: Sequence[Labelled], anchors: Sequence[str]) -> None:
        self.name, self.labelled = name, labelled
        self.reader = Classifiers({}, lists.added("clues"), [name])
        # A marked clue is one more example, with nothing beside it to take the credit.
        examples = [(n, text) for n, each in enumerate(labelled) for text in (each.post.words, each.clue) if text]
        self.owner = np.array([n for n, _ in examples], int)
        self.seen, self.start = self._shipped([text for _, text in examples])
        self.truth = np.array([each.label == name for each in labelled])
        self.anchors, self.anchor_start = self._shipped(anchors)

    def judge(self, last_learned: int) -> tuple[Outcome, Model | None]:
        count, yes = len(self.truth), int(self.truth.sum())
        if count < MIN_LABELS or min(yes, count - yes) < MIN_EACH:
            reason = f"It needs {MIN_LABELS} labels, with {MIN_EACH} that are {self.name} and {MIN_EACH} that are not."
            return Outcome(self.name, count, None, None, False, reason), None
        every = np.ones(count, bool)
        # The model in use has seen its own labels, so it too is trained again without each fold.
        earlier = np.array([each.number <= last_learned for each in self.labelled])
        before, after = max(self._held_out_f1(~every), self._held_out_f1(earlier)), self._held_out_f1(every)
        model = self._fit(every)
        if after < before:
            reason = "It is worse on labels that it had not seen. Check the labels, or give more."
        elif case := self._forgotten(model):
            reason = f'It misreads a plain case: "{case}". Check the labels.'
        else:
            return Outcome(self.name, count, before, after, True, "It is no worse."), model
        return Outcome(self.name, count, before, after, False, reason), None

    def _fit(self, chosen: Flags) -> Model:
        """The event's other posts keep the shipped model's answers, and weigh as much in all as the labels do."""
        used = chosen[self.owner]
        truth = np.append(self.truth[self.owner[used]], logistic(self.anchor_start))
        steady = min(1, LABEL_WEIGHT * used.sum() / max(len(self.anchors), 1))
        weight = np.repeat([LABEL_WEIGHT, steady], [used.sum(), len(self.anchors)])
        start, seen = np.append(self.start[used], self.anchor_start), self.seen[used] + self.anchors
        buckets = np.union1d(recurring(self.seen[used], least=1), recurring(self.anchors))
        return fit(seen, truth, RECIPE, weight=weight, start=start, buckets=buckets)

    def _held_out_f1(self, chosen: Flags) -> float:
        """Posts with the same words share a fold, and each label's posts are dealt round the folds."""
        text, first = number(np.array([hash(each.post.words) for each in self.labelled]))
        fold = np.argsort(np.argsort(self.truth[first], kind="stable"))[text] % FOLDS
        log_odds = self.start.copy()
        for held in (fold == n for n in range(FOLDS)):
            if (chosen & ~held).any():
                log_odds[held[self.owner]] += self._fit(chosen & ~held).log_odds(self.seen[held[self.owner]])
        owners, whole = np.unique(self.owner, return_index=True)
        said, truth = log_odds[whole] >= 0, self.truth[owners]
        return round(2 * int((said & truth).sum()) / max(int(said.sum() + truth.sum()), 1), 3)

    def _forgotten(self, model: Model) -> str | None:
        """A plain case that the shipped model is sure of and this one gets wrong, as after labels given backwards."""
        cases = tomllib.loads(Path(__file__).with_name("plain_cases.toml").read_text("utf-8"))
        # An intent's model is not asked about texts that an earlier intent has taken.
        kinds = _STANDS_FOR.get(self.name) or TASKS["intent"][TASKS["intent"].index(self.name) :]
        texts, truth = zip(*((text, kind == kinds[0]) for kind in kinds for text in cases[kind]), strict=True)
        seen, start = self._shipped(texts)
        lost = (np.where(truth, start, -start) >= SURE) & ((start + model.log_odds(seen) >= 0) != truth)
        return texts[lost.argmax()] if lost.any() else None

    def _shipped(self, texts: Sequence[str]) -> tuple[Features, Floats]:
        seen, log_odds = read(self.reader, texts)
        return seen, log_odds[self.name]


def read(reader: Classifiers, texts: Sequence[str]) -> tuple[Features, dict[str, Floats]]:
    log_odds = reader.log_odds(seen := reader.features(tokens := tokenise(texts)))
    if "complaint" in log_odds:
        log_odds["complaint"] = complaint_odds(log_odds, tokens)
    return seen, log_odds

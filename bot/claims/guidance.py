"""What the operator has taught, labelled and restored, applied to posts as they are read."""

from collections.abc import Iterable

import numpy as np

from bot import lists
from bot.arrays import among, find, pair
from bot.table import Table
from bot.text.classifiers import EVERY_TEXT, Classifiers, as_shipped
from bot.text.intent import INTENTS, REQUEST
from bot.text.linear import Model, unpack
from store import flags, labels
from store.database import Database


def taught(db: Database, event: int) -> dict[str, Model]:
    return {name: model for packed in labels.models(db, event) for name, model in unpack(packed).items()}


def classifiers(db: Database, event: int, names: Iterable[str] = EVERY_TEXT) -> Classifiers:
    models, clues = taught(db, event), lists.added("clues")
    return Classifiers(models, clues, names) if models or clues or names != EVERY_TEXT else as_shipped()


class Guidance:
    """A window's view of the operator's decisions, which may change between any two ticks."""

    def __init__(self, event: int) -> None:
        self._event, self._clues = event, lists.added("clues")
        self._models: list[int] = []
        self.classifiers = Classifiers({}, self._clues) if self._clues else as_shipped()

    def refresh(self, db: Database) -> bool:
        """Takes up newly trained models, and says whether there were any."""
        before, self._models = self._models, labels.model_ids(db, self._event)
        if before != self._models:
            self.classifiers = Classifiers(taught(db, self._event), self._clues)
        return before != self._models

    def apply(self, db: Database, posts: Table) -> None:
        """Settles which of the window's posts are calls for help and which are set aside. Reposts follow originals."""
        labelled = labels.intents(db, self._event)
        place = find(np.array([seq for seq, _ in labelled], int), posts["seq"])
        given = np.array([INTENTS.index(label) for _, label in labelled], int)[place >= 0]
        label = find(posts["id_key"], posts["id_key"][place[place >= 0]])
        posts["intent"] = np.where(label >= 0, np.append(given, 0)[label], posts["intent"])
        posts["calls"] = posts["intent"] == REQUEST

        restored = among(posts["seq"], np.array(flags.restored(db, self._event), int))
        restored = among(posts["text_key"], posts["text_key"][restored])
        # Or it would be off topic instead.
        posts["emergency"] = np.maximum(posts["emergency"], restored * np.float32(0.5))
        posts["figurative"] = posts["figurative"] & ~restored & ~posts["calls"]
        posts["text_key"] = pair(posts["text_key"], 2 * posts["calls"] + posts["figurative"])

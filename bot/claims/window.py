"""The recent posts. Each post is fetched once, and each distinct text is read once."""

from collections.abc import Collection, Iterator

import numpy as np

from bot import cores
from bot.arrays import Ints, among, find, pair
from bot.claims import facts
from bot.claims.guidance import Guidance
from bot.settings import Settings
from bot.table import Table
from store import posts as stored
from store.database import Database
from store.posts import BATCH, END_OF_TIME

MIN_POSTS = 500  # the window stretches back until it has this many
ALL_TIME = -END_OF_TIME
MANY_POSTS = 80_000  # new ones, from which other processes repay their start


class Window:
    """What it holds depends on the store and the time, and never on earlier ticks."""

    def __init__(self, event: int, settings: Settings, *, live: bool) -> None:
        self.event, self.settings, self.live = event, settings, live
        self.start = ALL_TIME
        self._guidance = Guidance(event)
        self._forget()

    def slide(
        self, db: Database, end: int, pinned: Collection[int], told: Collection[int], own: Collection[str]
    ) -> Table:
        """The posts before `end`, in order, with the columns of facts.py.

        The `pinned` posts stay whatever their age, so that what was told or judged outlives the window.
        Those that readers were `told` stay even if they are now muted, or no correction could follow.
        `own` are the ids of the posts that we published.
        """
        if not self.settings.once:
            self.start = min(
                end - self.settings.window, stored.nth_latest_time(db, self.event, MIN_POSTS, end, live=self.live)
            )
        recent = np.fromstring(stored.seqs_between(db, self.event, self.start, end, live=self.live), int, sep=",")
        older = np.sort(np.fromiter(pinned, int))
        if self._guidance.refresh(db):  # new models read every text again
            self._forget()
        self._hold(db, np.concatenate([older[~among(older, recent)], recent]), own)

        held, text = self._posts, find(self._posts["words_key"], self._texts["words_key"])
        admitted = held["admitted"] & ~self._texts["excluded"][text] | among(held["seq"], np.fromiter(told, int))
        posts = held | self._texts.take(text)
        if not admitted.all():
            posts = posts.take(np.flatnonzero(admitted))
        facts.in_context(posts, self.settings)
        self._guidance.apply(db, posts)
        return posts

    def _forget(self) -> None:
        self._reader = facts.TextReader(self.settings, self._guidance.classifiers)
        self._posts = facts.of_posts([], [], self.settings, ()) | Table.of({"seq": int})
        self._texts = self._reader([]) | Table.of({"words_key": int, "text_key": int})

    def _hold(self, db: Database, wanted: Ints, own: Collection[str]) -> None:
        """Lets go of the posts that are not wanted, and takes in those that are new."""
        place = find(wanted, self._posts["seq"])
        if len(place) == len(self._posts) and (place >= 0).all():
            return
        new_posts, new_texts = self._read(db, wanted[place < 0], own)
        posts = Table.join([self._posts.take(np.sort(place[place >= 0])), *new_posts])
        new_posts.clear()  # or a million posts would be held three times
        used = among(self._texts["words_key"], posts["words_key"])
        texts = Table.join([self._texts.take(np.flatnonzero(used)), *new_texts])
        order = _in_order(posts)
        self._posts, self._texts = posts if (np.diff(order) > 0).all() else posts.take(order).copied(), texts

    def _read(self, db: Database, seqs: Ints, own: Collection[str]) -> tuple[list[Table], list[Table]]:
        """The new posts and the new texts, in batches."""
        posts, words_keys = [], []
        seen = set(self._texts["words_key"].tolist())

        def unread() -> Iterator[list[str]]:
            for start in range(0, len(seqs), BATCH):
                batch = stored.get(db, (chosen := seqs[start : start + BATCH]).tolist())
                words = [post.words for post in batch]
                posts.append(facts.of_posts(batch, words, self.settings, own) | Table({"seq": chosen}))
                new = [text for text in dict.fromkeys(words) if hash(text) not in seen]
                seen.update(map(hash, new))
                words_keys.append(facts.keys(new))
                yield new

        in_parallel = len(seqs) >= MANY_POSTS and cores.available() > 1
        texts = cores.in_processes(self._reader, unread()) if in_parallel else list(map(self._reader, unread()))
        for batch, keys in zip(texts, words_keys, strict=True):
            # Texts with one key say the same in the same order, whatever their links, mentions and filler.
            said = pair(facts.keys(batch["tokens"]), batch["subject"])
            batch["words_key"], batch["text_key"] = keys, pair(said, pair(batch["place"], batch["opens"]))
        return posts, texts


def _in_order(posts: Table) -> Ints:
    """By time, and then by id. Only the posts that share their second with a misplaced one need the slow sort."""
    order = np.argsort(posts["at"], kind="stable")
    at, within = posts["at"][order], posts["order"][order]
    mixed = np.flatnonzero(among(at, at[1:][(at[1:] == at[:-1]) & (within[1:] < within[:-1])]))
    order[mixed] = order[mixed][np.lexsort((within[mixed], at[mixed]))]
    return order

"""The queue of calls for help and open questions: one entry a claim."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.insight.lookup import find_claim
from bot.text.plain import wording
from store import claims, flags
from store.database import Database, writing
from store.errors import CalmwireError
from store.events import Event
from store.flags import Asking, State
from store.posts import Post

LABELLED_SCORE = 5.0  # that of a plain call, for one that only a person saw
AGEING, HALF_AGED_S = 1.5, 12 * 3600  # the most that age takes off a score, and when it has taken half
DISTINCTIVE = 10  # words from which the same text by another source is a copy, and not another person in need


@dataclass(frozen=True)
class Entry:
    claim: int
    intent: str
    state: State
    score: float
    pressing: list[Asking]  # the most pressing first; of an open entry, those that are open
    posts: list[Asking]  # all, in time order

    @cached_property
    def calls(self) -> list[Post]:
        """The distinct ones among the pressing posts. Few entries are ever shown, so it waits to be asked."""
        origins = {_origin(each.post): each.post for each in reversed(self.pressing)}
        distinct: dict[object, Post] = {}
        for post in (origins[_origin(each.post)] for each in self.pressing):
            words = wording(post.words) if len(origins) > 1 else ()
            distinct.setdefault(words if len(words) >= DISTINCTIVE else (words, post.writer), post)
        return list(distinct.values())

    @property
    def sources(self) -> int:
        return len({each.post.writer for each in self.posts})


def queue(db: Database, event: Event, questions: int = -1) -> list[Entry]:
    """Open entries first, and calls before questions; then by score, less a little for age.

    A large event has questions by the ten thousand, so a caller may ask for only so many of the latest.
    """
    by_claim: dict[int, list[Asking]] = {}
    home: dict[str, int] = {}
    for each in (asking := flags.asking(db, event.id, LABELLED_SCORE, questions)):
        # A repost that comes after its original has left the window still belongs to that entry.
        by_claim.setdefault(home.setdefault(_origin(each.post), each.claim), []).append(each)
    marks = _Marks([each for each in asking if each.mark])
    entries = [_entry(claim, posts, marks, event.analysed_at or 0) for claim, posts in by_claim.items()]
    return sorted(entries, key=lambda e: (e.state != State.OPEN, e.intent != "request", -e.score, e.claim))


def mark(db: Database, event: Event, states: Sequence[tuple[int, State]]) -> list[Entry]:
    """Sets the state of the posts that each claim's entry has now, and returns those entries."""
    with writing(db):
        entries = queue(db, event)
        by_claim = {each.claim: entry for entry in entries for each in entry.posts} | {e.claim: e for e in entries}
        marked = []
        for claim_id, state in states:
            if not (entry := by_claim.get(find_claim(db, event, claim_id).claim.id)):
                raise CalmwireError(f"Claim {claim_id} is not in the queue. `calmwire requests` lists the ids.")
            flags.set_state(db, event.id, [each.seq for each in entry.posts], state)
            marked.append(replace(entry, state=state))
    return marked


def mark_as_seen(db: Database, event: Event, entry: Entry, state: State) -> None:
    """Only the posts that a person had before them, so that a call which has just come stays open."""
    with writing(db):
        stored = claims.holding(db, event.id, [each.seq for each in entry.posts])
        flags.set_state(db, event.id, list(stored), state)


class _Marks:
    """A mark covers reposts and copies of its post. Anything else, even its writer asking again, is a new call."""

    def __init__(self, marked: Sequence[Asking]) -> None:
        self._by_origin = {_origin(each.post): each for each in marked}
        self._by_wording = {wording(each.post.words): each for each in marked}
        self._writers = {(wording(each.post.words), each.post.writer) for each in marked}

    def state(self, each: Asking) -> State:
        post = each.post
        marked = each if each.mark else self._by_origin.get(_origin(post))
        if not marked and self._by_wording and len(words := wording(post.words)) >= DISTINCTIVE:
            asks_again = (words, post.writer) in self._writers and not post.original_source
            marked = None if asks_again else self._by_wording.get(words)
        return State(marked.mark) if marked and marked.mark else State.OPEN


def _entry(claim: int, posts: list[Asking], marks: _Marks, now: int) -> Entry:
    states = [marks.state(each) for each in posts]
    state = State.OPEN if State.OPEN in states else states[-1]
    live = [each for each, its in zip(posts, states, strict=True) if its == state]
    live.sort(key=lambda each: (each.intent != "request", bool(each.post.original_source), -each.score))
    age = max(0, now - max(each.post.written_at for each in live))
    score = max(each.score for each in live if each.intent == live[0].intent) - AGEING * age / (age + HALF_AGED_S)
    if live[0].intent == "question":
        score += math.log(len({each.post.writer for each in live})) / 2  # what many ask is worth answering in public
    return Entry(claim, live[0].intent, state, round(score, 2), live, posts)


def _origin(post: Post) -> str:
    return post.original_id or post.id

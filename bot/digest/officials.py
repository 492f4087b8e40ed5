"""Officials' notices. One post is enough, and a warning does not wait for the next digest."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from bot.arrays import number
from bot.claims.ranking import notices
from bot.digest.desk import Desk
from bot.digest.wording import outgoing
from bot.text.details import Changes
from bot.text.words import FILLER, NEGATIONS, WARNINGS
from store.changes import Why
from store.items import Item

# When a notice was issued is no part of what it says, but a deadline is.
_CLOCK = r"\d{1,2}(?::?\d\d)? ?[ap]\.?m\b|\d\d?:\d\d"
_TIME = re.compile(rf"(?:^|\(|\b(?:as of|updated?(?: at)?:?) )(?:{_CLOCK})|\[link]", re.IGNORECASE)
_WORD = re.compile(r"\d+|[^\W\d]+")
_REMINDER = re.compile(r"\b(?:reminder|remains?|still)\b", re.IGNORECASE)
_TURNING = frozenset(f"{NEGATIONS} {WARNINGS} t open safe unsafe".split())
_FILLER = frozenset(FILLER.split())


def tell(desk: Desk, since: int, *, digest: bool) -> Iterator[Item]:
    """Warnings come first, and in the order in which they were given."""
    posts, claim = desk.analysis.posts, desk.analysis.grouping.claim
    told = np.isin(posts["id_key"], posts["id_key"][np.isin(posts["seq"], [item.post for item in desk.told])])
    urgent = posts["warns"] | posts["instructs"] | (posts["changes"] == Changes.FREELY)
    due = np.flatnonzero(notices(posts) & (posts["written_at"] >= since) & (urgent | digest) & ~told)
    due = due[number(posts["id_key"][due])[1]]  # reposts are the same notice
    for place in due[np.argsort(~urgent[due], kind="stable")].tolist():
        seq, own = int(posts["seq"][place]), desk.claim(claim[place])
        if own.fallen:
            continue
        earlier = [item for item in desk.told if desk.place_of(item) == claim[place] or item.claim == own.id]
        post, is_state = desk.post(seq), posts["changes"][place] == Changes.FREELY
        compared = earlier if is_state else [item for item in desk.told if item.at >= since]
        quoted = [desk.post(item.post) for item in compared if item.post and item.outcome != Why.DELETED]
        before = [other.words for other in quoted if desk.settings.is_official(other)]
        if not (
            _reminds(post.words, before) if is_state and _REMINDER.search(post.words) else _repeats(post.words, before)
        ):
            # It follows what readers have had. Where they have had nothing yet, it is news in its own right.
            seen = [item for item in desk.told if item.seen and earlier and item.claim == earlier[-1].claim]
            yield desk.tell(claim[place], seq, "update", seen[-1]) if seen else desk.tell(claim[place], seq)


def _repeats(notice: str, before: list[str]) -> bool:
    """Whether the last notice on the matter said it all. One new word may be another town, or turn the sense round."""
    words = set(map(str.lower, _words(notice)))
    earlier = (set(map(str.lower, _words(text))) for text in reversed(before))
    last = next((known for known in earlier if known & words or not words), None)
    return last is not None and words <= last and not _TURNING.intersection(last - words)


def _reminds(notice: str, before: list[str]) -> bool:
    """Whether a notice says only that a state goes on. Its sentence that does so may have other plain words."""
    known = {word.lower() for text in before for word in _words(text)}
    for sentence in re.split(r"(?<=[.!;]) (?=[A-Z])", notice):
        new = [word for word in _words(sentence) if word.lower() not in known]
        if new and not (_REMINDER.search(sentence) and all(w.islower() and w not in _TURNING for w in new)):
            return False
    return bool(before)


@lru_cache(maxsize=4096)
def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(_TIME.sub("", outgoing(text))) if word.lower() not in _FILLER]

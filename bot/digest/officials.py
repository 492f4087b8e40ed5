"""Officials' notices. One post is enough, and a warning does not wait for the next digest."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from bot.arrays import number
from bot.claims.ranking import notices
from bot.digest.desk import Desk
from bot.digest.wording import is_official, outgoing
from bot.text.details import Changes
from bot.text.words import FILLER, NEGATIONS, WARNINGS
from store.items import Item
from store.posts import Post

NEW_WORDS = 0.2  # the share from which a notice is more than a repeat
_TIME = re.compile(r"\d+(?::\d\d)? ?[ap]\.?m\b|\d+:\d\d|#\w+|\[link]", re.IGNORECASE)
_WORD = re.compile(r"\d+|[^\W\d]+")
_REMINDER = re.compile(r"\b(?:reminder|remains?|still)\b(?!.*\b(?:extended|expanded|also|now)\b)", re.IGNORECASE)
_TURNING = frozenset(f"{NEGATIONS} {WARNINGS} t open safe unsafe".split())
_FILLER = frozenset(FILLER.split())


def tell(desk: Desk, since: int, *, digest: bool) -> Iterator[Item]:
    """Warnings come first, and in the order in which they were given."""
    posts, claim = desk.analysis.posts, desk.analysis.grouping.claim
    told = np.isin(posts["id_key"], posts["id_key"][np.isin(posts["seq"], [item.post for item in desk.told])])
    urgent = posts["warns"] | (posts["changes"] == Changes.FREELY)
    due = np.flatnonzero(notices(posts) & (posts["written_at"] >= since) & (urgent | digest) & ~told)
    due = due[number(posts["id_key"][due])[1]]  # reposts are the same notice
    for place in due[np.argsort(~urgent[due], kind="stable")].tolist():
        seq, own = int(posts["seq"][place]), desk.claim(claim[place])
        if own.fallen:
            continue
        earlier = [item for item in desk.told if desk.place_of(item) == claim[place] or item.claim == own.id]
        is_state = posts["changes"][place] == Changes.FREELY
        # A state that has come back is news in the very words that it had before.
        compared = earlier if is_state else [item for item in desk.told if item.at >= since]
        if not any(_repeats(desk, desk.post(seq), desk.post(item.post), is_state) for item in compared):
            # It follows what readers have had. Where they have had nothing yet, it is news in its own right.
            seen = [item for item in desk.told if item.seen and earlier and item.claim == earlier[-1].claim]
            yield desk.tell(claim[place], seq, "update", seen[-1]) if seen else desk.tell(claim[place], seq)


def _repeats(desk: Desk, notice: Post, told: Post, same_state: bool) -> bool:
    """Whether an official's post that was told says all that the notice does."""
    if not is_official(told, desk.settings):
        return False
    if same_state and _REMINDER.search(notice.words):
        return True
    known, words = {word.lower() for word in _words(told.words)}, _words(notice.words)
    new = [word for word in words if word.lower() not in known]
    # One new name or number may be another town, and one word more or less may turn the sense round.
    turned = _TURNING.intersection(known ^ {word.lower() for word in words})
    return len(new) < NEW_WORDS * max(len(words), 1) and all(word.islower() for word in new) and not turned


@lru_cache(maxsize=4096)
def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(_TIME.sub("", outgoing(text))) if word.lower() not in _FILLER]

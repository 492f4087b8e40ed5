"""Keeps posts apart when a file's ids cannot: they are missing, rounded, or only number its rows."""

from collections import Counter
from hashlib import blake2b

from bot.archives.cells import REPOST
from store import imports
from store.database import Database
from store.posts import Post

EXACT_DIGITS = 15  # a spreadsheet keeps no more
REMEMBERED = 20_000  # rows among which equal ones are told apart, which bounds memory


def may_repeat(post_id: str) -> bool:
    """Whether two posts could well share the id: it is too short to be a platform's."""
    return len(post_id) <= EXACT_DIGITS


def zeroed(number: str) -> bool:
    return number.endswith("000") and len(number) > EXACT_DIGITS >= len(number.rstrip("0"))


class Maker:
    """Ids for the posts of one file that have none."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def of(self, source_id: str, at: int, text: str) -> str:
        """Without both a writer and a time, two equal rows may be two posts."""
        made = _made(source_id, at, text)
        if source_id and at:
            return made
        if len(self._seen) > REMEMBERED:
            self._seen.clear()
        self._seen[made] += 1
        return made if self._seen[made] == 1 else f"{made}-{self._seen[made]}"


def clashing(db: Database, event: int, batch: list[Post]) -> list[Post]:
    """Of posts that were just stored, those that were taken for duplicates and are not, under ids of their own."""
    stored, found = imports.sources_and_texts(db, event, [post.id for post in batch]), []
    for post in batch:
        source_id, source, text = stored.get(post.id) or (post.source_id, post.source, post.text)
        by_another = source_id != post.source_id and source.lower() != post.source.lower()
        reworded = text != post.text and _words(text) != _words(post.text)
        differences = by_another and bool(source_id and post.source_id), reworded
        # Tools differ in how they give the same post, so a platform's id is doubted only if nothing agrees.
        if any(differences) if may_repeat(post.id) else all(differences):
            found.append(post._replace(id=_made(post.id, post.source_id, post.text)))
    return found


def _made(*facts: object) -> str:
    """The same for the same post in any file, and never like a platform's."""
    return "row-" + blake2b("\0".join(map(str, facts)).encode(), digest_size=8).hexdigest()


def _words(text: str) -> list[str]:
    return REPOST.sub("", text, count=1).split()

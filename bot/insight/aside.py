"""The posts that were set aside as figurative, and bringing them back."""

from collections.abc import Sequence

from bot.text.figurative import reasons
from store import flags, posts
from store.database import Database, writing
from store.errors import CalmwireError
from store.events import Event
from store.posts import Choice, Post


def listed(db: Database, event: Event, choice: Choice) -> dict[Post, str]:
    """Each of the chosen posts with its reason, newest first."""
    found = list(posts.newest(db, event.id, choice, [seq for seq, _ in flags.set_aside(db, event.id)]))
    return dict(zip(found, reasons([post.words for post in found]), strict=True))


def restore(db: Database, event: Event, post_ids: Sequence[str]) -> int:
    """Restores the posts and any with the same words, and says how many those were."""
    with writing(db):
        aside = flags.set_aside(db, event.id)
        words = {post.id: post.words for _, post in aside}
        if strangers := [post_id for post_id in post_ids if post_id not in words]:
            raise CalmwireError(f"Post {strangers[0]} is not set aside. `calmwire posts --set-aside` lists the ids.")
        chosen = {words[post_id] for post_id in post_ids}
        flags.restore(db, event.id, seqs := [seq for seq, post in aside if post.words in chosen])
    return len(seqs)

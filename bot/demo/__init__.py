"""A built-in, fictional event."""

from datetime import datetime
from pathlib import Path

from bot.replay import refuse_if_live
from bot.settings import Settings
from store import events, posts
from store.database import Database, writing
from store.errors import CalmwireError
from store.posts import Post

SETTINGS = Settings(keywords=("#MillbrookFlood",), official=("demo_county",))
NEWSROOMS = ("demo_gazette", "demo_radio")
DATE = "2026-04-01"
PREFIX = "demo-"


def store(db: Database, name: str) -> None:
    refuse_if_live(db, name, SETTINGS)
    event = events.find(db, name)
    if event and not all(post.id.startswith(PREFIX) for post in posts.latest(db, event.id, None)):
        raise CalmwireError(f"The event {name!r} holds real posts. Give the demo another name, with --event.")
    with writing(db):
        event = events.use(db, name)
        posts.clear(db, event.id)  # another version's script gives the same ids to other posts
        posts.add(db, event.id, _posts())


def _posts() -> list[Post]:
    script = Path(__file__).with_name("flood.txt").read_text(encoding="utf-8")
    written: list[Post] = []
    for line in (line for line in script.splitlines() if not line.startswith("#")):
        time, source, text = line.split(" | ")
        at = int(datetime.fromisoformat(f"{DATE}T{time}Z").timestamp())
        post = Post(f"{PREFIX}{len(written) + 1}", at, source, source, text, newsroom=source in NEWSROOMS)
        if text.startswith(("@", "RT @")):
            name = text.partition("@")[2].split()[0]
            other = next(p for p in reversed(written) if p.source == name and not p.original_source)
            post = post._replace(reply_to=other.id) if text[0] == "@" else _repost(post, other)
        written.append(post)
    return written


def _repost(post: Post, original: Post) -> Post:
    return post._replace(
        text=f"{post.text}: {original.text}",
        newsroom=original.newsroom,
        original_id=original.id,
        original_source_id=original.source_id,
        original_source=original.source,
        original_at=original.at,
    )

"""Pieces that several views are made of."""

from datetime import tzinfo

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from bot.platforms.links import link_to
from cli.output import clock, text
from store.events import Event
from store.posts import Post


def section(title: str, lines: list[Text]) -> list[RenderableType]:
    indented = [Padding(line, (0, 0, 0, 2), expand=False) for line in lines]
    return [Text.assemble("\n", text(title, "bold")), *indented] if lines else []


def quoted(post: Post, zone: tzinfo) -> Text:
    who = text(f"{clock(post.written_at, zone)} @{post.writer}", "dim")
    link = link_to(post)
    # A link that does not end in the post's id would leave nothing to give `verdict split`.
    where = [text(link, f"dim link {link}")] if link else []
    where += [] if link and link.endswith(post.id) else [text(f"(post {post.id})", "dim")]
    return Text(" ").join([who, text(post.words), *where])


def verdict_done(event: Event) -> str:
    return "Recorded. The daemon applies it at its next poll." if event.live else "Done. The claims now show it."


def taken_up(message: str, event: Event) -> str:
    """For a change to how posts are read."""
    return f"{message} The daemon follows at its next poll." if event.live else message

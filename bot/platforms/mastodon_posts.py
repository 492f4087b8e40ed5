"""Mastodon's statuses to posts."""

from urllib.parse import urlsplit

from msgspec import Struct

from bot.platforms.fields import from_html, seconds
from bot.platforms.newsroom import is_newsroom
from store.posts import Post


class Account(Struct, gc=False):
    id: int | str = ""
    acct: str = ""
    url: str | None = None
    display_name: str | None = None
    note: str | None = None
    followers_count: int | None = None
    created_at: str | None = None


class Status(Struct, gc=False):
    id: int | str
    uri: str | None = None
    created_at: str | None = None
    edited_at: str | None = None
    content: str | None = None
    spoiler_text: str | None = None
    visibility: str | None = None
    in_reply_to_id: int | str | None = None
    account: Account | None = None
    reblog: "Status | None" = None


def from_status(status: Status, domain: str | None = None) -> Post:
    """`domain` is that of the server which gave it. Raises ValueError if it lacks what a post needs."""
    shown = status.reblog or status
    if (at := seconds(status.created_at)) is None:
        raise ValueError("it has no time")
    if shown.content is None:
        raise ValueError("it has no text")
    text, link = from_html(shown.content)
    text = "\n".join(filter(None, [shown.spoiler_text, text]))
    source, writer = _name(status.account, domain), shown.account or Account()
    post = Post(
        str(status.id), at, source.lower(), source or "unknown", text,
        reply_to=str(status.in_reply_to_id) if status.in_reply_to_id else None,
        link=link,
        newsroom=is_newsroom(writer.display_name or "", from_html(writer.note or "")[0], writer.followers_count or 0),
        joined=seconds(writer.created_at),
        platform="mastodon",
        uri=status.uri,
        version=status.edited_at,
        public=shown.visibility not in ("private", "direct"),
    )  # fmt: skip
    if not status.reblog:
        return post
    name = _name(writer, domain) or "unknown"
    return post._replace(
        text=f"RT @{name}: {text}",
        original_id=str(shown.id),
        original_source_id=name.lower(),
        original_source=name,
        original_at=seconds(shown.created_at),
    )


def _name(account: Account | None, domain: str | None) -> str:
    """Always user@domain. A server leaves the domain off its own accounts, which could then pass for X's."""
    if not account or not account.acct:
        return ""
    if "@" in account.acct:
        return account.acct
    return f"{account.acct}@{domain or urlsplit(account.url or '').hostname or 'mastodon'}"

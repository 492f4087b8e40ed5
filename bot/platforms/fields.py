"""Turning the fields of a platform's reply into those of a post."""

import re
from datetime import UTC, datetime
from html.parser import HTMLParser
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
_LONE_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def decode(document: bytes, shape: type[T]) -> T:
    """Raises ValueError if the JSON is broken or of another shape."""
    try:
        return msgspec.json.decode(document, type=shape, strict=False)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeError):
        mended = without_half_emoji(document.decode("utf-8-sig", errors="replace"))
        return msgspec.json.decode(mended, type=shape, strict=False)


def without_half_emoji(document: str) -> str:
    """A text cut in the middle of an emoji keeps half of it, which is no reason to lose the post."""
    if "\\ud" not in document and "\\uD" not in document:
        return document
    return _LONE_SURROGATE.sub(lambda match: match[1] or "\ufffd", document)


def seconds(stamp: str | None) -> int | None:
    """An ISO 8601 time, if it is one."""
    exact = microseconds(stamp)
    return None if exact is None else exact // 10**6


def microseconds(stamp: str | None) -> int | None:
    try:
        time = datetime.fromisoformat(stamp or "")
        return round((time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() * 1e6)
    except (ValueError, OverflowError):
        return None


def from_html(html: str) -> tuple[str, str | None]:
    """The text, and the first link that is no mention or hashtag."""
    page = _Page()
    page.feed(html)
    page.close()
    return re.sub(r"\s*\n\s*", "\n", "".join(page.pieces)).strip(), page.link


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.link: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Any]]) -> None:
        given = dict(attrs)
        if tag == "a" and not self.link and not re.search("mention|tag", f"{given.get('class')} {given.get('rel')}"):
            self.link = given.get("href")
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("p", "br", "div", "li", "tr", "td", "blockquote", "pre", "h1", "h2", "h3", "h4"):
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not getattr(self, "cdata_elem", None):  # a script or a style
            self.pieces.append(data)

"""The entries of an RSS or Atom feed, and CAP alerts, whether bare, embedded or spread over an entry's fields."""

import calendar
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

import feedparser
from defusedxml.ElementTree import fromstring

from bot.platforms.fields import from_html, seconds

_CAP = "{urn:oasis:names:tc:emergency:cap:"
_SAYS_DRILL = r"this (?:\w+ )?is (?:only |just )?an? (?:test|drill|exercise)\b"
# "Test results" and "exercise caution" are no drills, and nor is "do not assume this is a drill".
_DRILL = re.compile(
    r"^\W*(?:test|exercise|drill)(?: (?:only|alert|message|test))*\s*(?:[:*\])–—]|- |$)|^\W*test (?:alert|message)\b"
    rf"|(?:^|[.!*:(\[–—-] ?){_SAYS_DRILL}|\brequired (?:weekly|monthly) test\b",
    re.IGNORECASE | re.MULTILINE,
)
_BLOG_FOOTER = re.compile(r"\s*The post .{1,300} (?:appeared first|first appeared) on .{1,100}$")
_EXCERPT = re.compile(r"(?:\[(?:…|\.\.\.)]|…|(?<![A-Z.])\.\.\.)\W*(?:(?:Read more|Continue reading).{0,200})?$")


class Entry(NamedTuple):
    id: str
    at: int | None
    source: str
    lines: list[str]  # the headline first
    link: str | None = None
    real: bool = True  # and not a test, an exercise, a receipt or a private message
    replaces: tuple[str, ...] = ()
    cancels: bool = False
    expires: int | None = None
    alert_link: str | None = None  # where the whole alert may be
    complete: bool = False  # it says for itself that it is an actual alert, and a new one
    caution: str | None = None  # why a person should see it first


def entries(document: bytes, content_type: str = "application/xml") -> list[Entry]:
    """Raises ValueError if it is neither a feed nor an alert."""
    if found := alerts(document):
        return found
    # Given bytes, feedparser would open a file of that name.
    feed = feedparser.parse(io.BytesIO(document), response_headers={"content-type": content_type})
    if not feed.get("version"):
        raise ValueError("it is not RSS, Atom or CAP")
    # It forgives a feed that was cut off, whose last entry may have lost a "not".
    if feed.bozo and not re.search(rb"</\s*(?:\w+:)?(?:rss|feed|RDF)\s*>", document[-2000:].replace(b"\0", b"")):
        raise ValueError("it is cut off")
    return [_entry(entry, _detail(feed.feed.get("title_detail"))) for entry in feed.entries]


def alerts(document: bytes) -> list[Entry]:
    with suppress(ParseError, ValueError, LookupError):
        found = (each for each in fromstring(document).iter() if each.tag.startswith(_CAP))
        return [_alert(alert) for alert in found if alert.tag.endswith("}alert")]
    return []


def _alert(alert: Element) -> Entry:
    infos = alert.findall("{*}info")
    info = next((info for info in infos if info.findtext("{*}language", "en").startswith("en")), [*infos, alert][0])

    def field(name: str) -> str:
        found = alert.findall(f"{{*}}{name}") or info.findall(f".//{{*}}{name}")
        return "; ".join(dict.fromkeys(" ".join((each.text or "").split()) for each in found))

    headline = field("headline") or field("event")
    plain = Entry(field("identifier"), None, field("sender"), [headline, field("description")], field("web") or None)
    return _with_cap(plain, field)


def _entry(entry: Any, source: str) -> Entry:
    def field(name: str) -> str:
        return " ".join(str(entry.get(f"cap_{name.lower()}", "")).split())

    title, link = _detail(entry.get("title_detail")), entry.get("link")
    body = _BLOG_FOOTER.sub("", max(map(_detail, [entry.get("summary_detail"), *entry.get("content", ())]), key=len))
    time = dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed")  # the second moves at any touch
    links = [(to.get("type", ""), to.get("href", "")) for to in entry.get("links", ())]
    alert_links = [
        href for kind, href in links if re.search(r"[/-](?:cap|alerting)", kind) or href.endswith((".cap", ".xml"))
    ]
    lines = [body] if body.startswith(title.rstrip(".… ")) else [title, body]
    plain = Entry(
        entry.get("id") or f"{link or ''} {title or body}".strip(),
        calendar.timegm(time) if time else None,
        source,
        lines,
        link,
    )
    return _with_cap(plain._replace(alert_link=next(iter(alert_links), link if field("msgType") else None)), field)


def _with_cap(entry: Entry, field: Callable[[str], str]) -> Entry:
    kind, status, scope = (field(name).lower() for name in ("msgType", "status", "scope"))
    headline, *rest = entry.lines
    area = f"Area: {field('areaDesc')}" if field("areaDesc") not in headline else ""
    lines = _distinct([headline, area, *rest, field("instruction"), field("note") * (kind == "cancel")])
    real = status in ("actual", "") and scope in ("public", "") and kind in ("alert", "update", "cancel", "")
    references = [each.split(",") for each in field("references").split()] * (kind in ("update", "cancel"))
    text = "\n".join(lines)
    doubts = {
        "an alert that may be a test": _DRILL.search(text) or re.search(_SAYS_DRILL, text, re.IGNORECASE),
        "an excerpt, which may have lost an instruction": rest and _EXCERPT.search(rest[-1][-300:]),
    }
    return entry._replace(
        id=field("identifier") or entry.id,
        at=seconds(field("sent")) or entry.at,
        source=field("senderName") or entry.source,
        lines=lines,
        real=real and bool(status or not _DRILL.search(text)),
        complete=bool(status) and kind == "alert",
        caution=next((reason for reason, found in doubts.items() if found), None),
        replaces=tuple(reference[1] for reference in references if len(reference) > 1),
        cancels=kind == "cancel",
        expires=seconds(field("expires")),
    )


def _detail(detail: Any) -> str:
    if not detail:
        return ""
    return from_html(detail.value)[0] if "html" in detail.type else " ".join(detail.value.split())


def _distinct(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, lines)))

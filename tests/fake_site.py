"""A loopback web site: it serves feeds, and takes webhooks for readers and for the operator."""

import html
from email.utils import formatdate
from zlib import crc32

from fake_server import CLOCK, FakeServer, stamp

CAP = "urn:oasis:names:tc:emergency:cap:1.2"


class FakeSite(FakeServer):
    def __init__(self):
        super().__init__()
        self.pages, self.items, self.messages, self.notices, self.unchanged = {}, [], [], [], 0
        self.feed, hook = f"{self.url}/feed", self.url.replace("http:", "json:")
        self.env = {"APPRISE_URLS": f"{hook}/post/fake-hook-key", "CALMWIRE_NOTIFY_URLS": f"{hook}/notice/fake-own-key"}

    def add(self, title, age=0, **fields):
        """Add an item to the RSS feed, and return the id of its post."""
        with self._lock:
            dated = {} if age is None else {"pubDate": formatdate(self.now() - age)}
            self.items.append({"guid": f"n{len(self.requests)}-{len(self.items)}", "title": title} | dated | fields)
            return f"{self.feed}#{self.items[-1]['guid']}"

    def route(self, method, path, headers):
        if method == "POST":
            route = path.split("/")[1]
            inbox = self.messages if route == "post" else self.notices
            return route, lambda params: (200, {"taken": inbox.append(params["message"]), "more": "." * 1000})
        return path[1:], lambda params: self._page(path, headers.get("If-None-Match"))

    def _page(self, path, known):
        items = "".join(f"<item>{elements(item)}</item>" for item in reversed(self.items))
        rss = f'<rss version="2.0"><channel><title>County Alerts</title>{items}</channel></rss>'
        if (page := ({"/feed": rss} | self.pages).get(path)) is None:
            return 404, "Not found"
        data = page if isinstance(page, bytes) else page.encode()
        self.unchanged += known == (tag := f'"{crc32(data)}"')
        return (304, b"") if known == tag else (200, data, {"ETag": tag, "Content-Type": "application/xml"})


def elements(fields, prefix=""):
    return "".join(f"<{prefix}{name}>{html.escape(text)}</{prefix}{name}>" for name, text in fields.items() if text)


def alert(identifier, headline="", replaces=(), info=None, **fields):
    sent = stamp(CLOCK.now(), "%Y-%m-%dT%H:%M:%S+00:00")
    head = {"identifier": identifier, "sender": "oem@county.test", "sent": sent, "status": "Actual", "scope": "Public"}
    head |= {"msgType": "Alert", "references": " ".join(f"oem@county.test,{each},{sent}" for each in replaces)} | fields
    body = elements({"senderName": "County OEM", "headline": headline} | (info or {}))
    area = "<area><areaDesc>Harbor district</areaDesc></area>"
    return f'<alert xmlns="{CAP}">{elements(head)}{f"<info>{body}{area}</info>" * bool(headline)}</alert>'


def atom(*entries):
    inner = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:cap="{CAP}"><title>County Alerts</title>{inner}</feed>'

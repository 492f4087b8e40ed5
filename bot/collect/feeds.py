"""Polls one RSS, Atom or CAP feed. An official's is taken whole, and any other where it has a keyword."""

import json
from urllib.parse import urljoin, urlsplit

from sqlite_utils import Database

from bot.calls import Server
from bot.collect.channel import Channel, Collector, Context
from bot.collect.feed_entries import Entry, alerts, entries
from bot.collect.keywords import any_of
from bot.trouble import CallError, Trouble
from store import changes
from store.changes import Change, Why
from store.collection import Cursor
from store.database import writing
from store.posts import Post

ACCEPT = "application/atom+xml, application/rss+xml, application/cap+xml, application/xml;q=0.9, */*;q=0.1"
MISSED_POLLS = 5


def channels(context: Context) -> list[Channel]:
    return [
        Feed(context, url) for url in dict.fromkeys([*context.settings.accounts_on("rss"), *context.settings.feeds])
    ]


class Feed(Collector):
    def __init__(self, context: Context, url: str) -> None:
        super().__init__(context, f"rss {url}", "rss")
        self._url, self._server = url, Server(urlsplit(url).netloc, "", context.clock)
        self._official, self._keywords = url in self.settings.official, any_of(self.settings.keywords)
        self._linked: dict[tuple[str, int | None], Entry] = {}  # the whole alerts behind the entries now listed

    def check(self, db: Database) -> str:
        return f"{len(self._fetch({})[0] or ())} entries"

    def poll(self, db: Database, now: int) -> None:
        cursor = self.cursor(db, now)
        listed, validators = self._fetch(json.loads(cursor.position or "{}"))
        if listed is None:
            self.advance(db, cursor._replace(read_until=now))
            return
        start = cursor.read_until - self.settings.window if cursor.position else cursor.read_until
        recent, failure = self._whole([entry for entry in listed if (entry.at or now) >= start])
        # An entry without a date is new only if it was not there before.
        undated_at = now if cursor.position else now - self.settings.window - 1
        dated = {entry.id: entry._replace(at=entry.at or undated_at) for entry in reversed(recent) if entry.real}
        with writing(db):
            for entry in sorted(dated.values(), key=lambda entry: (entry.at, len(entry.replaces))):
                self._take_entry(db, entry, now)
            if not failure:
                oldest = min((entry.at for entry in listed if entry.at), default=now)
                if cursor.position and min(oldest, now) > cursor.read_until + MISSED_POLLS * max(
                    self.settings.poll, 60
                ):
                    self.gap(db, cursor.read_until, min(oldest, now), "the feed no longer lists that time")
                self.advance(db, Cursor(json.dumps(validators), now))
        if failure:
            raise failure

    def _fetch(self, validators: dict[str, str]) -> tuple[list[Entry] | None, dict[str, str]]:
        """The entries, or None if nothing has changed, and what to send next time to find that out."""
        response = self._server.fetch("GET", self._url, headers={"Accept": ACCEPT} | validators)
        if response.status_code == 304:
            return None, validators
        names = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
        validators = {ask: response.headers[name] for name, ask in names.items() if name in response.headers}
        try:
            return entries(response.content, response.headers.get("Content-Type", "application/xml")), validators
        except ValueError as error:
            raise CallError(Trouble.UNKNOWN, f"the feed cannot be read: {error}") from None

    def _whole(self, listed: list[Entry]) -> tuple[list[Entry], CallError | None]:
        """An index may not say that an alert is a test, or what it cancels. So one that cannot be fetched waits."""
        known, self._linked, whole, failure = self._linked, {}, [], None
        for entry in listed:
            key, link = (entry.id, entry.at), urljoin(self._url, entry.alert_link or "")
            if entry.real and entry.alert_link and urlsplit(link)[:2] == urlsplit(self._url)[:2]:
                if key not in known and not failure:
                    try:
                        known[key] = self._linked_alert(link) or entry
                    except CallError as error:
                        failure = error
                if key not in known:
                    continue
                entry = self._linked[key] = known[key]
            whole.append(entry)
        return whole, failure

    def _linked_alert(self, link: str) -> Entry | None:
        if self.context.stopping():
            raise CallError(Trouble.LATER, "collection was interrupted")
        try:
            return next(iter(alerts(self._server.fetch("GET", link, allow_redirects=False).content)), None)
        except CallError as error:
            if error.trouble in (Trouble.LATER, Trouble.UNKNOWN):
                raise
            return None

    def _take_entry(self, db: Database, entry: Entry, now: int) -> None:
        own_id, *replaced = (f"{self._url}#{id}" for id in (entry.id, *entry.replaces))
        earlier = [each.post for each in changes.find(db, self.event, replaced)]
        lines = entry.lines
        if entry.cancels:  # it must not repeat the orders that it lifts
            headline = next(iter(lines or [post.text.partition("\n")[0] for post in earlier]), "")
            said = {line for post in earlier for line in post.text.split("\n") if not line.startswith("Area: ")}
            lines = [f"CANCELLED: {headline}", *(line for line in lines[1:] if line not in said)] if headline else []
        text = "\n".join(lines)
        post = Post(
            own_id, entry.at or now, self._url, entry.source or self._server.name, text,
            link=entry.link, newsroom=not self._official, platform="rss",
        )  # fmt: skip
        changes.bar(db, self.event, set(replaced) - {own_id})
        for new in self.wanted(db, [post], now):
            changes.queue(db, self.event, [Change(old.id, Why.UPDATED, new) for old in earlier])
        in_force = entry.cancels or not entry.expires or entry.expires > now
        relevant = self._official or (self._keywords and self._keywords.search(text))
        # A cancellation is worded once, since the next time the alert that it drew on is gone.
        repeated = entry.cancels and replaced and changes.find(db, self.event, [own_id])
        if text and not repeated and (earlier or (in_force and relevant)):
            self.take(db, [post], now, Why.UPDATED)

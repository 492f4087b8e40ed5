"""Polls one RSS, Atom or CAP feed. An official's is taken whole, and any other where it has a keyword.

The cursor remembers what was listed, since an entry's date does not say whether it is new or has changed.
"""

import json
import re
from hashlib import sha256
from urllib.parse import urljoin, urlsplit

import requests

from bot import keys
from bot.collect.collector import Collector
from bot.collect.feed_entries import Entry, alerts, entries
from bot.platforms.channel import Channel, Context
from bot.platforms.http import Server
from bot.platforms.trouble import CallError, Trouble
from bot.text.keywords import any_of
from bot.times import DAY
from store import changes
from store.changes import Change, Why
from store.collection import Cursor
from store.database import Database, writing
from store.posts import Post

ACCEPT = "application/atom+xml, application/rss+xml, application/cap+xml, application/xml;q=0.9, */*;q=0.1"
MISSED_POLLS = 5
BACKDATED_S = 2 * DAY  # a new entry may bear the date of its draft, or midnight
FOLLOW_LINKS_S = 30 * DAY  # an older alert is taken as the index lists it
LINK_PATIENCE_S, FAILED_LINKS_A_POLL = 300, 3


def channels(context: Context) -> list[Channel]:
    urls = dict.fromkeys([*context.settings.accounts_on("rss"), *context.settings.feeds])
    return [Feed(context, url) for url in urls]


class Feed(Collector):
    def __init__(self, context: Context, url: str) -> None:
        super().__init__(context, f"rss {url}", "rss")
        self._url, self._server = url, Server(urlsplit(url).netloc, "", context.clock)
        self._address = re.sub(r"\{(CALMWIRE_\w*KEY)}", lambda name: keys.require(name[1])[0], url)
        self._official, self._keywords = url in self.settings.official, any_of(self.settings.keywords)
        self._link_failed_at: dict[str, int] = {}

    def check(self, db: Database) -> str:
        return f"entries listed: {len(self._fetch({})[0] or ())}"

    def poll(self, db: Database, now: int) -> None:
        cursor = self.cursor(db, now)
        validators, before = json.loads(cursor.position or "[{}, null]")
        listed, validators = self._fetch(validators)
        if listed is None:
            self.advance(db, cursor._replace(read_until=now))
            return
        unique = {_digest(entry.id): entry for entry in reversed(listed)}
        marks = {key: _digest((entry.lines, entry.real, entry.cancels, entry.expires)) for key, entry in unique.items()}
        changed = {key: entry for key, entry in unique.items() if marks[key] != (before or {}).get(key) and entry.real}
        whole, failure = self._with_linked_alerts(changed, now)
        dated = [self._dated(entry, cursor, key in (before or {}), now) for key, entry in whole.items() if entry.real]
        with writing(db):
            for entry in sorted(filter(None, dated), key=lambda entry: (entry.at, len(entry.replaces))):
                self._take_entry(db, entry, now)
            oldest = min([now, *(entry.at for entry in listed if entry.at)])
            if cursor.position and oldest > cursor.read_until + MISSED_POLLS * max(self.settings.poll, 60):
                self.gap(db, cursor.read_until, oldest, "the feed no longer lists that time")
            done = {key: mark for key, mark in marks.items() if key in whole or key not in changed}
            self.advance(db, Cursor(json.dumps([{} if failure else validators, done]), now))
        if failure:
            raise failure

    def _fetch(self, validators: dict[str, str]) -> tuple[list[Entry] | None, dict[str, str]]:
        """The entries, or None if nothing has changed, and what to send next time to find that out."""
        response = self._server.fetch("GET", self._address, headers={"Accept": ACCEPT} | validators)
        if response.status_code == 304:
            return None, validators
        names = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
        validators = {ask: response.headers[name] for name, ask in names.items() if name in response.headers}
        try:
            return entries(response.content, response.headers.get("Content-Type", "application/xml")), validators
        except ValueError as error:
            raise CallError(Trouble.UNKNOWN, f"the feed cannot be read: {error}") from None

    def _with_linked_alerts(self, listed: dict[str, Entry], now: int) -> tuple[dict[str, Entry], CallError | None]:
        """An index may not say that an alert is a test, or what it cancels. So one that cannot be read waits."""
        whole, failures = {}, list[CallError]()
        self._link_failed_at = {key: at for key, at in self._link_failed_at.items() if key in listed}
        for key in sorted(listed, key=lambda key: key in self._link_failed_at):
            entry, link = listed[key], urljoin(self._url, listed[key].alert_link or "")
            unread = entry if entry.complete else entry._replace(caution="an alert whose full text could not be read")
            if not entry.alert_link or (entry.at or now) < now - FOLLOW_LINKS_S:
                whole[key] = entry
            elif now >= self._link_failed_at.get(key, now) + LINK_PATIENCE_S or not self._is_ours(link):
                whole[key] = unread
            elif len(failures) < FAILED_LINKS_A_POLL:
                try:
                    whole[key] = next(iter(self._linked_alerts(link)), unread)
                except CallError as error:
                    if entry.complete or error.trouble not in (Trouble.LATER, Trouble.UNKNOWN):
                        whole[key] = unread
                    else:
                        self._link_failed_at.setdefault(key, now)
                        failures.append(error)
        return whole, next(iter(failures), None)

    def _linked_alerts(self, link: str) -> list[Entry]:
        def stay(response: requests.Response, **options: object) -> None:
            if response.is_redirect and not self._is_ours(urljoin(response.url, response.headers["Location"])):
                raise CallError(Trouble.REFUSED, "an alert's link leads to another server")

        if self.context.stopping():
            raise CallError(Trouble.LATER, "collection was interrupted")
        return alerts(self._server.fetch("GET", link, hooks={"response": stay}).content)

    def _is_ours(self, link: str) -> bool:
        return urlsplit(link).netloc == self._server.name

    def _dated(self, entry: Entry, cursor: Cursor, was_listed: bool, now: int) -> Entry | None:
        """With the time from which it is news, unless it is from before the event was watched."""
        at, too_old = entry.at, now - self.settings.window
        in_force = bool(entry.expires and entry.expires > now and not entry.cancels)
        if at is None:  # at the first poll, it could be of any age
            at = now if cursor.position or in_force else too_old - 1
        elif at <= too_old and (in_force or was_listed):
            at = now
        elif at <= too_old and cursor.position and at > now - BACKDATED_S:
            at = max(at, cursor.read_until)
        elif at < cursor.read_until and not cursor.position and not entry.replaces:
            return None
        return entry._replace(at=at)

    def _take_entry(self, db: Database, entry: Entry, now: int) -> None:
        own_id, *replaced = (f"{self._url}#{id}" for id in (entry.id, *entry.replaces))
        earlier = [each.post for each in changes.find(db, self.event, replaced)]
        lines = entry.lines if self._official else entry.lines[:1]  # an article's claim is its headline
        if entry.cancels:  # it must not repeat the orders that it lifts
            headline = next(iter(lines or [post.text.partition("\n")[0] for post in earlier]), "")
            said = {line for post in earlier for line in post.text.split("\n") if not line.startswith("Area: ")}
            lines = [f"CANCELLED: {headline}", *(line for line in lines[1:] if line not in said)] if headline else []
        post = Post(
            own_id, entry.at or now, self._url, entry.source or self._server.name, "\n".join(lines),
            link=entry.link and keys.hide(entry.link), newsroom=not self._official, platform="rss",
            expires=None if entry.cancels else entry.expires, caution=entry.caution if self._official else None,
        )  # fmt: skip
        changes.bar(db, self.event, set(replaced) - {own_id})
        for new in self.wanted(db, [post], now):
            changes.queue(db, self.event, [Change(old.id, Why.UPDATED, new) for old in earlier])
        relevant = self._official or (self._keywords and self._keywords.search("\n".join(entry.lines)))
        known = changes.find(db, self.event, [own_id])
        # A cancellation is worded once, since the next time the alert that it drew on is gone.
        repeated = entry.cancels and replaced and known
        if post.text and not repeated and (earlier or known or (relevant and (post.expires or now) >= now)):
            self.take(db, [post], now, Why.UPDATED)


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]

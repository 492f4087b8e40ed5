"""Bluesky's whole stream of posts, matched against the keywords here.

It is read a second at a time, and each second's posts are stored with the cursor in one transaction.
"""

import time
from contextlib import ExitStack, suppress
from urllib.parse import urlencode

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from bot import keys
from bot.collect.bluesky import Profiles
from bot.collect.collector import Collector
from bot.platforms import http
from bot.platforms.bluesky_posts import COLLECTION, Frame, from_record, uri
from bot.platforms.channel import Context
from bot.platforms.fields import decode, microseconds
from bot.platforms.trouble import CallError, Trouble
from bot.text.keywords import any_of
from bot.times import HOUR
from store import changes
from store.collection import Cursor
from store.database import Database, writing
from store.posts import Post

ADDRESS = "wss://jetstream1.us-east.bsky.network/subscribe"
SLICE_S = 1.0
SILENCE_S = 60  # the network is never quiet for so long
REWIND_US = 5_000_000
FIRST_REACH_S = 1800  # going back means reading everyone's posts, which takes a minute for this long
SURELY_KEPT_S = HOUR
LAG_S = 30


class Jetstream(Collector):
    endless = True

    def __init__(self, context: Context) -> None:
        super().__init__(context, "bluesky", "bluesky")
        self._address = keys.address("BLUESKY_JETSTREAM_URL", ADDRESS)
        self._keywords, self._profiles = any_of(self.settings.keywords), Profiles(context)
        self._officials: set[str] = set()
        self._open = ExitStack()
        self._socket: ClientConnection | None = None
        self._polled_at = self._level_at = self._heard_at = 0.0
        self._resuming = self._idle = False

    @property
    def level(self) -> bool:
        return self.context.clock() - self._level_at <= LAG_S

    def first_start(self, now: int) -> int:
        start = super().first_start(now)
        return start if self.settings.since else max(start, now - FIRST_REACH_S)

    def check(self, db: Database) -> str:
        try:
            self._socket = self._connect(None)
            return f"{len(self._read(self._socket))} messages in a second, from the whole network"
        finally:
            self.close()

    def close(self) -> None:
        self._socket, self._level_at, self.behind = None, 0, False
        self._open.close()

    def poll(self, db: Database, now: int) -> None:
        cursor = self.cursor(db, now)
        if now - self._polled_at > SILENCE_S:  # the machine slept, and the connection will have died
            self.close()
        if not self._socket:
            named = self.settings.accounts_on("bluesky")
            self._officials |= {*named, *(profile.did for profile in self._profiles.look_up(named))}
            self._socket = self._connect(int(cursor.position or cursor.read_until * 10**6) - REWIND_US)
        frames = self._read(self._socket)
        self._polled_at = self.context.clock()
        if frames:
            self._save(db, cursor, frames, int(self._polled_at))
        self.behind = bool(frames) and frames[-1][0] / 1e6 < self._polled_at - LAG_S and not self._idle
        self._level_at = 0 if self.behind else self._polled_at

    def _connect(self, cursor: int | None) -> ClientConnection:
        params = {"collections" if "/xrpc/" in self._address else "wantedCollections": COLLECTION}
        url = f"{self._address}?{urlencode(params | ({'cursor': str(cursor)} if cursor else {}))}"
        self._heard_at, self._resuming = time.monotonic(), True
        try:
            return self._open.enter_context(
                connect(url, open_timeout=http.TIMEOUT_S, close_timeout=1, max_size=http.LARGEST, max_queue=256)
            )
        except InvalidStatus as refused:
            raise CallError(Trouble.LATER, f"Jetstream refused (HTTP {refused.response.status_code})") from None
        except (OSError, WebSocketException) as failure:
            raise CallError(Trouble.LATER, f"Jetstream cannot be reached ({type(failure).__name__})") from None

    def _read(self, socket: ClientConnection) -> list[tuple[int, Frame]]:
        """A second's events, each with its time. A close is raised only once all that came before it is returned."""
        frames, end, self._idle = [], time.monotonic() + SLICE_S, False
        try:
            while (left := end - time.monotonic()) > 0:
                message = socket.recv(left, decode=False)
                self._heard_at = time.monotonic()
                with suppress(ValueError, RecursionError):  # anyone can write a record of any shape
                    frame = decode(message, Frame)
                    frame = frame.payload or frame
                    if at := frame.time_us or microseconds(frame.time):
                        frames.append((at, frame))
        except TimeoutError:
            self._idle = time.monotonic() - self._heard_at > SLICE_S / 2
        except (OSError, WebSocketException):
            if not frames:
                raise CallError(Trouble.LATER, "Jetstream closed the connection") from None
        if time.monotonic() - self._heard_at > SILENCE_S:
            raise CallError(Trouble.LATER, "Jetstream has gone silent")
        return frames

    def _save(self, db: Database, cursor: Cursor, frames: list[tuple[int, Frame]], now: int) -> None:
        posts = self._profiles.complete(self._matches(db, frames))
        events = [frame for _, frame in frames]
        deleted = [uri(f.did, c.rkey) for f in events if (c := f.commit or f).operation == "delete" and _is_post(c)]
        hidden = [
            did for did, active in {f.did: f.account.active for f in events if f.account}.items() if active is False
        ]
        first, last = frames[0][0], max(frames[-1][0], int(cursor.position or 0))
        # We went back past an event that we had, so a later start means that the server no longer keeps it.
        expected = int(cursor.position or (cursor.read_until + SURELY_KEPT_S) * 10**6)
        with writing(db):
            if self._resuming and first > expected:
                self.gap(db, cursor.read_until, first // 10**6 + 1, "Jetstream no longer keeps that time")
            self.take(db, posts, now)
            self.drop(db, deleted + [each.post.id for each in changes.collected_from(db, self.event, hidden)])
            self.advance(db, Cursor(str(last), last // 10**6))
        self._resuming = False

    def _matches(self, db: Database, frames: list[tuple[int, Frame]]) -> list[Post]:
        """Posts with a keyword, officials' posts, edits of stored ones, and direct replies, where doubt shows."""
        matched: list[Post] = []
        related: list[Post] = []
        for at, frame in frames:
            commit = frame.commit or frame
            if not (record := commit.record) or not _is_post(commit):
                continue
            words = f"{record.text} #{' #'.join(record.tags)}" if record.tags else record.text
            wanted = frame.did in self._officials or (self._keywords and self._keywords.search(words))
            edited = commit.operation == "update"
            if wanted or edited or record.parent:
                post = from_record(uri(frame.did, commit.rkey), frame.did, record, at // 10**6)
                (matched if wanted else related).append(post._replace(version=commit.rev) if edited else post)
        asked = [post.id if post.version else post.reply_to or "" for post in related]
        stored = {post.id: post for post in [each.post for each in changes.find(db, self.event, asked)] + matched}
        return matched + [
            post
            for post, other in zip(related, map(stored.get, asked), strict=True)
            if other and (post.version or not other.reply_to)
        ]


def _is_post(commit: Frame) -> bool:
    return commit.collection == COLLECTION

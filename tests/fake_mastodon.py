"""A loopback stand-in for a Mastodon server. It ignores Idempotency-Key, as a real one may."""

import html
import itertools
import re
from bisect import bisect_left, bisect_right, insort

from fake_server import FakeServer, stamp

NOT_FOUND = 404, {"error": "Record not found"}
DOMAIN = "social.test"


class FakeMastodon(FakeServer):
    def __init__(self):
        super().__init__()
        self.posted, self.keys, self.max_characters, self.tag_feeds = [], [], 500, "public"
        self._statuses, self._order, self._serial = {}, [], itertools.count(1)
        self.env = {"MASTODON_URL": self.url, "MASTODON_ACCESS_TOKEN": "fake-mastodon-token"}

    def rate_headers(self, limited):
        return {"X-RateLimit-Reset": stamp(self.now() + (self.rate_reset_s if limited else 300))}

    def add(self, text, source="name", age=0, reply_to=None, **fields):
        """As on a real server, the id follows from the time at which the post was written."""
        with self._lock:
            key = str((int((self.now() - age) * 1000) << 16) + next(self._serial))
            self._statuses[key] = {
                "id": key,
                "uri": f"https://{DOMAIN}/users/{source}/statuses/{key}",
                "created_at": stamp(self.now() - age),
                "edited_at": None,
                "content": self._html(text),
                "visibility": "public",
                "in_reply_to_id": reply_to,
                "account": {"id": source, "acct": source, "created_at": "2020-01-01T00:00:00.000Z", "note": ""},
            } | fields
            insort(self._order, int(key))
            return key

    def edit(self, key, text):
        self._statuses[key] |= {"content": self._html(text), "edited_at": stamp(self.now())}

    def delete(self, key):
        with self._lock:
            del self._statuses[key]

    @staticmethod
    def _html(text):
        link = r'<a href="https://social.test/tags/\1" class="mention hashtag" rel="tag">#<span>\1</span></a>'
        return f"<p>{re.sub(r'(?<!&)#([A-Za-z]+)', link, html.escape(text))}</p>"

    def route(self, method, path, headers):
        token, right = headers.get("Authorization"), f"Bearer {self.env['MASTODON_ACCESS_TOKEN']}"
        if token != right and (token or method == "POST" or "verify" in path):
            return None, lambda params: (401, {"error": "The access token is invalid"})
        match [method, *path.split("/")[3:]]:
            case ["GET", "instance"]:
                access = {"hashtag_feeds": {"local": self.tag_feeds, "remote": self.tag_feeds}}
                configuration = {"statuses": {"max_characters": self.max_characters}, "timelines_access": access}
                return "instance", lambda params: (200, {"domain": DOMAIN, "configuration": configuration})
            case ["GET", "timelines", "tag", tag]:
                return "search", lambda params: self._page(
                    params, lambda s: f'/tags/{tag}"' in (s["content"] or "x").lower() or not s["content"]
                )
            case ["GET", "accounts", "lookup"]:
                return "lookup", lambda params: (200, {"id": params["acct"].removesuffix(f"@{DOMAIN}"), "acct": ""})
            case ["GET", "accounts", "verify_credentials"]:
                return "me", lambda params: (200, {"id": "calmwire", "acct": "calmwire"})
            case ["GET", "accounts", name, "statuses"]:
                return "timeline", lambda params: self._page(params, lambda status: status["account"]["id"] == name)
            case ["GET", "statuses"]:
                return "batch", lambda params: (200, [self._statuses[k] for k in params["id[]"] if k in self._statuses])
            case ["GET", "statuses", key]:
                return "status", lambda params: (200, self._statuses[key]) if key in self._statuses else NOT_FOUND
            case _:
                self.keys.append(headers["Idempotency-Key"])
                return "post", self._post

    def _page(self, params, wanted):
        low, high = int(params.get("min_id", 0)), int(params.get("max_id", 2**63))
        keys = self._order[bisect_right(self._order, low) : bisect_left(self._order, high)]
        statuses = filter(None, map(self._statuses.get, map(str, keys if "min_id" in params else reversed(keys))))
        page = itertools.islice(filter(wanted, statuses), min(int(params.get("limit", 20)), 40))
        return 200, sorted(page, key=lambda status: -int(status["id"]))

    def _post(self, params):
        if len(params["status"]) > self.max_characters:
            return 422, {"error": "Validation failed: Text character limit exceeded"}
        if (parent := params.get("in_reply_to_id")) and parent not in self._statuses:
            return NOT_FOUND
        key = self.add(params["status"], "calmwire", 0, parent, visibility=params["visibility"])
        self.posted.append({"id": key, "text": params["status"], "reply_to": parent})
        return 200, self._statuses[key]

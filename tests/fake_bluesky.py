"""A loopback stand-in for Bluesky: Jetstream in both protocols, the public API, and an account's own server."""

import itertools
import json
import re
import threading
from bisect import bisect_left
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import regex
from fake_server import FakeServer, stamp
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

POST = "app.bsky.feed.post"
V2 = "/xrpc/network.bsky.jetstream.subscribeEvents"
ME = "did:plc:calmwire"


def did(name):
    return f"did:plc:{name}"


def refusal(error, status=400):
    return status, {"error": error, "message": error}


class FakeBluesky(FakeServer):
    def __init__(self):
        super().__init__()
        self.posted, self.logins, self.unshown, self.kept_s = [], 0, set(), 36 * 3600
        self._events, self._posts, self._records, self._serial = [], {}, {}, itertools.count(1)
        self._access = self._refresh = None
        self._stream = serve(self._serve, "127.0.0.1", 0, process_request=self._admit, close_timeout=0)
        self.stream_url = f"ws://127.0.0.1:{self._stream.socket.getsockname()[1]}"
        self.env = {
            "BLUESKY_JETSTREAM_URL": f"{self.stream_url}/subscribe",
            "BLUESKY_API_URL": self.url,
            "BLUESKY_PDS_URL": self.url,
            "BLUESKY_HANDLE": "calmwire.test",
            "BLUESKY_APP_PASSWORD": "fake-app-password",
        }

    def __enter__(self):
        threading.Thread(target=self._stream.serve_forever, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *error):
        super().__exit__()
        self._stream.shutdown()

    def rate_headers(self, limited):
        return {"RateLimit-Reset": int(self.now()) + (self.rate_reset_s if limited else 300)}

    def add(self, text, source="name", age=0, reply_to=None, **fields):
        """`age` is what the record claims. The stream gets it now."""
        with self._lock:
            record = {"$type": POST, "text": text, "createdAt": stamp(self.now() - age)} | fields
            if reply_to:
                record["reply"] = {"root": {"uri": reply_to, "cid": "c"}, "parent": {"uri": reply_to, "cid": "c"}}
            uri = f"at://{did(source)}/{POST}/{next(self._serial):013}"
            self._commit(uri, "create", record)
            return uri

    def edit(self, uri, text):
        self._commit(uri, "update", self._posts[uri] | {"text": text})

    def delete(self, uri, *, silently=False):
        self._posts.pop(uri) if silently else self._commit(uri, "delete", None)

    def deactivate(self, source):
        self._emit(did(source), "account", {"active": False, "did": did(source), "status": "deactivated"})

    def expire_session(self, *, refresh_too=False):
        self._access, self._refresh = None, None if refresh_too else self._refresh

    def _commit(self, uri, operation, record):
        with self._lock:
            *_, repo, _, rkey = uri.split("/")
            commit = {"rev": f"{next(self._serial):013}", "operation": operation, "collection": POST, "rkey": rkey}
            self._posts.update({uri: record}) if record else self._posts.pop(uri)
            self._emit(repo, "commit", commit | ({"record": record, "cid": "c"} if record else {}))

    def _emit(self, repo, kind, body):
        with self._lock:
            at = max(int(self.now() * 1e6), self._events[-1][0] + 1 if self._events else 0)
            self._events.append((at, repo, kind, body))

    def _admit(self, connection, request):
        url = urlsplit(request.path)
        connection.fault = self.next_fault("stream")
        if dict(parse_qsl(url.query)).get("collections" if url.path == V2 else "wantedCollections") != POST:
            return connection.respond(400, "InvalidRequest")
        return connection.respond(self.faults[connection.fault][0], "") if connection.fault in self.faults else None

    def _serve(self, connection):
        url = urlsplit(connection.request.path)
        cursor = int(dict(parse_qsl(url.query)).get("cursor", self.now() * 1e6))
        place = bisect_left(self._events, (max(cursor, (self.now() - self.kept_s) * 1e6),))
        last = place + 3 if connection.fault == "lost_reply" else None
        with suppress(ConnectionClosed):
            while not self.closed.wait(0.01) and connection.close_code is None:
                for event in self._events[place:last] if connection.fault != "silent" else ():
                    connection.send(self.frame(*event, v2=url.path == V2))
                    place += 1
                if last:
                    return

    @staticmethod
    def frame(at, repo, kind, body, *, v2=False):
        if not v2:
            return json.dumps({"did": repo, "time_us": at, "kind": kind, kind: body})
        payload = {"$type": f"{V2[6:]}#{kind}", "seq": 1, "did": repo, "time": stamp(at / 1e6, "%Y-%m-%dT%H:%M:%S.%fZ")}
        return json.dumps({"$type": "message", "payload": payload | (body if kind == "commit" else {kind: body})})

    def route(self, method, path, headers):
        name, token = path.rpartition(".")[2], headers.get("Authorization", "").removeprefix("Bearer ")
        needed = {"putRecord": self._access, "getSession": self._access, "refreshSession": self._refresh}
        if token != needed.get(name, token):
            return None, lambda params: refusal("ExpiredToken")
        return "post" if name == "putRecord" else name, getattr(self, f"_{name}")

    def _profile(self, actor):
        name = actor.removeprefix("did:plc:").removesuffix(".test")
        labels = [{"val": "!no-unauthenticated"}] * (name in self.unshown)
        return {"did": did(name), "handle": f"{name}.test", "createdAt": "2024-01-01T00:00:00Z", "labels": labels}

    def _view(self, uri):
        return {"uri": uri, "cid": "c", "author": self._profile(uri.split("/")[2]), "record": self._posts[uri]}

    def _getProfiles(self, params):
        assert len(params["actors"]) <= 25
        return 200, {"profiles": [self._profile(actor) | {"followersCount": 200} for actor in params["actors"]]}

    def _getPosts(self, params):
        assert len(params["uris"]) <= 25
        return 200, {"posts": [self._view(uri) for uri in params["uris"] if uri in self._posts]}

    def _getAuthorFeed(self, params):
        if params["actor"] == "nobody.test":
            return 400, {"error": "InvalidRequest", "message": "Profile not found"}
        own = [uri for uri in self._posts if uri.split("/")[2] == self._profile(params["actor"])["did"]]
        older = sorted((uri for uri in own if uri < params.get("cursor", "b")), reverse=True)
        page = older[: int(params["limit"])]
        return 200, {"feed": [{"post": self._view(uri)} for uri in page]} | (
            {"cursor": page[-1]} if page != older else {}
        )

    def _createSession(self, params):
        if params["password"] != self.env["BLUESKY_APP_PASSWORD"]:
            return refusal("AuthenticationRequired", 401)
        self.logins += 1
        return self._refreshSession(params)

    def _refreshSession(self, params):
        self._access, self._refresh = (f"fake-jwt-{next(self._serial)}-{kind}" for kind in ("access", "refresh"))
        return 200, {"did": ME, "handle": "calmwire.test", "accessJwt": self._access, "refreshJwt": self._refresh}

    def _getSession(self, params):
        return 200, {"did": ME, "handle": "calmwire.test"}

    def _getRecord(self, params):
        uri = f"at://{params['repo']}/{POST}/{params['rkey']}"
        if uri not in self._records:
            return refusal("RecordNotFound")
        return 200, {"uri": uri, "cid": f"cid-{params['rkey']}", "value": self._records[uri]}

    def _putRecord(self, params):
        uri, record = f"at://{params['repo']}/{POST}/{params['rkey']}", params["record"]
        fits = len(regex.findall(r"\X", record["text"])) <= 300 and len(record["text"].encode()) <= 3000
        if not (fits and re.fullmatch("[2-7a-j][2-7a-z]{12}", params["rkey"]) and params["swapRecord"] is None):
            return refusal("InvalidRequest")
        if self._records.get(uri, record) != record:
            return refusal("InvalidSwap")
        if uri not in self._records:
            reply = record.get("reply", {})
            assert all(to["cid"] == f"cid-{to['uri'][-13:]}" for to in reply.values())
            parent, root = (reply.get(name, {}).get("uri") for name in ("parent", "root"))
            self.posted.append({"id": uri, "text": record["text"], "reply_to": parent, "root": root})
            self._records[uri] = record
            self._commit(uri, "create", record)
        return 200, {"uri": uri, "cid": f"cid-{params['rkey']}"}

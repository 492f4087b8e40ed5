"""What the loopback stand-ins for the platforms share: a clock, HTTP, and ways to fail."""

import json
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

LISTS = ("actors", "uris", "id[]")


class Clock:
    """A daemon in the same process can share it."""

    def __init__(self):
        self.reset()

    def reset(self):
        self._skipped = 0

    def now(self):
        return time.time() + self._skipped

    def skip(self, seconds):
        self._skipped += seconds


CLOCK = Clock()


def stamp(seconds, form="%Y-%m-%dT%H:%M:%S.000Z"):
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        url, fake = urlsplit(self.path), self.server.fake
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = {name: values if name in LISTS else values[0] for name, values in parse_qs(url.query).items()}
        with suppress(ValueError, ConnectionError):  # the client was killed
            fault, reply = fake.respond(
                self.command, unquote(url.path), json.loads(sent) if sent else query, self.headers
            )
            if fault == "lost_reply":
                return
            status, body, *headers = reply
            data = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
            kind = "text/html" if isinstance(body, str) else "application/json"
            fields = {"Content-Type": kind, "Content-Length": len(data)} | fake.rate_headers(fault == "rate_limit")
            head = "".join(f"{name}: {value}\r\n" for name, value in (fields | dict(*headers)).items())
            head = f"HTTP/1.0 {status} {self.responses[status][0]}\r\n{head}\r\n".encode()
            at_once = {"drip": len(head), "drip_head": 0}.get(fault, len(head + data))
            self.wfile.write((head + data)[:at_once])
            for byte in (head + data)[at_once:]:
                self.wfile.write(bytes([byte]))
                if fake.closed.wait(fake.drip_s):
                    return

    do_GET = do_POST = answer


class FakeServer:
    faults = {"unavailable": (503, {"error": "Service Unavailable"}), "rate_limit": (429, {"error": "Too many"})}  # noqa: RUF012
    now, skip = CLOCK.now, CLOCK.skip

    def __init__(self):
        self.requests, self.rate_reset_s, self.drip_s, self.env = [], 1, 0.1, {}
        self.chaos, self.spoilt = None, 0  # given a random generator, one call in seven fails
        self.closed, self._lock = threading.Event(), threading.RLock()
        self._faults, self._holds = defaultdict(list), {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.fake, self.url = self, f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def fail(self, route, fault, times=1, after=0):
        """Let `after` more calls through, then spoil `times` calls. Faults on one route queue up.

        A fault is a name, or the status and body to answer with.
        """
        with self._lock:
            self._faults[route] += [None] * after + [fault] * times

    def mend(self):
        with self._lock:
            self._faults.clear()

    @contextmanager
    def hold(self, route):
        """Carry out the route's next call, but keep the answer back until the block ends. Yields an event for it."""
        arrived, released = self._holds[route] = threading.Event(), threading.Event()
        try:
            yield arrived
        finally:
            released.set()

    def next_fault(self, route):
        with self._lock:
            if self._faults[route]:
                return self._faults[route].pop(0)
            if self.chaos and self.chaos.random() < 1 / 7:
                self.spoilt += 1
                return self.chaos.choice(["unavailable", "rate_limit", "lost_reply"])
            return None

    def respond(self, method, path, params, headers):
        with self._lock:
            self.requests.append((method, path, params))
            route, act = self.route(method, path, headers)
            route = self.route_for(route, params)
            fault = self.next_fault(route)
            if isinstance(fault, tuple):
                return None, fault
            if fault in self.faults:
                return fault, self.faults[fault]
            reply = act(params) if fault in (None, "lost_reply", "drip", "drip_head") else self.odd(fault, params)
        if held := self._holds.pop(route, None):
            held[0].set()
            held[1].wait()
        return fault, reply

    def route(self, method, path, headers):
        """The route's name, and a function from the parameters to the status, the body and perhaps headers."""
        raise NotImplementedError

    def route_for(self, route, params):
        return route

    def rate_headers(self, limited):
        return {"Retry-After": self.rate_reset_s} if limited else {}

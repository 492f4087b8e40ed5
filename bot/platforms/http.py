"""HTTP calls that always end, and what each kind of failure means."""

import io
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import requests
import urllib3
from requests.adapters import HTTPAdapter

from bot import keys
from bot.platforms.fields import decode, seconds
from bot.platforms.trouble import LONGEST_WAIT_S, CallError, Trouble
from bot.text.plain import one_line

T = TypeVar("T")
TIMEOUT_S = 20  # to connect, and again for the whole answer
LARGEST = 20_000_000  # bytes; a country's alerts in one feed take about 2 million
USER_AGENT = "calmwire (emergency digests)"


class Bounded(HTTPAdapter):
    """Reads the whole answer, within a size and a deadline. A time-out alone never ends a server that drips bytes."""

    def __init__(self) -> None:
        super().__init__()
        self._timer: threading.Timer | None = None
        self._cut = False

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **options)
        pool.ConnectionCls = type("Watched", (_Watched, pool.ConnectionCls), {"watch": self._watch})
        return pool

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        self._cut, options["timeout"] = False, TIMEOUT_S
        try:
            response = super().send(request, *args, **options)
            with response.raw as raw:
                body = raw.read(LARGEST + 1, decode_content=True)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as failure:
            raise (requests.Timeout() if self._cut else failure) from None
        finally:
            if self._timer:
                self._timer.cancel()
            self.close()  # each call has its own connection, so a stale one is never mistaken for a lost answer
        if self._cut:
            raise requests.Timeout
        if len(body) > LARGEST:
            raise OversizeAnswer
        response.raw = io.BytesIO(body)
        return response

    def _watch(self, connection: socket.socket) -> None:
        def cut() -> None:
            self._cut = True
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

        self._timer = threading.Timer(TIMEOUT_S, cut)
        self._timer.daemon = True
        self._timer.start()


class _Watched:
    def connect(self: Any) -> None:
        super().connect()  # type: ignore[misc]
        self.watch(self.sock)


class OversizeAnswer(requests.RequestException):
    pass


NO_ANSWER = (requests.RequestException, urllib3.exceptions.HTTPError, ValueError, RecursionError)


def no_answer(name: str, failure: Exception) -> CallError:
    """Only the kind of failure is told, as its text may quote a header."""
    unconnected = failure.args and isinstance(failure.args[0], urllib3.exceptions.MaxRetryError)
    if unconnected and not isinstance(failure, requests.exceptions.SSLError):  # that may come after the request
        return CallError(Trouble.LATER, f"{name} cannot be reached")
    return CallError(Trouble.UNKNOWN, f"{name} gave no usable answer ({type(failure).__name__})")


def refusal(name: str, response: requests.Response, now: float, key_names: str) -> CallError:
    status, headers = response.status_code, response.headers
    if status == 401 and key_names:
        message = f"{name} refused the keys. Check {key_names} in the environment or .env"
        return CallError(Trouble.KEYS, message, LONGEST_WAIT_S, response)
    after = headers.get("retry-after", "")
    wait = min(max(int(after[:9]), 1), LONGEST_WAIT_S) if after.isascii() and after.isdigit() else 0
    if status == 429:
        reset = next(filter(None, map(headers.get, ("x-rate-limit-reset", "ratelimit-reset", "x-ratelimit-reset"))), "")
        at = int(reset[:12]) if reset.isascii() and reset.isdigit() else seconds(reset)
        pause = min(max(at - now + 1, 1), LONGEST_WAIT_S) if at else wait or 60
        return CallError(Trouble.LATER, f"{name}'s rate limit was reached", pause, response)
    if status >= 500 or status == 408:
        return CallError(Trouble.UNKNOWN, f"{name} is unavailable (HTTP {status})", wait, response)
    trouble = {400: Trouble.INVALID, 422: Trouble.INVALID, 404: Trouble.MISSING, 410: Trouble.MISSING}.get(status)
    message = f"{name} refused the request (HTTP {status}): {_detail(response)}"
    return CallError(trouble or Trouble.REFUSED, message, 0, response)


def _detail(response: requests.Response) -> str:
    try:
        problem = response.json()
        first = (problem.get("errors") or [{}])[0]
        detail = str(first.get("message") or problem.get("detail") or problem.get("message") or problem["error"])
    except (ValueError, LookupError, AttributeError, TypeError):
        detail = response.reason
    return one_line(keys.hide(detail).encode(errors="replace").decode())[:200].rstrip(".")


class Pause:
    """Keeps calls from a server that has asked for time."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._until = clock, 0.0
        self._cause = Trouble.LATER, ""

    def respect(self) -> None:
        if self._clock() < self._until:
            raise CallError(*self._cause)

    def lift(self) -> None:
        self._until = 0

    def after(self, error: CallError) -> CallError:
        if error.wait:
            self._until = self._clock() + error.wait
            self._cause = Trouble.LATER if error.trouble == Trouble.UNKNOWN else error.trouble, str(error)
        return error


class Server:
    """One server, for one thread. Its calls raise CallError."""

    def __init__(self, name: str, base: str, clock: Callable[[], float], key_names: str = "") -> None:
        self.name, self.base, self._clock, self._key_names = name, base, clock, key_names
        self.pause = Pause(clock)

    def fetch(self, method: str, path: str, token: str = "", **options: Any) -> requests.Response:
        self.pause.respect()
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, Bounded())
            session.max_redirects = 5
            session.auth = lambda request: request  # or a login in ~/.netrc would replace the token
            session.headers.update({"User-Agent": USER_AGENT} | ({"Authorization": f"Bearer {token}"} if token else {}))
            options.setdefault("allow_redirects", method == "GET")
            try:
                response = session.request(method, self.base + path, **options)
            except NO_ANSWER as failure:
                raise no_answer(self.name, failure) from None
        if response.status_code >= 300 and response.status_code != 304:
            raise self.pause.after(refusal(self.name, response, self._clock(), self._key_names))
        return response

    def call(self, method: str, path: str, shape: type[T], token: str = "", **options: Any) -> T:
        response = self.fetch(method, path, token, **options)
        try:
            return decode(response.content, shape)
        except (ValueError, RecursionError) as failure:
            raise no_answer(self.name, failure) from None

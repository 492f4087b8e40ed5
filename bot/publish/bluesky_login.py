"""A Bluesky session. Logins are scarce, so it is kept between runs, in a file that only its owner can read."""

import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from bot import keys
from bot.platforms.http import Server
from bot.platforms.trouble import LONGEST_WAIT_S, CallError, Trouble
from store.database import default_path

T = TypeVar("T")
KEYS = ("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD")
_STALE = ("ExpiredToken", "InvalidToken")
_one_at_a_time = threading.Lock()  # events share the session, and a refresh token works once


class _Session(Struct, rename="camel"):
    did: str
    access_jwt: str
    refresh_jwt: str
    login: str = ""  # the handle and server that it is for


class Login:
    def __init__(self, clock: Callable[[], float]) -> None:
        handle, self._password = keys.require(*KEYS)
        base = keys.address("BLUESKY_PDS_URL", "https://bsky.social")
        self.handle, self._login = handle.removeprefix("@"), f"{handle} {base}"
        self._server = Server("Bluesky", f"{base}/xrpc/", clock, ", ".join(KEYS))
        self._path = Path(f"{default_path()}.bluesky")
        self._session: _Session | None = None

    def call(self, method: str, name: str, shape: type[T], **options: Any) -> T:
        session = self.session()
        try:
            return self._server.call(method, name, shape, session.access_jwt, **options)
        except CallError as error:
            if not (error.says(*_STALE) or (error.trouble == Trouble.KEYS and error.wait)):
                raise _of_the_account(error) from None
        self._server.pause.lift()
        return self._server.call(method, name, shape, self.session(stale=session).access_jwt, **options)

    def session(self, stale: _Session | None = None) -> _Session:
        if not self._session or stale:
            with _one_at_a_time:
                saved = self._read() or self._session
                try:
                    self._session = saved if saved and saved != stale else self._save(self._renew(saved))
                except CallError as error:  # whatever the fault of a login, no item is to blame
                    trouble = Trouble.LATER if error.trouble == Trouble.UNKNOWN else error.trouble
                    lasting = trouble not in (Trouble.LATER, Trouble.KEYS)
                    blameless = CallError(Trouble.ACCOUNT if lasting else trouble, str(error), LONGEST_WAIT_S * lasting)
                    raise self._server.pause.after(blameless) from None
            keys.grant("bluesky", f"{self._session.access_jwt} {self._session.refresh_jwt}")
        return self._session

    def _renew(self, old: _Session | None) -> _Session:
        if old:
            try:
                return self._server.call("POST", "com.atproto.server.refreshSession", _Session, old.refresh_jwt)
            except CallError as error:
                if error.trouble not in (Trouble.INVALID, Trouble.KEYS):
                    raise
                self._server.pause.lift()
        login = {"identifier": self.handle, "password": self._password}
        return self._server.call("POST", "com.atproto.server.createSession", _Session, json=login)

    def _read(self) -> _Session | None:
        with suppress(OSError, ValueError):
            saved = msgspec.json.decode(self._path.read_bytes(), type=_Session)
            return saved if saved.login == self._login else None
        return None

    def _save(self, session: _Session) -> _Session:
        session.login = self._login
        with suppress(OSError):  # on a full disk the session still works until the next start
            descriptor, name = tempfile.mkstemp(dir=self._path.parent, prefix=self._path.name)  # for its owner only
            with os.fdopen(descriptor, "wb") as file:
                file.write(msgspec.json.encode(session))
            Path(name).replace(self._path)
        return session


def _of_the_account(error: CallError) -> CallError:
    """Bluesky answers 400 for a suspended account too, which must not cost the item."""
    if error.says("AccountTakedown", "AccountDeactivated", "RepoTakendown", "RepoDeactivated", "RepoNotFound"):
        return CallError(Trouble.ACCOUNT, str(error))
    return error

"""Secrets and addresses, from the environment or else from .env. See docs/settings.md."""

import io
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from bot.files import read_text
from store.errors import CalmwireError

DOT_ENV = Path(".env")
_PREFIXES = ("X_", "BLUESKY_", "MASTODON_", "APPRISE_", "CALMWIRE_")
_SECRET = re.compile(r"(?:TOKEN|KEY|SECRET|PASSWORD|URLS)$")
_loaded: set[str] = set()
_granted: dict[str, str] = {}


def load() -> None:
    """Call it again to take up a change to .env."""
    values: dict[str, str | None] = {}
    if DOT_ENV.is_file():
        from dotenv import dotenv_values

        values = dotenv_values(stream=io.StringIO(read_text(DOT_ENV)), interpolate=False)
    for name in [name for name in _loaded if not values.get(name)]:
        os.environ.pop(name, None)
        _loaded.remove(name)
    for name, value in values.items():
        if value and name.startswith(_PREFIXES) and (name in _loaded or not os.environ.get(name)):
            os.environ[name] = value
            _loaded.add(name)


def get(name: str) -> str:
    return os.environ.get(name, "").strip()


def require(*names: str) -> list[str]:
    if missing := [name for name in names if not get(name)]:
        which = "each" if missing[1:] else "that"
        raise CalmwireError(f"It needs {', '.join(missing)}. Set {which} in the environment or .env.")
    if broken := [name for name in names if not all("!" <= c <= "~" for c in get(name))]:
        raise CalmwireError(f"{broken[0]} holds a space, a curly quote or the like. Paste it again.")
    return list(map(get, names))


def address(name: str, default: str) -> str:
    """A server's address, with the scheme of the default or its plain form."""
    url, secure = get(name).rstrip("/") or default, urlsplit(default).scheme
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in (secure, secure[:-1]) and parts.hostname and parts.port != 0:
            return url
    raise CalmwireError(f"{name} must be an address like {default}, which is used if it is unset.")


def grant(name: str, secret: str) -> None:
    """Have `hide` cover a secret that a server handed out."""
    _granted[name] = secret


def hide(text: str) -> str:
    """A server or a proxy may quote what it was sent."""
    ours = [value for name, value in dict(os.environ).items() if name.startswith(_PREFIXES) and _SECRET.search(name)]
    for secret in sorted(" ".join([*ours, *_granted.values()]).split(), key=len, reverse=True):
        text = text.replace(secret, "[key]")
    return text

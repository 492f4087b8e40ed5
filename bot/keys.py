"""Secrets and addresses, from the environment or else from .env. See docs/settings.md."""

import io
import os
from pathlib import Path

from bot.files import read_text

DOT_ENV = Path(".env")
_PREFIXES = ("X_", "BLUESKY_", "MASTODON_", "APPRISE_", "CALMWIRE_")


def load() -> None:
    if DOT_ENV.is_file():
        from dotenv import dotenv_values

        for name, value in dotenv_values(stream=io.StringIO(read_text(DOT_ENV)), interpolate=False).items():
            if value and name.startswith(_PREFIXES) and not os.environ.get(name):
                os.environ[name] = value

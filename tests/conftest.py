import json
import os
import socket
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from fake_bluesky import FakeBluesky
from fake_mastodon import FakeMastodon
from fake_server import CLOCK
from fake_site import FakeSite
from fake_x import FakeX

START = int(datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp())
COMMAND = [sys.executable, "-m", "cli"]
WATCHES = []  # those that a test runs in this process


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with none of the developer's keys or settings, and can reach no platform."""
    monkeypatch.chdir(tmp_path)
    for name in [
        name for name in os.environ if name.startswith(("X_", "BLUESKY_", "MASTODON_", "APPRISE_", "CALMWIRE_"))
    ]:
        monkeypatch.delenv(name)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in ("X_API_URL", "BLUESKY_API_URL", "BLUESKY_PDS_URL", "MASTODON_URL", "BLUESKY_JETSTREAM_URL"):
            scheme = "ws" if "JETSTREAM" in name else "http"
            monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")
        yield tmp_path


def _serving(fake):
    @pytest.fixture
    def server(monkeypatch, folder):
        CLOCK.reset()
        with fake() as running:
            for name, value in running.env.items():
                monkeypatch.setenv(name, value)
            yield running
            while WATCHES:
                WATCHES.pop().stop(10)

    return server


x, bluesky, mastodon, site = map(_serving, (FakeX, FakeBluesky, FakeMastodon, FakeSite))


def calmwire(*words, fails=False, **options):
    """Run the real command."""
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", timeout=60, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert "Warning" not in done.stderr, done.stderr
    assert (done.returncode != 0) == fails, done.stderr
    return done


def ask(*words):
    return json.loads(calmwire(*words, "--json").stdout)


def tweet(number, text, minute=0, source=None, **fields):
    """A v1.1 tweet. Each has a source of its own unless one is named."""
    source = source or f"user{number}"
    return {
        "id_str": str(number),
        "created_at": datetime.fromtimestamp(START + minute * 60, UTC).strftime("%a %b %d %H:%M:%S +0000 %Y"),
        "text": text,
        "user": {"id_str": f"id-{source}", "screen_name": source},
    } | fields


def archive(path, tweets):
    path.write_text("".join(json.dumps(tweet) + "\n" for tweet in tweets), encoding="utf-8")
    return path

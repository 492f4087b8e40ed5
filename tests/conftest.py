import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from fake_x import FakeX

START = int(datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp())
COMMAND = [sys.executable, "-m", "cli"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with none of the developer's keys or settings."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("X_", "CALMWIRE_"))]:
        monkeypatch.delenv(name)
    return tmp_path


@pytest.fixture
def x(monkeypatch):
    with FakeX() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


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

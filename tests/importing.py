"""Runs `calmwire import` in this process, which is far quicker than starting one."""

import json
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

from conftest import START
from typer.testing import CliRunner

from cli.main import app
from store import events, posts
from store.database import connect
from store.errors import CalmwireError

_EVENTS = count()


class Outcome(NamedTuple):
    posts: list[posts.Post]
    problem: str
    said: str

    def of(self, *fields):
        """These fields of each post, from an import that must have had no fault."""
        assert not self.problem
        return [tuple(getattr(post, name) for name in fields) for post in self.posts]


def x_id(at=START, serial=1):
    """An id as X would have made it at that time."""
    return str((at * 1000 - 1288834974657) << 22 | serial)


def lines(*rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows).encode()


def save(name, content):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def run(*words, event=None, stdin=None):
    event = event or f"event{next(_EVENTS)}"
    result = CliRunner().invoke(app, [*map(str, words), "--event", event], input=stdin)
    if result.exception and not isinstance(result.exception, CalmwireError):
        raise result.exception
    with closing(connect(Path("calmwire.db"), create=True)) as db:
        found = events.find(db, event)
        stored = list(posts.latest(db, found.id, None)) if found else []
    return Outcome(stored, str(result.exception or ""), " ".join(result.output.split()))


def imported(content, *options, **how):
    """The file's name tells nothing, since the content must."""
    return run("import", save("sample", content), *options, **how)

"""A database of each released format opens whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import ask
from daemons import BRIDGE, DENIAL, LONG, UNREVIEWED, Daemon, told
from stories import assert_tallies_add_up

from store.database import connect, default_path
from store.schema import migrate

KEPT = ("posts", "claims", "members", "sources", "history", "items", "outbox", "gaps", "budgets", "events")


@pytest.fixture
def old():
    """The rows of a file of format 1, by table."""
    with closing(sqlite3.connect(default_path())) as db:
        migrate(db, until=1)
        db.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))
        return {table: db.execute(f"select * from {table}").fetchall() for table in KEPT}


def test_every_row_of_format_1_survives(old):
    db = connect(default_path())
    for table, rows in old.items():
        assert [row[: len(rows[0])] for row in db.execute(f"select * from {table}")] == rows
    status = ask("status")
    assert (status["posts"], status["spent_usd"] > 0) == (len(old["posts"]), True)
    assert "budget" in status["gaps"][0]["reason"]
    assert status["errors"] == ["x: X is unavailable (HTTP 503)"]
    assert [post["text"] for post in ask("posts", "--search", "bridge")] == [BRIDGE]


def test_format_4_gains_the_tallies_of_its_sources(old):
    with closing(sqlite3.connect(default_path())) as db:
        migrate(db, until=4)
    assert sum(source["posts"] for source in ask("sources", "--all")) == len(old["members"])
    assert_tallies_add_up(connect(default_path()), 1)


def test_the_daemon_carries_on_from_format_1(old, x):
    db = connect(default_path())
    x.skip(db.execute("select heartbeat from events").fetchone()[0] - x.now())
    for state, text in db.execute("select state, text from outbox where state != 'pending'").fetchall():
        post = x.add(text, "calmwire", age=5)
        if state == "sent":
            db.execute("update outbox set remote_id = ? where text = ?", [post, text])
    daemon = Daemon(x, **UNREVIEWED).round()
    assert set(daemon.states()) == {"sent"}
    assert [len(told(x, words)) for words in (BRIDGE, LONG[:30], LONG[-20:])] == [0, 0, 1]
    assert all(post["reply_to"] for post in x.posted)

    x.add(f"{DENIAL}. Engineers have inspected it", "county", age=0)
    daemon.round()
    assert x.posted[-1]["text"].startswith("CORRECTION: the report of 2 Jan")

"""Work that is shared between threads and processes gives what one thread gives, and leaves nothing running."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from stories import busy_event

from bot import cores, replay
from bot.claims import linkage, lookahead, vectors, window
from bot.review.erasure import erase_account
from bot.settings import Settings
from store import database, events
from store.errors import CalmwireError

TABLES = "claims", "members", "sources", "tallies", "history", "items", "flags"


def stored(story):
    return {table: story.db.execute(f"select * from {table}").fetchall() for table in TABLES}


@pytest.mark.parametrize(("seed", "settings"), [(0, {"once": True}), (1, {"window": 1800}), (2, {"window": 3600})])
def test_every_path_for_large_events_gives_the_same_result(monkeypatch, seed, settings):
    monkeypatch.setattr(window, "MIN_POSTS", 20)
    plain = stored(busy_event(seed).replay(**settings))
    assert all(plain[table] for table in TABLES[:-1])

    foreseen, step = [], lookahead.Lookahead.step
    monkeypatch.setattr(lookahead.Lookahead, "step", lambda *given: foreseen.append(step(*given)) or foreseen[-1])
    monkeypatch.setattr(cores, "available", lambda: 2)
    for module, name, least in (
        *((cores, "WORTH_A_THREAD", 2), (window, "MANY_POSTS", 200), (window, "BATCH", 50)),
        *((replay, "MANY_TICKS", 2), (linkage, "FEW_GROUPS", 0), (vectors, "LARGEST_PIECE", 30)),
        (database, "ROWS_AT_ONCE", 7),
    ):
        monkeypatch.setattr(module, name, least)
    assert stored(busy_event(seed).replay(**settings)) == plain
    assert "once" in settings or sum(bool(clusters) for *_, clusters in foreseen) > len(foreseen) / 2


def long_replay(monkeypatch, meanwhile):
    """One that puts off saving sources' scores. `meanwhile` gets the story after the ninth tick."""
    monkeypatch.setattr(window, "MIN_POSTS", 20)
    monkeypatch.setattr(cores, "available", lambda: 2)
    monkeypatch.setattr(replay, "MANY_TICKS", 2)
    (story := busy_event(1)).store()
    with suppress(KeyboardInterrupt):
        list(replay.replay(story.db, story.event, Settings(window=1800), lambda n, _: n == 9 and meanwhile(story)))
    scored, analysed = ({row[1] for row in stored(story)[table]} for table in ("sources", "tallies"))
    assert scored == analysed
    return scored


def test_an_erasure_during_a_long_replay_loses_no_other_scores_and_is_not_undone(monkeypatch):
    def erase(story):
        erased.append(story.db.execute("select source_id from tallies where source_id like 'user%'").fetchone()[0])
        erase_account(story.db, [events.get(story.db, "story")], erased[0], 0)

    erased = []
    scored = long_replay(monkeypatch, erase)
    assert erased[0] not in scored
    assert len(scored) > 200


def test_a_long_replay_that_is_stopped_keeps_its_scores(monkeypatch):
    assert len(long_replay(monkeypatch, lambda _: signal.default_int_handler(signal.SIGINT, None))) > 50


def test_a_worker_that_dies_gives_a_plain_error():
    with pytest.raises(CalmwireError, match="worker process was stopped"):
        cores.in_processes(os._exit, [1])


SCRIPT = """
import os, time
from bot import cores
with cores.processes(lambda _: os.getpid(), 1) as begin:
    print(begin(0).result(), flush=True)
    time.sleep(60)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_worker_imports_nothing_from_the_folder_and_ends_with_its_parent(folder):
    (folder / "argparse.py").write_text("raise SystemExit('a stray file was run')")
    with subprocess.Popen(
        [sys.executable, "-P", "-c", SCRIPT], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as parent:
        worker = int(parent.stdout.readline())
        parent.send_signal(signal.SIGKILL)

    def is_running():
        return bool(subprocess.run(["cat", f"/proc/{worker}/cmdline"], capture_output=True).stdout)

    deadline = time.monotonic() + 20
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_running()


TWICE = """
import os, signal, time
from bot import cores
def interrupt(parent):
    for _ in range(2):
        os.kill(parent, signal.SIGINT)
        time.sleep(0.5)
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    cores.in_processes(interrupt, [os.getpid()])
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
def test_a_second_interrupt_does_not_hang_the_exit():
    assert subprocess.run([sys.executable, "-c", TWICE], stdout=subprocess.PIPE, timeout=30).stdout == b"stopped\n"

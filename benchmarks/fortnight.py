"""Fourteen days of the daemon's rounds on a simulated clock, and how fast it reads Jetstream.

python benchmarks/fortnight.py TOOLS [POSTS_A_DAY]

TOOLS is the folder with make_stream.py. Each server runs in another process, so memory and time are the daemon's own.
"""

import json
import multiprocessing
import os
import random
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from fake_bluesky import FakeBluesky
from fake_mastodon import FakeMastodon
from fake_server import Clock

from bot.live.watch import Watch
from bot.settings import Settings
from bot.times import DAY
from store import items, posts
from store.database import connect

DAYS, POLL_S = 14, 300
STREAM_POSTS, MATCHING = 200_000, 0.05


def texts(count: int) -> list[tuple[str, str]]:
    command = [
        sys.executable,
        Path(sys.argv[1], "make_stream.py"),
        "stream.jsonl",
        "--seed",
        "14",
        "--posts",
        str(count),
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with Path("stream.jsonl").open(encoding="utf-8") as file:
        return [
            (tweet.get("full_text") or tweet["text"], tweet["user"]["screen_name"]) for tweet in map(json.loads, file)
        ]


def serve_mastodon(pipe, a_day: int) -> None:
    """At each word from the pipe, a poll's worth of time passes. One post in fifty is deleted."""
    rng, stream, recent = random.Random(1), iter(texts(a_day * DAYS)), []
    with FakeMastodon() as server:
        pipe.send(server.env)
        while now := pipe.recv():
            server.skip(now - server.now())
            for _ in range(a_day * POLL_S // DAY):
                text, source = next(stream)
                recent.append(server.add(f"{text} #event", source, rng.uniform(0, 100)))
                if rng.random() < 0.02:
                    server.delete(recent.pop(rng.randrange(-min(len(recent), 50), 0)))
            server.requests.clear()
            pipe.send(True)


def fortnight(a_day: int) -> None:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve_mastodon, args=(theirs, a_day), daemon=True).start()
    os.environ |= ours.recv()
    settings = Settings(("#event",), ("mastodon",), ("mastodon",), review=False, poll=POLL_S)
    connect(path := Path("fortnight.db"), create=True).close()
    clock = Clock()
    watch = Watch(path, "event", settings, clock.now)
    print("| Day | Posts | Items | CPU ms a round, median | Peak MB so far | File MB |\n| ---: |" + " ---: |" * 5)
    for day in range(1, DAYS + 1):
        costs = []
        for _ in range(DAY // POLL_S):
            clock.skip(POLL_S)
            ours.send(clock.now())
            ours.recv()
            began = time.process_time()
            watch.round(lambda *digest: None)
            for lane in watch.readers + watch.senders:
                lane.join()
            costs.append(time.process_time() - began)
        peak, size = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, path.stat().st_size / 1e6
        with closing(connect(path)) as db:
            counts = f"{posts.count(db, 1):,} | {sum(items.counts(db, 1).values()):,}"
        print(f"| {day} | {counts} | {1000 * statistics.median(costs):.0f} | {peak:.0f} | {size:.0f} |", flush=True)


def serve_bluesky(pipe) -> None:
    rng, wanted = random.Random(1), 0
    with FakeBluesky() as server:
        for n, (text, source) in enumerate(texts(STREAM_POSTS)):
            wanted += (matches := rng.random() < MATCHING)
            parent = f"at://did:plc:other/app.bsky.feed.post/{n}" if n % 2 else None
            server.add(text + " #calmwirebench" * matches, source, reply_to=parent, langs=["en"])
        pipe.send((server.env, wanted))
        pipe.recv()


def jetstream() -> None:
    """The real command, with twenty keywords, working through a backlog."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve_bluesky, args=(theirs,), daemon=True).start()
    env, wanted = ours.recv()
    keywords = ["#calmwirebench", *(f"no such place {n}" for n in range(10)), *(f"#nosuchtag{n}" for n in range(9))]
    Path("calmwire.toml").write_text(f'[events.bench]\nkeywords = {json.dumps(keywords)}\ncollect = ["bluesky"]\n')
    env = os.environ | env | {"CALMWIRE_DB": "stream.db", "CALMWIRE_CONFIG": "calmwire.toml"}
    db, began = connect(Path("stream.db"), create=True), time.monotonic()
    daemon = subprocess.Popen([sys.executable, "-m", "cli", "run"], env=env, stdout=subprocess.DEVNULL)
    while posts.count(db, 1) < wanted:
        time.sleep(0.1)
    seconds = time.monotonic() - began
    daemon.send_signal(signal.SIGTERM)
    daemon.wait()
    print(
        f"Jetstream: {STREAM_POSTS:,} posts, {wanted:,} matching, at {STREAM_POSTS / seconds:,.0f} a second\n",
        flush=True,
    )


if __name__ == "__main__":
    sys.argv[1] = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        jetstream()
        fortnight(int(sys.argv[2]) if sys.argv[2:] else 5760)

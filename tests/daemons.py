"""Runs the daemon: the real command, or the same rounds in this process on the servers' clock."""

import json
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from conftest import COMMAND, WATCHES
from fake_server import CLOCK

from bot import config
from bot.insight.health import health
from bot.live.watch import Watch
from store import events, items, posts
from store.database import connect, default_path

BRIDGE = "Mill Street bridge is closed to all traffic until engineers inspect it #flood"
SHELTER = "An evacuation shelter has opened at Northside High School with 200 beds #flood"
WATER = "Residents of Oakdale must boil tap water before drinking it #flood"
LONG = (
    "Evacuation order for the Harbor district #flood: everyone between Canal Road and the railway must leave by six"
    " this evening. Buses depart from the library every twenty minutes. Bring medication, documents and pets."
    " Power and gas will be shut off at seven. Do not return until the order is lifted."
)
RUMOUR, DENIAL = "Ferris Dam has collapsed", "Ferris Dam has not collapsed"
RUMOURS = [
    f"{RUMOUR}, emergency services say #flood",
    f"Breaking: {RUMOUR} north of town, according to local radio #flood",
    f"{RUMOUR} after heavy rain overnight, officials report #flood",
    f"Authorities confirm that {RUMOUR} this morning #flood",
    f"{RUMOUR} and evacuations are under way downstream #flood",
]
UNREVIEWED = {"publish": ["x"], "review": False}


def configure(name="flood", mode="w", **given):
    chosen = {"keywords": [f"#{name}"], "official": ["@county"], "daily_budget_usd": 200} | given
    with Path("calmwire.toml").open(mode, encoding="utf-8") as file:
        print(
            f"[events.{name}]", *(f"{key} = {json.dumps(value)}" for key, value in chosen.items()), sep="\n", file=file
        )


def chatter(x, count, age=60):
    """Posts that are no news, from as many accounts, a second apart."""
    return [x.add(f"omg so scared, praying for everyone {n} #flood", f"user{n}", age + n) for n in range(count)]


def spread_rumour(x):
    for n, text in enumerate(RUMOURS):
        x.add(text, f"witness{n}", age=0)


def stored(name="flood"):
    db = connect(default_path())
    event = events.find(db, name)
    return {post.id: post for post in posts.latest(db, event.id, None)} if event else {}


def told(x, words):
    return [post for post in x.posted if words in post["text"]]


class Daemon:
    """One event's rounds. To make another is to restart."""

    def __init__(self, x=None, **given):
        while WATCHES:
            WATCHES.pop().stop(10)
        configure(**given)
        self.x, self.printed, self.settings = x, [], config.load()["flood"]
        self.db = connect(default_path(), create=True)
        self.watch = Watch(default_path(), "flood", self.settings, CLOCK.now)
        WATCHES.append(self.watch)

    def round(self, after=60, times=1):
        for _ in range(times):
            CLOCK.skip(after)
            self.watch.round(lambda name, chosen, digest: self.printed.extend(digest))
            for lane in self.watch.senders:
                lane.join()
            self.watch.tell_operator()
            self.watch.notices.join()
        return self

    def stop_when(self, condition):
        self.watch.stopping.is_set = condition

    @property
    def event(self):
        return events.get(self.db, "flood")

    def digest(self):
        return self.round(after=600)

    @property
    def health(self):
        return health(self.db, self.event, self.settings, int(CLOCK.now()))

    def items(self, words=""):
        return [item for item in items.every(self.db, self.event.id) if words in item.text]

    def states(self, words=""):
        return [item.state for item in self.items(words)]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


@contextmanager
def running(x, stop=signal.SIGTERM, env=None):
    """The real daemon. It must then stop cleanly, and leaves its output in out.txt and err.txt."""
    with Path("out.txt").open("w") as out, Path("err.txt").open("w") as err:
        process = subprocess.Popen([*COMMAND, "run"], stdout=out, stderr=err, env=env)
    try:
        until(lambda: "Watching" in Path("err.txt").read_text() or process.poll() is not None)
        assert process.poll() is None, Path("err.txt").read_text()
        yield process
        process.send_signal(stop)
        assert process.wait(60) == (-stop if stop == signal.SIGKILL else 0)
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in Path("err.txt").read_text()
    assert_no_secret(x)


def assert_no_secret(x, *outputs):
    written = b"".join(
        path.read_bytes()
        for path in Path().iterdir()
        if path.is_file() and path.name != ".env" and path.suffix != ".bluesky"
    )
    for name, secret in x.env.items():
        assert name.endswith(("_URL", "_HANDLE")) or secret.encode() not in written + "".join(outputs).encode()


def wait_for_a_whole_round(x):
    def polls():
        return sum(
            "search" in path and "#" in params["query"] and "next_token" not in params for _, path, params in x.requests
        )

    before = polls()
    until(lambda: polls() >= before + 3)


def the_error(done):
    [message] = [line for line in done.stderr.splitlines() if not line[0].isdigit()]  # the rest is the log
    assert message.startswith("Error: ")
    assert not done.stdout
    return message

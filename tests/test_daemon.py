"""The real `calmwire run` against a loopback X, and `Daemon`, which runs the same rounds in this process."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import COMMAND, START, archive, ask, calmwire, tweet
from fake_x import LINK, weight

from bot import settings
from bot.daemon import Watch
from bot.health import health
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
    """One event's rounds, on the server's clock. To make another is to restart."""

    def __init__(self, x, **given):
        assert os.environ["X_API_URL"].startswith("http://127.0.0.1:")
        configure(**given)
        self.x, self.printed, self.stopping = x, [], lambda: False
        self.db = connect(default_path(), create=True)
        self.watch = Watch(self.db, "flood", settings.load()["flood"], lambda: self.stopping(), x.now)
        self.event = events.get(self.db, "flood")

    def round(self, after=60, times=1):
        for _ in range(times):
            self.x.skip(after)
            self.watch.round(self.db, lambda name, chosen, digest: self.printed.extend(digest))
        return self

    def digest(self):
        return self.round(after=600)

    @property
    def health(self):
        return health(self.db, self.event)

    def items(self, words=""):
        return [item for item in items.every(self.db, self.event.id) if words in item.text]

    def states(self, words=""):
        return [item.state for item in self.items(words)]


def until(condition):
    deadline = time.monotonic() + 60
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
    written = b"".join(path.read_bytes() for path in Path().iterdir() if path.name != ".env")
    for name, secret in x.env.items():
        assert name == "X_API_URL" or secret.encode() not in written + "".join(outputs).encode()


def wait_for_a_whole_round(x):
    def polls():
        return sum("search" in path and "next_token" not in params for _, path, params in x.requests)

    before = polls()
    until(lambda: polls() >= before + 2)


def the_error(done):
    [message] = [line for line in done.stderr.splitlines() if "Watching" not in line]
    assert message.startswith("Error: ")
    assert not done.stdout
    return message


def test_every_post_is_stored_and_a_thread_goes_out_once(x):
    configure(poll="1s", **UNREVIEWED)
    ids = chatter(x, 260)
    ids += [
        x.add(f"{SHELTER} Ask @northside or see county.gov/shelters and https://example.org/map today", "county", 400),
        x.add(BRIDGE, "county", 150),
        x.add(LONG, "county", 50),
    ]
    with running(x):
        until(lambda: told(x, "the order is lifted") and told(x, BRIDGE) and told(x, SHELTER))
        ids.append(x.add("so sad today #flood", "late", age=0))
        until(lambda: ids[-1] in stored())
    thread = list(x.posted)

    assert set(ids) <= {post["id"] for post in ask("posts", "--all")}
    assert [post["reply_to"] for post in thread] == [None] + [post["id"] for post in thread[:-1]]
    for post in thread:
        assert weight(post["text"]) <= 280
        assert "@" not in post["text"]
        assert not LINK.search(post["text"])
    for words in (BRIDGE, SHELTER, "Evacuation order for the Harbor district"):
        assert len(told(x, words)) == 1
        assert words in " ".join(Path("out.txt").read_text(encoding="utf-8").split())
    assert not told(x, "scared")
    status = ask("status")
    assert (status["gaps"], status["errors"], status["items"]) == ([], [], {"sent": 3})
    assert status["spent_usd"] == pytest.approx(x.bill)

    with running(x, stop=signal.SIGINT):
        wait_for_a_whole_round(x)
    assert x.posted == thread
    assert sum(method == "POST" for method, _, _ in x.requests) == len(thread)
    assert not Path("out.txt").read_text()


def test_a_daemon_killed_while_it_posts_does_not_post_again(x):
    configure(poll="1s", **UNREVIEWED)
    x.add(LONG, "county")
    with x.hold("post") as held, running(x, stop=signal.SIGKILL):
        until(held.is_set)
    assert len(x.posted) == 1

    with running(x):
        until(lambda: told(x, "the order is lifted"))
    first, second = x.posted
    assert second["reply_to"] == first["id"]
    assert sum(method == "POST" for method, _, _ in x.requests) == 2


def test_events_share_a_daemon_with_keys_from_dot_env_and_a_second_daemon_is_refused(x):
    configure("flood", poll="1s", **UNREVIEWED)
    configure("fire", "a", poll="1s")
    flood, fire = x.add(BRIDGE, "county"), x.add("Crews are fighting a warehouse blaze on Dock Road #fire", "county")
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in x.env.items()))
    keyless = {name: value for name, value in os.environ.items() if name == "X_API_URL" or name not in x.env}

    with running(x, env=keyless):
        assert "Another daemon" in the_error(calmwire("run", fails=True))
        until(lambda: x.posted and "warehouse" in Path("out.txt").read_text(encoding="utf-8"))
    assert x.posted == told(x, BRIDGE)
    assert set(stored("flood")) - {x.posted[0]["id"]} == {flood}
    assert set(stored("fire")) == {fire}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("X_BEARER_TOKEN", ""),
        ("X_ACCESS_TOKEN_SECRET", ""),
        ("X_BEARER_TOKEN", "“pasted-secret”"),
        ("X_BEARER_TOKEN", "revoked-secret"),
        ("X_API_KEY", "revoked-secret"),
        ("X_API_URL", "http://"),
    ],
)
def test_a_missing_or_refused_key_gets_one_plain_message(x, monkeypatch, name, value):
    configure(publish=["x"])
    monkeypatch.setenv(name, value)
    done = calmwire("run", fails=True)
    assert name in the_error(done)
    assert "-secret" not in done.stderr
    assert_no_secret(x, done.stderr)


def test_run_names_what_is_not_configured(x):
    assert "calmwire init" in the_error(calmwire("run", fails=True))
    configure()
    assert "'fire'" in the_error(calmwire("run", "--event", "fire", fails=True))


def test_an_event_with_no_posts_yet_is_only_quiet(x):
    state = Daemon(x, **UNREVIEWED).round().digest().health
    assert (state.posts, state.gaps, state.errors, x.posted) == (0, [], [], [])


def test_imported_posts_are_never_told(x):
    minute = (x.now() - 120 - START) // 60
    rows = [tweet(1, SHELTER, minute, "county"), tweet(x.add(BRIDGE, "county"), BRIDGE, minute, "county")]
    calmwire("replay", archive(Path("flood.jsonl"), rows))
    daemon = Daemon(x, **UNREVIEWED).round().digest()
    assert "1" in stored()
    assert len(daemon.printed) == len(x.posted) == len(told(x, BRIDGE)) == 1


def test_a_drill_cannot_touch_a_collected_event(x):
    x.add(BRIDGE, "county")
    daemon = Daemon(x).round()
    before = daemon.items(), stored()
    for words in (["replay", archive(Path("flood.jsonl"), [tweet(1, SHELTER)])], ["demo", "--event", "flood"]):
        assert "The daemon collects" in the_error(calmwire(*words, fails=True))
    assert (daemon.items(), stored()) == before


def test_our_own_posts_count_for_nothing(x):
    def evidence():
        return sorted((claim["post_ids"], claim["independent_sources"]) for claim in ask("claims", "--all"))

    x.add(BRIDGE, "county")
    x.add(f"{LONG} #flood", "county")
    daemon = Daemon(x, **UNREVIEWED).round()
    thread, before = list(x.posted), evidence()
    x.add(told(x, BRIDGE)[0]["text"], "copycat", age=0)
    daemon.digest().digest()

    assert {post["id"] for post in thread} <= set(stored())
    assert x.posted == thread
    assert evidence() == before

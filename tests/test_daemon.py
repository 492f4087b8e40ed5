"""The real `calmwire run` against a loopback X."""

import os
import signal
from pathlib import Path

import pytest
from conftest import START, archive, calmwire, tweet
from daemons import (
    BRIDGE,
    LONG,
    SHELTER,
    UNREVIEWED,
    Daemon,
    assert_no_secret,
    chatter,
    configure,
    running,
    stored,
    the_error,
    told,
    until,
    wait_for_a_whole_round,
)
from fake_x import LINK, weight
from soak import soak
from test_commands import get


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

    assert set(ids) <= {post["id"] for post in get("posts", "--all")}
    assert [post["reply_to"] for post in thread] == [None] + [post["id"] for post in thread[:-1]]
    for post in thread:
        assert weight(post["text"]) <= 280
        assert "@" not in post["text"]
        assert not LINK.search(post["text"])
    for words in (BRIDGE, SHELTER, "Evacuation order for the Harbor district"):
        assert len(told(x, words)) == 1
        assert words in " ".join(Path("out.txt").read_text(encoding="utf-8").split())
    assert not told(x, "scared")
    status = get("status")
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
    configure("fire", "a", poll="1s", official=["@brigade"])
    flood, fire = x.add(BRIDGE, "county"), x.add("Crews are fighting a warehouse blaze on Dock Road #fire", "brigade")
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
        ("X_API_URL", "http://"),
    ],
)
def test_a_missing_or_refused_key_gets_one_plain_message(x, monkeypatch, name, value):
    configure(collect=["x"], publish=["x"])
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
        return sorted((claim["post_ids"], claim["independent_sources"]) for claim in get("claims", "--all"))

    x.add(BRIDGE, "county")
    x.add(f"{LONG} #flood", "county")
    daemon = Daemon(x, **UNREVIEWED).round()
    thread, before = list(x.posted), evidence()
    x.add(told(x, BRIDGE)[0]["text"], "copycat", age=0)
    daemon.digest().digest()

    assert {post["id"] for post in thread} <= set(stored())
    assert x.posted == thread
    assert evidence() == before


def test_no_post_is_lost_or_sent_twice_through_faults_and_kills(x, bluesky, mastodon, site):
    report = soak(x, bluesky, mastodon, site, seed=1, kills=4)
    assert report["items"] and report["failed calls"]


def test_when_the_budget_buys_only_a_sample_the_digest_says_so(x):
    x.add(BRIDGE.removesuffix(" #flood"), "county", 3000)
    chatter(x, 200)
    Daemon(x, daily_budget_usd=2, **UNREVIEWED).round()
    assert x.bill <= get("status")["spent_24h_usd"] + 1e-9 <= 0.51
    assert "1 independent source in a sample. county (official)" in x.posted[0]["text"]


def test_the_log_says_once_that_collection_is_under_way(x, caplog):
    caplog.set_level("INFO", "bot")
    chatter(x, 3)
    Daemon(x).round(times=2)
    assert caplog.messages == ["flood: Posts so far: 3. A digest comes every 10m, if there is news."]


def test_a_live_event_that_is_not_yet_set_up_says_what_it_lacks(bluesky, monkeypatch):
    monkeypatch.delenv("BLUESKY_APP_PASSWORD")
    configure(official=[], publish=["bluesky"])
    assert "It needs BLUESKY_APP_PASSWORD. Set that in" in calmwire("check", fails=True).stdout
    assert "start `calmwire run`" in calmwire("claims", fails=True).stderr
    Daemon(official=[], collect=["bluesky"]).round()
    assert "It has no `publish` setting." in calmwire("review").stderr

"""Leaving the daemon alone: notices, the monitor's check, changed settings, stuck servers, a full disk, and secrets."""

import json
import logging
import subprocess
from datetime import datetime
from pathlib import Path

import pytest
from conftest import COMMAND, calmwire
from daemons import (
    BRIDGE,
    DENIAL,
    LONG,
    SHELTER,
    Daemon,
    assert_no_secret,
    chatter,
    configure,
    running,
    spread_rumour,
    stored,
    told,
    until,
)
from test_commands import get

from bot.live import lane, watch
from bot.platforms import http
from bot.review import decisions
from store.database import connect
from store.items import State

ALL = {"collect": ["x", "bluesky", "mastodon"], "publish": ["x", "bluesky", "mastodon", "apprise"]}


def monitor():
    done = subprocess.run([*COMMAND, "status", "--check"], capture_output=True, text=True)
    return done.returncode, done.stdout


def test_a_lasting_trouble_gets_one_notice_across_restarts_and_a_passing_one_none(x, site):
    x.fail("search", "unavailable", times=3)
    daemon = Daemon(x).round(times=5)
    assert not site.notices
    x.fail("search", "unavailable", times=99)
    daemon.round(after=300, times=6)
    Daemon(x).round(after=300, times=6)
    assert ["HTTP 503" in notice for notice in site.notices] == [True]


def test_refused_keys_get_a_notice_at_once_and_stop_nothing_else(x, mastodon, site, monkeypatch):
    monkeypatch.setenv("X_API_KEY", "revoked")
    x.add(BRIDGE, "county")
    site.fail("notice", "unavailable")
    Daemon(x, publish=["x", "mastodon"], review=False).round(times=4)
    assert ["X_API_KEY" in notice for notice in site.notices] == [True]
    assert told(mastodon, BRIDGE)


def test_waiting_items_get_a_notice_each_time_the_queue_fills(x, site):
    x.add(BRIDGE, "county")
    daemon = Daemon(x, publish=["x"]).round(times=3)
    decisions.decide(daemon.db, daemon.event.id, daemon.items()[0].id, State.REJECTED)
    daemon.round()
    x.add(LONG, "county", age=0)
    daemon.round(times=3)
    assert site.notices == ["Items are waiting. Run `calmwire review`."] * 2


def test_a_monitor_can_go_by_the_exit_code(x):
    assert monitor()[0] == 2
    daemon = Daemon(x).round(after=0)
    assert monitor() == (0, "OK\n")
    x.fail("search", "unavailable")
    daemon.round(after=0)
    assert monitor() == (1, "WARNING flood: x: X is unavailable (HTTP 503).\n")
    [channel] = [each for each in get("status")["platforms"] if each["error"]]
    assert channel["last_success_at"] and channel["platform"] == "x"
    assert "x: last worked" in calmwire("status").stdout

    daemon.round(after=0).db.execute("update events set heartbeat = heartbeat - 600")
    code, line = monitor()
    assert code == 2 and "stopped or stuck" in line
    assert {gap["reason"] for gap in get("status")["gaps"]} == {"the daemon is not running"}


def test_check_tries_everything_and_posts_nothing(x, bluesky, mastodon, site, monkeypatch):
    configure(**ALL, official=["@county", "@county.test", "@county@social.test", site.feed])
    chatter(x, 3, age=20)
    assert len([finding for finding in get("check") if finding["ok"]]) == 12
    assert (x.posted, bluesky.posted, mastodon.posted, site.messages, site.notices, stored()) == (
        [],
        [],
        [],
        [],
        [],
        {},
    )

    configure(**ALL, official=["@nobody.test", f"{site.url}/missing"])
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", "revoked-secret")
    monkeypatch.setenv("APPRISE_URLS", "nonsense://revoked-secret")
    monkeypatch.delenv("X_API_KEY")
    done = calmwire("check", "--json", fails=True)
    failed = " ".join(finding["detail"] for finding in json.loads(done.stdout) if not finding["ok"])
    for cause in ("Profile not found", "404", "MASTODON_ACCESS_TOKEN", "APPRISE_URLS", "X_API_KEY"):
        assert cause in failed
    assert "-secret" not in done.stdout + done.stderr


def test_changed_settings_and_keys_apply_without_a_restart_and_a_slip_changes_nothing(x, mastodon, site, monkeypatch):
    monkeypatch.delenv("MASTODON_ACCESS_TOKEN")
    configure(poll="1s", publish=["x"])
    x.add(BRIDGE, "county")
    with running(x):
        until(stored)
        Path("calmwire.toml").write_text("[events.flood\n")
        Path(".env").write_text(f"MASTODON_ACCESS_TOKEN={mastodon.env['MASTODON_ACCESS_TOKEN']}\n")
        until(lambda: "not valid TOML" in str(site.notices))
        before = chatter(x, 1, age=0)
        until(lambda: before[0] in stored())

        configure(poll="1s", publish=["mastodon"], keywords=["#flood", "#storm"])
        configure("fire", "a", poll="1s", official=[])
        storm, fire = x.add("windy #storm", age=-20), x.add("smoky #fire")
        until(lambda: storm in stored() and fire in stored("fire"))
        calmwire("review", "--event", "flood", "--approve", 1)
        until(lambda: told(mastodon, BRIDGE))
        Path("calmwire.toml").write_text("")
        until(lambda: Path("err.txt").read_text().count("No longer watching") == 2)
    assert not x.posted


def test_turning_review_on_stops_what_was_queued(x):
    x.add(BRIDGE, "county")
    x.fail("post", "rate_limit")
    Daemon(x, publish=["x"], review=False).round()
    assert (Daemon(x, publish=["x"]).round().states(), x.posted) == (["waiting"], [])


@pytest.mark.parametrize("fault", ["drip", "drip_head"])
def test_a_server_that_drips_bytes_is_cut_off_and_then_not_waited_for(x, mastodon, monkeypatch, fault):
    monkeypatch.setattr(http, "TIMEOUT_S", 1)
    monkeypatch.setattr(lane, "PATIENCE_S", 0.9)
    ids = chatter(x, 2) + chatter(mastodon, 2)
    x.fail("search", fault)
    daemon = Daemon(collect=["x", "mastodon"], official=[]).round()
    daemon.watch.readers[0].join()
    assert "Timeout" in daemon.health.errors[0]
    assert set(stored()) == set(ids[2:])
    with x.hold("search"):
        assert not (daemon.watch.readers[0].start(), daemon.watch.readers[0].worth_waiting_for)[1]
    daemon.watch.readers[0].join()
    assert set(daemon.round() and stored()) == set(ids)


def test_a_webhook_that_never_ends_does_not_keep_the_daemon_from_stopping(x, site):
    configure(publish=["apprise"], review=False)
    x.add(BRIDGE, "county")
    site.drip_s = 1
    site.fail("post", "drip")
    with running(x):
        until(lambda: site.messages)
    assert "Stopped" in Path("err.txt").read_text()


def test_on_a_full_disk_nothing_is_bought_or_sent_and_afterwards_nothing_is_missing(x, site, monkeypatch):
    def cramped(path):
        db = connect(path)
        db.execute("pragma max_page_count = 1")  # it stops at the present size
        return db

    daemon = Daemon(x, publish=["x"], review=False).round()
    x.skip(400)
    ids = [*chatter(x, 300, age=0), x.add(BRIDGE, "county", age=0)]
    with monkeypatch.context() as patch:
        for module in (lane, watch):
            patch.setattr(module, "connect", cramped)
        daemon.round(times=5)
    assert ["disk is full" in notice for notice in site.notices] == [True]
    assert x.bill < 2  # one page, and not one at every poll
    daemon.round(after=900)
    assert set(ids) <= set(stored())
    assert len(x.posted) == 1


def test_no_secret_reaches_any_log_error_or_file(x, bluesky, mastodon, site, caplog):
    caplog.set_level(logging.NOTSET + 1)
    servers = x, bluesky, mastodon, site
    everything = " ".join(value for server in servers for value in server.env.values())
    x.add(BRIDGE, "county")
    daemon = Daemon(x, review=False, **ALL).round()
    x.add(SHELTER, "county", age=0)
    for server in servers:
        for route in ("search", "post"):
            server.fail(
                route, (403, {"error": f"No: fake-jwt-1-access {everything}"[:150], "detail": everything[-190:]})
            )
            server.fail(route, "lost_reply")
    daemon.digest().round(after=900, times=3)
    shown = caplog.text + str(site.notices) + calmwire("status", "--json").stdout + calmwire("check").stdout
    assert "403" in caplog.text
    for server in servers:
        assert_no_secret(server, shown)
    saved = json.loads(Path("calmwire.db.bluesky").read_text())
    assert saved["accessJwt"] not in shown and "fake-hook-key" not in shown


def test_status_says_when_the_budget_will_run_out(x):
    x.skip((300 - x.now()) % 600)  # or the last minute, which has no posts, may end an interval and look like a fall
    for n in range(1200):  # $9 an hour at most, against $6.25 that accrue
        x.add(f"so sad {n} #flood", f"user{n}", age=6 * n + 60)
    Daemon(x, daily_budget_usd=200).round(after=0)
    assert 4 * 3600 < datetime.fromisoformat(get("status")["budget_runs_out_at"]).timestamp() - x.now() < 10 * 86400
    assert "runs out at about" in calmwire("status").stdout
    Daemon(x, daily_budget_usd=2000).round(after=0)
    assert get("status")["budget_runs_out_at"] is None


def test_a_rumour_whose_sources_were_muted_is_still_corrected(x):
    spread_rumour(x)
    Daemon(x, publish=["x"], review=False).round()
    x.add(f"{DENIAL}. Engineers have inspected it", "county", age=0)
    Daemon(x, publish=["x"], review=False, mute=[f"witness{n}" for n in range(5)]).round()
    assert x.posted[1]["text"].startswith("CORRECTION")

import socket
import sqlite3
from datetime import datetime
from pathlib import Path

import pytest
from daemons import BRIDGE, LONG, UNREVIEWED, Daemon, assert_no_secret, chatter, spread_rumour, stored, told
from fake_server import stamp
from fake_x import WEEK, problem
from test_commands import get

from bot.collect.x_query import query
from bot.platforms import http
from bot.platforms.budget import Budget, Use
from bot.review import verdicts
from bot.times import DAY
from store import collection
from store.errors import CalmwireError


def searches(x):
    return [params for _, path, params in x.requests if "search" in path and "from:" not in params["query"]]


def assert_accounted_for(daemon, ids):
    """Each post is stored, or else lies in a listed gap."""
    gaps = daemon.health.gaps
    for post_id in set(ids) - set(stored()):
        assert any(gap.start <= daemon.x.made_at(post_id) <= gap.end for gap in gaps)


def test_every_page_is_read_and_no_post_is_bought_twice(x):
    ids = chatter(x, 230)
    daemon = Daemon(x).round().round()
    ids += [x.add(f"so sad {n} #flood", f"late{n}", age=0) for n in range(120)]
    daemon.round()
    Daemon(x).round()
    assert set(stored()) == set(ids)
    assert x.bill == pytest.approx(350 * 0.015) == daemon.health.spent_usd
    assert not daemon.health.gaps


@pytest.mark.parametrize("step", ["save_cursor", "save_gap"])
def test_a_page_is_stored_with_its_cursor_or_not_at_all(x, monkeypatch, step):
    def full_disk(*args):
        raise sqlite3.OperationalError("database or disk is full")

    ids, daemon = chatter(x, 120), Daemon(x, official=[])
    daemon.watch.readers[0].members[0].cursor(daemon.db, int(x.now()))
    with monkeypatch.context() as patch:
        patch.setattr(collection, step, full_disk)
        daemon.round()
    assert not stored()
    assert not collection.cursor(daemon.db, daemon.event.id, "x").position
    Daemon(x).round()
    assert set(stored()) == set(ids)


@pytest.mark.parametrize("after", [0, 1])
def test_an_empty_page_with_a_token_does_not_end_paging(x, after):
    ids = chatter(x, 120)
    x.fail("search", "empty_page", times=2, after=after)
    assert not Daemon(x).round().health.gaps
    assert set(stored()) == set(ids)


def test_endless_empty_pages_do_not_keep_the_daemon_from_stopping(x):
    x.fail("search", "empty_page", times=50)
    daemon = Daemon(x)
    daemon.stop_when(lambda: len(searches(x)) >= 3)
    daemon.round()
    assert len(searches(x)) == 3


@pytest.mark.parametrize("first_poll", [True, False])
@pytest.mark.parametrize("fault", ["unavailable", "lost_reply", "not_json", "only_errors", "odd_body", "rate_limit"])
def test_a_failure_between_pages_leaves_a_gap_that_is_filled(x, fault, first_poll):
    daemon, ids = Daemon(x), []
    if not first_poll:
        ids = chatter(x, 1)
        daemon.round()
        x.skip(600)
    ids += chatter(x, 220)
    x.fail("search", fault, after=1)
    daemon.round()
    assert len(set(ids) - set(stored())) == 120
    assert daemon.health.errors
    assert_accounted_for(daemon, ids)

    ids.append(x.add("so sad #flood", age=0))
    state = Daemon(x).round().health
    assert set(stored()) == set(ids)
    assert (state.gaps, state.errors) == ([], [])
    assert x.bill <= state.spent_usd + 1e-6


def test_a_stop_between_pages_leaves_a_gap_that_status_lists(x):
    ids, daemon = chatter(x, 150), Daemon(x)
    daemon.stop_when(lambda: bool(searches(x)))
    daemon.round()
    [gap] = get("status")["gaps"]
    start, end = (datetime.fromisoformat(gap[key]).timestamp() for key in ("from", "to"))
    assert all(start <= x.made_at(post_id) <= end for post_id in ids[100:])
    assert "interrupted" in gap["reason"]
    Daemon(x).round()
    assert (get("status")["gaps"], set(stored())) == ([], set(ids))


def test_a_quiet_week_makes_the_cursor_stale_but_loses_nothing(x):
    ids = chatter(x, 1)
    daemon = Daemon(x).round().round(after=DAY, times=6)
    x.skip(2 * DAY)
    ids += chatter(x, 1, age=DAY)
    assert not daemon.round().health.gaps
    assert set(stored()) == set(ids)


def test_after_a_long_outage_all_that_is_in_reach_is_read_and_the_rest_is_listed(x):
    ids = chatter(x, 1)
    Daemon(x).round()
    x.skip(10 * DAY)
    lost = chatter(x, 1, age=9 * DAY)
    ids += chatter(x, 150, age=3 * DAY)
    x.fail("search", "unavailable", after=2)
    daemon = Daemon(x).round().round()
    assert set(stored()) == set(ids)
    assert all("seven days" in gap.reason for gap in daemon.health.gaps)
    assert_accounted_for(daemon, lost)


def test_a_gap_whose_cursor_has_gone_stale_is_still_filled(x):
    ids = chatter(x, 1)
    daemon = Daemon(x).round().round(after=6 * DAY)
    x.skip(600)
    ids += chatter(x, 150)
    x.fail("search", "unavailable", after=1)
    assert not daemon.round().round(after=2 * DAY).health.gaps
    assert set(stored()) == set(ids)


def test_a_start_that_is_out_of_reach_is_listed(x):
    ids = chatter(x, 1, age=WEEK - DAY)
    [gap] = Daemon(x, official=[], since=stamp(x.now() - 9 * DAY)).round().health.gaps
    assert "seven days" in gap.reason
    assert set(stored()) == set(ids)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("rate_limit", "rate limit"), ("no_credit", "credit"), ("usage_cap", "cap"), ("spend_cap", "cap")],
)
def test_a_limit_is_shown_waited_out_and_logged_once(x, caplog, fault, cause):
    ids, daemon = chatter(x, 3), Daemon(x, official=[])
    x.rate_reset_s = 600
    x.fail("search", fault)
    daemon.round(times=3)
    assert len(searches(x)) == caplog.text.count("held up") == 1
    assert cause in daemon.health.errors[0]
    assert_accounted_for(daemon, ids)
    assert daemon.health.spent_usd == pytest.approx(0)

    assert not daemon.round(after=900).health.errors
    assert set(stored()) == set(ids)


def test_a_server_that_is_down_costs_nothing(x, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("X_API_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        state = Daemon(x).round(times=2).health
    assert state.errors and state.gaps
    assert state.spent_usd == pytest.approx(0)


def test_a_server_that_hangs_is_given_up_on(x, monkeypatch):
    ids, daemon = chatter(x, 3), Daemon(x)
    with monkeypatch.context() as patch, x.hold("search"):
        patch.setattr(http, "TIMEOUT_S", 0.2)
        assert "Timeout" in daemon.round().health.errors[0]
    daemon.round()
    assert set(stored()) == set(ids)


def test_a_refused_key_is_left_in_status(x, monkeypatch):
    monkeypatch.setenv("X_BEARER_TOKEN", "revoked")
    daemon = Daemon(x).round()
    assert "X_BEARER_TOKEN" in daemon.watch.refused
    assert "X_BEARER_TOKEN" in daemon.health.gaps[0].reason


def test_a_refusal_that_quotes_the_key_does_not_leak_it(x, caplog):
    x.fail("search", problem(403, "Forbidden", f"Not enrolled: \x1b[2J\ud83d {x.env['X_BEARER_TOKEN']}"))
    assert "Not enrolled" in Daemon(x).round().health.errors[0]
    assert "\x1b" not in caplog.messages[0]
    assert_no_secret(x, caplog.text)


def test_a_netrc_login_does_not_replace_the_key(x, monkeypatch):
    Path("netrc").write_text("default login someone password something\n")
    monkeypatch.setenv("NETRC", "netrc")
    assert not Daemon(x).round().health.errors


@pytest.mark.parametrize("new_names", [False, True])
def test_long_posts_replies_and_links_are_read_under_either_set_of_names(x, new_names):
    x.new_names = new_names
    long = x.add(f"{LONG} Water <2 m & rising https://example.org/map", "county")
    reply = x.add("is it over? #flood", "asker", 50, reply_to=long)
    Daemon(x).round()
    post = stored()[long]
    assert post.text.startswith(f"{LONG} Water <2 m & rising")
    assert (post.source, post.link) == ("county", "https://example.org/map")
    assert stored()[reply].reply_to == long


def test_no_day_costs_more_than_the_budget_across_restarts(x):
    ids, bills = [], [0]
    for hour in range(36):
        x.skip(1800)
        ids += chatter(x, 60)
        daemon = Daemon(x, daily_budget_usd=2).round(after=0).round(after=1800)
        bills.append(x.bill)
        assert hour or x.bill <= 0.5 + 1.5 / 48
    days = [late - early for early, late in zip(bills, bills[24:], strict=False)]
    assert min(days) > 1.3 and max(days) <= 2
    assert_accounted_for(daemon, ids)
    assert any("budget" in gap["reason"] for gap in get("status")["gaps"])


def test_answers_that_are_lost_still_count_against_the_budget(x):
    chatter(x, 200)
    x.fail("search", "lost_reply", times=10)
    for _ in range(5):
        Daemon(x, daily_budget_usd=2).round(after=1)
    assert 0 < x.bill <= 0.5


@pytest.mark.parametrize("budget", [1, 2])
def test_a_gap_is_filled_as_money_accrues(x, budget):
    ids = chatter(x, 60)
    daemon = Daemon(x, daily_budget_usd=budget).round()
    assert daemon.health.gaps
    assert not daemon.round(after=DAY / 3, times=5).health.gaps
    assert set(stored()) == set(ids)


def test_a_budget_that_buys_nothing_is_refused(x):
    with pytest.raises(CalmwireError, match="daily_budget_usd"):
        Daemon(x, daily_budget_usd=1, x_read_usd=0.05)


def test_keywords_are_never_read_as_operators():
    keywords = ["#flood", "river  flood", "OR", "-dam", "from:county", 'a" OR "b']
    assert query(keywords) == '#flood OR "river flood" OR "OR" OR "-dam" OR "from:county" OR "a OR b"'
    with pytest.raises(CalmwireError):
        query(["word"] * 70)


def test_an_official_is_read_without_a_keyword_while_keywords_take_all_the_money(x):
    daemon = Daemon(x, daily_budget_usd=2, **UNREVIEWED)
    for _ in range(4):
        chatter(x, 100, age=0)
        daemon.round(after=7200)
    x.add(BRIDGE.removesuffix(" #flood"), "county", age=0)
    daemon.round()
    assert told(x, "Mill Street")


def test_news_leaves_money_for_a_correction(x):
    spread_rumour(x)
    daemon = Daemon(x, daily_budget_usd=2, **UNREVIEWED).round()
    budget = Budget(daemon.event.id, daemon.settings, x.now)
    budget.adjust(daemon.db, budget.available(daemon.db, Use.NEWS))
    verdicts.give(daemon.db, daemon.event, "reject", [daemon.items()[0].claim])
    daemon.round(after=1)
    assert told(x, "CORRECTION")


def test_a_page_with_missing_fields_loses_only_what_is_missing(x):
    ids = [x.add("so sad #flood", age=100 - n) for n in range(3)]
    data = [{"id": ids[2], "text": "so sad #flood"}, {"id": ids[1]}, {"id": ids[0], "text": "so", "author_id": "9"}]
    x.fail("search", (200, {"data": data, "errors": [{"resource_type": "user"}], "meta": {"result_count": 3}}))
    [gap] = Daemon(x).round().health.gaps
    assert set(stored()) == {ids[0], ids[2]}
    assert gap.start <= x.made_at(ids[1]) <= gap.end


def test_an_officials_post_that_comes_without_its_author_is_asked_for_again(x):
    post = x.add(BRIDGE, "county")
    page = 200, {"data": [{"id": post, "text": BRIDGE, "author_id": "1001"}], "meta": {"result_count": 1}}
    for route in ("officials", "search"):
        x.fail(route, page)
    assert "county (official)" in Daemon(x).round(times=2).items()[0].text

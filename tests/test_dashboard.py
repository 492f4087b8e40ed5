import os
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import COMMAND, START, ask, calmwire
from daemons import (
    BRIDGE,
    DENIAL,
    LONG,
    RUMOUR,
    SHELTER,
    Daemon,
    chatter,
    configure,
    running,
    spread_rumour,
    told,
    until,
)
from screens import watch
from textual.events import Key

from bot import demo
from bot.engine import Engine
from bot.insight.pulse import pulse
from bot.review import decisions
from bot.settings import Settings
from cli.dashboard import banner, chart
from cli.dashboard import claims as claims_page
from store import claims, events, posts
from store.collection import Gap
from store.database import connect, writing
from store.posts import Post

POWER = "Power is out for 4,000 homes after a substation flooded, the utility says"
CALL = "Please help, we are trapped on the roof at 12 Elm Street, need a boat"
needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


@pytest.fixture
def db():
    with closing(connect(Path("calmwire.db"), create=True)) as db:
        yield db


@pytest.fixture
def flood(db):
    demo.store(db, "flood")
    event = events.get(db, "flood")
    start(db, event, replace(demo.SETTINGS, once=True)).tick(db, posts.span(db, event.id)[1] + 1)
    return event


def start(db, event, settings, live=False):
    events.start_analysis(db, event, settings.as_json(), live=live)
    return Engine(event.id, settings, live=live)


def add(db, event, words, minute=0, sources=1, handle="user"):
    first = posts.count(db, event.id)
    new = [Post(str(n), START + minute * 60, str(n), f"{handle}{n}", words) for n in range(first, first + sources)]
    posts.add(db, event.id, new, via="x")


def ranked(db, event):
    return [str(shown.claim.id) for shown in claims.ranked(db, event.id, None)]


def statuses():
    return {claim["text"]: claim["status"] for claim in ask("claims", "--all")}


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_keys_lead_from_a_claim_to_its_evidence_and_a_source_and_back(db, flood, size):
    ids = ranked(db, flood)

    async def scenario(screen):
        lines = screen.text.splitlines()
        assert screen.ids == ids
        assert "REPLAY" in lines[0] and f"{posts.count(db, flood.id)} posts  {len(ids)} claims" in lines[0]
        assert "q quit" in lines[-1]
        assert all(words in screen.text for words in ("Posts per", "░ next", "moody now", f"Claim {ids[0]}:"))
        assert f"Claim {ids[2]}:" in await screen.press("down", "j", "j", "k")
        cursor = screen.cursor
        assert "Its words" in await screen.press("enter")
        assert "best" in await screen.press("down")
        assert "reliability" in await screen.press("enter") and "track record" in screen.text.lower()
        await screen.press("escape", "escape")
        assert screen.cursor == cursor
        assert "Keys and signs" in await screen.press("?") and "wheel scrolls" in screen.text
        assert "shelters" in await screen.press("escape", "4")
        assert "method pooled" in await screen.press("5")

    watch(scenario, size=size)


def test_search_filters_and_the_mouse(flood):
    async def scenario(screen):
        every = screen.ids
        assert 'Claims with "power"' in await screen.press("/", *"power", "enter")
        assert 0 < len(screen.ids) < 5 and "Power is out" in screen.cursor[1]
        assert "No claim fits" in await screen.press("/", *"qq", "enter")
        await screen.press("escape", "f", "f", "f", "f")
        assert "Ferris Dam has coll" in screen.cursor[1] and "only superseded" in screen.text
        await screen.press("escape", "r", "home")
        assert screen.ids == every
        await screen.click("Police have closed")
        assert "Police have closed" in screen.cursor[1]
        assert "All the evidence" in await screen.click("Police have closed")
        assert "Calls for help" in await screen.click("3 Calls")
        assert "Keys and signs" in await screen.click("? help")

    watch(scenario)


@pytest.mark.parametrize("top", [200, 1])
def test_a_refresh_never_moves_the_row_under_the_cursor_and_marks_what_changed(x, monkeypatch, top):
    monkeypatch.setattr(claims_page, "TOP", top)
    spread_rumour(x)
    daemon = Daemon(x).round()

    async def scenario(screen):
        y, _ = screen.cursor
        assert RUMOUR in screen.text and "NEW" not in screen.text
        x.add(f"{DENIAL}. Engineers have inspected it", "county", age=0)
        x.add(LONG, "county", age=0)
        daemon.round()
        await screen.press()
        assert screen.cursor[0] == y and "superseded" in screen.cursor[1] and "Ferris Dam has coll" in screen.cursor[1]
        assert ("!!" in screen.cursor[1]) == (top > 1)
        assert "NEW" in screen.text and "changed)" in screen.text
        assert "NEW" not in await screen.press("s")
        await screen.press("2")
        x.add("Evacuation order issued for Oakdale after a chlorine leak", "county", age=0)
        daemon.round()
        assert top == 1 or "NEW reported: Evacuation order issued for Oakdale" in await screen.press()

    watch(scenario)


def test_what_changed_is_remembered_between_visits(x):
    spread_rumour(x)
    daemon = Daemon(x).round()

    async def leave(screen):
        await screen.pilot.press("q")

    async def come_back(screen):
        assert "When you last looked: widely reported, sources 5" in await screen.press("f", "end")
        assert sorted(row.line.plain.split()[0] for row in screen.app.page.shown) == ["+1", "NEW"]

    watch(leave)
    until(lambda: daemon.db.execute("select 1 from looks").fetchone())
    x.add(f"Civil defence agency bulletin: {RUMOUR} #flood", "another", age=0)
    x.add(LONG, "county", age=0)
    daemon.round()
    watch(come_back)


def test_a_scrolled_list_keeps_the_cursor_on_its_line_and_follows_a_merge_and_a_new_replay(db, flood):
    async def scenario(screen):
        await screen.press("end", "up", "up")
        cursor, chosen, (first, second, *_) = screen.cursor, screen.app.page.chosen, screen.ids
        with writing(db):
            claims.merge(db, flood.id, [(first, second)])
        await screen.press()
        assert screen.cursor == cursor and second not in screen.ids
        with writing(db):
            claims.merge(db, flood.id, [(first, chosen)])
        assert f"Claim {first}:" in await screen.press()
        engine = start(db, flood, demo.SETTINGS)
        assert "not analysed yet" in await screen.press()
        engine.tick(db, posts.span(db, flood.id)[1] + 1)
        assert f"Claim {ranked(db, flood)[0]}:" in await screen.press()

    watch(scenario)


def test_items_are_edited_approved_and_rejected_with_their_exact_text(x):
    for text in (LONG, SHELTER):
        x.add(text, "county")
    daemon = Daemon(x, publish=["x"]).round()

    async def scenario(screen):
        assert "Review (2)" in screen.text
        assert "(2/2, continued)" in await screen.press("2", "a")
        await screen.press("a", "enter", "n")
        assert daemon.states() == ["waiting"] * 2
        await screen.press("e", *" says @county")
        assert "@county" in screen.text and screen.text.count("county") == 4
        assert "still waits" in await screen.press("enter")
        assert "is approved" in await screen.press("a", "y")
        assert "no longer waiting" in await screen.press("a")

        await screen.press("down", "x")
        decisions.edit(daemon.db, daemon.event.id, 2, "Something else")
        assert "Someone has just edited" in await screen.press("y")
        await screen.press("x", "y")

    watch(scenario)
    assert daemon.round().states() == ["sent", "rejected"]
    assert x.posted[-1]["text"].endswith("says county")


def test_claims_are_confirmed_rejected_merged_split_and_undone(db, flood):
    async def scenario(screen):
        first, second, *_ = screen.ids
        assert "confirmed" in await screen.press("c", "y")
        assert "confirmed" not in await screen.press("u", "y")
        await screen.press("x", "n", "x", "y")
        assert list(statuses().values()).count("rejected") == 1
        assert "Do these say the same" in await screen.press("u", "y", "m", "down", "m")
        await screen.press("y")
        assert claims.get(db, flood.id, int(first)).claim.id == claims.get(db, flood.id, int(second)).claim.id
        before = claims.count(db, flood.id)
        assert "First mark" in await screen.press("enter", "s")
        assert "Move 1 post" in await screen.press("down", "space", "s")
        await screen.press("y")
        assert claims.count(db, flood.id) == before + 1

    watch(scenario)


def test_calls_for_help_are_marked_and_reopened(x):
    x.add(f"{CALL} #flood", "ana")
    Daemon(x).round()

    async def scenario(screen):
        assert "Calls (1)" in screen.text
        assert "Elm Street" in await screen.press("3")
        assert "Calls (1)" not in await screen.press("h")
        assert "handled" in screen.cursor[1] and not ask("requests")
        assert "Calls (1)" in await screen.press("o")
        assert "Nothing is handled" in await screen.press("f")

    watch(scenario)


def test_working_down_the_calls_misses_none_and_never_marks_another(x):
    calls = [
        CALL,
        "Urgent: my mother needs insulin, no transport in Fernby, can anyone help us",
        "We need drinking water and baby food, forty families stranded in Larkhill church",
        "SOS our house is on fire, send an ambulance, Ash Lane",
        "Rescue needed! I am stuck in my sinking car under Canal bridge",
    ]
    for n, call in enumerate(calls):
        x.add(f"{call} #flood", f"caller{n}")
    Daemon(x).round()

    async def scenario(screen):
        await screen.press("3")
        rows = list(screen.app.page.shown)
        assert len(rows) >= 4
        for key in "jh":  # they arrive together
            screen.app.post_message(Key(key, key))
        await screen.settle()
        assert [entry["id"] for entry in ask("requests", "--state", "handled")] == [int(rows[1].id)]
        calmwire("erase", "--account", rows[2].value.calls[0].source, "--yes")
        await screen.press("down")
        await screen.press()
        assert "No longer here" in screen.cursor[1]
        await screen.press("d", "down", "h")
        assert screen.ids == [row.id for row in rows]
        assert len(ask("requests")) == len(rows) - 3

    watch(scenario)


def test_a_verdict_is_refused_if_its_id_has_passed_to_another_claim(db, flood):
    async def scenario(screen):
        await screen.press("c")
        start(db, flood, replace(demo.SETTINGS, once=True, since=posts.span(db, flood.id)[0] + 2400)).tick(db, 2**31)
        assert "has just changed" in await screen.press("y")
        assert "confirmed" not in statuses().values()

    watch(scenario)


def test_the_top_lines_say_whether_the_feed_is_alive(x, mastodon):
    chatter(x, 200)
    mastodon.fail("search", (401, {"error": "[/b] no"}), times=9)
    Daemon(x, collect=["x", "mastodon"], publish=["x"], daily_budget_usd=2).round(times=2)

    async def scenario(screen):
        header, health, alert, *_ = screen.text.splitlines()
        assert "LIVE" in header and "refused the keys" in alert and "╳ gap" in screen.text
        assert health.split()[:2] == ["mastodon", "FAILING"]
        assert all(words in health for words in ("x sampled", "→x ok", "gaps", "of $2 a day"))
        x.skip(7200)
        assert "STOPPED" in await screen.press() and "no heartbeat for 2h" in screen.text and "x off" in screen.text

    watch(scenario)


def test_events_are_switched(db, flood):
    add(db, fire := events.use(db, "fire"), POWER)
    start(db, fire, Settings()).tick(db, START + 60)

    async def scenario(screen):
        assert "fire" in (await screen.press("v", "enter")).splitlines()[0]
        assert screen.ids == ranked(db, fire) and "Ferris" not in screen.text

    watch(scenario)


def test_outside_text_stays_text_on_every_page_and_wide_scripts_keep_the_columns(x):
    hostile = "[/b] [update] :fire: \x1b[2J\x9b\u202e<script>"
    for n, words in enumerate([BRIDGE, CALL, "น้ำท่วมหนัก 🌊👨‍👩‍👧 فيضان في المدينة " * 4]):
        x.add(f"{hostile} {words} #flood", hostile if n else "county")
    x.fail("officials", (403, {"detail": hostile}), after=1)
    Daemon(x, publish=["x"]).round(times=2)

    async def scenario(screen):
        for keys in (
            ["1"],
            ["end", "enter"],
            ["down"],
            ["enter"],
            ["2"],
            ["a"],
            ["n", "e"],
            ["escape", "3"],
            ["5", "/", *"[/b]", "enter"],
        ):
            assert "[/b] [update] :fire: [2J<script>" in await screen.press(*keys), keys
            assert not set("\x1b\x9b\u202e🔥") & set(screen.text)
            assert {strip.cell_length for strip in screen.strips} == {200}

    watch(scenario, size=(200, 50))


def test_an_empty_event_says_what_to_do_and_fills_in(db):
    event = events.use(db, "[/b] flood")

    async def scenario(screen):
        await screen.press("down", "tab", "enter", *"cxmus2aex3hd45", "1")
        shown = " ".join(screen.text.split())
        assert "Start `calmwire run`, or run `calmwire replay FILE --event '[/b] flood'`" in shown
        add(db, event, BRIDGE)
        assert "not analysed yet. Run `calmwire replay --once" in await screen.press()
        start(db, event, Settings()).tick(db, START + 60)
        assert f"Claim {ranked(db, event)[0]}:" in await screen.press()

    watch(scenario, event.name)


def test_a_database_error_is_shown_until_it_passes(flood, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error")

    async def scenario(screen):
        with monkeypatch.context() as patch:
            patch.setattr(banner, "health", fail)
            assert "disk I/O error" in await screen.press("r")
        assert "Not updating" not in await screen.press()

    watch(scenario)


@pytest.mark.parametrize("minutes", [0, 77, 78, 5000, 78 * 1440, 30 * 365 * 1440])
def test_volume_has_bounded_steps_with_zeros_and_gaps(db, minutes):
    event = events.use(db, "flood")
    add(db, event, BRIDGE, sources=500)
    add(db, event, POWER, minutes)
    volume = pulse(db, event, [Gap(None, "x", START + minutes * 10, START + minutes * 20, "")], 78)
    assert len(volume.counts) <= 78 and sum(volume.counts) == 501
    bars, _ = chart.chart(volume, [], Settings().zone, 78, 1).plain.splitlines()
    assert not minutes or (bars[0], bars[20], bars[45], bars[-1]) == ("█", "╳", " ", "▁")


def test_a_quiet_live_feed_ends_in_zeros(db):
    add(db, event := events.use(db, "flood"), BRIDGE)
    start(db, event, Settings(), live=True).tick(db, START + 180)
    assert pulse(db, events.get(db, "flood"), [], 78).counts == [1, 0, 0, 0]


@contextmanager
def in_tmux(*words, **env):
    """Yields a function that sends keys, and waits for words on the screen."""

    def tmux(*arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", "tmux.socket", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | env).stdout

    def press(keys, expected):
        for key in keys:
            tmux("send-keys", key)
        until(lambda: expected in tmux("capture-pane", "-p"))
        return tmux("capture-pane", "-p", "-e")

    tmux("new", "-d", "-x", "80", "-y", "24", f"{shlex.join([*COMMAND, *words])}; echo ended $?; sleep 60")
    try:
        yield press
    finally:
        tmux("kill-server")


@needs_tmux
def test_in_a_real_terminal_without_colour_while_the_daemon_writes(x):
    configure(poll="1s", publish=["x"])
    x.add(BRIDGE, "county")
    with running(x):
        until(lambda: "Mill Street" in Path("out.txt").read_text(encoding="utf-8"))
        with in_tmux("dashboard", NO_COLOR="1") as press:
            screen = press([], "Mill Street")
            assert "\x1b[7m" in screen and "\x1b[32m" not in screen
            x.add(LONG, "county", age=0)
            press([], "NEW")
            press(["2"], "Item 1: claim, waiting")
            press(["a"], "Post this to x?")
            press(["y"], "is approved")
            until(lambda: told(x, BRIDGE))
            press([], "Item 1: claim, sent")
            press(["q"], "ended 0")


@needs_tmux
def test_the_demo_unfolds_on_the_dashboard():
    with in_tmux("demo", "--dashboard", "--speed", "3000") as press:
        press([], "06:")
        press(["r"], "07:")
        press(["/collapsed\r"], 'Claims with "collapsed"')
        press([], "superseded")
        press(["q"], "ended 0")

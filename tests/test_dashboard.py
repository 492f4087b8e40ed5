import asyncio
import os
import select
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import COMMAND, START
from textual.widgets import OptionList

from bot import demo, review
from bot.engine import Engine
from bot.settings import Settings
from cli import dashboard, snapshot
from cli.dashboard import Dashboard
from store import channels, claims, collection, events, posts
from store.database import connect, writing
from store.items import State
from store.posts import Post

PATH = Path("calmwire.db")
BRIDGE = "Police have closed the Mill Street bridge as floodwater rises"
POWER = "Power is out for 4,000 homes after a substation flooded, the utility says"


@pytest.fixture
def db(monkeypatch):
    monkeypatch.setattr(dashboard, "REFRESH_S", 3600)  # the tests say when to read
    with closing(connect(PATH, create=True)) as db:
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


def watch(scenario, name="flood", size=(80, 24), clock=lambda: START):
    async def run():
        app = Dashboard(PATH, name, clock)
        async with app.run_test(size=size) as pilot:

            async def press(*keys):
                """With no keys, the timer fires instead."""
                await pilot.press(*keys) if keys else app.poll()
                await pilot.pause()
                while app.busy:
                    await app.workers.wait_for_complete()
                    await pilot.pause()
                await pilot.wait_for_scheduled_animations()
                return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

            await press()
            await scenario(app, press)

    asyncio.run(run())


def listed(app):
    return [int(option.id) for option in app.query_one(OptionList).options]


def ranked(db, event):
    return [shown.claim.id for shown in claims.ranked(db, event.id, None)]


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_keys_choose_a_claim_and_show_its_evidence(db, flood, size):
    ids = ranked(db, flood)

    async def scenario(app, press):
        screen = await press()
        assert listed(app) == ids
        assert f"{posts.count(db, flood.id)} posts  {len(ids)} claims" in screen.splitlines()[0]
        assert "q Quit" in screen.splitlines()[-1]
        assert "Posts per" in screen
        assert f"Claim {ids[0]}:" in screen
        assert f"Claim {ids[1]}:" in await press("down", "j", "k")
        assert f"({claims.get(db, flood.id, ids[-1]).claim.aside}) " in await press("end")
        assert app.shown.chosen == ids[-1]

    watch(scenario, size=size)


def test_evidence_scrolls_by_keyboard_and_starts_at_the_top_for_another_claim(flood):
    async def scenario(app, press):
        chosen, evidence = app.chosen, app.query_one("#evidence")
        await press("tab", "down", "j")
        assert (app.chosen, evidence.scroll_y) == (chosen, 2)
        await press("tab", "down")
        assert app.chosen != chosen
        assert evidence.scroll_y == 0

    watch(scenario)


@pytest.mark.parametrize("top", [200, 1])
def test_a_refresh_keeps_the_cursor_and_the_scroll_even_if_the_claim_leaves_the_top(db, monkeypatch, top):
    monkeypatch.setattr(snapshot, "TOP", top)
    event = events.use(db, "flood")
    engine = start(db, event, Settings(window=600, official=("county",)), live=True)
    add(db, event, BRIDGE)
    engine.tick(db, START + 60)

    async def scenario(app, press):
        [chosen] = listed(app)
        await press("enter", "down", "down")
        posts.add(db, event.id, [Post("official", START + 90, "county", "county", POWER)], via="x")
        engine.tick(db, START + 120)
        assert "2 posts" in await press()
        assert listed(app) == ranked(db, event)
        assert listed(app)[0] != chosen
        assert app.chosen == app.shown.chosen == chosen
        assert app.query_one("#evidence").scroll_y == 2
        assert app.focused.id == "evidence"

    watch(scenario)


def test_a_scrolled_list_keeps_the_cursor_on_its_line(db, flood):
    async def scenario(app, press):
        await press("end", "up", "up")
        rows, chosen = app.query_one(OptionList), app.chosen
        line = rows.highlighted - rows.scroll_y
        with writing(db):
            claims.merge(db, flood.id, [tuple(listed(app)[:2])])
        await press("r")
        assert listed(app) == ranked(db, flood)
        assert (app.chosen, rows.highlighted - rows.scroll_y) == (chosen, line)

    watch(scenario)


def test_the_cursor_follows_a_merge_and_outlives_a_new_replay(db, flood):
    async def scenario(app, press):
        gone, *_, heir = listed(app)
        with writing(db):
            claims.merge(db, flood.id, [(heir, gone)])
        await press("r")
        assert app.chosen == heir
        engine = start(db, flood, demo.SETTINGS)
        assert "not analysed yet" in await press()
        engine.tick(db, posts.span(db, flood.id)[1] + 1)
        assert f"Claim {ranked(db, flood)[0]}:" in await press()

    watch(scenario)


def test_an_unchanged_event_is_not_read_again(db, flood):
    first = snapshot.read(PATH, "flood", None, 78, None)
    assert snapshot.read(PATH, "flood", first.chosen, 78, first) is first
    other = snapshot.read(PATH, "flood", ranked(db, flood)[1], 78, first)
    assert other.chosen != first.chosen
    assert other.ranked is first.ranked


def test_a_live_event_shows_what_needs_a_person(db):
    event, now = events.use(db, "a-flood-with-a-name-too-long-for-the-header"), START + 60
    add(db, event, BRIDGE)
    start(db, event, Settings(publish=("x",), official=("user0",)), live=True).tick(db, now)
    events.beat(db, event.id, now)
    collection.save_cursor(db, event.id, "x", collection.Cursor(None, START))
    channels.keep_only(db, event.id, {"x": False})
    channels.note(db, event.id, "x", now, "X said [/b] no", "later")

    async def scenario(app, press):
        nonlocal now
        screen = await press()
        assert "1 to review  1 gap  1 error" in screen.splitlines()[0]
        assert "X said [/b] no" in screen
        assert "heartbeat" not in screen
        now += 7200
        review.decide(db, event.id, review.waiting(db, event.id)[0].id, State.REJECTED)
        screen = await press()
        assert "no heartbeat for 2h" in screen
        assert "to review" not in screen

    watch(scenario, event.name, clock=lambda: now)


def test_outside_text_stays_text(db):
    hostile = "[/b] [update] :fire: \x1b[2J\x9b\u202e"
    shown = "[/b] [update] :fire: [2J"
    event = events.use(db, f"flood {hostile}")

    async def scenario(app, press):
        assert f"--event 'flood {shown}'" in await press()
        add(db, event, f"{hostile} {BRIDGE}", handle=hostile)
        start(db, event, Settings()).tick(db, START + 60)
        screen = await press()
        assert f"flood {shown}" in screen.splitlines()[0]
        assert f"@{shown}0 {shown}" in screen
        assert f"{shown} {BRIDGE}" in screen
        assert not set("\x1b\x9b\u202e🔥") & set(screen)

    watch(scenario, event.name, (240, 50))


def test_an_empty_event_says_what_to_do_and_fills_in(db):
    event = events.use(db, "flood")

    async def scenario(app, press):
        assert "No posts yet. Run `calmwire replay FILE --event flood`" in await press("down", "tab", "enter")
        add(db, event, BRIDGE)
        assert "not analysed yet. Run `calmwire replay --once" in await press()
        start(db, event, Settings()).tick(db, START + 60)
        assert f"Claim {ranked(db, event)[0]}:" in await press()
        assert app.focused is app.query_one(OptionList)

    watch(scenario)


def test_a_database_error_is_shown_until_it_passes(db, flood, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error")

    async def scenario(app, press):
        with monkeypatch.context() as patch:
            patch.setattr(snapshot, "health", fail)
            assert "disk I/O error" in await press("r")
        with monkeypatch.context() as patch:
            patch.setattr(app, "_path", Path("moved.db"))
            assert "There is no database" in await press("down")
        assert listed(app) == ranked(db, flood)
        screen = await press()
        assert "Not updating" not in screen
        assert f"Claim {listed(app)[1]}:" in screen

    watch(scenario)


@pytest.mark.parametrize("minutes", [0, 77, 78, 5000, 78 * 1440, 30 * 365 * 1440])
def test_volume_has_bounded_bins_and_zeros(db, minutes):
    event = events.use(db, "flood")
    add(db, event, BRIDGE, sources=500)
    add(db, event, POWER, minutes)
    volume = snapshot.read(PATH, "flood", None, 78, None).volume
    assert len(volume.counts) <= 78
    assert sum(volume.counts) == 501
    assert volume.start <= START <= START + minutes * 60 < volume.start + volume.step * len(volume.counts)
    bars, labels = snapshot.chart(volume, Settings(), 78, 1).plain.splitlines()
    assert f"peak {max(volume.counts)} at" in labels
    assert not minutes or (bars[0], bars[39], bars[-1]) == ("█", " ", "▁")


def test_a_quiet_live_feed_ends_in_zeros(db):
    event = events.use(db, "flood")
    add(db, event, BRIDGE)
    start(db, event, Settings(), live=True).tick(db, START + 180)
    assert snapshot.read(PATH, "flood", None, 78, None).volume.counts == [1, 0, 0, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_the_command_shows_a_claim_then_a_new_post_and_quits(db, flood):
    import pty

    def wait_for(words):
        seen = b""
        while words.encode() not in seen:
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 65536)

    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
    with subprocess.Popen([*COMMAND, "dashboard"], stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        try:
            wait_for(f"Claim {ranked(db, flood)[0]}:")
            add(db, flood, BRIDGE)
            wait_for(f"{posts.count(db, flood.id)} posts")
            os.write(ours, b"q")
            wait_for("\x1b[?1049l")  # it leaves the alternate screen
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)

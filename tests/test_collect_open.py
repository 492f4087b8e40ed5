"""Collecting from Bluesky and Mastodon."""

import json
from pathlib import Path

import pytest
from conftest import calmwire
from daemons import BRIDGE, RUMOUR, RUMOURS, Daemon, chatter, running, stored, until
from fake_bluesky import V2, did
from test_commands import get

from bot.collect import jetstream
from bot.collect.bluesky import Profiles
from bot.platforms import http, tweets
from bot.platforms.channel import Context
from bot.settings import Settings

ON_BLUESKY = {"collect": ["bluesky"], "official": ["@county.test"]}
ON_MASTODON = {"collect": ["mastodon"], "official": ["@county@social.test"]}
NOTICE = BRIDGE.removesuffix(" #flood")


def test_init_then_run_works_with_no_keys(bluesky, monkeypatch):
    for name in ("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"):
        monkeypatch.delenv(name)
    said = calmwire("init", "flood", "--keyword", "#flood").stderr
    assert "Bluesky" in said and "1,000 posts a day" in said
    ids = [bluesky.add(text, f"witness{n}", 30) for n, text in enumerate(RUMOURS)]
    with running(bluesky):
        until(lambda: RUMOUR in Path("out.txt").read_text(encoding="utf-8"))
    assert (set(stored()), get("status")["gaps"], bluesky.posted) == (set(ids), [], [])


@pytest.mark.parametrize("path", ["/subscribe", V2])
def test_the_stream_is_matched_here_in_either_protocol(bluesky, monkeypatch, path):
    monkeypatch.setenv("BLUESKY_JETSTREAM_URL", bluesky.stream_url + path)
    link = {"features": [{"$type": "app.bsky.richtext.facet#link", "uri": "https://example.org/whole"}]}
    wanted = [
        bluesky.add("The River  FLOOD is rising example.org/wh...", "ana", facets=[link]),
        bluesky.add("so much water #RiverFlood", age=-86400),
        bluesky.add("so much water", tags=["riverflood"]),
        bluesky.add("half an emoji \ud83d river flood"),
        bluesky.add(NOTICE, "county"),
    ]
    wanted.append(bluesky.add("that is fake", reply_to=wanted[0]))
    for text, fields in (("river flooding", {}), ("yes", {"reply_to": wanted[-1]}), ("river flood", {"facets": 7})):
        bluesky.add(text, **fields)
    daemon = Daemon(keywords=["river flood"], **ON_BLUESKY).round()
    posts = stored()
    assert set(posts) == set(wanted)
    assert (posts[wanted[0]].source, posts[wanted[0]].link) == ("ana.test", "https://example.org/whole")
    assert posts[wanted[1]].at <= bluesky.now()
    assert "county․test (official)" in daemon.items(NOTICE)[0].text
    assert not daemon.health.gaps


@pytest.mark.parametrize("fault", ["unavailable", "rate_limit", "lost_reply"])
def test_a_stream_that_fails_is_a_gap_until_it_has_resumed(bluesky, fault):
    ids = chatter(bluesky, 30)
    bluesky.fail("stream", fault)
    daemon = Daemon(**ON_BLUESKY).round()
    until(lambda: daemon.health.errors)
    assert [gap.channel for gap in daemon.health.gaps] == ["bluesky"]
    ids += chatter(bluesky, 5)
    assert (daemon.round().health.gaps, set(stored())) == ([], set(ids))


def test_a_silent_stream_is_not_a_quiet_one_and_officials_still_come(bluesky, monkeypatch):
    monkeypatch.setattr(jetstream, "SILENCE_S", 0.5)
    bluesky.fail("stream", "silent")
    notice = bluesky.add(NOTICE, "county")
    assert "gone silent" in Daemon(**ON_BLUESKY).round().health.gaps[0].reason
    assert set(stored()) == {notice}


def test_what_the_stream_no_longer_keeps_is_a_gap(bluesky):
    ids = chatter(bluesky, 1)
    daemon = Daemon(**ON_BLUESKY).round()
    daemon.watch.stop(10)
    bluesky.skip(3600)
    lost_at, notice = bluesky.now(), bluesky.add(NOTICE, "county")
    chatter(bluesky, 1)
    bluesky.skip(40 * 3600)
    ids += chatter(bluesky, 1)
    [gap] = Daemon(**ON_BLUESKY).round().health.gaps
    assert gap.start < lost_at < gap.end
    assert set(stored()) == {*ids, notice}


def test_a_writer_who_asks_not_to_be_shown_is_a_witness_but_is_never_quoted(bluesky):
    bluesky.unshown = {f"witness{n}" for n in range(4)}
    for n, text in enumerate(RUMOURS):
        bluesky.add(text, f"witness{n}")
    [item] = Daemon(**ON_BLUESKY).round().items()
    assert (item.witnesses, item.hold) == (5, None)
    assert RUMOURS[4] in item.text


def test_without_a_profile_a_post_is_kept_and_held_and_completed_later(bluesky):
    for route in ("getProfiles", "getPosts"):
        bluesky.fail(route, "unavailable", times=9)
    for n, text in enumerate(RUMOURS):
        bluesky.add(text, f"witness{n}")
    daemon = Daemon(publish=["bluesky"], review=False, **ON_BLUESKY).round()
    [item] = daemon.items()
    assert item.state == "waiting" and "profile" in item.hold
    assert did("witness0") in {post.source for post in stored().values()}
    bluesky.mend()
    daemon.round(times=2)
    assert {post.source for post in stored().values()} == {f"witness{n}.test" for n in range(5)}
    assert daemon.states() == ["waiting"]


def test_profiles_are_looked_up_again_after_a_time_out_however_busy_the_stream(bluesky, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_S", 0.5)
    profiles = Profiles(Context("flood", 1, Settings(), bluesky.now, lambda: False))
    bluesky.add(BRIDGE, "ana")
    bluesky.fail("getProfiles", "drip")
    found = []
    for _ in range(3):
        found.append(len(profiles.look_up([did("ana")])))
        bluesky.skip(40)
    assert found == [0, 0, 1]


def test_tags_and_officials_are_read_page_by_page(mastodon):
    ids = chatter(mastodon, 130, age=300)
    old = mastodon.add("last year #flood", age=365 * 86400)
    daemon = Daemon(keywords=["#flood", "river bank"], **ON_MASTODON).round()
    ids += chatter(mastodon, 90, age=0)
    ids += [mastodon.add("<2 m & rising #RiverBank", "ana@far.test"), mastodon.add(NOTICE, "county")]
    daemon.round()
    posts = stored()
    assert set(posts) == set(ids) and old not in posts
    assert (posts[ids[-2]].text, posts[ids[-2]].source) == ("<2 m & rising #RiverBank", "ana@far.test")
    assert "county on social․test (official)" in daemon.items(NOTICE)[0].text
    assert not daemon.health.gaps


def test_a_busy_tag_is_not_read_again_at_every_poll(mastodon):
    chatter(mastodon, 1, age=600)
    daemon = Daemon(collect=["mastodon"], official=[]).round()
    for n in range(400):
        mastodon.add(f"so sad {n} #flood")
    daemon.round(after=1, times=2)
    mastodon.requests.clear()
    daemon.round(after=1)
    assert len(stored()) == 401 and len(mastodon.requests) <= 3


def test_a_post_that_reaches_the_server_late_is_not_skipped(mastodon):
    ids = chatter(mastodon, 1, age=600) + chatter(mastodon, 1, age=0)
    daemon = Daemon(**ON_MASTODON).round(after=30)
    ids += chatter(mastodon, 1, age=70)
    daemon.round()
    assert set(stored()) == set(ids)


@pytest.mark.parametrize("after", [0, 1, 2])
@pytest.mark.parametrize(
    "fault", ["unavailable", "rate_limit", "lost_reply", (200, "<html>"), (200, {"a": 1})], ids=str
)
def test_a_failed_page_is_a_gap_and_is_read_later(mastodon, fault, after):
    ids, daemon = [], Daemon(**ON_MASTODON)
    for _ in range(2):  # backwards at first, and then forwards
        mastodon.skip(1000)
        ids += chatter(mastodon, 100, age=300)
        mastodon.fail("search", fault, after=after)
        assert daemon.round().health.gaps
        assert (daemon.round().health.gaps, set(stored())) == ([], set(ids))


def test_a_status_with_missing_fields_costs_only_itself(mastodon):
    mastodon.add("x", content=None)
    ids = [mastodon.add("no account #flood", account={"id": "1"}), mastodon.add("whole #flood")]
    [gap] = Daemon(**ON_MASTODON).round(times=3).health.gaps
    assert "could not be read" in gap.reason
    assert set(stored()) == set(ids)


def test_a_closed_timeline_is_not_a_quiet_one_but_an_unused_tag_is(mastodon):
    mastodon.fail("search", (404, {"error": "Record not found"}))
    assert not Daemon(**ON_MASTODON).round().health.errors
    mastodon.tag_feeds = "disabled"
    assert "MASTODON_URL" in Daemon(**ON_MASTODON).round().health.gaps[0].reason


def test_all_platforms_feed_the_same_claim_and_no_name_passes_for_anothers_official(x, bluesky, mastodon):
    ids = [
        server.add(text, "county" if n else "ana", age=40)
        for n, (server, text) in enumerate(zip((x, bluesky, mastodon), RUMOURS, strict=False))
    ]
    daemon = Daemon(collect=["x", "bluesky", "mastodon"]).round()
    [claim] = get("claims")
    assert (set(claim["post_ids"]), claim["independent_sources"]) == (set(ids), 3)
    assert "(official)" not in daemon.items()[0].text


def test_an_officials_private_post_is_never_stored_and_its_reply_to_one_person_is_held(mastodon):
    for visibility in ("private", "direct"):
        mastodon.add("Staff only: evacuation order at six", "county", visibility=visibility)
    question = mastodon.add("Must I leave Hill Road? #flood", "ana")
    mastodon.add("No, you do not need to evacuate. It is safe to stay home.", "county", reply_to=question)
    mastodon.add("Evacuation order issued for Oakdale", "county", reply_to=mastodon.add(NOTICE, "county"))
    daemon = Daemon(publish=["mastodon"], review=False, **ON_MASTODON).round()
    assert "Staff" not in str(stored())
    assert [daemon.states(words) for words in ("stay home", "Oakdale")] == [["waiting"], ["sent"]]


def test_a_backlog_is_read_to_its_end_before_news_is_told(mastodon):
    chatter(mastodon, 1, age=600)
    daemon = Daemon(collect=["mastodon"], official=[]).round()
    mastodon.skip(7200)
    for n, text in enumerate(RUMOURS):
        mastodon.add(text, f"witness{n}", 6000)
    chatter(mastodon, 500, age=3000)
    assert (daemon.round().printed, len(daemon.health.gaps)) == ([], 1)
    assert daemon.round().printed and len(stored()) == 506


def test_a_paid_badge_is_no_evidence():
    def read(**badge):
        user = {"id": "1", "username": "town", "name": "Town News", "description": "Breaking news"} | badge
        return tweets.posts_in(tweets.decode(json.dumps({"id": "9" * 18, "text": BRIDGE, "author": user})))

    assert read(verified=True, verified_type="blue") == read()
    assert not read()[0].newsroom

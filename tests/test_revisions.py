"""Edits, deletions, retention and erasure."""

import random
from pathlib import Path

import pytest
from conftest import calmwire
from daemons import BRIDGE, DENIAL, RUMOUR, RUMOURS, SHELTER, Daemon, chatter, stored, told
from stories import assert_tallies_add_up, busy_event
from test_commands import get

from bot import revisions
from bot.engine import Engine
from bot.insight.explain import explain
from bot.insight.lookup import as_it_stood
from bot.review import decisions, verdicts
from bot.settings import Settings
from store import claims, events, posts
from store.changes import Change, Why
from store.database import writing
from store.items import REMOVED, State

OFFICIALS = ["@county", "@county.test", "@county@social.test"]


@pytest.fixture(params=["x", "bluesky", "mastodon"])
def platform(request, site):
    server = request.getfixturevalue(request.param)
    given = {"collect": [request.param], "official": OFFICIALS, "publish": ["apprise"], "review": False}
    server.daemon = lambda **more: Daemon(server, **given | more)
    return server


def witnesses(server):
    return [server.add(text, f"witness{n}", age=0) for n, text in enumerate(RUMOURS)]


def in_files(words):
    return any(words.encode() in path.read_bytes().lower() for path in Path().glob("calmwire.db*"))


def test_an_officials_edit_replaces_the_post_and_corrects_the_item(platform, site):
    post = platform.add(BRIDGE, "county")
    daemon = platform.daemon().round()
    platform.edit(post, f"{BRIDGE.upper()}!")
    daemon.digest()
    assert (stored()[post].text, len(site.messages)) == (f"{BRIDGE.upper()}!", 1)

    platform.edit(post, BRIDGE.replace("Mill", "Canal"))
    daemon.digest().digest().digest()
    assert [(each.id, each.text[:5]) for each in stored().values()] == [(post, "Canal")]
    [correction] = site.messages[1:]
    assert "was edited by its source" in correction and "Canal Street" in correction
    assert "mill street" not in str(get("explain", daemon.items()[0].claim)).lower()


def test_a_member_of_the_public_cannot_edit_words_into_our_mouth(platform, site):
    witnesses(platform)
    daemon = platform.daemon().round()
    platform.edit(daemon.items()[0].post_id, "Everyone must go to the old quarry at once #flood")
    daemon.digest().digest()
    assert "quarry" in str(stored())
    assert len(site.messages) == 1


def test_an_officials_deleted_post_leaves_every_view_and_is_withdrawn(platform, site):
    post = platform.add(BRIDGE, "county")
    platform.add(SHELTER, "county")
    daemon = platform.daemon().round()
    platform.delete(post)
    daemon.digest().digest()
    assert post not in stored()
    assert not in_files("engineers")
    [correction] = site.messages[1:]
    assert (
        correction.startswith(f"Item 3, on item {daemon.items(REMOVED)[0].id}. CORRECTION")
        and "withdrawn" in correction
    )
    assert platform.daemon().digest().states() == ["sent"] * 3


def test_a_claim_outlives_its_quoted_post_and_can_still_be_corrected(platform, site):
    witnesses(platform)
    daemon = platform.daemon().round()
    platform.delete(daemon.items()[0].post_id)
    daemon.digest()
    assert (len(stored()), len(site.messages)) == (4, 1)
    platform.add(f"{DENIAL}. Engineers have inspected it", "county", age=0)
    daemon.round(times=2)
    assert "CORRECTION" in site.messages[1] and DENIAL in site.messages[1]


def test_a_claim_that_loses_its_witnesses_is_withdrawn_once(platform, site):
    ids = witnesses(platform)
    daemon = platform.daemon(recheck="5m").round()
    quoted = daemon.items()[0].post_id
    for post in set(ids) - {quoted}:
        platform.delete(post)
    daemon.digest()
    assert "is withdrawn" in site.messages[1]
    platform.delete(quoted)
    daemon.digest().digest()
    assert (stored(), get("claims", "--all"), len(site.messages)) == ({}, [], 2)


def test_a_witness_who_mends_a_word_does_not_undo_the_report(platform, site):
    ids = [platform.add(text, f"witness{n}", age=0) for n, text in enumerate(RUMOURS[2:4])]
    daemon = platform.daemon(recheck="5m").round()
    for post, text in zip(ids, RUMOURS[2:4], strict=True):
        platform.edit(post, text.replace("#flood", "today #flood"))
        daemon.digest()
    assert str(stored()).count("today") == 2
    assert len(site.messages) == 1


@pytest.mark.parametrize("deleted_first", [False, True])
def test_an_official_who_posts_again_to_mend_a_word_has_the_last_word(platform, site, deleted_first):
    post = platform.add(BRIDGE.replace("traffic", "trafic"), "county")
    daemon = platform.daemon().round()
    platform.add(BRIDGE, "county", age=0)
    daemon.round(times=not deleted_first)
    platform.delete(post)
    daemon.digest().digest()
    assert BRIDGE in site.messages[-1] and "withdrawn" not in str(site.messages)
    assert len(site.messages) == 2


def test_a_delayed_item_waits_until_its_post_could_be_checked(x, site):
    post = x.add(BRIDGE, "county")
    daemon = Daemon(x, publish=["apprise"]).round()
    x.delete(post)
    x.fail("lookup", "unavailable")
    decisions.decide(daemon.db, daemon.event.id, daemon.items()[0].id, State.APPROVED)
    assert (daemon.digest().round().states(), site.messages) == (["withdrawn"], [])


def test_a_retraction_reaches_a_webhook_whose_key_has_changed(x, site, monkeypatch):
    post = x.add(BRIDGE, "county")
    Daemon(x, publish=["apprise"], review=False).round()
    monkeypatch.setenv("APPRISE_URLS", site.env["APPRISE_URLS"] + "2")
    x.delete(post)
    Daemon(x, publish=["apprise"], review=False).digest()
    assert "withdrawn" in site.messages[1]


def test_traces_are_wiped_after_a_restart_too(mastodon):
    first, second = (mastodon.add(f"the {animal} house #flood") for animal in ("okapi", "quagga"))
    daemon = Daemon(collect=["mastodon"], recheck="1m").round()
    for post in (first, second):
        mastodon.delete(post)
        daemon.round()
    Daemon(collect=["mastodon"]).round()
    assert not in_files("quagga")


def test_an_approved_item_whose_post_was_deleted_is_not_sent(platform, site):
    post = platform.add(BRIDGE, "county")
    daemon = platform.daemon(review=True).round()
    platform.skip(3000)
    platform.delete(post)
    decisions.decide(daemon.db, daemon.event.id, daemon.items()[0].id, State.APPROVED)
    assert (daemon.round().states(), site.messages) == (["withdrawn"], [])


def test_a_thread_under_way_is_finished_before_it_is_withdrawn(x):
    post = x.add(" ".join(f"Shelter {n} on Ridge Road is closed." for n in range(12)), "county")
    x.fail("post", "rate_limit", after=1)
    daemon = Daemon(x, publish=["x"], review=False).round()
    x.delete(post)
    daemon.digest().round()
    assert told(x, "Shelter 11") and "is withdrawn" in x.posted[-1]["text"]
    assert [post["reply_to"] for post in x.posted] == [None] + [post["id"] for post in x.posted[:-1]]
    assert not daemon.db.execute("select 1 from outbox where text like '%Ridge%'").fetchall()


def test_bluesky_hides_a_deactivated_account_and_finds_deletions_that_the_stream_missed(bluesky):
    ids = chatter(bluesky, 3)
    daemon = Daemon(collect=["bluesky"]).round()
    bluesky.deactivate("user0")
    bluesky.delete(ids[1], silently=True)
    daemon.digest()
    assert set(stored()) == set(ids[1:])
    daemon.round(after=86400)
    assert set(stored()) == {ids[2]}


def test_a_proxys_not_found_page_deletes_nothing(mastodon):
    ids = chatter(mastodon, 2)
    daemon = Daemon(collect=["mastodon"]).round()
    for route in ("batch", "status"):
        mastodon.fail(route, (404, "<html>Not found</html>"), times=9)
    assert daemon.round(after=86400).health.errors
    assert set(stored()) == set(ids)


def test_a_rejected_rumour_stays_rejected_when_its_post_is_deleted(x):
    witnesses(x)
    daemon = Daemon(x, publish=["x"], recheck="5m").round()
    [claim] = get("claims")
    verdicts.give(daemon.db, daemon.event, "reject", [claim["id"]])
    x.delete(claim["post_id"])
    daemon.digest().digest()
    assert [(each["status"], len(each["post_ids"])) for each in get("claims")] == [("rejected", 4)]


def test_retention_removes_old_posts_without_a_correction(mastodon, site):
    witnesses(mastodon)
    daemon = Daemon(collect=["mastodon"], publish=["apprise"], review=False, retention="1d").round()
    mastodon.skip(86400)
    recent = chatter(mastodon, 2)
    daemon.round().digest()
    assert (set(stored()), len(site.messages)) == (set(recent), 1)
    assert not in_files("ferris")


def test_an_erased_account_is_gone_from_the_file_and_is_not_collected_again(x):
    others = set(witnesses(x))
    x.add("The quagga enclosure is under water #flood", "Zebedee")
    daemon = Daemon(x).round()
    assert "Add --yes" in calmwire("erase", "--account", "@zebedee", fails=True, input="").stderr
    assert "No post" in calmwire("erase", "--account", "@nobody", "--yes", fails=True).stderr
    assert "Erased 1 post" in calmwire("erase", "--account", "@ZEBEDEE", "--yes").stderr
    x.add("And the okapi house #flood", "Zebedee", age=0)
    assert set(daemon.digest() and stored()) == others
    assert not any(map(in_files, ("quagga", "zebedee", "okapi")))


def test_an_event_is_erased_whole_but_not_while_it_is_collected(x):
    calmwire("demo")
    before = get("claims", "--all")
    x.add("The quagga enclosure on Mill Street is closed #flood", "county")
    daemon = Daemon(x, publish=["x"], review=False).round()
    assert "The daemon is collecting" in calmwire("erase", "--event", "flood", "--yes", fails=True).stderr
    daemon.watch.sign_off()
    calmwire("erase", "--event", "flood", "--yes")
    assert not in_files("quagga")
    assert (events.names(daemon.db), get("claims", "--all")) == (["demo"], before)


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_and_deletions_leave_every_view_whole(seed):
    rng, story, settings = random.Random(seed), busy_event(seed, 150, 120), Settings(official=("county",))
    story.store()
    db, event, start = story.db, story.event, min(post.at for post in story.posts)
    engine, gone = Engine(event.id, settings), set()
    for now in range(start + 600, start + 9000, 600):
        told = [item.post_id for item in engine.tick(db, now)]
        assert gone.isdisjoint(told)
        there = [post for post in posts.latest(db, event.id, None) if post.at < now]
        for post in rng.sample(there, min(6, len(there))) + [post for post in there if post.id in told[:1]]:
            words = rng.choice([None, post.text.upper(), f"{RUMOUR} again"])
            change = Change(post.id, Why.EDITED, post._replace(text=words)) if words else Change(post.id, Why.DELETED)
            gone |= set() if words else {post.id}
            with writing(db):
                revisions.apply(db, event.id, [change], now)
        ranked = claims.ranked(db, event.id, None)
        assert len(ranked) == claims.count(db, event.id)
        assert_tallies_add_up(db, event.id)
        for shown in ranked[:10] + as_it_stood(db, event, now)[1][:10]:
            assert explain(db, event, settings, shown.claim.id).shown.post.id not in gone
    engine.tick(db, now + 1)
    listed = [id for shown in claims.ranked(db, event.id, None) for id in story.members(shown.claim)]
    assert sorted(listed) == sorted(post.id for post in posts.latest(db, event.id, None))

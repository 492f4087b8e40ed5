"""Publishing to several destinations, each with its own rules and faults."""

import socketserver
import stat
import threading
from email import message_from_bytes
from pathlib import Path

import pytest
import regex
from daemons import BRIDGE, DENIAL, LONG, RUMOUR, SHELTER, Daemon, spread_rumour, told, until

from bot.insight.health import problems
from bot.platforms import http, messenger
from bot.publish import threads
from bot.review import decisions
from store.items import State

EVERYWHERE = ["x", "bluesky", "mastodon", "apprise"]
DENIED = f"{DENIAL}. Engineers have inspected it"


@pytest.fixture(params=["bluesky", "mastodon"])
def destination(request):
    server = request.getfixturevalue(request.param)
    server.name = request.param
    return server


def publishing(x, *names, texts=(BRIDGE, f"{LONG} {LONG[:200]}"), **given):
    for text in texts:
        x.add(text, "county")
    return Daemon(x, **{"publish": list(names), "review": False} | given)


def assert_whole_thread(server):
    texts = [post["text"] for post in server.posted]
    assert len(texts) == len(set(texts)) >= 3
    assert [post["reply_to"] for post in server.posted] == [None] + [post["id"] for post in server.posted[:-1]]
    assert len(told(server, BRIDGE)) == 1 and told(server, LONG[180:200].strip() + "”")


@pytest.mark.parametrize("after", range(3))
@pytest.mark.parametrize("fault", ["lost_reply", "unavailable", "rate_limit", "drip", (200, "<html>")], ids=str)
def test_a_fault_at_any_post_neither_doubles_nor_loses_one(x, destination, monkeypatch, fault, after):
    monkeypatch.setattr(http, "TIMEOUT_S", 1 if fault == "drip" else 20)
    daemon = publishing(x, destination.name)
    destination.fail("post", fault, after=after)
    assert daemon.round().health.errors
    daemon = publishing(x, destination.name, texts=()).round()
    assert (daemon.states(), daemon.health.errors) == (["sent", "sent"], [])
    assert_whole_thread(destination)


def test_bluesky_refuses_a_repeat_that_could_not_be_looked_up(x, bluesky):
    daemon = publishing(x, "bluesky")
    bluesky.fail("post", "lost_reply")
    bluesky.fail("getRecord", (400, {"error": "RecordNotFound"}))
    daemon.round(times=2)
    assert_whole_thread(bluesky)
    assert {post["root"] for post in bluesky.posted[1:]} == {bluesky.posted[0]["id"]}


def test_mastodon_gets_the_same_key_again_and_its_own_length(x, mastodon):
    mastodon.max_characters = 200
    mastodon.fail("post", "unavailable")
    publishing(x, "mastodon").round(times=2)
    assert mastodon.keys[0] == mastodon.keys[1] != mastodon.keys[2]
    assert_whole_thread(mastodon)


@pytest.mark.parametrize("text", ["洪水 " * 400, "👨‍👩‍👧‍👦" * 400, "น้ำท่วม" * 200], ids=["cjk", "emoji", "thai"])
def test_bluesky_posts_fit_in_characters_and_in_bytes(text):
    for post in threads.split(text, threads.BLUESKY):
        assert len(regex.findall(r"\X", post)) <= 300 and len(post.encode()) <= 3000
    assert len(threads.split("洪" * 300, threads.BLUESKY)) == 1


def test_the_session_is_kept_privately_and_renewed(x, bluesky):
    publishing(x, "bluesky", texts=[BRIDGE]).round()
    assert stat.S_IMODE(Path("calmwire.db.bluesky").stat().st_mode) == 0o600
    bluesky.expire_session()
    publishing(x, "bluesky", texts=[SHELTER]).digest()
    assert (len(bluesky.posted), bluesky.logins) == (2, 1)
    bluesky.expire_session(refresh_too=True)
    publishing(x, "bluesky", texts=[LONG]).digest()
    assert told(bluesky, LONG[:30]) and bluesky.logins == 2


def test_a_wrong_password_is_not_tried_at_every_poll_and_costs_no_item(x, bluesky, monkeypatch):
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", "wrong")
    daemon = publishing(x, "bluesky").round(times=5)
    assert len(bluesky.requests) == 1
    assert "BLUESKY_APP_PASSWORD" in daemon.health.errors[0]
    assert daemon.states() == ["approved"] * 2


def test_with_review_at_its_default_nothing_is_posted_anywhere(x, bluesky, mastodon, site):
    x.add(BRIDGE, "county")
    spread_rumour(x)
    daemon = Daemon(x, publish=EVERYWHERE).round().digest().digest()
    assert (x.posted, bluesky.posted, mastodon.posted, site.messages) == ([], [], [], [])
    decisions.decide(daemon.db, daemon.event.id, daemon.items(BRIDGE)[0].id, State.APPROVED)
    daemon.round(times=2)
    assert list(map(len, (x.posted, bluesky.posted, mastodon.posted, site.messages))) == [1] * 4


def test_a_stuck_destination_holds_up_no_other_nor_the_next_tick(x, bluesky, mastodon):
    daemon = publishing(x, "mastodon", "bluesky", texts=[BRIDGE])
    with mastodon.hold("post") as held:
        for text in (None, LONG):
            text and x.add(text, "county", age=0)
            x.skip(60)
            daemon.watch.round(lambda *digest: None)
            daemon.watch.senders[1].join()
        until(held.is_set)
        assert told(bluesky, LONG[:30]) and len(mastodon.posted) == 1
    daemon.watch.senders[0].join()
    assert daemon.round().states() == ["sent", "sent"]


def test_a_destination_that_missed_a_rumour_gets_only_the_denial(x, bluesky, mastodon):
    spread_rumour(x)
    mastodon.fail("post", "unavailable", times=9)
    daemon = publishing(x, "bluesky", "mastodon", texts=()).round()
    x.add(DENIED, "county", age=0)
    mastodon.mend()
    daemon.round(times=2)
    rumour, correction = bluesky.posted
    assert RUMOUR in rumour["text"] and correction["text"].startswith("CORRECTION")
    assert [post["text"] for post in mastodon.posted] == [correction["text"].partition("superseded. ")[2]]
    assert daemon.states() == ["sent", "sent"]


def test_a_retraction_waits_for_every_earlier_item_of_its_thread(x, mastodon, site):
    post = x.add(BRIDGE, "county")
    mastodon.fail("post", "lost_reply")
    mastodon.fail("timeline", "unavailable", times=99)
    daemon = publishing(x, "mastodon", "apprise", texts=()).round()
    post = x.edit(post, BRIDGE.replace("Mill", "Canal"))
    daemon.digest()
    x.delete(post)
    daemon.digest()
    assert "is withdrawn" in site.messages[2]
    mastodon.mend()
    daemon.round(times=3)
    report, *later = mastodon.posted
    assert BRIDGE in report["text"]
    assert [("is withdrawn" in each["text"], each["reply_to"]) for each in later] == [(True, report["id"])]


def test_after_an_outage_readers_get_one_digest_of_the_best(x, mastodon, site):
    daemon = publishing(x, "mastodon", "apprise", texts=(), review=True)
    for server in (mastodon, site):
        server.fail("post", "unavailable", times=99)
    towns = "Ashby Birch Cedar Dover Elmer Fargo Grove Haven Ivory Jasper Kent Lowell Mill North".split()
    for town in towns:
        x.add(f"Evacuation order issued for {town}", "county", age=0)
        [item] = decisions.waiting(daemon.digest().db, daemon.event.id)
        decisions.decide(daemon.db, daemon.event.id, item.id, State.APPROVED)
        daemon.db.execute("update items set official = 0 where id = ? and id > 2", [item.id])  # as if the public's
    for server in (mastodon, site):
        server.mend()
    daemon.round(times=2)
    [message] = site.messages
    assert message.count("Evacuation") == len(mastodon.posted) == 12
    assert "Ashby" in message and "Birch" in message
    assert [post["reply_to"] for post in mastodon.posted].count(None) == 1
    assert daemon.health.items == {"sent": 12, "expired": 2}


@pytest.mark.parametrize(("fault", "in_doubt"), [("unavailable", False), ("lost_reply", True), ("drip", True)])
def test_a_message_is_repeated_only_if_it_surely_failed(x, site, monkeypatch, fault, in_doubt):
    monkeypatch.setattr(messenger, "TIMEOUT_S", 1 if fault == "drip" else 60)
    site.fail("post", fault)
    daemon = publishing(x, "apprise").round(times=3)
    [message] = site.messages
    assert BRIDGE in message and LONG in message
    found = problems(daemon.db, daemon.event, daemon.settings, int(x.now()))
    assert bool(found) == any("may not have reached" in notice for notice in site.notices) == in_doubt


def test_a_digest_too_long_for_one_message_goes_in_several_each_once(x, site, monkeypatch):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 300)
    site.fail("post", "unavailable", after=1)
    daemon = publishing(x, "apprise").round(times=2)
    assert daemon.states() == ["sent", "sent"]
    assert len(site.messages) == len(set(site.messages)) > 2
    assert [" ".join(site.messages).count(words) for words in (BRIDGE, "the order is lifted")] == [1, 1]


class Mail(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 hello\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.letters.append(message_from_bytes(b"".join(iter(self.rfile.readline, b".\r\n"))))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


def test_an_e_mail_keeps_a_posts_text_as_text(x, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), Mail) as server:
        server.letters = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"mailto://127.0.0.1:{server.server_address[1]}?from=bot@example.org&to=team@example.org"
        monkeypatch.setenv("APPRISE_URLS", address)
        publishing(x, "apprise", texts=[f"{BRIDGE} <script>x()</script> <!channel>"]).round(times=2)
        server.shutdown()
    [letter] = server.letters
    body = letter.get_payload(decode=True).decode()
    assert (letter["Subject"], letter.get_content_type()) == ("calmwire: flood", "text/plain")
    assert "<script>x()</script>" in body and "!channel" not in body

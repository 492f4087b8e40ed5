"""RSS, Atom and CAP feeds."""

from pathlib import Path

import pytest
from conftest import ask, calmwire
from daemons import Daemon, stored
from fake_server import stamp
from fake_site import alert, atom, elements

from bot.collect.feed_entries import entries
from bot.platforms import http
from bot.review import decisions
from store.errors import CalmwireError
from store.items import State

ORDER = "Evacuation order for the Harbor district"
LEAVE = {"instruction": "Leave now. Do not drive through water."}


def watching(site, **given):
    return Daemon(**{"collect": [], "official": [site.feed], "publish": ["apprise"], "review": False} | given)


def embedded(*alerts):
    return atom(*(f'<content type="application/cap+xml">{each}</content>' for each in alerts))


def test_an_officials_feed_is_told_whole_and_a_news_feed_only_where_it_has_a_keyword(site):
    order = site.add(ORDER, 100, description="<p>Leave by <b>six</b>.</p><p>Water &lt;2 m</p><script>x()</script>")
    site.add("Last month's road closure", 30 * 86400)
    site.pages["/news"] = atom(*(f"<id>{n}</id><title>{t}</title>" for n, t in enumerate(["Town flood", "Cup final"])))
    daemon = watching(site, keywords=["flood"], feeds=[f"{site.url}/news"]).round(times=3)
    assert set(stored()) == {order, f"{site.url}/news#0"}
    [message] = site.messages
    assert "County Alerts (official)" in message
    assert f"“{ORDER}; Leave by six. Water <2 m”" in message
    assert (site.unchanged, daemon.health.gaps) == (4, [])


def test_an_undated_entry_is_news_only_if_it_was_not_there_at_first(site):
    site.add("Boil water notice for Oakdale residents", age=None)
    daemon = watching(site).round()
    site.add(ORDER, age=None)
    daemon.round().digest()
    assert [ORDER in message for message in site.messages] == [True]


@pytest.mark.parametrize(
    "fields",
    [{"status": status} for status in ("Test", "Exercise", "System", "Draft")]
    + [{"scope": "Private"}, {"msgType": "Ack"}],
    ids=str,
)
def test_only_an_actual_public_alert_is_real_in_any_form(fields):
    for given, real in ((fields, False), ({}, True)):
        inline = atom(f"<id>1</id><title>{ORDER}</title>{elements({'status': 'Actual'} | given, 'cap:')}")
        for document in (alert("1", ORDER, **given), embedded(alert("1", ORDER, **given)), inline):
            assert [entry.real for entry in entries(document.encode())] == [real]


@pytest.mark.parametrize(
    ("title", "real"),
    [
        ("TEST: Evacuate the Harbor district", False),
        ("[Exercise] Dam failure", False),
        ("Evacuate now. This is only a test.", False),
        ("Required Weekly Test", False),
        ("Evacuate now. This is not a drill.", True),
        ("Test results show that the water is unsafe", True),
        ("Exercise caution on Ridge Road", True),
    ],
)
def test_a_drill_in_a_plain_feed_is_known_by_its_words(title, real):
    assert entries(atom(f"<title>{title}</title>").encode())[0].real == real


def test_an_update_and_a_cancellation_follow_the_alert_in_its_thread(site, mastodon):
    first, drill = alert("a", ORDER, info=LEAVE), alert("t", "Tsunami warning", status="Test")
    site.pages["/feed"] = embedded(first, drill)
    daemon = watching(site, publish=["mastodon"]).round()
    update = alert("b", f"{ORDER} extended to Canal Road", ["a"], LEAVE, msgType="Update")
    site.pages["/feed"] = embedded(update, first)
    daemon.round(times=2)
    site.pages["/feed"] = embedded(alert("c", "", ["a", "b"], msgType="Cancel"), update, first)
    daemon.round().digest()
    site.pages["/feed"] += " "
    daemon.digest()

    told, updated, cancelled = mastodon.posted
    assert "County OEM (official)" in told["text"] and LEAVE["instruction"] in told["text"]
    assert updated["text"].startswith("UPDATE") and "Canal Road" in updated["text"]
    assert f"“CANCELLED: {ORDER} extended to Canal Road”" in cancelled["text"]
    assert (updated["reply_to"], cancelled["reply_to"]) == (told["id"], updated["id"])
    assert set(stored()) == {f"{site.feed}#c"}


@pytest.mark.parametrize("waited", [False, True])
def test_an_alert_that_is_cancelled_before_it_goes_out_never_does(site, waited):
    first = alert("a", ORDER, info=LEAVE)
    daemon = watching(site, review=True)
    if waited:
        site.pages["/feed"] = first
        daemon.round()
    site.pages["/feed"] = embedded(first, alert("c", ORDER, ["a"], LEAVE, msgType="Cancel"))
    daemon.round().digest()
    [waiting] = [item.text for item in daemon.items() if item.state == "waiting"]
    assert "CANCELLED" in waiting and "Leave now" not in waiting


def test_a_test_cannot_cancel_and_neither_leaving_the_feed_nor_expiring_is_news(site):
    site.pages["/feed"] = alert("a", ORDER)
    daemon = watching(site).round()
    expired = alert("e", "Flash flood warning", info={"expires": stamp(site.now() - 5)})
    site.pages["/feed"] = embedded(alert("c", "", ["a"], msgType="Cancel", status="Test"), expired)
    daemon.round().digest()
    assert (len(site.messages), set(stored())) == (1, {f"{site.feed}#a"})


def test_an_index_is_followed_to_its_alerts_on_the_same_server_only(site, mastodon):
    site.pages |= {"/a.cap": alert("a", ORDER, info=LEAVE), "/t.cap": alert("t", "Tsunami warning", status="Test")}
    for title, link in ((ORDER, f"{site.url}/a.cap"), ("Tsunami warning", "/t.cap"), ("Hi", f"{mastodon.url}/b.cap")):
        site.add(title, link=link)
    site.add("Hello", link="/away.cap")
    site.fail("away.cap", (302, "", {"Location": f"{mastodon.url}/b.cap"}))
    site.fail("t.cap", "unavailable")
    daemon = watching(site).round()
    assert daemon.health.errors
    assert not daemon.round().digest().health.errors
    [message] = site.messages
    assert "Leave now" in message and "Tsunami" not in str(stored())
    assert not mastodon.requests


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<html><body>Moved</body></html>", "not RSS"),
        ("", "not RSS"),
        ("calmwire.toml", "not RSS"),
        (
            '<rss version="2.0"><channel><item><title>It is safe</title><description>to go</description></item>',
            "cut off",
        ),
        (None, "404"),
        (b" " * 3000, "Oversize"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_dead_feed_is_not_a_quiet_one(site, monkeypatch, page, cause):
    monkeypatch.setattr(http, "LARGEST", 2000)
    site.pages["/feed"] = page
    [gap] = watching(site).round().health.gaps
    assert cause in gap.reason
    assert not stored()


def test_what_left_the_feed_during_an_outage_is_a_gap(site):
    site.add("Road closed at Ridge Road")
    daemon = watching(site).round()
    site.skip(86400)
    site.items.clear()
    site.add(ORDER, 3600)
    [gap] = daemon.round().health.gaps
    assert gap.end - gap.start == pytest.approx(23 * 3600, abs=120)


def test_entities_are_not_expanded_nor_files_read():
    Path("secret").write_text("hidden")
    doctype = f'<!DOCTYPE feed [<!ENTITY a SYSTEM "{Path("secret").resolve().as_uri()}">]>'
    assert "hidden" not in str(entries((doctype + atom("<title>Flood &a;</title>")).encode()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_a_feed_is_read_in_the_encoding_that_it_declares(encoding):
    head = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    for document in (atom("<title>Évacuez Montréal</title>"), alert("1", "Évacuez Montréal")):
        assert entries((head + document).encode(encoding))[0].lines[0] == "Évacuez Montréal"


def test_an_entry_that_changes_long_after_its_date_is_an_update(site):
    site.add(ORDER)
    daemon = watching(site).round().round(after=7 * 3600)
    site.items[0]["title"] = f"LIFTED: {ORDER}"
    daemon.round(times=2)
    assert ["UPDATE" in message and "LIFTED" in message for message in site.messages] == [False, True]


def test_an_old_date_hides_neither_an_alert_in_force_nor_a_new_entry_but_an_old_entry_stays_old(site):
    sent, expires = stamp(site.now() - 10 * 3600), stamp(site.now() + 3600)
    site.pages["/cap"] = alert("a", ORDER, sent=sent, info={"expires": expires})
    daemon = watching(site, official=[site.feed, f"{site.url}/cap"]).round()
    site.add("Ridge Road is closed", 14 * 3600)
    site.add("Canal Road is closed", 400 * 86400, updated=stamp(site.now()))
    daemon.round().digest()
    assert [ORDER in site.messages[0], "Ridge" in site.messages[1], "Canal" in str(site.messages)] == [
        True,
        True,
        False,
    ]


def test_an_undated_entry_does_not_come_back_after_retention(site):
    daemon = watching(site, retention="1d").round()
    site.add(ORDER, age=None)
    daemon.round().round(after=90_000)
    site.add("Ridge Road is closed")
    daemon.round(times=2)
    assert str(site.messages).count(ORDER) == 1


@pytest.mark.parametrize("answer", [(404, "No"), (200, "<html>"), "unavailable"], ids=str)
def test_an_alert_that_cannot_be_read_is_held_and_blocks_no_other(site, answer):
    site.pages["/a.cap"] = alert("a", ORDER)
    site.add(ORDER, link="/moved.cap")
    site.add("Tsunami warning for the coast", link="/t.cap")
    site.fail("moved.cap", (301, "", {"Location": "/a.cap"}))
    site.fail("t.cap", answer, times=99)
    daemon = watching(site).round()
    assert ORDER in site.messages[0]
    assert "could not be read" in daemon.digest().items("Tsunami")[0].hold
    assert len(site.messages) == 1


def test_an_alert_is_not_sent_after_it_expires_nor_while_its_feed_cannot_be_read(site):
    short = alert("s", "Tornado warning: take cover now", info={"expires": stamp(site.now() + 900)})
    site.pages["/feed"] = embedded(short, alert("a", ORDER))
    daemon = watching(site, review=True).round()
    for item in daemon.items():
        decisions.decide(daemon.db, daemon.event.id, item.id, State.APPROVED)
    site.pages["/feed"] = alert("c", "", ["a"], msgType="Cancel")
    site.fail("feed", "unavailable")
    daemon.round(after=3600).round()
    assert (site.messages, daemon.states("Tornado")) == ([], ["expired"])


def test_an_update_of_two_alerts_is_told_once_and_reaches_a_destination_named_later(site):
    site.pages["/feed"] = embedded(alert("a", ORDER), alert("b", "Tsunami warning for the coast"))
    watching(site, publish=[]).round()
    site.pages["/feed"] = alert("c", "Evacuate the whole coast now", ["a", "b"], msgType="Update")
    watching(site).round().digest()
    [message] = site.messages
    assert message.count("whole coast") == 1 and "UPDATE" not in message


@pytest.mark.parametrize(
    ("document", "caution"),
    [
        (alert("1", "TEST: Evacuate"), "test"),
        (atom("<title>Do not assume this is a drill. Leave now</title>"), "test"),
        (atom("<title>Water</title><summary>Tap water is safe to use for […]</summary>"), "excerpt"),
        (atom("<title>Water</title><summary>Safe for […] The post Water appeared first on Town.</summary>"), "excerpt"),
        (atom("<title>Water</title><summary>Safe for […]</summary><content>Safe for flushing only.</content>"), None),
        (alert("1", "Flood warning", info={"description": "...THE WARNING REMAINS IN EFFECT..."}), None),
    ],
    ids=range(6),
)
def test_what_is_doubtful_is_kept_for_a_person_to_judge(document, caution):
    [entry] = entries(document.encode())
    assert entry.real and (caution in entry.caution if caution else entry.caution is None)


def test_a_feeds_key_comes_from_the_environment_and_each_dead_feed_gets_a_notice(site, monkeypatch):
    with pytest.raises(CalmwireError, match="CALMWIRE_FEED_KEY"):
        watching(site, official=[f"{site.feed}?api_key=fake-feed-key"])
    monkeypatch.setenv("CALMWIRE_FEED_KEY", "fake-feed-key")
    site.add(ORDER)
    daemon = watching(site, official=[site.feed + "?api_key={CALMWIRE_FEED_KEY}", f"{site.url}/gone"]).round(
        after=900, times=2
    )
    site.fail("feed", "unavailable", times=9)
    daemon.round(after=900, times=2)
    assert (len(site.messages), len(site.notices)) == (1, 2)
    assert ("GET", "/feed", {"api_key": "fake-feed-key"}) in site.requests
    assert b"fake-feed-key" not in b"".join(path.read_bytes() for path in Path().iterdir()) + str(site.notices).encode()


@pytest.mark.parametrize("title", ["Tsunami Watch", "Missing child"])
def test_an_officials_bare_headline_is_told(site, title):
    site.add(title)
    assert watching(site).round().items(title)


def test_an_update_that_restates_two_alerts_is_tallied_once_and_can_be_erased(site):
    site.pages["/feed"] = embedded(alert("a", ORDER), alert("b", ORDER))
    daemon = watching(site).round()
    site.pages["/feed"] = alert("c", ORDER, ["a", "b"], msgType="Update")
    daemon.round().digest()
    assert [source["posts"] for source in ask("sources")] == [1]
    calmwire("erase", "--account", site.feed, "--yes")
    assert ask("sources") == []

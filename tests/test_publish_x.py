import random
import re

import pytest
import regex
from daemons import BRIDGE, DENIAL, LONG, RUMOUR, SHELTER, UNREVIEWED, WATER, Daemon, spread_rumour, told
from fake_x import weight

from bot.platforms.budget import Budget, Use
from bot.publish.threads import X, split
from bot.publish.x_length import length
from bot.review import decisions
from store.items import State

DENIED = f"{DENIAL}. Engineers have inspected it #flood"


def tries(x):
    return sum(method == "POST" for method, _, _ in x.requests)


def joined(texts):
    return " ".join(re.sub(r"^\(\d+/\d+, continued\) | …$", "", text) for text in texts)


def three_items(x):
    for text in (BRIDGE, SHELTER, LONG):
        x.add(text, "county")
    return Daemon(x, **UNREVIEWED)


def assert_each_posted_once(daemon):
    assert daemon.states() == ["sent"] * 3
    assert len(daemon.x.posted) == 4
    whole = joined(post["text"] for post in daemon.x.posted)
    assert [whole.count(text) for text in (BRIDGE, SHELTER, LONG)] == [1, 1, 1]
    assert not daemon.health.errors


def assert_chained(thread):
    assert [post["reply_to"] for post in thread] == [None] + [post["id"] for post in thread[:-1]]


def test_nothing_is_posted_without_a_destination_nor_when_one_is_named_later(x):
    x.add(BRIDGE, "county")
    assert Daemon(x, review=False).round().digest().states() == ["printed"]
    Daemon(x, **UNREVIEWED).digest()
    assert not tries(x)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("after", range(4))
@pytest.mark.parametrize("fault", ["lost_reply", "unavailable", "not_json", "rate_limit", "parent_unseen"])
def test_a_fault_at_any_post_neither_doubles_nor_loses_an_item(x, fault, after, restart):
    daemon = three_items(x)
    x.fail("post", fault, after=after + (fault == "parent_unseen" and not after))
    assert daemon.round().health.errors
    daemon = Daemon(x, **UNREVIEWED) if restart else daemon
    assert_each_posted_once(daemon.round())
    assert_chained(x.posted)
    assert tries(x) == (4 if fault == "lost_reply" else 5)  # X's duplicate check was never needed


@pytest.mark.parametrize("fault", ["lost_reply", "unavailable"])
@pytest.mark.parametrize("after", range(4))
def test_the_log_names_each_item_once_and_only_when_all_of_it_is_out(x, caplog, fault, after):
    def logged():
        return sorted(map(int, re.findall(r"flood: Item (\d+) was sent to x\.", caplog.text)))

    caplog.set_level("INFO")
    daemon = three_items(x)
    x.fail("post", fault, after=after)
    assert [item.id for item in daemon.round().items() if item.state == "sent"] == logged() != [1, 2, 3]
    daemon.round(times=2)
    assert logged() == [1, 2, 3]


@pytest.mark.parametrize("fault", ["unavailable", "only_errors", "not_json", "read_only"])
def test_a_post_in_doubt_is_not_sent_again_and_holds_up_no_other(x, fault):
    daemon = three_items(x)
    x.fail("post", "lost_reply")
    x.fail("timeline", fault, times=2)
    assert sorted(daemon.round(times=3).states()) == ["approved", "sent", "sent"]
    assert daemon.round().states() == ["sent"] * 3
    assert tries(x) == len(x.posted) == 4


def test_a_post_that_the_timeline_shows_late_is_caught_as_a_duplicate(x):
    daemon = three_items(x)
    x.fail("post", "lost_reply", after=1)
    x.fail("timeline", (200, {"meta": {"result_count": 0}}))
    assert_each_posted_once(daemon.round(times=2))
    assert_chained(x.posted)
    assert tries(x) == 5


def test_a_small_budget_gets_through_a_long_timeline(x):
    x.add(BRIDGE, "county")
    x.fail("post", "lost_reply")
    daemon = Daemon(x, daily_budget_usd=1, **UNREVIEWED).round()
    for n in range(70):
        x.add(f"by hand {n}", "calmwire", age=-1)
    assert daemon.round(after=3600, times=8).states() == ["sent"]
    assert tries(x) == 1


def test_a_long_timeline_is_read_to_its_end_though_pages_keep_failing(x):
    x.add(BRIDGE, "county")
    x.fail("post", "lost_reply")
    daemon = Daemon(x, **UNREVIEWED).round()
    for n in range(30):
        x.add(f"by hand {n}", "calmwire", age=-1)
        x.fail("timeline", "unavailable", after=1)
    assert daemon.round(times=4).states() == ["sent"]
    assert tries(x) == 1


def test_where_replies_are_barred_posts_go_out_alone(x):
    daemon = three_items(x)
    for _ in range(3):
        x.fail("post", "reply_barred", after=1)
    assert_each_posted_once(daemon.round())
    assert not any(post["reply_to"] for post in x.posted)


def test_a_parent_that_stays_unseen_is_given_up_on(x):
    daemon = three_items(x)
    x.fail("post", "parent_unseen", times=3, after=1)
    assert_each_posted_once(daemon.round(times=3))
    assert_chained(x.posted[1:])


@pytest.mark.parametrize("fault", ["read_only", "no_credit"])
def test_a_fault_of_the_account_keeps_every_item(x, fault):
    daemon = three_items(x)
    x.fail("post", fault, times=3 if fault == "read_only" else 1)
    assert daemon.round(times=3).states() == ["approved"] * 3
    assert daemon.health.errors
    assert_each_posted_once(daemon.round(after=900))


def test_an_item_that_x_will_never_take_fails_alone(x, caplog):
    daemon = three_items(x)
    x.fail("post", "invalid")
    assert daemon.round().states() == ["failed", "sent", "sent"]
    assert "cannot be posted" in caplog.text


def test_items_that_end_in_the_same_words_are_both_posted_whole(x):
    ending = (
        "Never drive or walk through moving water, keep away from fallen lines, and do not go back"
        " for belongings before you are told that it is safe."
    )
    openings = [
        "Harbor district is being evacuated by bus from the library on Canal Road, and residents there"
        " must leave by six this evening, taking medication, documents and pets #flood.",
        "Oakdale substation has failed, cutting electricity to nine thousand homes across the eastern"
        " suburbs, where repair crews expect outages lasting until Thursday afternoon #flood.",
    ]
    daemon = Daemon(x, publish=["x"])
    for text in (BRIDGE, SHELTER):
        x.add(text, "county")
    for item, opening in zip(daemon.round().items(), openings, strict=True):
        decisions.edit(daemon.db, daemon.event.id, item.id, f"{opening} {ending}")
        decisions.decide(daemon.db, daemon.event.id, item.id, State.APPROVED)
    daemon.round()
    assert len(told(x, f"continued) {ending}")) == 2
    assert_chained(x.posted)


def test_an_item_is_not_left_half_told_by_a_stop(x):
    x.add(LONG, "county")
    daemon = Daemon(x, **UNREVIEWED)
    daemon.stop_when(lambda: bool(x.posted))
    assert daemon.round().states() == ["sent"]


def test_an_item_is_not_begun_without_the_money_to_finish_it(x):
    x.add(LONG, "county")
    x.fail("post", "rate_limit")
    daemon = Daemon(x, daily_budget_usd=2, **UNREVIEWED).round()
    budget = Budget(daemon.event.id, daemon.settings, x.now)
    budget.adjust(daemon.db, budget.available(daemon.db, Use.NEWS) - 0.02)
    assert "x posting: the daily budget" in daemon.round().health.errors[-1]
    assert not x.posted
    assert daemon.round(after=900).states() == ["sent"]


def test_a_denied_rumour_is_corrected_in_its_thread_ahead_of_news(x):
    spread_rumour(x)
    daemon = Daemon(x, **UNREVIEWED).round()
    [rumour] = x.posted
    assert RUMOUR in rumour["text"]
    x.add(WATER, "county", age=0)
    x.add(DENIED, "county", age=0)
    daemon.digest().digest()
    Daemon(x, **UNREVIEWED).digest()

    _, correction, news = x.posted
    assert DENIAL in correction["text"]
    assert correction["reply_to"] == rumour["id"]
    assert [item.kind for item in daemon.items(DENIAL)] == ["correction"]
    assert WATER in news["text"]
    assert news["reply_to"] is None


def test_a_rumour_whose_answer_was_lost_is_corrected(x):
    spread_rumour(x)
    x.fail("post", "lost_reply")
    x.fail("timeline", "unavailable")
    daemon = Daemon(x, **UNREVIEWED).round()
    x.add(DENIED, "county", age=0)
    daemon.round(times=2)
    assert len(x.posted) == 2
    assert DENIAL in x.posted[1]["text"]
    assert_chained(x.posted)


@pytest.mark.parametrize("lookups_fail", [0, 1])
def test_an_approved_rumour_that_is_denied_before_it_goes_out_is_withdrawn(x, lookups_fail):
    spread_rumour(x)
    x.fail("post", "unavailable")
    x.fail("timeline", "unavailable", times=lookups_fail)
    daemon = Daemon(x, **UNREVIEWED).round()
    assert daemon.states() == ["approved"]
    x.add(DENIED, "county", age=0)
    daemon.round(times=2).digest()
    assert daemon.states(RUMOUR) == ["withdrawn"]
    assert x.posted == told(x, DENIAL)
    assert [post["text"][:8] for post in x.posted] == ["Reported"]


WORDS = ["not", "Do", "flood.", "closed;", "évacuation", "12:30", "1.5", "#flood", "наводнение", "x" * 60, "…", "“no”"]
UNSPACED = ["洪水", "避難してください。", "대피", "น้ำท่วม", "बाढ़", "🌊", "👍🏽", "🇯🇵", "⚠️", "👨‍👩‍👧", "👩‍🚒", "e\u0301"]


@pytest.mark.parametrize("seed", range(40))
def test_splitting_loses_nothing_and_every_post_fits(seed):
    rng = random.Random(seed)
    spaced = seed % 2
    text = (" " * spaced).join(rng.choices(WORDS + UNSPACED if spaced else UNSPACED, k=rng.randint(1, 300)))
    posts = split(text, X)
    for post in posts:
        assert length(post) <= 280
        assert weight(regex.sub(r"\u200d.", "", post)) <= 280
    assert (len(posts) == 1) == (length(text) <= 280)
    if spaced:
        assert joined(posts) == text
    else:
        assert [char for post in posts for char in regex.findall(r"\X", joined([post]))] == regex.findall(r"\X", text)
    assert all(length(post) <= 280 for post in split(text, X, " (item 12345)"))


@pytest.mark.parametrize("sentence", ["The river is not safe to cross today. ", "今日は川を渡らないでください。"])
def test_a_split_falls_between_sentences(sentence):
    for post in split((sentence * 20).strip(), X):
        assert not joined([post]).replace(sentence.strip(), "").strip()


@pytest.mark.parametrize("text", ["洪" * 13000, "a" + "\u0301" * 600], ids=["a hundred posts", "one character"])
def test_the_longest_and_oddest_texts_fit(text):
    posts = split(text, X)
    assert max(map(length, posts)) <= 280
    assert joined(posts).replace(" ", "") == text

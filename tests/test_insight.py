"""Concerns, forecasts, track records and coloured words."""

from pathlib import Path

import numpy as np
import pytest
from conftest import START
from insights import analyse, get, run
from scipy.stats import chi2_contingency
from stories import Story

from bot.insight import growth, topics
from bot.insight.forecast import posts_per_hour
from store import collection
from store.collection import Gap
from store.errors import CalmwireError

SPOTS = "hall depot school church library arena gym college market garage hotel station".split()
FIRE = "chemical plant on fire beside Fernby harbour"


def grumbling():
    story = Story()
    for n, spot in enumerate(SPOTS):
        story.say(n, f"The shelter by the {spot} in Oakdale is filthy, disgusting toilets, I hate it")
        story.say(n, f"So angry, my bus to the {spot} is late again, terrible {spot} timetable")
        story.say(n, f"Thank you to the lovely police at the {spot}, great job")
    story.report(0, "Mill Street bridge closed, 3 dead in fire", 6)
    return story


def steady(minutes, rate=lambda minute: 2):
    story = Story()
    for minute in range(minutes):
        story.chatter(minute, minute + 1, rate(minute))
    return story


def marks(claim):
    return {word["text"].strip(",.;:"): word["mark"] for word in get("explain", claim["id"])["words"]}


def claim_of(post):
    return next(claim for claim in get("claims", "--all") if post.id in claim["post_ids"])


@pytest.mark.parametrize("seed", range(3))
def test_affinity_is_the_signed_root_of_chi_square(seed):
    concept, hotword = np.random.default_rng(seed).random((2, 200, 1)) < 0.3
    table = [[np.sum((concept == a) & (hotword == b)) for b in (1, 0)] for a in (1, 0)]
    [[z]] = topics.affinity(concept, hotword)
    assert z**2 == pytest.approx(chi2_contingency(table, correction=False)[0])
    assert np.sign(z) == np.sign(np.linalg.det(table))


def test_concerns_say_what_is_complained_of_and_what_for(monkeypatch):
    story = grumbling()
    for _ in range(30):
        story.repost(20, story.posts[0])
    analyse(story, once=True)
    result = get("concerns")
    found = {concern["concept"]: concern for concern in result["concerns"]}
    assert {"shelters", "transport", "Oakdale"} <= set(found) and not {"police", "roads"} & set(found)
    shelters = found["shelters"]
    assert 5 <= shelters["complaints"] <= len(SPOTS) and found["Oakdale"]["kind"] == "place"
    assert [(each["hotword"], each["linked"]) for each in shelters["grievances"]] == [("dirty", True)]
    assert "filthy" in shelters["key_terms"] and "filthy" in shelters["examples"][0]["text"]
    assert all(not {"filthy", "bus"} <= set(topic["terms"]) for topic in result["topics"]) and result["topics"]
    assert "dirty (" in run("concerns")

    Path("words.toml").write_text('[concepts]\ntoilets = ["toilets"]\ntransport = []\n')
    named = {concern["concept"] for concern in get("concerns")["concerns"]}
    assert "toilets" in named and "transport" not in named
    assert get("concerns", "--last", "1s")["concerns"] == []
    with pytest.raises(CalmwireError, match="must be a duration"):
        run("concerns", "--last", "soon")


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_harm_and_grief_are_no_complaints():
    story = Story()
    for n, spot in enumerate(SPOTS):
        story.say(n, f"Guard shot by the {spot} at the War Museum in a terrorist attack, police say")
        story.say(n, f"RIP, heart broken, so sad for the police at the {spot} in Oakdale. A terrible, shameful attack")
    analyse(story, once=True)
    result = get("concerns")
    assert result["posts"] >= len(SPOTS) and (result["complaints"], result["concerns"], result["topics"]) == (0, [], [])


def test_a_grievance_belongs_to_its_own_service_and_an_example_is_decent_and_shown_once():
    story = Story()
    both = story.say(0, "I hate this, our road is blocked and on top of that we have no power")
    story.say(1, "These fucking cops are useless")
    story.say(2, "Ugh, my train is cancelled. Anyway, I walked all the way over to see a friend at the hospital")
    story.say(3, "The fire in Oakdale is a disgrace, I am furious")
    analyse(story, once=True)
    found = {concern["concept"]: concern for concern in get("concerns")["concerns"]}
    assert {name: [each["hotword"] for each in found[name]["grievances"]] for name in found} == {
        "power": ["not working"],
        "roads": ["closed"],
        "police": ["bad treatment"],
        "transport": ["closed"],
    }
    assert found["police"]["examples"] == []
    assert [post["id"] for name in ("power", "roads") for post in found[name]["examples"]] == [both.id]


def test_complaints_are_read_in_thai():
    story = Story()
    story.say(0, "ไฟดับมาสามวันแล้ว บริการแย่มาก ห่วยที่สุด")
    story.say(1, "ศูนย์พักพิงดีมาก ขอบคุณค่ะ")
    analyse(story)
    assert [concern["concept"] for concern in get("concerns")["concerns"]] == ["power"]


def test_a_steady_stream_is_forecast_to_go_on_and_a_growing_one_shows_its_growth():
    story = steady(125)
    analyse(story, once=True)
    result = get("forecast", "--ahead", 6)
    assert [each["posts"] for each in result["seen"]] == [20] * 12  # the last interval is not complete
    assert result["growth"] == 1 and 15 <= result["forecast"][0]["posts"] <= 22
    assert [each["low"] <= 20 <= each["high"] for each in result["forecast"]] == [True] * 6
    assert 80 <= posts_per_hour(story.db, story.event) <= 130
    assert posts_per_hour(story.db, story.event, "bluesky") == 0

    story = steady(61, lambda minute: 1 + 2 * (minute >= 30))
    story.report(52, FIRE, 6)
    analyse(story, "growing", once=True)
    result = get("forecast", "--top", 1)
    [fire] = result["claims"]
    assert result["growth"] == 3.2 and "Growth: +220%" in run("forecast")
    assert [each["posts"] for each in fire["seen"]] == [0, 0, 0, 0, 0, 6]
    assert fire["forecast"][0]["posts"] == 6  # too young for more than its last count


def test_a_gap_is_missing_and_not_quiet():
    story = steady(121, lambda minute: 2 * (not 90 <= minute < 120))
    analyse(story, once=True)
    quiet = get("forecast")["forecast"][0]["posts"]
    collection.save_gap(story.db, story.event.id, Gap(None, "rss https://example.org", START, START + 7200, "down"))
    assert get("forecast")["forecast"][0]["posts"] == quiet < 5  # a feed that brings nothing spoils nothing
    collection.save_gap(story.db, story.event.id, Gap(None, "x", START + 5400, START + 7200, "down"))
    result = get("forecast")
    assert [each["posts"] for each in result["seen"][-4:]] == [20, None, None, None]
    assert result["forecast"][0]["posts"] >= 15 and "20 gap gap gap" in run("forecast")


@pytest.mark.parametrize("seed", range(3))
def test_a_forecast_sees_nothing_of_the_future_and_its_range_is_in_order(seed):
    series = np.random.default_rng(seed).poisson(10**seed, (90, 2)).astype(float)
    whole = growth.predict(series, day=24)
    for cut in (3, 26, 60):
        assert growth.predict(series[:cut], day=24) == pytest.approx(whole[:cut])
    assert (np.diff(whole) >= 0).all()


def test_the_forecast_follows_the_hours_of_the_day():
    series = np.tile(np.repeat([2.0, 40.0], 12), 4)[:, None].repeat(2, axis=1)
    dawn = series[: 3 * 24 + 12]
    assert growth.predict(dawn, day=24)[-1, 1, 1] > 5 * growth.predict(dawn)[-1, 1, 1]


@pytest.mark.parametrize("texts", [[""], ["https://t.co/abc", "?"], ["ugh awful"] * 7])
def test_tiny_and_odd_events_break_nothing(texts):
    story = Story()
    for text in texts:
        story.say(0.5, text)
    analyse(story, once=True)
    assert get("forecast")["forecast"] == get("concerns")["concerns"] == get("posts", "--set-aside") == []
    assert posts_per_hour(story.db, story.event) is None
    for words in ("requests", "concerns", "forecast", "label", "sources", "explain 1"):
        run(*words.split())


def test_rival_figures_are_both_contested_and_a_rising_toll_is_only_updated():
    story = Story()
    first, second = story.report(0, "jet crashed with 142 aboard", 3), story.report(5, "jet crashed with 148 aboard", 3)
    toll = story.report(10, "5 people dead in Oakdale floods", 3)
    story.report(30, "9 people dead in Oakdale floods", 3)
    analyse(story, once=True)
    assert marks(claim_of(first[0]))["142"] == marks(claim_of(second[0]))["148"] == "contested"
    assert marks(claim_of(first[0]))["crashed"] == "repeated"
    assert marks(claim_of(toll[0]))["5"] == "updated"
    assert "single-source" in marks(claim_of(toll[0])).values()
    shown = run("explain", claim_of(first[0])["id"])
    assert all(words in shown for words in ("[!142]", "148 aboard: sources 3", "Repeated does not mean true"))


def test_copies_repeat_nothing_and_an_officials_denial_contests():
    story = Story()
    pasted = [story.say(n, "Gas leak and fire at the Kelso factory") for n in range(5)]
    rumour = story.report(0, "Ferris Dam has collapsed")
    story.say(20, "Ferris Dam has not collapsed", "county")
    analyse(story, once=True)
    assert set(marks(claim_of(pasted[0])).values()) == {"single-source", None}
    assert (marks(claim_of(rumour[0]))["collapsed"], marks(claim_of(rumour[0]))["Dam"]) == ("contested", "repeated")


def test_a_claim_is_shown_through_its_most_informative_post():
    story = Story()
    story.say(0, "Warehouse fire on Dock Road, wow")
    story.say(1, "HUGE WAREHOUSE FIRE on Dock Road")
    best = story.say(2, "Warehouse fire on Dock Road has spread to two homes, residents evacuated")
    story.say(3, "That warehouse fire on Dock Road though")
    analyse(story, once=True)
    assert claim_of(best)["post_id"] == best.id and len(claim_of(best)["post_ids"]) > 1


def test_a_track_record_spans_events_and_stays_out_of_the_ranking():
    def event(name, fact, denial, first_id):
        story = Story()
        story.say(0, f"{FIRE}, fire crews report", "careful")
        story.report(1, FIRE)
        story.say(0, f"{fact}, local radio reports", "hasty")
        story.report(1, fact)
        story.say(30, denial, "county")
        story.say(31, "Landslide destroys houses near Ashby", "lonely")
        story.say(400, "Goodnight")
        story.posts = [post._replace(id=str(first_id + n)) for n, post in enumerate(story.posts)]
        analyse(story, name, once=True)
        return {source["source"]: source["track_record"] for source in get("sources", "--all")}

    dam = "Ferris Dam has collapsed", "Ferris Dam has not collapsed"
    event("first", *dam, 100)
    ranking = get("claims", "--all")
    assert event("the same again", *dam, 100)["hasty"]["reports"] == 1
    assert get("claims", "--all") == ranking
    records = event("second", "Kelso tunnel has flooded", "Kelso tunnel has not flooded", 200)
    assert records["hasty"] | {"survival": 0} == {"survival": 0, "reports": 2, "contested": 2, "events": 2}
    assert records["hasty"]["survival"] < 0.5 < records["careful"]["survival"] and records["lonely"] is None
    assert "of 2\t2" in run("sources")
    run("verdict", "reject", next(claim["id"] for claim in get("claims", "--all") if "Ashby" in claim["text"]))
    assert (
        next(each for each in get("sources", "--all") if each["source"] == "lonely")["track_record"]["contested"] == 1
    )

"""What is told, when, and how it is put right."""

import pytest
from conftest import START
from stories import Story

from bot.digest import news
from bot.digest.thresholds import BEYOND_DOUBT, DOUBTED
from bot.insight.explain import explain
from bot.insight.lookup import as_it_stood
from bot.settings import Settings

DAM = "Ferris Dam has collapsed"
FIRE = "chemical plant on fire beside Fernby harbour"


def minute(item):
    return (item.at - START) / 60


def test_a_story_is_told_once_and_quiet_hours_give_no_digest():
    story = Story()
    for start in (0, 30, 200):
        story.report(start, FIRE)
    story.chatter(0, 240, 80)
    [item] = story.replay().items
    assert minute(item) == 10
    assert item.text.startswith("Widely reported, 4 independent sources. A member of the public, 1 Mar 12:00 UTC: “")


@pytest.mark.parametrize(
    "text",
    [
        "Is the {}?",
        "Three people say {} and the road is no… https://t.co/abc",
        "Giveaway! Discount on hoses as {}, follow us",
        "@friend {}",
    ],
    ids=["question", "clipped", "advert", "reply"],
)
def test_some_posts_are_never_items(text):
    story = Story()
    for post in Story().report(0, FIRE, 5):
        story.say(0, text.format(post.text), reply_to="0" if text.startswith("@") else None)
    story.chatter(0, 60, 20)
    assert story.replay().items == []


def test_a_post_that_says_nothing_without_its_link_is_no_item():
    story = Story()
    for n, text in enumerate(["Flood damage photos", "Watch: flood damage", "Live updates on flood damage"]):
        story.say(0, f"{text} https://t.co/{n}")
    assert story.replay(once=True).items == []


def test_a_lone_report_waits_for_digests_and_not_for_minutes():
    for step in (10, 60):
        story = Story(digest_every=step * 60)
        story.say(0, "Police say residents are trapped and injured as flooding destroys homes near Fernby")
        story.chatter(0, 5 * step, 20)
        [item] = story.replay().items
        assert minute(item) == 3 * step


def test_an_officials_warning_does_not_wait_and_comes_first():
    story = Story()
    story.say(2.5, "Evacuation order for Oakdale. Leave now.", "county")
    story.report(5, FIRE, 5)
    story.say(9.5, "Highway 9 is closed", "county")
    story.say(9.6, "Thank you all so much, we love our amazing volunteers", "county")
    order, closure, fire = story.replay().items
    assert [minute(item) for item in story.items] == [3, 10, 10]
    assert "county (official)" in order.text
    assert "Highway 9" in closure.text
    assert "chemical plant" in fire.text


def test_a_state_is_followed_as_it_comes_back_and_reminders_are_not_told():
    story = Story()
    closed, reopened = "Highway 9 is closed due to flooding", "Highway 9 has reopened"
    notices = [story.say(0, closed, "county")]
    story.say(30, "Reminder: Highway 9 remains closed for the time being.", "county")
    notices.append(story.say(60, reopened, "county"))
    story.repost(70, notices[0])
    story.report(80, closed, 3)
    notices.append(story.say(120, closed, "county"))
    story.replay()
    assert [item.post_id for item in story.items] == [post.id for post in notices]
    assert story.kinds == ["claim", "update", "update"]
    assert len({item.claim for item in story.items}) == 1
    assert [story.claim_of(post).status for post in notices] == ["superseded", "superseded", "reported"]


def test_the_public_cannot_lift_an_officials_order():
    story = Story()
    order = story.say(0, "Evacuation order issued for Oakdale", "county")
    story.report(30, "evacuation order for Oakdale has been lifted", 5)
    story.chatter(30, 90, 10)
    assert story.replay().kinds == ["claim"]
    assert story.claim_of(order).status == "reported"


def test_a_rising_toll_is_an_update_and_a_stray_or_recycled_one_changes_nothing():
    story = Story()
    first = story.report(0, "3 people dead in Oakdale floods")
    story.say(15, "70 people dead in Oakdale floods")
    latest = story.report(30, "8 people dead in Oakdale floods")
    story.report(60, "3 people dead in Oakdale floods", 6)
    story.chatter(0, 120, 20)
    claim, update = story.replay().items
    assert (update.kind, update.claim) == ("update", claim.claim)
    assert "8 people dead" in update.text
    assert (story.claim_of(first[0]).status, story.claim_of(first[0]).dispute) == ("superseded", 0)
    assert story.claim_of(latest[0]) == story.ranked[0].claim


@pytest.mark.parametrize(
    "retraction",
    [
        "Correction: 3 people dead in Oakdale floods, not 12",
        "Three people died in the Oakdale floods. The earlier figure of 12 was incorrect.",
        "We said 12 people had died in the Oakdale floods. The correct number is 3.",
    ],
)
def test_a_withdrawn_figure_is_superseded_while_more_people_repeat_it(retraction):
    story = Story()
    wrong = story.report(0, "12 people dead in Oakdale floods")
    right = story.say(30, retraction, "county")
    story.report(40, "12 people dead in Oakdale floods", 6)
    claim, correction = story.replay().items
    assert (correction.kind, correction.claim, correction.post_id) == ("correction", claim.claim, right.id)
    assert story.claim_of(wrong[0]).status == "superseded"
    assert story.claim_of(wrong[0]).credibility < 0.2


def test_an_open_conflict_is_disputed_and_each_side_names_the_other():
    story = Story()
    high, low = story.report(0, "12 people dead in Oakdale floods"), story.report(30, "5 people dead in Oakdale floods")
    story.replay()
    one, other = story.claim_of(high[0]), story.claim_of(low[0])
    assert one.status == other.status == "disputed"
    assert (one.rival, other.rival) == (other.id, one.id)
    assert story.kinds == ["claim", "correction"]


@pytest.mark.parametrize(
    "denial",
    [
        "Ferris Dam has not collapsed",
        "Ferris Dam hasn't collapsed. Engineers are on site.",
        "Reports that Ferris Dam has collapsed are false",
        "It is not true that Ferris Dam collapsed",
        "There is no collapse at Ferris Dam",
        "There is no truth to the rumour that Ferris Dam has collapsed",
        "There has been no breach or collapse at Ferris Dam",
        "Ferris Dam is intact. Ignore rumours of a collapse.",
        "Posts say that Ferris Dam has collapsed. This is not true.",
        "Please stop sharing the Ferris Dam collapse story. It is a hoax.",
    ],
)
def test_a_denied_rumour_is_corrected_once_and_ahead_of_news(denial):
    story = Story()
    rumour = story.report(0, DAM)
    story.report(25, FIRE)
    denied = story.say(29.5, denial, "county")
    story.report(40, DAM, 6)
    claim, correction, news = story.replay().items
    assert (correction.kind, correction.claim, correction.post_id) == ("correction", claim.claim, denied.id)
    assert correction.at == news.at
    assert story.claim_of(rumour[0]).status == "superseded"


def test_a_denial_corrects_an_item_whose_posts_left_the_window_long_ago():
    story = Story(window=1800)
    story.report(0, DAM)
    story.chatter(10, 200, 700)
    story.report(210, "Ferris Dam has not collapsed")
    assert story.replay().kinds == ["claim", "correction"]


def test_an_official_who_reverses_a_denial_is_heard():
    story = Story()
    for n, text in enumerate([DAM, "Ferris Dam has not collapsed", DAM]):
        story.say(30 * n, f"{text}. Avoid the valley.", "county")
    assert [item.post_id for item in story.replay().items] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "other",
    [
        "Ferris Dam has collapsed, but no injuries",
        "Do not go near Ferris Dam",
        "The Ferris Dam collapse is not a hoax",
        "A photo said to show the collapsed Ferris Dam is fake",
        "Beware of fake fundraisers for victims of the Ferris Dam collapse",
        "Hollow Dam has not collapsed",
        "The cause of the Ferris Dam collapse is not yet known",
    ],
)
def test_a_negation_of_something_else_corrects_nothing(other):
    story = Story()
    rumour = story.report(0, DAM)
    story.say(20, other, "county")
    assert "correction" not in story.replay().kinds
    assert story.claim_of(rumour[0]).status == "widely reported"


def test_one_stray_denial_corrects_nothing():
    story = Story()
    story.report(0, DAM, 5)
    story.say(20, "Ferris Dam has not collapsed")
    story.chatter(20, 80, 10)
    assert story.replay().kinds == ["claim"]


def test_no_injuries_never_supports_injuries():
    story = Story()
    hurt = story.say(0, "Injuries at the Hilltop school")
    unhurt = story.report(1, "no injuries at the Hilltop school", 5)
    claim = story.replay(once=True).claim_of(hurt)
    assert (claim.witnesses, claim.status) == (1, "superseded")
    assert story.claim_of(unhurt[0]).witnesses == 5


def test_hedges_questions_and_challenges_are_weaker_evidence_than_assertions():
    def credibility(fact, replies=("so sad",) * 4):
        story = Story()
        post, other = story.report(0, fact)[0], story.report(0, "landslide buries Larkhill farmhouses")[0]
        for text in replies:
            story.say(2, f"@{post.source} {text}", reply_to=post.id)
            story.say(2, f"@{other.source} oh dear", reply_to=other.id)
        return story.replay(once=True).claim_of(post).credibility

    plain = credibility(FIRE)
    assert plain > credibility(f"possibly {FIRE}") > credibility(f"{FIRE}?")
    assert plain > credibility(FIRE, ["source please"] * 4) > credibility(FIRE, ["this is fake"] * 4)


def test_an_old_headline_is_not_news_when_it_comes_round_again():
    story = Story()
    headlines = [post.text for post in story.report(0, FIRE)]
    story.posts = [post._replace(source="desk", source_id="desk") for post in story.posts]  # one source: never told
    story.chatter(10, 20, 600)
    for headline in headlines:
        story.say(30 * 24 * 60, headline)
    assert not [item for item in story.replay().items if minute(item) > 24 * 60]


def test_explain_and_the_past_ranking_show_how_a_rumour_fell():
    story = Story()
    rumour = story.report(0, DAM)
    story.repost(2, rumour[0])
    denial = story.say(25, "Ferris Dam has not collapsed", "county")
    claim = story.replay().claim_of(rumour[0])
    why = explain(story.db, story.event, Settings(), claim.id)
    assert (why.earliest.id, why.rival.post.id) == (rumour[0].id, denial.id)
    assert [post.id for post in why.witnesses] == [post.id for post in rumour]
    assert [entry.status for entry in why.moves] == ["widely reported", "superseded"]
    assert any("reposts (1)" in reason for reason in why.reasons)
    at, [then] = as_it_stood(story.db, story.event, START + 15 * 60)
    assert (at, then.claim.id, then.claim.status) == (START + 600, claim.id, "widely reported")


def test_denials_in_different_words_add_up_but_one_account_counts_once():
    denials = ["Council denies Ferris Dam has collapsed", "Ferris Dam has not failed, water authority engineers say"]
    for sources, kinds in ((["gazette", "radio"], ["claim", "correction"]), (["radio", "radio"], ["claim"])):
        story = Story()
        story.report(0, DAM)
        for text, source in zip(denials, sources, strict=True):
            story.say(20, text, source, newsroom=True)
        assert story.replay().kinds == kinds


@pytest.mark.parametrize(
    "notices",
    [
        ["Residents of Oakdale must leave by 9 pm", "Residents of Oakdale must leave by 5 pm"],
        ["Homes on the north bank must evacuate", "Homes on the south bank must evacuate"],
        ["evacuation order issued for oakdale, use the ferry", "evacuation order issued for fernby, use the ferry"],
        ["Evacuation order issued for Oakdale.", "Evacuation order for Oakdale remains in effect. Get to a roof."],
        ["Leave Fernby now!", "Fernby residents may return home now.", "Leave Fernby now!"],
        ["Oakdale tap water is safe to drink.", "Fernby tap water is not safe to drink."],
        ["Oakdale flood: 6 people dead, avoid the area", "Fernby flood: 2 people dead, avoid the area"],
    ],
)
def test_each_changed_notice_is_told_at_once_and_corrects_nothing(notices):
    story = Story()
    posts = [story.say(2 + 30 * n, text, "county") for n, text in enumerate(notices)]
    story.say(100, notices[-1], "county")
    told = [(item.post_id, item.at) for item in story.replay().items]
    assert told == [(post.id, post.at + 60) for post in posts]
    assert "correction" not in story.kinds


@pytest.mark.parametrize(
    "notices",
    [
        ["Evacuation order issued for Oakdale and Fernby.", "Evacuation order for Oakdale has been lifted."],
        ["Highway 9 is closed at Oakdale.", "Highway 9 is closed at Fernby.", "Highway 9 has reopened at Oakdale."],
    ],
)
def test_one_places_all_clear_does_not_end_anothers_notice(notices):
    story = Story()
    posts = [story.say(30 * n, text, "county") for n, text in enumerate(notices)]
    assert story.replay().claim_of(posts[-2]).status == "reported"


def test_a_lower_bound_does_not_dispute_a_higher_toll():
    story = Story()
    story.report(0, "200 people injured in Fernby explosion")
    story.report(30, "more than 100 injured in Fernby explosion")
    assert story.replay().kinds == ["claim"]


def test_two_tolls_that_start_together_and_both_go_on_are_disputed():
    story = Story()
    low, high = story.report(0, "7 dead in Fernby derailment"), story.report(2, "12 dead in Fernby derailment")
    story.report(15, "7 dead in Fernby derailment")
    assert story.replay().claim_of(low[0]).status == story.claim_of(high[0]).status == "disputed"


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("Oakdale tap water is safe", "Oakdale tap water is contaminated"),
        ("Hilltop shelter is open for evacuees", "Hilltop shelter is full of evacuees"),
    ],
)
def test_opposites_are_no_support_and_are_told(first, then):
    story = Story()
    earlier, later = story.report(0, first), story.report(30, then)
    assert story.replay().claim_of(earlier[0]).witnesses == story.claim_of(later[0]).witnesses == 4
    assert len(story.told(then)) == 1


def test_what_was_told_long_ago_crowds_out_no_news():
    story = Story(window=1800)
    for n in range(40):
        story.say(n, f"Evacuation order issued for Zone {n + 1}", "county")
    story.chatter(50, 200, 600)
    fire = story.report(200, FIRE)
    assert story.replay().told("chemical plant")
    assert story.ranked[0].claim == story.claim_of(fire[0])
    assert not any(shown.current for shown in story.ranked if "Zone" in shown.post.text)


def test_a_news_sources_report_of_an_order_does_not_wait_for_a_second():
    story = Story()
    story.say(0, "Mandatory evacuation order issued for Fernby as wildfire nears", "gazette", newsroom=True)
    story.chatter(0, 60, 12)
    assert [minute(item) for item in story.replay().items] == [10]


def test_a_stretch_of_highway_is_followed_in_a_road_agencys_shorthand():
    story = Story()
    story.say(0, "Hwy9 CLOSED btwn 30kms south of Oakdale and Hwy12", "county")
    story.say(60, "Hwy9 btwn approx. 30kms south of Oakdale and Hwy12, has been reopened", "county")
    assert story.replay().kinds == ["claim", "update"]


def test_a_challenged_claim_must_pass_the_same_tests_of_news_as_any_other():
    def told(fact):
        story = Story()
        post, other = story.report(0, fact, 12, newsroom=True)[0], story.report(0, FIRE)[0]
        story.say(4, f"@{post.source} source please", reply_to=post.id)
        for _ in range(30):
            story.say(4, f"@{other.source} oh dear", reply_to=other.id)
        claim = story.replay().claim_of(post)
        assert claim.doubt < -DOUBTED and claim.credibility >= BEYOND_DOUBT
        return bool(story.told(fact))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(news, "PLAIN", 1.1)  # no post is a plain enough report
        assert not told("landslide buries Larkhill farmhouses")
    assert told("landslide buries Larkhill farmhouses")

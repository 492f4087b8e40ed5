"""Which posts make a claim, and how many independent sources it has."""

import random
from dataclasses import replace

import numpy as np
import pytest
from conftest import START
from scipy import sparse
from stories import Story

from bot.claims import linkage
from bot.claims.vectors import unit
from bot.engine import Engine
from bot.review import verdicts
from bot.settings import Settings
from store import claims, posts

FIRE = "chemical plant on fire beside Fernby harbour"
SLIDE = "landslide buries farmhouses above Larkhill village"


def test_reports_of_one_fact_are_one_claim_and_feeling_ranks_below():
    story = Story()
    fire, slide = story.report(0, FIRE, 5), story.report(1, SLIDE, 3)
    story.chatter(0, 5, 30)
    first, second, *rest = story.replay(once=True).ranked
    assert story.members(first.claim) == [post.id for post in fire]
    assert story.members(second.claim) == [post.id for post in slide]
    assert (first.claim.witnesses, first.claim.status) == (5, "widely reported")
    assert first.claim.credibility > second.claim.credibility > 0.5
    assert all(shown.claim.neutral < 0.5 for shown in rest)


@pytest.mark.parametrize("jaccard", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_clustering_finds_planted_groups_among_common_words(seed, jaccard):
    rng, groups, size = np.random.default_rng(seed), 150, 12
    planted = rng.permutation(np.repeat(np.arange(groups), size))
    rows = np.zeros((len(planted), 10 * groups + 20), np.float32)
    for row, group in zip(rows, planted, strict=True):
        row[10 * group + rng.choice(10, 8, replace=False)] = 1
        row[-1 - rng.choice(20, 2)] = 1
    vectors = sparse.csr_array(rows)
    found, _ = linkage.cluster(vectors if jaccard else unit(vectors), jaccard=jaccard)
    assert len(set(zip(planted, found, strict=True))) == len(set(found)) == groups


def test_the_pairs_compared_grow_with_the_texts_and_not_with_their_square():
    vectors = unit(sparse.csr_array(np.random.default_rng(0).random((3000, 12), np.float32)))
    left, _ = linkage.neighbours(vectors, vectors, np.ones(3000), 0.1)
    assert 0 < len(left) <= 3000 * (linkage.NEIGHBOURS + 1)


def test_a_claim_keeps_its_id_as_posts_arrive_and_expire():
    story = Story(window=1800)
    story.chatter(-5, 0, 5)
    first = story.report(0, FIRE, 3)[0]
    [told] = story.replay().items
    story.chatter(10, 300, 900)
    late = story.say(300, f"Crews still working as {FIRE} overnight")
    assert story.replay().claim_of(late).id == story.claim_of(first).id == told.claim
    assert story.claim_of(first).witnesses >= 3
    assert len(story.items) == 1


@pytest.mark.parametrize(
    "echo",
    [
        lambda story, post, n: story.repost(1, post),
        lambda story, post, n: story.say(1, f"RT @{post.source}: {post.text}", original_source=post.source),
        lambda story, post, n: story.say(1, f"{post.text.upper()}!! https://t.co/{n}"),
        lambda story, post, n: story.say(1, post.text.replace("beside", f"word{n}")),
        lambda story, post, n: story.report(1, FIRE, 1 + n % 5, link=f"http://www.news.test/fire?utm_id={n}"),
        lambda story, post, n: story.report(1, f"{FIRE} via @{post.source}", 1 + n % 5),
        lambda story, post, n: story.say(1, f"{FIRE} {n} {n + 100} {n + 200}", post.source),
    ],
    ids=["repost", "typed repost", "paste", "rewording", "one article", "one broadcaster", "one account"],
)
def test_echoes_are_one_source(echo):
    story = Story()
    post = story.say(0, f"Huge {FIRE}, workers trapped", "radio", link="https://news.test/fire")
    for n in range(20):
        echo(story, post, n)
    assert story.replay(once=True).claim_of(post).witnesses == 1


@pytest.mark.parametrize("new", [True, False], ids=["new accounts", "pasted by old ones"])
def test_a_swarm_is_not_told(new):
    story, rng = Story(), random.Random(1)
    story.report(0, FIRE, 5)
    story.chatter(0, 60, 100)
    words = "residents crews tonight north south downtown families schools hospital roads warning officials".split()
    for n in range(300):
        text = f"Police confirm 9 dead as toxic spill leaves reservoir poisoned {' '.join(rng.sample(words, 4 * new))}"
        post = story.say(5 + n / 10, text, joined=START - 3600 if new else 0)
    story.replay()
    assert story.claim_of(post).witnesses <= 1
    assert story.told("chemical plant")
    assert not story.told("poisoned")


def test_the_same_facts_in_another_order_are_not_copies():
    story = Story()
    post = story.say(0, "3 people killed in factory explosion in Fernby, police say")
    story.say(1, "Fernby factory explosion leaves 3 dead")
    story.say(2, "Officials confirm three dead after blast at Fernby factory")
    assert story.replay().claim_of(post).witnesses == 3


def test_only_the_platform_can_vouch_for_an_officials_words():
    story = Story()
    story.say(0, "RT @county: Evacuation order for Oakdale, leave now", original_source="county")
    assert not story.replay().told("(official)")


def test_two_towns_notices_stay_apart():
    story = Story()
    notices = [
        story.say(n, f"{kind} for {town}. Residents should follow the instructions of emergency crews.", "county")
        for n, (kind, town) in enumerate(
            (kind, town)
            for kind in ("Evacuation order issued", "Tornado watch in effect")
            for town in ("Oakdale", "Fernby", "North Larkhill", "South Larkhill")
        )
    ]
    story.replay()
    assert len({story.claim_of(post).id for post in notices}) == len(notices)
    assert sorted(item.post_id for item in story.items) == [post.id for post in notices]
    assert set(story.kinds) == {"claim"}


def test_two_towns_tolls_are_no_rivals():
    story = Story()
    one, other = story.report(0, "3 people dead in Oakdale floods"), story.report(20, "8 people dead in Fernby floods")
    story.replay()
    assert story.claim_of(one[0]).status == story.claim_of(other[0]).status == "widely reported"
    assert story.kinds == ["claim", "claim"]


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"since": START + 600}, "landslide"),
        ({"exclude": ("Harbour",)}, "landslide"),
        ({"mute": ("user1", "user2", "user3", "user4")}, "landslide"),
        ({"places": ("Fernby",)}, "chemical plant"),
    ],
)
def test_settings_narrow_an_event(settings, kept):
    story = Story(**settings)
    story.report(0, FIRE)
    story.report(20, SLIDE)
    assert story.replay().told(kept) == story.items != []


@pytest.mark.parametrize(
    ("reports", "feelings"),
    [
        (
            ["Sismo deja muertos y heridos en Puerto Claro", "Puerto Claro: autoridades confirman muertos y heridos"],
            ["Qué miedo, Dios nos bendiga!!", "Gracias a todos, mucha fuerza y amor"],
        ),
        (
            ["Gumuho ang tulay sa Bayang Luntian, marami ang sugatan", "Tulay sa Bayang Luntian gumuho, ayon sa pulis"],
            ["Grabe nakakatakot, ingat kayo", "Salamat po, sana ligtas ang lahat"],
        ),
        (
            ["緑川が氾濫し、青葉町で住宅が浸水しています", "青葉町で緑川が氾濫、住宅の浸水被害と消防が発表"],
            ["怖い、本当に不安で眠れない", "みんなの無事を祈っています、ありがとう"],
        ),
        (
            ["สะพานบ้านเขียวถล่ม มีผู้บาดเจ็บหลายราย", "ตำรวจยืนยันสะพานบ้านเขียวถล่ม พบผู้บาดเจ็บ"],
            ["กลัวมากเลย นอนไม่หลับ", "เป็นกำลังใจให้ทุกคนนะคะ"],
        ),
    ],
    ids=["Spanish", "Tagalog", "Japanese", "Thai"],
)
def test_other_languages_are_clustered_and_their_mood_is_read(reports, feelings):
    story = Story()
    reported, felt = ([story.say(0, text) for text in texts] for texts in (reports, feelings))
    top = story.replay(once=True).ranked[0].claim
    assert story.members(top) == [post.id for post in reported]
    assert top.aside == ""
    assert all(story.claim_of(post).neutral < 0.5 for post in felt)


def tick_again(story, **fields):
    """More posts arrive, and the analysis goes on."""
    posts.add(story.db, story.event.id, story.posts)
    return Engine(story.event.id, replace(Settings(**story.settings), **fields)).tick(story.db, story.posts[-1].at + 1)


def reliability(story, post):
    return next(s.reliability for s in claims.sources(story.db, story.event.id, None) if s.id == post.source_id)


def test_a_rejected_claim_is_corrected_once_and_costs_its_sources():
    story = Story()
    fire, slide = story.report(0, FIRE), story.report(0, SLIDE)
    verdicts.give(story.replay().db, story.event, "reject", [story.claim_of(fire[0]).id])
    assert reliability(story, fire[0]) < reliability(story, slide[0])
    late = story.report(30, FIRE, 6)[-1]
    [correction] = tick_again(story)
    assert (correction.kind, correction.claim) == ("correction", story.told("chemical")[0].claim)
    assert (story.claim_of(late).status, story.claim_of(late).credibility) == ("rejected", 0)
    assert tick_again(story) == []
    verdicts.undo(story.db, story.event, correction.claim)
    assert story.claim_of(fire[0]).status == "widely reported"


def test_a_confirmed_claim_is_told_and_withstands_denials():
    story = Story()
    post = story.say(0, "Ferris Dam has collapsed")
    assert not story.replay().items
    verdicts.give(story.db, story.event, "confirm", [story.claim_of(post).id])
    story.report(10, "Ferris Dam has not collapsed")
    [item] = tick_again(story)
    assert item.text.startswith("Confirmed")
    assert story.claim_of(post).credibility == 1


def test_merges_and_splits_hold_in_later_ticks():
    story = Story()
    fire, slide = story.report(0, FIRE), story.report(0, SLIDE)
    stranger = story.say(1, f"{FIRE} cancels regatta and sailing club dinner")
    story.replay()
    assert story.claim_of(stranger) == story.claim_of(fire[0])
    verdicts.split(story.db, story.event, story.claim_of(fire[0]).id, [stranger.id])
    old_ids = [story.claim_of(reports[0]).id for reports in (fire, slide)]
    verdicts.give(story.db, story.event, "merge", old_ids)
    like_stranger = story.say(20, "Regatta and sailing club dinner off after Fernby harbour fire")
    late = story.say(21, f"{SLIDE}, neighbours digging through mud")
    tick_again(story)
    merged = story.claim_of(fire[0])
    assert story.claim_of(slide[0]) == story.claim_of(late) == merged
    assert {claims.get(story.db, story.event.id, old).claim.id for old in old_ids} == {merged.id}
    assert story.claim_of(like_stranger) == story.claim_of(stranger) != merged

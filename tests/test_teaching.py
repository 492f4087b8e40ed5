"""Labelling and training."""

import os
import subprocess

import numpy as np
import pytest
from conftest import COMMAND, START
from insights import ROOF, analyse, get, intents, run
from stories import FEELINGS, FRAMES, Story

from bot.engine import Engine
from bot.settings import Settings
from bot.text.features import features
from bot.text.linear import Recipe, fit, pack, unpack
from bot.text.tokens import tokenise
from store import claims
from store.errors import CalmwireError

TOWNS = "Oakdale Fernby Larkhill Ashby Dunmore Eastwick Fairlea Glenrock Hollin Ivybank Juniper Kelso".split()
UNSEEN = "Code purple at Marlow"


def taught_story(yes, no):
    """Local words that no shipped model knows, labelled in twelve towns."""
    story, given = Story(), []
    for n, town in enumerate(TOWNS):
        given += [story.say(n, f"Code purple at {town}").id, yes, story.say(n, f"Bins go out today in {town}").id, no]
    story.say(20, UNSEEN)
    story.chatter(0, 20, 10)
    analyse(story)
    run("label", *given)
    return story


def outcomes():
    return {each["model"]: each for each in get("train")}


def test_the_fit_is_the_penalised_optimum_and_survives_storage():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(TOWNS, 4)) for _ in range(200)]
    truth, seen = np.array(["Ashby" in text for text in texts]), features(tokenise(texts))
    model = unpack(pack({"m": fit(seen, truth, Recipe(4, balance=0))}))["m"]
    log_odds = model.log_odds(seen)
    assert ((log_odds > 0) == truth).mean() > 0.95
    assert abs((1 / (1 + np.exp(-log_odds)) - truth).mean()) < 0.005  # as the intercept is free
    assert [model.log_odds(seen[[n]])[0] for n in range(5)] == log_odds[:5].tolist()


def test_training_learns_a_local_call_for_this_event_only_and_can_be_reset():
    story = taught_story("request", "announcement")
    assert intents()[UNSEEN] != "request"
    result = outcomes()
    assert result["request"]["kept"] and result["request"]["f1_after"] > result["request"]["f1_before"]
    assert not result["question"]["kept"] and "needs 10 labels" in result["question"]["reason"]
    assert intents()[UNSEEN] == "request"
    assert UNSEEN in run("requests", "--all")
    analyse(story, "another")
    assert intents()[UNSEEN] != "request"
    run("train", "--reset", "--event", "story")
    assert get("posts", "--search", "Marlow", "--event", "story")[0]["intent"] != "request"
    assert UNSEEN in run("requests", "--all", "--event", "story")  # only a person takes a call off the queue


def test_a_running_engine_takes_up_a_new_mood_model_as_a_restarted_one_does():
    story = taught_story("neutral", "moody")

    def neutral(engine):
        engine.tick(story.db, START + 3600, quiet=True)
        return {shown.post.words: shown.claim.neutral for shown in claims.ranked(story.db, story.event.id, None)}

    running = Engine(story.event.id, Settings())
    before = neutral(running)
    assert outcomes()["neutral"]["kept"]
    assert before != neutral(running) == neutral(Engine(story.event.id, Settings()))
    assert all(chance > 0.5 for words, chance in neutral(running).items() if "purple" in words)


def test_labels_given_backwards_are_not_learned():
    story, given = Story(), []
    for n, town in enumerate(TOWNS * 3):
        report = FRAMES[n % 12].format(f"{n} dead and homes destroyed in {town} flood")
        given += [story.say(n, report).id, "moody", story.say(n, f"{FEELINGS[n % 5]} {town}").id, "neutral"]
    analyse(story, once=True)
    before = get("claims", "--all")
    run("label", *given)
    assert "plain case" in outcomes()["neutral"]["reason"]
    assert get("claims", "--all") == before


def test_a_model_that_is_worse_on_unseen_labels_is_not_kept():
    story, given = Story(), []
    for n, town in enumerate(TOWNS):
        # The only thing to learn from one town's labels is wrong for the next.
        given += [story.say(n, f"Please send food to {town}").id, "request" if n % 3 == 0 else "announcement"]
    analyse(story, once=True)
    run("label", *given)
    result = outcomes()["request"]
    assert result["f1_after"] < result["f1_before"] and not result["kept"]
    assert not story.db.execute("select * from models").fetchall()


def test_a_label_overrules_the_model_at_once_and_can_be_taken_back():
    story = Story()
    call, missed = story.say(0, ROOF), story.say(1, "Code purple at Marlow")
    analyse(story)
    run("label", call.id, "announcement", missed.id, "REQUEST")
    assert [entry["post_id"] for entry in get("requests")] == [missed.id]
    assert list(intents().values()) == ["announcement", "request"]
    run("label", call.id, "none", missed.id, "none")
    assert [entry["post_id"] for entry in get("requests")] == [call.id]
    for words, message in {
        (call.id,): "Give a label after",
        (call.id, "urgent"): "no label 'urgent'",
        (missed.id, "request", "99", "request"): "no post 99",
        (call.id, "request", "--clue", "boat"): "does not say 'boat'",
    }.items():
        with pytest.raises(CalmwireError, match=message):
            run("label", *words)
    with pytest.raises(CalmwireError, match="no labels yet"):
        run("train")


def test_the_most_doubtful_come_first_and_are_not_offered_twice():
    story = Story()
    story.report(0, "12 dead and homes destroyed in Oakdale flood")
    story.chatter(0, 5, 5)
    doubtful = story.say(6, "The river is over the road by our house")
    analyse(story)
    offered = get("label", "--for", "mood")
    doubts = [abs(each["chance"] - 0.5) for each in offered]
    assert offered[0]["id"] == doubtful.id and doubts == pytest.approx(sorted(doubts), abs=0.011)
    run("label", doubtful.id, "neutral")
    assert get("label", "--for", "mood") == offered[1:]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_labelling_at_a_terminal():
    story = Story()
    story.say(0, "Code purple at Marlow")
    story.say(1, "Code purple at Kelso")
    analyse(story)
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"z\nr no such words\nr code purple\nx\n")
    assert (
        subprocess.run([*COMMAND, "label"], stdin=terminal, stdout=terminal, stderr=terminal, timeout=60).returncode
        == 0
    )
    os.close(keyboard)
    os.close(terminal)
    assert story.db.execute("select label, clue_start, clue_end from labels").fetchall() == [("request", 0, 11)]

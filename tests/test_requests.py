"""Intent, the queue of calls for help, and figurative posts."""

import random
from pathlib import Path

import pytest
from conftest import archive, tweet
from daemons import Daemon
from insights import ROOF, analyse, get, intents, run
from stories import FRAMES, Story

from bot.claims import window
from bot.text import tokens
from bot.text.phrases import Phrases
from bot.text.tokens import tokenise
from store.errors import CalmwireError

INTENTS = {
    "request": [
        ROOF,
        "My aunt is stuck in her flat on Quay Road, water rising and she can't walk",
        "Has anyone seen my brother Tom? Last seen near the old mill",
        "The rest centre urgently needs blankets and nappies",
        "Dad's oxygen runs out in 2 hours and the power is off. 9 Kiln Road",
        "We need to be evacuated, 12 Elm Street",
        "Three kids and me in the attic at 77 Palm Road, nobody is answering",
        "MISSING: Sarah Jones, 14, last seen at Riverside Park. Call 555-0101",
        "We are hiding in the library closet, send police",
        "Volunteers needed to fill sandbags, please bring shovels",
        "Necesitamos ayuda, estamos atrapados en el techo",
        "ช่วยด้วย น้ำท่วมบ้าน ติดอยู่บนหลังคา",
        "ต้องการอาหารและน้ำดื่มด่วน ที่หมู่บ้านสุขใจ",
    ],
    "question": ["Is the bridge open?", "anyone know if the shelter takes dogs", "ถนนสุขุมวิทน้ำท่วมไหมครับ"],
    "sentiment": [
        "An act of war. We need to blood well wake up, idiots",
        "God help us all, this is a nightmare",
        "Praying for you, please help them Lord",
        "เบื่อมาก แย่ที่สุด",
    ],
    "announcement": [
        "Three people trapped in collapsed building, firefighters say",
        "60 people are still missing after the explosion",
        "If you need rescue call 911",
        "Residents need to evacuate immediately, water is rising on Elm Street",
        "Shelter open at 12 Elm Street, food and water available",
        "Please avoid Mill Road, bridge collapsed, people trapped",
        "Residents should seek shelter and please evacuate low ground immediately",
        "เกิดเหตุไฟไหม้โรงงานที่สมุทรปราการ",
    ],
}
EMAILS = "Back at my desk and flooded with emails"


def queue(*options):
    return {entry["post_id"]: entry for entry in get("requests", *options)}


def test_every_stored_post_has_an_intent_even_before_analysis():
    expected = {text: intent for intent, texts in INTENTS.items() for text in texts}
    run("import", archive(Path("a.jsonl"), [tweet(n, text, n) for n, text in enumerate(expected, 1)]))
    assert intents() == expected
    assert [post["text"] for post in get("posts", "--intent", "question", "--top", 2)] == INTENTS["question"][1:]


@pytest.mark.parametrize("seed", range(3))
def test_phrases_are_found_where_a_plain_search_finds_them(seed):
    rng, words = random.Random(seed), "ash boat cart dam".split()
    lists = {str(n): [" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(2)] for n in range(8)}
    texts = [" ".join(rng.choices(words, k=rng.randint(0, 6))) for _ in range(60)]
    expected = [[any(f" {each} " in f" {text} " for each in group) for group in lists.values()] for text in texts]
    assert Phrases(lists).flags(tokenise(texts)).tolist() == expected


def test_a_number_in_a_phrase_is_exact_unless_it_is_zero():
    phrases = Phrases({"any": ["highway 0"], "one": ["highway 35 closed"], "none": ["", "  "]})
    assert phrases.flags(tokenise(["Highway 35 closed", "highway 63 closed"])).tolist() == [[1, 1, 0], [1, 0, 0]]


def test_a_false_friend_cancels_no_longer_phrase():
    phrases = Phrases({"short": ["need"], "long": ["need to leave"], "ignore": ["need to"]})
    found = phrases.flags(tokenise(["need to think", "need to leave", "need food"]))
    assert found[:, :2].tolist() == [[0, 0], [0, 1], [1, 0]]


def test_the_tokeniser_remembers_no_links_or_mentions_and_only_so_many_words(monkeypatch):
    monkeypatch.setattr(tokens, "CHUNKS_KEPT", 20)
    monkeypatch.setattr(tokens, "CHUNKS_PER_TEXT", 10)
    for n in range(100):
        found = tokenise([f"flood, word{n} @user_{n} https://t.co/{n}"])
        assert found.all[-2:].tobytes() == tokenise(["@user,https://t.co"]).all[::2].tobytes()
        assert len(tokens._chunks) <= 23 and not {f"@user_{n}", f"https://t.co/{n}"} & set(tokens._chunks)


@pytest.mark.parametrize("chosen", [{}, {"once": True}, {"method": "voting"}, {"method": "msem", "paper": True}])
def test_a_call_is_queued_once_and_never_told_however_widely_it_spreads(chosen):
    story = Story()
    calls = [story.say(n, frame.format(ROOF), newsroom=True) for n, frame in enumerate(FRAMES[2:4])]
    story.repost(3, calls[0])
    story.report(4, "chemical plant on fire beside Fernby harbour", 5)
    notice = story.say(5, "Volunteers urgently needed to fill sandbags. Evacuation order for Elm Street.", "county")
    told = {item.post_id for item in analyse(story, **chosen)}
    [entry] = get("requests")
    assert (entry["intent"], entry["state"], len(entry["post_ids"])) == ("request", "open", 3)
    assert notice.id in told and len(told) == 2 and not told & set(entry["post_ids"])
    assert "never published" in run("explain", entry["id"])


def test_two_families_in_the_same_words_are_two_entries_and_marks_outlast_a_replay():
    story = Story()
    elm, oak = story.say(0, ROOF), story.say(1, ROOF.replace("12 Elm", "40 Oak"))
    question = story.say(2, "Does anyone know where to get sandbags?")
    analyse(story)
    assert list(queue())[-1] == question.id
    run("requests", "--handle", queue()[elm.id]["id"], "--dismiss", queue()[question.id]["id"])
    story.chatter(-30, -20, 5)  # which gives every claim another id
    story.repost(40, elm)
    story.say(41, ROOF)
    analyse(story)
    assert [list(queue("--state", state)) for state in ("open", "handled", "dismissed")] == [
        [oak.id],
        [elm.id],
        [question.id],
    ]
    assert len(queue("--all")) == 3
    run("requests", "--reopen", queue("--state", "handled")[elm.id]["id"])
    assert set(queue()) == {elm.id, oak.id}


@pytest.mark.parametrize(("words", "source"), [("Please help, we are trapped", "another"), (ROOF, "caller")])
def test_a_new_call_reopens_a_handled_entry(words, source):
    story = Story()
    first = story.say(0, words, "caller")
    analyse(story)
    run("requests", "--handle", queue()[first.id]["id"])
    again = story.say(30, words, source)
    analyse(story)
    assert list(queue()) == [again.id]


def test_danger_to_life_comes_before_supplies():
    story = Story()
    towels = story.say(1, "The rest centre needs cots and towels")
    attic = story.say(0, "Three kids and me in the attic at 77 Palm Road, nobody is answering")
    analyse(story)
    assert list(queue()) == [attic.id, towels.id]


def test_a_wrong_id_marks_nothing():
    story = Story()
    call = story.say(0, ROOF)
    story.report(1, "landslide buries farmhouses above Larkhill village")
    analyse(story)
    with pytest.raises(CalmwireError, match="not in the queue"):
        run("requests", "--handle", queue()[call.id]["id"], "--handle", get("claims")[0]["id"])
    assert list(queue()) == [call.id]


def test_a_call_outlasts_the_window_and_a_late_repost_is_no_second_entry(monkeypatch):
    monkeypatch.setattr(window, "MIN_POSTS", 5)
    story = Story(window=1800)
    call = story.say(0, ROOF)
    story.chatter(1, 200, 30)
    story.repost(201, call)
    analyse(story)
    [entry] = get("requests")
    assert (entry["post_id"], len(entry["post_ids"])) == (call.id, 2)


def test_the_daemon_keeps_the_queue_and_an_erased_call_leaves_it(x):
    daemon = Daemon(x).round()
    x.add(f"{ROOF} [red]\x1b[2J #flood", "caller", age=0)
    daemon.digest()
    assert "12 Elm Street with two kids [red][2J" in run("requests")
    run("label", get("requests")[0]["post_id"], "request", "--clue", "12 Elm Street")
    run("erase", "--account", "caller", "--event", "flood", "--yes")
    assert get("requests") == []
    assert not any(b"Elm Street" in path.read_bytes() for path in Path().glob("calmwire.db*"))


def test_a_figurative_post_is_set_aside_with_its_reason_and_can_be_restored():
    story = Story(keywords=("flood", "#Millbrook"))
    emails = story.say(0, EMAILS)
    copy = story.repost(1, emails)
    for text in (
        "my basement just flooded",
        "I can see flames from my bedroom",
        "Rapid fire spread on north flank",
        "Hospital inundated with calls after storm",
        "Dumpster fire behind Main St spreading to stores",
        f"{EMAILS} #Millbrook",
        "911 flooded with calls as river bursts its banks",
    ):
        story.say(2, text)
    call = story.say(3, "Flooded with messages, sorry. Please help, my mum is trapped and can't walk")
    analyse(story)
    assert {post["id"]: post["reason"] for post in get("posts", "--set-aside")} == dict.fromkeys(
        (emails.id, copy.id), '"flooded with emails" is a figure of speech.'
    )
    assert list(queue()) == [call.id]

    def claim():
        return next(claim for claim in get("claims", "--all") if emails.id in claim["post_ids"])

    assert (claim()["set_aside"], claim()["independent_sources"]) == ("figurative", 0)
    with pytest.raises(CalmwireError, match="not set aside"):
        run("restore", call.id)
    run("restore", emails.id)
    for _ in range(2):
        assert get("posts", "--set-aside") == []
        assert claim()["set_aside"] not in ("figurative", "off-topic") and claim()["independent_sources"]
        analyse(story)


def test_the_operators_clues_count_at_once_and_a_bad_file_says_why():
    story = Story()
    call = story.say(0, "Tabang! Naa mi sa atop, 4 Rizal Street")
    analyse(story)
    assert get("requests") == []
    Path("words.toml").write_text('[clues]\nplea = ["tabang"]\ntrapped = ["sa atop|atup"]\n')
    analyse(story)
    assert list(queue()) == [call.id]
    for text, message in {
        "[clues]\npleas = []": "no clue `pleas`",
        "[clues]\nplea = 'a'": "list of texts",
        "a = 1": "unknown",
    }.items():
        Path("words.toml").write_text(text)
        with pytest.raises(CalmwireError, match=message):
            run("posts")

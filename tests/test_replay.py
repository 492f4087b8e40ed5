"""What holds for any event: one engine, no sight of the future, and no memory outside the store."""

import json
import random

import pytest
from conftest import START, archive, ask, calmwire, tweet
from importing import imported, run, save
from stories import Story, assert_tallies_add_up, busy_event
from typer.testing import CliRunner

from bot.claims import window
from bot.engine import Engine
from bot.replay import Pace, replay
from bot.settings import Method, Mood, Settings, Similarity
from cli.main import app
from store import claims, events, posts, removal
from store.errors import CalmwireError

SEEDS = range(4)
SHORT = {"window": 3600}


@pytest.fixture(autouse=True)
def short_memory(monkeypatch):
    """Lets posts leave the window of a small event."""
    monkeypatch.setattr(window, "MIN_POSTS", 20)


def said(items):
    return [(item.at, item.kind, item.claim, item.post_id, item.text) for item in items]


def state(story):
    return [(shown.claim._replace(post=0), shown.post.id, story.members(shown.claim)) for shown in story.ranked]


def test_the_command_gives_the_same_output_twice_whatever_the_order_of_lines(folder):
    tweets = [tweet(post.id, post.text, (post.at - START) / 60, post.source) for post in busy_event(9).posts]
    outputs = []
    for seed in (1, 2):
        random.Random(seed).shuffle(tweets)
        path = archive(folder / f"copy{seed}.jsonl", tweets)
        outputs.append((calmwire("replay", path, "--json").stdout, ask("claims", "--all")))
    assert outputs[0] == outputs[1]
    assert len(outputs[0][0].splitlines()) > 5
    assert calmwire("replay", path, "--json").stdout == outputs[0][0]


@pytest.mark.parametrize("seed", SEEDS)
def test_cutting_an_archive_off_changes_nothing_before_the_cut(seed):
    whole = busy_event(seed).replay(**SHORT)
    for cut in random.Random(seed).sample(range(START + 1800, START + 4 * 3600), 2):
        part = Story()
        part.posts = [post for post in whole.posts if post.at < cut]
        before = [item for item in whole.items if item.at <= cut]
        assert said(item for item in part.replay(**SHORT).items if item.at <= cut) == said(before) != []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_restart_at_every_tick_changes_nothing(seed):
    results = []
    for restarts in (False, True):
        story = busy_event(seed)
        story.store()
        settings = Settings(**story.settings | SHORT)
        events.start_analysis(story.db, story.event, settings.as_json(), live=False)
        engine, told = Engine(story.event.id, settings), []
        for start in posts.volume(story.db, story.event.id, 600):
            engine = Engine(story.event.id, settings) if restarts else engine
            told += engine.tick(story.db, start + 600)
        assert_tallies_add_up(story.db, story.event.id)
        results.append((said(told), state(story)))
    assert results[0] == results[1]


@pytest.mark.parametrize("seed", range(8))
def test_threads_and_claims_are_well_formed(seed):
    story = busy_event(seed).replay(**SHORT)
    by_id, begun = {post.id: post for post in story.posts}, set()
    for item in story.items:
        assert by_id[item.post_id].at < item.at
        assert (item.kind == "claim") == (item.claim not in begun)
        begun.add(item.claim)
    assert len({(item.claim, item.post_id) for item in story.items}) == len(story.items)
    assert sorted(post for shown in story.ranked for post in story.members(shown.claim)) == sorted(by_id)
    assert all(shown.post.id in story.members(shown.claim) for shown in story.ranked)


@pytest.mark.parametrize(
    "chosen",
    [{"method": method} for method in Method]
    + [{"mood": Mood.lexicon}, {"mood": Mood.vader}, {"similarity": Similarity.jaccard}]
    + [{"method": Method.msem, "mood": Mood.lexicon, "similarity": Similarity.jaccard, "paper": True}],
    ids=lambda chosen: "-".join(map(str, chosen.values())),
)
def test_every_method_scores_every_post_once(chosen):
    story = busy_event(1).replay(once=True, **chosen)
    assert sum(len(story.members(shown.claim)) for shown in story.ranked) == len(story.posts)
    assert all(0 <= shown.claim.neutral <= 1 and 0 <= shown.claim.credibility <= 1 for shown in story.ranked)
    assert story.items
    for texts in ([], [""], ["https://t.co/abc", "@someone"], ["not", "no no no"]):
        odd = Story(mute=("muted",))
        for text in texts:
            odd.say(0, text)
        odd.say(0, "Flooding in Oakdale", "muted")
        assert sum(len(odd.members(s.claim)) for s in odd.replay(**chosen).ranked) == len(texts)


def test_the_demo_tells_the_news_and_corrects_its_rumour():
    items = [json.loads(line) for line in calmwire("demo", "--json").stdout.splitlines()]
    [rumour] = [item for item in items if "Dam has collapsed" in item["text"] or "Dam collapsed" in item["text"]]
    [correction] = [item for item in items if item["kind"] == "correction"]
    assert correction["claim_id"] == rumour["claim_id"]
    assert "has not collapsed" in correction["text"]
    for news in ("Alder River", "Evacuation order for Old Town", "Mill Street bridge", "ubstation"):
        assert sum(news in item["text"] for item in items) == 1
    assert len(items) == 6


def replayed(path, *options):
    """The items, and the ids of the posts that were analysed."""
    items, claims = (
        CliRunner().invoke(app, [*words, "--json"]).stdout
        for words in (["replay", str(path), *options], ["claims", "--all"])
    )
    return items, sorted(post for claim in json.loads(claims) for post in claim["post_ids"])


def test_a_stretch_of_an_archive_replays_as_a_file_of_that_stretch_would(folder):
    everything = busy_event(9).posts
    whole, part = (
        archive(folder / name, [tweet(post.id, post.text, (post.at - START) / 60, post.source) for post in chosen])
        for name, chosen in (
            ("whole.jsonl", everything),
            ("part.jsonl", [post for post in everything if START + 1800 <= post.at < START + 7200]),
        )
    )
    stretch = "--from", "2026-03-01 12:30", "--until", "2026-03-01T15:00+01:00"
    for options in ([], ["--once"]):
        items, analysed = replayed(whole, *stretch, *options)
        assert items and (items, analysed) == replayed(part, *options)


def test_a_drill_keeps_its_pace_and_passes_over_a_long_lull():
    story = Story()
    for minute in (0, 10, 40, 5000):
        story.say(minute, f"Flooding on Mill Street, update {minute}")
    story.store()
    now, ticked = [0.0], []

    def sleep(seconds):
        now[0] += seconds

    def analyse(done, total):
        ticked.append(now[0])
        sleep(3)

    list(replay(story.db, story.event, Settings(), analyse, pace=Pace(60, lambda: now[0], sleep)))
    assert ticked == [0, 10, 40, 100]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "noon"], "--from is 'noon', but must be a date or time"),
        (["--from", "2026-03-02", "--until", "2026-03-01"], "--from is not before --until"),
        (["--from", "2027-01-01"], "The posts run from 2026-03-01 12:00 to 2026-03-01 12:30 UTC"),
        (["--speed", "0"], "--speed is '0'"),
        (["--speed", "60", "--once"], "Leave out --once or --speed"),
        (["--speed", "100000x"], ""),
    ],
)
def test_a_drills_options(folder, options, message):
    path = archive(folder / "flood.jsonl", [tweet(1, "Flood"), tweet(2, "Fire", 30)])
    problem = run("replay", path, *options).problem
    assert message in problem and bool(problem) == bool(message)


def test_posts_with_no_times_are_analysed_only_as_one_window(folder):
    notes = save("notes.csv", "id,text\n1,Police have closed Mill Street bridge\n2,So sad")
    assert "Run `calmwire replay --once --event notes`" in run("replay", notes, event="notes").problem
    assert replayed(notes, "--once")[1] == ["1", "2"]
    timed = archive(folder / "timed.jsonl", [tweet(3, "Flood")])
    assert replayed(timed, "--event", "notes")[1] == ["3"]


@pytest.mark.parametrize(("day", "shown"), [("", "unknown time: “"), ("2026-03-01", "1 Mar: “")])
def test_nothing_is_said_of_a_time_or_an_order_that_the_file_does_not_give(day, shown):
    texts = [
        "Mill Street bridge is closed police say",
        "Mill Street bridge has reopened police say",
        "Mill Street bridge is open again after police check",
        "Traffic moving as Mill Street bridge reopened",
        "Twelve people injured in warehouse explosion, officials say",
        "Warehouse explosion leaves twelve people injured, police report",
    ]
    notes = save("notes.csv", "id,user,date,text\n" + "".join(f'{n},u{n},{day},"{t}"\n' for n, t in enumerate(texts)))
    said = run("replay", notes, "--once", event="notes").said
    assert shown in said and "1970" not in said
    assert {claim["status"] for claim in ask("claims", "--all") if "bridge" in claim["text"]} == {"disputed"}
    assert imported(json.dumps(ask("posts", "--all")), event="notes").said.count("0 new, 6 duplicates") == 1


def test_a_source_is_listed_under_its_latest_name():
    story = Story()
    story.say(0, "Mill Street bridge is closed", "did:plc:abc")
    story.say(30, "A shelter is open at Hilltop School", "did:plc:abc")
    story.posts[1] = story.posts[1]._replace(source="county.test")
    story.replay()
    assert [(each.source, each.posts) for each in claims.sources(story.db, story.event.id, None)] == [
        ("county.test", 2)
    ]


def second_replay(story):
    list(replay(story.db, story.event, Settings(once=True), lambda *_: None))


def daemon_start(story):
    events.start_analysis(story.db, story.event, Settings().as_json(), live=True)


def erasure_and_reuse_of_its_id(story):
    removal.erase_event(story.db, story.event.id)
    assert events.use(story.db, "other").id == story.event.id


@pytest.mark.parametrize("take_over", [second_replay, daemon_start, erasure_and_reuse_of_its_id])
def test_a_replay_whose_event_is_taken_over_stops_and_writes_no_more(take_over):
    def contents():
        return [story.db.execute(f"select * from {table}").fetchall() for table in tables]

    def progress(done, _):
        if done == 5:
            take_over(story)
            left.extend(contents())

    tables, left = ("events", "claims", "members", "sources", "tallies", "history", "items"), []
    (story := busy_event(0)).store()
    with pytest.raises(CalmwireError, match="This analysis has stopped"):
        list(replay(story.db, story.event, Settings(), progress))
    assert contents() == left

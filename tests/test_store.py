"""The SQLite file."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import START, ask, calmwire

from store import claims, events, posts
from store.database import connect, reading, writing
from store.errors import CalmwireError
from store.posts import Post
from store.schema import FORMAT, applied

PATH = Path("calmwire.db")
TEXTS = [
    "The bridge is CLOSED",
    "Bridge open, NOT closed",
    "Évacuez la ville 🔥",
    "東京で地震がありました",
    "น้ำท่วมกรุงเทพ",
    'text:odd "quoted" \0 NEAR(',
]


def post(number, text="Fire"):
    return Post(str(number), START + number, "7", "ana", text)


@pytest.fixture
def db():
    with closing(connect(PATH, create=True)) as db:
        yield db


def search(db, event, words):
    return [int(post.id) for post in posts.latest(db, event, None, posts.Choice(words))]


def test_the_migrations_are_recorded_once(db):
    assert applied(connect(PATH)) == applied(db) == FORMAT
    assert db.execute("pragma journal_mode").fetchone() == ("wal",)


def test_a_newer_format_is_refused(db):
    db.execute("insert into _sqlite_migrations (migration_set, name) values ('calmwire', 'm999')")
    with pytest.raises(CalmwireError, match="newer calmwire"):
        connect(PATH)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(bytes, "another program's"), (lambda data: data[:200], "malformed"), (lambda data: b"notes", "not a database")],
)
def test_a_file_that_is_not_ours_is_left_alone(spoil, message):
    with closing(sqlite3.connect(PATH)) as other:
        other.execute("create table recipes (name)")
    PATH.write_bytes(before := spoil(PATH.read_bytes()))
    with pytest.raises(CalmwireError, match=message):
        connect(PATH, create=True)
    assert PATH.read_bytes() == before


def test_a_failed_transaction_leaves_nothing(db):
    event = events.use(db, "flood").id
    with pytest.raises(KeyboardInterrupt), writing(db):
        posts.add(db, event, [post(1)])
        raise KeyboardInterrupt
    assert posts.count(db, event) == 0
    posts.add(db, event, [post(2, "Flood")])
    assert search(db, event, "fire") == []


def test_a_command_reads_while_another_connection_writes(db):
    event = events.use(db, "flood").id
    posts.add(db, event, [post(1)])
    with writing(db):
        posts.add(db, event, [post(2)])
        assert ask("status")["posts"] == 1


def test_a_reader_sees_one_state(db):
    event, reader = events.use(db, "flood").id, connect(PATH)
    with reading(reader):
        assert posts.count(reader, event) == 0
        posts.add(db, event, [post(1)])
        assert posts.count(reader, event) == 0
    assert posts.count(reader, event) == 1


def test_events_keep_their_own_posts(db):
    flood, fire = events.use(db, "flood").id, events.use(db, "fire").id
    assert posts.add(db, flood, [post(1), post(2)]) == posts.add(db, fire, [post(2), post(3)]) == 2
    assert (search(db, flood, "fire"), search(db, fire, "fire")) == ([1, 2], [2, 3])
    assert events.get(db, None).name == "fire"
    events.use(db, "flood")
    assert events.get(db, None).name == "flood"
    with pytest.raises(CalmwireError, match="one of: flood, fire"):
        events.get(db, "quake")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("closed bridge", [0, 1]),
        ("bridge NOT closed", [1]),
        ("bridge OR ville", []),
        ("bri*", []),
        ("text:odd", [5]),
        ('"quoted NEAR(', [5]),
        ("odd\0quoted", [5]),
        ("'; drop table posts", []),
        ("%", []),
        ("evacuez", [2]),
        ("🔥", [2]),
        ("🔥 bridge", []),
        ("地震 東京", [3]),
        ("ท่วม", [4]),
    ],
)
def test_search_takes_words_and_no_syntax(db, words, found):
    event = events.use(db, "flood").id
    posts.add(db, event, [post(*each) for each in enumerate(TEXTS)])
    assert search(db, event, words) == found


@pytest.mark.parametrize("step", [1, -1, 7], ids=["oldest first", "newest first", "shuffled"])
@pytest.mark.parametrize("until", [posts.END_OF_TIME, START + 200, START + 2, START])
def test_the_latest_posts_with_a_common_word_are_found_in_whatever_order_they_were_stored(db, step, until):
    flood, fire = events.use(db, "flood").id, events.use(db, "fire").id
    posts.add(db, flood, [post(n, "Fire" if n % 5 else "Rain") for n in (n * step % 500 for n in range(500))])
    posts.add(db, fire, [post(n) for n in range(600, 610)])
    choice = posts.Choice("fire", until=until)
    assert posts.is_common(db, choice, 300)
    assert list(posts.latest(db, flood, 3, choice)) == list(posts.latest(db, flood, None, choice))[-3:]


@pytest.mark.parametrize("word", ["the", "bridge", "school"])
def test_claims_with_a_common_word_are_the_first_of_all_that_have_it(db, monkeypatch, word):
    calmwire("demo", env=os.environ | {"CALMWIRE_DB": str(PATH)})
    monkeypatch.setattr(claims, "_COMMON", 0)
    event, choice = events.get(db, "demo").id, posts.Choice(word)
    every = claims.ranked(db, event, None, choice)
    assert every and all(claims.ranked(db, event, top, choice) == every[:top] for top in (1, 2, 5, 50))


def test_a_collected_post_replaces_its_imported_copy_in_the_index_too(db):
    event = events.use(db, "flood").id
    posts.add(db, event, [post(1, "old")])
    posts.add(db, event, [post(1, "new")], via="x")
    posts.add(db, event, [post(1, "old")])
    assert (search(db, event, "old"), search(db, event, "new")) == ([], [1])

"""X's JSON to stored posts, and what is said of the rows that are not."""

import gzip
import json
import random
import zlib
from pathlib import Path

import pytest
from conftest import START, archive, ask, calmwire, tweet
from importing import imported, lines, run

from bot.archives import json_values, load
from store import events, posts
from store.database import connect

NOON = "2026-03-01T12:00:00.000Z"
LONG = "The bridge is closed. " * 20 + "Do not cross."
LINK = {"urls": [{"expanded_url": "https://x.com/a/status/1"}, {"expanded_url": "https://county.example/flood"}]}


def stored(content):
    """The posts that a file gives, and what is said of the rest."""
    return imported(content)[:2]


def read(*rows):
    found, problem = stored(lines(*rows))
    assert not problem
    return found


def v2(number, text, author="7", **fields):
    return {"id": str(number), "text": text, "author_id": author, "created_at": NOON} | fields


def test_a_v1_tweet():
    user = {"id": 7, "screen_name": "Ana", "created_at": "Thu Jan 01 00:00:00 +0000 1970"}
    row = tweet(9, "Fish &amp; chips &lt;3 ?a=1&region=2 &amp;lt;", user=user, entities=LINK)
    row |= {"created_at": "Sun Mar 01 14:00:00 +0200 2026", "in_reply_to_status_id": 4, "quoted_status_id_str": "5"}
    assert read(row) == [
        posts.Post(
            "9", START, "7", "Ana", "Fish & chips <3 ?a=1&region=2 &lt;", "4", "5", "https://county.example/flood",
            joined=0,
        )
    ]  # fmt: skip


@pytest.mark.parametrize(
    "row",
    [
        tweet(1, "The bridge…", extended_tweet={"full_text": LONG, "entities": LINK}),
        tweet(1, None, full_text=LONG, entities=LINK),
        v2(1, "The bridge…", note_tweet={"text": LONG, "entities": LINK}),
        {"data": v2(1, "The bridge…", note_post={"text": LONG, "entities": LINK})},
    ],
)
def test_a_long_post_is_whole(row):
    [post] = read(row)
    assert (post.text, post.link) == (LONG, "https://county.example/flood")


def retweet_page(references, kind, included, users=("7", "8")):
    names = {"7": "ana", "8": "county"}
    return {
        "data": [v2(2, "RT @county: The bridge…", **{references: [{"type": kind, "id": "1"}]})],
        "includes": {"users": [{"id": id, "username": names[id]} for id in users], included: [v2(1, LONG, "8")]},
    }


@pytest.mark.parametrize(
    "row",
    [
        tweet(2, "RT @county: The bridge…", 0, "ana", retweeted_status=tweet(1, "…", 0, "county", full_text=LONG)),
        retweet_page("referenced_tweets", "retweeted", "tweets"),
        retweet_page("referenced_posts", "reposted", "posts"),
        retweet_page("referenced_tweets", "retweeted", "tweets", users=["7"]),
        v2(2, "RT @county: The bridge…", referenced_tweets=[v2(1, LONG, "8", type="retweeted")])
        | {"author": {"id": "7", "username": "ana"}},
    ],
)
def test_a_retweet_has_its_originals_whole_text(row):
    [post] = read(row)
    assert (post.id, post.source, post.writer, post.original_id) == ("2", "ana", "county", "1")
    assert (post.words, post.original_at, post.attested) == (LONG, START, True)


def test_a_typed_retweet_is_not_attested():
    [post] = read(tweet(1, "RT @county: Leave now"))
    assert (post.writer, post.words, post.attested) == ("county", "Leave now", False)


def test_v2_replies_and_quotes():
    references = [{"type": "replied_to", "id": "4"}, {"type": "quoted", "id": "5"}]
    [post] = read({"data": v2(9, "No", referenced_posts=references)})
    assert (post.reply_to, post.quote_of, post.source_id, post.at) == ("4", "5", "7", START)


def test_pages_of_both_versions_and_notices_between_them():
    notices = [{name: {"id": 1}} for name in ("limit", "delete", "scrub_geo", "status_withheld", "warning")]
    pages = [{"statuses": [tweet(1, "a"), tweet(2, "b")]}, {"data": [v2(3, "c")]}, {"statuses": []}]
    found = read(*pages, "", *notices, {"meta": {"result_count": 0}}, {"errors": [{"title": "Disconnect"}]})
    assert [post.id for post in found] == ["1", "2", "3"]


def test_numbers_as_other_tools_write_them():
    user = {"id": 1.05e18, "screen_name": "ana", "followers_count": 12.0}
    first, second = read(
        tweet(1, "a", id=1.0, user=user, in_reply_to_status_id_str=4), v2(2, "b", 7, id=1134239576111771649)
    )
    assert (first.id, first.source_id, first.reply_to) == ("1", "ana", "4")
    assert (second.id, second.source_id) == ("1134239576111771649", "7")


def test_a_bare_post_takes_its_time_from_its_id_and_its_missing_author_is_pointed_out():
    done = calmwire("import", archive(Path("bare.jsonl"), [{"id": "1134239576111771648", "text": "Fire"}]))
    assert "No author is named in 1 of them" in done.stderr
    assert [(post["at"], post["source"]) for post in ask("posts")] == [("2019-05-30T23:26:02+00:00", "unknown")]


def test_half_an_emoji_does_not_lose_the_post():
    assert read(tweet(1, "😀 \ud83d cut \\ud83d \ude00"))[0].text == "😀 \ufffd cut \\ud83d \ufffd"


def test_a_file_saved_on_windows():
    row = json.dumps(tweet(1, "Évacuez\u2028vite"), ensure_ascii=False)
    found, problem = stored(f"\ufeff{row}\r\n\r\n{json.dumps(tweet(2, 'b'))}".encode())
    assert ([post.text for post in found], problem) == (["Évacuez\u2028vite", "b"], "")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("id,text", "not valid JSON"),
        ('{"id": "2", "text": "a",}', "not valid JSON"),
        ('{"id": "2", "text": "cut', "not valid JSON"),
        ('{"id": "2", "user":', "not valid JSON"),
        ('{"id": ' + "9" * 5000 + "}", "thousands of digits"),
        ("[1]", "no text"),
        ('{"data":' * 50_000, "nested more than 100 deep"),
        ('{"data":' * 150 + "1" + "}" * 150, "nested more than 100 deep"),
        ("[" * 5000, "nested more than 100 deep"),
        ({"name": "ana"}, "no text"),
        (tweet(2, None), "no text"),
        (tweet(2, None, retweeted_status=tweet(4, None)), "no text"),
        (tweet(2, ["a"]), "no text"),
        ({"data": {"id": "2"}}, "no text"),
        (tweet(2, "a", created_at=None), "no time"),
        (tweet(2, "a", created_at="02/03/2026"), "--dates dmy or --dates mdy"),
        (tweet(2, "a", created_at="9999-12-31T23:59:59Z"), "not in this century"),
        (tweet(2, "a", created_at="0001-01-01T00:00:00+05:00"), "not in this century"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_row_is_named_and_the_others_are_kept(row, reason):
    found, problem = stored(lines(tweet(1, "a"), row, tweet(3, "c")))
    assert [post.id for post in found] == ["1", "3"]
    assert "line 2: " in problem and reason in problem and len(problem) < 250


def test_one_bad_tweet_does_not_cost_its_page():
    page = {"data": [v2(1, "a"), v2(2, None), v2(3, "c")], "includes": {"users": [{"id": "7", "username": "ana"}]}}
    found, problem = stored(lines(page, {"statuses": [tweet(4, None), tweet(5, "e", source="bo")]}))
    assert [(post.id, post.source) for post in found] == [("1", "ana"), ("3", "ana"), ("5", "bo")]
    assert "line 1, line 2: it has no text" in problem


def test_tweets_whose_ids_were_rounded_stay_apart():
    done = imported(lines(v2(1, "a", id=1.13e18), v2(2, "b", id=1.13e18), tweet("1.13E+18", "c")))
    assert sorted(done.of("text")) == [("a",), ("b",), ("c",)] and "The ids of 3 of them were rounded" in done.said


def test_a_row_in_another_encoding_is_not_misread_and_spoils_no_other():
    first, second = (json.dumps(tweet(n, "Évacuez"), ensure_ascii=False) + "\n" for n in (1, 2))
    found, problem = stored(first.encode("cp1252") + second.encode())
    assert [post.text for post in found] == ["Évacuez"] and "line 1: " in problem and "--encoding" in problem
    assert imported(first.encode("cp1252"), "--encoding", "cp1252").of("text") == [("Évacuez",)]


def test_reading_goes_on_after_an_overlong_line(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_LINE", 2000)
    monkeypatch.setattr(json_values, "_QUICK_LINE", 1000)
    found, problem = stored(lines(tweet(1, "a"), tweet(2, "b" * 200_000), tweet(3, "c"), "?"))
    assert [post.id for post in found] == ["1", "3"]
    assert "line 2: it is over 32,000,000 characters long; line 4: " in problem


def test_junk_at_the_top_costs_nothing_else():
    found, problem = stored(lines("x" * 9000 + '"}', "?", "?", "?", *(tweet(n, "a") for n in range(1, 9))))
    assert len(found) == 8 and "line 1, line 2, line 3, line 4: it is not valid JSON" in problem


def test_a_file_of_nothing_but_bad_rows_is_given_up(monkeypatch):
    monkeypatch.setattr(load, "MAX_BAD_RUN", 50)
    assert "reading stopped at line 51" in stored(lines(tweet(1, "a"), *["?"] * 100))[1]


def test_many_bad_rows_make_one_short_message():
    content = lines(tweet(1, "a"), *["?"] * 100)
    done = imported(content)
    assert "and 90 more, which --list-skipped shows" in done.problem and "100 rows skipped" in done.said
    assert "sample, line 101: it is not valid JSON" in imported(content, "--list-skipped").said


@pytest.mark.parametrize("end", [b'{"id_str": "2", "te', '{"id_str": "2", "text": "地'.encode()[:-1]])
def test_a_cut_off_file(end):
    found, problem = stored(lines(tweet(1, "a")) + end)
    assert len(found) == 1 and "line 2: the file is cut off" in problem


def test_a_cut_off_gzip_keeps_every_whole_line_and_the_whole_file_adds_the_rest():
    whole = gzip.compress(lines(*(tweet(n, f"Report {n**7}", n) for n in range(1, 501))))
    cut = whole[: len(whole) // 2]
    found, problem = stored(cut)
    assert len(found) == zlib.decompressobj(31).decompress(cut).count(b"\n") > 0
    assert "cut off" in problem
    found, problem = stored(whole)
    assert (len(found), problem) == (500, "")


def test_joined_gzips_are_read_up_to_the_damage():
    found, problem = stored(gzip.compress(lines(tweet(1, "a"))) + gzip.compress(lines(tweet(2, "b"))) + b"junk")
    assert len(found) == 2 and "damaged" in problem


@pytest.mark.parametrize("seed", range(12))
def test_json_gives_the_same_posts_however_it_is_laid_out(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(json_values, "_CHUNK", rng.choice([7, 64, 5000]))
    monkeypatch.setattr(json_values, "_QUICK_LINE", rng.choice([50, 5000]))
    texts = ["".join(rng.choices('ab é😀"\\\n{}[],', k=rng.choice([3, 40, 3000]))) + "." for _ in range(20)]
    rows = [tweet(n, text, n, retweet_count=float("nan")) for n, text in enumerate(texts, 1)]
    style = {"indent": rng.choice([None, 0, 2, "\t"]), "ensure_ascii": rng.random() < 0.5}
    for text in (
        json.dumps(rows, **style),
        json.dumps([rows[:7], [], rows[7:]], **style),
        json.dumps({"message": "ok", "hits": [{"_source": row} for row in rows]}, **style),
        rng.choice(["", "\n", "\n\n", ",\n"]).join(json.dumps(row, **style) for row in rows),
    ):
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
        saved = text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding)
        assert imported(saved).of("text") == [(text,) for text in texts]


def test_a_broken_element_of_an_array_is_named_with_all_that_it_costs():
    rows = [tweet(1, "a"), tweet(2, "b"), tweet(3, "c")]
    found, problem = stored(json.dumps(rows, indent=2).replace('"b"', "b"))
    assert [post.id for post in found] == ["1", "3"]
    assert "line 11: it is not valid JSON, so all up to line 20 is passed over" in problem
    found, problem = stored(json.dumps(rows).replace('"b"', "b"))
    assert len(found) == 1 and "all up to the end of the line is passed over" in problem


@pytest.mark.parametrize("lost", [1, 30])
def test_a_cut_off_array(lost):
    found, problem = stored(json.dumps([tweet(1, "a"), tweet(2, "b")])[:-lost])
    assert len(found) == 1 + (lost == 1) and "cut off" in problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)), "neither JSON nor a table"),
        (gzip.compress(b"", mtime=0), "neither JSON nor a table"),
        (b"\n\n", "neither JSON nor a table"),
        (b"[]", "no rows"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old or locked Excel file"),
        (b"1134239576111771648\n1134239576111771649\n", "ids but no text"),
        (b"tweet_id,label\n1134239576111771648,on-topic\n", "ids but no text"),
        (b"[1134239576111771648, 1134239576111771649]", "no text"),
        (b'{"id": "1134239576111771648"}', "no text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_with_no_posts_says_why_and_makes_no_event(content, cause):
    assert cause in stored(content)[1]
    assert not events.names(connect(Path("calmwire.db")))


def test_an_interrupted_import_can_be_run_again(monkeypatch):
    monkeypatch.setattr(posts, "BATCH", 4)
    Path("notes.csv").write_text("text\n" + "".join(f"Report {n % 7}\n" for n in range(10)))

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load.load(connect(Path("calmwire.db"), create=True), "notes", [Path("notes.csv")], interrupt)
    again = run("import", "notes.csv", event="notes")
    assert "6 new, 4 duplicates" in again.said and again.posts == run("import", "notes.csv").posts


def test_importing_twice_changes_nothing():
    path = archive(Path("flood.jsonl"), [tweet(1, "a"), tweet(2, "b"), tweet(1, "a")])
    assert "3 posts into flood: 2 new, 1 duplicate, 0 rows skipped" in calmwire("import", path).stderr
    db = connect(Path("calmwire.db"))
    before = db.execute("select * from posts").fetchall()
    assert "3 posts into flood: 0 new" in calmwire("import", path).stderr
    assert db.execute("select * from posts").fetchall() == before


def test_lines_and_files_come_in_any_order():
    rows = [tweet(n, f"Report {n}", n // 3) for n in range(1, 31)]
    mixed = random.Random(0).sample(rows, len(rows))
    Path("one.jsonl.gz").write_bytes(gzip.compress(lines(*mixed[:20])))
    calmwire("import", "one.jsonl.gz", archive(Path("two.jsonl"), mixed[15:]))
    assert [post["id"] for post in ask("posts", "--all", "--event", "one")] == [row["id_str"] for row in rows]

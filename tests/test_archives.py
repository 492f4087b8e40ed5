"""Archives to stored posts."""

import gzip
import json
import random
import zlib
from pathlib import Path

import pytest
from conftest import START, archive, ask, calmwire, tweet

from bot.archives import jsonl, load
from store import events, posts
from store.database import connect
from store.errors import CalmwireError

NOON = "2026-03-01T12:00:00.000Z"
LONG = "The bridge is closed. " * 20 + "Do not cross."
LINK = {"urls": [{"expanded_url": "https://x.com/a/status/1"}, {"expanded_url": "https://county.example/flood"}]}


def lines(*rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows).encode()


def stored(content):
    """The posts that a file gives, and what is said of the rest."""
    path = Path("sample.jsonl")
    path.write_bytes(content)
    db = connect(Path("calmwire.db"), create=True)
    tally = load.load(db, "sample", [path], lambda done, total: None)
    return list(posts.latest(db, events.get(db, "sample").id, None)), tally.problem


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
        ("id,text", "not one valid JSON object"),
        ("[1]", "not one valid JSON object"),
        ('{"data":' * 5000, "not one valid JSON object"),
        ({"name": "ana"}, "there is no id"),
        (tweet(2, None), "no text"),
        (tweet(2, ["a"]), "`text` is not as X writes it"),
        (tweet(2, "a", created_at=None), "no time"),
        (tweet(2, "a", created_at="02/03/2026"), "'02/03/2026', is not in one of X's formats"),
        (tweet(2, "a", created_at="9999-12-31T23:59:59Z"), "not in this century"),
        (tweet(2, "a", created_at="0001-01-01T00:00:00+05:00"), "not in this century"),
        (tweet(2, "RT", retweeted_status=tweet(4, "a", created_at="9999-01-01")), "not in this century"),
        (tweet("1.13E+18", "a"), "rounded or malformed"),
        (v2(2, "a", id=1.13e18), "rounded or malformed"),
        (v2("", "a"), "rounded or malformed"),
        (v2("9" * 5000, "a"), "rounded or malformed"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_row_is_named_and_the_others_are_kept(row, reason):
    found, problem = stored(lines(tweet(1, "a"), row, tweet(3, "c")))
    assert [post.id for post in found] == ["1", "3"]
    assert "line 2: " in problem and reason in problem and len(problem) < 250


def test_a_row_in_another_encoding_is_not_misread():
    latin = json.dumps(tweet(2, "Évacuez"), ensure_ascii=False).encode("cp1252")
    found, problem = stored(latin + b"\n" + lines(tweet(1, "a")))
    assert len(found) == 1 and "line 1: it is not UTF-8" in problem


def test_reading_goes_on_after_an_overlong_line(monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE", 1000)
    found, problem = stored(lines(tweet(1, "a"), tweet(2, "b" * 3500), tweet(3, "c"), "?"))
    assert [post.id for post in found] == ["1", "3"]
    assert "line 2: it is over 1,000 characters long; line 4: " in problem


def test_many_bad_rows_make_one_short_message():
    assert "and 95 more" in stored(lines(tweet(1, "a"), *["?"] * 100))[1]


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


@pytest.mark.parametrize(
    "content",
    [
        b"id,text\n1,Fire\n",
        json.dumps([tweet(1, "a")]).encode(),
        json.dumps(tweet(1, "a"), indent=2).encode(),
        json.dumps(tweet(1, "a")).encode("utf-16"),
        bytes(range(256)),
        gzip.compress(b""),
        b"\n\n",
    ],
    ids=["csv", "array", "indented", "utf-16", "binary", "empty gzip", "blank"],
)
def test_another_format_makes_no_event(content):
    with pytest.raises(CalmwireError, match=r"holds no posts.*JSON Lines: UTF-8"):
        stored(content)
    assert not events.names(connect(Path("calmwire.db")))


def test_importing_twice_changes_nothing():
    path = archive(Path("flood.jsonl"), [tweet(1, "a"), tweet(2, "b"), tweet(1, "a")])
    assert "3 posts into flood: 2 new" in calmwire("import", path).stderr
    db = connect(Path("calmwire.db"))
    before = list(db["posts"].rows)
    assert "3 posts into flood: 0 new" in calmwire("import", path).stderr
    assert list(db["posts"].rows) == before


def test_lines_and_files_come_in_any_order():
    rows = [tweet(n, f"Report {n}", n // 3) for n in range(1, 31)]
    mixed = random.Random(0).sample(rows, len(rows))
    Path("one.jsonl.gz").write_bytes(gzip.compress(lines(*mixed[:20])))
    calmwire("import", "one.jsonl.gz", archive(Path("two.jsonl"), mixed[15:]))
    assert [post["id"] for post in ask("posts", "--all", "--event", "one")] == [row["id_str"] for row in rows]

"""Folders, pipes and compressed files."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest
from conftest import ask, calmwire, tweet
from importing import imported, lines, run, save

from bot.archives.load import event_name

TABLE, TWEETS = b"id,date,text\n1,01/03/2026,Flood\n2,14/03/2026,Fire\n", lines(tweet(3, "Storm", 30_000))
TEXTS = [("Flood",), ("Fire",), ("Storm",)]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return content.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:bz2") as packed:
        for name, data in files.items():
            (member := tarfile.TarInfo(name)).size = len(data)
            packed.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a.csv": data})])
def test_a_compressed_file_from_the_disk_or_a_pipe(pack):
    assert imported(pack(TABLE)).of("text") == run("import", "-", stdin=pack(TABLE)).of("text") == TEXTS[:2]


@pytest.mark.parametrize("pack", [zipped, tarred, None])
def test_many_files_in_one(pack):
    files = {"./a/one.CSV": TABLE, "a/two.zip": zipped({"b.jsonl.gz": gzip.compress(TWEETS)}), "again.csv": TABLE}
    files |= {"photo.jpg": b"\xff\xd8", "labels.csv": b"post_id,voice\n1,report", "__MACOSX/a.csv": b"text\nJunk"}
    if pack:
        save("all", pack(files))
    for name, data in {} if pack else files.items():
        save(f"all/{name}", data)
    done = run("import", "all")
    assert done.of("text") == TEXTS and "3 new, 2 duplicates" in done.said and "Passed over 2 files" in done.said


def test_the_real_command_reads_a_pipe():
    calmwire("replay", "-", input=TWEETS.decode())
    assert [post["text"] for post in ask("posts", "--event", "stdin")] == ["Storm"]


@pytest.mark.parametrize("name", ["flood.csv", "flood.JSONL.XZ", "flood.tar.gz", "flood.zip"])
def test_the_event_is_named_after_the_file(name):
    assert event_name(Path(name)) == "flood"


def test_a_cut_off_table_stores_no_stump():
    rows = [f"Report {n**9} ends here" for n in range(3000)]
    whole = gzip.compress("\n".join(["text", *rows]).encode())
    done = imported(whole[: len(whole) // 2])
    assert 1000 < len(done.posts) < 3000 and {post.text for post in done.posts} <= set(rows)
    assert f"line {len(done.posts) + 2}: the file is cut off" in done.problem


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_cut_off_bundle(pack):
    assert "cut off" in imported(pack({"a.csv": TABLE})[:-40]).problem


def test_one_bad_file_costs_no_other():
    damaged = zipped({"a.csv": TABLE}, zipfile.ZIP_STORED).replace(b"Fire", b"Fine")
    done = run("import", save("bad.zip", damaged), save("good.jsonl", TWEETS))
    assert [post.text for post in done.posts] == ["Storm"] and "bad.zip/a.csv" in done.problem
    assert "damaged" in done.problem


@pytest.mark.parametrize("pack", [bz2.compress, lambda data: zipped({"a.csv": data})])
def test_a_file_that_unpacks_to_too_much_is_refused(pack):
    assert "unpacks to over 500 times its size" in imported(pack(b"text\n" + b"a" * 12_000_000)).problem


def test_packing_without_end_is_refused():
    content = TABLE
    for _ in range(7):
        content = gzip.compress(content)
    assert "more than 5 layers" in imported(content).problem


def test_a_folder_with_nothing_in_it():
    Path("empty").mkdir()
    assert "no files in empty" in run("import", "empty").problem

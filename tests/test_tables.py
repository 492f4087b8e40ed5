"""Tables as people and spreadsheets really save them."""

import csv
import io
import random
from datetime import date, datetime, time

import pytest
from conftest import START
from importing import imported, run, save, x_id
from openpyxl import Workbook

from bot.archives import delimited
from bot.files import read_text
from store.errors import CalmwireError

HEADER = ["id", "created_at", "username", "text"]
ROWS = [
    ["1", "2026-03-01 12:00:00", "ana", "Évacuez le pont, vite; l’eau monte à côté de l’école"],
    ["2", "2026-03-01 12:01:00", "bo", 'He said "leave"\n\nand | left'],
]
CLEAN = [("1", START, "ana", ROWS[0][3]), ("2", START + 60, "bo", ROWS[1][3])]
CORE = "id", "at", "source", "text"


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def times(*stamps, options=()):
    return imported(written([["date", "text"], *([s, f"Post {n}"] for n, s in enumerate(stamps))]), *options)


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("seed", range(30))
def test_any_way_of_saving_gives_the_clean_files_posts(seed):
    rng = random.Random(seed)
    order, spell = rng.sample(range(4), 4), rng.choice([str, str.upper, lambda name: f" {name.replace('_', ' ')} "])
    header, *rows = ([row[n] for n in order] + ["x"] for row in ([*map(spell, HEADER)], *ROWS))
    above = rng.choice([[], [["Flood posts, March"], []], [["Exported by", "ana"], ["Text", "flood"], [""] * 5]])
    between = rng.choice([[], [[]], [[""] * 5], [["  "]], [header]])
    text = written(
        [*above, header, rows[0], *between, rows[1]],
        delimiter=rng.choice(",;\t|"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator="\n",
    )
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
    assert imported(text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding)).of(*CORE) == CLEAN


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Montréal", "utf-8"),
        ("Montréal", "utf-16"),
        ("inundación en Logroño", "cp1252"),
        ("Наводнение в городе", "cp1251"),
        ("地震で橋が閉鎖されました", "cp932"),
    ],
)
def test_tables_and_typed_files_in_other_encodings(words, encoding):
    done = imported(f"id,text\r\n1,{words}\r\n".encode(encoding))
    assert done.of("text") == [(words,)] and (f"read as {encoding}, as in" in done.said) == encoding.startswith("cp")
    typed = f'[events.flood]\nkeywords = ["{words}"]\n'
    assert read_text(save("typed.toml", typed.replace("\n", "\r\n").encode(encoding))) == typed


@pytest.mark.parametrize(
    ("words", "encoding"), [("Crue à Paris", "cp1252"), ("Crue à Paris", "utf-8"), ("Наводнение в городе", "cp1251")]
)
def test_an_encoding_that_shows_only_late_in_a_file(words, encoding):
    plain = "".join(f"{n},{'The river is rising. ' * 20}\n" for n in range(600))
    assert imported(f"id,text\n{plain}600,{' '.join([words] * 40)}".encode(encoding)).posts[-1].text.startswith(words)


def test_a_stray_byte_never_garbles_the_utf8_around_it():
    content = "id,text\n1,Évacuez l’école\n2,Fire\n".encode() + b"3,It\x92s closed\n"
    done = imported(content)
    assert not done.posts and "line 4 is not UTF-8" in done.problem and "--encoding utf-8" in done.problem
    done = imported(content, "--encoding", "utf-8")
    assert [post.text for post in done.posts] == ["Évacuez l’école", "Fire"] and "line 4: it is not in" in done.problem
    with pytest.raises(CalmwireError, match="line 4 is not UTF-8"):
        read_text(save("typed.toml", content))


@pytest.mark.parametrize(
    "stamp",
    [
        *"2026-03-01T12:00:07Z 2026-03-01T17:30:07.250+05:30 2026-03-01T07:00:07-0500 20260301T120007Z".split(),
        *"1772366407 1772366407000 1772366407.5 46082.500081 46082,500081".split(),
        "2026/03/01 12:00:07",
        "1 Mar 2026 12:00:07",
        "March 1, 2026 at 7:00:07 AM EST",
        "Mar 1, 2026 · 12:00:07 PM UTC",
        "Sun Mar 01 2026 13:00:07 GMT+0100 (Central European Standard Time)",
        "2026-03-01 14:00:07 UTC+2",
    ],
)
def test_a_time_in_another_spelling(stamp):
    assert times(stamp).of("at") == [(START + 7,)]


@pytest.mark.parametrize("stamp", ["12:00", "March 2026", "1 March 12:00", "2026-13-01", "1.77237E+12", "soon", "7"])
def test_no_part_of_a_date_is_made_up(stamp):
    done = times("2026-03-01 12:00", stamp)
    assert len(done.posts) == 1 and f"line 3: its time, '{stamp}', is not a whole date" in done.problem


def test_day_and_month_are_never_guessed():
    done = times("01/03/2026 12:00", "02/03/2026 12:00")
    assert not done.posts and "--dates dmy or --dates mdy" in done.problem
    assert times("01/03/2026 12:00", options=["--dates", "dmy"]).of("at") == [(START,)]
    assert times("3/1/26 12:00 PM", options=["--dates", "mdy"]).of("at") == [(START,)]
    assert times("26/03/01 12:00", options=["--dates", "ymd"]).of("at") == [(START,)]
    assert "does not fit --dates mdy" in times("14.03.2026 12:00", options=["--dates", "mdy"]).problem


def test_a_later_row_or_an_id_settles_day_and_month_unless_rows_disagree():
    assert times("01.03.2026 12:00", "14.03.2026 12:00").of("at") == [(START,), (START + 13 * 86400,)]
    assert times("3/1/2026 12:00", "3/14/2026 12:00").of("at") == [(START,), (START + 13 * 86400,)]
    assert "line 2: its date does not show" in times("1/3/2026", "14/3/2026", "3/14/2026").problem
    assert imported(f"id,date,text\n{x_id(START + 9)},01/03/2026 13:00,Flood").of("at") == [(START + 9,)]


def test_the_zone_of_times_that_give_none():
    done = times("2026-03-01 12:00")
    assert done.of("at") == [(START,)] and "read as UTC" in done.said
    chicago = times("2026-03-01 06:00", "2026-03-09 07:00", options=["--timezone", "america/chicago"])
    assert chicago.of("at") == [(START,), (START + 8 * 86400,)]
    assert "its zone, IST, is not known for sure" in times("2026-03-01 17:30 IST").problem
    assert times("2026-03-01 17:30 IST", options=["--timezone", "Asia/Kolkata"]).of("at") == [(START,)]
    assert imported("Date,Time,Timezone,Text\n2026-03-01,13:00,+0100,Flood").of("at") == [(START,)]
    assert imported("Date (UTC),Text\n2026-03-01 12:00,Flood", "--timezone", "Asia/Tokyo").of("at") == [(START,)]
    save("calmwire.toml", '[events.flood]\nkeywords = ["flood"]\ntimezone = "Asia/Tokyo"')
    assert imported("date,text\n2026-03-01 21:00,Flood", event="flood").of("at") == [(START,)]


def test_ids_give_no_time_unless_they_are_known_to_be_from_x():
    assert imported(f"tweet_id,text\n{x_id()},Flood").of("at", "platform") == [(START, "x")]
    done = imported(f"id,text\n{x_id()},Flood")
    assert done.of("at", "platform") == [(0, "")] and "No time is given" in done.said
    by_chance = [[x_id(serial=n), f"2026-03-01 13:0{n}:00", "ana", f"Post {n}"] for n in range(3)]
    assert imported(written([HEADER, *by_chance])).of("at") == [(START + 3600 + 60 * n,) for n in range(3)]


@pytest.mark.parametrize("rounded", ["1.45601E+18", "1,45601E+18", "1456010000000000000", "1456010000000000000.0", ""])
def test_posts_with_one_rounded_id_are_never_merged(rounded):
    content = written([[*HEADER, "user_id"], *([rounded, *row[1:], rounded] for row in ROWS)])
    done = imported(content, event="rounded")
    assert done.of("text", "source_id") == [(ROWS[0][3], "ana"), (ROWS[1][3], "bo")]
    assert ("made id" in done.said) == bool(rounded)
    assert imported(content, event="rounded").posts == done.posts


def test_an_address_restores_a_rounded_id():
    done = imported(f"id,text,url\n2.02808E+18,Flood,https://x.com/ana/status/{x_id()}?s=20")
    assert done.of(*CORE) == [(x_id(), START, "ana", "Flood")]


def test_files_that_each_number_their_rows_lose_no_post():
    files = save("a.csv", "id,text\n1,Flood\n2,Fire"), save("b.csv", "id,text\n1,Storm\n2,Fire")
    done = run("import", *files, event="both")
    assert sorted(done.of("text")) == [("Fire",), ("Flood",), ("Storm",)]
    assert run("import", *reversed(files), event="both").posts == done.posts


def test_missing_cells_name_no_author_and_no_original():
    done = imported("id,user,text,retweet_id,reply_to_id\n1.0,NA,Flood,0,-1\n2.0,#N/A,Fire,NULL,1.0\n3,cy,NA,,")
    found = [(post.id, post.source_id, post.original_source, post.reply_to) for post in done.posts]
    assert found == [("1", "", None, None), ("2", "", None, "1")]
    assert "line 4: it has no text" in done.problem and "cannot be estimated" in done.said


def test_a_column_named_source_is_an_author_only_if_it_holds_accounts():
    assert imported("id,source,text\n1,@ana,a\n2,bo,b").of("source") == [("ana",), ("bo",)]
    assert imported("id,source,text\n1,Echofon,a\n2,Twitter for iPad,b").of("source_id") == [("",), ("",)]


def test_what_r_spells_out_is_decoded():
    text = "<U+5730> <f0><U+009F><U+0098><U+0082> <ed><a0><bd><ed><b8><82> <U+D83D> &#39;a&region=1 <3"
    assert imported(f"text\n{text}").of("text") == [("地 😂 😂 <U+D83D> 'a&region=1 <3",)]


def test_columns_with_other_names_are_mapped():
    content = "Nr;Wann;Wer;Meldung;Art\n1;2026-03-01 12:00;ana;Flut;tweet\n2;2026-03-01 12:01;bo;Sturm;tweet"
    assert "among: Nr, Wann, Wer, Meldung, Art. Name the one with the posts" in imported(content).problem
    mapping = [word for pair in ("id=nr", "time=Wann", "source=WER", "text=Meldung") for word in ("--column", pair)]
    expected = [("1", START, "ana", "Flut"), ("2", START + 60, "bo", "Sturm")]
    assert imported(content, *mapping).of(*CORE) == expected
    assert "no column 'Zeit' for --column at" in imported(content, *mapping, "--column", "at=Zeit").problem
    headless = imported("1,ana,Flut\n3,bo,Sturm", "--column", "text=3", "--column", "source=2", "--column", "id=1")
    assert headless.of("source", "text") == [("ana", "Flut"), ("bo", "Sturm")]
    assert imported('{"a": {"b": "Flut"}, "text": "no"}', "--column", "text=a.b").of("text") == [("Flut",)]


@pytest.mark.parametrize(
    "options", [["--column", "text"], ["--column", "mood=x"], ["--encoding", "zip"], ["--timezone", "Mars"]]
)
def test_a_bad_option_is_named(options):
    assert imported("text\nFlood", *options).problem.startswith(f"{options[0]} is")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ('2,"Fire,bo', "its quotes do not pair up"),
        ("2,Fire, smoke,bo", "it has 4 cells, and the header has 3"),
        ("2,Fire", "it has 2 cells"),
        (f"2,{'Fire' * 300},bo", "it is over"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_row_is_named_and_costs_no_other(row, reason, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_LINE", 1000)
    done = imported(f'id,text,user\n1,"Two\nlines",ana\n{row}\n3,Flood,cy\n4,"Storm, wind",di')
    assert [post.id for post in done.posts] == ["1", "3", "4"] and f"(line 4: {reason}" in done.problem


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('text;id\n""Leave; now" he said";1', '"Leave; now" he said'),
        ('text,id\n"Say \\"go\\", now",1', 'Say "go", now'),
        ('text\tid\n"Leave" he said\t1', '"Leave" he said'),
        ("text\nFlood, 1,000 homes", "Flood, 1,000 homes"),
    ],
)
def test_quotes_as_careless_tools_write_them(content, text):
    assert imported(content).of("text") == [(text,)]


def test_a_workbook():
    noon = datetime.fromisoformat("2026-03-01 12:00")
    content = workbook(
        About=[["Collected in March"]],
        Monday=[["Flood posts"], [], HEADER, [1, noon, *ROWS[0][2:]], [2, *ROWS[1][1:]], [3, noon]],
        Later=[["ID", "Date", "Time", "Tweet"], *([1.45601e18, date(2026, 3, 1), time(12, n), n] for n in (2, 3))],
    )
    done = imported(content)
    assert [(post.id, post.at, post.source, post.text) for post in done.posts[:2]] == CLEAN
    assert [(post.at, post.text) for post in done.posts[2:]] == [(START + 120, "2"), (START + 180, "3")]
    assert "sheet Monday, row 6: it has no text" in done.problem and "Passed over the sheet About" in done.said
    assert "damaged or cut off" in imported(content[:-99]).problem


def test_a_quote_that_opens_a_text_swallows_no_rows_of_a_tsv():
    texts = ['"Leave now', "Fire", 'he said"']
    content = "id\ttext\tlabel\n" + "".join(f"{n}\t{text}\tx\n" for n, text in enumerate(texts))
    assert imported(content + '3\t"Two\nlines"\tx').of("text") == [(text,) for text in [*texts, "Two\nlines"]]


@pytest.mark.parametrize(
    "form", ["'{}'", '"""{}"""', "{}.0", "https://x.com/a/status/{}", '"tag:search.twitter.com,2005:{}"']
)
def test_an_id_in_a_wrapping_is_the_same_id(form):
    assert imported(f"tweet id, text\n{form.format(x_id())}, Flood").of("id", "at") == [(x_id(), START)]


def test_ids_cut_to_fifteen_digits_are_told_from_one_that_ends_in_zeros_by_chance():
    cut = x_id(serial=20_000)[:15] + "0000"
    done = imported(f"tweet_id,text\n{cut},Flood\n{cut},Fire")
    assert sorted(done.of("text", "at")) == [("Fire", START), ("Flood", START)] and "were rounded" in done.said
    others = "".join(f"{x_id(serial=n)},ana,Fire {n}\n" for n in (1, 2, 3))
    files = [save(f"{n}.csv", f"id,user,text\n{cut},ana,{text}\n{others}") for n, text in enumerate(["Flood", "Fl…"])]
    assert (cut,) in (found := run("import", *files).of("id")) and len(found) == 4


def test_joined_files_may_order_their_columns_differently():
    assert imported("id,text,user\n1,Flood,ana\nid,user,text\n2,bo,Fire").of("source", "text") == [
        ("ana", "Flood"),
        ("bo", "Fire"),
    ]

"""The report and the exports."""

import csv
import io
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import archive, calmwire, tweet
from daemons import BRIDGE, DENIAL, RUMOUR, RUMOURS, SHELTER, Daemon, chatter, spread_rumour
from markdown_it import MarkdownIt
from test_commands import get, run

from bot.platforms.links import link_to
from bot.review import decisions
from store.errors import CalmwireError
from store.items import State
from store.posts import Post

HOSTILE = "[/b] [update] \x1b[2J <script>document.title='x'</script> <img src=a.png> ![a](a.png) *b* | `c`"
CALL = "Please help, we are trapped on the roof at 12 Elm Street, need a boat, call 555 010 0199 #flood"
APPEAL = "Donate to the relief fund at the town hall on Market Square"
BIG = 1456010123456789012
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture
def event(x):
    """A live event with a corrected rumour, a call for help, a held notice and a gap."""
    spread_rumour(x)
    chatter(x, 30, age=100)
    for text in (f"{BRIDGE} {HOSTILE}", APPEAL):
        x.add(text, "county")
    x.add(CALL, "ana")
    daemon = Daemon(x, publish=["x"], review=False).round()
    x.add(f"{DENIAL}. Engineers have inspected it", "county", age=0)
    x.fail("search", "unavailable")
    return daemon.round()


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_the_report_in_a_browser(event):
    from playwright.sync_api import sync_playwright

    run("report", "--out", "report.html")
    address, asked, faults = Path("report.html").resolve().as_uri(), [], []
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=BROWSER).new_context(offline=True).new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", faults.append)
        page.goto(address)
        assert (asked, faults, page.title()) == ([address], [], "flood: situation report")
        assert page.locator("script, img").count() == 0
        assert page.locator("h2").all_inner_texts()[:5] == [
            "What is known", "What is disputed", "What was corrected", "Timeline", "Volume and mood",
        ]  # fmt: skip
        known = page.locator(".known").inner_text()
        assert "[/b] [update] [2J <script>" in known and RUMOUR not in known
        rumour, denial = page.locator(".pair > div").all_inner_texts()
        assert RUMOUR in rumour and "superseded" in rumour and DENIAL in denial
        for item in page.locator(".known li, .pair > div, .timeline tr").all():
            assert item.locator("a").first.get_attribute("href").startswith("https://x.com/i/status/")
        assert page.locator("rect.posts").first.bounding_box()["height"] > 0 and page.locator("rect.gap").count()
        assert "HTTP 503" in page.locator("#gaps + table").inner_text()
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert 1 <= page.pdf().count(b"/Type /Page\n") <= 4


@pytest.mark.parametrize("form", ["html", "md"])
def test_the_report_leaves_out_calls_for_help_and_what_is_held(event, form):
    result = run("report", "--format", form)
    assert not any(words in result.stdout for words in ("Elm", "555 010", "relief fund", "witness0", "\x1b"))
    assert "1 open" in result.stdout and "an appeal for money" in result.stdout and "--held" in result.stderr
    held = run("report", "--format", form, "--held").stdout
    assert "relief fund" in held and "Elm" not in held


def test_what_a_reviewer_rejected_is_not_in_the_report(x):
    for text in (BRIDGE, SHELTER):
        x.add(text, "county")
    daemon = Daemon(x, publish=["x"]).round()
    decisions.decide(daemon.db, daemon.event.id, daemon.items(SHELTER)[0].id, State.REJECTED)
    report = run("report").stdout
    assert "Mill Street" in report and "Northside" not in report

    decisions.edit(daemon.db, daemon.event.id, item := daemon.items(BRIDGE)[0].id, "A bridge is closed")
    decisions.decide(daemon.db, daemon.event.id, item, State.APPROVED)
    assert "Mill Street" not in run("report").stdout


def test_a_rejected_claim_is_nowhere_in_the_report():
    run("demo")
    for claim in get("claims", "--all"):
        if "not collapsed" in claim["text"] or "Useless" in claim["text"]:
            run("verdict", "reject", claim["id"])
    assert not any(words in run("report").stdout for words in ("not collapsed", "Useless"))


def test_markdown_keeps_a_posts_text_as_text(event):
    run("report", "--out", "report.md")
    page = MarkdownIt("commonmark").enable("table").render(Path("report.md").read_text(encoding="utf-8"))
    assert "&lt;script&gt;" in page and "*b* | `c`" in page
    assert not any(tag in page for tag in ("<script", "<img", "<em>", "<code>"))
    assert page.count("<h2>") >= 8 and '<a href="https://x.com/i/status/' in page


def test_a_report_on_a_past_time_has_only_its_posts_and_repeats_no_rumour():
    run("demo")
    report = run("report", "--format", "md", "--from", "2026-04-01 06:20", "--until", "2026-04-01 06:33").stdout
    known, corrected = report.split("## What was corrected")[:2]
    assert "Ferris Dam has collapsed" in corrected and "Ferris" not in known and "substation" not in report
    with pytest.raises(CalmwireError, match="no posts"):
        run("report", "--from", "2027-01-01")


@pytest.mark.parametrize(
    ("fields", "link"),
    [
        ({"id": "12", "platform": "x"}, "https://x.com/i/status/12"),
        ({"id": "12", "platform": ""}, None),
        (
            {"id": "at://did:plc:a/app.bsky.feed.post/3k", "platform": "bluesky"},
            "https://bsky.app/profile/did:plc:a/post/3k",
        ),
        ({"id": "1", "platform": "mastodon", "uri": "https://a.test/users/b/1"}, "https://a.test/users/b/1"),
        ({"id": "1", "platform": "mastodon", "uri": "javascript:alert(1)"}, None),
        ({"id": "1", "platform": "rss", "link": 'https://a.test/"><b>\x1b'}, None),
    ],
)
def test_a_link_is_a_web_address_or_nothing(fields, link):
    assert link_to(Post(at=0, source_id="", source="", text="", **fields)) == link


TEXTS = [
    "=1+1",
    " +cmd|' /C calc'!A0",
    "-2 degrees",
    "@ana hi",
    "'tis wet",
    'a;=SUM(A1)\n=1+1\n@SUM(1);"=2',
    'two\nlines, "quoted" 🌊',
    "\x1b=2",
]


@pytest.fixture
def odd():
    rows = [tweet(BIG + n, text, n, "=me" if n == 1 else None) for n, text in enumerate(TEXTS + RUMOURS)]
    run("replay", archive(Path("odd.jsonl"), rows), "--once")


@pytest.mark.parametrize("table", ["posts", "claims", "sources", "digests", "matrix"])
def test_no_cell_is_a_formula_and_no_id_is_a_number_and_both_forms_agree(odd, table):
    for name in ("out.csv", "out.jsonl"):
        run("export", table, "--out", name)
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_bytes().decode("utf-8-sig"), newline="")))
    lines = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [list(row) for row in rows] == [list(line) for line in lines] != []
    for cell in (piece for row in rows for whole in row.values() for piece in re.split(r'[;\n]"*', whole)):
        assert not cell.lstrip().startswith(("=", "+", "-", "@")) and "\x1b" not in cell
        assert not (cell.isdigit() and len(cell) > 11)
    shared = run("export", table, "--ids-only").stdout
    assert (
        not any(words in shared for words in ("Ferris", "wet", "1+1", "user"))
        and len(shared.splitlines()) == len(rows) + 1
    )


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_exported_posts_read_back(odd, name):
    before = get("posts", "--all")
    run("export", "posts", "--out", name)
    run("import", name, "--event", "again")
    changed = {TEXTS[5], TEXTS[7]} if name == "out.csv" else set()
    for old, new in zip(before, get("posts", "--all"), strict=True):
        assert old == new or (old["text"] in changed and old["id"] == new["id"])


def test_the_matrix_agrees_with_the_claims(odd):
    cells = list(map(json.loads, run("export", "matrix", "--format", "jsonl").stdout.splitlines()))
    for claim in get("claims", "--all"):
        own = [cell for cell in cells if cell["claim_id"] == claim["id"]]
        assert sum(cell["posts"] for cell in own) == len(claim["post_ids"])
        assert sum(cell["witness"] for cell in own) == claim["independent_sources"]
        assert RUMOUR not in claim["text"] or not any(cell["moody_posts"] for cell in own)


@pytest.mark.parametrize(
    ("out", "message"),
    [("calmwire.db", "own files"), ("posts.xlsx", "cannot write"), ("no/posts.csv", "does not exist")],
)
def test_a_wrong_file_is_refused_and_nothing_is_lost(odd, out, message):
    with pytest.raises(CalmwireError, match=message):
        run("export", "posts", "--out", out, *["--format", "csv"] * out.endswith("db"))
    assert len(get("posts", "--all")) == len(TEXTS + RUMOURS)


def test_posts_claims_and_exports_take_the_same_search_and_times(odd):
    times = "--from", "2026-03-01 12:08", "--until", "2026-03-01 12:10"
    assert [post["id"] for post in get("posts", *times)] == [str(BIG + 8), str(BIG + 9)]
    assert len(run("export", "posts", *times).stdout.splitlines()) == 3
    assert [RUMOUR in claim["text"] for claim in get("claims", *times)] == [True]
    assert [RUMOUR in claim["text"] for claim in get("claims", "--search", "downstream")] == [True]
    assert "Try fewer" in run("claims", "--search", "downstream", *times).stderr
    assert get("posts", "--from", "2026-03-01T12:12Z")[0]["at"].startswith("2026-03-01T12:12")


def test_the_shell_completes_commands_and_events(odd):
    def complete(*words):
        line = {"COMP_WORDS": " ".join(["calmwire", *words]), "COMP_CWORD": str(len(words))}
        return calmwire(env=os.environ | line | {"_CALMWIRE_COMPLETE": "complete_bash"}).stdout.split()

    assert complete("rep") == ["replay", "report"]
    assert complete("claims", "--event", "o") == ["odd"]

"""The offline commands, as a user and a script meet them."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from conftest import COMMAND, START, archive, ask, calmwire, tweet
from typer.testing import CliRunner

from bot.insight import suggestions
from bot.settings import Method, Settings
from cli.main import app
from store import events, posts
from store.claims import Source, Status
from store.database import connect
from store.errors import CalmwireError

HEAVY = {"apprise", "apscheduler", "chardet", "jinja2", "requests", "scipy", "textual", "tweepy"}

REPORTS = [
    "Police have closed Mill Street bridge after flooding",
    "Mill Street bridge closed by police as flooding worsens",
    "Flooding: police say Mill Street bridge is closed",
    "Officials confirm police closed Mill Street bridge, flooding reported",
]
ODD = "Bridge closed [/b] [red] :fire: \x1b[2J\x1b]0;title\x07 \0 \u202e\tnow\nreally"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


def run(*words):
    """The command in this process, which is far quicker. Its errors are raised."""
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def get(*words):
    return json.loads(run(*words, "--json").stdout)


def has_offset(stamp):
    return datetime.fromisoformat(stamp).utcoffset() is not None


def in_terminal(*words):
    """The lines that stay on a terminal 80 columns wide."""
    screen, terminal = os.openpty()
    env = os.environ | {"COLUMNS": "80", "TERM": "xterm", "PYTHONUTF8": "1"}
    with subprocess.Popen([*COMMAND, *words], stdout=terminal, stderr=terminal, env=env), io.FileIO(screen) as file:
        os.close(terminal)
        drawn = b""
        try:
            while chunk := file.read(4096):
                drawn += chunk
        except OSError:  # how Linux ends a terminal's output
            pass
    kept = re.sub(r"[^\n]*\n[^\n]*\x1b\[1A|[^\n]*\x1b\[2K", "", drawn.decode())  # cursor up, and erase line
    return re.sub(r"\x1b\[[\d;?]*\w|\r", "", kept).splitlines()


@pytest.fixture
def flood():
    rows = [tweet(n, text, n) for n, text in enumerate(REPORTS, 1)]
    return archive(Path("flood.jsonl"), [*rows, tweet(5, "Praying for you all, so sad", 25), tweet(6, ODD, 45)])


def test_the_fixed_json_shapes(flood):
    items = [json.loads(line) for line in calmwire("replay", flood, "--json").stdout.splitlines()]
    claims, listed, status = ask("claims", "--all"), ask("posts", "--all"), ask("status")
    assert items and items[0]["kind"] == "claim"
    for item in items:
        assert has_offset(item["at"]) and item["text"] and item["post_id"] in list("123456")
        assert item["claim_id"] in [claim["id"] for claim in claims]
    for claim in claims:
        assert claim["text"] and claim["post_id"] in claim["post_ids"] and claim["status"] in list(Status)
        assert 0 <= claim["neutral"] <= 1 and 0 <= claim["credibility"] <= 1
    assert sorted(post for claim in claims for post in claim["post_ids"]) == list("123456")
    assert get("claims", "--top", 1) == claims[:1] and get("claims", "--top", 10**30) == claims
    first = {"id": "1", "source": "user1", "at": "2026-03-01T12:01:00+00:00", "text": REPORTS[0]}
    assert listed[0].items() >= first.items() and listed[5]["text"] == ODD
    assert (status["posts"], status["gaps"]) == (6, [])
    assert get("explain", f"#{claims[0]['id']}").items() >= claims[0].items()


@pytest.mark.parametrize(
    ("options", "recorded"),
    [
        *((["--method", method], {"method": method}) for method in Method),
        (["--mood", "lexicon"], {"mood": "lexicon"}),
        (["--mood", "VADER", "--once"], {"mood": "vader", "once": True}),
        (["--similarity", "jaccard"], {"similarity": "jaccard"}),
        (["--paper"], {"method": "msem", "mood": "lexicon", "similarity": "jaccard"}),
    ],
    ids=str,
)
def test_each_analysis_is_recorded_and_can_be_inspected(flood, options, recorded):
    run("replay", flood, *options)
    assert get("status")["settings"].items() >= recorded.items()
    assert "Why" in run("explain", get("claims")[0]["id"]).stdout
    assert len(run("sources").stdout.splitlines()) == 1 + len(get("sources")) == 7


def test_claims_at_a_time_and_by_status(flood):
    Path("calmwire.toml").write_text('[events.flood]\nkeywords = ["flood"]\ntimezone = "Asia/Tokyo"')
    run("replay", flood)
    then = get("claims", "--at", "2026-03-01 21:15")
    assert sorted(post for claim in then for post in claim["post_ids"]) == list("1234")
    assert get("claims", "--at", "2026-03-01T12:15Z") == then
    run("verdict", "reject", then[0]["id"])
    assert [claim["id"] for claim in get("claims", "--status", "rejected")] == [then[0]["id"]]
    assert get("claims", "--at", "2026-03-01 21:15", "--status", "rejected") == []
    assert "verdicts on the earlier analysis are dropped" in run("replay", flood).stderr


def test_posts_lists_the_latest_and_searches(flood):
    run("import", flood)
    assert [post["id"] for post in get("posts", "--top", 2)] == ["5", "6"]
    assert [post["id"] for post in get("posts", "--search", "POLICE say")] == ["3"]
    assert get("posts", "--search", 'NEAR( "') == []
    assert "No post matches" in run("posts", "--search", "volcano").stderr


def test_several_events_share_a_file(flood):
    run("replay", flood)
    before = get("claims", "--all")
    run("demo")
    assert "Event: demo" in run("claims").stderr
    assert get("claims", "--all", "--event", "flood") == before
    with pytest.raises(CalmwireError, match="holds real posts"):
        run("demo", "--event", "flood")


def test_the_demo_replaces_an_older_script():
    db = connect(Path("calmwire.db"), create=True)
    posts.add(db, events.use(db, "demo").id, [posts.Post("demo-1", START, "a", "a", "Outworn")])
    assert run("demo").stdout == run("demo").stdout != ""
    assert get("posts", "--search", "outworn") == []


@pytest.mark.parametrize("command", ["posts", "claims", "explain"])
def test_a_posts_text_stays_text(command):
    run("replay", archive(Path("odd.jsonl"), [tweet(1, ODD, source="[/i]\x1b")]))
    shown = run(command, *([get("claims")[0]["id"]] if command == "explain" else [])).stdout
    assert "Bridge closed [/b] [red] :fire: [2J]0;title now really" in shown
    assert not set(shown) & set("\x1b\x07\0\u202e")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["replay", "missing.jsonl", "--event", "flood"], "There is no file"),
        (["replay", "flood.jsonl", "empty.jsonl"], "is empty"),
        (["replay", "table.csv", "--event", "flood"], "holds no posts"),
        (["replay", "flood.jsonl", "--paper", "--method", "em"], "--paper"),
        (["replay"], "nothing to replay"),
        (["replay", "--event", "fire"], "one of: flood"),
        (["import", "flood.jsonl", "--event", " "], "name is empty"),
        (["claims", "--event", "fire"], "one of: flood"),
        (["claims", "--at", "noon"], "must be a date or time"),
        (["claims", "--at", "0001-01-01"], "no digest by that time"),
        (["explain", "999"], "has no claim 999"),
        (["explain", "9" * 30], "not a claim's id"),
        (["verdict", "merge", "1", "one"], "not a claim's id"),
        (["evaluate", "flood.jsonl"], "no file of labels"),
    ],
    ids=str,
)
def test_bad_input_loses_nothing(flood, words, message):
    Path("empty.jsonl").touch()
    Path("table.csv").write_text("id,place\n1,Millbrook\n")
    run("replay", flood)
    before = get("claims", "--all"), get("status")
    with pytest.raises(CalmwireError, match=message):
        run(*words)
    assert (get("claims", "--all"), get("status")) == before


@pytest.mark.parametrize(
    ("files", "words", "message"),
    [
        ({}, ["claims"], "There is no database"),
        ({"calmwire.db": "notes"}, ["demo"], "not a database"),
        ({"calmwire.toml": "[events.flood]\nwindw = 1"}, ["replay", "flood.jsonl"], "Did you mean `window`?"),
        ({".env": "CALMWIRE_CONFIG=."}, ["replay", "flood.jsonl"], "cannot be used"),
        pytest.param({}, ["import", "flood.jsonl", "--event", "\udcff"], "UTF-8", marks=posix),
    ],
)
def test_an_error_is_one_plain_line(flood, files, words, message):
    for name, text in files.items():
        Path(name).write_text(text)
    done = calmwire(*words, fails=True)
    [line] = done.stderr.splitlines()
    assert line.startswith("Error: ") and message in line and not done.stdout


def test_a_cut_off_file_is_replayed_and_still_fails(flood):
    flood.write_bytes(flood.read_bytes()[:-20])
    assert "line 6: the file is cut off" in calmwire("replay", flood, fails=True).stderr
    assert sum(len(claim["post_ids"]) for claim in get("claims", "--all")) == 5


def test_posts_that_are_not_analysed_are_pointed_out(flood):
    run("import", flood, "--event", "big flood")
    with pytest.raises(CalmwireError, match="calmwire replay --event 'big flood'"):
        run("claims")
    run("replay", "--event", "big flood")
    assert "not analysed" not in run("claims").stderr
    run("import", archive(Path("later.jsonl"), [tweet(7, "Open again", 90)]), "--event", "big flood")
    assert "Posts after 2026-03-01 12:50 are not analysed" in run("claims").stderr


def test_settings_that_leave_out_every_post_are_pointed_out(flood):
    Path("calmwire.toml").write_text('[events.flood]\nkeywords = ["flood"]\nsince = 2030-01-01')
    assert "Every post was left out" in run("replay", flood).stderr


def test_agencies_are_suggested_and_outlets_are_not():
    names = ["MillbrookPD", "CountyOEM", "AlderCounty", "CityNews5", "CBCAlerts", "ana"]
    sources = [Source(name, name, 1, 1, None, None) for name in names] + [Source("0", "QuietPolice", 1, 0, None, None)]
    assert suggestions.officials(sources, Settings(official=("countyoem",))) == ["MillbrookPD", "AlderCounty"]


@posix
@pytest.mark.parametrize("words", [["posts"], ["posts", "--json"], ["status"], ["status", "--json"]], ids=str)
def test_a_closed_pipe_ends_quietly(flood, words, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    run("import", flood)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words, "--event", "flood"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@posix
def test_ctrl_c_ends_quietly_and_loses_nothing(flood):
    run("replay", flood)
    before = get("claims", "--all")
    os.mkfifo("slow.jsonl")
    with subprocess.Popen(
        [*COMMAND, "replay", "slow.jsonl", "--event", "flood"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        with Path("slow.jsonl").open("w"):
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert get("claims", "--all") == before


def test_forced_colour_leaves_json_in_the_pipe(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert [json.loads(line) for line in calmwire("demo", "--json").stdout.splitlines()]


@posix
def test_the_progress_bar_leaves_no_trace_among_the_digests():
    lines = in_terminal("demo")
    assert any(line.startswith("demo, ") for line in lines)
    assert not any("Analysing" in line or len(line) > 80 for line in lines)


def loaded_by(*words):
    """The packages that the real command imports."""
    script = "import atexit, sys, cli.main; atexit.register(lambda: print(*sys.modules)); cli.main.main()"
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, encoding="utf-8", check=True)
    return {name.partition(".")[0] for name in done.stdout.splitlines()[-1].split()}


@pytest.mark.parametrize("words", ["--help", "claims --help", "replay --help", "verdict split --help"])
def test_help_loads_nothing_heavy(words):
    assert not loaded_by(*words.split()) & {"numpy", "pydantic", "regex", "sqlite_utils", *HEAVY}


def test_the_commands_that_read_load_nothing_heavy():
    run("demo")
    for words in (
        "claims --search flood",
        "posts --search flood",
        "explain 1",
        "sources",
        "status",
        "requests",
        "forecast",
    ):
        assert not loaded_by(*words.split()) & {"pydantic", "sqlite_utils", *HEAVY}, words


def test_help_cuts_no_summary_short():
    assert "replay" in (shown := calmwire("--help").stdout) and not re.search(r"\w\.\.\.$", shown, re.MULTILINE)


def test_the_monitor_says_when_an_event_was_never_started():
    run("demo")
    run("init", "flood", "-k", "flood")
    done = calmwire("status", "--check", fails=True)
    assert (done.returncode, done.stdout) == (2, "CRITICAL flood: It has never been collected. Start `calmwire run`.\n")


def test_a_command_leaves_everything_in_the_one_file(folder):
    for words in ("demo", "verdict reject 9", "export posts --out posts.csv", "replay posts.csv", "claims"):
        calmwire(*words.split())
        assert [file.name for file in folder.glob("calmwire.db*")] == ["calmwire.db"], words


def test_an_archive_can_be_replayed_with_no_database_file(folder, monkeypatch):
    monkeypatch.setenv("CALMWIRE_DB", ":memory:")
    path = archive(folder / "posts.jsonl", [tweet(1, "Mill Street bridge is closed")])
    assert "1 new" in calmwire("replay", path, "--once").stderr

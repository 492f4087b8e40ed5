"""The README and the five-minute start work as they are written, and the manual's references lead somewhere."""

import os
import pty
import re
import select
import shlex
import signal
import subprocess
import termios
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import COMMAND
from daemons import until
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ("benchmarks", "bot", "cli", "docs", "store", "tests")
NOTICE = "Evacuation order for Old Town. Leave now. A shelter is open at Hilltop School."
# What a command that stays open shows once it works, and the keys that end it.
ANSWERS = {"dashboard": ("Evacuation order", b"q"), "review": ("(q)uit", b"a\n"), "run": ("Posts so far: 1.", b"")}


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(name):
    return [(token.info, token.content) for token in tokens(ROOT / name) if token.type == "fence"]


def commands(script):
    """The arguments of each calmwire command. The other lines only set up the shell."""
    lines = (shlex.split(line, comments=True) for line in re.split(r"\n|&&", script))
    return [words[1:] for words in lines if words and Path(words[0]).name == "calmwire"]


def outline(text):
    """Without the wrapping, and with one sign for any time or number."""
    text = re.sub(r"\d+ [A-Z][a-z]{2} [\d:]+ [A-Z]+", "0", " ".join(text.split()))
    return re.sub(r"\d+", "0", text)


class Terminal:
    """One command, on a pseudo-terminal."""

    def __init__(self, words):
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (30, 120))
        env = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
        self.process = subprocess.Popen([*COMMAND, *words], stdin=theirs, stdout=theirs, stderr=theirs, env=env)
        os.close(theirs)
        self._seen = b""

    @property
    def text(self):
        with suppress(OSError):  # the command has ended
            while select.select([self._ours], [], [], 0)[0] and (more := os.read(self._ours, 1 << 16)):
                self._seen += more
        return re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", self._seen.decode(errors="replace"))

    def expect(self, words, shape=str):
        with suppress(AssertionError):
            until(lambda: shape(words) in shape(self.text) or self.process.poll() is not None)
        assert shape(words) in shape(self.text)

    def press(self, keys):
        os.write(self._ours, keys)

    def finish(self):
        until(lambda: self.text and self.process.poll() is not None)
        assert self.process.returncode == 0, self.text
        assert not re.search("Error|Warning|Traceback|FAILED", self.text), self.text

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


@pytest.fixture
def type_in(bluesky, monkeypatch):
    """A function that runs a command as a new user would, who has no keys. The daemon goes on until the test ends."""
    monkeypatch.delenv("BLUESKY_HANDLE")
    monkeypatch.delenv("BLUESKY_APP_PASSWORD")
    opened = []

    def run(words):
        opened.append(terminal := Terminal(words))
        if answer := ANSWERS.get(words[0]):
            terminal.expect(answer[0])
            terminal.press(answer[1])
        if words[0] != "run":
            terminal.finish()
        return terminal

    try:
        yield run
        for terminal in opened:
            terminal.process.send_signal(signal.SIGINT)
            terminal.finish()
    finally:
        for terminal in opened:
            terminal.close()


def test_the_readmes_commands_work_in_order_and_leave_nothing_for_git(type_in, bluesky):
    bluesky.add(f"{NOTICE} #flood")
    typed = [words for kind, script in blocks("README.md") if kind == "sh" for words in commands(script)]
    assert (typed[0], typed[-1]) == (["demo"], ["run"])
    for words in typed:
        type_in(words)
    ignored = [line.lstrip("/") for line in (ROOT / ".gitignore").read_text().splitlines() if line]
    assert [path for path in Path().iterdir() if not any(map(path.match, ignored))] == []
    assert not bluesky.posted


def test_the_readme_has_two_set_up_commands():
    lines = [line for _, script in blocks("README.md") for line in script.splitlines() if "pip install" in line]
    assert [line.rpartition("/")[2] for line in lines] == ["calmwire demo", "pytest"]


def test_the_five_minute_start_shows_what_happens_and_ends_in_a_post(type_in, bluesky):
    bluesky.add(NOTICE, "county")
    bluesky.env["BLUESKY_APP_PASSWORD"] = "xxxx-xxxx-xxxx-xxxx"
    for kind, content in blocks("docs/start.md"):
        if kind == "toml":
            Path("calmwire.toml").write_text(f'{content}poll = "1s"\n')  # or posting would take a minute
        elif kind == "ini":
            Path(".env").write_text(content)
        elif kind == "sh":
            for words in commands(content):
                assert words[0] != "review" or not bluesky.posted
                terminal = type_in(words)
        else:
            terminal.expect(content, outline)
    until(lambda: bluesky.posted)
    assert NOTICE in bluesky.posted[0]["text"]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    headings = (found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [target for target in targets if target and "://" not in target]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(links(ROOT / "README.md"))


def test_every_path_that_is_named_exists():
    code = [
        path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".toml", ".sql")
    ]
    named = re.compile(rf"(?<![\w/.-])(?:{'|'.join(FOLDERS)})/[\w/*.-]*[\w/*]")
    missing = [
        f"{file.relative_to(ROOT)} names {path}"
        for file in [*PAGES, ROOT / ".env.example", *code]
        for path in named.findall(file.read_text(encoding="utf-8"))
        if not any(ROOT.glob(path))
    ]
    assert missing == []

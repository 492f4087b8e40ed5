"""The docs say what the program does."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
import reference
from conftest import calmwire
from typer.main import get_command
from typer.testing import CliRunner

from bot import config, lists, settings
from bot.text.features import CLUES
from cli.main import app
from store.database import connect

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_readme_shows_the_demos_real_output():
    shown = re.search(r"```text\n(.*?)```", page("README.md"), re.DOTALL)[1]
    assert " ".join(shown.split()) in " ".join(calmwire("demo").stdout.split())
    assert "Ferris Dam" in calmwire(*re.search(r"calmwire (explain \d+)", page("README.md"))[1].split()).stdout


def test_ci_runs_the_readmes_test_command():
    assert re.search(r"^.*/pytest$", page("README.md"), re.MULTILINE)[0] in page(".ci/run")


def test_the_reference_is_that_of_the_real_commands():
    assert page("docs/commands.md") == reference.page(), "Run `python tests/reference.py`."
    overview = page("docs/commands.md").partition("\n## ")[0]
    assert all(f"`{name.split()[0]}`" in overview for name in reference.commands())


@pytest.mark.parametrize("name", reference.commands())
def test_each_commands_example_parses(name):
    program, *words = shlex.split(reference.about(reference.commands()[name])[1], comments=True)
    assert [program, *words[: len(name.split())]] == ["calmwire", *name.split()]
    assert "Example: calmwire" in CliRunner().invoke(app, [*name.split(), "--help"]).stdout
    command = get_command(app)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context(name, words)


def test_every_setting_and_table_is_documented(folder):
    for name in {field.name for field in fields(settings.Settings)} - {"paper", "once"}:
        assert f"`{name}`" in page("docs/settings.md")
    manual = "".join(map(page, (ROOT / "docs").glob("*.md")))
    for (table,) in connect(folder / "new.db", create=True).execute(
        "select name from sqlite_master where type = 'table'"
    ):
        assert table.startswith(("_", "sqlite_", "posts_fts_")) or f"`{table}`" in manual


def test_the_example_settings_are_valid():
    example = re.search(r"```toml\n(.*?)```", page("docs/settings.md"), re.DOTALL)[1]
    assert config.parse(example)["river-flood"].official == ("countyoem",)


def test_the_example_words_are_valid_and_every_clue_is_documented():
    Path("words.toml").write_text(re.findall(r"```toml\n(.*?)```", page("docs/settings.md"), re.DOTALL)[1], "utf-8")
    assert all(map(lists.added, lists.TABLES))
    assert all(f"`{clue}`" in page("docs/settings.md") for clue in CLUES)

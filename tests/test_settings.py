"""calmwire.toml, .env and `init`."""

import re
from pathlib import Path

import pytest
from conftest import START, archive, ask, calmwire, tweet

from bot import config
from bot.live.starter import add_event
from bot.settings import Settings
from store.errors import CalmwireError

EVENT = '[events.flood]\nkeywords = ["flood"]\n'
CONFIG = Path("calmwire.toml")


def test_only_keywords_are_required():
    assert config.parse(EVENT) == {"flood": Settings(keywords=("flood",), collect=("bluesky",))}
    assert config.load() == {}


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('poll = "30s"', 30),
        ('window = "1.5 H"', 5400),
        ('digest_every = "2d"', 172800),
        ('official = ["@CountyOEM", " police "]', ("countyoem", "police")),
        (
            'official = ["@A.bsky.social", "@A@b.org", "https://b.org/A"]',
            ("a.bsky.social", "a@b.org", "https://b.org/A"),
        ),
        ('publish = ["X", "x"]', ("x",)),
        ('retention = "30d"', 30 * 86400),
        ('method = "MSEM"', "msem"),
        ('timezone = "america/chicago"', "America/Chicago"),
        ("review = false", False),
        ("daily_budget_usd = 2.5", 2.5),
        ("since = 2026-03-01", START - 12 * 3600),
        ('since = "2026-03-01 06:00"\ntimezone = "America/Chicago"', START),
        ('since = 2026-03-01T13:00:00+01:00\ntimezone = "America/Chicago"', START),
    ],
)
def test_a_setting_is_read(line, value):
    assert getattr(config.parse(EVENT + line)["flood"], line.split()[0]) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EVENT + 'windw = "1h"', "no setting `windw`. Did you mean `window`?"),
        (EVENT + "paper = true", "no setting `paper`"),
        (EVENT + "poll = 60", "`poll` is 60, but must be a duration"),
        (EVENT + 'poll = "0s"', "must be a duration"),
        (EVENT + f'window = "{"9" * 400}d"', "must be a duration"),
        (EVENT + 'review = "false"', "true or false, without quotes"),
        (EVENT + 'official = "@county"', "a list of texts"),
        (EVENT + 'mute = ["two words"]', "must be accounts"),
        (EVENT + 'publish = ["twitter"]', 'must be "x"'),
        (EVENT + 'collect = ["rss"]', "names no feed"),
        (EVENT + 'feeds = ["file:///etc/hosts"]', "must be addresses"),
        (EVENT + 'official = ["https://me:key@example.org/feed"]', "must be accounts or feeds"),
        (EVENT + 'retention = "1h"', "shorter than `window`"),
        (EVENT + 'timezone = "../Mars"', "must be a time zone"),
        (EVENT + 'since = "02/03/2026"', "must be a date or time"),
        (EVENT + "daily_budget_usd = nan", "a number of dollars"),
        (EVENT + "daily_budget_usd = true", "a number of dollars"),
        (EVENT + "window = 6h", "line 3"),
        ("[events.flood]", "no keywords"),
        ('keywords = ["flood"]', "`keywords` is outside any event"),
        ('[[events]]\nkeywords = ["flood"]', "outside any event"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_wrong_setting_is_named(text, message):
    with pytest.raises(CalmwireError, match=re.escape(message)):
        config.parse(text)


def test_where_to_collect_follows_from_the_keys_and_the_officials(monkeypatch):
    officials = 'official = ["@county", "@county@social.test", "https://example.org/feed"]\n'
    assert config.parse(EVENT + officials)["flood"].collect == ("bluesky", "mastodon", "rss")
    monkeypatch.setenv("X_BEARER_TOKEN", "token")
    assert config.parse(EVENT)["flood"].collect == ("x",)
    assert config.parse(EVENT + officials + 'collect = ["bluesky"]')["flood"].collect == ("bluesky", "rss")


def test_a_file_saved_on_windows():
    CONFIG.write_bytes('\ufeff[events.crue]\r\nkeywords = ["Montréal"]\r\n'.encode())
    add_event("flood", ["flood"])
    assert [event.keywords for event in config.load().values()] == [("Montréal",), ("flood",)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read(encoding):
    CONFIG.write_text('[events.crue]\nkeywords = ["Montréal"]', encoding=encoding)
    assert config.load()["crue"].keywords == ("Montréal",)


def test_options_override_the_file_and_paper_stands_alone():
    chosen = Settings(method="sums", mood="vader")
    assert chosen.override("em", None, None, paper=False) == Settings(method="em", mood="vader")
    assert chosen.override(None, None, None, paper=True) == Settings(
        method="msem", mood="lexicon", similarity="jaccard", paper=True
    )
    with pytest.raises(CalmwireError, match="--paper"):
        chosen.override("em", None, None, paper=True)


def test_init_adds_to_the_file_and_its_comments_are_valid_settings():
    CONFIG.write_text("# Ours\n" + EVENT)
    calmwire("init", 'São "Paulo".1', "--keyword", "river flood", "-k", "#crue\\🌊")
    text = CONFIG.read_text(encoding="utf-8")
    assert text.startswith("# Ours\n" + EVENT)
    assert config.load()['São "Paulo".1'].keywords == ("river flood", "#crue\\🌊")
    assert config.parse(re.sub(r"(?m)^# (?=\w+ = )", "", text))['São "Paulo".1'].accounts_on("bluesky")


@pytest.mark.parametrize(("name", "keyword"), [("flood", "a"), (" ", "a"), ("a\x7f", "a"), ("new", "?"), ("new", "")])
def test_a_refused_init_leaves_the_file_alone(name, keyword):
    CONFIG.write_text(EVENT)
    with pytest.raises(CalmwireError):
        add_event(name, [keyword])
    assert CONFIG.read_text() == EVENT


def test_dotenv_names_the_files_and_the_environment_overrides_it(monkeypatch):
    Path(".env").write_bytes(b'\xef\xbb\xbfCALMWIRE_DB = "our $HOME.db" # note\r\nexport CALMWIRE_CONFIG=our.toml\r\n')
    Path("our.toml").write_text(EVENT + 'timezone = "Asia/Tokyo"')
    calmwire("replay", archive(Path("flood.jsonl"), [tweet(1, "The bridge is closed")]))
    assert ask("posts")[0]["at"] == "2026-03-01T21:00:00+09:00"
    monkeypatch.setenv("CALMWIRE_DB", "~other.db")
    calmwire("import", "flood.jsonl")
    assert {path.name for path in Path().glob("*.db")} == {"our $HOME.db", "~other.db"}

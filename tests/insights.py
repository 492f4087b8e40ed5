"""Runs the real commands in this process, on a story's database."""

import json
from pathlib import Path

from stories import Story
from typer.testing import CliRunner

from bot.replay import replay
from bot.settings import Settings
from cli.main import app
from store import events, posts
from store.database import connect

ROOF = "Please help, we are trapped on the roof at 12 Elm Street with two kids"


def run(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def get(*words):
    return json.loads(run(*words, "--json"))


def analyse(story: Story, name="story", **settings):
    """Adds the story's posts to an event in the default database, replays it, and returns the items."""
    story.db = connect(Path("calmwire.db"), create=True)
    story.event = events.use(story.db, name)
    posts.add(story.db, story.event.id, story.posts)
    digests = replay(story.db, story.event, Settings(**story.settings | settings), lambda done, total: None)
    story.items = [item for digest in digests for item in digest]
    story.event = events.get(story.db, name)
    return story.items


def intents():
    return {post["text"]: post["intent"] for post in get("posts", "--all")}

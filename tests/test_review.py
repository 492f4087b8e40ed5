import os
import pty
import select
import subprocess
from contextlib import contextmanager

import pytest
from conftest import COMMAND, calmwire
from daemons import BRIDGE, DENIAL, RUMOUR, SHELTER, UNREVIEWED, WATER, Daemon, spread_rumour, told, until
from test_commands import get

from bot.review import decisions
from store import events
from store.errors import CalmwireError
from store.items import State


@pytest.fixture
def daemon(x):
    """Three items wait."""
    for text in (BRIDGE, SHELTER, WATER):
        x.add(text, "county")
    return Daemon(x, publish=["x"]).round()


@contextmanager
def terminal():
    """`calmwire review` on a terminal. Yields a function that waits for a prompt, types, and returns what it read."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen([*COMMAND, "review"], stdin=theirs, stdout=theirs, stderr=theirs)

    def answer(prompt, keys):
        seen = bytearray()

        def prompted():
            while select.select([ours], [], [], 0)[0]:
                seen.extend(os.read(ours, 4096))
            return prompt.encode() in seen

        until(prompted)
        os.write(ours, keys.encode())
        return " ".join(seen.decode(errors="replace").split())

    try:
        yield answer
        assert process.wait(60) == 0
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_only_what_is_approved_is_posted(x, daemon):
    daemon.digest()
    assert not x.posted
    bridge, shelter, water = (daemon.items(text)[0].id for text in (BRIDGE, SHELTER, WATER))
    listed = {item["id"]: item["posts"] for item in get("review")}
    assert set(listed) == {bridge, shelter, water}

    calmwire("review", "--approve", bridge, "--approve", bridge, "--reject", shelter)
    daemon.digest().digest()
    assert [post["text"] for post in x.posted] == listed[bridge]
    assert daemon.health.items == {"sent": 1, "rejected": 1, "waiting": 1}
    assert "no longer waiting" in calmwire("review", "--approve", bridge, fails=True).stderr


def test_an_edit_waits_for_approval_and_loses_its_links_and_pings(x, daemon):
    [item] = daemon.items(BRIDGE)
    calmwire("review", "--edit", item.id, "Bridge shut #flood, says @county. Call 555 010 0199. https://example.org/a")
    assert not daemon.round().x.posted
    calmwire("review", "--approve", item.id)
    daemon.digest().digest()
    assert [post["text"] for post in x.posted] == ["Bridge shut #flood, says county. Call 555 010 0199."]
    assert not any(x.posted[0]["id"] in claim["post_ids"] for claim in get("claims", "--all"))


def test_bad_decisions_change_nothing(daemon):
    before = daemon.items()
    first = before[0].id
    for words in (["--approve", 10**30], ["--approve", first, "--reject", first], ["--edit", first, " "]):
        assert "Error: " in calmwire("review", *words, fails=True).stderr
    with pytest.raises(CalmwireError, match="Shorten"):
        decisions.edit(daemon.db, daemon.event.id, first, "word " * 500)
    assert daemon.items() == before
    assert decisions.edit(daemon.db, daemon.event.id, first, "caf\udce9 shut").text == "caf? shut"


def test_without_a_terminal_it_only_lists(daemon):
    assert BRIDGE in " ".join(calmwire("review", input="a\na\na\n").stdout.split())
    assert daemon.states() == ["waiting"] * 3


def test_items_that_wait_in_another_event_are_pointed_out(daemon):
    events.use(daemon.db, "fire")
    assert "--event flood" in calmwire("review").stderr


def test_the_prompt_approves_edits_and_rejects(x, daemon):
    first = daemon.items()[0]
    with terminal() as answer:
        assert first.text in answer("(q)uit", "\n")  # Enter alone decides nothing
        answer("(q)uit", "A\n")
        assert f"Item {first.id} is approved." in answer("(q)uit", "e\n")
        answer("New text", "Stay [bold]indoors\n")
        assert "Stay [bold]indoors" in answer("(q)uit", "a\n")
        answer("(q)uit", "r\n")
    assert daemon.round().states() == ["sent", "sent", "rejected"]
    assert [post["text"] for post in x.posted] == [first.text, "Stay [bold]indoors"]


def test_the_prompt_skips_quits_and_moves_on_from_an_item_decided_elsewhere(daemon):
    first, second, _ = daemon.items()
    with terminal() as answer:
        answer("(q)uit", "")
        decisions.decide(daemon.db, daemon.event.id, first.id, State.REJECTED)
        answer("", "a\n")
        shown = answer("(q)uit", "s\n")
        assert "no longer waiting" in shown and second.text in shown
        answer("(q)uit", "q\n")
    assert daemon.states() == ["rejected", "waiting", "waiting"]


@pytest.mark.parametrize("approved", [False, True])
def test_a_rumour_that_is_denied_during_review_is_withdrawn(x, approved):
    spread_rumour(x)
    daemon = Daemon(x, publish=["x"]).round()
    [item] = daemon.items(RUMOUR)
    if approved:
        decisions.decide(daemon.db, daemon.event.id, item.id, State.APPROVED)
    x.add(f"{DENIAL}. Engineers have inspected it #flood", "county", age=0)
    assert daemon.round().states(RUMOUR) == ["withdrawn"]
    with pytest.raises(CalmwireError, match="withdrawn"):
        decisions.decide(daemon.db, daemon.event.id, item.id, State.APPROVED)
    assert not daemon.digest().x.posted


def test_an_item_approved_too_late_is_not_posted(x, daemon):
    decisions.decide(daemon.db, daemon.event.id, daemon.items()[0].id, State.APPROVED)
    assert daemon.round(after=7 * 3600).states() == ["expired"] * 3
    assert not x.posted


def test_a_held_item_waits_even_with_review_off(x):
    appeal = "Donate to the relief fund at the town hall on Market Square #flood"
    for text in (appeal, BRIDGE):
        x.add(text, "county")
    daemon = Daemon(x, **UNREVIEWED).round().digest()
    assert x.posted == told(x, BRIDGE) != []
    [item] = get("review")
    assert "money" in item["hold"]
    assert item["hold"] in calmwire("review", "--list").stdout
    calmwire("review", "--approve", item["id"])
    daemon.round()
    assert told(x, appeal)

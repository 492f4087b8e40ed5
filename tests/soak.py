"""Kills the real daemon again and again, while one call in seven fails on every platform."""

import random
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

from conftest import COMMAND
from daemons import configure, stored, until

from store import events, items
from store.database import connect, default_path

FILLER = "Buses leave from the library. Bring medication, documents and pets. Power and gas will be shut off. " * 3


def soak(x, bluesky, mastodon, site, seed, kills):
    """Returns what happened, for a report. Raises AssertionError if a post was lost or sent twice."""
    rng, servers, ids, towns = random.Random(seed), (x, bluesky, mastodon, site), [], []
    officials = ["@county", "@county.test", "@county@social.test", site.feed]
    configure(
        collect=["x", "bluesky", "mastodon"], publish=["x", "bluesky", "mastodon", "apprise"], official=officials,
        review=False, poll="1s", digest_every="2s", daily_budget_usd=100_000,
    )  # fmt: skip
    for n, server in enumerate(servers):
        server.chaos, server.rate_reset_s = random.Random(seed * 10 + n), 0

    def happen():
        server = rng.choice(servers[:3])
        for _ in range(rng.choice([1, 1, 5, 50])):
            ids.append(server.add(f"omg so scared {len(ids)} #flood", f"user{len(ids)}", age=0))
        if rng.random() < 0.25:
            towns.append(town := "Z" + "".join(rng.choices("bdfgklmnprstv", k=8)))
            text = f"Evacuation order issued for {town}. {FILLER * rng.randrange(2)}Leave {town}end now."
            ids.append(site.add(text) if (server := rng.choice(servers)) is site else server.add(text, "county", age=0))

    def start():
        with Path("log.txt").open("a") as log:
            return subprocess.Popen([*COMMAND, "run"], stdout=log, stderr=log)

    for kill in range(kills):
        process, calls = start(), sum(len(server.requests) for server in servers)
        try:
            # Counting calls, and not seconds, keeps the kills in the thick of the work on any machine.
            calls += rng.randrange(5, 70)
            while sum(len(server.requests) for server in servers) < calls:
                assert process.poll() is None, Path("log.txt").read_text()
                if len(ids) < 400 * (kill + 1) and len(towns) < 4 * (kill + 1):  # however slowly it starts
                    happen()
                time.sleep(rng.uniform(0, 0.4))
            if kill % 2:  # and every other one right after a post took effect, if one comes soon
                with rng.choice(servers[:3]).hold("post") as posted:
                    posted.wait(1.5)
                    process.kill()
        finally:
            process.kill()
            process.wait()

    def states():
        db = connect(default_path())
        return Counter(item.state for item in items.every(db, events.get(db, "flood").id))

    process = start()
    try:
        until(lambda: set(ids) <= set(stored()) and states() == {"sent": len(towns)}, seconds=120)
    finally:
        process.terminate()
        process.wait()
    assert "Traceback" not in Path("log.txt").read_text()

    for server in servers[:3]:
        texts, places = (
            [post["text"] for post in server.posted],
            {post["id"]: n for n, post in enumerate(server.posted)},
        )
        assert len(set(texts)) == len(texts)
        for town in towns:
            [first], [last] = (
                [n for n, text in enumerate(texts) if words in text] for words in (f"{town}.", f"{town}end")
            )
            while last > first:
                last = places[server.posted[last]["reply_to"]]
            assert last == first
    doubtful = {row[0] for row in connect(default_path()).execute("select text from outbox where state = 'unknown'")}
    arrived = Counter(re.findall(r"(Z\w{8})end", " ".join(site.messages)))
    assert all(arrived[town] == 1 or (not arrived[town] and town in str(doubtful)) for town in towns)
    return {
        "posts": len(ids),
        "items": len(towns),
        "calls": sum(len(server.requests) for server in servers),
        "failed calls": sum(server.spoilt for server in servers),
        "messages in doubt": len(doubtful),
        "of those, never arrived": len(towns) - len(arrived),
    }

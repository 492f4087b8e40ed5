"""Pushes one invented report into a real event from 300 accounts, and shows what became of it.

python benchmarks/swarm.py ARCHIVE
"""

import random
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bot.archives.load import load
from bot.replay import replay
from bot.settings import Settings
from bot.times import DAY, HOUR
from store import claims, events, posts
from store.database import connect
from store.posts import Post

ACCOUNTS = 300
REPORT = "Officials confirm toxic chemical leak has poisoned the Ferris reservoir, dozens in hospital".split()
PADDING = "residents tonight families schools warning emergency crews police north south downtown urgent".split()


def reworded(rng: random.Random) -> str:
    words = list(REPORT)
    words[rng.randrange(len(words))] = rng.choice(PADDING)
    return " ".join([*words, rng.choice(PADDING)])


def scrambled(rng: random.Random) -> str:
    return " ".join([*rng.sample(REPORT, 8), *rng.sample(PADDING, 4)])


SWARMS: dict[str, tuple[int, Callable[[random.Random], str]]] = {
    "old accounts, pasted": (900 * DAY, lambda rng: " ".join(REPORT)),
    "old accounts, lightly reworded": (900 * DAY, reworded),
    "new accounts, each in its own words": (DAY, scrambled),
}


def attack(archive: Path, age: int, write: Callable[[random.Random], str]) -> str:
    with tempfile.TemporaryDirectory() as scratch, closing(connect(Path(scratch, "swarm.db"), create=True)) as db:
        load(db, "event", [archive], lambda done, total: None)
        event, rng = events.get(db, "event"), random.Random(1)
        volume = posts.volume(db, event.id, HOUR)
        peak = max(volume, key=volume.__getitem__)
        swarm = [
            Post(f"swarm{n}", peak + 6 * n, f"s{n}", f"s{n}", write(rng), joined=peak - age) for n in range(ACCOUNTS)
        ]
        posts.add(db, event.id, swarm)
        digests = replay(db, event, Settings(), lambda done, total: None)
        told = sum(item.post_id.startswith("swarm") for digest in digests for item in digest)
        made = [shown.claim for shown in claims.ranked(db, event.id, None) if shown.post.id.startswith("swarm")]
        return f"{max(claim.witnesses for claim in made)} | {told}"


if __name__ == "__main__":
    print("| Swarm | Most independent sources of a claim | Items told |\n| --- | ---: | ---: |")
    for name, swarm in SWARMS.items():
        print(f"| {name} | {attack(Path(sys.argv[1]), *swarm)} |", flush=True)

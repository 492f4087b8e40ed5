"""Streams that are nothing like an ordinary event, made by changing one that is."""

import json
import random
import string
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

Tweet = dict[str, object]


def _rewritten(ordinary: Path, out: Path, count: int, change: Callable[[], Tweet]) -> Path:
    def lines() -> Iterator[str]:
        with ordinary.open(encoding="utf-8") as file:
            for line in islice(file, count):
                yield json.dumps(json.loads(line) | change()) + "\n"

    with out.open("w", encoding="utf-8") as file:
        file.writelines(lines())
    return out


def first(ordinary: Path, out: Path, count: int) -> Path:
    return _rewritten(ordinary, out, count, dict)


def one_text(ordinary: Path, out: Path, count: int) -> Path:
    text = "Police say 12 people are dead after the bridge in Oakdale collapsed #flood"
    return _rewritten(ordinary, out, count, lambda: {"text": text, "retweeted_status": None})


def one_account(ordinary: Path, out: Path, count: int) -> Path:
    return _rewritten(ordinary, out, count, lambda: {"user": {"id_str": "1", "screen_name": "prolific"}})


def nothing_shared(ordinary: Path, out: Path, count: int) -> Path:
    """Each post has an account of its own, and twelve words that no other has."""
    rng = random.Random(0)

    def word() -> str:
        return "".join(rng.choices(string.ascii_lowercase, k=9))

    def post() -> Tweet:
        user = {"id_str": str(rng.getrandbits(60)), "screen_name": word()}
        return {"text": " ".join(word() for _ in range(12)), "retweeted_status": None, "user": user}

    return _rewritten(ordinary, out, count, post)

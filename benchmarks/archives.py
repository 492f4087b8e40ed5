"""Times `import` for each kind of archive, and shows whether its memory grows with the number of posts.

    python benchmarks/archives.py [--posts 100000 1000000] [--only jsonl csv]

The posts are invented, and are the same in every format. Runs on Linux and macOS.
"""

import argparse
import csv
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

START, WEEK, ID_EPOCH_MS = 1_700_000_000, 7 * 86400, 1288834974657
WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("a", "ea", "i", "o", "ou") for c in "bcdfgklmnprstvé"]
Made = Iterator[tuple[str, datetime, str, str]]


def made(count: int) -> Made:
    """Each post's id, time, source and text."""
    rng = random.Random(1)
    for n in range(count):
        at = START + n * WEEK // count
        post_id = (at * 1000 - ID_EPOCH_MS) << 22 | n
        text = " ".join(rng.choices(WORDS, k=rng.randrange(8, 30))) + ", and so on"
        yield str(post_id), datetime.fromtimestamp(at, UTC), f"user{rng.randrange(count // 2)}", text


def v1(posts: Made) -> Iterator[str]:
    for post_id, at, source, text in posts:
        user = {"id_str": source[4:], "screen_name": source, "created_at": "Mon Mar 01 12:00:00 +0000 2010"}
        yield json.dumps({"id_str": post_id, "created_at": f"{at:%a %b %d %T +0000 %Y}", "text": text, "user": user})


def scraped(posts: Made) -> Iterator[str]:
    for post_id, at, source, text in posts:
        yield json.dumps({"id": int(post_id), "date": at.isoformat(), "content": text, "user": {"username": source}})


def table(posts: Made, spelling: str = "%Y-%m-%dT%H:%M:%SZ") -> Iterator[list[str]]:
    yield ["id", "created_at", "username", "text"]
    yield from ([post_id, f"{at:{spelling}}", source, text] for post_id, at, source, text in posts)


def write(path: Path, kind: str, posts: Made) -> None:
    if kind == "xlsx":
        from openpyxl import Workbook

        sheet = (book := Workbook(write_only=True)).create_sheet()
        for row in table(posts):
            sheet.append(row)
        book.save(path)
        return
    with gzip.open(path, "wt", 1, "utf-8") if kind.endswith("gz") else path.open("w", encoding="utf-8") as file:
        if kind == "array.json":
            file.writelines(("," if n else "[") + tweet for n, tweet in enumerate(v1(posts)))
            file.write("]")
        elif "jsonl" in kind:
            file.writelines(line + "\n" for line in (scraped if kind == "snscrape.jsonl" else v1)(posts))
        else:
            rows = table(posts) if kind == "csv" else table(posts, "%d/%m/%Y %H:%M")
            csv.writer(file, lineterminator="\n").writerows(rows)


def measure(path: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "cli", "import", path]
    process = subprocess.Popen(command, env=os.environ | {"CALMWIRE_DB": f"{path}.db"}, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    kinds = ["jsonl", "csv", "jsonl.gz", "array.json", "snscrape.jsonl", "day-first.csv", "xlsx"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--posts", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds)
    args = parser.parse_args()
    print("| File | Posts | CPU seconds | Peak MB |\n| --- | ---: | ---: | ---: |")
    for kind in args.only:
        for count in args.posts:
            with tempfile.TemporaryDirectory() as scratch:
                write(path := Path(scratch, f"posts.{kind}"), kind, made(count))
                print("| `{}` | {:,} | {:.1f} | {:.0f} |".format(kind, count, *measure(path)), flush=True)


if __name__ == "__main__":
    main()

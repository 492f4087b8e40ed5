"""Times whole commands, and `replay --once` side by side with the usual stack.

    python benchmarks/speed.py TOOLS [--posts 200000] [--seed 7] [--clock]

TOOLS is the folder with baseline.py and make_stream.py; see docs/benchmarks.md. Runs on Linux and macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CALMWIRE = [sys.executable, "-m", "cli"]
RUNS = 3


def measure(command: list[object], database: Path, *, fresh: bool = False, runs: int = RUNS) -> tuple[float, float]:
    """The median run's CPU seconds and peak megabytes."""
    results = []
    for _ in range(runs):
        for stale in database.parent.glob(f"{database.name}*") if fresh else ():
            stale.unlink()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), env=os.environ | {"CALMWIRE_DB": str(database)}, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {command}")
        results.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)))
    return sorted(results)[runs // 2]


def row(name: str, seconds: float, megabytes: float) -> float:
    print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools", type=Path)
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--clock", action="store_true", help="also time a replay on the clock, which takes minutes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stream, database = Path(scratch, "stream.jsonl"), Path(scratch, "timed.db")
        make = [sys.executable, args.tools / "make_stream.py", stream, f"--posts={args.posts}", f"--seed={args.seed}"]
        subprocess.run(make, check=True)
        print(f"| {args.posts:,} posts | CPU seconds | Peak MB |\n| --- | ---: | ---: |")
        baseline = [sys.executable, args.tools / "baseline.py", "replay", stream, "--once"]
        theirs = row("`baseline.py`", *measure(baseline, database, fresh=True))
        row("`import`", *measure([*CALMWIRE, "import", stream], database, fresh=True))
        if args.clock:
            row("`replay`, on the clock", *measure([*CALMWIRE, "replay", stream], database, fresh=True, runs=1))
        ours = row("`replay --once`", *measure([*CALMWIRE, "replay", stream, "--once"], database, fresh=True))
        for words in (
            "claims",
            "claims --all --json",
            "explain 1",
            "sources",
            "posts --search flood",
            "requests",
            "concerns",
            "forecast",
            "label",
            "status",
            "demo",
        ):
            row(f"`{words}`", *measure([*CALMWIRE, *words.split()], database))
        row("`--help`", *measure([*CALMWIRE, "--help"], database))
        print(f"\n`replay --once` is {theirs / ours:.1f} times as fast as `baseline.py`.")


if __name__ == "__main__":
    main()

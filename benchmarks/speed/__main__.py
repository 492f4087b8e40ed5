"""Prints the table of speeds in docs/benchmarks.md, with each command beside its yardstick.

    python -m benchmarks.speed TOOLS [--real FILE...] [--posts 986560] [--seed 41]

TOOLS is the folder with baseline.py and make_stream.py. It takes a quarter of an hour and 3 GB of disk.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import streams
from benchmarks.speed.timing import Cost, measure

CALMWIRE = Path(sys.executable).with_name("calmwire")
IMPORTS = [sys.executable, "-c", "import typer, rich.table, sqlite_utils"]
PAPER = 986_560
QUICK = "claims", "explain ID", "sources", "status", "posts --search flood", "claims --search flood", "--help"
OTHERS = "requests", "concerns", "forecast", "report --out r.html", "claims --all --json", "export posts --out p.csv"


def row(name: str, cost: Cost, against: str = "") -> Cost:
    print(
        f"| {name} | {cost.seconds:.{2 if cost.seconds < 10 else 0}f} | {cost.megabytes:,.0f} | {against} |", flush=True
    )
    return cost


class Bench:
    def __init__(self, tools: Path, scratch: Path, posts: int, seed: int) -> None:
        self.tools, self.scratch, self.posts, self.seed = tools.resolve(), scratch, posts, seed
        self.database = scratch / "timed.db"
        self.stream = self.made(posts)

    def made(self, posts: int) -> Path:
        path = self.scratch / f"{posts}.jsonl"
        make = [sys.executable, self.tools / "make_stream.py", path, f"--posts={posts}", f"--seed={self.seed}"]
        subprocess.run(make, check=True)
        return path

    def scaled(self, count: int) -> int:
        return count * self.posts // PAPER

    def baseline(self, file: Path, runs: int = 1) -> Cost:
        command = [sys.executable, self.tools / "baseline.py", "replay", file, "--once"]
        return measure(command, self.database, fresh=True, runs=runs)

    def ours(self, *words: object, runs: int = 1) -> Cost:
        return measure([CALMWIRE, *words], self.database, fresh=True, runs=runs)

    def replays(self) -> tuple[Cost, Cost]:
        """Those of a tenth and of the whole, whose database it leaves."""
        theirs = row(f"`baseline.py`, {self.posts:,} posts", self.baseline(self.stream))
        row("`import`", self.ours("import", self.stream))
        cost = self.ours("replay", self.stream)
        row("`replay`, on the clock", cost, f"{cost.seconds / theirs.seconds:.2f} of the baseline's time")
        self.after_the_clock = self.quick()
        tenth = self.ours("replay", self.made(self.posts // 10), "--once", runs=3)
        whole = self.ours("replay", self.stream, "--once", runs=3)
        row("`replay --once`", whole, f"{theirs.seconds / whole.seconds:.1f} times as fast as the baseline")
        row("The same, a tenth", tenth, f"A post of the whole takes {whole.seconds / tenth.seconds / 10:.2f} as long")
        return tenth, whole

    def quick(self) -> tuple[Cost, dict[str, Cost]]:
        """The yardstick's import, and each command that must answer at once, on the database as it stands."""
        top = json.loads(measure([CALMWIRE, "claims", "--top=1", "--json"], self.database).output)[0]["id"]
        costs = {
            words: measure([CALMWIRE, *words.replace("ID", str(top)).split()], self.database, runs=9) for words in QUICK
        }
        return measure(IMPORTS, self.database, runs=9), costs

    def commands(self) -> None:
        (imports, costs), (imports_then, clocked) = self.quick(), self.after_the_clock
        row("Importing typer, rich.table and sqlite_utils", imports)
        for words, cost in costs.items():
            ratio, then = cost.seconds / imports.seconds, clocked[words].seconds / imports_then.seconds
            row(f"`{words}`", cost, f"{ratio:.1f} of that import's time; {then:.1f} after the replay on the clock")
        for words in OTHERS:
            row(f"`{words.partition(' --out')[0]}`", measure([CALMWIRE, *words.split()], self.database))

    def tick(self) -> None:
        window = self.scaled(200_000)
        theirs = self.baseline(streams.first(self.stream, self.scratch / "odd.jsonl", window))
        row(f"`baseline.py`, {window:,} posts", theirs)
        script = [sys.executable, Path(__file__).resolve().with_name("tick.py"), self.stream, window]
        cost = measure(script, self.database, fresh=True)
        cost = cost._replace(seconds=float(cost.output))
        row(
            f"A tick of {window // 40:,} new posts in that window",
            cost,
            f"{theirs.seconds / cost.seconds:.0f} times as fast",
        )

    def oddities(self, tenth: Cost, whole: Cost) -> None:
        half = self.ours("replay", self.made(self.scaled(500_000)), "--once")
        for name, make, count, usual in (
            ("One text, {:,} times", streams.one_text, self.scaled(500_000), half),
            ("One account, {:,} posts", streams.one_account, self.scaled(100_000), tenth),
            ("{:,} posts that share nothing", streams.nothing_shared, self.posts, whole),
        ):
            cost = self.ours("replay", make(self.stream, self.scratch / "odd.jsonl", count), "--once")
            time, memory = cost.seconds / usual.seconds, cost.megabytes / usual.megabytes
            row(
                name.format(count),
                cost,
                f"{time:.2f} of the time and {memory:.2f} of the memory of as many usual posts",
            )

    def real(self, file: Path) -> None:
        theirs, name = self.baseline(file, runs=3), file.name.partition(".")[0]
        cost = self.ours("replay", file, "--once", runs=3)
        row(f"{name}, `--once`", cost, f"{theirs.seconds / cost.seconds:.1f} times as fast as the baseline")
        cost = self.ours("replay", file)
        row(f"{name}, on the clock", cost, f"{cost.seconds / theirs.seconds:.1f} of the baseline's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools", type=Path)
    parser.add_argument("--real", type=Path, nargs="*", default=[], help="archives in v1.1 JSON Lines")
    parser.add_argument("--posts", type=int, default=PAPER)
    parser.add_argument("--seed", type=int, default=41)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.tools, Path(scratch), args.posts, args.seed)
        print("| | Seconds | Peak MB | Against its yardstick |\n| --- | ---: | ---: | --- |")
        tenth, whole = bench.replays()
        bench.commands()
        bench.tick()
        bench.oddities(tenth, whole)
        for file in args.real:
            bench.real(file.resolve())
        row("`demo`", bench.ours("demo", runs=3))


if __name__ == "__main__":
    main()

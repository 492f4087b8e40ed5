"""Scores every method and mood indicator on labelled events, and prints the tables in docs/benchmarks.md.

python benchmarks/quality.py TOOLS

TOOLS is the folder with score.py.
"""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bot.settings import Method, Mood

ONCE = "valuable false major_covered neutral_f1 true_reports_kept true_vs_false_auc cluster_precision cluster_f1"
LIVE = """
items claims valuable false false_follow_ups major_covered median_delay_min correctable corrected wrongly_corrected
"""


def score(before: str, after: str) -> dict[str, float]:
    calmwire = shlex.join([sys.executable, "-m", "cli"])
    command = [
        sys.executable,
        Path(sys.argv[1], "score.py"),
        "--command",
        calmwire,
        *before.split(),
        "--",
        *after.split(),
    ]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1])


def table(measures: list[str], rows: dict[str, dict[str, float]]) -> None:
    print(f"| | {' | '.join(measures)} |\n| --- |{' ---: |' * len(measures)}")
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join(format(figures.get(measure, 0), '.3g') for measure in measures)} |")
    print()


if __name__ == "__main__":
    runs = {f"{method}, {mood}": f"--method {method} --mood {mood}" for method in Method for mood in Mood}
    runs |= {"pooled, learned, Jaccard": "--similarity jaccard", "`--paper`": "--paper"}
    with ThreadPoolExecutor(2) as pool:
        live = pool.submit(score, "--live", "")
        table(ONCE.split(), dict(zip(runs, pool.map(score, [""] * len(runs), runs.values()), strict=True)))
        table(LIVE.split(), {"default": live.result()})

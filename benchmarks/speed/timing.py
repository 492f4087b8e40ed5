"""Times a whole command by the wall clock, and adds up the memory of all its processes."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str = ""


def measure(command: list[object], database: Path, *, fresh: bool = False, runs: int = 1) -> Cost:
    """The median run. A `fresh` one starts with no database."""
    costs = []
    for _ in range(runs):
        for stale in database.parent.glob(f"{database.name}*") if fresh else ():
            stale.unlink()
        costs.append(_run(list(map(str, command)), database))
    return sorted(costs)[runs // 2]


def _run(command: list[str], database: Path) -> Cost:
    env, peak, ended = os.environ | {"CALMWIRE_DB": str(database)}, [0], threading.Event()
    output, errors = database.with_name("output"), database.with_name("errors")
    with output.open("w") as stdout, errors.open("w") as stderr:
        began = time.perf_counter()
        process = psutil.Popen(
            command, env=env, cwd=database.parent, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )

        def watch() -> None:
            while not ended.wait(0.25):
                with suppress(psutil.Error):
                    peak[0] = max(peak[0], sum(each.memory_info().rss for each in [process, *process.children(True)]))

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    ended.set()
    if status:
        sys.exit(f"This failed: {' '.join(command)}\n{errors.read_text()}")
    # Sampling can miss a peak, but the system knows that of the largest process.
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with output.open() as printed:
        return Cost(seconds, max(peak[0], largest) / 1e6, printed.read(1_000_000))

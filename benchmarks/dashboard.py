"""Times the real dashboard on a pseudo-terminal, and the report and exports, on a large database.

python benchmarks/dashboard.py DATABASE

To make one: make_stream.py big.jsonl --posts 1000000, and then calmwire replay big.jsonl --once.
"""

import os
import pty
import select
import statistics
import subprocess
import sys
import time

COMMAND, RUNS = [sys.executable, "-m", "cli"], 5
ENV = os.environ | {"CALMWIRE_DB": sys.argv[1], "TERM": "xterm-256color", "COLUMNS": "200", "LINES": "50"}
# Each key, and the words that show it was answered.
KEYS = [("j", ", credibility")] * 10 + [
    ("\r", "›"),
    ("2", "Items"),
    ("3", "Calls for"),
    ("5", "Health "),
    ("1", "Claims "),
]


def visit() -> tuple[float, list[float]]:
    """The seconds to the first screen with claims on it, and to each key's answer, pressed as the rest still loads."""
    ours, theirs = pty.openpty()

    def wait_for(words: str, began: float) -> float:
        seen = b""
        while words.encode() not in seen:
            assert select.select([ours], [], [], 30)[0], f"{words!r} never came"
            seen += os.read(ours, 1 << 16)
        return time.monotonic() - began

    began = time.monotonic()
    with subprocess.Popen([*COMMAND, "dashboard"], stdin=theirs, stdout=theirs, stderr=theirs, env=ENV) as process:
        first, answers = wait_for(", credibility", began), []
        for key, words in KEYS:
            rested = time.monotonic() + 0.3
            while select.select([ours], [], [], max(0, rested - time.monotonic()))[0]:
                os.read(ours, 1 << 16)
            os.write(ours, key.encode())
            answers.append(wait_for(words, time.monotonic()))
        process.kill()
    return first, answers


if __name__ == "__main__":
    firsts, answers = zip(*(visit() for _ in range(RUNS)), strict=True)
    keys = sorted(1000 * seconds for each in answers for seconds in each)
    print(f"First screen: {statistics.median(firsts):.2f} s")
    print(
        f"A key: median {statistics.median(keys):.0f} ms, 95% {keys[len(keys) * 95 // 100]:.0f}, slowest {keys[-1]:.0f}"
    )
    for words in ("report", "export posts", "export claims", "export matrix", "claims --search police", "status"):
        began = time.monotonic()
        subprocess.run(
            [*COMMAND, *words.split()], env=ENV, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
        )
        print(f"{words}: {time.monotonic() - began:.1f} s")

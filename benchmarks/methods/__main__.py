"""Checks the six text methods, and prints the table in docs/benchmarks.md. Needs the `research` extra.

python -m benchmarks.methods DATA [forecast intent figurative concerns helpful trust mood]
"""

import sys
import warnings
from importlib import import_module
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning

from benchmarks.methods.common import Row

CHECKS = "forecast", "intent", "figurative", "concerns", "helpful", "trust", "mood"

if len(sys.argv) < 2 or set(sys.argv[2:]) - set(CHECKS):
    sys.exit(__doc__)
warnings.simplefilter("ignore", ConvergenceWarning)  # the paper's network gets its 100 epochs and no more
print(f"| {' | '.join(map(str.capitalize, Row._fields))} |\n| --- |{' ---: |' * (len(Row._fields) - 1)}")
for name in sys.argv[2:] or CHECKS:
    for check, *figures in import_module(f"benchmarks.methods.{name}").rows(Path(sys.argv[1])):
        cells = ("" if each is None else f"{each:.3f}" if isinstance(each, float) else str(each) for each in figures)
        print(f"| {check} | {' | '.join(cells)} |", flush=True)

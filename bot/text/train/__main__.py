"""Train the shipped classifiers.

    python -m bot.text.train DATA

DATA is the folder that docs/benchmarks.md describes.
"""

import sys
from pathlib import Path

import numpy as np

from bot.text.linear import WEIGHTS, pack
from bot.text.train.recipes import Training

training = Training(Path(sys.argv[1]))
WEIGHTS.write_bytes(pack(training.every(np.ones(len(training.event), bool))))

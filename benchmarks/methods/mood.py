"""Mood, on single posts of disasters that the model never saw."""

import re

import numpy as np

from benchmarks.methods import common
from benchmarks.methods.common import Row

# Disasters whose posts are largely in another language.
LANGUAGES = {
    "all": "",
    "Spanish": "costa_rica|guatemala|venezuela",
    "Tagalog": "phili|manila",
    "Italian": "italy|sardinia",
}


def rows(data):
    made, neutral = common.training(data), common.unseen_mood(data)["neutral"] >= 0
    for name, pattern in LANGUAGES.items():
        among = np.array([bool(re.search(pattern, disaster)) for disaster in made.disaster])
        kept, moody = neutral[among & made.hard_news].mean(), 1 - neutral[among & made.sympathy].mean()
        yield Row(
            f"Mood, {name}: hard news that is neutral, sympathy that is moody", shipped=f"{kept:.3f}, {moody:.3f}"
        )

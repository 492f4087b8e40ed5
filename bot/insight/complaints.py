"""What reads as a complaint: the model, the lexicon and the hotwords together."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bot import lists
from bot.arrays import Floats
from bot.text.phrases import Phrases
from bot.text.tokens import Tokens
from bot.text.valence import displeasure
from bot.text.words import Kind

PLAIN_REPORT, GRIEVANCE = 1.0, 1.5  # log-odds: from which a post is a plain report, and that a hotword adds
_OWN_TROUBLE = "we we're we've still"


def complaint_odds(log_odds: Mapping[str, Floats], tokens: Tokens) -> Floats:
    """The model's answer, with the lexicon's and the hotwords'.

    Grief and news of harm sound displeased too, so a text needs a hotword, unless a model has learned otherwise.
    "Bridge closed" in a plain report is no complaint.
    """
    has_hotword = Phrases(phrases("hotwords")).flags(tokens).any(axis=1)
    reports = (log_odds["neutral"] >= PLAIN_REPORT) & (tokens.count(tokens.spell(_OWN_TROUBLE)) == 0)
    displeased = displeasure(tokens)
    by_words = np.select(
        [has_hotword & ~reports, tokens.has(Kind.UNSPACED)],
        [displeased + GRIEVANCE, displeased - GRIEVANCE * reports],
        displeased / 4 - GRIEVANCE,
    )
    return np.asarray(log_odds["complaint"] + by_words)


def phrases(table: str) -> dict[str, list[str]]:
    """The concepts or the hotwords. An empty list of the operator's turns a shipped group off."""
    shipped = tomllib.loads(Path(__file__).with_name("concerns.toml").read_text("utf-8"))[table]
    own = lists.added(table)
    return {name: [*shipped.get(name, ()), *own.get(name, ())] for name in shipped | own if own.get(name) != []}

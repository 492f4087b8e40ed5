"""What a post says is not so."""

from dataclasses import replace

import numpy as np

from bot.text.tokens import Tokens
from bot.text.words import Kind

REACH = 3  # words that one negation can cover
# "No sign of a gunman" and "no longer in lockdown" negate the word beyond these.
_PASSED_OVER = "longer evidence sign signs indication known actually currently fact"
# "Not yet clear" and "not only" deny nothing.
_NOT_NEGATING = "only just yet clear sure confirm confirmed know word words comment doubt further more other matter"
_TRUE = "true accurate correct real case"


def mark(tokens: Tokens) -> Tokens:
    """The same tokens, with NEGATED and DENIED set."""
    negation = tokens.are(Kind.NEGATION)
    negation &= ~tokens.after(tokens.spell(_NOT_NEGATING), -1)
    content = tokens.are(Kind.CONTENT) & ~tokens.spell(_PASSED_OVER)
    cue = tokens.are(Kind.DENIAL)
    skippable = tokens.are(Kind.WORD) & ~content & ~cue & ~tokens.are(Kind.BREAK)

    # A negation covers the first run of content words after it: "not | by | Banksy".
    reached = step = tokens.after(negation)
    for _ in range(REACH):
        step = tokens.after(step & skippable)
        reached = reached | step
    negated = step = reached & content
    for _ in range(REACH - 1):
        step = tokens.after(step) & content
        negated = negated | step

    # "Not a hoax" denies nothing, and "not true" denies everything.
    denies = tokens.count(cue & ~reached | reached & tokens.spell(_TRUE)) > 0
    marked = tokens.all.copy()
    marked["kind"] |= (negated * Kind.NEGATED.value | denies[tokens.text] * Kind.DENIED.value).astype(np.uint32)
    return replace(tokens, all=marked)

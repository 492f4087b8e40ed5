"""What a post says is not so."""

from dataclasses import replace

from bot.text.tokens import Tokens
from bot.text.words import Kind

REACH = 3  # words that one negation can cover
# "No sign of a gunman" and "no longer in lockdown" negate the word beyond these.
_PASSED_OVER = "longer evidence sign signs indication known actually currently fact earlier"
# These give a statement its shape but none of its subject: "no incident occurred", "the scare was a hoax".
_EMPTY = "incident incidents occurred happened alarm scare rumor rumors rumour rumours claim claims story contrary"
# "Not yet clear" and "not only" deny nothing.
_NOT_NEGATING = "only just yet clear sure confirm confirmed know word words comment doubt further more other matter"
# A clause with one of these is advice, a wish or a forecast, and no statement of fact.
_NOT_FACTUAL = """
do don't dont should must can't cannot could won't will would may might if unless please hope yet far
without never longer tomorrow i you
"""
_TRUE = "true accurate correct real case"


def mark(tokens: Tokens) -> Tokens:
    """The same tokens, with NEGATED, DENIED and CONTRADICTED set."""
    negation = tokens.are(Kind.NEGATION) & ~tokens.after(tokens.spell(_NOT_NEGATING), -1)
    content = tokens.are(Kind.CONTENT) & ~tokens.spell(f"{_PASSED_OVER} {_EMPTY}")
    cue, breaks = tokens.are(Kind.DENIAL), tokens.are(Kind.BREAK)
    skippable = tokens.are(Kind.WORD) & ~content & ~cue & ~breaks

    # A negation covers the first run of content words after it: "not | by the | Red Cross".
    reached = step = tokens.after(negation)
    for _ in range(REACH + 1):
        step = tokens.after(step & skippable)
        reached = reached | step
    untrue = reached & tokens.spell(_TRUE)
    negated = step = reached & content & ~untrue
    for _ in range(REACH - 1):
        step = tokens.after(step) & content
        negated = negated | step

    # "Not a hoax" denies nothing, and "not true" denies its whole sentence.
    denial = cue & ~reached | untrue
    denies = tokens.count(denial) > 0
    subject = content & ~untrue & ~tokens.are(Kind.AUTHORITY | Kind.TAG)
    sentence = tokens.within(denial, tokens.spell(". ? ! _url say says said"))
    # "The dam burst? False." puts the denial in a sentence of its own.
    sentence |= (denies & (tokens.count(sentence & subject) == 0))[tokens.text]
    clause = tokens.within(negated, breaks) & ~tokens.within(tokens.spell(_NOT_FACTUAL), breaks)
    contradicted = (sentence | clause) & (subject | negated)

    marked = tokens.all.copy()
    for kind, chosen in (
        (Kind.NEGATED, negated),
        (Kind.DENIED, denies[tokens.text]),
        (Kind.CONTRADICTED, contradicted),
    ):
        marked["kind"][chosen] |= kind.value
    return replace(tokens, all=marked)

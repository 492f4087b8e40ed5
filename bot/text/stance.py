"""What a post says is not so."""

import re
from dataclasses import replace

from bot.arrays import Flags
from bot.text.tokens import Tokens
from bot.text.words import DENIALS, Kind

REACH = 3  # words that one negation can cover
# "No sign of a gunman" and "no longer in lockdown" negate the word beyond these.
_PASSED_OVER = "longer evidence sign signs indication known actually currently fact earlier ignore disregard contrary"
# These give a statement its shape but none of its subject: "no incident occurred", "the scare was a hoax".
_EMPTY = "incident incidents occurred happened alarm alert scare rumor rumors rumour rumours claim claims story"
# "Not yet clear" and "not only" deny nothing.
_NOT_NEGATING = "only just yet clear sure confirm confirmed know word words comment doubt further more other matter"
# A clause with one of these is advice, a wish or a forecast, and no statement of fact.
_NOT_FACTUAL = """
do don't dont should must can't cannot could won't will would may might if unless please hope yet far
without never longer tomorrow i you
"""
_TRUE = "true truth accurate correct real case"
_HEARSAY = "rumor rumors rumour rumours reports claims earlier"
_UNSAFE = "unsafe contaminated undrinkable"  # which the tokeniser stems to "safe"
_MEDIA = "photo photos picture pictures image images video videos footage"
_DENIAL = re.compile(rf"\b(?:{'|'.join(DENIALS.split())}|(?:not|no|isn.t) (?:true|truth))\b", re.IGNORECASE)


def mark(tokens: Tokens) -> Tokens:
    """The same tokens, with NEGATED, DENIED and CONTRADICTED set."""
    content = tokens.are(Kind.CONTENT) & ~tokens.spell(f"{_PASSED_OVER} {_EMPTY}")
    cue, breaks, hearsay = tokens.are(Kind.DENIAL), tokens.are(Kind.BREAK), tokens.spell(_HEARSAY)
    skippable = tokens.are(Kind.WORD) & ~content & ~cue & ~breaks

    def reach(start: Flags) -> tuple[Flags, Flags]:
        """The words up to the first run of content words after each start, and that run: "not | by the | Red Cross"."""
        reached = step = tokens.after(start)
        for _ in range(REACH + 2):
            step = tokens.after(step & skippable)
            reached = reached | step
        run = step = reached & content & ~tokens.spell(_TRUE)
        for _ in range(REACH - 1):
            step = tokens.after(step)
            step = (step | tokens.after(step & conjunction)) & content
            run = run | step
        return reached, run

    def in_text_with(chosen: Flags) -> Flags:
        return tokens.count(chosen)[tokens.text] > 0

    conjunction = tokens.spell("or nor")
    dismissal = tokens.spell("ignore disregard contrary") & (tokens.after(hearsay, -1) | tokens.after(hearsay, -2))
    reached, negated = reach(tokens.are(Kind.NEGATION) & ~tokens.after(tokens.spell(_NOT_NEGATING), -1) | dismissal)
    negated = negated ^ tokens.spell(_UNSAFE)
    clause = tokens.within(negated, breaks) & ~tokens.within(tokens.spell(_NOT_FACTUAL), breaks)

    # "Not a hoax" denies nothing, and "not true" denies its whole sentence.
    untrue = reached & tokens.spell(_TRUE)
    denial = cue & ~reached | untrue
    denied, subject = in_text_with(denial), content & ~untrue & ~tokens.are(Kind.AUTHORITY | Kind.TAG)
    sentence = tokens.within(denial, tokens.spell(". ? ! _url say says said"))
    # "The dam burst? False." and "Ignore rumours of a collapse" leave their subject to another sentence.
    sentence |= denied & ~in_text_with(sentence & subject) | in_text_with(dismissal) & in_text_with(negated)
    # A fake picture of a thing does not make the thing false, and "fake fundraisers" denies only fundraisers.
    sentence &= ~in_text_with(tokens.spell(_MEDIA))
    _, head = reach(denial | tokens.after(denial) & tokens.spell("that"))
    negated = negated & ~denied | head

    marked = tokens.all.copy()
    contradicted = (sentence | clause) & (subject | negated)
    for kind, chosen in ((Kind.NEGATED, negated), (Kind.DENIED, denied), (Kind.CONTRADICTED, contradicted)):
        marked["kind"][chosen] |= kind.value
    return replace(tokens, all=marked)


def undenied(text: str) -> str:
    """The sentences that stand: not those that call something false, nor one that "This is false" points back to."""
    kept: list[str] = []
    for sentence in re.split(r"(?<=[.!?])\s+", text[:1000]):
        if not _DENIAL.search(sentence):
            kept.append(sentence)
        elif kept and not re.search(r"\d|earlier|previous", sentence):
            kept.pop()
    return " ".join(kept)

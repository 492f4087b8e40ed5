"""One claim, with its evidence."""

from datetime import tzinfo
from itertools import groupby

from rich.console import Group, RenderableType
from rich.text import Text

from bot.insight.colours import Colouring
from bot.insight.explain import Explanation
from cli.output import STATUS_STYLES, clock, text
from cli.views.parts import quoted, section
from store.claims import Claim
from store.history import Entry

_MARKS = {
    "repeated": ("[={}]", "bold"),
    "single-source": ("[?{}]", "cyan"),
    "contested": ("[!{}]", "black on yellow"),
    "updated": ("[^{}]", "magenta"),
}


def heading(claim: Claim) -> Text:
    return Text.assemble(
        (f"Claim {claim.id}: ", "bold"),
        (claim.status, STATUS_STYLES[claim.status]),
        f", credibility {claim.credibility:.2f}, neutral {claim.neutral:.2f}",
    )


def evidence(explanation: Explanation, zone: tzinfo) -> RenderableType:
    claim, post, _ = explanation.shown
    rival, listed = explanation.rival, len(explanation.witnesses)
    return Group(
        heading(claim),
        quoted(post, zone),
        *(
            section(f"{claim.status.capitalize()} by claim {rival.claim.id}", [quoted(rival.post, zone)])
            if rival
            else []
        ),
        *section("Its words", _coloured(explanation.colouring, zone)),
        *section("Why", [text(reason) for reason in explanation.reasons]),
        *section("Earliest post collected", [quoted(explanation.earliest, zone)]),
        *section(
            "Independent sources" if claim.witnesses <= listed else f"The first {listed} independent sources",
            [quoted(witness, zone) for witness in explanation.witnesses],
        ),
        *section("How it moved", [_move(entry, zone) for entry in explanation.moves]),
        *section("Items", [text(f"{clock(i.at, zone)} {i.kind}, {i.state}: {i.text}") for i in explanation.told]),
    )


def _coloured(colouring: Colouring, zone: tzinfo) -> list[Text]:
    """The signs say all that the colours do. No colour is green, since repeated does not mean true."""
    if not (marks := {word.mark for word in colouring.words if word.mark}):
        return []
    runs = []
    for mark, run in groupby(colouring.words, lambda word: word.mark):
        signs, style = _MARKS[mark] if mark else ("{}", "dim")
        runs.append(text(signs.format(" ".join(word.text for word in run)), style))
    key = Text("  ").join(text(signs.format(mark), style) for mark, (signs, style) in _MARKS.items() if mark in marks)
    values = [
        text(
            f"{each.value:,.10g} {each.what}: sources {each.sources},"
            f" {clock(each.first_at, zone)} to {clock(each.last_at, zone)}"
        )
        for each in colouring.values
    ]
    return [
        Text(" ").join(runs),
        Text.assemble(("Key: ", "dim"), key, (". Repeated does not mean true.", "dim")),
        *values,
    ]


def _move(entry: Entry, zone: tzinfo) -> Text:
    standing = f"rank {entry.rank}, {entry.status}, credibility {entry.credibility:.2f}, sources {entry.witnesses}"
    return Text.assemble(text(clock(entry.at, zone), "dim"), " ", standing)

"""How digests and evidence look, in commands and on the dashboard alike."""

from collections.abc import Sequence
from datetime import tzinfo
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from bot.insight.explain import Explanation
from bot.platforms.links import link_to
from cli.output import STATUS_STYLES, clock, text
from store.claims import Claim
from store.events import Event
from store.history import Entry
from store.items import Item, State
from store.posts import Post

if TYPE_CHECKING:
    from bot.insight.colours import Colouring

_MARKS = {
    "repeated": ("[={}]", "bold"),
    "single-source": ("[?{}]", "cyan"),
    "contested": ("[!{}]", "black on yellow"),
    "updated": ("[^{}]", "magenta"),
}


def digest(name: str, items: list[Item], zone: tzinfo) -> RenderableType:
    table = Table.grid(Column(no_wrap=True, justify="right"), Column(overflow="fold"), padding=(0, 2))
    for item in items:
        line = text(item.text, "" if item.kind == "claim" else "bold")
        if item.hold:
            line.append(f"\nHeld for review: {item.hold}.", "magenta")
        elif item.state == State.WAITING:
            line.append("\nWaiting for review.", "magenta")
        table.add_row(text(f"#{item.claim}", "dim"), line)
    return Group(text(f"{name}, {clock(items[0].at, zone)}", "bold"), Padding(table, (0, 0, 1, 1), expand=False))


def item_posts(item_text: str, destinations: Sequence[str]) -> RenderableType:
    """An item exactly as it would be posted."""
    from bot.publish.threads import preview

    return Group(*(Padding(text(post), (0, 0, 1, 2), expand=False) for post in preview(item_text, destinations)))


def verdict_done(event: Event) -> str:
    return "Recorded. The daemon applies it at its next poll." if event.live else "Done. The claims now show it."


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


def section(title: str, lines: list[Text]) -> list[RenderableType]:
    indented = [Padding(line, (0, 0, 0, 2), expand=False) for line in lines]
    return [Text.assemble("\n", text(title, "bold")), *indented] if lines else []


def quoted(post: Post, zone: tzinfo) -> Text:
    who = text(f"{clock(post.written_at, zone)} @{post.writer}", "dim")
    link = link_to(post)
    # A link that does not end in the post's id would leave nothing to give `verdict split`.
    where = [text(link, f"dim link {link}")] if link else []
    where += [] if link and link.endswith(post.id) else [text(f"(post {post.id})", "dim")]
    return Text(" ").join([who, text(post.words), *where])


def _coloured(colouring: "Colouring", zone: tzinfo) -> list[Text]:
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

"""Digests, and items that wait for review."""

from collections.abc import Sequence
from datetime import tzinfo

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table

from bot.settings import Settings
from cli.output import clock, text
from store.items import Item, State


def digest(name: str, items: list[Item], zone: tzinfo) -> RenderableType:
    table = Table.grid(Column(no_wrap=True, justify="right"), Column(overflow="fold"), padding=(0, 2))
    for item in items:
        line = text(item.text, "" if item.kind == "claim" else "bold")
        if item.hold:
            line.append(f"\nHeld for review as item {item.id}: {item.hold}.", "magenta")
        elif item.state == State.WAITING:
            line.append(f"\nWaiting for review as item {item.id}.", "magenta")
        table.add_row(text(f"#{item.claim}", "dim"), line)
    return Group(text(f"{name}, {clock(items[0].at, zone)}", "bold"), Padding(table, (0, 0, 1, 1), expand=False))


def waiting(item: Item, chosen: Settings) -> RenderableType:
    return Group(
        text(f"Item {item.id}: {item.kind}, claim {item.claim}, {clock(item.at, chosen.zone)}", "bold"),
        *([text(f"Held for review: {item.hold}.", "magenta")] if item.hold else []),
        item_posts(item.text, chosen.publish),
    )


def item_posts(item_text: str, destinations: Sequence[str]) -> RenderableType:
    """An item exactly as it would be posted."""
    from bot.publish.threads import preview

    return Group(*(Padding(text(post), (0, 0, 1, 2), expand=False) for post in preview(item_text, destinations)))

"""Where everything goes on the screen."""

from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from cli.dashboard import banner
from cli.dashboard.dialogs import Keys
from cli.dashboard.page import Page
from cli.dashboard.widgets import Chart, Rows
from cli.output import text

WIDE = 150
_ONE_LINE = ("header", "health", "news", "tabs", "headings", "keys")


class Layout(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (36, "tall")]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self.rows, self.chart, self.detail = Rows(), Chart(), VerticalScroll(id="detail")

    def compose(self) -> ComposeResult:
        yield from (Static(id="header"), Static(id="health"), Static(id="alerts"), Keys(id="tabs"))
        with Container(id="panes"):
            with Vertical(id="list"):
                yield from (Static(id="headings"), self.rows, Static(id="hint"))
            with self.detail:
                yield Static(id="body")
        yield from (self.chart, Keys(id="news"), Static(id="said"), Keys(id="keys"))

    def put(self, name: str, content: RenderableType | None) -> None:
        """None hides it."""
        widget = self.query_one(f"#{name}", Static)
        widget.display = content is not None
        if content is not None and content != widget.content:
            widget.update(content, layout=name not in _ONE_LINE)

    def frame(self, trail: list[Page[Any]]) -> None:
        """The titles and keys of the page at the trail's end."""
        page, width = trail[-1], self.app.size.width
        self.set_class(page.reading, "reading")
        self.put("headings", Text(page.headings(width >= WIDE)) or None)
        captions = text(" › ".join(each.caption() for each in trail))
        self.query_one("#list").border_title = Text.assemble(" ", captions, " ")
        back = ("escape", "back") if len(trail) > 1 else ("/", "search")
        self.put(
            "keys", banner.footer([("?", "help"), ("q", "quit"), back, *page.keys.items(), ("v", "events")], width)
        )

"""The list and the chart."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Static

from cli.dashboard import chart
from cli.dashboard.banner import Trend
from cli.dashboard.page import Page, Row


class Rows(ScrollView, can_focus=True):
    """It draws only the lines in view. OptionList measures every row at each change, which delays keys."""

    @dataclass
    class Clicked(Message):
        by: int  # rows from the cursor

    def __init__(self) -> None:
        super().__init__()
        self._listed: list[Row[Any]] = []
        self._place = 0
        self._drawn: dict[str, Any] = {}

    @property
    def row(self) -> Row[Any] | None:
        return self._listed[self._place] if self._listed else None

    def show(self, page: Page[Any], rows: list[Row[Any]]) -> None:
        """The row under the cursor keeps its line, and the others move around it."""
        before, fresh, chosen = [row.id for row in page.shown or ()], {row.id: row for row in rows}, page.chosen
        was = before.index(chosen) if chosen in before else 0
        if page.is_queue and chosen in before:  # a row that has gone must not hand the cursor to the next
            done = [fresh.pop(id, Row(id, Text("No longer here", "dim"), None, gone=True)) for id in before[: was + 1]]
            rows = [*done, *fresh.values()]
        elif chosen and chosen not in fresh:
            chosen = page.heir(chosen)
        top = int(max(0, min(page.scrolled, len(rows) - self.size.height)))  # a shorter list may not scroll so far
        if chosen in fresh and page.steady and before:
            rows = [row for row in rows if row.id != chosen]
            rows.insert(max(0, was - int(page.scrolled) + top), fresh[chosen])
        self._drawn = page.drawn
        self._place = next((n for n, row in enumerate(rows) if row.id == chosen), max(0, min(was, len(rows) - 1)))
        page.shown = self._listed = rows
        page.chosen = self.row.id if self.row else None
        self.virtual_size = Size(0, len(rows))
        self.set_scroll(0, top)
        self.scroll_target_y = top
        if not page.steady:
            self.call_after_refresh(self.move, 0)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        """The cursor is in reverse, which shows on any terminal."""
        place, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        line = Text()
        for row in self._listed[place : place + 1]:
            line, self._drawn[row.id] = row.line.copy(), row.value
        line.truncate(width, overflow="ellipsis", pad=True)
        if self._listed and place == self._place:
            return Strip([Segment(line.plain, self.rich_style + Style(reverse=True))])
        return Strip(Text.assemble(line).render(self.app.console)).apply_style(self.rich_style)

    def move(self, by: int) -> None:
        self._place = max(0, min(self._place + by, len(self._listed) - 1))
        self.scroll_to_region(Region(0, self._place, 1, 1), animate=False, immediate=True)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if (place := self.scroll_offset.y + event.y) < len(self._listed):
            self.post_message(self.Clicked(place - self._place))


class Chart(Static):
    """Drawn when painted, so that it always fits."""

    _trend = Trend()
    _zone: tzinfo = UTC

    def show(self, trend: Trend, zone: tzinfo) -> None:
        if trend is self._trend:
            return
        self._trend, self._zone = trend, zone
        self.border_title = Text(f" {chart.title(trend.pulse, trend.ahead)} " if trend.pulse else "")
        self.refresh()

    def render(self) -> Text:
        pulse, (width, height) = self._trend.pulse, self.size
        return chart.chart(pulse, self._trend.ahead, self._zone, width, height - 1) if pulse and width else Text()

"""The live screen. A worker reads the database, and only message handlers touch widgets."""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.message import Message
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from cli import snapshot, views
from cli.output import text
from cli.snapshot import Snapshot
from store.errors import CalmwireError

REFRESH_S = 2
MIN_BINS, MAX_BINS = 10, 240


@dataclass
class Read(Message):
    asked: int | None  # the claim under the cursor when the read began
    result: Snapshot | str  # or what went wrong


class Rows(OptionList):
    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_to_highlight)


class Chart(Static):
    """Drawn when painted, so that it always fits."""

    shown: Snapshot | None = None

    def render(self) -> Text:
        if not (self.shown and self.shown.volume):
            return Text()
        return snapshot.chart(self.shown.volume, self.shown.settings, self.size.width, self.size.height - 1)


class Dashboard(App[None]):
    TITLE = "calmwire"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "OptionList"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (150, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (36, "tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit", "Quit"),
        Binding("tab", "focus_next", "Claims or evidence", priority=True),
        Binding("j", "press('down')", "Move", key_display="↑↓ jk"),
        Binding("k", "press('up')", show=False),
        Binding("r", "reread", "Refresh"),
    ]
    CSS = """
    #header, #alerts { padding: 0 1; }
    #header { height: 1; background: $panel; }
    #alerts { display: none; max-height: 4; background: $error-muted; color: $text-error; text-style: bold; }
    #hint { display: none; height: 1fr; padding: 0 4; content-align: center middle; text-align: center; }
    #claims, #evidence, Chart { border-top: solid $foreground 30%; border-title-color: $foreground; padding: 0 1; }
    #claims:focus-within, #evidence:focus { border-top: heavy $primary; border-title-style: bold; }
    #claims, #evidence { width: 1fr; height: 1fr; }
    #headings { height: 1; text-style: bold; }
    #evidence, OptionList { scrollbar-size-vertical: 1; }
    #claims OptionList {
        height: 1fr; background: transparent; background-tint: transparent;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    #claims .option-list--option-highlighted { background: $primary 35%; color: $foreground; text-style: bold; }
    Chart { display: none; height: 4; }
    .tall Chart { height: 8; }
    .wide #panes { layout: horizontal; }
    .wide #claims { width: 3fr; margin-right: 1; }
    .wide #evidence { width: 2fr; }
    """

    def __init__(self, path: Path, event: str, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self._path, self._event, self._clock = path, event, clock
        self._last: Snapshot | None = None  # the latest read, which may never have been shown
        self.shown: Snapshot | None = None
        self.busy = False

    def compose(self) -> ComposeResult:
        yield Static(text(self._event, "bold"), id="header")
        yield Static(id="alerts")
        yield Static(id="hint")
        with Container(id="panes"):
            with Vertical(id="claims"):
                yield Static(snapshot.HEADINGS, id="headings")
                yield Rows(compact=True)
            with VerticalScroll(id="evidence") as evidence:
                evidence.border_title = " Evidence "
                yield Static()
        yield Chart()
        yield Footer()

    @property
    def chosen(self) -> int | None:
        option = self.query_one(OptionList).highlighted_option
        return int(option.id) if option and option.id else None

    def on_mount(self) -> None:
        self.poll()
        self.set_interval(REFRESH_S, self.poll)

    def on_resize(self) -> None:
        self.call_after_refresh(self.poll)

    def on_option_list_option_highlighted(self) -> None:
        self.poll()

    def on_option_list_option_selected(self) -> None:
        self.query_one("#evidence").focus()

    def action_press(self, key: str) -> None:
        self.simulate_key(key)

    def action_reread(self) -> None:
        self._last = None
        self.poll()

    def poll(self) -> None:
        """One read at a time, so that a slow one is neither piled upon nor overtaken."""
        if self.is_running and not self.busy:
            self.busy = True
            self._read(self.chosen, min(max(self.size.width - 2, MIN_BINS), MAX_BINS), self._last)

    @work(thread=True)
    def _read(self, chosen: int | None, bins: int, last: Snapshot | None) -> None:
        result: Snapshot | str
        try:
            result = snapshot.read(self._path, self._event, chosen, bins, last)
        except CalmwireError as error:
            result = str(error)
        except (sqlite3.Error, OSError) as error:
            result = f"The database cannot be read: {error}. Check the disk, and the file's permissions."
        self.post_message(Read(chosen, result))

    def on_read(self, read: Read) -> None:
        self.busy = False
        if not self.is_running:  # quitting has removed the widgets
            return
        if isinstance(read.result, str):
            self._alert([f"Not updating, still trying. {read.result}"])
            return
        self._last = new = read.result
        self.query_one("#header", Static).update(snapshot.header(new, self.size.width - 2))
        self._alert(snapshot.alerts(new, self._clock()))
        if read.asked != self.chosen:
            self.poll()  # the cursor has moved on, to a claim that this list may lack
        elif new is not self.shown:
            self._show(new, moved=not self.shown or self.shown.chosen != read.asked)

    def _alert(self, messages: list[str]) -> None:
        alerts = self.query_one("#alerts", Static)
        alerts.display = bool(messages)
        alerts.update(Text("\n").join(map(text, messages)))

    def _show(self, new: Snapshot, *, moved: bool) -> None:
        old, self.shown = self.shown, new
        hint, chart = self.query_one("#hint", Static), self.query_one(Chart)
        hint.display, self.query_one("#panes").display = not new.ranked, bool(new.ranked)
        hint.update("" if new.ranked else text(snapshot.next_step(new)))
        chart.shown, chart.display = new, bool(new.volume)
        chart.border_title = f" {snapshot.chart_title(new.volume)} " if new.volume else ""
        chart.refresh()
        if not old or (old.event, old.listed) != (new.event, new.listed):
            self._list(new)
        if new.evidence:
            self.query_one("#evidence Static", Static).update(views.evidence(new.evidence, new.settings.zone))
        if moved:
            self.query_one("#evidence").scroll_home(animate=False, immediate=True)
        if new.ranked and not self.focused:
            self.query_one(OptionList).focus()

    def _list(self, new: Snapshot) -> None:
        top, total = len(new.ranked), new.health.claims
        self.query_one("#claims").border_title = f" Top {top} of {total:,} claims " if top < total else " Claims "
        rows, at = self.query_one(OptionList), new.event.analysed_at or 0
        scrolled, was = rows.scroll_y, rows.highlighted or 0
        with rows.prevent(OptionList.OptionHighlighted):
            rows.set_options(Option(snapshot.row(shown, at), str(shown.claim.id)) for shown in new.listed)
            if new.ranked:
                rows.highlighted = place = rows.get_option_index(str(new.chosen))
                if scrolled:  # the cursor keeps its line, and the other claims move around it
                    rows.scroll_to(y=scrolled + place - was, animate=False, immediate=True)

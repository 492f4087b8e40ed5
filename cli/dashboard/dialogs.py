"""Questions, editing and help, over the dashboard."""

from typing import ClassVar

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static, TextArea

from cli.dashboard.banner import footer
from cli.dashboard.page import Edit
from cli.output import text

HELP = """\
Anywhere | 1-5 change page, v changes event, / searches, q quits
 | ↑↓ j k move, Enter opens, Tab goes to the detail, Esc goes back
 | r puts the row under the cursor back in its place
Claims | Enter opens the evidence, and there a post's source
 | f filters, s marks everything as seen
 | c confirms, x rejects, m on two claims merges, u undoes
Evidence | Space marks posts, and s splits them off
Review | a approves, e edits, x rejects; each shows the exact text first
Calls | h handled, d dismissed, o open again, f shows the other states
NEW +3 !! | Since you last looked: new, more sources, status changed
Status | Widely reported is three or more sources. It does not mean true
Chart | █ posts, ░ forecast, ╳ a gap in collection
Mouse | Click a row, a tab or a key; the wheel scrolls"""


class Keys(Static):
    """A line on which a click presses the key that is named there."""

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)


class Question(ModalScreen[bool]):
    """Enter is not yes, since the key that opened it may be pressed twice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)"),
        Binding("n,escape,q,question_mark,ctrl+c", "dismiss(False)"),
    ]

    def __init__(self, question: str, showing: RenderableType, *, asks: bool = True) -> None:
        super().__init__()
        self._question, self._showing, self._asks = question, showing, asks

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(text(self._question, "bold"))
            with VerticalScroll():
                yield Static(self._showing)
            yield Keys(footer([("y", "yes "), ("n", "no")] if self._asks else [("escape", "close")]))


class Editor(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s,enter", "save", priority=True),
        Binding("escape", "dismiss(None)", priority=True),
    ]

    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self._edit = edit

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Text("Edit the item. Below is what would be posted.", "bold"))
            yield TextArea(self._edit.text, compact=True, highlight_cursor_line=False)
            with VerticalScroll():
                yield Static(self._edit.preview(self._edit.text), id="preview")
            yield Keys(footer([("enter", "save "), ("escape", "cancel")]))

    def on_mount(self) -> None:
        area = self.query_one(TextArea)
        area.move_cursor(area.document.end)

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self.query_one("#preview", Static).update(self._edit.preview(event.text_area.text))

    def action_save(self) -> None:
        self.dismiss(self.query_one(TextArea).text)


def help_screen() -> Question:
    table = Table.grid(Column(no_wrap=True, style="bold"), Column(), padding=(0, 2))
    for line in HELP.splitlines():
        table.add_row(*map(text, line.split(" | ")))
    return Question("Keys and signs", table, asks=False)

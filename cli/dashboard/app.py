"""The screen: it passes keys to the current page, and shows what the jobs have read."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.widgets import Input, Static

from cli.dashboard import banner
from cli.dashboard.banner import Overview, Trend
from cli.dashboard.claims import ClaimsPage
from cli.dashboard.dialogs import Editor, Keys, Question, help_screen
from cli.dashboard.lists import ConcernsPage, EventsPage, HealthPage
from cli.dashboard.page import Action, Edit, Page, Row, Scene
from cli.dashboard.queues import CallsPage, ReviewPage
from cli.dashboard.reader import Job, Result
from cli.dashboard.widgets import Chart, Rows
from cli.output import text
from store.database import connect, data_version
from store.errors import CalmwireError
from store.items import State

REFRESH_S = 1
TABS = ("Claims", "Review", "Calls", "Concerns", "Health")
WIDE = 150
_ONE_LINE = ("#header", "#health", "#tabs", "#headings", "#keys")


class Dashboard(App[None]):
    TITLE, CSS_PATH = "calmwire", "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Rows, TextArea, .dialog VerticalScroll"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (36, "tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, path: Path, event: str, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self.theme, self._path, self._clock = "ansi-dark", path, clock
        self._db, self._version = connect(path), 0
        self._overview, self._rows, self._detail, self._trend = self._reads = [Job(self.post_message) for _ in range(4)]
        self._writing = Job(self.post_message, writes=True)
        self._actions: list[tuple[str, Callable[[Scene], str]]] = []
        self._problems: dict[Job, str] = {}
        self._steady = True
        self._open_event(event)

    @property
    def page(self) -> Page[Any]:
        return self._trail[-1]

    @property
    def busy(self) -> bool:
        return any(job.busy or job.wanted for job in (*self._reads, self._writing)) or bool(self._actions)

    def compose(self) -> ComposeResult:
        yield Static(text(self._event, "bold"), id="header")
        yield from (Static(id="health"), Static(id="alerts"), Keys(id="tabs"))
        with Container(id="panes"):
            with Vertical(id="list"):
                yield from (Static(id="headings"), Rows(), Static(id="hint"))
            with VerticalScroll(id="detail"):
                yield Static(id="body")
        yield from (
            Chart(),
            Static(id="said"),
            Input(placeholder="Words to find", id="search", compact=True),
            Keys(id="keys"),
        )

    def on_mount(self) -> None:
        self._main = self.screen
        self._go(self._trail)
        self.set_interval(REFRESH_S, self.poll)

    def on_unmount(self) -> None:
        self._db.close()

    def on_resize(self) -> None:
        self.call_after_refresh(self._reread)

    def poll(self) -> None:
        """A stopped daemon changes nothing in the file, so the heartbeat is read regardless."""
        before, self._version = self._version, data_version(self._db)
        for job in self._reads:
            job.stale |= before != self._version or job is self._overview or job in self._problems
        self._pump()

    def on_key(self, event: events.Key) -> None:
        if self.screen is not self._main:
            return None
        if isinstance(self.focused, Input):
            return self._end_search() if event.key == "escape" else None
        key, page = {"question_mark": "?", "slash": "/"}.get(event.key, event.key), self.page
        self._say("")
        if key in page.keys:
            self._act(getattr(page, f"on_{page.keys[key]}"))
        elif key in ("j", "k"):
            self.simulate_key("down" if key == "j" else "up")
        elif key in map(str, range(1, len(TABS) + 1)):
            self._go([self._tabs[int(key) - 1]])
        elif key == "escape":
            self._go(self._trail if page.reset() else self._trail[:-1] or self._trail)
        elif key == "v":
            self._go([self._trail[0], EventsPage()])
        elif key == "/":
            search = self._main.query_one(Input)
            search.display, search.value = True, page.search
            self._main.set_focus(search)
        elif key == "r":
            self._steady = False
            self._reread()
        elif key == "?":
            event.prevent_default()  # or the same press would close it
            self.push_screen(help_screen())
        elif key == "q":
            self._leave_event()
            self._pump()
            self.exit()
        return None

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.page.search, self.page.chosen = event.value.strip(), None
        self._end_search()
        self._go(self._trail)

    def on_rows_moved(self) -> None:
        self._choose()

    def on_rows_opened(self) -> None:
        if not (row := self._choose()):
            return
        if isinstance(self.page, EventsPage):
            self._leave_event()
            self._open_event(row.value)
            self._go(self._trail)
        elif deeper := self.page.open(row):
            self._go([*self._trail, deeper])
        else:
            self._main.query_one("#detail").focus()

    def on_result(self, result: Result) -> None:
        if not self.is_running:  # quitting has removed the widgets
            return None
        if result.then:
            return result.then(result.value)
        result.job.busy = False
        self._problems.pop(result.job, None)
        if result.value and result.job is self._writing:
            self._say(result.value, "red")
        elif result.value and result.job is self._detail:
            self._update("#body", text(result.value))
        elif result.value:
            self._problems[result.job] = f"Not updating, still trying. {result.value}"
        self._draw_banner()
        return self._reread() if result.job is self._writing else self._pump()

    def _open_event(self, name: str) -> None:
        self._event, self._claims = name, ClaimsPage()
        self._tabs: list[Page[Any]] = [self._claims, ReviewPage(), CallsPage(), ConcernsPage(), HealthPage()]
        self._trail: list[Page[Any]] = [self._claims]
        self._seen: Overview | None = None
        self._seen_trend = Trend()
        for job in self._reads:
            job.wanted = True

    def _leave_event(self) -> None:
        self._actions.append((self._event, self._claims.on_seen(None).do))

    def _go(self, trail: list[Page[Any]]) -> None:
        rows = self._main.query_one(Rows)
        self.page.scrolled, self._trail = rows.scroll_y, trail
        if not self.page.chosen:  # its search or filter has changed
            self.page.shown, self.page.scrolled = None, 0
        self._main.set_class(self.page.reading, "reading")
        rows.show(self.page, self.page.shown or [])
        self._update("#hint", text("Reading…") if not self.page.shown else None)
        self._main.set_focus(rows)
        self._choose(afresh=True)
        self._rows.wanted = True
        self._draw_banner()
        self._pump()

    def _choose(self, *, afresh: bool = False) -> Row[Any] | None:
        """The row under the cursor. If that is a new one, its detail is asked for."""
        page, row = self.page, self._main.query_one(Rows).row
        if afresh or (row and row.id != page.chosen):
            page.chosen, self._detail.wanted = row.id if row else None, True
            self._update("#body", page.preview(row) if row else "")
            self._main.query_one("#detail").scroll_home(animate=False, immediate=True)
            self._pump()
        return row

    def _act(self, handler: Callable[[Row[Any] | None], Action | Edit | None]) -> None:
        def queue(work: Callable[[Scene], str]) -> None:
            self._actions.append((event, work))
            self._say("Saving…")
            self._pump()

        try:
            event, asked = self._event, handler(self._choose())
        except CalmwireError as error:
            return self._say(str(error), "red")
        if isinstance(asked, Edit):
            self.push_screen(
                Editor(asked), lambda new: None if new is None else queue(lambda scene: asked.save(scene, new))
            )
        elif asked and asked.question:
            self.push_screen(Question(asked.question, asked.showing), lambda yes: queue(asked.do) if yes else None)
        elif asked:
            queue(asked.do)
        self._rows.wanted = True
        self._draw_banner()
        return self._pump() if self.page.chosen else self._go(self._trail)

    def _reread(self) -> None:
        for job in self._reads:
            job.wanted = True
        self._pump()

    def _pump(self) -> None:
        """Start each job that is due. The slowest waits until the list is on the screen."""
        page, event, width, last = self.page, self._event, self.size.width, self._seen_trend
        chosen, view = page.chosen, page.caption()
        row = next((row for row in page.shown or () if row.id == chosen), None)

        def start(
            job: Job, work: Callable[[Scene], Iterable[Any]], then: Callable[[Any], None], name: str = event
        ) -> None:
            def unless_overtaken(value: Any) -> None:
                if event == self._event:
                    then(value)

            job.start(self._path, name, int(self._clock()), width >= WIDE, work, unless_overtaken)

        def listed(scene: Scene) -> Iterable[tuple[list[Row[Any]], str]]:
            return ((rows, "" if rows else page.empty(scene)) for rows in page.rows(scene, chosen))

        def show_detail(detail: RenderableType) -> None:
            if page is self.page and page.chosen == chosen:
                self._update("#body", detail)

        if self._actions and not self._writing.busy:
            name, action = self._actions.pop(0)
            start(self._writing, lambda scene: [action(scene)], self._say if name == event else lambda _: None, name)
        if self._rows.due:
            start(self._rows, listed, lambda found: self._show_rows(page, view, chosen, *found))
        if self._overview.due:
            start(self._overview, lambda scene: [banner.overview(scene)], self._show_overview)
        if self._detail.due:
            start(self._detail, lambda scene: [page.detail(scene, row)] if row else [], show_detail)
        if self._trend.due and not (self._rows.busy and page.shown is None):
            start(self._trend, lambda scene: banner.trend(scene, width, last), self._show_trend)

    def _show_rows(self, page: Page[Any], view: str, asked: str | None, found: list[Row[Any]], advice: str) -> None:
        if page is not self.page or view != page.caption():
            return
        before = self._choose() if page.chosen else None
        if before and before.id != asked and all(row.id != before.id for row in found):
            self._rows.wanted = True  # the cursor has moved on, to a row that this list lacks
            return
        rows = self._main.query_one(Rows)
        page.scrolled = rows.scroll_y if page.chosen else 0
        rows.show(page, found, steady=self._steady)
        self._steady = True
        self._update("#hint", text(advice) if advice else None)
        self._choose(afresh=(before and before.id) != page.chosen)
        self._detail.stale = True
        self._draw_banner()

    def _show_overview(self, seen: Overview) -> None:
        self._seen = seen

    def _show_trend(self, trend: Trend) -> None:
        self._seen_trend = trend
        self._draw_banner()

    def _draw_banner(self) -> None:
        seen, page, trend = self._seen, self.page, self._seen_trend
        alerts = [*dict.fromkeys(self._problems.values()), *(seen.alerts if seen else ())]
        self._update("#alerts", Text("\n").join(map(text, alerts)) if alerts else None)
        if seen:
            self._update("#header", banner.header(seen, self.size.width))
            self._update("#health", banner.health_line(seen) or None)
            self._main.query_one(Chart).show(trend, seen.settings.zone)
        waiting = seen.health.items[State.WAITING] if seen else 0
        counts = [
            f"({count:,}{word})" if count else ""
            for count, word in ((self._claims.changed, " changed"), (waiting, ""), (trend.calls, ""))
        ]
        self._update("#tabs", banner.tabs(TABS, [*counts, "", ""], self._tabs.index(self._trail[0])))
        self._update("#headings", Text(page.headings(self.size.width >= WIDE)) or None)
        trail = text(" › ".join(each.caption() for each in self._trail))
        self._main.query_one("#list").border_title = Text.assemble(" ", trail, " ")
        back = [("escape", "back")] if len(self._trail) > 1 else [("/", "search")]
        self._update(
            "#keys",
            banner.footer([("?", "help"), ("q", "quit"), *back, *page.keys.items(), ("v", "events")], self.size.width),
        )

    def _end_search(self) -> None:
        self._main.query_one(Input).display = False
        self._main.set_focus(self._main.query_one(Rows))

    def _say(self, message: str, style: str = "") -> None:
        self._update("#said", text(message, style) if message else None)

    def _update(self, selector: str, content: RenderableType | None) -> None:
        """None hides it."""
        widget = self._main.query_one(selector, Static)
        widget.display = content is not None
        if content is not None and content != widget.content:
            widget.update(content, layout=selector not in _ONE_LINE)

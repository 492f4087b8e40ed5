"""Turns keys into moves and actions, and starts the jobs that keep the screen up to date."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App

from cli.dashboard import banner
from cli.dashboard.banner import Overview, Trend
from cli.dashboard.claims import ClaimsPage
from cli.dashboard.dialogs import Editor, Question, help_screen
from cli.dashboard.layout import WIDE, Layout
from cli.dashboard.lists import ConcernsPage, EventsPage, HealthPage
from cli.dashboard.page import Action, Edit, Page, Row, Scene
from cli.dashboard.queues import CallsPage, ReviewPage
from cli.dashboard.reader import Job, Result
from cli.dashboard.widgets import Rows
from cli.output import text
from store.database import connect, data_version
from store.errors import CalmwireError
from store.items import State

REFRESH_S = 1
TABS = ("Claims", "Review", "Calls", "Concerns", "Health")
_MOVES = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -10, "pagedown": 10, "home": -(10**6), "end": 10**6}


class Dashboard(App[None]):
    TITLE, CSS_PATH = "calmwire", "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Rows, TextArea, .dialog VerticalScroll"

    def __init__(self, path: Path, event: str, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self.theme, self._path, self._clock = "ansi-dark", path, clock
        self._db, self._version = connect(path), 0
        self._overview, self._rows, self._detail, self._trend = self._reads = [Job(self.post_message) for _ in range(4)]
        self._writing = Job(self.post_message, writes=True)
        self._actions: list[tuple[str, Callable[[Scene], str]]] = []
        self._problems: dict[Job, str] = {}
        self._typing: str | None = None  # a search
        self._said = Text()
        self._open_event(event)

    @property
    def page(self) -> Page[Any]:
        return self._trail[-1]

    @property
    def busy(self) -> bool:
        return any(job.busy or job.wanted for job in (*self._reads, self._writing)) or bool(self._actions)

    async def on_mount(self) -> None:
        self._main = Layout()
        await self.push_screen(self._main)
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

    async def on_event(self, event: events.Event) -> None:
        """Keys are dealt with here, in order. Sent on to widgets, an action could overtake the move before it."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded or self.screen is not self._main:
            return await super().on_event(event)
        if isinstance(event, events.Paste):
            self._type("", event.text)
        elif self._typing is not None:
            self._type(event.key, event.character if event.is_printable else None)
        else:
            self._press({"question_mark": "?", "slash": "/"}.get(event.key, event.key))
        return self._draw() if self.is_running else None

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        """The first click only chooses."""
        self._move(clicked.by) if clicked.by else self._enter()

    def on_result(self, result: Result) -> None:
        if not self.is_running:  # quitting has removed the widgets
            return
        if result.then:
            result.then(result.value)
        else:
            self._finish(result.job, result.value)
        self._draw()

    def _finish(self, job: Job, problem: str | None) -> None:
        job.busy = False
        self._problems.pop(job, None)
        if problem and job is self._writing:
            self._said = text(problem, "red")
        elif problem and job is self._detail:
            self._main.put("body", text(problem))
        elif problem:
            self._problems[job] = f"Not updating, still trying. {problem}"
        self._reread() if job is self._writing else self._pump()

    def _press(self, key: str) -> None:
        page, main, self._said = self.page, self._main, Text()
        if key in page.keys:
            self._act(getattr(page, f"on_{page.keys[key]}"))
        elif key in _MOVES and main.focused is main.detail:
            main.detail.scroll_relative(y=_MOVES[key], animate=False, immediate=True)
        elif key in _MOVES:
            self._move(_MOVES[key])
        elif key == "enter":
            self._enter()
        elif key in ("tab", "shift+tab"):
            main.set_focus(main.rows if main.focused is main.detail else main.detail)
        elif key in map(str, range(1, len(TABS) + 1)):
            page = self._tabs[int(key) - 1]
            page.chosen = None if page.is_queue else page.chosen  # a queue is taken from its head
            self._go([page])
        elif key == "escape":
            self._go(self._trail if page.reset() else self._trail[:-1] or self._trail)
        elif key == "v":
            self._go([self._trail[0], EventsPage()])
        elif key == "/":
            self._typing = page.search
        elif key == "r":
            page.chosen, page.steady = None if page.is_queue else page.chosen, False
            self._go(self._trail)
            self._reread()
        elif key == "?":
            self.push_screen(help_screen())
        elif key in ("q", "ctrl+c", "ctrl+q"):
            self._leave_event()
            self.exit()

    def _type(self, key: str, characters: str | None) -> None:
        if self._typing is not None and key == "enter":
            self.page.search, self.page.chosen, self._typing = self._typing.strip(), None, None
            self._go(self._trail)
        elif self._typing is None or key in ("escape", "ctrl+c"):
            self._typing = None
        else:
            self._typing = self._typing[:-1] if key == "backspace" else (self._typing + (characters or ""))[:200]

    def _move(self, by: int) -> None:
        self._main.rows.move(by)
        self._choose()

    def _enter(self) -> None:
        if not (row := self._choose()):
            return
        if isinstance(self.page, EventsPage):
            self._leave_event()
            self._open_event(row.value)
            self._go(self._trail)
        elif deeper := self.page.open(row):
            self._go([*self._trail, deeper])
        else:
            self._main.set_focus(self._main.detail)

    def _open_event(self, name: str) -> None:
        self._event, self._claims = name, ClaimsPage()
        self._tabs: list[Page[Any]] = [self._claims, ReviewPage(), CallsPage(), ConcernsPage(), HealthPage()]
        self._trail: list[Page[Any]] = [self._claims]
        self._seen: Overview | None = None
        self._seen_trend = Trend()
        for job in self._reads:
            job.wanted = True

    def _leave_event(self) -> None:
        self._actions.append((self._event, self._claims.leave()))
        self._pump()

    def _go(self, trail: list[Page[Any]]) -> None:
        main = self._main
        self.page.scrolled, self._trail = main.rows.scroll_y, trail
        if not self.page.chosen:  # its search or filter has changed
            self.page.shown, self.page.scrolled = None, 0
        main.rows.show(self.page, self.page.shown or [])
        main.put("hint", None if self.page.shown else text("Reading…"))
        main.set_focus(main.rows)
        self._rows.wanted = True
        self._choose(afresh=True)
        self._draw()

    def _choose(self, *, afresh: bool = False) -> Row[Any] | None:
        """The row under the cursor, unless it is gone. If it is a new one, its detail is asked for."""
        page, row = self.page, self._main.rows.row
        if afresh or (row and row.id != page.chosen):
            page.chosen, self._detail.wanted = row.id if row else None, True
            self._main.put("body", page.preview(row) if row and not row.gone else "")
            self._main.detail.scroll_home(animate=False, immediate=True)
            self._pump()
        return None if row and row.gone else row

    def _act(self, handler: Callable[[Row[Any] | None], Action | Edit | None]) -> None:
        def queue(work: Callable[[Scene], str]) -> None:
            self._actions.append((event, work))
            self._pump()
            self._draw()

        try:
            event, asked = self._event, handler(self._choose())
        except CalmwireError as error:
            self._said = text(error, "red")
            return
        if isinstance(asked, Edit):
            self.push_screen(Editor(asked), lambda new: None if new is None else queue(lambda s: asked.save(s, new)))
        elif asked and asked.question:
            self.push_screen(Question(asked.question, asked.showing), lambda yes: queue(asked.do) if yes else None)
        elif asked:
            queue(asked.do)
        self._rows.wanted = True
        self._pump() if self.page.chosen else self._go(self._trail)

    def _reread(self) -> None:
        for job in self._reads:
            job.wanted = True
        self._pump()

    def _pump(self) -> None:
        """Start each job that is due. The slowest waits until the list is on the screen."""
        page, claims, event, width, last = self.page, self._claims, self._event, self.size.width, self._seen_trend
        chosen, view = page.chosen, page.caption()
        row = next((row for row in page.shown or () if row.id == chosen and not row.gone), None)

        def start(
            job: Job, work: Callable[[Scene], Iterable[Any]], then: Callable[[Any], None], name: str | None
        ) -> None:
            def unless_overtaken(value: Any) -> None:
                if event == self._event and name in (None, event):
                    then(value)

            job.start(self._path, name, int(self._clock()), width >= WIDE, work, unless_overtaken)

        def listed(scene: Scene) -> Iterable[tuple[list[Row[Any]], str]]:
            return ((rows, "" if rows else page.empty(scene)) for rows in page.rows(scene, chosen))

        def overview(scene: Scene) -> Iterable[Overview]:
            if page is not claims:  # changes must show on every page
                claims.survey(scene)
            yield banner.overview(scene)

        def show_detail(detail: RenderableType) -> None:
            if page is self.page and page.chosen == chosen:
                self._main.put("body", detail)

        if self._actions and not self._writing.busy:
            name, action = self._actions.pop(0)
            start(self._writing, lambda scene: [text(action(scene))], lambda said: setattr(self, "_said", said), name)
        if self._rows.due:  # the list of events must work when this one has been erased
            listing = None if isinstance(page, EventsPage) else event
            start(self._rows, listed, lambda found: self._show_rows(page, view, chosen, *found), listing)
        if self._overview.due:
            start(self._overview, overview, lambda seen: setattr(self, "_seen", seen), event)
        if self._detail.due:
            start(self._detail, lambda scene: [page.detail(scene, row) if row else ""], show_detail, event)
        if self._trend.due and not (self._rows.busy and page.shown is None):
            start(
                self._trend,
                lambda s: banner.trend(s, width, last),
                lambda new: setattr(self, "_seen_trend", new),
                event,
            )

    def _show_rows(self, page: Page[Any], view: str, asked: str | None, found: list[Row[Any]], advice: str) -> None:
        if page is not self.page or view != page.caption():
            return
        rows, before = self._main.rows, page.chosen
        if before not in (None, asked) and all(row.id != before for row in found):
            self._rows.wanted = True  # the cursor has moved on, to a row that this list lacks
            return
        page.scrolled = rows.scroll_y if before else 0
        rows.show(page, found)
        page.steady = True
        self._main.put("hint", None if page.shown else text(advice))
        self._detail.stale = True
        self._choose(afresh=before != page.chosen)

    def _draw(self) -> None:
        main, seen, trend, changes = self._main, self._seen, self._seen_trend, self._claims.changes
        alerts = [*dict.fromkeys(self._problems.values()), *(seen.alerts if seen else ())]
        main.put("alerts", Text("\n").join(map(text, alerts)) if alerts else None)
        if seen:
            main.put("header", banner.header(seen, self.size.width))
            main.put("health", banner.health_line(seen) or None)
            main.chart.show(trend, seen.settings.zone)
        waiting = seen.health.items[State.WAITING] if seen else 0
        counts = ((len(changes.marks), " changed"), (waiting, ""), (trend.calls, ""), (0, ""), (0, ""))
        badges = [f"({count:,}{word})" if count else "" for count, word in counts]
        main.put("tabs", banner.tabs(TABS, badges, self._tabs.index(self._trail[0])))
        main.put("news", changes.headline())
        main.frame(self._trail)
        if self._typing is not None:
            main.put("said", Text.assemble("Find: ", text(f"{self._typing}▏")))
        else:
            main.put("said", Text("Saving…") if self._writing.busy or self._actions else self._said or None)

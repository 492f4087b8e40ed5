"""Turns keys into moves and actions, and puts what the jobs have read on the screen."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import App

from cli.dashboard import banner
from cli.dashboard.dialogs import Editor, Question, help_screen
from cli.dashboard.jobs import Detail, Ended, Found, Jobs, Listing
from cli.dashboard.layout import Layout
from cli.dashboard.lists import EventsPage
from cli.dashboard.page import Edit, Page, Row, Scene
from cli.dashboard.visit import TABS, Visit
from cli.dashboard.widgets import Rows
from cli.output import text
from store.errors import CalmwireError
from store.items import State

REFRESH_S = 1
_MOVES = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -10, "pagedown": 10, "home": -(10**6), "end": 10**6}


class Dashboard(App[None]):
    TITLE, CSS_PATH = "calmwire", "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Rows, TextArea, .dialog VerticalScroll"

    def __init__(self, path: Path, event: str, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self.theme = "ansi-dark"
        self.jobs = Jobs(path, clock, self.post_message, self._show_rows, self._show_detail)
        self._visit = Visit(event)
        self._typing: str | None = None  # a search

    @property
    def page(self) -> Page[Any]:
        return self._visit.page

    async def on_mount(self) -> None:
        self._main = Layout()
        await self.push_screen(self._main)
        self._open(self._visit)
        self.set_interval(REFRESH_S, self.poll)

    def on_unmount(self) -> None:
        self.jobs.close()

    def on_resize(self) -> None:
        self.call_after_refresh(self._reread)

    def poll(self) -> None:
        self.jobs.note_changes()
        self._start_jobs()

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

    def on_found(self, found: Found) -> None:
        if self.is_running:  # quitting removes the widgets
            found.show()
            self._draw()

    def on_ended(self, ended: Ended) -> None:
        if not self.is_running:
            return
        jobs, job, problem = self.jobs, ended.job, ended.problem
        job.busy = False
        jobs.problems.pop(job, None)
        if problem and job is jobs.writing:
            self._visit.said = text(problem, "red")
        elif problem and job is jobs.detail:
            self._main.put("body", text(problem))
        elif problem:
            jobs.problems[job] = f"Not updating, still trying. {problem}"
        self._reread() if job is jobs.writing else self._start_jobs()
        self._draw()

    def _press(self, key: str) -> None:
        page, trail, main = self.page, self._visit.trail, self._main
        self._visit.said = Text()
        if key in page.keys:
            self._act(key)
        elif key in _MOVES and main.focused is main.detail:
            main.detail.scroll_relative(y=_MOVES[key], animate=False, immediate=True)
        elif key in _MOVES:
            self._move(_MOVES[key])
        elif key == "enter":
            self._enter()
        elif key in ("tab", "shift+tab"):
            main.set_focus(main.rows if main.focused is main.detail else main.detail)
        elif key in map(str, range(1, len(TABS) + 1)):
            page = self._visit.tabs[int(key) - 1]
            page.chosen = None if page.is_queue else page.chosen  # a queue is taken from its head
            self._go([page])
        elif key == "escape":
            self._go(trail if page.reset() else trail[:-1] or trail)
        elif key == "v":
            self._go([trail[0], EventsPage()])
        elif key == "/":
            self._typing = page.search
        elif key == "r":
            page.chosen, page.steady = None if page.is_queue else page.chosen, False
            self._go(trail)
            self._reread()
        elif key == "?":
            self.push_screen(help_screen())
        elif key in ("q", "ctrl+c", "ctrl+q"):
            self._leave_event()
            self.exit()

    def _type(self, key: str, characters: str | None) -> None:
        if self._typing is not None and key == "enter":
            self.page.search, self.page.chosen, self._typing = self._typing.strip(), None, None
            self._go(self._visit.trail)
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
            self._open(Visit(row.value))
        elif deeper := self.page.open(row):
            self._go([*self._visit.trail, deeper])
        else:
            self._main.set_focus(self._main.detail)

    def _open(self, visit: Visit) -> None:
        self._visit = visit
        self.jobs.want_all()
        self._go(visit.trail)

    def _leave_event(self) -> None:
        self.jobs.actions.append((self._visit, self._visit.claims.leave()))
        self._start_jobs()

    def _go(self, trail: list[Page[Any]]) -> None:
        main = self._main
        self.page.scrolled, self._visit.trail = main.rows.scroll_y, trail
        if not self.page.chosen:  # its search or filter has changed
            self.page.shown, self.page.scrolled = None, 0
        main.rows.show(self.page, self.page.shown or [])
        main.put("hint", None if self.page.shown else text("Reading…"))
        main.set_focus(main.rows)
        self.jobs.rows.wanted = True
        self._choose(afresh=True)
        self._draw()

    def _choose(self, *, afresh: bool = False) -> Row[Any] | None:
        """The row under the cursor, unless it is gone. If it is a new one, its detail is asked for."""
        page, row = self.page, self._main.rows.row
        if afresh or (row and row.id != page.chosen):
            page.chosen, self.jobs.detail.wanted = row.id if row else None, True
            self._main.put("body", page.preview(row) if row and not row.gone else "")
            self._main.detail.scroll_home(animate=False, immediate=True)
            self._start_jobs()
        return None if row and row.gone else row

    def _act(self, key: str) -> None:
        def queue(work: Callable[[Scene], str]) -> None:
            self.jobs.actions.append((visit, work))
            self._start_jobs()
            self._draw()

        try:
            visit, asked = self._visit, self.page.act(key, self._choose())
        except CalmwireError as error:
            self._visit.said = text(error, "red")
            return
        if isinstance(asked, Edit):
            self.push_screen(Editor(asked), lambda new: None if new is None else queue(lambda s: asked.save(s, new)))
        elif asked and asked.question:
            self.push_screen(Question(asked.question, asked.showing), lambda yes: queue(asked.do) if yes else None)
        elif asked:
            queue(asked.do)
        self.jobs.rows.wanted = True
        self._start_jobs() if self.page.chosen else self._go(self._visit.trail)

    def _reread(self) -> None:
        self.jobs.want_all()
        self._start_jobs()

    def _start_jobs(self) -> None:
        self.jobs.start_due(self._visit, self.size.width)

    def _show_detail(self, detail: Detail) -> None:
        if detail.page is self.page and detail.chosen == self.page.chosen:
            self._main.put("body", detail.content)

    def _show_rows(self, listing: Listing) -> None:
        page, caption, asked, found, advice = listing
        if page is not self.page or caption != page.caption():
            return
        rows, before = self._main.rows, page.chosen
        if before not in (None, asked) and all(row.id != before for row in found):
            self.jobs.rows.wanted = True  # the cursor has moved on, to a row that this list lacks
            return
        page.scrolled = rows.scroll_y if before else 0
        rows.show(page, found)
        page.steady = True
        self._main.put("hint", None if page.shown else text(advice))
        self.jobs.detail.stale = True
        self._choose(afresh=before != page.chosen)

    def _draw(self) -> None:
        main, visit = self._main, self._visit
        seen, trend, changes = visit.overview, visit.trend, visit.claims.changes
        alerts = [*dict.fromkeys(self.jobs.problems.values()), *(seen.alerts if seen else ())]
        main.put("alerts", Text("\n").join(map(text, alerts)) if alerts else None)
        if seen:
            main.put("header", banner.header(seen, self.size.width))
            main.put("health", banner.health_line(seen) or None)
            main.chart.show(trend, seen.settings.zone)
        waiting = seen.health.items[State.WAITING] if seen else 0
        counts = ((len(changes.marks), " changed"), (waiting, ""), (trend.calls, ""), (0, ""), (0, ""))
        badges = [f"({count:,}{word})" if count else "" for count, word in counts]
        main.put("tabs", banner.tabs(TABS, badges, visit.tabs.index(visit.trail[0])))
        main.put("news", changes.headline())
        main.frame(visit.trail)
        if self._typing is not None:
            main.put("said", Text.assemble("Find: ", text(f"{self._typing}▏")))
        else:
            main.put("said", Text("Saving…") if self.jobs.saving else visit.said or None)

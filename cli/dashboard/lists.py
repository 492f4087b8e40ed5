"""The pages that only show: concerns, health, and the choice of event."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from bot.insight.health import health, problems
from cli.dashboard.page import Page, Row, Scene
from cli.output import clock, text
from cli.views.status import facts
from store import events, items
from store.items import State

if TYPE_CHECKING:
    from bot.insight.concerns import Concern

CONCERNS = 30


class ConcernsPage(Page["Concern"]):
    title = "Public concerns"

    def headings(self, wide: bool) -> str:
        return f"{'About':22}Complaints  Posts  For"

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row["Concern"]]]:
        from bot.insight.concerns import concerns

        event, settings = scene.event, scene.settings
        since = 0 if settings.once else (event.analysed_at or 0) - settings.window
        rows = []
        for concern in concerns(scene.db, event.id, settings, since, CONCERNS).concerns:
            name, reasons = text(concern.concept, "bold"), ", ".join(each.hotword for each in concern.grievances[:4])
            name.truncate(22, overflow="ellipsis", pad=True)
            line = Text.assemble(name, f"{concern.complaints:>10,} {concern.posts:>6,}  ", text(reasons))
            rows += [Row(concern.concept, line, concern)] * self.matches(line.plain)
        yield rows

    def empty(self, scene: Scene) -> str:
        return (
            "No complaint in the window names a service or a place. `calmwire concerns --last 2d` looks further back."
        )

    def detail(self, scene: Scene, row: Row["Concern"]) -> RenderableType:
        from cli.views.concerns import concern

        return Group(*concern(row.value, scene.settings.zone))


class HealthPage(Page[Text]):
    title = "Health"

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[Text]]]:
        db, event, settings, now, _ = scene
        state, trouble = health(db, event, settings, now), problems(db, event, settings, now) if event.live else []
        lines = [
            (label, text(value) if isinstance(value, str) else value)
            for label, value in facts(db, event, state, trouble, settings, now)
        ]
        yield [
            Row(str(n), Text.assemble((f"{label:12}", "bold"), value), value)
            for n, (label, value) in enumerate(lines)
            if self.matches(f"{label} {value.plain}")
        ]

    def empty(self, scene: Scene) -> str:
        return "No line fits. Press Esc."

    def detail(self, scene: Scene, row: Row[Text]) -> RenderableType:
        return row.value


class EventsPage(Page[str]):
    title = "Events"

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[str]]]:
        rows = []
        for event in (events.get(scene.db, name) for name in events.names(scene.db) if self.matches(name)):
            waiting = items.counts(scene.db, event.id).get(State.WAITING)
            when = f"analysed {clock(event.analysed_at, scene.settings.zone)}" if event.analysed_at else "not analysed"
            about = (
                f"  {'live' if event.live else 'replay'}, {when}",
                (f"  {waiting} to review" if waiting else "", "bold magenta"),
            )
            rows.append(Row(event.name, Text.assemble(text(event.name, "bold"), *about), event.name))
        yield rows

    def empty(self, scene: Scene) -> str:
        return "No event fits. Press Esc."

    def detail(self, scene: Scene, row: Row[str]) -> RenderableType:
        return text("Enter switches to it.")

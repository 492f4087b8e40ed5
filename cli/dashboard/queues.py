"""What waits for a person: items to review, and calls for help."""

from collections.abc import Iterator
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from bot.digest.wording import outgoing
from bot.insight import requests
from bot.insight.requests import Entry
from bot.review import decisions
from bot.text.plain import counted
from bot.times import is_untimed
from cli.dashboard.evidence import EvidencePage
from cli.dashboard.page import Action, Edit, Page, Row, Scene, age
from cli.output import clock, text
from cli.views.evidence import heading
from cli.views.items import item_posts
from cli.views.parts import quoted, section
from store import claims, flags, items
from store.errors import CalmwireError
from store.items import Item, State

LISTED, QUESTIONS = 200, 2000
_MARKS = {"h": flags.State.HANDLED, "d": flags.State.DISMISSED, "o": flags.State.OPEN}
_STYLES = {State.WAITING: "bold magenta", State.FAILED: "bold red", State.APPROVED: "green"}


class ReviewPage(Page[Item]):
    title, is_queue = "Items", True
    keys: ClassVar = {"a": "approve", "e": "edit", "x": "reject"}
    _destinations: tuple[str, ...] = ()

    def headings(self, wide: bool) -> str:
        return f"{'Item':>5} {'State':10}{'Kind':11} Age Text"

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[Item]]]:
        """Those that wait come first, and then the latest."""
        self._destinations = scene.settings.publish
        past = [item for item in reversed(items.every(scene.db, scene.event.id)) if item.state != State.WAITING]
        listed = [item for item in decisions.waiting(scene.db, scene.event.id) + past if self.matches(item.text)]
        yield [
            self._row(scene, item) for n, item in enumerate(listed) if n < LISTED or str(item.id) == chosen or item.open
        ]

    def empty(self, scene: Scene) -> str:
        return (
            "No item fits. Press Esc."
            if self.search
            else "Nothing has been told yet. Items appear here at each digest."
        )

    def preview(self, row: Row[Item]) -> RenderableType:
        return self._posts(row.value)

    def detail(self, scene: Scene, row: Row[Item]) -> RenderableType:
        shown = claims.get(scene.db, scene.event.id, row.value.claim)
        now = section("Its claim now", [heading(shown.claim)]) if shown else []
        return Group(self._posts(row.value), *now)

    def open(self, row: Row[Item]) -> Page[Any]:
        return EvidencePage(row.value.claim)

    def act(self, key: str, row: Row[Item] | None) -> Action | Edit | None:
        if not row:
            return None
        if row.value.state == State.PRINTED:
            raise CalmwireError(
                "This item was only printed. Items wait for review once a live event has `publish` set."
            )
        decisions.require_waiting(item := row.value)
        if key == "a":
            return self._decision(item, State.APPROVED, f"Post this to {', '.join(self._destinations)}?")
        if key == "x":
            return self._decision(item, State.REJECTED, "Drop this item? It will never be posted.")
        return self._edit(item)

    def _edit(self, item: Item) -> Edit:
        def save(scene: Scene, new: str) -> str:
            decisions.edit(scene.db, scene.event.id, item.id, new, as_read=item.text)
            return f"Item {item.id} is changed, and still waits. Press a to approve it."

        def preview(new: str) -> RenderableType:
            return item_posts(outgoing(new[: decisions.LONGEST_EDIT], keep_contacts=True), self._destinations)

        return Edit(item.text, preview, save)

    def _decision(self, item: Item, verdict: State, question: str) -> Action:
        def do(scene: Scene) -> str:
            decisions.decide(scene.db, scene.event.id, item.id, verdict, as_read=item.text)
            return f"Item {item.id} is {verdict}."

        return Action(do, question, self._posts(item))

    def _posts(self, item: Item) -> RenderableType:
        hold = [text(f"Held for review: {item.hold}.", "magenta")] if item.hold else []
        title = text(f"Item {item.id}: {item.kind}, {item.state}", "bold")
        return Group(title, *hold, item_posts(item.text, self._destinations))

    def _row(self, scene: Scene, item: Item) -> Row[Item]:
        line = Text.assemble(
            f"{item.id:>5} ",
            (
                f"{'held' if item.hold and item.state == State.WAITING else item.state:10}",
                _STYLES.get(State(item.state), ""),
            ),
            (f"{item.kind:11}", "bold" if item.kind == "correction" else ""),
            f"{age((scene.event.analysed_at or 0) - item.at):>4} ",
            text(item.text[item.text.find("“") :] if "“" in item.text else item.text),
        )
        return Row(str(item.id), line, item)


class CallsPage(Page[Entry]):
    title, is_queue = "Calls for help and questions", True
    keys: ClassVar = {"h": "handled", "d": "dismiss", "o": "reopen", "f": "filter"}
    _state = flags.State.OPEN

    def caption(self) -> str:
        return f"{super().caption()}: {self._state}. Never published"

    def headings(self, wide: bool) -> str:
        return f"{'Is':10} Age Text"

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[Entry]]]:
        on_screen = {row.id for row in self.shown or ()}  # what has been dealt with keeps its line
        every = requests.queue(scene.db, scene.event, QUESTIONS)
        fitting = (e for e in every if e.state == self._state and self.matches(" ".join(call.text for call in e.calls)))
        listed = {entry.claim: entry for entry, _ in zip(fitting, range(LISTED), strict=False)}
        listed |= {entry.claim: entry for entry in every if str(entry.claim) in on_screen}
        yield [self._row(scene, entry) for entry in listed.values()]

    def empty(self, scene: Scene) -> str:
        return f"Nothing is {self._state}. Press f for the other states."

    def preview(self, row: Row[Entry]) -> RenderableType:
        return Group(*(text(call.words) for call in row.value.calls[:3]))

    def detail(self, scene: Scene, row: Row[Entry]) -> RenderableType:
        entry, zone = row.value, scene.settings.zone
        count = f"{counted(len(entry.posts), 'post')}, the last at {clock(entry.posts[-1].post.at, zone)}"
        calls = (line for call in entry.calls[:LISTED] for line in (quoted(call, zone), ""))
        return Group(text(f"{entry.intent.capitalize()} {entry.claim}: {entry.state}, {count}", "bold"), *calls)

    def open(self, row: Row[Entry]) -> Page[Any]:
        return EvidencePage(row.value.claim)

    def act(self, key: str, row: Row[Entry] | None) -> Action | None:
        if key == "f":
            states = list(flags.State)
            self._state, self.chosen = states[(states.index(self._state) + 1) % len(states)], None
        elif row:
            return _mark(row.value, _MARKS[key])
        return None

    def _row(self, scene: Scene, entry: Entry) -> Row[Entry]:
        is_open, call = entry.state == flags.State.OPEN, entry.calls[0]
        line = Text.assemble(
            (
                f"{entry.intent if is_open else entry.state:10}",
                "bold red" if is_open and entry.intent == "request" else "",
            ),
            f"{'' if is_untimed(call.at) else age((scene.event.analysed_at or 0) - call.written_at):>4} ",
            f"({len(entry.calls)}) " * (len(entry.calls) > 1),
            text(call.words),
            style="" if is_open else "dim",
        )
        return Row(str(entry.claim), line, entry)


def _mark(entry: Entry, state: flags.State) -> Action:
    def do(scene: Scene) -> str:
        requests.mark_as_seen(scene.db, scene.event, entry, state)
        return f"It is {state}." + " Press o to reopen it." * (state != flags.State.OPEN)

    return Action(do)

"""The ranking, with what has changed since the user last looked."""

import math
import shlex
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from bot.insight.explain import explain
from bot.review import verdicts
from bot.times import is_untimed
from cli.dashboard.changes import Changes, looks_at, since
from cli.dashboard.chart import BLOCKS
from cli.dashboard.evidence import EvidencePage
from cli.dashboard.page import Action, Page, Row, Scene, age
from cli.output import STATUS_STYLES, text
from cli.views.evidence import evidence, heading
from cli.views.parts import verdict_done
from store import browsing, claims, looks, posts
from store.claims import Shown, Status
from store.looks import Look
from store.posts import Choice
from store.verdicts import Kind

TOP, SPARKS = 200, 6
CHANGED = "changed"
FILTERS = (None, CHANGED, Status.WIDELY_REPORTED, Status.DISPUTED, Status.SUPERSEDED, Status.CONFIRMED, Status.REJECTED)


class ClaimsPage(Page[Shown]):
    title = "Claims"
    keys: ClassVar = {"f": "filter", "s": "seen", "c": "confirm", "x": "reject", "m": "merge", "u": "undo"}

    def __init__(self) -> None:
        super().__init__()
        self.filter: str | None = None
        self.changes = Changes([], {})
        self._merging: Shown | None = None
        self._heirs: dict[str, str] = {}
        self._sparks: dict[int, str] = {}
        self._first_look: dict[int, Look] | None = None

    def caption(self) -> str:
        if self._merging:
            return f"Merging claim {self._merging.claim.id}: move to the other claim, and press m"
        return super().caption() + (f": only {self.filter}" if self.filter else "")

    def headings(self, wide: bool) -> str:
        return f"{'':5}{'    Id  ' * wide}{'Status':13}Sources  Age Posts  Text"

    def survey(self, scene: Scene) -> Changes:
        top = claims.ranked(scene.db, scene.event.id, TOP)
        if self._first_look is None or not top:  # a new replay empties the list, and starts the ids again
            self._first_look = looks_at(top)
        # At a first look, nothing is a change.
        self.changes = since(looks.every(scene.db, scene.event.id) or self._first_look, top)
        return self.changes

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[Shown]]]:
        db, event = scene.db, scene.event.id
        listed, changes = self.survey(scene)
        if self.search or self.filter not in (None, CHANGED):
            listed = claims.ranked(db, event, TOP, Choice(self.search, None if self.filter == CHANGED else self.filter))
        listed = [shown for shown in listed if self.filter != CHANGED or changes.get(shown.claim.id)]
        if chosen and (kept := claims.get(db, event, int(chosen))):
            self._heirs = {chosen: str(kept.claim.id)}
            listed = listed if kept in listed else [*listed, kept]
        if not self._sparks:  # they take longer than all the rest
            yield [self._row(scene, shown, changes.get(shown.claim.id, "")) for shown in listed]
        self._sparks = _sparks(scene, listed)
        yield [self._row(scene, shown, changes.get(shown.claim.id, "")) for shown in listed]

    def heir(self, gone: str) -> str | None:
        return self._heirs.get(gone)

    def empty(self, scene: Scene) -> str:
        event, option = scene.event, f"--event {shlex.quote(scene.event.name)}"
        if self.changes.top:
            return "No claim fits. Press Esc to drop the search and the filter."
        stored = posts.span(scene.db, event.id)
        if event.live:
            waiting = "No posts yet. Keep `calmwire run` going, and check the event's keywords if none come."
            return "No claims yet. They appear here once `calmwire run` has analysed some posts." if stored else waiting
        if not stored:
            return f"No posts yet. Start `calmwire run`, or run `calmwire replay FILE {option}`."
        if event.analysed_at is None:
            return f"The posts are not analysed yet. Run `calmwire replay --once {option}`."
        return f"No post was analysed. Check `since`, `exclude` and `mute`, then run `calmwire replay {option}`."

    def preview(self, row: Row[Shown]) -> RenderableType:
        return Group(heading(row.value.claim), text(row.value.post.words))

    def detail(self, scene: Scene, row: Row[Shown]) -> RenderableType:
        why = evidence(explain(scene.db, scene.event, scene.settings, int(row.id)), scene.settings.zone)
        was, claim = looks.every(scene.db, scene.event.id).get(int(row.id)), row.value.claim
        if was and was[:2] != (claim.status, claim.witnesses):
            return Group(text(f"When you last looked: {was.status}, sources {was.witnesses}.", "bold"), why)
        return why

    def open(self, row: Row[Shown]) -> Page[Any]:
        return EvidencePage(int(row.id))

    def act(self, key: str, row: Row[Shown] | None) -> Action | None:
        match key:
            case "f":
                self.filter, self.chosen = FILTERS[(FILTERS.index(self.filter) + 1) % len(FILTERS)], None
            case "s":
                return Action(_remember(self.changes.top))
            case "c" if row:
                return _verdict("confirm", [row.value], "Have you checked this? Readers will see “Confirmed”.")
            case "x" if row:
                return _verdict("reject", [row.value], "Reject this claim? If it was told, a correction follows.")
            case "m":
                first, self._merging = self._merging, None if self._merging or not row else row.value
                if first and row and first.claim.id != row.value.claim.id:
                    return _verdict("merge", [first, row.value], "Do these say the same thing?")
            case "u" if row:
                return Action(_undo(int(row.id)), "Take back the latest verdict on this claim?", self.preview(row))
        return None

    def leave(self) -> Callable[[Scene], str]:
        """A change that was never on the screen stays marked for the next visit."""
        top, marks = self.changes
        return _remember(
            [shown for shown in top if shown.claim.id not in marks or self.drawn.get(str(shown.claim.id)) == shown]
        )

    def reset(self) -> bool:
        was_set = bool(self.filter or self._merging)
        self.filter = self._merging = None
        return super().reset() or was_set

    def _row(self, scene: Scene, shown: Shown, change: str) -> Row[Shown]:
        claim, post, current = shown
        aside = claim.aside or ("" if current else "past")
        faint = "dim" if aside and not claim.contested else ""
        elapsed = "" if is_untimed(claim.first_at) else age((scene.event.analysed_at or 0) - claim.first_at)
        line = Text.assemble(
            (change, "bold reverse"),
            " " * (5 - len(change)) + f"{claim.id:>6}  " * scene.wide,
            (claim.status, faint or STATUS_STYLES[claim.status]),
            f"{'':{15 - len(claim.status)}}{claim.witnesses:>5} {elapsed:>4} ",
            (f"{self._sparks.get(claim.id, ''):{SPARKS}} ", "cyan"),
            text(f"({aside}) {post.words}" if aside else post.words, faint),
        )
        return Row(str(claim.id), line, shown)


def _remember(seen: list[Shown]) -> Callable[[Scene], str]:
    def do(scene: Scene) -> str:
        looks.save(scene.db, scene.event.id, looks_at(seen))
        return "Changes are marked from now on."

    return do


def _undo(claim: int) -> Callable[[Scene], str]:
    def do(scene: Scene) -> str:
        verdicts.undo(scene.db, scene.event, claim)
        return verdict_done(scene.event)

    return do


def _sparks(scene: Scene, listed: list[Shown]) -> dict[int, str]:
    """Posts over the time in which most of the claims arose, each claim on its own scale."""
    end, began = scene.event.analysed_at or 0, sorted(shown.claim.first_at for shown in listed[:30] if shown.current)
    step = max(10, math.ceil((end - (began[len(began) // 5] if began else end)) / SPARKS))
    counts = browsing.activity(
        scene.db, scene.event.id, [shown.claim.id for shown in listed], end - step * SPARKS, step
    )
    sparks = {}
    for shown in listed:
        series = [counts.get((shown.claim.id, n), 0) for n in range(SPARKS)]
        sparks[shown.claim.id] = "".join(BLOCKS[math.ceil(7 * count / max(*series, 4))] for count in series)
    return sparks


def _verdict(kind: Kind, chosen: list[Shown], question: str) -> Action:
    def do(scene: Scene) -> str:
        verdicts.give(
            scene.db, scene.event, kind, [shown.claim.id for shown in chosen], [shown.claim.post for shown in chosen]
        )
        return verdict_done(scene.event)

    lines = (line for shown in chosen for line in (heading(shown.claim), text(shown.post.words), ""))
    return Action(do, question, Group(*lines))

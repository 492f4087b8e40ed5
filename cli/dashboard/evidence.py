"""A claim's posts, and from any of them its source's record."""

from collections.abc import Iterator
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from bot.insight import records
from bot.insight.explain import explain
from bot.insight.lookup import find_claim
from bot.review import verdicts
from bot.text.plain import counted
from cli.dashboard.page import Action, Page, Row, Scene
from cli.output import clock, text
from cli.views.evidence import evidence, heading
from cli.views.parts import quoted, verdict_done
from store import browsing, claims
from store.browsing import Placed
from store.posts import Post

LISTED = 200
SUMMARY = " summary"  # no post's id has a space


class EvidencePage(Page[Placed | None]):
    keys: ClassVar = {"space": "mark", "s": "split"}
    reading = True

    def __init__(self, claim: int) -> None:
        super().__init__()
        self.title, self._claim = f"Claim {claim}", claim
        self._marked: dict[str, Post] = {}

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[Placed | None]]]:
        db, event = scene.db, scene.event.id
        if not (shown := claims.get(db, event, self._claim)):
            yield []
            return
        claim, rival = shown.claim.id, claims.get(db, event, shown.claim.rival)
        earliest = claims.members(db, event, claim, LISTED)
        labelled = [("best", shown.post, claim), *(("first", post, claim) for post in earliest[:1])]
        labelled += [("rival", rival.post, rival.claim.id)] if rival else []
        labelled += [("witness", post, claim) for post in claims.members(db, event, claim, LISTED, "witness")]
        rows: dict[str, Row[Placed | None]] = {SUMMARY: Row(SUMMARY, text("All the evidence", "bold"), None)}
        for label, post, owner in labelled + [("", post, claim) for post in earliest]:
            if post.id not in rows and self.matches(f"{post.writer} {post.words}"):
                line = Text.assemble(
                    "*" if post.id in self._marked else " ", (f"{label:8}", "bold"), _line(scene, post)
                )
                rows[post.id] = Row(post.id, line, Placed(post, owner, label))
        yield list(rows.values())

    def empty(self, scene: Scene) -> str:
        return "The claim's posts have been removed. Press Esc to go back."

    def detail(self, scene: Scene, row: Row[Placed | None]) -> RenderableType:
        if not row.value:
            return evidence(explain(scene.db, scene.event, scene.settings, self._claim), scene.settings.zone)
        return Group(quoted(row.value.post, scene.settings.zone), text("\nEnter opens its source's record.", "dim"))

    def open(self, row: Row[Placed | None]) -> Page[Any] | None:
        return SourcePage(row.value.post) if row.value else None

    def act(self, key: str, row: Row[Placed | None] | None) -> Action | None:
        if key == "s":
            return self._split()
        if row and row.value and row.value.role != "rival" and not self._marked.pop(row.id, None):
            self._marked[row.id] = row.value.post
        return None

    def _split(self) -> Action:
        chosen = dict(self._marked)

        def do(scene: Scene) -> str:
            if not chosen:
                return "First mark the posts that do not belong, with the space bar."
            verdicts.split(scene.db, scene.event, self._claim, list(chosen))
            self._marked = {}
            return verdict_done(scene.event)

        question = f"Move {counted(len(chosen), 'post')}, and any like them, to a new claim?" * bool(chosen)
        return Action(do, question, Group(*(text(post.words) for post in chosen.values())))


class SourcePage(Page[Placed | None]):
    reading = True

    def __init__(self, post: Post) -> None:
        super().__init__()
        self.title, self._post = f"@{post.source}", post

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[Placed | None]]]:
        rows: list[Row[Placed | None]] = [Row(SUMMARY, text("Its record", "bold"), None)]
        for each in browsing.of_source(scene.db, scene.event.id, self._post.source_id, scene.event.horizon, LISTED):
            if self.matches(each.post.words):
                shown = claims.get(scene.db, scene.event.id, each.claim or 0)
                status = f"{shown.claim.status if shown else 'not analysed':16}"
                rows.append(Row(each.post.id, Text.assemble(status, _line(scene, each.post, named=False)), each))
        yield rows

    def detail(self, scene: Scene, row: Row[Placed | None]) -> RenderableType:
        if row.value:
            claim = row.value.claim and heading(find_claim(scene.db, scene.event, row.value.claim).claim)
            return Group(quoted(row.value.post, scene.settings.zone), "", claim or "")
        db, event, post = scene.db, scene.event.id, self._post
        own = not post.original_source  # the rest of a repost describes its writer
        kind = "An official" if scene.settings.is_official(post) else "A news source" if post.newsroom else "The public"
        lines = [f"@{post.source}{f' on {post.platform}' * bool(post.platform)}.{f' {kind}.' * own}"]
        lines += (
            [f"The account was made on {clock(post.joined, scene.settings.zone)[:10]}."] if post.joined and own else []
        )
        if scores := browsing.source_scores(db, event, post.source_id):
            lines.append(f"In this event: reliability {scores[0]:.2f}, mood sensitivity {scores[1]:.2f}.")
        if record := records.of_sources(db, event, [post.source_id]).get(post.source_id):
            lines.append(
                f"Track record: {record.survival:.2f}, from {counted(record.reports, 'settled report')} in"
                f" {counted(record.events, 'event')}, of which {record.contested} contested. It does not predict truth."
            )
        else:
            lines.append("No track record: others have not yet examined any report of its.")
        return Group(*map(text, lines))

    def open(self, row: Row[Placed | None]) -> Page[Any] | None:
        return EvidencePage(row.value.claim) if row.value and row.value.claim else None


def _line(scene: Scene, post: Post, *, named: bool = True) -> Text:
    when = clock(post.at, scene.settings.zone)
    who = f"{when[5:] if when[0].isdigit() else when}{f' @{post.source}' * named}"
    return Text(" ").join([text(who, "dim"), text(post.text)])

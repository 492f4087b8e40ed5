"""What has changed near the top of the ranking since the user last looked."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.text import Text

from cli.output import STATUS_STYLES, text
from store.claims import Shown, Status
from store.looks import Look

NEW, TURNED = "NEW", "!!"


class Changes(NamedTuple):
    top: list[Shown]
    marks: dict[int, str]  # by claim

    def headline(self) -> Text | None:
        """The weightiest change, which may be far down the list."""
        changed = [(self.marks[shown.claim.id], shown) for shown in self.top if shown.claim.id in self.marks]
        if not changed:
            return None
        mark, (claim, post, _) = min(changed, key=lambda each: (each[0] != TURNED, each[0] != NEW))
        status = claim.status, STATUS_STYLES[claim.status]
        return Text.assemble((mark, "bold reverse"), " ", status, ": ", text(post.words))


def looks_at(listed: Iterable[Shown]) -> dict[int, Look]:
    return {claim.id: Look(claim.status, claim.witnesses, claim.post) for claim, _, _ in listed}


def since(before: dict[int, Look], top: list[Shown]) -> Changes:
    by_post = {look.shown: look for look in before.values()}  # a story can pass to another claim
    marks = {shown.claim.id: _mark(shown, before.get(shown.claim.id) or by_post.get(shown.claim.post)) for shown in top}
    return Changes(top, {claim: mark for claim, mark in marks.items() if mark})


def _mark(shown: Shown, was: Look | None) -> str:
    """A claim that is no news is marked only if it has been contradicted."""
    claim = shown.claim
    if (
        was
        and was.status != claim.status
        and (claim.contested or was.status not in (Status.REPORTED, Status.WIDELY_REPORTED))
    ):
        return TURNED
    if claim.aside or not shown.current:
        return ""
    if not was:
        return NEW
    return f"+{min(claim.witnesses - was.witnesses, 999)}" if claim.witnesses > was.witnesses else ""

"""Keeps what was told true: withdraws what has not gone out, and updates or corrects what has."""

from collections.abc import Iterator

import numpy as np

from bot.digest.desk import Desk
from store import items
from store.claims import Aside, Status
from store.items import Item, State


def recheck(desk: Desk) -> None:
    """Stop what is unsent from going out late, or after it has been overtaken."""
    for item in [item for item in desk.told if item.unsent]:
        if _is_overtaken(desk, item):
            desk.withdraw(item)
        elif item.kind == "claim" and item.at < desk.now - desk.settings.window:
            items.move(desk.db, item.id, item.state, State.EXPIRED)


def _is_overtaken(desk: Desk, item: Item) -> bool:
    earlier = next((other for other in desk.told if other.id == item.follows), None)
    if (place := desk.place_of(item)) < 0 or (item.follows and not earlier):
        return True
    claim = desk.claim(place)
    if earlier and item.kind == "correction":
        if (corrected := desk.place_of(earlier)) >= 0 and not desk.claim(corrected).contested:
            return True
        return item.outcome != Status.REJECTED and claim.fallen
    # An official's word goes out even while others dispute it.
    return claim.fallen or (claim.contested and not desk.shown(place)["official"])


def corrections(desk: Desk, *, digest: bool) -> Iterator[Item]:
    """One item for each thread whose last word no longer stands. A rising toll can wait for a digest."""
    for thread in desk.threads():
        seen = [item for item in thread if item.seen]
        if not seen or thread[-1].unsent or (place := desk.place_of(last := seen[-1])) < 0:
            continue
        claim = desk.claim(place)
        if claim.status == Status.REJECTED:
            if thread[-1].outcome != Status.REJECTED:
                yield desk.tell(place, last.post, "correction", last, claim.status)
            continue
        # Once readers know that a matter is open, only its settling is news.
        if not claim.contested or (claim.status == Status.DISPUTED and last.kind == "correction"):
            continue
        for rival in np.flatnonzero(desk.analysis.claims["id"] == claim.rival).tolist():
            kind = "update" if claim.aside == Aside.OUTDATED else "correction"
            if _is_new(desk, rival, thread, kind) and (digest or kind == "correction" or desk.shown(rival)["official"]):
                yield desk.tell(rival, desk.claim(rival).post, kind, last, claim.status)


def _is_new(desk: Desk, rival: int, thread: list[Item], kind: str) -> bool:
    """Whether the rival has a post fit to quote, with something that the readers concerned have not had."""
    post = desk.shown(rival)
    if not (post["official"] or (post["whole"] and not post["reply"])):
        return False
    claim = desk.claim(rival)
    if claim.fallen or (kind == "update" and claim.contested):
        return False
    # Only posts can change the story. A conflict that shows long after the last of them is a trick of clustering.
    if claim.last_at < desk.fresh_since and claim.status != Status.CONFIRMED:
        return False
    # A mistake is put right in every thread that made it, but an update is news, and is told once.
    earlier = [item for item in (thread if kind == "correction" else desk.told) if desk.place_of(item) == rival]
    official_again = post["official"] and post["written_at"] > desk.post(thread[-1].post).written_at
    return not earlier or bool(official_again and all(item.post != post["seq"] for item in earlier))

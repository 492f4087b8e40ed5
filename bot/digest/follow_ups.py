"""Keeps what was told true: withdraws what has not gone out, and updates or corrects what has."""

from collections.abc import Iterator

import numpy as np

from bot.digest.desk import Desk
from bot.digest.thresholds import ENOUGH, LATE_UPDATE_S
from store import items
from store.changes import Why
from store.claims import Aside, Status
from store.items import Item, State


def recheck(desk: Desk) -> None:
    """Stop what is unsent from going out late, or after it has been overtaken."""
    for item in [item for item in desk.told if item.open]:
        if _is_overtaken(desk, item):
            desk.revise(items.stop(item, State.WITHDRAWN))
        elif _is_late(desk, item):
            desk.revise(items.stop(item, State.EXPIRED))


def _is_late(desk: Desk, item: Item) -> bool:
    if item.kind == "correction":
        return False
    life = max(desk.settings.window, LATE_UPDATE_S * (item.kind == "update"))
    return desk.now > min(item.at + life, desk.post(item.post).expires or desk.now)


def _is_overtaken(desk: Desk, item: Item) -> bool:
    earlier = next((other for other in desk.told if other.id == item.follows), None)
    if item.outcome == Why.DELETED:
        return not earlier
    if (place := desk.place_of(item)) < 0 or (item.follows and not earlier):
        return True
    claim = desk.claim(place)
    if claim.aside == Aside.CALL and not item.only_retracts:  # a person has labelled its post a call for help
        return True
    if earlier and item.kind == "correction" and item.outcome != Why.EDITED:
        if (corrected := desk.place_of(earlier)) >= 0 and not desk.claim(corrected).contested:
            return True
        return item.outcome != Status.REJECTED and claim.fallen
    # An official's word goes out even while others dispute it.
    return claim.fallen or (claim.contested and not desk.shown(place)["official"])


def revisions(desk: Desk) -> Iterator[Item]:
    """One item for each post that was edited, replaced or deleted after readers had it."""
    for changed in _by_post([item for item in desk.told if item.change]):
        last, place = changed[-1], desk.place_of(changed[-1])
        # A report that has been followed up is no longer what readers go by.
        overtaken = any(item.follows == last.id and item.outcome and (item.seen or item.open) for item in desk.told)
        for item in changed:
            desk.revise(item._replace(change=None))
        if last.change != Why.DELETED and place >= 0:
            yield desk.tell(
                place, last.post, "correction" if last.change == Why.EDITED else "update", last, last.change
            )
        elif not (overtaken or _still_stands(desk, last, place)):
            yield desk.retract(last, Why.DELETED)


def _by_post(changed: list[Item]) -> list[list[Item]]:
    """A new post is told once, however many it replaces. A deletion is put right in each thread."""
    groups: dict[tuple[int, int], list[Item]] = {}
    for item in changed:
        groups.setdefault((item.claim * (item.change == Why.DELETED), item.post), []).append(item)
    return list(groups.values())


def _still_stands(desk: Desk, item: Item, place: int) -> bool:
    """A witness who only mended a word is back in the claim by now."""
    return not item.official and place >= 0 and desk.claim(place).witnesses >= min(ENOUGH, item.witnesses)


def corrections(desk: Desk, *, digest: bool) -> Iterator[Item]:
    """One item for each thread whose last word no longer stands. A rising toll can wait for a digest."""
    for thread in desk.threads():
        seen = [item for item in thread if item.seen]
        if not seen or thread[-1].unsent or (place := desk.place_of(last := seen[-1])) < 0:
            continue
        claim = desk.claim(place)
        if claim.status == Status.REJECTED:
            if thread[-1].outcome not in (Status.REJECTED, Why.DELETED):
                yield desk.retract(last, claim.status)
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
    official_again = post["official"] and post["written_at"] > thread[-1].written_at
    return not earlier or bool(official_again and all(item.post != post["seq"] for item in earlier))

"""Applies edits and deletions, and marks the items that rested on those posts for another look."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from bot.digest.thresholds import ENOUGH
from bot.settings import Settings
from store import changes, claims, items, outbox, posts, removal, verdicts
from store.changes import Change, Stored, Why
from store.claims import Status
from store.database import Database, writing
from store.items import REMOVED, Item, State
from store.posts import Post

AGED_AT_ONCE = 5000
REPOSTED_S, NEARLY = 900, 0.85


def catch_up(db: Database, event: int, settings: Settings, now: int) -> None:
    """Apply what collectors have queued, and the retention time."""
    with writing(db):
        for change in changes.pending(db, event):  # one by one, as a change may be to the outcome of another
            apply(db, event, [change], now)
        changes.clear(db, event)
        aged = changes.older_than(db, event, now - settings.retention, AGED_AT_ONCE) if settings.retention else []
        apply(db, event, [Change(each.post.id, Why.AGED) for each in aged], now)


def apply(db: Database, event: int, wanted: Sequence[Change], now: int) -> None:
    """The changes must all have one cause."""
    if not (old := changes.find(db, event, [change.id for change in wanted])):
        return
    why, by_id = Why(wanted[0].why), {change.id: change.replacement for change in wanted}
    if why != Why.AGED:
        old += [each for each in changes.reposts_of(db, event, list(by_id)) if each.post.id not in by_id]
    if why == Why.DELETED:
        changes.bar(db, event, [each.post.id for each in old])
    seqs = [each.seq for each in old]
    member = claims.holding(db, event, seqs)
    shaken = {claim for claim, role in member.values() if role == "witness"} if why != Why.AGED else set()
    removal.delete(db, event, seqs)

    same: dict[int, int] = {}  # the seq of each replacement that says what the old post did
    newer: dict[int, int] = {}  # and of each that does not
    for each in old:
        if new := by_id.get(each.post.id):
            unchanged = _sense(new) == _sense(each.post)
            # A change of sense is news of its own time.
            at = each.post.at if unchanged else max(new.at, now - 1) if new.id == each.post.id else new.at
            posts.add(db, event, [new._replace(at=at)], via=each.via, now=now)
            for stored in changes.find(db, event, [new.id]):
                (same if unchanged else newer)[each.seq] = stored.seq
    removal.unlink(db, event, seqs, same)
    stand_ins = {claim: removal.stand_in(db, event, claim) for claim in {claim for claim, _ in member.values()}}
    heirs = {seq: stand_ins[member[seq][0]] if seq in member else 0 for seq in seqs} | same
    for claim in stand_ins:
        removal.mend_claim(db, event, claim, heirs)
    _pass_on_verdicts(db, event, heirs)

    quoted = {each.seq: each for each in old}
    for item in items.quoting(db, seqs):
        if item.post in same:
            item = item._replace(post=same[item.post])
        else:
            item = _without_its_post(db, event, item, quoted[item.post], why, heirs[item.post], newer.get(item.post))
        items.save(db, item)
    for claim in shaken - {member[seq][0] for seq in same if seq in member}:
        left = removal.witnesses(db, event, claim)
        for item in items.anchored_in(db, event, claim):
            if left < min(ENOUGH, item.witnesses) and not item.official:
                items.save(db, _for_another_look(item, Why.DELETED))
    outbox.scrub(db, event)


def _without_its_post(db: Database, event: int, item: Item, old: Stored, why: Why, heir: int, new: int | None) -> Item:
    if item.outcome == Why.DELETED:  # it only says that a report is withdrawn, and quotes nothing
        return item._replace(post=heir)
    text = item.text if why == Why.UPDATED else REMOVED
    if why == Why.AGED:
        return items.stop(item, State.EXPIRED)._replace(post=heir, text=text)
    if item.official and not new:  # where posts cannot be edited, they are deleted and posted again
        heir, new, why = 0, _posted_again(db, event, old.post), Why.EDITED
        if new and (items.quoting(db, [new]) or _sense(posts.get(db, [new])[0]) == _sense(old.post)):
            heir, new = new * item.seen, None
    elif item.official:
        heir = 0
    # Anyone else could get a harmless post quoted, and then change it to have us repeat anything.
    if new and item.seen and (item.official or old.post.newsroom):
        return _for_another_look(item, why)._replace(post=new, text=text)
    stopped = items.stop(item, State.WITHDRAWN) if heir else _for_another_look(item, Why.DELETED)
    return stopped._replace(post=heir, text=text)


def _posted_again(db: Database, event: int, old: Post) -> int | None:
    """The seq of the same account's post, of about the same time, in nearly the same words."""
    words = _sense(old)
    for seq, _, post in changes.collected_from(db, event, [old.source_id]):
        if 0 <= post.at - old.at < REPOSTED_S and SequenceMatcher(None, words, _sense(post)).ratio() >= NEARLY:
            return seq
    return None


def _for_another_look(item: Item, why: Why) -> Item:
    if item.outcome == Why.DELETED or (item.outcome == Status.REJECTED and item.seen):  # withdrawn already
        return item
    return items.stop(item, State.WITHDRAWN)._replace(change=why if item.seen else None)


def _pass_on_verdicts(db: Database, event: int, heirs: Mapping[int, int]) -> None:
    """A rejected rumour must not come back because one of its posts was deleted."""
    for verdict in verdicts.every(db, event):
        if not heirs.keys().isdisjoint(verdict.posts):
            kept = list(dict.fromkeys(filter(None, (heirs.get(seq, seq) for seq in verdict.posts))))
            verdicts.save(db, verdict._replace(posts=kept)) if kept else verdicts.remove(db, verdict)


def _sense(post: Post) -> list[str]:
    """One letter can turn "now" into "not", so only links, case and most punctuation are ignored."""
    return re.findall(
        r"\w+|[^\x00-\x7f’‘“”…]|[?<>]|(?<=\d)[.,](?=\d)|-(?=\d)", re.sub(r"https?:\S+", "", post.text).lower()
    )

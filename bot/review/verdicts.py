"""A person overrules the analysis."""

from collections.abc import Sequence

from bot.insight.lookup import find_claim
from bot.settings import recorded
from store import claims, verdicts
from store.database import Database, writing
from store.errors import CalmwireError
from store.events import Event


def give(
    db: Database, event: Event, kind: verdicts.Kind, claim_ids: Sequence[int], as_read: Sequence[int] = ()
) -> None:
    """Confirm or reject one claim, or merge several. `as_read` are the seqs of the posts that the reviewer saw."""
    with writing(db):
        found = [find_claim(db, event, claim_id).claim for claim_id in claim_ids]
        holders = claims.holding(db, event.id, as_read)
        if any(holders.get(seq, [0])[0] != claim.id for seq, claim in zip(as_read, found, strict=False)):
            raise CalmwireError("That claim has just changed. Read it again.")
        posts = list(dict.fromkeys(claim.post for claim in found))
        if kind == "merge" and len(posts) < 2:
            raise CalmwireError("Those ids are of one claim already. Name two or more different claims.")
        verdicts.add(db, event.id, kind, posts)
    apply_now(db, event)


def split(db: Database, event: Event, claim_id: int, post_ids: Sequence[str]) -> None:
    with writing(db):
        members = claims.seqs(db, event.id, find_claim(db, event, claim_id).claim.id)
        if strangers := [post_id for post_id in post_ids if post_id not in members]:
            raise CalmwireError(
                f"Claim {claim_id} has no post {strangers[0]}. `calmwire explain {claim_id}` lists ids."
            )
        if len(set(post_ids)) == len(members):
            raise CalmwireError(f"Those are all the posts of claim {claim_id}. Name only those that do not belong.")
        verdicts.add(db, event.id, "split", [members[post_id] for post_id in post_ids])
    apply_now(db, event)


def undo(db: Database, event: Event, claim_id: int) -> None:
    """Take back the latest verdict that touches the claim."""
    with writing(db):
        members = set(claims.seqs(db, event.id, find_claim(db, event, claim_id).claim.id).values())
        given = [verdict for verdict in verdicts.every(db, event.id) if members.intersection(verdict.posts)]
        if not given:
            raise CalmwireError(f"Claim {claim_id} has no verdict to undo. For a split, name the claim that split off.")
        verdicts.remove(db, given[-1])
    apply_now(db, event)


def apply_now(db: Database, event: Event) -> None:
    """Only the daemon writes a live event's claims. A replayed one has no next tick, so its last is run again."""
    if not event.live and event.analysed_at:
        from bot.engine import Engine

        Engine(event.id, recorded(event.settings), run=event.run).tick(db, event.analysed_at, quiet=True)

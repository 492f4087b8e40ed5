"""Finding a claim by the id that a person gave, and the ranking of a past time."""

from store import claims, history, posts
from store.claims import Shown
from store.database import Database
from store.errors import CalmwireError
from store.events import Event
from store.history import Entry


def find_claim(db: Database, event: Event, claim_id: int) -> Shown:
    if shown := claims.get(db, event.id, claim_id):
        return shown
    raise CalmwireError(f"The event {event.name!r} has no claim {claim_id}. `calmwire claims` lists the ids.")


def as_it_stood(db: Database, event: Event, at: int) -> tuple[int, list[Shown]]:
    """The time of the last digest up to `at`, and the top of its ranking."""
    entries = history.ranking_at(db, event.id, at)
    if not entries:
        raise CalmwireError("There was no digest by that time. `calmwire status` shows the times that are covered.")
    ranking = []
    for entry, post in zip(entries, posts.get(db, [entry.post for entry in entries]), strict=True):
        then = {field: getattr(entry, field) for field in Entry._fields[3:]}
        claim = find_claim(db, event, entry.claim).claim._replace(id=entry.claim, rival=0, **then)
        ranking.append(Shown(claim._replace(last_at=min(claim.last_at, entry.at)), post, True))
    return entries[0].at, ranking

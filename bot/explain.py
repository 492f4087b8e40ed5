"""Why a claim stands where it does, read from what the analysis stored."""

from dataclasses import dataclass

from sqlite_utils import Database

from bot.settings import Method, Settings
from store import claims, items
from store.claims import Aside, Shown
from store.errors import CalmwireError
from store.events import Event
from store.items import Item
from store.posts import Post

LISTED = 10  # witnesses
_ASIDE = {
    Aside.MOODY: "It reads as feeling or opinion, and not as a report.",
    Aside.CONTESTED: "Another claim contradicts it.",
    Aside.ELSEWHERE: "None of its posts names one of the event's places.",
    Aside.UNQUOTABLE: "No post in it can be quoted: each is a reply, a question, cut short, or empty without its link.",
    Aside.REPEAT: "A higher claim tells the same story.",
}
_NOT_COUNTED = {
    "repost": "reposts",
    "copy": "copies, or links to the same page",
    "again": "further posts by a source already counted",
    "new_account": "posts by further new accounts",
    "reply": "replies",
    "question": "questions",
}


@dataclass(frozen=True)
class Explanation:
    shown: Shown
    reasons: list[str]
    earliest: Post
    witnesses: list[Post]  # the first few
    rival: Shown | None
    told: list[Item]


def explain(db: Database, event: Event, settings: Settings, claim_id: int) -> Explanation:
    shown = claims.get(db, event.id, claim_id)
    if not shown:
        raise CalmwireError(f"The event {event.name!r} has no claim {claim_id}. `calmwire claims` lists the ids.")
    claim = shown.claim
    reasons = [f"Claim {claim_id} was merged into this one."] if claim.id != claim_id else []
    if shown.current:
        reasons.append(f"It ranks {claims.rank(db, event.id, claim):,} under the method {settings.method}.")
    else:
        reasons.append("Its posts have left the window. This is its last assessment.")
    if claim.aside:
        reasons.append(f"It is no news item. {_ASIDE[Aside(claim.aside)]}")
    roles = claims.roles(db, event.id, claim.id)
    reasons.append(_sources(claim.witnesses, roles))
    if settings.method == Method.pooled:
        reasons.append(
            f"Its log-odds move by {claim.support:+.1f} for its witnesses, {claim.authority:+.1f} for officials and"
            f" news sources, {claim.doubt:+.1f} for hedges, questions and denials in replies, and"
            f" {claim.dispute:+.1f} for rival claims."
        )
    [earliest] = claims.members(db, event.id, claim.id, 1)
    witnesses = claims.members(db, event.id, claim.id, LISTED, "witness")
    told = [item for item in items.every(db, event.id) if item.claim in (claim.id, claim_id)]
    return Explanation(shown, reasons, earliest, witnesses, claims.get(db, event.id, claim.rival), told)


def _sources(witnesses: int, roles: dict[str, int]) -> str:
    others = ", ".join(f"{words} ({roles[role]:,})" for role, words in _NOT_COUNTED.items() if role in roles)
    counted = f"Independent sources: {witnesses:,}. Posts: {sum(roles.values()):,}."
    return f"{counted} Not counted: {others}." if others else counted

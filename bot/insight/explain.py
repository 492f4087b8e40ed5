"""Why a claim stands where it does, read from what the analysis stored."""

from dataclasses import dataclass

from bot.digest.thresholds import BEYOND_DOUBT, DOUBTED, FIRM
from bot.insight import colours
from bot.insight.colours import Colouring
from bot.insight.lookup import find_claim
from bot.settings import Settings
from store import claims, history, items
from store.claims import Aside, Claim, Shown
from store.database import Database
from store.events import Event
from store.history import Entry
from store.items import Item
from store.posts import Post

LISTED = 10
NOTICEABLE = 0.05
_ASIDE = {
    Aside.MOODY: "It reads as feeling or opinion, and not as a report.",
    Aside.CONTESTED: "Another claim contradicts it.",
    Aside.OUTDATED: "It has been overtaken by a later count or state.",
    Aside.REJECTED: "A reviewer rejected it.",
    Aside.OFF_TOPIC: "It reads as an advert, or as about something other than an emergency.",
    Aside.PUSHED: "Many accounts paste it or are new, and hardly any witness it.",
    Aside.ELSEWHERE: "None of its posts names one of the event's places.",
    Aside.CLIPPED: "Its best post is cut short, and the missing words might change its sense.",
    Aside.UNQUOTABLE: "No post in it can be quoted: each is a reply, a question, private, or empty without its link.",
    Aside.REPEAT: "A higher claim tells the same story.",
    Aside.CALL: "It is a call for help, which is never published. `calmwire requests` has it.",
    Aside.FIGURATIVE: "It names a hazard and seems to mean something else. `calmwire restore` brings a post back.",
}
_NOT_COUNTED = {
    "repost": "reposts",
    "copy": "copies, or links to the same page",
    "again": "further posts by a source already counted",
    "new_account": "posts by further new accounts",
    "relay": "posts that credit an outlet already counted",
    "reply": "replies",
    "question": "questions",
    "call": "calls for help",
    "figurative": "figurative uses",
}


@dataclass(frozen=True)
class Explanation:
    shown: Shown
    reasons: list[str]
    earliest: Post
    witnesses: list[Post]  # the first few
    rival: Shown | None
    told: list[Item]
    moves: list[Entry]  # the digests at which its standing changed
    colouring: Colouring


def explain(db: Database, event: Event, settings: Settings, claim_id: int) -> Explanation:
    shown = find_claim(db, event, claim_id)
    claim = shown.claim
    reasons = [f"Claim {claim_id} was merged into this one."] if claim.id != claim_id else []
    if shown.current:
        reasons.append(f"It ranks {claims.rank(db, event.id, claim):,} under the method {settings.method}.")
    else:
        reasons.append("Its posts have left the window. This is its last assessment.")
    told = [item for item in items.every(db, event.id) if item.claim in (claim.id, claim_id)]
    if claim.aside:
        reasons.append(("" if claim.aside == Aside.CALL else "It is set aside. ") + _ASIDE[Aside(claim.aside)])
    elif not told:
        reasons.append(f"It has not been told. {_why_untold(claim, settings.is_official(shown.post))}")
    roles = claims.roles(db, event.id, claim.id)
    reasons.append(_sources(claim.witnesses, roles))
    parts = {
        "its witnesses and how firmly they speak": claim.support,
        "officials, news sources and reviewers": claim.authority,
        "how replies take it": claim.doubt,
        "rival claims": claim.dispute,
    }
    if moved := [f"{log_odds:+.1f} for {cause}" for cause, log_odds in parts.items() if round(log_odds, 1)]:
        reasons.append(f"Its credibility, in log-odds, moves by {'; '.join(moved)}.")
    [earliest] = claims.members(db, event.id, claim.id, 1)
    witnesses = claims.members(db, event.id, claim.id, LISTED, "witness")
    return Explanation(
        shown,
        reasons,
        earliest,
        witnesses,
        claims.get(db, event.id, claim.rival),
        told,
        _moves(history.of_claim(db, event.id, claim.id)),
        colours.of_claim(db, event.id, settings, shown),
    )


def _sources(witnesses: int, roles: dict[str, int]) -> str:
    others = ", ".join(f"{words} ({roles[role]:,})" for role, words in _NOT_COUNTED.items() if role in roles)
    counted = f"Independent sources: {witnesses:,}. Posts: {sum(roles.values()):,}."
    return f"{counted} Not counted: {others}." if others else counted


def _why_untold(claim: Claim, official: bool) -> str:
    if official:
        return "An earlier notice said the same, or this one was old when it was collected."
    if claim.doubt < -DOUBTED and claim.credibility < BEYOND_DOUBT:
        return "Replies challenge it, so it needs more evidence."
    if claim.witnesses < 2 or claim.credibility < FIRM:
        return "With so little support, only a plain report of harm is told, and only after a wait."
    return "It does not read plainly enough as news of harm, or was old, outranked or already told when it had support."


def _moves(entries: list[Entry]) -> list[Entry]:
    """The first entry, and the latest few that differ noticeably from the one before."""
    moves = entries[:1]
    for entry in entries:
        if entry.status != moves[-1].status or abs(entry.credibility - moves[-1].credibility) >= NOTICEABLE:
            moves.append(entry)
    return moves[:1] + moves[1:][-LISTED:]

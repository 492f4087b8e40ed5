"""What `--json` prints. Users' scripts read these fields: add to them, but change none."""

from datetime import tzinfo

from sqlite_utils import Database

from bot.insight.explain import Explanation, find_claim
from bot.times import iso
from store import claims
from store.claims import Shown
from store.events import Event
from store.items import Item
from store.posts import END_OF_TIME, Post

Shape = dict[str, object]


def post(post: Post, zone: tzinfo) -> Shape:
    return {
        "id": post.id,
        "source": post.source,
        "at": iso(post.at, zone),
        "text": post.text,
        "source_id": post.source_id,
        "reply_to": post.reply_to,
        "repost_of": post.original_id,
    }


def claim(db: Database, event: Event, shown: Shown, zone: tzinfo, until: int = END_OF_TIME) -> Shape:
    claim, post, current = shown
    rival = claims.get(db, event.id, claim.rival) if claim.rival else None
    # A claim that was merged away later has its posts in its heir.
    holder = claim.id if until == END_OF_TIME else find_claim(db, event, claim.id).claim.id
    return {
        "id": claim.id,
        "text": post.words,
        "post_id": post.id,
        "post_ids": claims.post_ids(db, event.id, holder, until),
        "neutral": claim.neutral,
        "credibility": claim.credibility,
        "status": claim.status,
        "independent_sources": claim.witnesses,
        "rival_id": rival.claim.id if rival else None,
        "rival_text": rival.post.words if rival else None,
        "set_aside": claim.aside or None,
        "in_window": current,
        "first_at": iso(claim.first_at, zone),
        "last_at": iso(claim.last_at, zone),
    }


def explanation(db: Database, event: Event, why: Explanation, zone: tzinfo) -> Shape:
    return claim(db, event, why.shown, zone) | {
        "reasons": why.reasons,
        "earliest": post(why.earliest, zone),
        "first_witnesses": [post(witness, zone) for witness in why.witnesses],
        "words": [word._asdict() for word in why.colouring.words],
        "values": [
            each._asdict() | {"first_at": iso(each.first_at, zone), "last_at": iso(each.last_at, zone)}
            for each in why.colouring.values
        ],
        "moves": [
            {"at": iso(move.at, zone), "rank": move.rank, "status": move.status, "credibility": move.credibility}
            for move in why.moves
        ],
    }


def item(item: Item, zone: tzinfo) -> Shape:
    return {
        "at": iso(item.at, zone),
        "kind": item.kind,
        "claim_id": item.claim,
        "post_id": item.post_id,
        "text": item.text,
        "hold": item.hold,
    }

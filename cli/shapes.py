"""What `--json` prints. Users' scripts read these fields: add to them, but change none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from datetime import tzinfo
from typing import TYPE_CHECKING

from bot.settings import Settings
from bot.times import iso
from store import claims
from store.claims import Shown, Source
from store.database import Database
from store.events import Event
from store.posts import END_OF_TIME, Post

if TYPE_CHECKING:
    from bot.insight.concerns import Concerns
    from bot.insight.explain import Explanation
    from bot.insight.forecast import Forecast
    from bot.insight.health import Health, Problem
    from bot.insight.records import Record
    from bot.insight.requests import Entry
    from store.items import Item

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
    holder = claim.id if until == END_OF_TIME else (claims.get(db, event.id, claim.id) or shown).claim.id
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


def source(source: Source, suggested: bool, record: Record | None) -> Shape:
    return source._asdict() | {"suggested": suggested, "track_record": record._asdict() if record else None}


def item(item: Item, zone: tzinfo) -> Shape:
    return {
        "at": iso(item.at, zone),
        "kind": item.kind,
        "claim_id": item.claim,
        "post_id": item.post_id,
        "text": item.text,
        "hold": item.hold,
    }


def waiting_item(waiting: Item, posts: list[str], zone: tzinfo) -> Shape:
    return {"id": waiting.id} | item(waiting, zone) | {"posts": posts}


def status(event: Event, state: Health, trouble: list[Problem], settings: Settings, budget_end: int | None) -> Shape:
    zone, (first, last) = settings.zone, state.span or (None, None)
    return {
        "event": event.name,
        "live": bool(event.live),
        "posts": state.posts,
        "claims": state.claims,
        "first_post_at": iso(first, zone),
        "last_post_at": iso(last, zone),
        "analysed_at": iso(event.analysed_at, zone),
        "heartbeat_at": iso(event.heartbeat, zone),
        "items": state.items,
        "gaps": [
            {"from": iso(gap.start, zone), "to": iso(gap.end, zone), "reason": gap.reason}
            | {"platform": gap.platform, "channel": gap.channel, "fillable": bool(gap.until_id or not gap.id)}
            for gap in state.gaps
        ],
        "errors": state.errors,
        "platforms": [
            {"platform": each.platform, "channel": each.name, "sends": bool(each.sends), "error": each.error}
            | {"last_success_at": iso(each.ok_at, zone), "failing_since": iso(each.failing_since, zone)}
            for each in state.channels
        ],
        "problems": list(dict.fromkeys(problem.message for problem in trouble if problem.due)),
        "spent_usd": round(state.spent_usd, 3),
        "spent_24h_usd": round(state.spent_24h_usd, 3),
        "settings": asdict(settings) if event.settings else None,
        "budget_runs_out_at": iso(budget_end, zone),
    }


def request(entry: Entry, zone: tzinfo) -> Shape:
    first = entry.calls[0]
    return {
        "id": entry.claim,
        "intent": entry.intent,
        "state": entry.state,
        "score": entry.score,
        "text": first.words,
        "post_id": first.id,
        "source": first.writer,
        "at": iso(first.written_at, zone),
        "last_at": iso(entry.posts[-1].post.at, zone),
        "sources": entry.sources,
        "calls": [post(call, zone) for call in entry.calls],
        "post_ids": [each.post.id for each in entry.posts],
    }


def concerns(result: Concerns, zone: tzinfo) -> Shape:
    return {
        "from": iso(result.posts[-1].at, zone) if result.posts else None,
        "to": iso(result.posts[0].at, zone) if result.posts else None,
        "posts": len(result.posts),
        "complaints": result.complaints,
        "concerns": [
            concern._asdict()
            | {
                "negative_share": round(concern.complaints / concern.posts, 3),
                "grievances": [
                    each._asdict() | {"examples": [post(example, zone) for example in each.examples]}
                    for each in concern.grievances
                ],
                "examples": [post(example, zone) for example in concern.examples],
            }
            for concern in result.concerns
        ],
        "topics": [topic._asdict() | {"example": post(topic.example, zone)} for topic in result.topics],
    }


def forecasts(whole: Forecast, claims: Sequence[tuple[Shown, Forecast]], zone: tzinfo) -> Shape:
    def series(forecast: Forecast) -> Shape:
        return {
            "seen": [{"from": iso(start, zone), "posts": posts} for start, posts in forecast.seen.items()],
            "growth": forecast.growth,
            "forecast": [
                {"from": iso(each.start, zone), "posts": each.posts, "low": each.low, "high": each.high}
                for each in forecast.ahead
            ],
        }

    leading = [{"id": shown.claim.id, "text": shown.post.words} | series(forecast) for shown, forecast in claims]
    return {"interval_s": whole.step} | series(whole) | {"claims": leading}

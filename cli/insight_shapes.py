"""What `--json` prints for requests, concerns and forecasts. Add to these fields, but change none."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING

from bot.insight.requests import Entry
from bot.times import iso
from cli.shapes import Shape, post
from store.claims import Shown

if TYPE_CHECKING:
    from bot.insight.concerns import Concerns
    from bot.insight.forecast import Forecast


def entry(entry: Entry, zone: tzinfo) -> Shape:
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

"""What a situation report says."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.insight import requests
from bot.insight.concerns import concerns
from bot.insight.health import gaps_of
from bot.insight.pulse import SAMPLE, Pulse, pulse
from bot.report.quoting import Entry, Quoter
from bot.settings import Settings
from bot.text import places
from bot.times import DAY
from store import browsing, claims, items, posts
from store.claims import Aside, Shown, Status
from store.collection import Gap
from store.database import Database
from store.events import Event
from store.posts import NO_TIME, Choice, Post

KNOWN, CONTESTED, TIMELINE, PLACES, CONCERNS, STEPS = 12, 5, 25, 10, 5, 72
CONSIDERED = 2000
AGEING, HALF_AGED_S = 6, 2 * DAY  # the most that age takes off a score, and when it has taken half


class Concern(NamedTuple):
    name: str
    complaints: int
    posts: int
    reasons: list[str]


@dataclass(frozen=True)
class Situation:
    event: Event
    settings: Settings
    span: tuple[int, int] | None
    posts: int
    known: list[Entry]
    disputed: list[Entry]
    corrected: list[Entry]
    withdrawn: list[tuple[int, str]]  # corrections that bring no other post: their times and texts
    timeline: list[Entry]
    pulse: Pulse | None
    concerns: list[Concern]
    places: list[tuple[str, float]]  # and the share of posts that name each
    calls: Counter[str]  # for help, by state
    gaps: list[Gap]
    held: Counter[str]  # the claims that were left out, by reason


def situation(
    db: Database, event: Event, settings: Settings, now: int, start: int, until: int, held: bool
) -> Situation:
    """Claims have the status that they have now, so that a report on a past day repeats no rumour."""
    until = min(until, event.horizon)
    told = items.every(db, event.id)
    quoter = Quoter(db, event, settings, told, held)
    span = posts.span(db, event.id, max(start, NO_TIME + 1), until)

    def ranked(status: str | None) -> list[Shown]:
        choice = Choice(status=status, start=start, until=until)
        return claims.ranked(db, event.id, CONSIDERED, choice, across_windows=True)

    news = [shown for shown in ranked(None) if not shown.claim.aside and quoter.is_grounded(shown)]
    known = sorted(quoter.entries(_most_current(news, settings, span), KNOWN), key=_time, reverse=True)
    corrected = _corrected(quoter, ranked(Status.SUPERSEDED))
    disputes = _disputes(quoter, ranked(Status.DISPUTED))
    sides = [side for dispute in disputes for side in dispute]
    known = [entry._replace(challenged=any(side.claim == entry.claim for side in sides)) for entry in known]

    listed = [*known, *corrected, *(entry.rival for entry in corrected if entry.rival)]
    listed += quoter.entries(_best_told(db, event.id, quoter.told, start, until), TIMELINE - len(listed))
    listed += sides
    timeline = {entry.claim: entry for entry in listed if entry.quote.at != NO_TIME and start <= entry.quote.at < until}

    gaps = [gap for gap in gaps_of(db, event, settings, now) if gap.end > start and gap.start < until]
    [count] = browsing.counts(db, event.id, [start, until])
    retractions = [item for item in told if item.only_retracts and item.seen and item.text != items.REMOVED]
    return Situation(
        event=event,
        settings=settings,
        span=span,
        posts=count,
        known=known,
        disputed=[first._replace(rival=later[0] if later else None) for first, *later in disputes],
        corrected=corrected,
        withdrawn=[(item.at, item.text) for item in retractions if start <= item.written_at < until],
        timeline=sorted(timeline.values(), key=_time),
        pulse=pulse(db, event, gaps, STEPS, start, until),
        concerns=_concerns(db, event.id, settings, start, until),
        places=_places(browsing.sample(db, event.id, start, until, 1 + count // SAMPLE)),
        calls=_calls(db, event, start, until),
        gaps=gaps,
        held=Counter(quoter.held.values()),
    )


def _corrected(quoter: Quoter, superseded: list[Shown]) -> list[Entry]:
    """What readers were told comes first."""
    fallen = [shown for shown in superseded if shown.claim.aside != Aside.OUTDATED and quoter.is_grounded(shown)]
    fallen.sort(key=lambda shown: (shown.claim.id not in quoter.told, -shown.claim.witnesses))
    return quoter.entries(fallen, CONTESTED)


def _disputes(quoter: Quoter, disputed: list[Shown]) -> list[list[Entry]]:
    """The sides of each, in time order, since the later word is often the better one."""
    reports = [s for s in disputed if s.claim.neutral > 0.5 and (quoter.is_grounded(s) or s.post.newsroom)]
    still_open = [entry for entry in quoter.entries(reports, 3 * CONTESTED) if _is_open(entry)][:CONTESTED]
    return [sorted([one, one.rival._replace(challenged=True)] if one.rival else [one], key=_time) for one in still_open]


def _best_told(db: Database, event: int, told: Iterable[int], start: int, until: int) -> list[Shown]:
    found = filter(None, (claims.get(db, event, claim) for claim in told))
    kept = [s for s in found if start <= s.post.written_at < until and s.claim.status != Status.REJECTED]
    return sorted(kept, key=lambda shown: -shown.claim.witnesses)


def _concerns(db: Database, event: int, settings: Settings, start: int, until: int) -> list[Concern]:
    found = concerns(db, event, settings, start, CONCERNS, until).concerns
    return [Concern(c.concept, c.complaints, c.posts, [each.hotword for each in c.grievances[:3]]) for c in found]


def _calls(db: Database, event: Event, start: int, until: int) -> Counter[str]:
    return Counter(
        entry.state.value
        for entry in requests.queue(db, event, questions=0)
        if entry.intent == "request" and any(start <= each.post.at < until for each in entry.posts)
    )


def _most_current(news: list[Shown], settings: Settings, span: tuple[int, int] | None) -> list[Shown]:
    """Last week's notices must not crowd out today, nor officials' all the rest."""

    def worth(shown: Shown) -> float:
        age = max(0, span[1] - shown.post.written_at) if span else 0
        return shown.claim.score - AGEING * age / (age + HALF_AGED_S)

    ranked = sorted(news, key=worth, reverse=True)
    surplus = {shown.claim.id for shown in [s for s in ranked if settings.is_official(s.post)][KNOWN // 2 :]}
    return sorted(ranked, key=lambda shown: shown.claim.id in surplus)


def _time(entry: Entry) -> int:
    return entry.quote.at


def _is_open(dispute: Entry) -> bool:
    """Two figures from different days are a thing that grew."""
    rival = dispute.rival
    return not rival or (rival.status != Status.SUPERSEDED and abs(rival.quote.at - dispute.quote.at) < DAY)


def _places(sample: list[Post]) -> list[tuple[str, float]]:
    named = Counter(name for post in sample for name in places.named(post.words))
    return [(name.title(), count / len(sample)) for name, count in named.most_common(PLACES) if count > 1]

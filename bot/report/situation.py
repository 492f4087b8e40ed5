"""What a situation report says. It is handed on, so it quotes by the same rules as a digest."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlite_utils import Database

from bot.digest import wording
from bot.digest.holds import hold_post
from bot.health import health
from bot.insight import concerns, requests
from bot.insight.pulse import DAY, SAMPLE, Pulse, pulse
from bot.links import link_to
from bot.settings import Settings
from bot.text import places, plain
from store import browsing, claims, items, posts
from store.claims import Aside, Shown, Status
from store.collection import Gap
from store.events import Event
from store.items import State
from store.posts import NO_TIME, Choice, Post

KNOWN, CONTESTED, TIMELINE, PLACES, CONCERNS, LINKS, STEPS = 12, 5, 25, 10, 5, 5, 72
CONSIDERED = 2000
AGEING, HALF_AGED_S = 6, 2 * DAY  # the most that age takes off a score, and when it has taken half
SAME_STORY = 0.5  # the share of the shorter post's words that two claims have in common


class Quote(NamedTuple):
    text: str
    who: str
    at: int
    link: str | None


class Entry(NamedTuple):
    claim: int
    status: str
    sources: int
    quote: Quote
    others: list[Quote]  # its first witnesses
    rival: "Entry | None" = None
    told: bool = False


class Concern(NamedTuple):
    name: str
    complaints: int
    posts: int
    reasons: list[str]
    example: Quote | None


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
    writer, told = _Writer(db, event, settings, held), items.every(db, event.id)

    def ranked(status: str | None) -> list[Shown]:
        choice = Choice(status=status, start=start, until=until)
        return claims.ranked(db, event.id, CONSIDERED, choice, across_windows=True)

    span = posts.span(db, event.id, max(start, NO_TIME + 1), until)
    news = _most_current([s for s in ranked(None) if not s.claim.aside and writer.is_grounded(s)], settings, span)
    disputed = [
        s for s in ranked(Status.DISPUTED) if s.claim.neutral > 0.5 and (writer.is_grounded(s) or s.post.newsroom)
    ]
    fallen = [s for s in ranked(Status.SUPERSEDED) if s.claim.aside != Aside.OUTDATED and writer.is_grounded(s)]
    fallen.sort(key=lambda shown: (shown.claim.id not in writer.told, -shown.claim.witnesses))
    known, corrected = writer.entries(news, KNOWN), writer.entries(fallen, CONTESTED)
    known.sort(key=lambda entry: -entry.quote.at)
    disputes = [entry for entry in writer.entries(disputed, 3 * CONTESTED) if _is_open(entry)][:CONTESTED]
    as_told = (claims.get(db, event.id, claim) for claim in writer.told)
    notable = [s for s in as_told if s and start <= s.post.written_at < until and s.claim.status != Status.REJECTED]
    listed = [*known, *corrected, *(entry.rival for entry in corrected if entry.rival)]
    listed += writer.entries(sorted(notable, key=lambda shown: -shown.claim.witnesses), TIMELINE - len(listed))
    timeline = {entry.claim: entry for entry in listed if entry.quote.at != NO_TIME and start <= entry.quote.at < until}

    gaps = [gap for gap in health(db, event, settings, now).gaps if gap.end > start and gap.start < until]
    [count] = browsing.counts(db, event.id, [start, until])
    chart = pulse(db, event, gaps, STEPS, start, until)
    calls = [
        e
        for e in requests.queue(db, event, questions=0)
        if e.intent == "request" and any(start <= p.post.at < until for p in e.posts)
    ]
    retractions = [item for item in told if item.only_retracts and item.seen and item.text != items.REMOVED]
    return Situation(
        event, settings, span, count,
        known, disputes, corrected,
        [(item.at, item.text) for item in retractions if start <= item.written_at < until],
        sorted(timeline.values(), key=lambda entry: entry.quote.at), chart,
        writer.concerns(start, until, {each.post.id for entry in calls for each in entry.posts}),
        _places(browsing.sample(db, event.id, start, until, 1 + count // SAMPLE)),
        Counter(entry.state.value for entry in calls), gaps, Counter(writer.held.values()),
    )  # fmt: skip


class _Writer:
    def __init__(self, db: Database, event: Event, settings: Settings, with_held: bool) -> None:
        self._db, self._event, self._settings, self._with_held = db, event.id, settings, with_held
        every = items.every(db, event.id)
        anchors = {seq: claim for seq, (claim, _) in claims.holding(db, event.id, [i.post for i in every]).items()}
        self.told = dict.fromkeys(anchors[item.post] for item in every if item.seen and item.post in anchors)
        self._refused = {anchors.get(i.post) for i in every if i.state == State.REJECTED} - set(self.told)
        self._passed = {item.post_id for item in every if item.state in (State.APPROVED, State.SENT)}
        self.held: dict[int, str] = {}

    def is_grounded(self, shown: Shown) -> bool:
        claim, post, _ = shown
        vouched = claim.status == Status.CONFIRMED or claim.id in self.told or self._settings.is_official(post)
        return claim.witnesses > 1 or vouched

    def entries(self, ranked: Iterable[Shown], most: int) -> list[Entry]:
        """A dispute is listed once, and so is a story that came round again in another window."""
        chosen: list[Entry] = []
        said: list[set[str]] = []
        for shown in ranked:
            if len(chosen) >= most:
                break
            words = set(plain.wording(shown.post.words))
            repeats = any(len(words & other) > SAME_STORY * min(len(words), len(other)) + 1 for other in said)
            answered = shown.claim.status == Status.DISPUTED and any(
                entry.rival and entry.rival.claim == shown.claim.id for entry in chosen
            )
            if not (repeats or answered) and (entry := self._entry(shown)):
                rival = claims.get(self._db, self._event, shown.claim.rival)
                chosen.append(entry._replace(rival=rival and self._entry(rival)))
                said.append(words)
        return chosen

    def concerns(self, start: int, until: int, calls: set[str]) -> list[Concern]:
        found = concerns.concerns(self._db, self._event, self._settings, start, CONCERNS, until).concerns
        listed, used = [], set(calls)
        for each in found:
            example = next((post for post in each.examples if post.id not in used and not self._hold(post)), None)
            used |= {example.id} if example else set()
            reasons = [grievance.hotword for grievance in each.grievances[:3]]
            listed.append(Concern(each.concept, each.complaints, each.posts, reasons, example and self._quote(example)))
        return listed

    def _entry(self, shown: Shown) -> Entry | None:
        claim, post, _ = shown
        if claim.id in self._refused or claims.holding(self._db, self._event, [claim.post]).get(claim.post) == (
            claim.id,
            "call",
        ):
            return None
        if reason := self._hold(post):
            self.held[claim.id] = reason
            return None
        first = claims.members(self._db, self._event, claim.id, LINKS + 1, "witness")
        others = [self._quote(each) for each in first if each.id != post.id and each.public][:LINKS]
        return Entry(claim.id, claim.status, claim.witnesses, self._quote(post), others, told=claim.id in self.told)

    def _hold(self, post: Post) -> str | None:
        if post.id in self._passed or (self._with_held and post.public):
            return None
        return hold_post(post, self._settings.is_official(post))

    def _quote(self, post: Post) -> Quote:
        official = self._settings.is_official(post)
        text = wording.outgoing(post.words, keep_contacts=official)
        return Quote(text, wording.who(post, official), post.written_at, link_to(post))


def _most_current(news: list[Shown], settings: Settings, span: tuple[int, int] | None) -> list[Shown]:
    """Last week's notices must not crowd out today, nor officials' all the rest."""

    def worth(shown: Shown) -> float:
        age = max(0, span[1] - shown.post.written_at) if span else 0
        return shown.claim.score - AGEING * age / (age + HALF_AGED_S)

    ranked = sorted(news, key=worth, reverse=True)
    surplus = {shown.claim.id for shown in [s for s in ranked if settings.is_official(s.post)][KNOWN // 2 :]}
    return sorted(ranked, key=lambda shown: shown.claim.id in surplus)


def _is_open(dispute: Entry) -> bool:
    """Two figures from different days are a thing that grew."""
    rival = dispute.rival
    return not rival or (rival.status != Status.SUPERSEDED and abs(rival.quote.at - dispute.quote.at) < DAY)


def _places(sample: list[Post]) -> list[tuple[str, float]]:
    named = Counter(name for post in sample for name in places.named(post.words))
    return [(name.title(), count / len(sample)) for name, count in named.most_common(PLACES) if count > 1]

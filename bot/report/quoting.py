"""Which claims a report may quote, and how. It is handed on, so it goes by the same rules as a digest."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.digest import wording
from bot.digest.holds import hold_post
from bot.platforms.links import link_to
from bot.settings import Settings
from bot.text import plain
from store import claims, items
from store.claims import Shown, Status
from store.database import Database
from store.events import Event
from store.items import Item, State
from store.posts import Post

LINKS = 5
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
    challenged: bool = False  # it is the other side of a dispute


class Quoter:
    def __init__(self, db: Database, event: Event, settings: Settings, every: list[Item], with_held: bool) -> None:
        self._db, self._event, self._settings, self._with_held = db, event.id, settings, with_held
        anchors = {seq: claim for seq, (claim, _) in claims.holding(db, event.id, [i.post for i in every]).items()}
        self.told = dict.fromkeys(anchors[item.post] for item in every if item.seen and item.post in anchors)
        self._refused = {anchors.get(i.post) for i in every if i.state == State.REJECTED} - set(self.told)
        self._as_told = {item.post_id: item for item in every if not item.only_retracts and item.text != items.REMOVED}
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
                if rival and rival.claim.status == Status.REJECTED:
                    continue
                chosen.append(entry._replace(rival=rival and self._entry(rival)))
                said.append(words)
        return chosen

    def _entry(self, shown: Shown) -> Entry | None:
        claim, post, _ = shown
        _, role = claims.holding(self._db, self._event, [claim.post]).get(claim.post, (0, ""))
        if claim.id in self._refused or claim.status == Status.REJECTED or role == "call":
            return None
        if reason := self._hold(post):
            self.held[claim.id] = reason
            return None
        first = claims.members(self._db, self._event, claim.id, LINKS + 1, "witness")
        others = [self._quote(each) for each in first if each.id != post.id and each.public][:LINKS]
        return Entry(claim.id, claim.status, claim.witnesses, self._quote(post), others)

    def _hold(self, post: Post) -> str | None:
        if self._with_held and post.public:
            return None
        if item := self._as_told.get(post.id):
            if wording.quotation(post, self._settings.is_official(post)) not in item.text:
                return "words that a reviewer edited"
            if item.state in (State.APPROVED, State.SENT):
                return None
        return hold_post(post, self._settings.is_official(post))

    def _quote(self, post: Post) -> Quote:
        official = self._settings.is_official(post)
        text = wording.outgoing(post.words, keep_contacts=official)
        return Quote(text, wording.who(post, official), post.written_at, link_to(post))

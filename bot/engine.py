"""The tick. The daemon and replay drive the same one, each from its own clock."""

from bot.claims import clusters, source_scores
from bot.claims.analysis import Analysis, analyse
from bot.claims.grouping import group
from bot.claims.ledger import Ledger
from bot.claims.lookahead import Lookahead
from bot.claims.timeline import Told
from bot.claims.window import ALL_TIME, Window
from bot.cores import beside
from bot.digest import follow_ups, news, officials
from bot.digest.desk import Desk, remembered
from bot.settings import Settings
from bot.table import Table
from store import events, outbox, verdicts
from store.claims import Status
from store.database import Database, data_version, reading, writing
from store.items import Item

UNSAVED_TICKS = 16


class Engine:
    """Carries on an event's analysis from whatever the store holds. Given its `run`, it stops once that is replaced."""

    def __init__(
        self,
        event: int,
        settings: Settings,
        *,
        live: bool = False,
        run: int | None = None,
        lookahead: Lookahead | None = None,
    ) -> None:
        self._event, self._settings, self._run, self._lookahead = event, settings, run, lookahead
        self._window = Window(event, settings, live=live)
        self._ledger: Ledger | None = None
        self._revision = 0
        self._unsaved: list[tuple[int, Table]] = []  # each tick's revision, and the sources that it moved

    def tick(
        self, db: Database, now: int, *, digest: bool = True, quiet: bool = False, then: int | None = None
    ) -> list[Item]:
        """Analyse the posts from before `now`, store the claims, and return the new items.

        Between digests only corrections and officials' warnings are told, and in a `quiet` tick nothing is.
        A replay knows that the next tick is `then`, which lets a lookahead begin on it.
        """
        settings = self._settings
        with reading(db):
            events.require_run(db, self._event, self._run)
            if self._revision != (revision := events.revision(db, self._event)):
                self._revision, self._ledger = revision, None  # it mirrors rows that may be gone
            told, judged = remembered(db, self._event, settings, now), verdicts.every(db, self._event)
            pinned = {item.post for item in told}.union(*(verdict.posts for verdict in judged)) - {0}
            seen, own = {item.post for item in told if item.seen}, outbox.published_ids(db)

            def slide(end: int) -> tuple[Table, int]:
                return self._window.slide(db, end, pinned, seen, own), self._window.start

            if self._lookahead:
                posts, start, foreseen = self._lookahead.step(slide, now, then, (pinned, seen, own, data_version(db)))
            else:
                (posts, start), foreseen = slide(now), None
        latest_words = {
            item.post: Told.AS_A_CHANGE if item.outcome == Status.SUPERSEDED else Told.AS_NEWS
            for item in told
            if item.seen and item.outcome != Status.DISPUTED
        }
        clustered = foreseen.result() if foreseen else clusters.of(posts, settings)
        grouping = group(posts, clustered, settings, latest_words, judged)
        # The claims are scored while their posts are written.
        with (
            beside(lambda: analyse(posts, grouping, settings, judged), len(posts)) as scored,
            writing(db, inserts=True),
        ):
            events.require_run(db, self._event, self._run)
            if events.revision(db, self._event) != revision:  # posts were erased meanwhile; the next tick will do
                return []
            # The ledger mirrors the store, so it is dropped if the transaction fails.
            ledger, self._ledger = self._ledger or Ledger(db, self._event), None
            if quiet:  # a drill that is still running must read the claims again
                events.revise(db, self._event)
            anchors = {item.claim: item.post for item in told if item.kind == "claim"}
            analysis = ledger.record(db, ledger.assign(db, posts, grouping, start, anchors), scored())
            moved = ledger.moved(analysis.sources)
            if not self._lookahead:
                source_scores.save(db, self._event, moved)
            new = [] if quiet else self._choose(db, analysis, now, digest)
        self._ledger = ledger
        if self._lookahead:
            self._unsaved.append((revision, moved))
            if len(self._unsaved) >= UNSAVED_TICKS:
                self.flush(db)
        return new

    def flush(self, db: Database) -> None:
        """Save what an engine with a lookahead has put off. Call it after the last tick."""
        if self._unsaved:
            with writing(db, inserts=True):
                events.require_run(db, self._event, self._run)
                source_scores.save_late(db, self._event, [moved for _, moved in self._unsaved], self._unsaved[0][0])
            self._unsaved = []

    def _choose(self, db: Database, analysis: Analysis, now: int, digest: bool) -> list[Item]:
        events.mark_tick(db, self._event, now, digest=digest)
        desk = Desk(db, self._event, self._settings, analysis, now)
        since = ALL_TIME if self._settings.once else now - self._settings.window
        follow_ups.recheck(desk)
        new = [*follow_ups.revisions(desk), *follow_ups.corrections(desk, digest=digest)]
        new.sort(key=lambda item: item.kind != "correction")
        new += officials.tell(desk, since, digest=digest)
        if digest:
            desk.record_ranking()
            new += news.tell(desk, since)
        return new

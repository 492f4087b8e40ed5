"""The tick. The daemon and replay drive the same one, each from its own clock."""

import json
from dataclasses import asdict

from sqlite_utils import Database

from bot.claims.analysis import analyse
from bot.claims.ledger import Ledger
from bot.claims.window import ALL_TIME, Window
from bot.digest.choose import Editor
from bot.settings import Settings
from store import events, items
from store.database import writing
from store.events import Event
from store.items import Item

DIGEST_ITEMS = 3
SUMMARY_ITEMS = 10  # in the one digest of a whole archive


class Engine:
    def __init__(self, db: Database, event: Event, settings: Settings, *, live: bool = False) -> None:
        events.start_analysis(db, event, json.dumps(asdict(settings)), live=live)
        self._event, self._settings = event.id, settings
        self._window = Window(event.id, settings, live=live)
        self._ledger: Ledger | None = None

    def tick(self, db: Database, now: int, *, digest: bool = True, all_time: bool = False) -> list[Item]:
        """Analyse the posts from before `now`, store the claims, and return the new items."""
        settings, told = self._settings, items.every(db, self._event)
        span = None if all_time else settings.window
        window = self._window.slide(db, now, span, {item.post for item in told}, items.published_ids(db))
        analysis = analyse(*window, settings)
        # The ledger mirrors the store, so it is dropped if the transaction fails.
        ledger, self._ledger = self._ledger or Ledger(db, self._event), None
        with writing(db):
            anchors = {item.claim: item.post for item in told if item.kind == "claim"}
            analysis = ledger.record(db, analysis, self._window.start, anchors)
            editor = Editor(db, self._event, settings, analysis, now)
            editor.recheck()
            new = list(editor.corrections())
            if digest:
                new += editor.news(DIGEST_ITEMS, now - span) if span else editor.news(SUMMARY_ITEMS, ALL_TIME)
            events.mark_tick(db, self._event, now, digest=digest)
        self._ledger = ledger
        return new

"""What an event's collection has missed."""

from store import channels, collection
from store.collection import Gap
from store.database import Database


def missed(db: Database, event: int, now: int, since: int = 0, *, stopped: bool = False) -> list[Gap]:
    """The recorded gaps, and an open one for each channel that is not being read: it must not look quiet."""
    gaps = collection.gaps(db, event, since=since)
    for channel in channels.every(db, event):
        if (channel.error or stopped) and (cursor := collection.cursor(db, event, channel.name)):
            reason = "the daemon is not running" if stopped else str(channel.error)
            gaps.append(Gap(None, channel.name, cursor.read_until, max(now, cursor.read_until), reason))
    return gaps

"""Units of time, and stored times as programs are given them."""

from datetime import datetime, tzinfo

from store.posts import NO_TIME

MINUTE, HOUR, DAY = 60, 3600, 86400


def is_untimed(at: int) -> bool:
    """That of a post with no time, or of the tick just after such posts."""
    return at in (NO_TIME, NO_TIME + 1)


def iso(at: int | None, zone: tzinfo) -> str | None:
    return None if at is None or is_untimed(at) else datetime.fromtimestamp(at, zone).isoformat()

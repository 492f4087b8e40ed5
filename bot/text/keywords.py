"""Finding an event's words in a text."""

import re
from collections.abc import Sequence


def any_of(phrases: Sequence[str]) -> re.Pattern[str] | None:
    """Matches any phrase as whole words, or run together as in a hashtag."""
    either = "|".join(r"\s*".join(map(re.escape, phrase.split())) for phrase in phrases)
    return re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.IGNORECASE) if phrases else None

"""An event's keywords as a query for X's search."""

import re
from collections.abc import Sequence

from store.errors import CalmwireError

LONGEST = 512


def query(keywords: Sequence[str]) -> str:
    """Any of the keywords. All but single words and tags are quoted, so that none is read as an operator."""
    phrases = [" ".join(re.sub(r'["“”\\]', " ", keyword).split()) for keyword in keywords]
    if not all(re.search(r"\w", phrase) or not phrase.isascii() for phrase in phrases):
        raise CalmwireError("A keyword has no letters or digits. Remove it.")
    bare = re.compile(r"(?!OR$|AND$)[#@]?\w+")
    text = " OR ".join(phrase if bare.fullmatch(phrase) else f'"{phrase}"' for phrase in phrases)
    if len(text) > LONGEST:
        raise CalmwireError(f"The keywords make a query of {len(text)} characters, and X takes {LONGEST}. Use fewer.")
    return text

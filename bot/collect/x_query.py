"""An event's keywords and officials as queries for X's search."""

import re
from collections.abc import Sequence

from store.errors import CalmwireError

LONGEST = 512
ACCOUNTS_A_QUERY = 20  # a handle has at most 15 characters


def query(keywords: Sequence[str]) -> str:
    """Any of the keywords. All but single words and tags are quoted, so that none is read as an operator."""
    phrases = [" ".join(re.sub(r'["“”\\]', " ", keyword).split()) for keyword in keywords]
    bare = re.compile(r"(?!OR$|AND$)[#@]?\w+")
    text = " OR ".join(phrase if bare.fullmatch(phrase) else f'"{phrase}"' for phrase in phrases)
    if len(text) > LONGEST:
        raise CalmwireError(f"The keywords make a query of {len(text)} characters, and X takes {LONGEST}. Use fewer.")
    return text


def from_accounts(handles: Sequence[str]) -> list[str]:
    groups = (handles[start : start + ACCOUNTS_A_QUERY] for start in range(0, len(handles), ACCOUNTS_A_QUERY))
    return [" OR ".join(f"from:{handle}" for handle in group) for group in groups]

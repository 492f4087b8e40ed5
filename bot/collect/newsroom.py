"""Which accounts may be named as news sources."""

import re

# Anyone can write "news" in a profile, and a badge can be bought. An audience is harder to come by.
MIN_FOLLOWERS = 10_000
_NAME = re.compile(r"(?i:news(?!om)|noticias|gazette|herald|tribune)|\b(?:Times|Post|Radio|TV|Journal|Press)\b")
_BIO = re.compile(
    r"\b(?:news(?:paper|room|desk|wire)?|noticias|headlines|journalism|broadcaster|actualités?|nachrichten"
    r"|periódico|diario|top stories)\b",
    re.IGNORECASE,
)
_NOT_AN_OUTLET = re.compile(
    r"\b(?:I|I'm|me|my|mine|own|parody|satire|fake|junkie|addict|fan|celebrity|entertainment)\b", re.IGNORECASE
)


def is_newsroom(name: str, bio: str, followers: int) -> bool:
    if followers < MIN_FOLLOWERS:
        return False
    return bool(_NAME.search(name) or _BIO.search(bio)) and not _NOT_AN_OUTLET.search(bio)

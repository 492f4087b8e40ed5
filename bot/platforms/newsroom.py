"""Which accounts may be named as news sources."""

import re
from functools import lru_cache

# Anyone can write "news" in a profile, and a badge can be bought. An audience is harder to come by.
MIN_FOLLOWERS = 10_000
_OUTLET = re.compile(
    r"(?i:news(?!om|on|ome)|noticias|gazette|herald|tribune|chronicle)"
    r"|\b(?:Times|Post|Journal|Press|Reuters|AFP|BBC|CNN|CBC|CTV|ABC|CBS|NBC|NPR)(?![a-z])"
)
# A name like these is a hint, which the profile must bear out.
_MAYBE_OUTLET = re.compile(
    r"\b[A-Z]{2,5}\d*\b|\d|(?i:radio|tv\b|channel|daily|sun\b|star\b|mail\b|\.com\b|telegraph"
    r"|examiner|inquirer|standard)"
)
_NEWS = re.compile(r"\b(?:news|noticias|actualités?|nachrichten|notizie|notícias)\b", re.IGNORECASE)
_GENERAL_NEWS = re.compile(
    r"\b(?:(?:breaking|local|world|national|international|global|top|daily)(?: \w+){0,2} (?:news|stories)"
    r"|news(?:paper|room|desk|wire)s?|news (?:agency|channel|network|organi[sz]ation|service|source"
    r"|site|station|alerts)"
    r"|news(?:,| and| &) (?:weather|analysis|features|comment\w*|views|traffic|sports?)|headlines"
    r"|journalism|public broadcaster"
    r"|24.hour news|nachrichten|últimas noticias|noticias de|periódico|diario|quotidien|l'actualité)\b",
    re.IGNORECASE,
)
_PERSON_OR_CAUSE = re.compile(
    r"\b(?:I|I['’]m|me|my|mine|personal|journalist|journo|periodista|journaliste|reporter|correspondent|anchor|editor"
    r"|host|presenter|producer|columnist|writer|author|analyst|contributor|commentator|blogger|director|founder|ceo"
    r"|meteorologist|photographer|student|husband|wife|father|mother|dad|mom|lover|junkie|addict|former"
    r"|parody|satire|satirical|fake|unofficial|fan (?:page|account|site|club)|fandom|for fans"
    r"|campaign|activists?|activism|progressive|conservative|patriots?|resist|maga|charity|non-?profit)\b",
    re.IGNORECASE,
)
_SERIOUS = re.compile(r"\b(?:news\w*|noticias|local|world|national|politics|weather)\b", re.IGNORECASE)
_PASTIME = re.compile(
    r"\b(?:sports?|football|soccer|hockey|baseball|basketball|cricket|nfl|nba|celebs?|celebrity|entertainment|gossip"
    r"|showbiz|music|movies?|gaming|fashion|beauty|crypto|bitcoin|tech)\b",
    re.IGNORECASE,
)


def is_newsroom(name: str, bio: str, followers: int) -> bool:
    return followers >= MIN_FOLLOWERS and _is_outlet(name, bio)


@lru_cache(maxsize=4096)
def _is_outlet(name: str, bio: str) -> bool:
    if _PERSON_OR_CAUSE.search(f"{name} {bio}") or _PASTIME.search(name):
        return False
    # A general outlet lists sport after the news. An account that is about sport begins with it.
    if (pastime := _PASTIME.search(bio)) and not _SERIOUS.search(bio, 0, pastime.start()):
        return False
    news = _NEWS.search(bio)
    return bool(_OUTLET.search(name) or _GENERAL_NEWS.search(bio) or (news and _MAYBE_OUTLET.search(name)))

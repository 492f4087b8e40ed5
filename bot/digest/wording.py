"""How an item reads. It is a quotation, and no word of it is dropped, so no negation or instruction is lost."""

import re
import unicodedata
from datetime import datetime, tzinfo

import regex

from bot.settings import Settings
from bot.text import phones
from bot.text.echoes import WHEN
from bot.text.plain import MONTHS, one_line
from store.changes import Why
from store.claims import Claim
from store.items import Item
from store.posts import NO_TIME, Post

_LINK = re.compile(
    r"(?:(?:https?://t\.co|pic\.twitter\.com)/[a-z0-9]*"
    r"|https?:(?:// (?=[\w-]+\.[a-z]))?(?:[!-~]*[a-z0-9/=#_-])?)(?:…|\.\.\.)?",
    re.IGNORECASE | re.ASCII,
)
_TRAILER = re.compile(r"(?:\[link]|[#@]\w++|via)++\.?")
# Latin letters only, since other scripts put no space between an address and the words beside it.
_EMAIL = regex.compile(
    r"""(?<![\p{Latin}\d_.+%-]) [\p{Latin}\d_.+%-]++
    (?: (?:@|\ ?[\[(]at[])]\ ?) (?:[\p{Latin}\d-]++(?:\.|\ ?[\[(]dot[])]\ ?)){1,8} [a-z]{2,}
      | \ ?(?:@|\ at\ )\ ? (?:gmail|hotmail|yahoo|outlook|icloud) (?:\.|\ dot\ )[a-z]{2,} )""",
    regex.IGNORECASE | regex.VERBOSE,
)
_DOMAIN_DOT = regex.compile(r"(?<=[^\s.])\.(?=\p{L}[\p{L}\p{M}])")
_PILED_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")  # normalising these takes quadratic time
_INNER_QUOTES = str.maketrans("“”", "‘’")


def word(claim: Claim, post: Post, settings: Settings, *, sample: bool = False) -> str:
    official = settings.is_official(post)
    sources = f"{claim.witnesses} independent source{'s' * (claim.witnesses != 1)}{' in a sample' * sample}"
    time = when(post.written_at, settings.zone)
    return f"{claim.status.capitalize()}, {sources}. {who(post, official)}, {time}: {_quoted(post, official)}"


def who(post: Post, official: bool) -> str:
    # A handle must read as a name, and not as a link or an e-mail address.
    name = outgoing(re.sub(r"\.(?=\w)", "\N{ONE DOT LEADER}", post.writer).replace("@", " on "))
    name = name.translate(_INNER_QUOTES)[:60]
    return f"{name} (official)" if official else name if post.newsroom else "A member of the public"


def word_follow_up(kind: str, earlier: Item, outcome: str | None, news: str, zone: tzinfo) -> str:
    report = f"the report of {when(earlier.written_at, zone)}"
    if kind == "update":
        return f"UPDATE to {report}. {news}"
    return f"CORRECTION: {report} {'was edited by its source' if outcome == Why.EDITED else f'is {outcome}'}. {news}"


def word_retraction(earlier: Item, outcome: str, quoted: Post | None, zone: tzinfo) -> str:
    opening = f"CORRECTION: the report of {when(earlier.written_at, zone)} is withdrawn"
    if outcome == Why.DELETED:
        return f"{opening}. What it rested on has been deleted or changed."
    return f"{opening} after review." + (f" It read: {_quoted(quoted, False)}" if quoted else "")


def as_news(follow_up: str) -> str:
    """For readers who never had the report that it follows."""
    return re.sub(rf"^(?:CORRECTION:|UPDATE to) the report of {WHEN}[^.]*\. ", "", follow_up)


def when(at: int, zone: tzinfo) -> str:
    if at == NO_TIME:
        return "unknown time"
    time = datetime.fromtimestamp(at, zone)
    if not (time.hour or time.minute or time.second):  # where a post that gives only its day is placed
        return f"{time.day} {MONTHS[time.month - 1]}"
    offset = "UTC" if time.strftime("%Z").startswith(("+", "-")) else ""
    return f"{time.day} {MONTHS[time.month - 1]} {time:%H:%M} {offset}{time:%Z}"


def outgoing(text: str, *, keep_contacts: bool = False) -> str:
    """The text with nothing in it that pings, links, or reaches a private person."""
    text = unicodedata.normalize("NFC", _PILED_MARKS.sub(r"\1", _run_on(text.replace("＠", "@"))))
    text = _without_last_links(_LINK.sub("[link]", text))
    text = _EMAIL.sub(lambda match: match[0].replace("@", " at ") if keep_contacts else "[e-mail]", text)
    # "@5pm" means "at 5pm", so there the sign stays, with a space that stops the ping.
    text = re.sub(r"^\.@(?=\D)|(?<![\w@$])[@$]++(?=[^\W\d])", "", text)
    text = re.sub(r"@(?=\w)|\$(?=[A-Za-z])", r"\g<0> ", text)
    # X makes a link of a bare domain too, and charges for it.
    text = one_line(_DOMAIN_DOT.sub(". ", text))
    return text if keep_contacts else phones.hide(text)


def quotation(post: Post, official: bool) -> str:
    """A post cannot close the quotation and go on in our voice."""
    return outgoing(post.words, keep_contacts=official).translate(_INNER_QUOTES)


def _quoted(post: Post, official: bool) -> str:
    return f"“{quotation(post, official)}”"


def _without_last_links(text: str) -> str:
    """Only a link in mid-sentence needs its gap marked."""
    words, tail = text.split(), []
    while words and _TRAILER.fullmatch(words[-1]):
        tail.append(words.pop())
    kept = [word for word in (word.replace("[link]", "") for word in reversed(tail)) if word.strip(".")]
    return " ".join(words + kept).rstrip(" :;-–")


def _run_on(text: str) -> str:
    """One line. "Road closed: no" and "Shelter open" on two lines must not read "no Shelter open"."""
    lines = [line for line in map(one_line, text.splitlines()) if line]
    return " ".join([line + ";" * line[-1].isalnum() for line in lines[:-1]] + lines[-1:])

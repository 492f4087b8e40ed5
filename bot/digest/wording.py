"""How an item reads. It is a quotation, and no word of it is dropped, so no negation or instruction is lost."""

import re
import unicodedata
from datetime import datetime, tzinfo

from bot.publish.x_length import BARE_DOMAIN
from bot.settings import Settings
from bot.text.plain import one_line
from store.claims import Claim, Status
from store.posts import Post

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_LINK = r"(?:https?:[!-~]*…?|pic\.twitter\.com/\w+)"
_LAST_LINKS = re.compile(rf"(?:\s*{_LINK})++(?=(?:\s*(?:[#@]\w+|via))*+\s*$)", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"(?<![\d$£€])(?<!\d[:,.])\+?\(?\d(?:[ .()/–-]{0,3}\d){6,14}(?!\d|[:,]\d)")
_NOT_A_PHONE = re.compile(
    r"\d{4}[-/.][01]?\d[-/.][0-3]?\d(?: \d{1,4})?|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d(?: \d{1,4})?"  # dates
    r"|[1-9]\d?(?:[ .]\d{3}){2}|\d{1,3}\.\d+(?:[ /–-]+\d{1,3}\.\d+)*"  # millions, decimals
    r"|\d{1,3}00 ?[–-] ?\d{1,3}00|(?:19|20)\d\d ?[/–-] ?(?:19|20)\d\d"  # ranges
)
_OWN = re.compile(
    r"independent sources?\. .{1,80}, \d+ \w{3} \d\d:\d\d|^\(\d+/\d+, continued\)|withdrawn after review\. It"
)


def word(claim: Claim, post: Post, settings: Settings) -> str:
    official = is_official(post, settings)
    who = f"{post.writer} (official)" if official else post.writer if post.newsroom else "A member of the public"
    sources = f"{claim.witnesses} independent source{'' if claim.witnesses == 1 else 's'}"
    quotation = outgoing(post.words, keep_contacts=official)
    time = when(post.written_at, settings.zone)
    return f"{claim.status.capitalize()}, {sources}. {outgoing(who)}, {time}: “{quotation}”"


def word_follow_up(kind: str, earlier: Post, outcome: str | None, news: str, zone: tzinfo) -> str:
    report = f"the report of {when(earlier.written_at, zone)}"
    if outcome == Status.REJECTED:
        return f"CORRECTION: {report} is withdrawn after review. It read: “{outgoing(earlier.words)}”"
    return f"CORRECTION: {report} is {outcome}. {news}" if kind == "correction" else f"UPDATE to {report}. {news}"


def when(at: int, zone: tzinfo) -> str:
    time = datetime.fromtimestamp(at, zone)
    offset = "UTC" if time.strftime("%Z").startswith(("+", "-")) else ""
    return f"{time.day} {_MONTHS[time.month - 1]} {time:%H:%M} {offset}{time:%Z}"


def outgoing(text: str, *, keep_contacts: bool = False) -> str:
    """The text with nothing in it that pings, links, or reaches a private person."""
    text = _LAST_LINKS.sub("", _run_on(unicodedata.normalize("NFC", text).replace("＠", "@")))
    text = re.sub(_LINK, "[link]", text, flags=re.IGNORECASE).rstrip(" :;-–")
    if keep_contacts:
        text = _EMAIL.sub(lambda match: match[0].replace("@", " at "), text)
    else:
        text = _EMAIL.sub("[e-mail]", text)
        text = _PHONE.sub(lambda match: match[0] if _NOT_A_PHONE.fullmatch(match[0]) else "[phone]", text)
    text = re.sub(r"^\.@|(?<![\w@])@+(?=\w)|(?<![\w$])\$+(?=[A-Za-z])", "", text)
    text = re.sub(r"@(?=\w)", "@ ", text)
    # X makes a link of a bare domain too, and charges for it.
    return one_line(BARE_DOMAIN.sub(lambda match: match[0].replace(".", ". "), text))


def is_official(post: Post, settings: Settings) -> bool:
    return post.attested and post.writer.lower() in settings.official


def is_own_item(text: str) -> bool:
    """Whether the text is an item, or an echo of one. It is then no evidence for what it tells."""
    return ("independent source" in text or "continued)" in text or "review. It" in text) and bool(_OWN.search(text))


def _run_on(text: str) -> str:
    """One line. "Road closed: no" and "Shelter open" on two lines must not read "no Shelter open"."""
    lines = [line for line in map(one_line, text.splitlines()) if line]
    return " ".join([line + ";" * line[-1].isalnum() for line in lines[:-1]] + lines[-1:])

"""Undoes what tools and spreadsheets do to ids, names, links and texts."""

import html
import re

from bot.collect.fields import from_html

REPOST = re.compile(r"RT @([\w.@-]+): ")
_WRAPPED_ID = re.compile(r"""(?:'|="|ID: ?|x)(\d+)"?|(\d{1,15})[.,]0+""", re.IGNORECASE)
_ROUNDED_ID = re.compile(r"[\d.,\s]*(?:E\+?\d+)?", re.IGNORECASE)
_LONG_OR_EXPONENT = re.compile(r"E|\d.{15}", re.IGNORECASE)
_STATUS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:i/web|i|(\w+))/status(?:es)?/(\d{1,20})\b")
_OUTSIDE_LINK = re.compile(r"""https?://(?!(?:\w+\.)?(?:twitter\.com|x\.com|t\.co)/)[^\s'"\]]+""")
_HANDLE_IN_OBJECT = re.compile(r"""['"](?:screen_name|username|handle|acct)['"]: ?['"]([^'"]+)""")
# Only whole entities: a general unescape would turn "&region=" into "®ion=".
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
# R on Windows spells out what the code page lacks: a character as <U+4FFA>, and an emoji as its bytes.
_R_BYTES = re.compile(r"(?:<[ef][0-9a-f]>(?:<U\+00[89AB][0-9A-F]>|<[89ab][0-9a-f]>){2,3})+")
_R_CHARACTER = re.compile(r"<U\+((?:000[0-9A-F])?(?!D[89A-F])[0-9A-F]{4})>")


def exact_id(cell: str) -> str:
    """Empty if a spreadsheet has rounded it, since it could then be any of many posts' or accounts'."""
    if cell.isdecimal() or not cell:
        return cell if len(cell) <= 200 else ""
    if wrapped := _WRAPPED_ID.fullmatch(cell):
        return wrapped[1] or wrapped[2]
    return "" if len(cell) > 200 or (_ROUNDED_ID.fullmatch(cell) and _LONG_OR_EXPONENT.search(cell)) else cell


def handle(cell: str) -> str:
    """pandas writes a nested account as the text of a dictionary."""
    if cell[:1] in ("{", "[") and ":" in cell:
        return found[1] if (found := _HANDLE_IN_OBJECT.search(cell)) else ""
    return cell.removeprefix("@")


def status_in(cell: str) -> tuple[str, str]:
    """The handle and id in the address of a post on X."""
    found = _STATUS.search(cell) if cell else None
    return (found[1] or "", found[2]) if found else ("", "")


def outside_link(cell: str) -> str | None:
    return found[0].rstrip(",") if cell and (found := _OUTSIDE_LINK.search(cell)) else None


def plain_text(cell: str, escapes: str | None) -> str:
    if escapes == "none":
        return cell
    if escapes == "line breaks":
        cell = cell.replace("\\n", "\n")
    if "<" in cell:
        if cell.startswith("<p>"):
            return from_html(cell)[0]
        cell = _R_CHARACTER.sub(lambda found: chr(int(found[1], 16)), _R_BYTES.sub(_from_bytes, cell))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), cell) if "&" in cell else cell


def _from_bytes(found: re.Match[str]) -> str:
    """An emoji may come as the bytes of its two UTF-16 halves."""
    try:
        halves = bytes.fromhex("".join(re.findall("(..)>", found[0]))).decode("utf-8", "surrogatepass")
    except UnicodeError:
        return found[0]
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""Undoes what tools and spreadsheets do to ids, names, links and texts."""

import codecs
import html
import re

from bot.platforms.fields import from_html

REPOST = re.compile(r"RT @([\w.@-]+): ")
_WRAPPED_ID = re.compile(r"""(?i)(?:'|=?"|ID: ?|x|tw:|(?:tag:search|id:)\S*:)(\d{1,200})['"]?|(\d{1,20})[.,]0+""")
_ROUNDED_ID = re.compile(r"(?i)[\d.,]+E\+?\d{1,2}|(?=.{16})\d+[.,\s][\d.,\s]*|\d{7,}0{9}")
_STATUS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?(?:i/web|i|(\w+))/status(?:es)?/(\d{1,20})\b")
_OUTSIDE_LINK = re.compile(r"""https?://(?!(?:\w+\.)?(?:twitter\.com|x\.com|t\.co)/)[^\s'"\]]+""")
_PROFILE = re.compile(r"^https?://(?:\w+\.)?(?:twitter|x)\.com/(?=\w+$)")
_HANDLE_IN_OBJECT = re.compile(r"""['"](?:screen_name|username|handle|acct)['"]: ?['"]([^'"]+)""")
# Only whole entities: a general unescape would turn "&region=" into "®ion=".
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
# A script that hands encoded text to Python 3's csv module writes b'caf\xc3\xa9'.
_PYTHON_BYTES = re.compile(r"""b(['"])((?:(?!\1)[ -\[\]-~]|\\[\\'nrt]|\\x[0-9a-f]{2})*+)\1""")
# R on Windows spells out what the code page lacks: a character as <U+4FFA>, and an emoji as its bytes.
_R_BYTES = re.compile(r"(?:<[ef][0-9a-f]>(?:<U\+00[89AB][0-9A-F]>|<[89ab][0-9a-f]>){2,3})+")
_R_CHARACTER = re.compile(r"<U\+((?:000[0-9A-F])?(?!D[89A-F])[0-9A-F]{4})>")


def exact_id(cell: str) -> str:
    """Empty if a spreadsheet has rounded it, since it could then be any of many posts' or accounts'."""
    if not cell or (cell.isdecimal() and len(cell) <= 200 and cell[-1] != "0"):
        return cell
    if wrapped := _WRAPPED_ID.fullmatch(cell):
        whole = wrapped[2]  # with ".0" it may have been a float, unless no float is written so
        floated = whole and len(whole) > 15 and (whole.endswith("00") or float(whole) == int(whole))
        return "" if floated else wrapped[1] or whole
    return status_in(cell)[1] or ("" if len(cell) > 200 or is_rounded(cell) else cell)


def is_rounded(cell: str) -> bool:
    return bool(_ROUNDED_ID.fullmatch(cell))


def handle(cell: str) -> str:
    """pandas writes a nested account as the text of a dictionary."""
    if cell[:1] in ("{", "[") and ":" in cell:
        return found[1] if (found := _HANDLE_IN_OBJECT.search(cell)) else ""
    return _PROFILE.sub("", cell) if "/" in cell else cell.removeprefix("@")


def status_in(cell: str) -> tuple[str, str]:
    """The handle and id in the address of a post on X."""
    found = _STATUS.search(cell) if cell else None
    return (found[1] or "", found[2]) if found else ("", "")


def outside_link(cell: str) -> str | None:
    return found[0].rstrip(",") if cell and (found := _OUTSIDE_LINK.search(cell)) else None


def plain_text(cell: str, escapes: str | None) -> str:
    if escapes == "none":
        return cell
    if literal := _PYTHON_BYTES.fullmatch(cell):
        cell = codecs.decode(literal[2], "unicode_escape").encode("latin-1").decode(errors="replace")
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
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

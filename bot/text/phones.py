"""Tells phone numbers from the other figures in a text, by their shape and the words beside them."""

import re

_DASH = "‐‑‒–—−－-"
_DAY, _YEAR = r"[0-3]?\d", r"(?:1[89]|20)\d\d"
_CLOCK = r"(?:[01]\d|2[0-4])[0-5][05]"
# Taken first, so that a figure is neither hidden nor run together with its neighbour.
_FIGURE = rf"""
    (?: {_YEAR}(?P<a>[-/.])[01]?\d(?P=a){_DAY} | {_DAY}(?P<b>[-/.]){_DAY}(?P=b)(?:{_YEAR}|\d\d)  # dates
      | \d{{1,2}}\.\d+ | 1[0-8]\d\.\d+ | \d{{3}}\.\d{{1,3}}  # decimals and coordinates
      | {_CLOCK}\ ?[{_DASH}]\ ?{_CLOCK} ) (?!\d|\.\d|[{_DASH}]\d{{3}})
    | \d\d?(?::\d\d)+ | \d{{1,3}}(?:,\d{{3}})+(?!\d) | [$£€¥₱]\d+(?:[ .]\d{{3}})*
"""
_NORTH_AMERICAN = rf"(?:\+?1[ .{_DASH}]?)?(?:\(\d{{3}}\)\ ?|\d{{3}}[.{_DASH}]\ ?)\d{{3}}[ .{_DASH}]\d{{4}}(?!\d)"
_GROUP = r"(?:\(\+?\d{1,5}\)|\d{4,}+|\d++(?!:\d\d|,\d{3}(?!\d)))"
_RUN = rf"(?:(?<!\d)[+＋])?{_GROUP}(?:(?:\ ?[{_DASH}]\ ?|[ ./]|(?<=\))|(?=\())(?!{_NORTH_AMERICAN}){_GROUP})*+"
_DIGITS = re.compile(rf"(?P<sure>{_NORTH_AMERICAN}) | {_FIGURE} | (?P<run>{_RUN}) | \d+", re.VERBOSE)
_COUNT_AFTER = re.compile(r"(?<=\d{4}) (?:\d\d?|24/7)$")
_DIAL = re.compile(
    r"(?:\b(?:call|ring|dial|te?xt|sms|tel\w*|phone|ph|cell|cp|mobile|whatsapp|contact\w*|hotline|n[uú]mero|llam\w+)"
    r"(?:\W{1,3}(?:me|us|him|her|them|at|on|al|is|no|number))*|[☎📞📱]|電話|โทร)\W{0,4}$",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(?:highway|hwy|route|road|bus|buse|zone|exit|flight|room|block)s? $", re.IGNORECASE)
_UNIT = re.compile(
    r" ?(?:%|(?:[ck]?m|mm|kph|mph|km/h|ft|feet|ha|acres|hectares|cfs|lit(?:er|re)s|gallons|tons|hrs|utc|gmt"
    r"|people|homes|customers|residents|st|street|ave|avenue|block)\b)",
    re.IGNORECASE,
)
_EMERGENCY = frozenset("000 100 101 108 110 111 112 117 118 119 211 311 511 811 911 999".split())


def hide(text: str) -> str:
    return _DIGITS.sub(_hidden, text)


def _hidden(match: re.Match[str]) -> str:
    if match["sure"]:
        return "[phone]"
    run = _COUNT_AFTER.sub("", match["run"] or "")
    before, end = match.string[max(0, match.start() - 30) : match.start()], match.start() + len(run)
    return "[phone]" + match[0][len(run) :] if _is_phone(run, before, match.string[end : end + 12]) else match[0]


def _is_phone(run: str, before: str, after: str) -> bool:
    groups = re.findall(r"\d+", run)
    digits = sum(map(len, groups))
    if digits < 7 or _EMERGENCY.issuperset(groups):
        return False
    if _DIAL.search(before) or run[0] in "+＋" or (int(run.lstrip("(")[0]) == 0 and digits > 8):
        return True
    if (_LABEL.search(before) and max(map(len, groups)) < 4) or (_UNIT.match(after) and digits < 10):
        return False
    # Ranges are of round numbers or of years, and big counts are round too.
    if all(re.fullmatch(rf"{_YEAR}|\d{{1,3}}[05]0|\d+000|\d\d?", group) for group in groups):
        return False
    if digits > 8:
        return True
    if len(groups) == 1:
        return not re.search(r"[A-Za-z_]$", before)  # the tail of an account's name
    return len(groups[-1]) >= 4 and not re.search(rf"[ /]{_YEAR}$", run)

"""Matches a table's columns, or a JSON object's keys, to the fields of a post."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bot.archives.entries import Row
from bot.archives.names import BESIDE, NAMES, REFERRED, TELLTALES

# How R, pandas, databases and spreadsheets write a missing value
EMPTY = frozenset(["", *r"NA N/A n/a NaN nan NaT NULL null None <NA> \N [] #N/A #NAME? #VALUE! #REF! #DIV/0!".split()])
_NONE = EMPTY | {"0", "0.0", "-1", "False", "FALSE", "false"}  # where a post may refer to another
_UTC = re.compile("(?:utc|gmt)$")
_STAND_INS = {"source": ("label", "name"), "text": ("full_text",)}
_WRAPPERS = ("tweet", "post")  # an object under one of these keys is a post in itself


@lru_cache(maxsize=1 << 14)
def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200].casefold())


class Layout:
    """Which cell holds each field."""

    def __init__(self, places: dict[str, int], implied: Row) -> None:
        self.places, self._implied = places, implied
        self._verbatim = implied.get("escapes") == "none"
        self._cells = [
            (field, place, _NONE if field.startswith(("original_", "reply_to", "quote_of")) else EMPTY)
            for field, place in places.items()
        ]

    def row(self, cells: Sequence[str]) -> Row:
        row = self._implied.copy()
        if self._verbatim:
            guard = row.pop("guard", "")
            return row | {field: cells[n].removeprefix(guard) for field, n in self.places.items() if cells[n]}
        for field, place, missing in self._cells:
            if (cell := cells[place].strip()) not in missing:
                row[field] = cell
        if "referred_kind" in row:
            meant = REFERRED.get(row["referred_kind"].lower(), {})
            return {field: row[given] for given, field in meant.items() if given in row} | row
        return row


class Columns:
    def __init__(self, chosen: dict[str, str]) -> None:
        """`chosen` are the user's, and take the place of the usual names. A number counts the columns from 1."""
        self.chosen = chosen
        replaced = {other for field in chosen for other in _STAND_INS.get(field, ())}
        names = {field: usual for field, usual in NAMES.items() if field not in replaced}
        taken = set(map(key, chosen.values()))
        self._ranks: dict[str, dict[str, int]] = {}
        for field, usual in names.items():
            keys = [key(chosen[field])] if field in chosen else [k for k in map(key, usual) if k not in taken]
            for rank, name in enumerate(filter(None, keys)):
                self._ranks.setdefault(name, {}).setdefault(field, rank)
        self._sorted = sorted({*self._ranks, *(key(name) for names, _ in TELLTALES for name in names.split())})
        self.layout = lru_cache(maxsize=1024)(self._layout)
        self._path = lru_cache(maxsize=1 << 14)(self._wanted_path)

    def _layout(self, header: tuple[str, ...], table: bool = False) -> Layout:
        keys = list(map(key, header))
        best: dict[str, tuple[int, int]] = {}
        for place, name in enumerate(keys):
            ranks = {} if name.isdecimal() else self._ranks.get(name) or self._ranks.get(_UTC.sub("", name), {})
            for field, rank in (ranks | (self._ranks.get(str(place + 1), {}) if table else {})).items():
                best[field] = min(best.get(field, (rank, place)), (rank, place))
        places = {field: place for field, (_, place) in best.items()}
        for (name, other), field in BESIDE.items():
            if name in keys and other in keys and field not in self.chosen:
                places.setdefault(field, keys.index(name))
        if "full_text" in places:
            places.setdefault("text", places["full_text"])
        for field, same in (("clock", "at"), ("full_text", "text")):
            if places.get(field, -1) == places.get(same):
                del places[field]
        implied = {"zone": "UTC"} if "at" in places and _UTC.search(keys[places["at"]]) else {}
        for names, facts in TELLTALES:
            if all(key(name) in keys for name in names.split()):
                implied |= facts
        if not table:
            implied.pop("guard", None)
        return Layout(places, implied)

    def of_object(self, value: dict[str, Any]) -> Row:
        cells: dict[str, str] = {}
        self._flatten(value, "", cells)
        return self.layout(tuple(cells)).row(list(cells.values()))

    def _flatten(self, value: dict[str, Any], prefix: str, cells: dict[str, str]) -> None:
        for name, each in value.items():
            if not (path := self._path(prefix, name)):
                continue
            if isinstance(each, list):
                typed = {
                    item["type"]: item for item in each if isinstance(item, dict) and type(item.get("type")) is str
                }
                each = typed or (each[0] if each and path not in _NEVER_LISTS else None)
            if isinstance(each, dict):
                if path not in _WRAPPERS:
                    self._flatten(each, path, cells)
            elif each is not None and each != "":
                cells.setdefault(path, str(each))
            elif path in _TOLD_BY_NULL:
                cells[path] = ""

    def _wanted_path(self, prefix: str, name: str) -> str:
        """Empty unless some field's name starts so, which spares the reading of most of a large object."""
        path = prefix + key(name)
        stem = _UTC.sub("", path)
        following = self._sorted[bisect_left(self._sorted, stem) :][:1]
        return path if path != prefix and following and following[0].startswith(stem) else ""


_NEVER_LISTS = set(map(key, NAMES["text"]))
_TOLD_BY_NULL = {key(name) for names, facts in TELLTALES if "escapes" in facts for name in names.split()}

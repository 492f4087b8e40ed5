"""Reads a table of labels. See docs/commands.md."""

from pathlib import Path
from typing import NamedTuple

from bot.archives.cells import exact_id
from bot.archives.columns import EMPTY, key
from bot.archives.entries import Skip, Unreadable
from bot.archives.parts import Part
from bot.archives.tables import Rows, tables
from store.errors import CalmwireError

_VALUES = {
    "voice": ("report", "moody", "other", ""),
    "veracity": ("true", "false", "unverified", ""),
    "stance": ("asserts", "denies", "neither", ""),
}
_MISSING = {word.lower() for word in EMPTY}


class Label(NamedTuple):
    voice: str
    veracity: str
    stance: str

    @property
    def valuable(self) -> bool:
        """Neutral and correct. A report that was never in question counts as correct."""
        right = {"": True, "true": self.stance != "denies", "false": self.stance in ("denies", "neither")}
        return self.voice == "report" and right.get(self.veracity, False)


def read(path: Path) -> dict[str, Label]:
    """Each label, by its post's id."""
    if not path.is_file():
        raise CalmwireError(f"There is no file of labels at {path}. Name one with --labels.")
    try:
        for table in tables(Part.at(path, str(path)), None, _is_header):
            if table.header:
                return _labels(path, list(map(key, table.header)), table.rows)
    except Unreadable as error:
        raise CalmwireError(f"{path} cannot be read: {error}.") from None
    raise CalmwireError(f"{path} needs a header row with post_id and voice, and perhaps veracity and stance.")


def _is_header(cells: list[str]) -> bool:
    return {"postid", "voice"} <= set(map(key, cells))


def _labels(path: Path, names: list[str], rows: Rows) -> dict[str, Label]:
    labels: dict[str, Label] = {}
    for line, cells in rows:
        try:
            if isinstance(cells, Skip):
                raise ValueError(cells.reason)
            if len(cells) == 1:
                raise ValueError("it has only one cell")
            post_id, label = _label(dict(zip(names, map(str.strip, cells), strict=False)))
            if labels.setdefault(post_id, label) != label:
                raise ValueError(f"post {post_id} is labelled twice, differently")
        except ValueError as error:
            raise CalmwireError(f"In {path}, line {line}: {error}. Correct that line.") from None
    return labels


def _label(row: dict[str, str]) -> tuple[str, Label]:
    if not (given := row.get("postid", "")):
        raise ValueError("the post_id is empty")
    if not (post_id := exact_id(given)):
        raise ValueError(f"a spreadsheet rounded the id to {given:.40}; ids must be kept as text")
    values = {name: "" if (value := row.get(name, "").lower()) in _MISSING else value for name in _VALUES}
    for name, allowed in _VALUES.items():
        if values[name] not in allowed:
            raise ValueError(f"{name} is {row[name]!r}, but must be {', '.join(allowed[:-1])} or empty")
    return post_id, Label(**values)

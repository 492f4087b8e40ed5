"""Reads a table of labels. See docs/commands.md."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from bot.files import read_text
from store.errors import CalmwireError

_VALUES = {
    "voice": ("report", "moody", "other", ""),
    "veracity": ("true", "false", "unverified", ""),
    "stance": ("asserts", "denies", "neither", ""),
}
_HEADER = re.compile(r"^.*\bpost[_ ]id\b.*$", re.IGNORECASE | re.MULTILINE)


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
    text = read_text(path)
    header = _HEADER.search(text)
    if not header or "voice" not in header[0].lower():
        raise CalmwireError(f"{path} needs a header row with post_id and voice, and perhaps veracity and stance.")
    delimiter = max(",;\t|", key=header[0].count)
    rows = csv.reader(io.StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True, strict=True)
    labels: dict[str, Label] = {}
    try:
        names = [name.strip().lower().replace(" ", "_") for name in next(rows)]
        for cells in rows:
            if any(cell.strip() for cell in cells):
                post_id, label = _label(dict(zip(names, map(str.strip, cells), strict=False)))
                if labels.setdefault(post_id, label) != label:
                    raise ValueError(f"post {post_id} is labelled twice, differently")
    except (ValueError, csv.Error) as error:
        line = text.count("\n", 0, header.start()) + rows.line_num
        remedy = "the quotes up to that line" if isinstance(error, csv.Error) else "that line"
        raise CalmwireError(f"In {path}, line {line}: {error}. Correct {remedy}.") from None
    return labels


def _label(row: dict[str, str]) -> tuple[str, Label]:
    post_id = row.get("post_id", "").lstrip("'")
    if re.fullmatch(r"\d+[.,]\d+(?:E\+?\d+)?", post_id, re.IGNORECASE):
        raise ValueError(f"a spreadsheet rounded the id to {post_id}; ids must be kept as text")
    if not post_id:
        raise ValueError("the post_id is empty")
    values = {name: "" if (value := row.get(name, "").lower()) in ("na", "n/a") else value for name in _VALUES}
    for name, allowed in _VALUES.items():
        if values[name] not in allowed:
            raise ValueError(f"{name} is {row[name]!r}, but must be {', '.join(allowed[:-1])} or empty")
    return post_id, Label(**values)

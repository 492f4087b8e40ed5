"""The one reader: tells JSON from a table by its content, and gives what is in either."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from bot.archives import json_values
from bot.archives.columns import Columns, key
from bot.archives.delimited import Cells
from bot.archives.entries import MISENCODED, Entry, NoPosts, Place, Remark, Row, Skip, Unreadable
from bot.archives.json_posts import Finder
from bot.archives.parts import UNDECODED, Part
from bot.archives.tables import Table, tables
from bot.files import SAMPLE

Entries = Iterator[tuple[Place, Entry]]
ONLY_IDS = "it has ids but no text. Fetch the posts first, with a tool such as `twarc2 hydrate`"
_NAME_IT = "Name the one with the posts, as in --column text=NAME, or by its number if there is no header"
_BEYOND_ASCII = re.compile(r"\S{0,12}[^\0-\x7f]\S{0,12}")
_SHOWN = ("text", "id", "at", "source")


def entries(part: Part, columns: Columns, encoding: str | None) -> Entries:
    start = part.start(SAMPLE)
    # JSON is Unicode by its standard. Guessing at it could turn one damaged line into a whole file misread.
    unicode = encoding or json.detect_encoding(start)
    if json_values.is_json(opening := start.decode(unicode, "replace")):
        if re.match(r"\W*window\.YTD\.(?!tweets?\.|community_tweet\.)", opening):
            raise NoPosts("it is not the file of an account's archive that has the tweets, which is tweets.js")
        return _of_json(part, columns, unicode, _owner(part) if "window.YTD" in opening[:99] else {})
    return _of_tables(part, columns, encoding)


def _of_json(part: Part, columns: Columns, encoding: str, owner: Row) -> Entries:
    finder = Finder(columns)
    with part.text(encoding) as text:
        for line, value in json_values.values(text, finder.quick):
            for entry in finder.entries(value):
                yield line, owner | entry if owner and isinstance(entry, dict) else entry


def _owner(part: Part) -> Row:
    """An account's archive names its owner once, in another file."""
    if not part.account:
        return {}
    with part.account.text("utf-8") as text:
        _, value = next(json_values.values(text, lambda line: None), (0, None))
    match value:
        case {"account": {"username": str(source), "accountId": str(source_id)}}:
            return {"source": source, "source_id": source_id}
    return {}


def _of_tables(part: Part, columns: Columns, encoding: str | None) -> Entries:
    def score(cells: Cells) -> int:
        places = columns.layout(tuple(cells)).places
        return len(set(places.values()))

    failures, read = [], False
    for table in tables(part, encoding, score):
        try:
            for number, entry in _of_table(table, columns):
                yield f"sheet {table.sheet}, row {number}" if table.sheet else number, entry
            read = True
        except NoPosts as error:
            failures.append((table.sheet, error))
    if not read:
        raise failures[0][1] if failures else NoPosts("it has no sheets")
    for sheet, _ in failures:
        yield 0, Remark(f"Passed over the sheet {sheet}, which has no posts.")


def _of_table(table: Table, columns: Columns) -> Iterator[tuple[int, Entry]]:
    line, first = next(table.rows, (0, []))
    sample = [] if isinstance(first, Skip) else first
    # Without a header, columns can be chosen by their numbers.
    header = table.header or [""] * len(sample)
    while table.header and not header[-1].strip():
        header.pop()
    layout, width = columns.layout(tuple(header), table=True), len(header)
    listed = ", ".join(f"{name.strip():.30}" for name in (table.header or sample)[:30])
    if "text" not in layout.places:
        if sample and all(len(cell) < 40 for cell in sample) and any(re.search(r"\d{15}|\dE\+1", c) for c in sample):
            raise NoPosts(f"{ONLY_IDS}. If a column has their text, name it with --column text=NAME")
        found = f"no column of text was found among: {listed}. {_NAME_IT}"
        raise NoPosts(found if listed.isprintable() and listed else "it is neither JSON nor a table")
    for field, name in columns.chosen.items():
        if key(name) and field not in layout.places and field != "clock":
            raise Unreadable(f"it has no column {name!r} for --column {field}. Its columns are: {listed}")

    guessed = "" if table.encoding.lower().startswith("utf") else table.encoding
    places = {"source": layout.places.get("name"), **layout.places}
    used = (f"{field}={header[n].strip() or n + 1}" for field in _SHOWN if (n := places.get(field)) is not None)
    yield 0, Remark(f"Columns: {', '.join(used)}. --column chooses others.")
    # A row may lack its last, empty cells, but one that ends in or before a cell that matters was broken in two.
    needed = max(layout.places["text"] + 2, *(layout.places.get(field, 0) + 1 for field in _SHOWN))
    needed, names = 0 if table.sheet else min(needed, width), set(table.header or ())
    for number, cells in chain([(line, first)] if first else [], table.rows):
        if isinstance(cells, Skip):
            yield number, cells
            continue
        if len(cells) != width:
            if width == 1 and not table.sheet:
                cells = [",".join(cells)]  # a list of texts has no need to quote its commas
            elif len(cells) < needed or ("".join(cells[width:]).strip() and not table.sheet):
                yield number, Skip(f"it has {len(cells)} cell{'s' * (len(cells) > 1)}, and the header has {width}")
                continue
            cells += [""] * (width - len(cells))
        if cells[-1] in names and sorted(map(key, cells)) == sorted(map(key, header)):
            layout = columns.layout(tuple(cells), table=True)  # joined files repeat the header, in any order
        else:
            row = layout.row(cells)
            if guessed and (word := _BEYOND_ASCII.search(" ".join(row.values()))):
                said, guessed = f"Text was read as {guessed}, as in {word[0]!r}.", ""
                yield 0, Remark(f"{said} If that looks wrong, give --encoding and a new --event.")
            yield number, MISENCODED if UNDECODED in "".join(row.values()) else row

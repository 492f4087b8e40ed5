"""An event's tables, for a spreadsheet or a program. See docs/formats.md."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

from bot.platforms.links import link_to
from bot.settings import Settings
from bot.text.plain import without_controls
from bot.times import iso
from store import browsing, claims, items
from store.database import Database
from store.posts import BATCH, Choice

Row = tuple[object, ...]
# A spreadsheet set to split at semicolons or tabs does so, and at line ends, even inside quotes.
_FORMULA = re.compile(r"^(?=\s*[=+\-@＝＋－＠]|['\t\r\n])|(?<=[;\t\r\n])(?=\"*(?:=|[+@-]\w*[(|]))")


@dataclass(frozen=True)
class Scope:
    db: Database
    event: int
    settings: Settings
    start: int
    until: int

    def time(self, at: int) -> str | None:
        return iso(at, self.settings.zone)


@dataclass(frozen=True)
class Table:
    columns: str
    ids: str  # the columns that may be shared under X's rules
    rows: Callable[[Scope], Iterable[Row]]
    of_accounts: bool = False  # its first column is a source's id


def write(table: Table, scope: Scope, file: TextIO, *, as_csv: bool, ids_only: bool) -> int:
    """Returns the number of rows."""
    names = (table.ids if ids_only else table.columns).split()
    places, count = [table.columns.split().index(name) for name in names], 0
    sheet, is_id = csv.writer(file), [name in ("id", "reply_to", "repost_of") or name.endswith("_id") for name in names]
    aliases: dict[str, int] = {}
    if as_csv:
        sheet.writerow(names)
    for count, row in enumerate(table.rows(scope), 1):  # noqa: B007
        values = [row[place] for place in places]
        if ids_only and table.of_accounts:
            values[0] = _nameless(str(values[0]), aliases)
        if as_csv:
            sheet.writerow([_cell(v, id) if type(v) is str else v for v, id in zip(values, is_id, strict=True)])
        else:
            file.write(json.dumps(dict(zip(names, values, strict=True))) + "\n")
    return count


def _nameless(source_id: str, aliases: dict[str, int]) -> str:
    """Where a platform or an archive gives no id, the handle serves as one."""
    is_id = source_id.isdigit() or source_id.startswith("did:plc:")
    return source_id if is_id else f"source-{aliases.setdefault(source_id, len(aliases) + 1)}"


def _cell(text: str, is_id: bool) -> str:
    """An apostrophe keeps a spreadsheet from rounding an id, and from running a text as a formula."""
    if is_id and text.isdigit():
        return f"'{text}"
    return _FORMULA.sub("'", text if text.isprintable() else without_controls(text))


def _posts(scope: Scope) -> Iterator[Row]:
    for post, claim, _ in browsing.placed(scope.db, scope.event, scope.start, scope.until):
        yield (
            post.id, post.source, scope.time(post.at), post.text, post.source_id, post.platform,
            post.reply_to, post.original_id, post.link, link_to(post), claim,
        )  # fmt: skip


def _claims(scope: Scope) -> Iterator[Row]:
    ranked = claims.ranked(scope.db, scope.event, None, Choice(start=scope.start, until=scope.until))
    for rank, (claim, post, current) in enumerate(ranked, 1):
        yield (
            claim.id, rank, claim.status, claim.neutral, claim.credibility, claim.witnesses, claim.posts,
            scope.time(claim.first_at), scope.time(claim.last_at), claim.aside or None, claim.rival or None, current,
            post.id, post.words, link_to(post),
        )  # fmt: skip


def _sources(scope: Scope) -> Iterator[Row]:
    return iter(claims.sources(scope.db, scope.event, None, Choice(start=scope.start, until=scope.until)))


def _digests(scope: Scope) -> Iterator[Row]:
    for item in items.every(scope.db, scope.event):
        if scope.start <= item.at < scope.until:
            yield (
                item.id,
                scope.time(item.at),
                item.kind,
                item.claim,
                item.follows,
                item.state,
                item.hold,
                item.post_id or None,
                item.text,
            )


def _matrix(scope: Scope) -> Iterator[Row]:
    """The cells of MS-EM's two matrices that are not empty. Moods are not stored, so the texts are read again."""
    from bot.insight.readings import moody

    cells: dict[tuple[str, int], list[int]] = {}
    analysed = (each for each in browsing.placed(scope.db, scope.event, scope.start, scope.until) if each.claim)
    while batch := list(islice(analysed, BATCH)):
        moods = moody(scope.db, scope.event, scope.settings, [each.post for each in batch])
        for (post, claim, role), is_moody in zip(batch, moods, strict=True):
            cell = cells.setdefault((post.source_id, claim or 0), [0, 0, 0])
            cell[:] = cell[0] + 1, cell[1] + is_moody, cell[2] | (role == "witness")
    return ((*key, *cell) for key, cell in cells.items())


TABLES = {
    "posts": Table(
        "id source at text source_id platform reply_to repost_of link url claim_id", "id platform claim_id", _posts
    ),
    "claims": Table(
        "id rank status neutral credibility independent_sources posts first_at last_at set_aside rival_id in_window"
        " post_id text url",
        "id rank status neutral credibility independent_sources posts set_aside rival_id post_id",
        _claims,
    ),
    "sources": Table("id source posts witnessed mood_sensitivity reliability", "id", _sources, of_accounts=True),
    "digests": Table(
        "id at kind claim_id follows state hold post_id text", "id at kind claim_id follows state post_id", _digests
    ),
    "matrix": Table(
        "source_id claim_id posts moody_posts witness",
        "source_id claim_id posts moody_posts witness",
        _matrix,
        of_accounts=True,
    ),
}

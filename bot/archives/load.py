"""Stores archives, and accounts for every row of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from bot.archives import ids, reader
from bot.archives.columns import Columns
from bot.archives.containers import STDIN, Source, files_under
from bot.archives.entries import CUT_OFF, NoPosts, Place, Remark, Row, Run, Skip, Unreadable
from bot.archives.hints import Hints
from bot.archives.parts import Part
from bot.archives.rows import Converter
from bot.archives.tally import Caveat, FileTally, Tally, where
from store import events, posts
from store.database import Database, in_bulk
from store.errors import CalmwireError
from store.posts import Post

MAX_BAD_RUN = 20_000  # rows in a row that cannot be read, after which a file is given up
_WHOLE = (Post, Run)
_PACKING = re.compile(r"(?:\.(?:gz|bz2|xz|zip|tar|tgz))+$", re.IGNORECASE)


def event_name(path: Path) -> str:
    if path == STDIN:
        return "stdin"
    name = path.resolve().name if path.is_dir() else Path(_PACKING.sub("", path.name)).stem
    return name.encode(errors="replace").decode()


def check(paths: Sequence[Path]) -> None:
    """Refuse what is plainly wrong, before anything is stored."""
    for path in paths:
        if path == STDIN:
            continue
        if not path.exists():
            raise CalmwireError(f"There is no file {path}. Check the name and the folder.")
        if path.is_file() and not path.stat().st_size:
            raise CalmwireError(f"{path} is empty. Give a file of posts.")


def load(
    db: Database,
    name: str,
    paths: Sequence[Path],
    progress: Callable[[int, int], None],
    hints: Hints | None = None,
    on_skip: Callable[[str], None] | None = None,
) -> Tally:
    """Keeps every good row. `progress` gets the bytes read and their total, and `on_skip` each skipped row."""
    reading = _Reading(paths, hints or Hints(), on_skip)
    tally, found = reading.tally, reading.posts()
    with in_bulk(db), ThreadPoolExecutor(1) as finisher:
        finished: Future[None] | None = None
        while batch := list(islice(found, posts.BATCH)):
            if finished:
                finished.result()
            event = events.use(db, name).id
            with ExitStack() as transaction:
                add = transaction.enter_context(posts.adding(db, event))
                added = add(batch)
                if added < len(batch) and (clashing := ids.clashing(db, event, reading.from_rows)):
                    tally.caveats[Caveat.CLASHED] += len(clashing)
                    added += add(clashing)
                # Indexing and committing need no Python, so the next batch is read meanwhile.
                finished = finisher.submit(transaction.pop_all().close)
            tally.read += len(batch)
            tally.added += added
            tally.caveats[Caveat.ANONYMOUS] += sum(not post.source_id for post in batch)
            progress(*reading.progress())
            batch.clear()  # or two would be held at once
            reading.from_rows.clear()
        if finished:
            finished.result()
    if not tally.read:
        raise CalmwireError(tally.problem or f"There are no files in {paths[0]}. Give a file of posts.")
    return tally


class _Reading:
    def __init__(self, paths: Sequence[Path], hints: Hints, on_skip: Callable[[str], None] | None) -> None:
        self._hints, self._on_skip, self._columns = hints, on_skip, Columns(hints.columns)
        self._files = [(file, file == path) for path in paths for file in files_under(path)]
        self._total, self._done = sum(_size(file) for file, _ in self._files), 0
        self._source: Source | None = None
        self.tally = Tally()
        self.from_rows: list[Post] = []  # those whose ids no platform vouches for

    def progress(self) -> tuple[int, int]:
        return min(self._done + (self._source.position if self._source else 0), self._total), self._total

    def posts(self) -> Iterator[Post]:
        for path, named in self._files:
            self._source = Source(path, named=named)
            for part, failure in self._source.parts():
                file = FileTally(part.name)
                try:
                    if failure:
                        raise failure
                    yield from self._posts_in(part, file)
                except Unreadable as error:
                    file.failure, failure = part.damage[0].reason if part.damage else str(error), error
                of_something_else = isinstance(failure, NoPosts) or 2 * file.textless > file.skipped
                self.tally.add(file, named=part.named, of_something_else=of_something_else and not part.damage)
            self._done += _size(path)

    def _posts_in(self, part: Part, file: FileTally) -> Iterator[Post]:
        def survey() -> Iterator[Row]:
            for _, entry in reader.entries(part, self._columns, self._hints.encoding):
                if isinstance(entry, dict):
                    yield entry
                elif isinstance(entry, _WHOLE):
                    # All that matters of a whole post is its id, and that it has a time.
                    yield from ({"at": "", "id": post.id} for post in (entry if isinstance(entry, Run) else [entry]))

        converter = Converter(self._hints, survey, self.tally.caveats)
        place: Place = 0
        bad_run, entry = 0, None
        for place, entry in reader.entries(part, self._columns, self._hints.encoding):
            if isinstance(entry, dict):
                try:
                    self.from_rows.append(entry := converter.post(entry))
                except ValueError as error:
                    entry = Skip(str(error))
            if isinstance(entry, _WHOLE):
                found = entry if isinstance(entry, Run) else (entry,)
                file.read, bad_run = file.read + len(found), 0
                yield from found
            elif isinstance(entry, Remark):
                self.tally.remarks[entry.words] = None
            elif isinstance(entry, Skip):
                self._skip(file, place, entry)
                if (bad_run := bad_run + 1) == MAX_BAD_RUN:
                    raise Unreadable(f"reading stopped at {where(place)}, after {MAX_BAD_RUN:,} bad rows in a row")
        if part.damage and not entry == part.damage[0] == CUT_OFF:
            self._skip(file, place + 1 if isinstance(place, int) else place, part.damage[0])

    def _skip(self, file: FileTally, place: Place, skip: Skip) -> None:
        file.skip(place, skip)
        if self._on_skip:
            self._on_skip(f"{file.name}, {where(place)}: {skip.reason}")


def _size(path: Path) -> int:
    return 0 if path == STDIN else path.stat().st_size

"""Stores archives, and accounts for every row of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sqlite_utils import Database

from bot.archives import jsonl
from store import events, posts
from store.errors import CalmwireError


@dataclass
class Tally:
    read: int = 0
    added: int = 0
    anonymous: int = 0  # posts that name no author
    problem: str = ""  # what could not be read, as a message


def event_name(path: Path) -> str:
    name = Path(path.name.removesuffix(".gz")).stem
    return name.encode(errors="replace").decode()


def check(paths: Sequence[Path]) -> None:
    """Refuse what is plainly wrong, before anything is stored."""
    for path in paths:
        if not path.exists():
            raise CalmwireError(f"There is no file {path}. Check the name and the folder.")
        if path.is_dir():
            raise CalmwireError(f"{path} is a folder. Name the files in it, as in {path / '*.jsonl'}.")
        if path.is_file() and not path.stat().st_size:
            raise CalmwireError(f"{path} is empty. Give a file with a tweet on each line.")


def load(db: Database, name: str, paths: Sequence[Path], progress: Callable[[int, int], None]) -> Tally:
    """Keeps every good row. `progress` gets the bytes read and their total."""
    tally, done, total = Tally(), 0, sum(path.stat().st_size for path in paths)
    problems = []
    for path in paths:
        before, skips = tally.read, jsonl.Skips()
        with path.open("rb") as file:
            rows = jsonl.read(file, skips)
            while batch := list(islice(rows, posts.BATCH)):
                tally.read += len(batch)
                tally.anonymous += sum(not post.source_id for post in batch)
                tally.added += posts.add(db, events.use(db, name).id, batch)
                if not file.closed and file.seekable():
                    progress(done + file.tell(), total)
        done += path.stat().st_size
        if skips.count or tally.read == before:
            problems.append(_describe(path, skips, tally.read - before))
    tally.problem = " ".join(problems)
    if not tally.read:
        raise CalmwireError(tally.problem)
    return tally


def _describe(path: Path, skips: jsonl.Skips, good: int) -> str:
    where = "; ".join(f"line {line}: {reason}" for line, reason in skips.first)
    if not good:
        why = f" (line {skips.first[0][0]}: {skips.first[0][1]})" if skips.count else ""
        return (
            f"{path} holds no posts{why}. Give X's v1.1 or v2 JSON Lines: UTF-8, with a tweet or a page on each line."
        )
    more = f"; and {skips.count - len(skips.first):,} more" if skips.count > len(skips.first) else ""
    return (
        f"Part of {path} could not be read ({where}{more}). The good posts ({good:,}) are kept."
        " Mend the file or fetch it again, then repeat the command."
    )

"""Finds the files in folders, zips and tars, and on standard input."""

import os
import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from bot.archives.entries import CUT_OFF, NoPosts, Unreadable
from bot.archives.parts import ALLOWANCE, DAMAGE, MAX_RATIO, TOO_BIG, Part, compression_of

STDIN = Path("-")
MAX_LAYERS = 5  # of compression and packing; a zip of .tar.gz files has 3
ZIP = b"PK\x03\x04"
_ACCOUNT = "account.js"
# Of an account's archive only the tweets are read: its other scripts hold likes and private messages.
_OF_POSTS = re.compile(
    r"tweets?(?:-part\d+)?\.js|.*\.(?:json|jsonl|ndjson|csv|tsv|tab|txt|xlsx|gz|tgz|bz2|xz|zip|tar|\d+)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__MACOSX/)")
Found = tuple[Part, Unreadable | None]  # a part, and why it cannot be read if that is known already


def files_under(path: Path) -> list[Path]:
    """In a fixed order, since the first copy of a post is the one that is kept."""
    if path == STDIN or not path.is_dir():
        return [path]

    def refuse(error: OSError) -> None:
        raise error

    found = (Path(folder, name) for folder, _, names in os.walk(path, onerror=refuse) for name in names)
    return sorted(file for file in found if file.is_file() and not _HIDDEN.search(file.relative_to(path).as_posix()))


class Source:
    """A file on the disk or a pipe, and how far it has been read."""

    def __init__(self, path: Path, *, named: bool) -> None:
        self._path, self._named = path, named
        self._handles: list[IO[bytes]] = []

    @property
    def position(self) -> int:
        return next((file.tell() for file in self._handles if not file.closed), 0)

    def parts(self) -> Iterator[Found]:
        """Each can be read until the next is asked for."""
        path = self._path
        if path != STDIN and path.is_file():
            beside = path.with_name(_ACCOUNT)
            account = Part.at(beside, _ACCOUNT) if beside.is_file() else None
            part = Part(str(path), self._open, self._named, account)
            yield from _within(part, 0) if self._named else _member(path.name, part, 0)
            return
        with ExitStack() as stack:
            pipe = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            self._path = stack.enter_context(_copy(pipe))
            yield from _within(Part("Standard input" if path == STDIN else str(path), self._open), 0)

    def _open(self) -> IO[bytes]:
        self._handles = [file for file in self._handles if not file.closed] + [self._path.open("rb")]
        return self._handles[-1]


@contextmanager
def open_zip(part: Part) -> Iterator[tuple[zipfile.ZipFile, IO[bytes]]]:
    """Python never unpacks more than a zip declares, so its size can be checked beforehand."""
    with ExitStack() as stack:
        file = stack.enter_context(part.open())
        if not file.seekable():
            file = stack.enter_context(stack.enter_context(_copy(file)).open("rb"))
        try:
            packed = stack.enter_context(zipfile.ZipFile(file))
        except (*DAMAGE, ValueError, NotImplementedError):
            raise Unreadable("it is damaged or cut off") from None
        if sum(member.file_size for member in packed.infolist()) > ALLOWANCE + MAX_RATIO * file.seek(0, os.SEEK_END):
            raise Unreadable(TOO_BIG)
        yield packed, file


def _within(part: Part, layers: int) -> Iterator[Found]:
    try:
        if layers > MAX_LAYERS:
            raise Unreadable(f"it is packed more than {MAX_LAYERS} layers deep")
        start = part.start(512)
        if unpack := compression_of(start):
            yield from _within(part.through(unpack), layers + 1)
        elif start.startswith(ZIP):
            yield from _in_zip(part, layers)
        elif start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]:
            yield from _in_tar(part, layers)
        else:
            yield part, None
    except Unreadable as error:
        yield part, error
    except (*DAMAGE, RuntimeError) as error:  # a locked zip, or one packed by a method that Python lacks
        why = "it is locked with a password" if "encrypted" in str(error) else getattr(error, "strerror", "") or error
        yield part, Unreadable(str(why))


def _in_zip(part: Part, layers: int) -> Iterator[Found]:
    with open_zip(part) as (packed, _):
        members = {member.filename: member for member in packed.infolist() if not member.is_dir()}
        if "xl/workbook.xml" in members:
            yield part, None
            return
        if "mimetype" in members:
            raise Unreadable("it is an OpenDocument file. Save it as xlsx or CSV")
        for member in sorted(packed.infolist(), key=lambda member: member.filename):
            beside = members.get(str(PurePosixPath(member.filename).parent / _ACCOUNT))
            account = Part(_ACCOUNT, partial(packed.open, beside)) if beside else None
            if not member.is_dir():
                inner = Part(f"{part.name}/{member.filename}", partial(packed.open, member), False, account)
                yield from _member(member.filename, inner.through(None), layers + 1)


def _in_tar(part: Part, layers: int) -> Iterator[Found]:
    try:
        with part.open() as file, tarfile.open(fileobj=file, mode="r|") as packed:
            for member in packed:
                if member.isfile() and not member.issparse() and (content := packed.extractfile(member)):
                    with _copy(content) as copy:
                        inner = Part.at(copy, f"{part.name}/{member.name}", named=False)
                        yield from _member(member.name, inner, layers + 1)
    except tarfile.TarError:
        part.damage.append(CUT_OFF)
    if part.damage:
        raise Unreadable(part.damage[0].reason)


def _member(name: str, part: Part, layers: int) -> Iterator[Found]:
    if _HIDDEN.search(name):
        return
    if _OF_POSTS.fullmatch(PurePosixPath(name).name):
        yield from _within(part, layers)
    else:
        yield part, NoPosts("it is not a kind of file that holds posts")


@contextmanager
def _copy(stream: IO[bytes]) -> Iterator[Path]:
    """A stream can be read only once, and forwards."""
    with TemporaryDirectory(prefix="calmwire-") as folder:
        with (copy := Path(folder, "copy")).open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy

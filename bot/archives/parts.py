"""One file's content, which can be read more than once, wherever it is and however it is compressed."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from bot.archives.entries import CUT_OFF, Skip, Unreadable
from bot.files import MixedEncodings, encoding_of

# Real archives shrink 3 to 50 times. The allowance spares small files, whose ratio says little.
MAX_RATIO, ALLOWANCE = 500, 4_000_000
TOO_BIG = f"it unpacks to over {MAX_RATIO} times its size, which no real archive does"
DAMAGE = (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
# Bytes that do not decode become a character that no text has, so that only their row is lost.
UNDECODED = "\udcff"
codecs.register_error("calmwire.mark", lambda error: (UNDECODED, getattr(error, "end", 0)))


@dataclass(frozen=True)
class Part:
    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    named: bool = True  # by the user, as against found in a folder or a zip
    account: "Part | None" = None  # the file that says who wrote the posts of an account's own archive
    damage: list[Skip] = field(default_factory=list)  # why the content ended early, once it has

    @classmethod
    def at(cls, path: Path, name: str, *, named: bool = True) -> "Part":
        return cls(name, lambda: path.open("rb"), named)

    def start(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    @cached_property
    def encoding(self) -> str:
        try:
            with self.open() as file:
                return encoding_of(file)
        except MixedEncodings:
            with self.text("utf-8") as text:
                stray = next((n for n, line in enumerate(text, 1) if UNDECODED in line), 1)
            raise Unreadable(
                f"line {stray} is not UTF-8, though other text is. Give --encoding utf-8 to read all but such rows"
            ) from None

    @contextmanager
    def text(self, encoding: str, newline: str | None = None) -> Iterator[IO[str]]:
        with self.open() as file, io.TextIOWrapper(file, encoding, "calmwire.mark", newline) as text:
            # Each read lets go of the interpreter for an instant, and many small ones starve the thread that commits.
            text._CHUNK_SIZE = 1 << 19  # type: ignore[attr-defined]
            yield text

    def through(self, unpack: Callable[[IO[bytes]], Any] | None) -> "Part":
        """The same part with a compression taken off, or with None merely guarded against damage."""

        @contextmanager
        def opened() -> Iterator[IO[bytes]]:
            with self.open() as packed:
                yield io.BufferedReader(_Unpacked(packed, unpack, self.damage), 1 << 16)

        return replace(self, open=opened)


def compression_of(start: bytes) -> Callable[[IO[bytes]], Any] | None:
    return next((unpack for magic, unpack in _COMPRESSIONS.items() if start.startswith(magic)), None)


class _Unpacked(io.RawIOBase):
    """Ends at the first damage and says why, so that everything before it is kept."""

    def __init__(self, packed: IO[bytes], unpack: Callable[[IO[bytes]], Any] | None, damage: list[Skip]) -> None:
        self._packed, self._damage = packed, damage
        self._content: Any = unpack(packed) if unpack else packed
        self._size, self._ended = 0, False

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def readinto(self, buffer: Any) -> int:
        if self._ended:
            return 0
        if self._size > ALLOWANCE + MAX_RATIO * self._packed.tell():
            return self._end(Skip(TOO_BIG))
        try:
            data = self._content.read1(len(buffer))
        except EOFError:
            return self._end(CUT_OFF)
        except DAMAGE:
            return self._end(Skip("the compressed data is damaged from here on"))
        buffer[: len(data)] = data
        self._size += len(data)
        return len(data)

    def _end(self, why: Skip) -> int:
        self._ended = True
        self._damage.append(why)
        return 0

"""Files that a person typed or saved."""

import io
import re
from pathlib import Path
from typing import IO

from store.errors import CalmwireError

SAMPLE = 200_000  # bytes that an encoding is told from
# What editors and spreadsheets save. Each rarer candidate would be one more way to misread a short file.
_SAVED_AS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 mac-roman"
    " cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp874 cp932 cp949 gb18030 big5"
).split()
_OPENING = 4000  # plain bytes that show the language. Many more would drown a few telling lines.
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


class MixedEncodings(UnicodeError):
    """Part of a file is UTF-8 and part is not, so that no encoding reads it all."""


def encoding_of(file: IO[bytes]) -> str:
    """Plain ASCII, and what is no text at all, are left to UTF-8. Raises MixedEncodings."""
    import chardet

    sample = _telling_lines(file)
    found = chardet.detect(sample, max_bytes=SAMPLE, include_encodings=_SAVED_AS, compat_names=False)["encoding"]
    if not found or found == "ascii":
        return "utf-8"
    # One stray byte rules UTF-8 out for the detector, whose next best would garble every other accent.
    runs = [] if found.startswith("utf") else _BEYOND_ASCII.findall(sample)
    if 5 * sum("\ufffd" not in run.decode(errors="replace") for run in runs) > len(runs):
        raise MixedEncodings
    return found


def _telling_lines(file: IO[bytes]) -> bytes:
    """The opening, and the lines that are more than ASCII, however late they come."""
    sample = file.read(_OPENING)
    if b"\0" in sample[:100]:
        return sample  # lines of UTF-16 cannot be cut as bytes
    sample += file.readline(SAMPLE)
    while len(sample) < SAMPLE and (chunk := file.read(SAMPLE) + file.readline(SAMPLE)):
        if not chunk.isascii():
            sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
    return sample


def read_text(path: Path) -> str:
    """The file's text, or "" if there is none."""
    try:
        data = path.read_bytes()
        return io.TextIOWrapper(io.BytesIO(data), encoding_of(io.BytesIO(data))).read()
    except FileNotFoundError:
        return ""
    except MixedEncodings:
        lines = enumerate(data.splitlines(), 1)
        stray = next((n for n, line in lines if "\ufffd" in line.decode(errors="replace")), 1)
        raise CalmwireError(f"In {path}, line {stray} is not UTF-8, though other text is. Type it again.") from None
    except UnicodeError:
        raise CalmwireError(f"{path} is not UTF-8, nor any other usual text. Save it again as UTF-8.") from None

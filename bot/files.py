"""Files that a person typed or saved."""

import io
from pathlib import Path

from store.errors import CalmwireError

SAMPLE = 200_000  # bytes that an encoding is told from
# What editors and spreadsheets save. Each rarer candidate would be one more way to misread a short file.
_SAVED_AS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 mac-roman"
    " cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp874 cp932 cp949 gb18030 big5"
).split()


def encoding_of(start: bytes) -> str:
    """Plain ASCII, and what is no text at all, are left to UTF-8."""
    import chardet

    found = chardet.detect(start, max_bytes=SAMPLE, include_encodings=_SAVED_AS, compat_names=False)["encoding"]
    return found if found and found != "ascii" else "utf-8"


def read_text(path: Path) -> str:
    """The file's text, or "" if there is none."""
    try:
        data = path.read_bytes()
        return io.TextIOWrapper(io.BytesIO(data), encoding_of(data)).read()
    except FileNotFoundError:
        return ""
    except UnicodeError:
        raise CalmwireError(f"{path} is not UTF-8, nor any other usual text. Save it again as UTF-8.") from None

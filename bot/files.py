"""Small files that a person typed."""

from pathlib import Path

from store.errors import CalmwireError


def read_text(path: Path) -> str:
    """The file's text, or "" if there is none."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeError:
        raise CalmwireError(f"{path} is not UTF-8. Save it again with that encoding.") from None

"""What the readers find in a file."""

from typing import NamedTuple

from store.posts import Post

MAX_LINE = 32_000_000  # characters in a line or a JSON value; a fully expanded page of 500 tweets has about 3 million


class Skip(NamedTuple):
    """A row that could not be read."""

    reason: str


class Remark(NamedTuple):
    """How the file was understood, so that the user can see a mistake."""

    words: str


class Run(list[Post]):
    """The posts of many lines of X's JSON, handed on together for speed."""


class Unreadable(Exception):
    """Why a whole file, or the rest of one, cannot be read."""


class NoPosts(Unreadable):
    """A file of something else, which is no fault among the files of a folder."""


Row = dict[str, str]  # a post's filled cells, by the field names of names.py
Entry = Post | Run | Row | Skip | Remark
Place = int | str  # a line, or in a workbook a sheet and row

CUT_OFF = Skip("the file is cut off")
NO_TEXT = Skip("it has no text")
TOO_LONG = Skip(f"it is over {MAX_LINE:,} characters long")
MISENCODED = Skip("it is not in the file's encoding, which --encoding can name, as in --encoding cp1252")

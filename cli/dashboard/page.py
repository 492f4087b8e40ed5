"""A page is a list with a detail beside it. It reads on a worker's thread, and never touches a widget."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text

from bot.settings import Settings
from bot.times import DAY, HOUR, MINUTE
from store.database import Database
from store.events import Event

T = TypeVar("T")


class Scene(NamedTuple):
    db: Database
    event: Event
    settings: Settings
    now: int  # by our clock, and not the event's
    wide: bool


@dataclass(frozen=True)
class Row(Generic[T]):
    id: str
    line: Text
    value: T
    gone: bool = False


class Action(NamedTuple):
    """A change to the database. `do` says what it did."""

    do: Callable[[Scene], str]
    question: str = ""  # asked first, over `showing`
    showing: RenderableType = ""


class Edit(NamedTuple):
    text: str
    preview: Callable[[str], RenderableType]
    save: Callable[[Scene, str], str]


class Page(Generic[T]):
    title = ""
    keys: ClassVar[dict[str, str]] = {}  # those that `act` takes, and their labels
    is_queue = False  # it is worked through from the top, so no row may come in above the cursor
    reading = False  # the detail matters more than the list

    def __init__(self) -> None:
        self.search = ""
        self.shown: list[Row[T]] | None = None
        self.chosen: str | None = None
        self.scrolled = 0.0
        self.steady = True  # the row under the cursor keeps its line
        self.drawn: dict[str, T] = {}  # the rows that have been on the screen

    def caption(self) -> str:
        return f'{self.title} with "{self.search}"' if self.search else self.title

    def headings(self, wide: bool) -> str:
        return ""

    def rows(self, scene: Scene, chosen: str | None) -> Iterator[list[Row[T]]]:
        """The list, and perhaps a fuller one after it. The `chosen` row is in it for as long as it exists."""
        raise NotImplementedError

    def heir(self, gone: str) -> str | None:
        """The row that has taken the place of one that is gone."""
        return None

    def empty(self, scene: Scene) -> str:
        """What to do next."""
        raise NotImplementedError

    def preview(self, row: Row[T]) -> RenderableType:
        """Shown at once, while the detail is read."""
        return row.line

    def detail(self, scene: Scene, row: Row[T]) -> RenderableType:
        raise NotImplementedError

    def open(self, row: Row[T]) -> "Page[Any] | None":
        return None

    def act(self, key: str, row: Row[T] | None) -> Action | Edit | None:
        """One of the page's `keys` was pressed, over that row."""
        raise NotImplementedError

    def reset(self) -> bool:
        """Drop the search and any filter, and say whether there was one."""
        was_set, self.search = bool(self.search), ""
        return was_set

    def matches(self, words: str) -> bool:
        return all(word in words.casefold() for word in self.search.casefold().split())


def age(seconds: int) -> str:
    unit, letter = (DAY, "d") if seconds >= DAY else (HOUR, "h") if seconds >= HOUR else (MINUTE, "m")
    return f"{max(seconds, 0) // unit}{letter}"

"""What the user says about an archive, where it cannot speak for itself."""

from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from enum import StrEnum

DateOrder = StrEnum("DateOrder", ["dmy", "mdy", "ymd"])


@dataclass(frozen=True)
class Hints:
    columns: dict[str, str] = field(default_factory=dict)  # a post's field, and the column that holds it
    encoding: str | None = None
    dates: DateOrder | None = None
    zone: tzinfo = UTC  # of the times that give none

"""The account of an import: what was read, what was not, and what the posts cannot tell."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from itertools import groupby

from bot.archives.entries import NO_TEXT, Place, Skip
from bot.text.plain import counted

LISTED = 10  # rows of a file, and files, that a message names


class Caveat(Enum):
    ANONYMOUS = (
        "No author is named in {n:,} of them, so those count as one source: their independent sources, and so their"
        " credibility and their sources' reliability, cannot be estimated. --column source=NAME names the authors."
    )
    UNTIMED = (
        "No time is given for {n:,} of them, so only `replay --once` analyses those, and it cannot tell what came"
        " first. --column at=NAME names the times."
    )
    DAY_ONLY = "Only the day is given for {n:,} of them, so those are placed at its start."
    UNZONED = "No time zone is given for {n:,} of them, so those were read as {zone}. --timezone names another."
    ROUNDED = (
        "The ids of {n:,} of them were rounded, as a spreadsheet does, so each has a made id instead. Replies and"
        " labels cannot find those posts, and a copy with whole ids would be stored beside them."
    )
    CLASHED = "{n:,} of them had the id of a different post, so each has a made id instead."


@dataclass
class FileTally:
    name: str
    read: int = 0
    skipped: int = 0
    textless: int = 0
    first: list[tuple[Place, str]] = field(default_factory=list)
    failure: str = ""  # why the file, or the rest of it, was not read

    def skip(self, place: Place, skip: Skip) -> None:
        self.skipped += 1
        self.textless += skip == NO_TEXT
        if len(self.first) < LISTED:
            self.first.append((place, skip.reason))

    @property
    def problem(self) -> str:
        causes = [
            f"{', '.join(where(place) for place, _ in rows)}: {reason}"
            for reason, rows in groupby(self.first, key=lambda row: row[1])
        ]
        if more := self.skipped - len(self.first):
            causes.append(f"and {more:,} more, which --list-skipped shows")
        why = "; ".join([*causes, self.failure] if self.failure else causes)
        if self.read:
            return (
                f"Part of {self.name} could not be read ({why}). The good posts ({self.read:,}) are kept."
                " Put that right, then repeat the command."
            )
        if self.skipped and self.textless == self.skipped:
            why = (
                "it has no text. If it has only ids, fetch the posts first, with a tool such as `twarc2 hydrate`."
                " If the text is under an unusual name, give it with --column text=NAME"
            )
        return f"{self.name} holds no posts that can be read: {why or 'it has no rows'}."


@dataclass
class Tally:
    read: int = 0
    added: int = 0
    skipped: int = 0
    caveats: Counter[Caveat] = field(default_factory=Counter)
    remarks: dict[str, None] = field(default_factory=dict)  # each once, in order
    failed: list[FileTally] = field(default_factory=list)
    passed_over: list[FileTally] = field(default_factory=list)  # files in a folder that are of something else

    def add(self, file: FileTally, *, named: bool, of_something_else: bool) -> None:
        if of_something_else and not (named or file.read):
            self.passed_over.append(file)
        elif file.skipped or file.failure or (named and not file.read):
            self.skipped += file.skipped
            self.failed.append(file)

    def summary(self, event: str) -> str:
        return (
            f"Read {counted(self.read, 'post')} into {event}: {self.added:,} new,"
            f" {counted(self.read - self.added, 'duplicate')}, {counted(self.skipped, 'row')} skipped."
        )

    def _passed_over(self) -> list[str]:
        # A folder tree repeats the same few names.
        names = list(dict.fromkeys(file.name.replace("\\", "/").rpartition("/")[2] for file in self.passed_over))
        listed = ", ".join(names[:LISTED]) + " and others" * (len(names) > LISTED)
        passed = f"Passed over {counted(len(self.passed_over), 'file')} with no posts: {listed}. Name one to see why."
        return [passed] if names else []

    def warnings(self, zone: object) -> list[str]:
        """What the user should check, though it is no fault."""
        caveats = [caveat.value.format(n=n, zone=zone) for caveat in Caveat if (n := self.caveats[caveat])]
        return [*list(self.remarks)[:LISTED], *self._passed_over(), *caveats]

    @property
    def problem(self) -> str:
        """What could not be read, as a message."""
        files = self.failed or ([] if self.read else self.passed_over)
        more = [f"There are faults in {counted(len(files) - LISTED, 'more file')}."] * (len(files) > LISTED)
        return " ".join([file.problem for file in files[:LISTED]] + more)


def where(place: Place) -> str:
    return f"line {place}" if isinstance(place, int) else place

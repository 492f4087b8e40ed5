"""Why a call to a platform failed."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from requests import Response

LONGEST_WAIT_S = 15 * 60  # rate windows are at most this long, so a later reset means that a clock is wrong


class Trouble(StrEnum):
    LATER = auto()  # the call was not carried out, and may be made again
    UNKNOWN = auto()  # it may have been carried out
    BUDGET = auto()
    KEYS = auto()
    ACCOUNT = auto()  # like KEYS, only the operator can mend it
    INVALID = auto()  # this request will never be taken
    MISSING = auto()
    REFUSED = auto()  # the cause may lie with the request or with the account
    DUPLICATE = auto()


class CallError(Exception):
    def __init__(self, trouble: Trouble, message: str, wait: float = 0, response: "Response | None" = None) -> None:
        super().__init__(message)
        self.trouble, self.wait = trouble, wait
        self._body = "" if response is None else response.text

    def says(self, *phrases: str) -> bool:
        """Whether the server's answer has any of these."""
        return any(phrase in self._body for phrase in phrases)

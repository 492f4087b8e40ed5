"""One event on the screen: its pages, where the user is among them, and what was last read."""

from typing import Any

from rich.text import Text

from cli.dashboard.banner import Overview, Trend
from cli.dashboard.claims import ClaimsPage
from cli.dashboard.lists import ConcernsPage, HealthPage
from cli.dashboard.page import Page
from cli.dashboard.queues import CallsPage, ReviewPage

TABS = ("Claims", "Review", "Calls", "Concerns", "Health")


class Visit:
    """A job reports to the visit that began it, so a slow read never shows under another event."""

    def __init__(self, event: str) -> None:
        self.event, self.claims = event, ClaimsPage()
        self.tabs: list[Page[Any]] = [self.claims, ReviewPage(), CallsPage(), ConcernsPage(), HealthPage()]
        self.trail: list[Page[Any]] = [self.claims]
        self.overview: Overview | None = None
        self.trend = Trend()
        self.said = Text()  # how the latest action went

    @property
    def page(self) -> Page[Any]:
        return self.trail[-1]

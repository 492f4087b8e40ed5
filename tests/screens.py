"""Presses keys in the real dashboard, and reads its screen."""

import asyncio
import time
from pathlib import Path

from fake_server import CLOCK

from cli.dashboard import app, jobs


class Screen:
    def __init__(self, dashboard, pilot):
        self.app, self.pilot = dashboard, pilot

    async def press(self, *keys):
        """With no keys, the timer fires instead. Returns the screen once all is read."""
        for key in keys or [None]:
            await self.pilot.press(key) if key else self.app.poll()
            await self.settle()
        return self.text

    async def click(self, words):
        y, line = next((y, line) for y, line in enumerate(self.text.splitlines()) if words in line)
        await self.pilot.click(offset=(line.index(words), y))
        await self.settle()
        return self.text

    async def settle(self):
        await self.pilot.pause()
        deadline = time.monotonic() + 30
        while self.app.jobs.busy:
            assert self.app.is_running and time.monotonic() < deadline, "it never settled"
            await asyncio.sleep(0.005)
        await self.pilot.pause()

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    @property
    def cursor(self):
        """The number and the text of the line that is in reverse."""
        in_reverse = (
            (y, part.text) for y, strip in enumerate(self.strips) for part in strip if part.style and part.style.reverse
        )
        [found] = [(y, text) for y, text in in_reverse if len(text) > 50]
        return found

    @property
    def ids(self):
        return [row.id for row in self.app.page.shown]


def watch(scenario, name="flood", size=(80, 24)):
    async def run():
        dashboard = app.Dashboard(Path("calmwire.db"), name, CLOCK.now)
        async with dashboard.run_test(size=size) as pilot:
            screen = Screen(dashboard, pilot)
            await screen.settle()
            await scenario(screen)

    before = app.REFRESH_S, jobs.REST
    app.REFRESH_S, jobs.REST = 3600, 0  # the tests say when to read
    try:
        asyncio.run(run())
    finally:
        app.REFRESH_S, jobs.REST = before

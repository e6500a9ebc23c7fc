from contextlib import asynccontextmanager

import pytest
from textual import events

from tui.app.hashmark import Hashmark
from tui.app.routes import first_page
from tui.app.widgets.canvas import Canvas
from tui.reports.data import character_json


class GM:
    """Someone at the keyboard, who counts their keystrokes."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.keystrokes = 0
        self._clock = 0.0

    async def press(self, *keys, gap=1.0):
        """`gap` is the time between keys as the app sees it; nothing really waits."""
        for key in keys:
            key = "space" if key == " " else key
            character = " " if key == "space" else key if len(key) == 1 else None
            event = events.Key(key, character)
            self._clock += gap
            event.time = self._clock
            self.app.post_message(event)
        self.keystrokes += len(keys)
        await self.pilot.pause()

    async def type(self, *lines, gap=1.0):
        await self.press(*(key for line in lines for key in (*line, "enter")), gap=gap)

    async def read(self, line):
        """Type a line, look at its preview, and only then press Enter."""
        await self.press(*line)
        await self.pilot.pause()
        await self.press("enter")

    async def pick(self, text):
        """Move the cursor to the line that holds `text`, and choose it."""
        pane = self.app.page.active
        place = next(n for n, i in enumerate(pane.items) if text in "".join(t for t, _ in i.line))
        for _ in range(len(pane.items)):
            if pane.chosen is pane.items[place]:
                await self.press("enter")
                return
            below = pane.chosen is None or pane.items.index(pane.chosen) < place
            await self.press("down" if below else "up")
            place = next(
                n for n, i in enumerate(pane.items) if text in "".join(t for t, _ in i.line)
            )
        raise AssertionError(f"The cursor cannot reach {text}")

    def sees(self, name=None):
        shown = (c for c in self.app.screen.query(Canvas) if c.display and name in (None, c.id))
        return "\n".join(canvas.text for canvas in shown)

    @property
    def line(self):
        return self.app.page.line.value

    def who(self, who):
        return character_json(self.app.campaign.state, who)

    @property
    def log(self):
        night = self.app.campaign.history.latest
        return [entry.line for entry in night.entries if entry.number] if night else []


@pytest.fixture
def seated():
    """`async with seated(campaign) as gm:` runs the app at 80x24."""

    @asynccontextmanager
    async def sit(campaign, mode="table", size=(80, 24), folder=None, looks=None):
        app = Hashmark(lambda: first_page(folder, campaign, mode, None), campaign, looks)
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            yield GM(pilot)

    return sit


@pytest.fixture
def loaded():
    """Make a campaign's dice show these faces, over and over."""

    def load(campaign, *faces):
        queue = list(faces)

        def roll(sides):
            if sides != 6:
                return 1
            queue.append(queue.pop(0))
            return queue[-1]

        campaign.roller = roll
        return campaign

    return load

"""The app paints before a long log has been replayed, and keeps what is typed meanwhile."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from saves import Campaign
from tests.saves.running import play, session_file
from tests.tui.app.conftest import GM
from tui.app.hashmark import Hashmark
from tui.app.pages.catching_up import CatchingUpPage


@pytest.fixture
def played(table):
    campaign = table()
    play(campaign, "start", "hp rook -3", "end", "start")
    return campaign


@asynccontextmanager
async def catching_up(campaign, monkeypatch):
    """The replay stands at its second session until `finish` is awaited."""
    go_on, real = threading.Event(), Campaign.open

    def held(folder, progress):
        progress(1, 2)
        go_on.wait()
        return real(folder)

    async def until(condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.01)

    async def finish():
        go_on.set()
        await until(lambda: app.campaign or app.return_code is not None)

    monkeypatch.setattr(Campaign, "open", held)
    app = Hashmark(lambda: CatchingUpPage(campaign.folder), None)
    async with app.run_test(size=(80, 24)) as pilot:
        gm = GM(pilot)
        await until(lambda: "session 2 of 2" in gm.sees())
        yield gm, finish


async def test_lines_typed_ahead_run_in_order_and_half_a_line_stays(played, monkeypatch):
    async with catching_up(played, monkeypatch) as (gm, finish):
        await gm.type("hp rook -2", "note oops")
        await gm.press("ctrl+c")
        await gm.type("rook stealth =9")
        await gm.press(*"note ha")
        assert "catching up" in gm.sees("top")
        assert "> hp rook -2" in gm.sees()
        assert "Rook" not in gm.sees()
        await gm.press("ctrl+q")
        assert "2 lines not yet run" in gm.sees("hint")
        await finish()
        await gm.type("lf")
        assert gm.log == ["start", "hp rook -2", "rook stealth =9", "note half"]
        assert gm.app.campaign.state.characters["rook"].lost == {"HP": 5}


async def test_a_bad_file_is_told_with_the_lines_that_were_not_run(played, monkeypatch):
    session_file(played).write_text("[[event", encoding="utf-8")
    async with catching_up(played, monkeypatch) as (gm, finish):
        page = gm.app.page
        await gm.type("rook stealth =9")
        await finish()
    assert str(page.failure).startswith("sessions/0001.toml: is not valid TOML")
    assert str(page.failure).endswith("These were not run:\nrook stealth =9")

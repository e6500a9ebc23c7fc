"""`recap` and `find` in the app."""

import pytest

from tests.rules.playing import run


@pytest.fixture
def played(table):
    campaign = table()
    run(campaign, "start Docks", "note the red door", "gmnote hush", "rook stealth =10")
    run(campaign, "note a red herring", "undo", "end", "start Abbey", "zoe per =3")
    run(campaign, "note the door is red")
    return campaign


async def searched(gm):
    while gm.app.page.busy:
        await gm.pilot.pause(0.01)
    await gm.pilot.pause()
    return [str(hit.ref) for hit in gm.app.page.hits]


async def test_a_recap_is_the_story_until_every_entry_is_asked_for(played, seated):
    async with seated(played) as gm:
        await gm.type("recap")
        assert "critical success" in gm.sees("list")
        await gm.press("left")
        assert "(secret) hush" in gm.sees("list")
        assert "Stealth" not in gm.sees("list") and "herring" not in gm.sees("list")
        await gm.press("tab")
        assert "Stealth" in gm.sees("list") and "[undone by 6]" in gm.sees("list")
        await gm.press("p")
        assert "Stealth" in gm.sees("list")
        assert "hush" not in gm.sees() and "herring" not in gm.sees()
        await gm.press("p", "tab", "down", "enter")
        assert "REPLAY" in gm.sees("top") and "1.3 of 7" in gm.sees("top")


async def test_a_recap_of_no_session_says_so(played, seated):
    async with seated(played) as gm:
        await gm.type("recap 9")
        assert "They run from 1 to 2" in gm.sees("hint")


async def test_a_hit_in_any_session_opens_the_replay_there(played, seated):
    async with seated(played) as gm:
        await gm.type("find door RED")
        assert await searched(gm) == ["2.3", "1.2"]
        await gm.press("down", "enter")
        assert "1.2 of 7" in gm.sees("top")
        await gm.press("escape", "ctrl+u", *'"red door"')
        assert await searched(gm) == ["1.2"]
        await gm.press("ctrl+u", *"zoe marsh critical")
        assert await searched(gm) == ["2.2"]
        await gm.press("ctrl+u", *"a red herring")
        assert "1.5" in await searched(gm) and "undone:" in gm.sees("list")
        await gm.press(*"qq")
        assert await searched(gm) == [] and "No entry has that." in gm.sees("list")


async def test_a_search_rests_when_it_is_well_ahead_of_the_cursor(table, seated):
    campaign = table()
    run(campaign, *(f"note bell {n}" for n in range(90)))
    async with seated(campaign, size=(80, 16)) as gm:
        await gm.type("find bell")
        assert 16 < len(await searched(gm)) < 90 and "go down for more" in gm.sees("top")
        for _ in range(3):
            await gm.press("pagedown", "pagedown", "pagedown", "pagedown")
            found = await searched(gm)
        assert found == [f"1.{n}" for n in range(90, 0, -1)]

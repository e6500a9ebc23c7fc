import pytest

from saves.campaign import Campaign

NIGHTS = (
    "start Docks", "rook stealth =15", "hp rook -3", "note the red door", "zoe per =4", "undo 2",
    "end", "start Abbey", "hp rook -2", "note another red door",
)  # fmt: skip


@pytest.fixture
def played(table):
    campaign = table()
    for line in NIGHTS:
        campaign.do(line)
    return campaign


def at(gm):
    playback = gm.app.page.playback
    return str(playback.replay.ref(playback.frame))


async def test_stepping_shows_the_table_as_it_stood(played, seated):
    files = {path: path.read_bytes() for path in played.folder.glob("sessions/*")}
    async with seated(played) as gm:
        await gm.press(*"half a line", "f6")
        assert "Abbey" in gm.sees("list")
        await gm.press("down", "enter", "right")
        assert "REPLAY" in gm.sees("top")
        # The hash stands until the entry that undid it.
        assert "Stealth 1/3" in gm.sees("ledger")
        await gm.press("right")
        assert "*Rook Adair  9/12" in gm.sees("party")
        await gm.press("right", "right", "right")
        assert "Stealth" not in gm.sees("ledger")
        await gm.press("left")
        assert "Stealth 1/3" in gm.sees("ledger")
        await gm.press("end", "right", "right")
        assert (at(gm), " 7/12" in gm.sees("party")) == ("2.2", True)
        await gm.type("undo")
        await gm.press("escape")
        assert (gm.line, "saved" in gm.sees("top")) == ("half a line", True)
    assert files == {path: path.read_bytes() for path in played.folder.glob("sessions/*")}


async def test_going_to_searching_and_filtering(played, seated):
    async with seated(played) as gm:
        await gm.type("replay 1", "5")
        assert at(gm) == "1.5"
        await gm.press("home")
        await gm.type("/RED door")
        assert at(gm) == "1.4"
        await gm.press("n")
        assert at(gm) == "2.3"
        await gm.type("g1.1", "fzoe")
        await gm.press("right")
        assert at(gm) == "1.5"
        assert "red door" not in gm.sees("rolls")
        await gm.type("fnotes")
        await gm.press("left")
        assert at(gm) == "1.4"
        await gm.type("99")
        assert "no entry 99" in gm.sees("hint")


async def test_the_timeline_is_marked_and_can_be_dragged(played, seated):
    async with seated(played) as gm:
        await gm.type("replay 1")
        assert [mark for mark in gm.sees("timeline") if mark in "n!+"] == ["n", "!", "+"]
        await gm.pilot.mouse_down("#timeline", offset=(1, 0))
        await gm.pilot.hover("#timeline", offset=(78, 0))
        await gm.pilot.mouse_up("#timeline", offset=(78, 0))
        assert at(gm) == "1.7"


async def test_playing_runs_on_into_the_next_session_and_stops(played, seated):
    async with seated(played) as gm:
        await gm.type("replay 1.6")
        await gm.press(*"++++ ")
        for _ in range(400):
            if "paused" in gm.sees("top"):
                break
            await gm.pilot.pause(0.05)
        assert (at(gm), "x16" in gm.sees("top")) == ("2.3", True)


async def test_an_edited_sheet_does_not_change_a_past_session(played, seated):
    sheet = played.folder / "characters" / "rook.toml"
    sheet.write_text(sheet.read_text().replace("ST = 12", "ST = 14"))
    async with seated(Campaign.open(played.folder)) as gm:
        assert " 9/14" in gm.sees("party")
        await gm.type("replay 1.3")
        assert " 9/12" in gm.sees("party")


async def test_statistics(played, seated):
    played.do("zoe fast-talk =15")
    async with seated(played) as gm:
        await gm.press("f8")
        # The undone roll is not counted.
        assert "2 rolls, mean 9.50" in gm.sees("list")
        assert "Fast-Talk 1" in gm.sees("list")
        assert "Stealth" not in gm.sees("list")


async def test_the_players_view_keeps_secrets_in_every_pane(table, seated):
    campaign = table()
    secrets = ["rook tracking secret =15"] * 3 + ["gmnote the butler did it"]
    for line in (*secrets, "hit thug 5 cr", "grab thug rook nodef =9 =4", "zoe per =9"):
        campaign.do(line)
    async with seated(campaign, "watch", size=(160, 48)) as gm:
        seen = gm.sees()
        for pane in ("f2", "f3", "f4", "f5"):
            for row in range(3):
                await gm.press(pane, *["down"] * row, "enter")
                seen += gm.sees()
                await gm.press("escape", "escape")
        assert "Zoë PER 10" in seen
        for secret in ("Tracking", "butler", "9/13", "Wrestling 11", "Axe/Mace", "/17", "tied to"):
            assert secret not in seen
        Campaign.open(campaign.folder).do("end")
        gm.app.poll()
        await gm.pilot.pause()
        assert "Tracking +1" in gm.sees("ledger")

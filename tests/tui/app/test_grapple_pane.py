"""The grapple pane, which must be enough to run a grapple."""

import re

import pytest

from rules.grappling.options import offers
from rules.views.veil import veiled
from rules.views.view import View
from tests.rules.playing import npc, run, sheet
from tui.app.menu import Room
from tui.app.panes.grapple_rows import option_items, victim_line
from tui.app.scene import Scene
from tui.app.text import width_of


@pytest.fixture
def brawl(table, loaded):
    """The app's dice all show 4, so both PCs hit, and the ogre hits nothing and stops nothing."""
    bruno = sheet("Bruno", "[skills]\nWrestling = { level = 14 }", SST=12, LST=14, SPEED=7)
    dana = sheet("Dana", "[skills]\nJudo = { level = 12 }", SST=12, LST=10, SPEED=6)
    campaign = table("gurps4e", bruno=bruno, dana=dana, ogre=npc("Ogre", LST=11))
    return loaded(campaign, 4)


def text_of(line):
    return "".join(text for text, _ in line)


async def test_two_against_one_from_the_first_grab_to_a_pin(brawl, seated):
    async def move(label, *answers):
        if gm.app.page.active is not gm.app.page.grapple:
            await gm.press("f4")
        await gm.pick(label)
        await gm.type(*answers)

    run(brawl, "fight bruno dana ogre")
    async with seated(brawl) as gm:
        # Bruno's ST 14 with training thrusts 1d, and Wrestling at DX+4 adds 2.
        await move("grab Ogre", "6")
        assert "8 of 22 to pin" in gm.sees("grapple")
        await move("Next turn")
        assert "Dana's turn" in gm.sees("grapple")
        await move("grab Ogre", "4")
        await move("Next turn")
        await move("break free of Bruno")
        await move("Next turn")
        await move("grab Ogre again", "6")
        assert "Bruno can hold only 16; Dana could" in " ".join(gm.sees("rolls").split())
        await move("Next turn")
        # Dana's 1d-1 must come to 3, which is half of her hits that the ogre does not stop.
        works, pins = re.search(r"grab Ogre again +12 +(\d+)%.*pins (\d+)%", gm.sees()).groups()
        assert abs(int(works) - 2 * int(pins)) <= 1
        await move("grab Ogre again", "4")
        await gm.press("escape")
        assert gm.who("ogre")["conditions"] == ["pinned"]
        (row,) = [row for row in gm.sees("grapple").splitlines() if "Ogre" in row]
        assert "Pinned -12" in row
        assert "22 control, pin at 22: Bruno 16 (max), Dana 6" in row
    assert {line.split()[0] for line in gm.log[1:]} == {"grab", "break", "next"}


async def test_outside_a_fight_the_grapplers_come_first_and_spending_is_chosen(brawl, seated):
    run(brawl, "hold bruno ogre 7")
    async with seated(brawl) as gm:
        await gm.press("f4", "f4")
        listed = [item.run for item in gm.app.page.grapple.items if item.run]
        assert {line.split()[1] for line in listed} == {"bruno", "ogre"}
        await gm.press("down", "down", "right", "right", "right", "left")
        assert gm.app.page.grapple.chosen.run == "takedown bruno ogre 2"
        await gm.pick("Someone else")
        await gm.pick("Dana")
        assert gm.app.page.grapple.chosen.run == "grab dana ogre"


async def test_the_players_pane_has_no_control_and_no_moves(brawl, seated):
    run(brawl, "fight bruno dana ogre", "hold bruno ogre 7 @arm", "hold dana ogre 6")
    async with seated(brawl, "watch") as gm:
        await gm.press("f4")
        pane = gm.sees("grapple")
        assert "Ogre Restrained -6 held by Bruno (arm), Dana" in pane
        assert re.findall(r"\d+", pane) == ["6"]


def test_a_victims_row_keeps_the_total_at_any_width(brawl):
    state = run(brawl, "hold bruno ogre 16 @left arm").state
    for width in range(20, 120):
        line = victim_line(state, "ogre", width)
        assert width_of(line) <= width
        assert "16 of 22 to pin" in text_of(line)
    assert text_of(victim_line(state, "ogre", 77)).endswith("Bruno 16 (left arm, max); needs Dana")
    assert "16" not in text_of(victim_line(veiled(state), "ogre", 77))


def test_no_figure_of_a_move_is_cut_off_at_80_columns(table):
    campaign = table(giant=sheet("Giant", ST=19), imp=npc("Imp"))
    state = run(campaign, "hold imp giant 2").state
    scene = Scene(state, View(campaign.history), None)
    items = option_items(scene, offers(state, "giant"), Room(77, 10), {})
    assert re.search(r" \+3; ends it \d+%$", text_of(items[0].line))
    assert max(width_of(item.line) for item in items) <= 77

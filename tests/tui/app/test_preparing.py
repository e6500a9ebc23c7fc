"""Encounters, tables and the brackets in notes, from the panes."""

from tests.rules.playing import sheet
from tests.rules.shelved import encounter, random_table, shelve


async def test_an_encounter_is_looked_over_and_run_and_a_table_rolled(table, seated, loaded):
    campaign = loaded(table(), 2)
    top = 'title = "The gate"\nnotes = "They doze."'
    encounter(campaign, "gate", "spawn 2 thug", "mod scene -3 dark", top=top)
    random_table(campaign, "mood", "1d", {"1-3": "Calm", "4-6": "Cross"})
    shelve(campaign, "tables/broken", "dice = ")
    async with seated(campaign) as gm:
        await gm.press("f2")
        await gm.pick("Encounters and tables")
        await gm.pick("broken")
        assert "tables/broken.toml" in gm.sees("party")
        await gm.press("escape")
        await gm.pick("gate")
        assert "They doze" in gm.sees() and "Alley Thug 2 enters" in gm.sees() and not gm.log
        await gm.press("enter", "f2")
        await gm.pick("Encounters and tables")
        await gm.press(*"moo", "enter", "enter")
        assert gm.log == ["encounter gate", "table mood"] and "Calm" in gm.sees("rolls")


async def test_a_notes_brackets_are_picked_from_the_log(table, seated, loaded):
    async with seated(loaded(table(), 3)) as gm:
        await gm.type("gmnote A pit [sic]: [Per-2] or take [1d cr], see [PDF:B431]")
        for bracket, *steps in (["[Per-2]", "whole party"], ["[1d cr]", "Deal it", "Zoë"]):
            await gm.press("f3")
            await gm.pick("A pit")
            assert "page of a book" in gm.sees() and "Roll [sic]" not in gm.sees()
            for step in (f"Roll {bracket}", *steps):
                await gm.pick(step)
        assert gm.log[1:] == ["party [Per-2]", "hit zoe [1d cr]"]
        assert gm.who("zoe")["pools"]["HP"]["current"] == 10 - 3


async def test_a_sheets_brackets_roll_for_that_character(table, seated, loaded):
    campaign = table(ada=sheet("Ada", top='notes = "Each dawn, [HT-2 fever]."'))
    async with seated(loaded(campaign, 3)) as gm:
        await gm.type("sheet ada")
        assert "In the notes" in gm.sees("sheet")
        await gm.press(*"fever", "enter")
        assert gm.log == ["ada [HT-2 fever]"] and "failure by 1" in gm.sees("rolls")

"""The library from the import page, the builder and a sheet."""

from tests.saves.library.lists import LISTS, stocked, written


async def test_lists_are_imported_and_copied_into_a_new_sheet(table, seated, tmp_path):
    for name in LISTS:
        written(tmp_path, name)
    async with seated(table("gurps4e", bo='name = "Bo"')) as gm:
        await gm.type(f"import {tmp_path}")
        await gm.pick("Import the 4 libraries here")
        assert "Imported 4 of 4 files" in gm.sees()
        await gm.type("", "new", "Ann")
        await gm.press(*"punt")
        assert "$12, 5 lb; sw+2 cr, Staff" in gm.sees("hint")
        await gm.type(" 2", "mud dart 2", "sure foot")
        await gm.press("right")
        await gm.type("sworn", "the reeve", "eel 12", "wisp", "luck", "save")
        ann = gm.app.campaign.state.profile("ann")
        points = {name: trait.points for name, trait in ann.sheet.traits.items()}
        assert points == {"Mud Dart": 4, "Sure Footing": 6, "Sworn To (The reeve)": 7, "Luck": 15}
        assert (ann.load, ann.sheet.spells["Wisp"].cost) == (10, 2)
        assert {weapon.damage for weapon in ann.weapons} == {"2d cr", "sw+2 cr"}
        # Hard, so DX+2 takes 12 points.
        assert gm.who("ann")["skills"]["Eel Tickling"] == {"points": 12, "level": 12}


async def test_a_character_in_play_is_edited_from_the_library(table, seated, tmp_path):
    async with seated(stocked(table(), tmp_path)) as gm:
        await gm.type("edit thug", "punt pole", "great wisp", "save")
        thug = gm.app.campaign.state.profile("thug")
        assert (thug.load, thug.sheet.spells["Great Wisp"].cost) == (5, 6)


async def test_a_sheets_find_begins_the_line_that_buys_or_grants(table, seated, tmp_path):
    async with seated(stocked(table(), tmp_path)) as gm:
        await gm.type("sheet zoe")
        await gm.press(*"great w")
        assert "costs 6; very hard; needs Wisp" in gm.sees("hint")
        await gm.press("enter")
        assert gm.line == "spend zoe spell Great Wisp"
        await gm.press("ctrl+u")
        await gm.type("sheet thug", "marsh f", "")
        assert gm.log == ["grant thug trait Marsh Fever"]

"""A stat block pasted into the app."""

import pytest
from textual import events

from tests.rules.statblock.blocks import LURKER
from tui.app.pages.table import TablePage

NAMELESS = "ST 12; DX 11; IQ 9; HT 11. Skills: Knife-12."


async def paste(gm, text):
    gm.app.post_message(events.Paste(text.replace("\n", "\r")))
    await gm.pilot.pause()


async def test_a_paste_at_the_table_is_reviewed_and_not_run(table, seated):
    async with seated(table()) as gm:
        await paste(gm, LURKER)
        assert "Move 7 (Water Move 9)" in gm.sees()
        await gm.press("escape")
        assert (gm.log, gm.line) == ([], "")
        assert "marsh-lurker" not in gm.app.campaign.state.characters
        await paste(gm, LURKER)
        await gm.press("end")
        assert "Class: Dire Animal" in gm.sees()
        await gm.press("enter")
        assert "Saved characters/marsh-lurker.toml" in gm.sees("hint")
        assert gm.who("marsh-lurker")["derived"]["dodge"] == 10


async def test_a_name_is_asked_for_when_it_is_missing_or_taken(table, seated):
    async with seated(table(ann='name = "Ann"')) as gm:
        await paste(gm, NAMELESS)
        await gm.type("Ann")
        assert "already called Ann" in gm.sees("hint")
        await gm.type("ex", "")
        assert gm.who("annex")["skills"]["Knife"]["level"] == 12


@pytest.mark.parametrize(
    "keys", [[*"npc Ruffian"], [*"npc Ruffian", "enter"], [*"npc", "enter", *"Ruffian"]]
)
async def test_npc_takes_a_paste_and_ends_at_the_table(table, seated, keys):
    async with seated(table()) as gm:
        await gm.press(*keys)
        await paste(gm, NAMELESS)
        await gm.press("enter")
        assert gm.who("ruffian")["attributes"]["ST"] == 12
        assert (type(gm.app.page), gm.line) == (TablePage, "")


async def test_commands_that_speak_of_attributes_still_run(table, seated):
    script = ["note ST 12; DX 11; IQ 10; HT 9", *(f"set rook {x} 12" for x in ("ST", "DX", "HT"))]
    async with seated(table()) as gm:
        await paste(gm, "\n".join(["# ST 12; DX 11; IQ 10", *script, ""]))
        assert gm.log == script
        await gm.press(*"note ")
        await paste(gm, NAMELESS)
        assert gm.line == f"note {NAMELESS}"


async def test_two_blocks_are_refused_and_nothing_runs(table, seated):
    async with seated(table()) as gm:
        await paste(gm, LURKER * 2)
        assert "more than one stat block" in gm.sees("hint")
        assert (gm.log, gm.line) == ([], "")


async def test_import_opens_a_text_file(table, seated, tmp_path):
    (tmp_path / "lurker.txt").write_text(LURKER, encoding="utf-8")
    async with seated(table()) as gm:
        await gm.type(f"import {tmp_path / 'lurker.txt'}")
        assert "Save Marsh Lurker as an NPC" in gm.sees()

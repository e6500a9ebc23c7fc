"""Getting characters in without an editor: the welcome, the builder, the form and the picker."""

import shutil
from pathlib import Path

import pytest

from rules.book.ruleset import RULESETS
from saves.campaign import Campaign
from saves.health import sheet_warnings

GCS = sorted((Path(__file__).parents[2] / "saves" / "gcs").glob("*.gcs"))


async def test_from_an_empty_folder_to_a_first_roll(tmp_path, seated):
    async with seated(None, folder=tmp_path) as gm:
        await gm.press("enter", "enter", "enter")
        await gm.type("Tess Vane", "dx 14", "ht 12", "broadsword 13", "luck", "bad temper")
        # DX and HT cost 60, Broadsword 13 at melee base 13 costs 8, and Luck 15.
        assert "83 spent · 217 left" in gm.sees("top")
        await gm.type("weapon", "Sabre", "broadsword", "sw+1 cut", "dr 2", "save")
        await gm.type("tess broadsword =13")
        assert "success by 0" in gm.sees("rolls")
        assert gm.who("tess")["cp"]["free"] == 217
    reopened = Campaign.open(tmp_path)
    assert sheet_warnings(reopened) == []
    assert reopened.state.profile("tess").dr("torso", "cut") == 2


async def test_arrows_raise_and_lower_and_the_path_sets_the_budget(table, seated):
    async with seated(table()) as gm:
        await gm.type("new", "Ann", "stealth")
        await gm.press("right", "right")
        assert "4 spent" in gm.sees("top")
        await gm.press("left")
        assert "2 spent" in gm.sees("top")
        await gm.press("delete")
        await gm.type("spell", "Glow", "2")
        assert "mundane path allows no Glow" in gm.sees("hint")
        await gm.press("home")
        await gm.pick("Path")
        assert "149 left" in gm.sees("top")
        await gm.press("escape")
        await gm.type("y")
        assert "ann" not in gm.app.campaign.state.characters


async def test_a_name_in_use_and_bad_damage_are_refused(table, seated):
    async with seated(table()) as gm:
        await gm.type("new", "rook adair", "weapon", "Axe", "axe", "lots")
        assert "not damage" in gm.sees("hint")
        await gm.press("escape", "ctrl+s")
        assert "already called" in gm.sees("hint")


@pytest.mark.parametrize("rules", RULESETS)
async def test_the_builder_and_the_quick_form_work_under_every_ruleset(table, seated, rules):
    async with seated(table(rules, bob='name = "Bob"')) as gm:
        await gm.type("new", "Ann", "st 11", "swimming")
        await gm.press("right", "ctrl+s")
        await gm.type("npc Cutpurse", "9 12", "flail 11", "", "1", "ann swimming =9")
        assert gm.who("ann")["attributes"]["ST"] == 11
        assert gm.who("cutpurse")["attributes"]["DX"] == 12
        assert gm.who("cutpurse")["skills"]["Flail"]["level"] == 11
        assert gm.log == ["ann swimming =9"]


async def test_the_picker_imports_good_files_and_explains_bad_ones(table, seated, tmp_path):
    shutil.copy(GCS[0], tmp_path / "good.gcs")
    (tmp_path / "old.gcs").write_text("<character/>")
    async with seated(table()) as gm:
        await gm.type(f"import {tmp_path}")
        await gm.pick("Import the 2 sheets")
        assert "Imported 1 of 2" in gm.sees("list")
        assert "XML" in gm.sees("list")
        await gm.press("enter")
        assert len(gm.app.campaign.state.pcs) == 3


async def test_the_workshop_compares_plots_and_calculates(table, seated):
    async with seated(table()) as gm:
        await gm.type("workshop rook")
        # Two points in Stealth at DX 14: 12 under the house rules, 14 in the Basic Set.
        assert any(
            "Stealth" in r and "12  74%" in r and "14  91%" in r for r in gm.sees().splitlines()
        )
        await gm.pick("Stealth")
        assert "chance of success against points" in gm.sees("list")
        await gm.press("escape", "escape")
        await gm.pick("calculators")
        await gm.press(*"combine 0x7")
        assert "Ease -5" in gm.sees("list")
        assert gm.log == []


async def test_the_builder_reads_what_a_gm_would_type(table, seated):
    async with seated(table()) as gm:
        await gm.type("new", "Tess", "dx 14 ht 12", "perception 11", "steal 11", "broadsword-13")
        await gm.type("weapon", "Broadsword", "", "", "save")
        tess = gm.app.campaign.state.profile("tess")
        assert [tess.score(name) for name in ("DX", "HT", "PER")] == [14, 12, 11]
        assert {name: s["level"] for name, s in gm.who("tess")["skills"].items()} == {
            "Stealth": 11,
            "Broadsword": 13,
        }
        assert [(w.skill, w.damage) for w in tess.sheet.weapons] == [("Broadsword", "sw cut")]
        assert tess.sheet.traits == {}


async def test_an_import_can_be_taken_back_and_made_again_as_an_npc(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type(f"import {GCS[0]}")
        assert ", a PC" in gm.sees("list")
        await gm.pick("Take back")
        assert len(list((campaign.folder / "characters").iterdir())) == 3
        await gm.press("escape")
        await gm.type(f"import {GCS[0]} --npc", "")
        assert (len(campaign.state.characters), len(campaign.state.pcs)) == (4, 2)


async def test_a_fight_and_the_end_of_the_night_need_no_typed_command(table, seated):
    async with seated(table()) as gm:
        for choices in (["Bring in NPCs", "Thug", "Spawn 2"], ["Start a fight"], ["Next turn"]):
            await gm.press("f2")
            for choice in choices:
                await gm.pick(choice)
        await gm.press("f2")
        await gm.pick("End the session")
        assert "fight is still on" in gm.sees("ledger")
        await gm.press("enter")
        assert gm.log == ["spawn 2 thug", "fight", "next", "end"]


async def test_the_theme_is_remembered(table, seated, monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type("theme")
    async with seated(Campaign.open(campaign.folder)) as gm:
        assert not gm.app.current_theme.dark


async def test_the_quick_form_reads_a_level_as_the_builder_does(table, seated):
    async with seated(table()) as gm:
        await gm.type("npc", "Cutpurse", "", "Knife-13", "", "")
        assert gm.who("cutpurse")["skills"]["Knife"]["level"] == 13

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

"""Techniques, languages and near misses in the builder, and reopening a character."""

import pytest

from rules.book.ruleset import RULESETS
from saves.campaign import Campaign


async def test_a_technique_rests_on_a_skill_and_keeps_to_its_limit(table, seated):
    async with seated(table()) as gm:
        await gm.type("new", "Ann", "arm lock 19")
        assert "rests on Wrestling or Judo" in gm.sees("hint")
        await gm.press("ctrl+u")
        await gm.type("wrestling 15", "arm lock 20")
        assert "limit of 19" in gm.sees("hint")
        await gm.type("arm lock 12")
        assert "Arm Lock is 16" in gm.sees("hint")
        await gm.type("arm lock 19", "language french 12", "technique", "Hip Throw", "wres", "")
        await gm.type("save")
        skills = gm.who("ann")["skills"]
        assert skills.keys() == {"Wrestling", "Arm Lock", "Language (French)", "Hip Throw"}
        assert skills["Arm Lock"] == {"points": 4, "level": 19}
        assert skills["Hip Throw"] == {"points": 1, "level": 14}
        # Half of KN 10, and 7 for 8 points.
        assert skills["Language (French)"] == {"points": 8, "level": 12}


@pytest.mark.parametrize(
    ("typed", "offered"), [("glock", None), ("stelth 11", "Stealth"), ("ealth", "Stealth")]
)
async def test_enter_alone_never_takes_a_near_miss(table, seated, typed, offered):
    async with seated(table()) as gm:
        await gm.type("new", "Ann", typed, "")
        assert "0 spent" in gm.sees("top")
        assert gm.line == typed
        assert ("Did you mean" in gm.sees("hint")) == bool(offered)
        if offered:
            await gm.pick(offered)
            assert list(gm.app.page.draft.sheet.skills) == [offered]


async def test_the_quick_form_takes_no_near_miss(table, seated):
    async with seated(table()) as gm:
        await gm.type("npc Cutpurse", "", "nife 12")
        assert "Did you mean Knife" in gm.sees("hint")
        assert gm.app.page.draft.sheet.skills == {}


async def test_an_edit_is_one_entry_that_free_points_pay_for(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type("new", "Ann", "dx 12", "stealth 12", "luck", "save", "spend ann swimming")
        file, before = (campaign.folder / "characters/ann.toml").read_bytes(), gm.who("ann")
        # DX 20, Stealth 4, Luck 15 and Swimming 1.
        assert before["cp"]["free"] == 260
        await gm.type("edit ann", "dx 14", "stealth 12", "swimming")
        assert "costs 19 · 241 left" in gm.sees("top")
        await gm.press("left", "delete")
        assert "raised in play" in gm.sees("hint")
        await gm.type("save")
        after = gm.who("ann")
        assert gm.log == ["spend ann swimming", "edit ann"]
        assert (after["attributes"]["DX"], after["cp"]["free"]) == (14, 242)
        assert after["skills"]["Stealth"] == {"points": 2, "level": 12}
        assert after["skills"]["Swimming"]["points"] == 1
        assert Campaign.open(campaign.folder, cache=False).state == campaign.state
        await gm.type("undo")
        assert gm.who("ann") == before
        assert (campaign.folder / "characters/ann.toml").read_bytes() == file


async def test_an_edit_spends_no_point_twice(table, seated):
    ann = 'name = "Ann"\nbudget = 20\n[attributes]\nDX = 12'
    async with seated(table(ann=ann)) as gm:
        await gm.type("edit ann", "ht 11", "save")
        assert "takes 10 points" in gm.sees("hint")
        await gm.type("dx 10", "save", "edit ann")
        assert "10 left" in gm.sees("top")
        await gm.type("per 11", "save", "edit ann")
        assert "0 left" in gm.sees("top")
        assert gm.who("ann")["cp"]["free"] == 0


async def test_an_edit_does_not_overwrite_another_writer(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type("edit thug", "dx 15")
        Campaign.open(campaign.folder).do("set thug dx 9")
        await gm.type("save")
        assert "changed since the builder opened" in gm.sees("hint")
        assert gm.who("thug")["attributes"]["DX"] == 9


@pytest.mark.parametrize("rules", RULESETS)
async def test_editing_works_under_every_ruleset(table, seated, rules):
    async with seated(table(rules, bob='name = "Bob"')) as gm:
        await gm.type("edit bob", "wrestling", "arm lock", "language welsh", "swimming")
        first = gm.app.page.draft.sheet
        await gm.press("right", "left")
        assert gm.app.page.draft.sheet == first
        await gm.type("save")
        assert gm.who("bob")["skills"].keys() >= {"Wrestling", "Arm Lock", "Language (Welsh)"}

"""A block's figures come out in play as they were printed, under every ruleset."""

import pytest

from rules.book.ruleset import RULESETS
from rules.character.weapons import arms
from rules.play import defences
from rules.statblock.block import read_block
from rules.statblock.review import review
from tests.rules.statblock.blocks import LURKER, SERGEANT
from tui.reports.data import character_json, receipt_json

HEAD = "Guard\nST 12; DX 12; IQ 10; HT 12; Speed 6.\n"


def imported(table, rules, text):
    campaign = table(rules, ann='name = "Ann"')
    found = review(campaign.book, read_block(text))
    return campaign, campaign.add_sheet(found.sheet), found


def guards(campaign, who, kind):
    return {check.note: check.target for check in defences.checks(campaign.state, who, kind)}


def attacks(campaign, who):
    profile = campaign.state.profile(who)
    own = arms(profile)[: len(profile.sheet.weapons)]
    return {arm.name: (arm.level, arm.ability.die, str(arm.damage), arm.ranged) for arm in own}


@pytest.mark.parametrize("rules", RULESETS)
def test_a_monster(table, rules):
    campaign, who, found = imported(table, rules, LURKER)
    shown = character_json(campaign.state, who)
    assert [shown["attributes"][n] for n in ("ST", "DX", "WILL", "PER")] == [20, 13, 11, 12]
    assert [shown["derived"][name] for name in ("speed", "move", "dodge")] == [6.25, 7, 10]
    assert (shown["pools"]["HP"]["max"], shown["sm"], shown["body"]) == (24, 1, "quadruped")
    assert attacks(campaign, who) == {
        "Bite": (14, "3d", "2d+1 cut", False),
        "Tail Lash": (12, "3d", "2d cr", False),
        "Tail Lash (pi+)": (12, "3d", "1d+2 pi+", False),
        "Bog Spit": (15, "3d", "1d-1(2) cor", True),
    }
    bite, *_, spit = found.sheet.weapons
    assert (bite.follow_up, bite.resist) == ("1d tox", -2)
    assert (spit.accuracy, spit.half_damage, spit.max_range) == (3, 10, 20)
    assert guards(campaign, who, "parry") == {}
    assert campaign.state.profile(who).dr("torso", "cut") == 4
    assert "Move 7 (Water Move 9)" in found.unread
    assert "Traits left to you: Amphibious" in found.understood
    lines = [f"roll {who} stealth =9", f"attack {who} ann tail lash =17"]
    rolls = [receipt_json(campaign.do(line))["rolls"][0] for line in lines]
    assert [roll["target"] for roll in rolls] == [13, 12]


@pytest.mark.parametrize("rules", RULESETS)
def test_no_trait_adds_to_a_stated_figure(table, rules):
    campaign, who, found = imported(table, rules, SERGEANT)
    shown = character_json(campaign.state, who)
    levels = {name: row["level"] for name, row in (shown["skills"] | shown["spells"]).items()}
    assert levels == {
        "Broadsword": 13, "Guns (Musket)": 12, "Shield": 12, "Toll Lore": 13,
        "Fast-Draw (Sword)": 12, "Tracking": 12, "Ignite Fire": 12, "Light": 13,
    }  # fmt: skip
    derived = [shown["derived"][name] for name in ("dodge", "thrust", "swing", "basic_lift")]
    assert derived == [8, "1d-1", "1d+2", 29]
    assert attacks(campaign, who)["Musket"] == (12, "3d", "4d pi++", True)
    assert attacks(campaign, who)["Broadsword"] == (13, "3d", "1d+3 cut", False)
    profile = campaign.state.profile(who)
    blows = [("torso", "cut"), ("torso", "cr"), ("left arm", "cut"), ("face", "cut")]
    assert [profile.dr(*blow) for blow in blows] == [4, 2, 1, 0]
    if rules == "yaugs":
        assert "These rules have no Block, so Block 10 is only a note." in found.remarks
        assert "Parry 11 (Broadsword)" in found.sheet.notes
    else:
        assert guards(campaign, who, "parry")["Broadsword"] == 11
        assert guards(campaign, who, "block") == {"": 10}
    assert "Dodge is 8 as printed, where the rules alone give 9." in found.remarks
    assert receipt_json(campaign.do(f"cast {who} light cost 1 =9"))["rolls"][0]["target"] == 13


@pytest.mark.parametrize("rules", ["house", "escargo"])
@pytest.mark.parametrize(
    ("text", "parries"),
    [
        ("Parry 12\nSpear (12): 1d imp", {"Spear": 12}),
        ("Parry 8\nSpear (12): 1d imp\nSkills: Brawling-16", {"Spear": 8, "unarmed": 8}),
        ("Parry 7 (unarmed)\nClaw (14): 1d cut\nSkills: Brawling-14", {"Claw": 7, "unarmed": 7}),
        (
            "Parry 10 (Knife); Parry 8 (Judo)\nSkills: Knife-12; Judo-12",
            {"Knife": 10, "unarmed": 8},
        ),
        ("Parry/Block: 11\nAxe (12): 2d cut\nTraits: Combat Reflexes", {"Axe": 11}),
    ],
)
def test_parries(table, rules, text, parries):
    campaign, who, _ = imported(table, rules, HEAD + text)
    found = guards(campaign, who, "parry")
    assert {name: found[name] for name in parries} == parries
    assert max(found.values()) == max(parries.values())
    assert [*guards(campaign, who, "block").values()] == ([11] if "Block" in text else [])


def test_iq_feeds_what_the_house_rules_have_instead(table):
    campaign, who, _ = imported(table, "house", "Sage\nST 9; DX 10; IQ 14; HT 10; Per 12")
    scores = character_json(campaign.state, who)["attributes"]
    assert [scores[name] for name in ("KN", "IN", "WILL", "PER", "CH")] == [14, 14, 14, 12, 10]


def test_a_figure_that_cannot_be_had_says_why(table):
    _, _, found = imported(table, "gurps4e", "ST 10; DX 10; IQ 10; HT 10; Speed 5.3; Damage 5d/7d")
    assert found.remarks == [
        "SPEED goes in steps of 0.25, so it is 5.25.",
        "Damage is 1d-2/1d, not 5d/7d: no table gives that for its ST.",
    ]


def test_one_line_that_the_rules_refuse_costs_only_itself(table):
    _, _, found = imported(table, "escargo", HEAD + "Skills: Knife-12; Heave (ST/A) 13; Stealth-9")
    assert list(found.sheet.skills) == ["Knife", "Stealth"]
    assert "Heave (ST/A) 13" in found.sheet.notes
    assert "no skill is based on ST" in found.remarks[0]

"""Facts that a second import brings: damage, tables, attributes, and all that format 1 missed."""

import json

import pytest

from saves.campaign import Campaign
from saves.importing import import_file
from tests.saves.gcs.building import body, bonus, default, gcs, modifier, skill, trait

# As format 1 wrote the sheet of `serpent` below.
OLD_SERPENT = """
name = "Tess"
budget = 150
attributes = { ST = 10, DX = 10, IQ = 10, HT = 10 }
dr = { all = 2, arm = 0 }
skills = { Brawling = 1 }
carried = { free = 116 }

[traits]
"Injury Tolerance" = { points = 25, notes = "Unliving; No Blood" }
"Damage Resistance" = { points = 6, level = 2, notes = "Tough Skin" }
Fangs = 2

[[weapons]]
name = "Fangs"
damage = "thr-1 imp"
skill = "Brawling"
parry = false
"""


def serpent():
    bite = {"id": "w", "damage": {"type": "imp", "st": "thr", "base": "-1"}}
    bite |= {"defaults": [default("Brawling")], "usage_notes": "Follow-Up: 2d tox"}
    scales = bonus("dr", 1, locations=["all"], per_level=True)
    traits = [
        trait("Injury Tolerance", 25, modifiers=[modifier("Unliving"), modifier("No Blood")]),
        trait("Damage Resistance", 6, scales, levels=2, modifiers=[modifier("Tough Skin")]),
        trait("Fangs", 2, weapons=[bite]),
    ]
    settings = body("Worm", "skull/Skull/2/-7/2 torso/Torso/14/0")
    skills, profile = [skill("Brawling", "dx/e", 1)], {"name": "Tess", "SM": 2}
    return gcs({"hp": 10}, settings, traits=traits, skills=skills, profile=profile)


@pytest.fixture
def send(tmp_path):
    def sent(campaign, data, npc=False):
        (path := tmp_path / "tess.gcs").write_text(json.dumps(data), "utf-8")
        return import_file(campaign, path, npc)

    return sent


def replayed(campaign):
    return Campaign.open(campaign.folder, cache=False).state


def hurt(data, damage):
    next(row for row in data["attributes"] if row["attr_id"] == "hp")["damage"] = damage
    return data


def test_a_sheet_from_format_1_gains_the_facts_and_keeps_what_was_earned(table, send):
    campaign = table("gurps4e", tess=OLD_SERPENT)
    for line in ("spend tess brawling", "set tess trait Damage Resistance 3", "hp tess -1"):
        campaign.do(line)
    before = replayed(campaign).characters["tess"]
    report = send(campaign, hurt(serpent(), 4))
    assert "  Injury Tolerance is now Injury Tolerance (Unliving, No Blood)" in report.lines
    state = replayed(campaign)
    who, after = state.profile("tess"), state.characters["tess"]
    assert (who.sheet.sm, list(who.body.parts)) == (2, ["torso", "skull"])
    assert {name: row.level for name, row in who.sheet.traits.items()} == {
        "Fangs": None,
        "Injury Tolerance (Unliving, No Blood)": None,
        "Damage Resistance (Tough Skin)": 3,
    }
    assert who.armour("torso").tough_skin and list(who.sheet.dr) == ["all"]
    assert (who.sheet.weapons[0].follow_up, who.sheet.skills["Brawling"].points) == ("2d tox", 2)
    assert (after.account, after.lost) == (before.account, {"HP": 4})
    assert not send(campaign, hurt(serpent(), 4)).changed
    campaign.do("undo")
    assert replayed(campaign).characters["tess"] == before


def test_damage_comes_with_the_sheet_and_counts_once(table, send):
    campaign = table("gurps4e", ann='name = "Ann"')
    who = send(campaign, hurt(gcs({"hp": 10}), 6), npc=True).who
    character = campaign.state.characters[who]
    assert (character.lost, character.presence) == ({"HP": 6}, "off")
    campaign.do(f"hp {who} +2")
    assert not send(campaign, hurt(gcs({"hp": 10}), 6)).changed
    # GCS catches up with the healing, and then goes further.
    for damage, wanted in ((4, {"HP": 4}), (7, {"HP": 7}), (0, {})):
        send(campaign, hurt(gcs({"hp": 10}), damage))
        assert replayed(campaign).characters[who].lost == wanted


def test_a_changed_strength_table_and_a_dropped_attribute(table, send):
    campaign = table("gurps4e", ann='name = "Ann"')
    who = send(campaign, gcs({"st": 16, "mana": 12, "luck": 9})).who
    campaign.do(f"set {who} luck 11")
    kyos = {"damage_progression": "knowing_your_own_strength"}
    for settings, thrust in ((kyos, "2d"), ({}, "1d+1")):
        send(campaign, gcs({"st": 16}, settings))
        profile = replayed(campaign).profile(who)
        assert (str(profile.muscle()[0]), list(profile.sheet.custom)) == (thrust, ["LUCK"])

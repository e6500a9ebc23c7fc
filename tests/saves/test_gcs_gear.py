"""Equipment comes in whole, and a second import counts nothing twice."""

import json

import pytest

from rules.book.ruleset import RULESETS
from rules.play import defences
from rules.sheet.sheet import Armour
from saves.campaign import Campaign
from saves.gcs.item import item_from
from saves.gcs.node import Node
from saves.importing import import_file
from tests.rules.playing import run, shown
from tests.saves.gcs.building import Imported, bonus, book_of, default, gcs, item

BARE = {"calc": {}}
GUARDS = [bonus("attribute", 2, attribute=name) for name in ("dodge", "parry", "block")]
SHOT = {"id": "W", "damage": {"type": "imp", "st": "thr"}, "defaults": [default("dx")]}
BOW = item(
    "Bow",
    "2 lb",
    weapons=[SHOT | {"shots": "1(2)", "range": "x15/x20"}],
    tags=["UsesAmmoType:Arrow"],
)
MAIL = item("Mail", "16 lb", features=[bonus("dr", 4, locations=["torso", "vitals"])])
# As format 1 wrote the sheet of `archer`.
OLD_ARCHER = """
name = "Tess"
budget = 150
encumbrance = 1
attributes = { ST = 10, DX = 10, IQ = 10, HT = 10 }
dr = { torso = 4, groin = 0 }
carried = { free = 150 }
traits = { Shield = { points = 0, bonuses = { dodge = 2, parry = 2, block = 2 } } }
"""


def archer(arrows=10, cash=30):
    arrow = item("Arrow", quantity=arrows, base_weight="0.1 lb", tags=["AmmoType:Arrow"], **BARE)
    quiver = item("Quiver", base_weight="1 lb", children=[arrow], **BARE)
    kit = item("Kit", max_uses=5, uses=2, base_value="50")
    rows = [BOW, quiver, MAIL, item("Shield", "15 lb", features=GUARDS), kit]
    rows.append(item("Cash", quantity=cash, base_value="1"))
    return gcs(equipment=rows, other_equipment=[item("Tent", "12 lb"), item("Arrow")])


@pytest.fixture
def send(tmp_path):
    def sent(campaign, data):
        (path := tmp_path / "tess.gcs").write_text(json.dumps(data), "utf-8")
        return import_file(campaign, path, False)

    return sent


def figures(campaign):
    who, dodge = campaign.state.profile("tess"), defences.checks(campaign.state, "tess", "dodge")[0]
    return who.load, who.encumbrance, who.dr("torso", "cut"), dodge.target


@pytest.mark.parametrize("rules", RULESETS)
def test_equipment_comes_in_whole(rules):
    imported = Imported(archer(), rules)
    gear = {one.name: one for one in imported.sheet.gear}
    assert (gear["Arrow"].count, gear["Arrow"].inside) == (10, "Quiver")
    assert (gear["Kit"].uses, gear["Kit"].used, gear["Kit"].cost) == (5, 3, 50)
    assert gear["Tent"].stowed and gear["Arrow (stowed)"].stowed and gear["Shield"].db == 2
    assert (imported.who.money, imported.who.load) == (30, 2 + 2 + 16 + 15)
    assert [(one.shots, one.ammo) for one in imported.sheet.weapons] == [(1, "Arrow")]
    assert not imported.sheet.traits


def test_what_is_not_equipped_weighs_but_does_not_act_and_a_bag_may_lighten():
    magic = [{"type": "contained_weight_reduction", "reduction": "75%"}]
    bag = item("Bag", "5 lb", base_weight="1 lb", features=magic)
    bag["children"] = [MAIL | {"equipped": False}]
    who = Imported(gcs(equipment=[bag, BOW | {"equipped": False}])).who
    assert (who.load, who.dr("torso", "cut"), who.weapons) == (1 + 4 + 2, 0, ())


@pytest.mark.parametrize("sheets", [{"tess": OLD_ARCHER}, {"foe": 'name = "Foe"'}])
def test_a_shields_db_and_the_armours_dr_go_with_them(table, send, sheets):
    campaign = table("gurps4e", **sheets)
    send(campaign, archer())
    assert figures(campaign) == (35, 1, 4, 8 - 1 + 2)
    run(campaign, "stow tess shield", "lose tess mail")
    assert figures(campaign) == (4, 0, 0, 8)
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state


def test_what_both_sides_changed_counts_once(table, send):
    campaign = table("gurps4e", foe='name = "Foe"')
    send(campaign, archer())
    run(campaign, 'lose tess 4 "Arrow"', "money tess +20", "give tess Rope", "give tess Hat")
    data = archer(arrows=7, cash=50)
    data["equipment"].append(item("Rope"))
    send(campaign, data)
    tess = shown(campaign, "tess")
    assert [tess["gear"][name]["count"] for name in ("Arrow", "Rope", "Hat")] == [6, 1, 1]
    assert tess["money"] == 50


def test_a_librarys_item_carries_its_own_figures():
    mail, bow = (item_from(Node(row), book_of()) for row in (MAIL | {"base_weight": "16 lb"}, BOW))
    assert (mail.weight, mail.dr["torso"]) == (16, Armour(4))
    (weapon,) = bow.weapons
    assert (weapon.ammo, weapon.max_range) == ("Arrow", 0) and "x15/x20" in weapon.notes

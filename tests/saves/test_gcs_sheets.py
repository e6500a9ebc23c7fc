"""Whole sheets: one of each format, one for the house rules, and GCS's own where they are."""

from decimal import Decimal

import pytest
import rtoml
import tomli_w

from rules.book.ruleset import RULESETS
from rules.character import budget
from rules.character.profile import profile_of
from rules.character.reading import read_sheet, sheet_tables
from rules.character.weapons import arms
from rules.sheet.build import Build, Gain
from rules.sheet.sheet import Armour
from saves.gcs.file import read_gcs
from saves.gcs.node import walk
from tests.saves.gcs.building import FIXTURES, SHARED, Imported, fixture, level_of

VERSIONS = [f"version-{number}" for number in range(2, 6)]
LIBRARY = sorted(SHARED.glob("*.gcs"))
each_sheet = pytest.mark.parametrize(
    "path", [*sorted(FIXTURES.glob("*.gcs")), *LIBRARY], ids=lambda path: path.stem
)


def raised(imported, name, levels=2):
    gain = Gain("attribute", name, levels=Decimal(levels))
    return profile_of(imported.book, Build(imported.sheet).gaining(gain))


@pytest.mark.parametrize("name", VERSIONS)
def test_each_format_agrees_with_what_was_saved(name):
    imported = Imported(fixture(name))
    assert imported.differences == []
    assert budget.warnings(imported.who) == []


def test_the_written_sheet_says_only_what_the_rules_do_not():
    imported = Imported(fixture("version-2"))
    tables = sheet_tables(imported.written)
    assert tables.pop("gear")[0] == {"name": "Broadsword", "weight": 3}
    assert imported.who.encumbrance == 1
    assert tables == {
        "name": "Brannoch Tull",
        "player": "Ada",
        "budget": 130,
        "attributes": {"ST": 12, "DX": 12, "IQ": 10, "HT": 11, "PER": 11, "HP": 13},
        "dr": {"torso": {"all": 4, "under": True}, "groin": {"under": True}},
        "traits": {
            "Combat Reflexes": 15,
            "Fearlessness": {"points": 4, "level": 2},
            "Bad Temper": {"points": -15, "self_control": 9, "notes": "Worst before breakfast"},
        },
        "skills": {
            "Broadsword": 16,
            "Shortsword": {"points": 4, "default_from": "Broadsword"},
            "Fast-Draw (Sword)": 1,
            "Stealth": 2,
        },
        "weapons": [
            {
                "name": "Broadsword",
                "damage": "sw+1 cut",
                "skill": "Broadsword",
                "gear": "Broadsword",
                "defaults": {"Shortsword": -2},
                "min_st": 10,
            }
        ],
        "carried": {"free": 26},
    }


def test_a_rise_carries_through():
    imported = Imported(fixture("version-2"))
    quicker, stronger = raised(imported, "DX"), raised(imported, "ST")
    assert [level_of(quicker, name) for name in ("Broadsword", "Shortsword")] == [18, 17]
    assert (quicker.exact("SPEED"), quicker.score("MOVE")) == (Decimal("6.25"), 6)
    assert (stronger.score("HP"), str(arms(stronger)[0].damage)) == (15, "2d+1 cut")
    wiser = raised(Imported(fixture("version-4")), "IQ")
    assert [wiser.score(name) for name in ("WILL", "PER", "HEARING")] == [16, 14, 16]
    assert level_of(wiser, "Light") == 18


def test_a_sheet_with_no_name_takes_the_files():
    assert Imported(fixture("version-3")).sheet.name == "From File"


def test_spells_pools_and_what_is_left_out():
    imported = Imported(fixture("version-4"))
    light, mend = imported.sheet.spells.values()
    assert (light.cost, light.time, mend.cost, mend.time) == (1, 1, 1, 120)
    assert (mend.kind, mend.most, mend.notes) == ("information", 4, "")
    assert imported.who.pools == {"HP": 9, "FP": 12, "ER": 5}
    assert "Left out: traits that are switched off: Luck." in imported.report


def test_guns_and_split_dr():
    imported = Imported(fixture("version-5"))
    (pistol,) = imported.sheet.weapons
    assert (pistol.damage, pistol.accuracy, pistol.max_range) == ("2d+2(2) pi", 2, 1850)
    assert imported.who.armour("torso") == Armour(4, cr=2)
    assert imported.who.dr("skull", "cr") == 2


@pytest.mark.parametrize(("total", "wanted"), [({}, None), ({"total_points": 0}, 0)])
def test_a_file_that_states_no_total_has_no_budget_of_its_own(total, wanted):
    data = fixture("version-5")
    del data["total_points"]
    assert Imported(data | total, "gurps4e").sheet.budget == wanted


def test_an_npc_has_no_budget_or_points():
    imported = Imported(fixture("version-2"), npc=True)
    assert (imported.sheet.kind, imported.sheet.carried.free) == ("npc", 0)
    assert "Budget" not in imported.report


def test_house_attributes_are_found_by_id_or_name():
    imported = Imported(fixture("house"), "house")
    wanted = {"KN": 13, "IN": 12, "CH": 11, "PR": 14, "QN": 11, "SST": 13, "LST": 12, "QP": 11}
    assert {name: imported.who.score(name) for name in wanted} == wanted
    assert imported.sheet.custom == {}
    # The house rules build Throwing from its default of -3, and GCS from its difficulty.
    assert [(f.name, f.here, f.saved) for f in imported.differences] == [("Throwing", "12", "10")]
    assert budget.disadvantages(imported.who) == ["Greed", "Owes the Guild"]


def test_house_unspent_points_leave_out_what_disadvantages_gave():
    imported = Imported(fixture("house"), "house")
    # 261 in attributes and 35 in skills; GCS would count 15 more for Greed.
    assert imported.sheet.carried.free == 4
    assert "all 300 points" in imported.report


def test_a_basic_set_sheet_under_the_house_rules():
    imported = Imported(fixture("version-4"), "house")
    scores = [imported.who.score(name) for name in ("KN", "IN", "CH", "PR", "QN", "PER", "WILL")]
    assert scores == [14, 14, 10, 10, 10, 12, 14]
    assert imported.who.exact("SPEED") == Decimal("5.5")
    assert "Occultism: 12 here, 14 in GCS" in imported.report
    assert imported.level("Light") == 16
    assert "points of 150" in imported.report


def test_half_stat_levels_under_the_basic_set_are_explained():
    assert "the file uses half-stat defaults" in Imported(fixture("house")).report


@each_sheet
@pytest.mark.parametrize("rules", RULESETS)
def test_every_ruleset_gets_a_sheet_that_reads_back(path, rules):
    imported = Imported(path.read_bytes(), rules)
    text = tomli_w.dumps(sheet_tables(imported.written))
    assert read_sheet(imported.book, rtoml.loads(text)) == imported.sheet
    assert all(f"{f.name}: {f.here} here" in imported.report for f in imported.differences)
    file = read_gcs(path.read_bytes())
    rows = [row for part in ("skills", "spells") for row in walk(file.rows(part))]
    assert len(imported.who.skills) == sum(not row.container for row in rows)
    fixed = (name for name, line in imported.sheet.skills.items() if line.level is not None)
    assert all(f"{name} is kept at" in imported.report for name in fixed)


@pytest.mark.skipif(not LIBRARY, reason="needs GCS's sample sheets in ../shared")
@pytest.mark.parametrize("path", LIBRARY or [None], ids=lambda path: path and path.stem)
def test_library_sheets_agree_with_gcs(path):
    imported = Imported(path.read_bytes())
    # This one was saved before GCS had added Magery to the newest spell.
    stale = {"v2-jayla-forester": ["Transfiguration, Minor"]}.get(path.stem, [])
    assert [figure.name for figure in imported.differences] == stale
    assert "what GCS saved" not in imported.report and "worth" not in imported.report

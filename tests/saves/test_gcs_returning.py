"""An export that a player has edited in GCS comes back, and nothing is counted twice."""

import json

import pytest

from rules.character import budget
from tests.saves.gcs.building import bonus, item, skill, trait
from tests.saves.gcs.editing import Table, raise_attribute, row, tess
from tests.saves.running import hashmark


@pytest.fixture
def table(tmp_path):
    """Tess has 5 points of her own left, and spends 2 of the 10 that she earns."""
    table = Table(tmp_path / "a")
    table.do("award tess 10 rescue", "spend tess Stealth", "hp tess -3", "set tess Broadsword 15")
    return table


def test_what_was_bought_in_gcs_is_paid_for_once(table):
    file = table.export()
    row(file, "skills", "Stealth")["points"] = 8
    file["skills"].append(skill("Swimming", "ht/e", 1))
    assert "Paid with CP: 5 free." in table.take(file).lines
    levels = [table.level(name) for name in ("Stealth", "Swimming", "Broadsword")]
    assert levels == [14, 10, 15]
    assert (table.account.free, table.account.earned, table.lost) == (8, 10, {"HP": 3})
    assert (budget.budget(table.who), budget.spent(table.who)) == (70, 72)
    assert not table.take(file).changed
    table.do("undo")
    assert (table.account.free, table.level("Stealth")) == (13, 13)
    assert table.take(file).changed and table.account.free == 8


def test_play_since_the_export_is_kept(table):
    file = table.export()
    table.do("award tess 5 again", "spend tess Climbing", "hp tess +2", "set tess Broadsword 13")
    table.do("spend tess Stealth")
    # The player has typed the award and one of the purchases in too.
    file["total_points"] += 5
    row(file, "skills", "Stealth")["points"] = 8
    raise_attribute(file, "hp")
    table.take(file)
    levels = [table.level(name) for name in ("Stealth", "Climbing", "Broadsword")]
    assert (levels, table.who.pools["HP"], table.lost) == ([14, 11, 13], 12, {"HP": 1})
    assert (table.account.free, budget.budget(table.who)) == (13 + 5 - 1 - 4 - 2, 70)


def test_tied_points_pay_for_their_own_skill(tmp_path):
    table = Table(tmp_path / "a", sheet='name = "Tess"\nbudget = 2\nskills = { Stealth = 2 }\n'
                  "carried = { earned = 5, free = 2, tied = { Stealth = 3 } }")  # fmt: skip
    file = table.export()
    assert file["total_points"] == 7 and "3 to Stealth" in "".join(table.lines)
    row(file, "skills", "Stealth")["points"] = 4
    file["skills"].append(skill("Swimming", "ht/e", 1))
    table.take(file)
    assert (table.account.free, table.account.tied) == (1, {"stealth": 1})
    elsewhere = Table(tmp_path / "b", file=file).account
    assert (elsewhere.free, elsewhere.tied) == (1, {"stealth": 1})


def test_a_higher_total_pays_first_and_overspending_is_told(table):
    file = table.export()
    file["total_points"] += 10
    raise_attribute(file, "st")
    table.take(file)
    assert (table.account.free, budget.budget(table.who), table.who.score("ST")) == (13, 80, 12)
    file["traits"].append(trait("Luck", 15, base_points=15))
    assert "2 points more than they had" in "".join(table.take(file).lines)
    assert table.account.free == 0


def test_the_same_file_can_be_edited_again_and_so_can_the_next_export(table):
    file = table.export()
    file["skills"].append(skill("Swimming", "ht/e", 1))
    table.take(file)
    table.do("spend tess Swimming")
    row(file, "skills", "Stealth")["points"] = 8
    table.take(file)
    assert (table.level("Swimming"), table.account.free) == (11, 7)
    again = table.export()
    assert [one["name"] for one in again["traits"]].count("As played") <= 1
    assert row(again, "skills", "Broadsword")["calc"]["level"] == 15
    assert (
        sum(entry["points"] for entry in again["points_record"] if "Earned" in entry["reason"])
        == 10
    )
    again["skills"].remove(row(again, "skills", "Swimming"))
    table.take(again)
    assert "swimming" not in table.who.skills and table.level("Broadsword") == 15


def test_the_players_old_file_does_not_undo_what_came_back(table):
    file = table.export()
    file["skills"].append(skill("Swimming", "ht/e", 1))
    table.take(file)
    old = tess()
    old["skills"].append(skill("Jumping", "dx/e", 1))
    table.take(old)
    assert [table.level(name) for name in ("Stealth", "Swimming", "Jumping")] == [13, 10, 12]


def test_damage_in_both_is_counted_once(table):
    file = table.export()
    table.do("hp tess -2")
    row(file, "attributes", "hp")["damage"] = 5
    row(file, "attributes", "fp")["damage"] = 1
    table.take(file)
    assert table.lost == {"HP": 5, "FP": 1}


def test_a_stated_level_rises_by_what_its_points_bought(tmp_path):
    table = Table(tmp_path / "a", sheet='name = "Tess"\nkind = "npc"\nskills.Stealth.level = 12')
    file = table.export()
    # DX+2 in an Average skill.
    assert row(file, "skills", "Stealth")["points"] == 8
    row(file, "skills", "Stealth")["points"] = 12
    table.take(file)
    assert table.level("Stealth") == 13


def test_house_attributes_and_prices_come_back(tmp_path):
    table = Table(tmp_path / "a", "house")
    file = table.export()
    raise_attribute(file, "ch")
    file["traits"].append(trait("Fit", 5, bonus("attribute", 1, attribute="fp"), base_points=5))
    spent = budget.spent(table.who)
    table.take(file)
    assert (table.who.score("CH"), table.who.score("KN"), table.who.pools["FP"]) == (11, 10, 11)
    assert budget.spent(table.who) == spent + 15 and not table.who.sheet.custom


def test_a_record_that_cannot_be_used_leaves_an_ordinary_import(table, tmp_path):
    file = table.export()
    other = Table(tmp_path / "b", "house", file)
    assert "under other rules" in other.report.lines[0]
    file["third_party"]["hashmark"] = "{"
    table.take(file)
    assert (table.level("Stealth"), table.level("Broadsword"), table.lost) == (13, 15, {"HP": 3})


def test_from_the_shell_the_report_goes_to_standard_error_and_the_ledger_has_the_payment(table):
    sent = hashmark(table.folder, "export", "tess", "--gcs")
    file = json.loads(sent.out)
    assert "with 13 unspent" in sent.err
    file["skills"].append(skill("Swimming", "ht/e", 1))
    table.take(file)
    assert "changes in GCS" in hashmark(table.folder, "ledger").out
    edited = table.folder.parent / "edited.gcs"
    again = hashmark(table.folder, "export", "tess", "--gcs", "-o", str(edited))
    assert again.status == 1 and json.loads(edited.read_text()) == file


def test_gear_and_money_go_out_and_come_back_once(table):
    table.do("money tess +100", "buy tess 10 arrow 20", "stow tess Sword")
    file = table.export()
    assert row(file, "other_equipment", "Sword")["base_value"] == "500"
    assert row(file, "equipment", "Cash")["quantity"] == 80
    table.do("use tess 4 arrow", "give tess lantern weight 2")
    row(file, "equipment", "Cash")["quantity"] = 50
    row(file, "equipment", "Arrow")["quantity"] = 6
    file["equipment"].append(item("Rope", "5 lb", base_weight="5 lb", base_value="30"))
    table.take(file)
    items = table.who.items
    counts = {name: one.count for name, one in items.items()}
    assert counts == {"sword": 1, "arrow": 6, "lantern": 1, "rope": 1}
    assert (table.who.money, table.who.load, items["sword"].gear.stowed) == (50, 7, True)
    again = table.export()
    again["other_equipment"] = []
    table.take(again)
    assert not table.who.sheet.weapons and table.who.money == 50
    assert {n for n, one in table.who.items.items() if one.count} == {"arrow", "lantern", "rope"}

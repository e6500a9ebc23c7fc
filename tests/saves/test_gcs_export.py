"""What goes out to GCS. The expected figures are worked out by GCS's rules, by hand."""

import json
import re

import pytest

from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from saves.gcs_export.record import as_played
from tests.saves.gcs.building import fixture, trait
from tests.saves.gcs.editing import Table, row, tess

MADE_HERE = """
name = "Tess"
notes = "![map](map.png) <script>entity.name</script>"
attributes = { ST = 12, DX = 14 }
dr = { torso = 3, "left arm" = 1 }
money = 40
gear = [{ name = "9mm", count = 45, weight = 0.04, cost = 0.5 }]

[traits]
"Combat Reflexes" = 15
"Bad Temper" = { points = -15, self_control = 9, notes = "<script>while(1);</script> a || b" }

[skills]
Broadsword = 4
Throwing = 1
"Guns (Pistol)" = 2

[spells]
Light = { points = 2, cost = 1, maintain = 1, duration = "1min", needs = ["Magery 1"] }

[[weapons]]
name = "Sword"
skill = "Broadsword"
damage = "sw+1 cut"
weight = 3

[[weapons]]
name = "Pistol"
skill = "Guns (Pistol)"
damage = "2d+2 pi"
accuracy = 2
half_damage = 150
max_range = 1850
rate_of_fire = 3
shots = 15
reload = 3
ammo = "9mm"
"""


def played(table):
    return as_played(table.who, table.campaign.state.characters["tess"])


def test_what_hashmark_does_not_read_is_left_as_it_was(tmp_path):
    table, old = Table(tmp_path / "a"), tess()
    table.do("spend tess Stealth")
    new = table.export()
    assert new["profile"] == old["profile"] and new["id"] == old["id"]
    assert new["settings"]["page"] == old["settings"]["page"]
    assert new["notes"][0]["markdown"] == "Born at sea."
    assert new["third_party"]["other"] == {"kept": True}
    assert row(new, "traits", "Fearlessness")["reference"] == "B55"
    assert "imported/tess.gcs" in table.lines[0]


def test_purchases_rulings_awards_and_damage_go_out(tmp_path):
    table = Table(tmp_path / "a")
    table.do("award tess 30 rescue", "spend tess DX", "spend tess Stealth", "hp tess -3")
    table.do("spend tess trait Fearlessness 2", "set tess ST 13")
    file = table.export()
    assert row(file, "attributes", "dx")["calc"] == {"value": 13, "points": 60}
    assert row(file, "attributes", "basic_speed")["calc"]["value"] == 5.75
    hp = row(file, "attributes", "hp")
    assert (hp["damage"], hp["calc"]["value"], hp["calc"]["current"]) == (3, 13, 10)
    stealth = row(file, "skills", "Stealth")
    assert (stealth["points"], stealth["calc"]) == (4, {"level": 14, "rsl": "DX+1"})
    bold = row(file, "traits", "Fearlessness")
    assert (bold["levels"], bold["calc"]["points"], bold.get("base_points")) == (3, 6, None)
    sword = row(file, "equipment", "Sword")["weapons"][0]["calc"]
    assert sword == {"level": 14, "damage": "2d cut", "parry": "10"}
    assert (file["calc"]["swing"], file["calc"]["basic_lift"]) == ("2d-1", "34 lb")
    # 70 at first, 30 earned, and 20 for the ruling, which cost nothing here.
    assert file["total_points"] == 120
    assert sorted(entry["points"] for entry in file["points_record"]) == [20, 30, 70]
    assert "GCS will show 120 points, with 11 unspent." in table.lines


def test_a_ruling_on_a_level_is_a_bonus_that_gcs_applies(tmp_path):
    table = Table(tmp_path / "a")
    table.do("set tess Stealth 15")
    file = table.export()
    assert row(file, "skills", "Stealth")["calc"]["level"] == 15
    del file["third_party"]["hashmark"]
    assert Table(tmp_path / "b", file=file).level("Stealth") == 15


def test_the_house_rules_go_out_with_ten_attributes_and_half_stats(tmp_path):
    table = Table(tmp_path / "a", "house")
    table.do("set tess KN 14", "spend tess Throwing")
    file = table.export()
    bases = {one["id"]: one["base"] for one in file["settings"]["attributes"]}
    ten = ["st", "dx", "ht", "kn", "in", "per", "ch", "pr", "will", "qn"]
    assert [bases[name] for name in ten] == ["10"] * 10
    assert bases["basic_speed"] == "($dx + $per) / 4"
    assert bases["melee"] == "Math.floor(($dx + $ht) / 2)"
    assert file["settings"]["use_half_stat_defaults"] is True
    assert row(file, "attributes", "kn")["calc"] == {"value": 14, "points": 40}
    # Melee 11 is halved to 10; Average is -1, and 4 points are +2.
    sword = row(file, "skills", "Broadsword")
    assert (sword["difficulty"], sword["calc"]["level"]) == ("melee/a", 11)
    assert "  Throwing: 11 here, 9 in GCS" in table.lines
    assert not any("Broadsword" in line for line in table.lines)


def test_a_character_made_here_is_written_afresh(tmp_path):
    table = Table(tmp_path / "a", sheet=MADE_HERE)
    file = table.export()
    assert table.lines[0].startswith("Written afresh")
    guns = row(file, "skills", "Guns")
    assert (guns["specialization"], guns["difficulty"], guns["calc"]["level"]) == (
        "Pistol",
        "dx/e",
        15,
    )
    # Self-control 9 is half as much again.
    temper = row(file, "traits", "Bad Temper")
    assert (temper["base_points"], temper["cr"], temper["calc"]["points"]) == (-10, 9, -15)
    assert file["calc"]["dodge"] == [10, 9, 8, 7, 6]
    pistol = row(file, "equipment", "Pistol")["weapons"][0]
    assert (pistol["range"], pistol["shots"], pistol["sv"]) == ("150/1850", "15(3)", 1)
    assert row(file, "equipment", "9mm")["calc"]["extended_weight"] == "1.8 lb"
    light = row(file, "spells", "Light")
    assert (light["casting_cost"], light["maintenance_cost"], light["duration"]) == (
        "1",
        "1",
        "1min",
    )
    dr = {
        one["table_name"]: one["calc"]["dr"] for one in file["settings"]["body_type"]["locations"]
    }
    assert [dr[part]["all"] for part in ("Torso", "Left Arm", "Right Arm", "Skull")] == [3, 1, 0, 2]
    ids = re.findall(r'"id": "([^"]*)"', json.dumps({**file, "settings": {}}))
    assert all(re.fullmatch(r"[AtspenwW][\w-]{16}", one) for one in ids) and len(set(ids)) == len(
        ids
    )
    assert table.lines[-1].startswith("GCS should work out the same")


def test_notes_stay_text(tmp_path):
    file = Table(tmp_path / "a", sheet=MADE_HERE).export()
    del file["third_party"]
    assert "<script>" not in json.dumps(file)
    # GCS turns `||` into a script only under this older key.
    assert "notes" not in row(file, "traits", "Bad Temper")
    assert file["notes"][0]["markdown"].startswith(r"!\[map\](map.png) \<script")


@pytest.mark.parametrize("rules", RULESETS)
def test_out_and_in_again_is_the_same_character(tmp_path, rules):
    table = Table(tmp_path / "a", rules)
    table.do("award tess 60 rescue", "spend tess DX", "spend tess Swimming", "fp tess -2")
    table.do(
        'spend tess trait "Combat Reflexes" 15', "give tess 2 rope weight 1.5", "money tess +12.50"
    )
    file = table.export()
    assert played(Table(tmp_path / "b", rules, file)) == played(table)
    assert table.take(file).lines[1:] == ["Nothing in it is new."]


@pytest.mark.parametrize("version", [2, 3, 4])
def test_an_old_file_goes_out_as_version_5(tmp_path, version):
    old = fixture(f"version-{version}")
    old["profile"] = {"name": "Tess"}
    table = Table(tmp_path / "a", file=old)
    file = table.export()
    assert f"It was in GCS format {version}" in table.lines[1]
    assert file["version"] == 5 and "advantages" not in file
    assert all("type" not in one and one["id"][0] in "sSq" for one in file["skills"])
    del file["third_party"]
    assert Table(tmp_path / "b", file=file).who.sheet == table.who.sheet


def test_without_its_file_a_character_is_written_afresh_until_it_is_imported_again(tmp_path):
    table = Table(tmp_path / "a")
    (table.folder / "imported" / "tess.gcs").unlink()
    assert "portrait" not in table.export()["profile"]
    assert "import it again" in table.lines[0]
    assert not table.take(tess()).changed
    assert table.export()["profile"]["portrait"]


def test_a_kept_file_that_is_another_characters_or_damaged_is_not_patched(tmp_path):
    table = Table(tmp_path / "a")
    kept = table.folder / "imported" / "tess.gcs"
    kept.write_text(json.dumps(fixture("version-5")))
    assert table.export()["profile"]["name"] == "Tess"
    assert "holds someone else" in table.lines[0]
    kept.write_text('{"version": 5, "pro')
    with pytest.raises(Refusal, match=r"imported/tess\.gcs is cut short"):
        table.export()


def test_a_percentile_skill_goes_out_at_the_nearest_chance(tmp_path):
    table = Table(tmp_path / "a", "yaugs", sheet='name = "Tess"\n[skills]\nDagger = 1')
    table.do("set tess Dagger 5")
    # Level 5 is 50%, and so is 10 on 3d.
    assert row(table.export(), "skills", "Dagger")["calc"]["level"] == 10
    assert "  Dagger: 50% here, 10 in GCS" in table.lines


def test_a_pool_that_only_a_trait_gives_stays_a_trait(tmp_path):
    old = tess()
    old["traits"].append(trait("Energy Reserve", 9, levels=3, points_per_level=3))
    table = Table(tmp_path / "a", file=old)
    file = table.export()
    assert table.who.pools["ER"] == 3 and len(file["attributes"]) == len(old["attributes"])
    assert not table.take(file).changed


def test_a_weapon_that_was_never_gear_does_not_come_back_as_gear(tmp_path):
    rock = {"type": "ranged_weapon", "damage": {"type": "cr", "base": "2d"}, "range": "30"}
    rock["defaults"] = [{"type": "skill", "name": "Throwing"}]
    file = tess()
    file["skills"].append({"id": "sRock", "name": "Throwing", "difficulty": "dx/a", "points": 1})
    file["skills"][-1]["weapons"] = [rock]
    table = Table(tmp_path / "a", "gurps4e", file)
    before = [gear.name for gear in table.who.sheet.gear]
    table.do("give tess 2 Zorb")
    back = Table(tmp_path / "b", "gurps4e", table.export())
    assert [gear.name for gear in back.who.sheet.gear] == [*before, "Zorb"]


def test_an_export_whose_name_is_blanked_keeps_the_name_that_it_left_with(tmp_path):
    file = Table(tmp_path / "a", "gurps4e").export()
    file["profile"]["name"] = ""
    assert Table(tmp_path / "b", "gurps4e", file).who.name == tess()["profile"]["name"]

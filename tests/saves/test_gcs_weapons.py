"""What a weapon's row says beyond its dice: ranges, marks, follow-ups and notes."""

import pytest

from rules.character.traits import applied
from tests.saves.gcs.building import Imported, bonus, default, gcs, item, modifier, skill, trait


def row(kind="cr", **more):
    damage = {"type": kind, "base": "2d"} | more.pop("damage", {})
    return {"id": "w", "damage": damage, "defaults": [default("dx")]} | more


def natural(weapon, *others, **more):
    rows = [trait("Gift", 5, weapons=[weapon], **more), *others]
    return Imported(gcs({"st": 13}, traits=rows), npc=True)


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("10-200", (10, 0, 200)),
        ("100/10-1,500", (10, 100, 1500)),
        ("3/5 mi", (0, 5280, 8800)),
        ("0.5 mi.", (0, 0, 880)),
        ("x1.5/x2", (0, 19, 26)),
        ("Special", (0, 0, 0)),
    ],
)
def test_ranges(written, wanted):
    imported = natural(row(id="W", range=written))
    (weapon,) = imported.sheet.weapons
    assert (weapon.min_range, weapon.half_damage, weapon.max_range) == wanted
    assert ("range Special" in imported.report) == (written == "Special")


@pytest.mark.parametrize(
    ("field", "written", "read", "said"),
    [
        ("rate_of_fire", "2x9", 2, "9 projectiles a shot"),
        ("rate_of_fire", "9#/10", 9, "high-cyclic bursts and a second rate of fire, 10"),
        ("rate_of_fire", "10!", 10, "full auto only"),
        ("accuracy", "10+2", 10, "a scope's +2"),
        ("recoil", "1/4", 1, "recoil 4 with slugs"),
    ],
)
def test_what_a_gun_has_beyond_its_first_figure_is_reported(field, written, read, said):
    imported = natural(row(id="W", **{field: written}))
    (weapon,) = imported.sheet.weapons
    assert (getattr(weapon, field), weapon.notes) == (read, f"not applied: {said}")
    assert f"Not applied to Gift: {said}." in imported.report


# ST 13 has thrust 1d and swing 2d-1, and ST 26 has thrust 2d+2.
@pytest.mark.parametrize(
    ("weapon", "owner", "wanted"),
    [
        (row(damage={"base": "1", "base_leveled": "1d+1"}), {"levels": 3}, "3d+4 cr"),
        (row(damage={"st": "thr", "base": "", "base_leveled": "1"}), {"levels": 2}, "1d+2 cr"),
        (row(damage={"st": "thr", "base": "-1", "st_mul": 2}), {}, "2d+1 cr"),
        (row(damage={"st": "sw", "base": "", "leveled": True}), {"levels": 2}, "4d-2 cr"),
        (row(damage={"st": "iq_sw", "base": ""}), {}, "1d cr"),
        (row("ctrl", damage={"st": "thr", "base": ""}), {}, "1d ctrl"),
        (row("cr dkb"), {}, "2d cr dkb"),
        (row(), {"modifiers": [modifier("No Knockback")]}, "2d cr nkb"),
        (row("cr ex", damage={"fragmentation": "1d"}), {}, "2d [1d] cr ex"),
        (row("burn"), {"modifiers": [modifier("Cosmic", "Irresistible attack")]}, "2d(inf) burn"),
        (row("tox", usage_notes="Ignores DR."), {}, "2d(inf) tox"),
        (row("tox", usage_notes="It does not ignore DR."), {}, "2d tox"),
        (row("imp"), {"modifiers": [modifier("Armor Divisor", "5")]}, "2d(5) imp"),
        (row("cr dkb nw"), {}, "None"),
    ],
)
def test_damage(weapon, owner, wanted):
    assert str(natural(weapon, **owner).arm("Gift").damage) == wanted


def test_damage_for_each_point_of_energy_is_reported():
    spell = {"id": "p", "name": "Fireball", "points": 1, "weapons": [row("burn/point")]}
    report = Imported(gcs(spells=[spell])).report
    assert "Fireball: damage that grows with the energy spent (2d burn/point)" in report


@pytest.mark.parametrize(
    ("notes", "wanted"),
    [
        ("Follow-Up: 2d tox (HT-4 to resist)", ("2d tox", -4)),
        ("follow up 1d+1 toxic, HT to resist", ("1d+1 tox", 0)),
        ("Follow-Up: 1 FP", ("1 fat", None)),
        ("Follow-Up: 2 cold", ("", None)),
    ],
)
def test_a_follow_up_in_the_notes(notes, wanted):
    imported = natural(row(usage_notes=notes))
    (weapon,) = imported.sheet.weapons
    assert (weapon.follow_up, weapon.resist) == wanted and weapon.notes.startswith(notes)
    assert ("Not applied to Gift: its follow-up" in imported.report) == (not wanted[0])


def test_a_follow_up_listed_as_a_weapon_moves_to_its_carrier():
    venom = trait("Venom", 8, weapons=[row("tox", usage="Bite Follow-Up")])
    imported = natural(row("imp", usage="Bite"), venom)
    assert [(w.name, w.follow_up) for w in imported.sheet.weapons] == [("Gift", "2d tox")]
    assert applied(imported.who, "Venom") and applied(imported.who, "Gift")


def test_a_weapons_own_bonus_to_parry_and_a_shield():
    keen = bonus("weapon_parry", 2, selection_type="this_weapon")
    staff = item("Staff", weapons=[row(parry="0")], features=[keen])
    shield = item("Buckler", features=[bonus("attribute", 1, attribute="block")])
    imported = Imported(gcs(equipment=[staff, shield]))
    assert imported.arm("Staff").parry == 10
    assert "Buckler is a trait here, so its bonus to defences stays" in imported.report


def test_a_figure_that_was_copied_is_not_counted_as_checked():
    ray = row("burn", calc={"damage": "2d burn", "level": 10})
    data = gcs(traits=[trait("Ray", 10, weapons=[ray])], skills=[skill("Stealth", "dx/a", 2, 10)])
    assert "1 of 1 level, 1 of 1 combat figure; 1 more copied." in Imported(data).report
    unsaved = gcs(attributes=[{"attr_id": "st", "adj": 1}])
    assert "no saved figures, so nothing was compared" in Imported(unsaved).report


def test_a_technique_is_not_cancelled_to_match_gcs():
    kick = row(usage="Kick", defaults=[default("Karate", -2)], calc={"level": 8})
    skills = [skill("Karate", "dx/h", 4), skill("Kicking", "h", 3, default=default("Karate", -2))]
    imported = Imported(gcs(traits=[trait("Natural Attacks", 0, weapons=[kick])], skills=skills))
    assert (imported.arm("Kick").level, imported.differences) == (10, [])

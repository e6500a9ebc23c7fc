"""What a weapon's row says beyond its dice: ranges, marks, follow-ups and notes."""

import pytest

from rules.character.traits import applied
from rules.sheet.sheet import Mode
from tests.saves.gcs.building import Imported, bonus, default, gcs, item, skill, trait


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
    ("field", "written", "wanted"),
    [
        ("rate_of_fire", "2x9", {"rate_of_fire": 2, "projectiles": 9}),
        (
            "rate_of_fire",
            "9#/10",
            {"rate_of_fire": 9, "bursts": True, "modes": (Mode("auto", 10),)},
        ),
        ("rate_of_fire", "10!", {"rate_of_fire": 10, "full_auto": True}),
        ("accuracy", "10+2", {"accuracy": 10, "scope": 2}),
        ("bulk", "-6*", {"bulk": -6}),
        ("shots", "30+1(3)", {"shots": 31, "reload": 3, "reload_each": False}),
        ("shots", "6(3i)", {"shots": 6, "reload": 3, "reload_each": True}),
    ],
)
def test_what_a_gun_has_beyond_its_first_figure_is_read(field, written, wanted):
    (weapon,) = natural(row(id="W", **{field: written})).sheet.weapons
    assert {name: getattr(weapon, name) for name in wanted} == wanted and not weapon.notes


def test_recoil_with_slugs_is_reported():
    imported = natural(row(id="W", recoil="1/4"))
    assert "Not applied to Gift: recoil 4 with slugs." in imported.report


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
    assert imported.sheet.gear[1].bonuses == {"block": 1} and not imported.sheet.traits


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

"""No skill of a GCS sheet is lost under any ruleset: each is mapped, or kept and listed."""

import pytest

from rules.book.ruleset import RULESETS
from rules.character.weapons import skill_ability
from saves.gcs.tree import like_level
from tests.saves.gcs.building import Imported, bonus, default, gcs, item, named, skill, trait


def roll(imported, name):
    ability = skill_ability(imported.who, imported.who.skill(name))
    return ability.level, ability.die


def armed(name, *defaults):
    damage = {"type": "cut", "st": "sw"}
    return item(name, weapons=[{"id": "w", "damage": damage, "defaults": defaults}])


@pytest.mark.parametrize(
    ("on_3d", "level"),
    [(3, 1), (8, 3), (10, 5), (11, 7), (12, 8), (14, 11), (16, 13), (18, 15), (40, 20)],
)
def test_a_tree_level_has_the_nearest_chance(on_3d, level):
    # 25.9% is nearest 30, 50% is 50, 62.5% is 64, 74.1% is 71, 90.7% is 90 and 98.1% is 100.
    assert like_level(on_3d) == level


def test_skills_are_mapped_by_name_or_kept_on_three_dice():
    skills = [
        skill("Knife", "dx/e", 1),
        skill("Guns", "dx/e", 4, specialization="Rifle"),
        skill("Acrobatics", "dx/h", 8),
    ]
    imported = Imported(gcs(skills=skills), "yaugs")
    found = [roll(imported, name) for name in ("Dagger", "Rifle", "Acrobatics")]
    assert found == [(50, "d100"), (71, "d100"), (11, "3d")]
    assert "Knife 10 is Dagger 5 (50%)" in imported.report
    assert "Acrobatics is kept at 11" in imported.report


def test_a_child_buys_only_what_its_parent_does_not_give():
    skills = [skill("Genetics", "iq/e", 4), skill("Biology", "iq/e", 1)]
    imported = Imported(gcs(skills=skills), "yaugs")
    assert [imported.level(name) for name in ("Biology", "Genetics")] == [5, 8]
    assert imported.sheet.skills["Genetics"].points == 15 + 30 + 45


def test_two_skills_never_become_one():
    imported = Imported(
        gcs(skills=[skill("Knife", "dx/e", 4), skill("Dagger", "dx/e", 1)]), "yaugs"
    )
    assert [roll(imported, name) for name in ("Dagger", "Knife")] == [(50, "d100"), (12, "3d")]


def test_a_kept_skill_keeps_what_its_defaults_bonuses_and_parent_gave():
    skills = [
        skill("Broadsword", "dx/a", 20),
        skill("Two-Handed Sword", "dx/a", 0, defaults=[default("Broadsword", -4)]),
        skill("Feint", "h", 3, default=default("Broadsword")),
        skill("Climbing", "dx/a", 2),
    ]
    grip = trait("Sticky", 5, bonus("skill", 3, name=named("Climbing")))
    imported = Imported(gcs(skills=skills, traits=[grip]), "yaugs")
    found = [roll(imported, name) for name in ("Two-Handed Sword", "Feint", "Climbing")]
    assert found == [(11, "3d"), (17, "3d"), (13, "3d")]


def test_a_weapon_follows_its_skill():
    gear = [
        armed("Dirk", default("Knife")),
        armed("Staff", default("Staff")),
        armed("Maul", default("Two-Handed Axe/Mace"), default("dx", -5)),
    ]
    skills = [skill("Knife", "dx/e", 1), skill("Staff", "dx/a", 8)]
    imported = Imported(gcs(skills=skills, equipment=gear), "yaugs")
    arms = map(imported.arm, ("Dirk", "Staff", "Maul"))
    assert [(arm.level, arm.ability.die) for arm in arms] == [(50, "d100"), (12, "3d"), (5, "3d")]
    assert imported.arm("Punch").parry is None


def test_escargo_keeps_a_skill_on_strength_at_its_level():
    imported = Imported(gcs({"st": 15}, skills=[skill("Hauling", "st/a", 4, 16)]), "escargo")
    assert (imported.level("Hauling"), imported.who.skill("Hauling").base) == (16, "DX")
    assert "Hauling is kept at 16: no skill rests on ST" in imported.report


def test_escargo_leaves_out_only_a_default_that_it_forbids():
    lore = skill("Lore", "iq/h", 2, 9, defaults=[default("Swimming", -1), default("Law", -3)])
    imported = Imported(gcs(skills=[lore]), "escargo")
    assert (imported.level("Lore"), imported.who.skill("Lore").defaults) == (9, {"Law": -3})
    assert "Lore: its default from Swimming cannot stand" in imported.report


@pytest.mark.parametrize("rules", RULESETS)
def test_a_skill_that_rests_on_nothing_here_is_kept_at_its_level(rules):
    skills = [skill("Scrying", "aura/h", 4, 13), skill("Trick", "h", 2, 12, default=default("Zzz"))]
    spells = [skill("Hex", "h", 2, 11, id="r", base_skill="Witchery")]
    imported = Imported(gcs(skills=skills, spells=spells), rules)
    for name, level in (("Scrying", 13), ("Trick", 12), ("Hex", 11)):
        assert imported.level(name) == level
        assert f"{name} is kept at {level}" in imported.report

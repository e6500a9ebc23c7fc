"""Each rule of GCS's arithmetic, on a sheet just large enough to show it."""

import pytest

from rules.dice import read_dice
from rules.sheet.sheet import Armour
from saves.gcs.damage import with_dice_for_adds
from saves.gcs.features import Criterion
from saves.gcs.gear import pounds
from tests.saves.gcs.building import Imported, bonus, default, gcs, item, named, skill, trait

STEALTH = skill("Stealth", "dx/a", 2)
SNEAKY = bonus("skill", 1, name=named("stealth"), per_level=True)


def level(name, **parts):
    return Imported(gcs(**parts)).level(name)


@pytest.mark.parametrize(
    ("compare", "qualifier", "wanted"),
    [
        ("is", "LORE", True),
        ("is", "x, lore", True),
        ("is_not", "lore", False),
        ("contains", "ci", True),
        ("does_not_contain", "ci", False),
        ("starts_with", "ore", False),
        ("does_not_start_with", "ore", True),
        ("ends_with", "ore", True),
        ("does_not_end_with", "ore", False),
        ("any", "x", True),
    ],
)
def test_criteria_against_tags(compare, qualifier, wanted):
    assert Criterion(compare, qualifier).accepts("Social", "Lore", listed=True) is wanted


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        (trait("Quiet", 5, SNEAKY, levels=3), 13),
        (trait("Quiet", 5, SNEAKY, levels=3, disabled=True), 10),
        (trait("Quiet", 5, SNEAKY, levels=3, calc={"current_level": 2}), 12),
        (trait("Quiet", 5, SNEAKY | {"switchable": True}, levels=3), 10),
        (trait("Quiet", 5, SNEAKY | {"switchable": True}, levels=3, switched_on=True), 13),
        (trait("Quiet", 5, SNEAKY | {"selection_type": "weapons_with_name"}, levels=3), 10),
        (trait("Quiet", 5, SNEAKY | {"specialization": named("Urban")}, levels=3), 10),
        (trait("Quiet", 5, SNEAKY | {"type": "conditional_modifier"}, levels=3), 10),
        (trait("Quiet", 5, SNEAKY | {"type": "skill_point_bonus"}, levels=2), 11),
        (trait("Quiet", 5, levels=3, modifiers=[{"features": [SNEAKY], "levels": 1}]), 11),
        (trait("Quiet", 5, levels=3, modifiers=[{"features": [SNEAKY], "disabled": True}]), 10),
        (
            trait(
                "Q", 5, levels=3, modifiers=[{"features": [SNEAKY], "use_level_from_trait": True}]
            ),
            13,
        ),
        (trait("Folder", 0, SNEAKY, id="T", levels=3), 10),
        (trait("Folder", 0, children=[trait("Quiet", 5, SNEAKY, levels=3)], disabled=True), 10),
    ],
)
def test_which_features_of_a_trait_count(row, wanted):
    assert level("Stealth", skills=[STEALTH], traits=[row]) == wanted


@pytest.mark.parametrize(
    ("bag", "wanted"), [({}, 12), ({"equipped": False}, 10), ({"quantity": 0}, 10)]
)
def test_gear_counts_only_while_it_is_equipped(bag, wanted):
    cloak = item("Cloak", features=[bonus("skill", 2, name=named("Stealth"))])
    equipment = [item("Bag", children=[cloak], **bag)]
    assert level("Stealth", skills=[STEALTH], equipment=equipment) == wanted


def test_known_traits_give_what_the_file_says_and_no_more():
    fire = bonus("spell", 1, match="college_name", name=named("Fire"), per_level=True)
    healing = bonus("skill", 1, name=named("Surgery"), per_level=True)
    imported = Imported(
        gcs(
            traits=[
                trait("Magery", 17, fire, levels=2),
                trait("Combat Reflexes", 15),
                trait("Healer", 10, healing, levels=1),
                trait("Outdoorsman", 10, levels=1),
            ],
            skills=[skill(name, "iq/h", 4) for name in ("Surgery", "Diagnosis", "Naturalist")],
            spells=[
                skill(n, "iq/h", 4, college=[c]) for n, c in (("Heat", "Fire"), ("Fog", "Air"))
            ],
        )
    )
    names = "Heat", "Fog", "Surgery", "Diagnosis", "Naturalist"
    assert [imported.level(name) for name in names] == [12, 10, 11, 10, 10]
    assert imported.who.dodge == 8
    assert "Combat Reflexes adds nothing to dodge" in imported.report


def test_a_spell_and_a_skill_of_one_name_keep_their_own_bonuses():
    parts = {"traits": [trait("Quiet", 5, SNEAKY, levels=3)], "skills": [STEALTH]}
    who = Imported(gcs(spells=[skill("Stealth", "iq/h", 4)], **parts)).who
    assert [who.level(one).value for one in who.skills.values()] == [13, 10]


def test_the_files_facts_outrank_the_catalogues_and_the_gms_outrank_both():
    data = gcs({"iq": 12}, skills=[skill("Stealth", "iq/h", 4, 12)])
    assert Imported(data).level("Stealth") == 12
    ruled = Imported(data, skills={"Stealth": {"difficulty": "easy"}})
    assert ruled.level("Stealth") == 12 and ruled.who.skill("Stealth").base == "DX"


def test_a_default_that_only_the_catalogue_has_gives_no_credit():
    skills = [skill("Broadsword", "dx/a", 16), skill("Shortsword", "dx/a", 4)]
    assert level("Shortsword", scores={"dx": 12}, skills=skills) == 13


def test_the_saved_direction_holds_between_two_skills():
    bought_up = default("Shortsword", -2, points=8)
    skills = [
        skill(
            "Broadsword", "dx/a", 20, defaults=[default("Shortsword", -2)], defaulted_from=bought_up
        ),
        skill("Shortsword", "dx/a", 16, defaults=[default("Broadsword", -2)]),
    ]
    imported = Imported(gcs({"dx": 12}, skills=skills))
    assert (imported.level("Broadsword"), imported.level("Shortsword")) == (19, 16)


def test_a_default_from_a_parry_keeps_its_saved_credit():
    parry = {"type": "parry", "name": "Judo", "points": 4}
    skills = [skill("Judo", "dx/h", 28, 16), skill("Slip", "dx/a", 4, 12, defaulted_from=parry)]
    imported = Imported(gcs(skills=skills))
    assert imported.differences == [] and "Slip keeps the worth" in imported.report


def test_a_stale_level_is_reported_and_not_copied():
    imported = Imported(gcs(skills=[skill("Stealth", "dx/a", 2, 17)]))
    assert "Stealth: 10 here, 17 in GCS" in imported.report


def test_a_default_can_hold_at_some_tech_levels_only():
    late = default("iq", -1, when_tl={"compare": "at_least", "qualifier": 8})
    for tech_level, wanted in (("8", 9), ("7", None)):
        skills = [skill("Gadgets", "iq/a", 0, defaults=[late], tech_level=tech_level)]
        assert level("Gadgets", skills=skills) == wanted


def test_an_optional_specialty_is_easier_and_feeds_the_general_skill():
    skills = [skill("Physics", "iq/vh", 8, optional_specialization="Optics")]
    imported = Imported(gcs(skills=[*skills, skill("Physics", "iq/vh", 0)]))
    assert (imported.level("Physics (Optics)"), imported.level("Physics")) == (11, 9)


def test_skills_of_one_name_are_told_apart():
    skills = [skill("Smith", "iq/a", n, tech_level=str(n)) for n in (2, 4, 4)]
    assert [*Imported(gcs(skills=skills)).sheet.skills] == ["Smith", "Smith (TL4)", "Smith (no. 2)"]


def test_a_skill_on_a_number_and_one_on_nothing():
    imported = Imported(gcs(skills=[skill("Luck Roll", "12/e", 2), skill("Chi", "qi/e", 2)]))
    assert imported.level("Luck Roll") == 13
    assert "Chi is kept with its points" in imported.report


@pytest.mark.parametrize(
    ("more", "equipment", "wanted"),
    [({}, [], 5), ({"tech_level": "3"}, [], 0), ({}, [item("Picks")], 10)],
)
def test_missing_equipment(more, equipment, wanted):
    needs = {"all": True, "prereqs": [{"type": "equipped_equipment", "name": named("picks")}]}
    skills = [skill("Lockpicking", "iq/a", 2, prereqs=needs, **more)]
    assert level("Lockpicking", skills=skills, equipment=equipment) == wanted


def test_a_major_cost_of_living_lowers_merchant():
    spender = trait("Spender", -5, cr=12, cr_adj="major_cost_of_living_increase")
    assert level("Merchant", skills=[skill("Merchant", "iq/a", 2)], traits=[spender]) == 8


@pytest.mark.parametrize(
    ("rests_on", "more", "wanted"),
    [
        (default("Judo", -4), {}, 13),
        (default("Judo", -2), {"limit": 0}, 14),
        (default("Judo", -2), {}, 15),
        ({"type": "parry", "name": "Judo", "modifier": -1}, {}, 12),
        ({"type": "dodge", "modifier": -2}, {}, 9),
        (default("st", -4), {}, 9),
    ],
)
def test_techniques(rests_on, more, wanted):
    skills = [skill("Trick", "h", 4, id="q", default=rests_on, **more), skill("Judo", "dx/h", 20)]
    assert level("Trick", skills=skills) == wanted


@pytest.mark.parametrize(("college", "wanted"), [("Fire", 12), ("Air", 6)])
def test_a_ritual_spell_rests_on_its_college_or_on_the_core_skill(college, wanted):
    ritual = {"id": "r", "base_skill": "Ritual Magic", "prereq_count": 2, "college": [college]}
    skills = [skill("Ritual Magic", "iq/vh", 20, specialization="Fire")]
    assert level("Ward", skills=skills, spells=[skill("Ward", "h", 2, **ritual)]) == wanted


def test_alternative_abilities_pay_a_fifth():
    powers = [trait("Bolt", 20), trait("Beam", 11)]
    folder = trait("Powers", 23, children=powers, container_type="alternative_abilities")
    sheet = Imported(gcs(traits=[folder])).sheet
    assert ([t.points for t in sheet.traits.values()], sheet.carried.free) == ([20, 3], 127)


def test_strength_for_one_use():
    limits = {"striking_only": 1, "lifting_only": 2, "throwing_only": 4}
    features = [bonus("attribute", n, attribute="st", limitation=use) for use, n in limits.items()]
    who = Imported(gcs(traits=[trait("Arms", 9, *features)])).who
    assert [who.score(name) for name in ("ST", "SST", "LST", "HP")] == [10, 11, 12, 10]


def test_formulas_and_scripts_are_never_run():
    settings = {"attributes": [{"id": "mana", "type": "pool", "base": "$iq / 0; exit()"}]}
    traits = [trait("Odd", 1, local_notes="Before <script>exit()</script> after")]
    imported = Imported(gcs({"mana": 7}, settings, traits=traits))
    assert (imported.who.pools["MANA"], imported.sheet.traits["Odd"].notes) == (7, "Before after")
    assert "keep the score that GCS saved: MANA" in imported.report


@pytest.mark.parametrize(
    ("weight", "wanted"),
    [
        ("13 lb", 13),
        ("1 kg", 2),
        ("500 g", 1),
        ("16 oz", 1),
        ("1 tn", 2000),
        ("1,200.5 lb", 1200.5),
    ],
)
def test_weights(weight, wanted):
    assert pounds(weight) == wanted


@pytest.mark.parametrize(("weight", "wanted"), [(20, 0), (20.5, 1), (60, 2), (120, 3), (999, 4)])
def test_encumbrance_counts_what_is_carried_but_not_equipped(weight, wanted):
    equipment = [item("Sack", f"{weight} lb", equipped=False)]
    data = gcs(equipment=equipment, other_equipment=[item("Anvil", "300 lb")])
    assert Imported(data).who.encumbrance == wanted


def test_weight_that_skills_ignore():
    suit = item("Suit", calc={"extended_weight": "50 lb", "extended_weight_for_skills": "0 lb"})
    skills = [STEALTH | {"encumbrance_penalty_multiplier": 1}]
    imported = Imported(gcs(skills=skills, equipment=[suit]))
    assert (imported.level("Stealth"), imported.who.dodge) == (10, 6)


def test_dr_on_one_side_in_a_sub_table_and_from_features():
    def place(name, dr, **more):
        return {"id": name, "calc": {"dr": {"all": dr}}} | more

    locations = [
        place("arm", 3, table_name="Left Arm"),
        place("arm", 0, table_name="Right Arm"),
        place("chest", 0, sub_table={"locations": [place("vitals", 5)]}),
        place("tail", 2),
    ]
    imported = Imported(gcs(settings={"body_type": {"locations": locations}}))
    assert imported.sheet.dr == {"vitals": Armour(5), "left arm": Armour(3)}
    assert "Hashmark lacks: tail" in imported.report
    helmet = item("Helmet", features=[bonus("dr", 4, locations=["skull"])])
    assert Imported(gcs(equipment=[helmet])).who.dr("skull", "cut") == 6


def armed(weapon, scores=None, settings=None, owner=None, **parts):
    row = {"id": "w", "damage": {"type": "cut", "st": "sw"}, "defaults": [default("Saber")]}
    equipment = [item("Blade", weapons=[row | weapon], **(owner or {}))]
    skills = [skill("Saber", "dx/a", 16, calc={"level": 14, "rsl": "DX+4"})]
    return Imported(gcs(scores, settings, skills=skills, equipment=equipment, **parts))


def test_too_weak_and_fencing_under_a_load():
    arm = armed(
        {"strength": "12†", "parry": "1F"}, owner={"calc": {"extended_weight": "30 lb"}}
    ).arm("Blade")
    assert (arm.level, arm.parry, arm.block) == (11, 9, None)


@pytest.mark.parametrize(
    ("weapon", "owner", "wanted"),
    [
        ({}, {}, "3d+2 cut"),
        ({"strength": "5"}, {}, "2d+1 cut"),
        ({}, {"rated_strength": 10}, "1d cut"),
        ({}, {"features": [bonus("weapon", 1, selection_type="this_weapon")]}, "3d+3 cut"),
        ({}, {"features": [bonus("weapon", 1, name=named("Saber"), per_die=True)]}, "3d+5 cut"),
        (
            {"damage": {"type": "imp", "st": "thr", "base": "1d", "modifier_per_die": -1}},
            {},
            "3d-4 imp",
        ),
        (
            {"damage": {"type": "cr ex", "base": "6dx2", "armor_divisor": 0.5}},
            {},
            "6dx2(0.5) cr ex",
        ),
        (
            {
                "damage": {"type": "burn", "base": "1d", "leveled": True},
                "calc": {"damage": "4d burn"},
            },
            {},
            "4d burn",
        ),
        ({"damage": {"type": "aff"}, "calc": {"damage": "HT-3 aff"}}, {}, "None"),
    ],
)
def test_weapon_damage(weapon, owner, wanted):
    assert str(armed(weapon, {"st": 20}, owner=owner).arm("Blade").damage) == wanted


def test_weapon_master_is_counted_once():
    reward = bonus("weapon", 2, name=named("Saber"), per_die=True)
    imported = armed({}, traits=[trait("Weapon Master", 20, reward)])
    assert str(imported.arm("Blade").damage) == "1d+2 cut"
    assert str(armed({}, traits=[trait("Weapon Master", 20)]).arm("Blade").damage) == "1d cut"


def test_a_bonus_that_only_the_saved_figures_show_is_kept_and_reported():
    imported = armed({"parry": "0", "calc": {"level": 14, "parry": "11", "damage": "1d+2 cut"}})
    assert (imported.differences, imported.sheet.weapons[0].damage) == ([], "sw+2 cut")
    assert "Blade has +1 Parry and +2 damage, to match what GCS saved." in imported.report


@pytest.mark.parametrize(
    ("dice", "wanted"),
    [
        ("1d+3", "1d+3"),
        ("1d+4", "2d"),
        ("1d+6", "2d+2"),
        ("2d+7", "4d"),
        ("1d+11", "4d"),
        ("2d-5", "2d-5"),
    ],
)
def test_dice_for_adds(dice, wanted):
    assert str(with_dice_for_adds(read_dice(dice))) == wanted


def test_the_report_says_why_damage_differs():
    weapon = {"damage": {"type": "cut", "st": "sw", "base": "4"}, "calc": {"damage": "2d cut"}}
    report = armed(weapon, settings={"use_modifying_dice_plus_adds": True}).report
    assert "trades adds for dice):\n  Blade damage: 1d+4 cut here, 2d cut in GCS" in report
    settings, calc = {"damage_progression": "tbone_1"}, {"thrust": "1d", "swing": "1d+2"}
    report = armed({"calc": {"damage": "1d+2 cut"}}, settings=settings, calc=calc).report
    assert "the file uses tbone 1" in report and "Blade damage: 1d cut here" in report


def test_a_score_saved_as_null_is_worked_out_and_not_taken_for_zero():
    data = gcs(skills=[STEALTH])
    data["attributes"][1] = {"attr_id": "dx", "adj": 3, "calc": {"value": None}}
    assert Imported(data).level("Stealth") == 13

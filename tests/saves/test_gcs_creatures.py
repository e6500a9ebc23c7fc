"""Size, bodies, kinds of DR, and the traits and weapons that decide a wound."""

import pytest

from rules.book.ruleset import RULESETS
from rules.character.traits import applied, regeneration
from rules.sheet.sheet import Armour, Part, Situation
from tests.saves.gcs.building import (
    Imported,
    body,
    bonus,
    default,
    gcs,
    item,
    modifier,
    named,
    skill,
    trait,
)

HUMAN = (
    "eye/Eyes/0/-9 skull/Skull/2/-7/2 face/Face/1/-5 leg/Right_Leg/2/-2 arm/Right_Arm/1/-2 "
    "torso/Torso/2/0 groin/Groin/1/-3 arm/Left_Arm/1/-2 leg/Left_Leg/2/-2 hand/Hand/1/-4 "
    "foot/Foot/1/-4 neck/Neck/2/-5 vitals/Vitals/0/-3"
)
WORM = (
    "eye/Eyes/0/-9 skull/Skull/2/-7/2 face/Face/1/-5 neck/Neck/3/-5 torso/Torso/10/0 "
    "vitals/Vitals/0/-3"
)


def having(*traits, **more):
    return Imported(gcs(traits=list(traits), **more), npc=True)


def shaped(*table, **more):
    return Imported(gcs(settings=body(*table), **more), npc=True)


def landings(imported):
    return [imported.who.body.rolled(total) for total in range(3, 19)]


@pytest.mark.parametrize("rules", RULESETS)
def test_size_a_body_and_a_tolerance_reach_every_ruleset(rules):
    grown = trait(
        "Growth Spurt", 0, bonus("attribute", 1, attribute="sm", per_level=True), levels=2
    )
    traits = [grown, trait("Injury Tolerance", 20, modifiers=[modifier("Unliving")])]
    data = gcs(settings=body("Snake", WORM), traits=traits, profile={"SM": -1})
    imported = Imported(data, rules)
    assert (imported.sheet.sm, imported.sheet.body) == (1, "vermiform")
    assert imported.who.has("unliving") and applied(imported.who, "Growth Spurt")
    assert imported.report.startswith(
        "Carried over: Size Modifier +1; the vermiform body; Injury Tolerance (Unliving)."
    )


def test_a_human_has_no_body_written():
    imported = shaped("Humanoid", HUMAN)
    assert (imported.written.body, imported.written.dr) == ("", {})


def test_a_known_name_on_another_table_is_not_taken_for_that_plan():
    imported = shaped("Vermiform", WORM.replace("Face/1/-5", "Face/1/-2"))
    assert imported.sheet.body["face"] == Part((5,), to_hit=-2)


def test_a_table_of_its_own():
    table = "brain/Core/2/-6/1 tentacle/Tentacle_1-2/4/-2 body/Mass/8/0/3 feelers/Feelers/2/-5"
    imported = shaped("Horror", table)
    assert landings(imported) == [
        *["core"] * 2, *["right tentacle"] * 2, *["left tentacle"] * 2, *["torso"] * 8,
        *["feelers"] * 2,
    ]  # fmt: skip
    who = imported.who
    assert [who.dr(part, "cut") for part in ("core", "tentacle", "torso")] == [1, 0, 3]
    assert (who.body.kind("tentacle"), who.body.location("core").to_hit) == ("arm", -6)
    assert "Wounded as the torso is: feelers." in imported.report


def test_rows_deleted_from_a_usual_table_do_not_shift_the_odds():
    imported = shaped("Humanoid", "arm/Right_Arm/1/-2 torso/Torso/2/0 arm/Left_Arm/1/-2")
    hits = {total: part for total, part in enumerate(landings(imported), 3) if part != "torso"}
    assert hits == {8: "right arm", 12: "left arm"}
    assert imported.who.body.find("skull") is None


def test_a_table_on_other_dice_keeps_its_odds():
    imported = shaped("Coin", "skull/Skull/3/-7/2 torso/Torso/3/0", "1d")
    assert landings(imported) == ["skull"] * 8 + ["torso"] * 8


def test_a_creature_that_is_all_skull_has_that_dr_wherever_it_is_hit():
    plate = trait("Damage Resistance", 15, bonus("dr", 3, locations=["skull"]), levels=3)
    who = shaped("Skull", "skull/Skull/0/0", traits=[plate]).who
    assert (who.dr("skull", "cr"), who.dr("torso", "cr")) == (3, 3)


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        (trait("Homogeneous", 40), "Injury Tolerance (Homogenous)"),
        (trait("No Blood", 5), "No Blood"),
        (trait("Injury Tolerance: Diffuse", 100), "Injury Tolerance (Diffuse)"),
        (trait("Injury Reduction", 50, levels=2), "Injury Tolerance (Damage Reduction 2)"),
        (
            trait("Injury Tolerance", 25, local_notes="No blood (unlike the Diffuse); unliving"),
            "Injury Tolerance (Unliving, No Blood)",
        ),
        (
            trait(
                "Injury Tolerance",
                5,
                modifiers=[
                    modifier("Diffuse", disabled=True),
                    modifier("No Neck", "No head rolls"),
                ],
            ),
            "Injury Tolerance (No Neck)",
        ),
        (
            trait(
                "Vulnerability",
                -30,
                modifiers=[modifier("@Attack@"), modifier("Wounding x3")],
                replacements={"Attack": "Crushing"},
            ),
            "Vulnerability (Crushing x3)",
        ),
        (trait("Vulnerability (Wind, Damage ×2)", -20), "Vulnerability (Wind x2)"),
        (
            trait("Vulnerability", -10, notes="Double damage from silver"),
            "Vulnerability (silver x2)",
        ),
        (trait("Regeneration", 50, notes="Fast"), "Regeneration (Fast)"),
        (trait("Fragile", -50, modifiers=[modifier("Unnatural")]), "Fragile (Unnatural)"),
        (trait("Rapid Healing, Very", 15), "Very Rapid Healing"),
        (trait("Acute Taste & Smell", 4, levels=2), "Acute Taste & Smell"),
    ],
)
def test_a_kind_is_read_however_it_is_worded(row, wanted):
    imported = having(row)
    assert list(imported.written.traits) == [wanted]
    assert "ot applied" not in imported.report


@pytest.mark.parametrize(
    ("speed", "gloss", "notes", "wanted"),
    [
        ("Very Fast", "You recover 2 HP per second", "", (2, 1)),
        ("Slow", "", "", (1, 12 * 3600)),
        ("Slow", "1 HP per 6 hours", "", (1, 6 * 3600)),
        ("Regular", "", "Only in contact with stone", None),
    ],
)
def test_regeneration_goes_at_the_files_rate(speed, gloss, notes, wanted):
    row = trait("Regeneration", 25, modifiers=[modifier(speed, gloss)], local_notes=notes)
    assert regeneration(having(row).who) == wanted


def test_the_report_puts_what_could_change_a_wound_first():
    swarm = trait("Injury Tolerance (Diffuse, Swarm)", 100)
    lines = having(
        trait("Cast Iron", 1), trait("Vulnerability (Salt)", -10), swarm
    ).conversion.lines
    assert lines[:3] == [
        "Carried over: Injury Tolerance (Diffuse, Swarm).",
        "Not applied, and could change a wound or a defence: Vulnerability (Salt); "
        "Injury Tolerance (Swarm).",
        "Other traits not applied: Cast Iron.",
    ]


def hide(levels, *modifiers, saved=True):
    features = [bonus("dr", 1, locations=["all"], per_level=True)] if saved else []
    return trait("Damage Resistance", 5, *features, levels=levels, modifiers=modifiers)


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        (hide(4), Armour(4)),
        (hide(4, saved=False), Armour(4)),
        (hide(4, modifier("Tough Skin")), Armour(4, tough_skin=True)),
        (hide(4, modifier("Ablative")), Armour(4, ablative=True)),
        (hide(4, modifier("Semi-Ablative")), Armour(4, ablative="semi")),
        (hide(4, modifier("Hardened", levels=2)), Armour(4, hardened=2)),
        (hide(4, modifier("Limited", "Heat/Fire")), Armour(0, burn=4)),
        (hide(4, modifier("Limited, Crushing"), saved=False), Armour(0, cr=4)),
        (hide(4, modifier("Limited", "Cold")), Armour()),
    ],
)
def test_damage_resistance_counts_once_and_keeps_its_kind(row, wanted):
    who = having(row).who
    assert who.armour("torso") == wanted
    assert who.dr("skull", "cut") == wanted.all + 2


def test_a_kind_of_dr_under_armour_is_reported_and_not_given_to_the_armour():
    mail = item("Mail", features=[bonus("dr", 4, locations=["torso"])])
    imported = having(hide(2, modifier("Ablative")), equipment=[mail])
    assert [imported.who.armour(p) for p in ("torso", "arm")] == [
        Armour(6),
        Armour(2, ablative=True),
    ]
    assert "is ablative, but is one total with other DR at torso" in imported.report


def conditional(amount, situation, kind="conditional_modifier", **more):
    return {"type": kind, "amount": amount, "situation": situation} | more


def test_situations_are_offered_unless_the_name_gives_them():
    pain = [conditional(3, "on HT rolls to avoid knockdown"), conditional(3, "to resist torture")]
    quiet = conditional(2, "to Stealth when still", per_level=True)
    charm = conditional(1, "from those you talk to", "reaction_bonus", per_level=True)
    imported = having(
        trait("High Pain Threshold", 10, *pain),
        trait("Silence", 10, quiet, levels=2),
        trait("Charisma", 10, charm, levels=2),
        trait("Cute", 5, conditional(1, "from children", "reaction_bonus")),
    )
    assert [row.situations for row in imported.sheet.traits.values()] == [
        (Situation("to resist torture", 3),),
        (Situation("to Stealth when still", per_level=2),),
        (),
        (Situation("from children", 1, to=("reaction",)),),
    ]
    assert (imported.who.bonus("knockdown"), imported.who.bonus("reaction")) == (3, 2)


def test_levelled_defences_and_strength_count_once():
    def each(name, **more):
        return bonus("attribute", 1, attribute=name, per_level=True, **more)

    who = having(
        trait("Enhanced Dodge", 30, each("dodge"), levels=2),
        trait("Enhanced Block", 15, each("block"), levels=3),
        trait("Striking ST", 20, each("st", limitation="striking_only"), levels=4),
        trait("Acute Taste & Smell", 4, each("taste_smell"), levels=2),
    ).who
    assert (who.dodge, who.bonus("block"), who.score("SST")) == (10, 3, 14)
    assert who.bonus("taste smell") == 2


def test_enhanced_parry_is_for_its_skill_alone():
    def weapon(name, saved):
        row = {"id": "w", "parry": "0", "defaults": [default(name)], "calc": {"parry": saved}}
        return item(name, weapons=[row])

    gift = bonus("weapon_parry", 1, name=named("Staff"), leveled=True)
    imported = having(
        trait("Enhanced Parry (Staff)", 10, gift, levels=2),
        skills=[skill("Staff", "dx/a", 2), skill("Saber", "dx/a", 2)],
        equipment=[weapon("Staff", "10"), weapon("Saber", "8")],
    )
    assert [imported.arm(name).parry for name in ("Staff", "Saber")] == [10, 8]
    assert "to match" not in imported.report and not imported.sheet.weapons[0].parry
    bare = trait("Enhanced Parry (Bare hands)", 5, conditional(1, "to Parry bare-handed"), levels=1)
    assert having(bare).arm("Punch").parry == 9


def test_self_control():
    traits = having(trait("Greed", -37, cr=1), trait("Incurious (CR: 6)", -10)).sheet.traits
    assert (traits["Greed"].irresistible, traits["Incurious (CR: 6)"].self_control) == (True, 6)


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        ({"base_points": -10, "cr": 9}, -15),
        ({"base_points": -10, "cr": 1}, -25),
        ({"base_points": 5, "frequency": 12}, 10),
        ({"points_per_level": 5, "levels": 3, "modifiers": [{"cost_adj": "-40%"}]}, 9),
        ({"base_points": 10, "modifiers": [{"cost_adj": "-95%"}]}, 2),
        ({"modifiers": [{"cost_adj": "-15"}, {"cost_adj": "x2"}]}, -30),
        ({"base_points": 5, "modifiers": [{"cost": 10}, {"cost": 2, "cost_type": "points"}]}, 8),
    ],
)
def test_a_trait_with_no_saved_cost_is_priced_from_its_row(row, wanted):
    assert having({"id": "t", "name": "Thing"} | row).sheet.traits["Thing"].points == wanted


def test_a_tail_that_strikes_is_a_limb():
    table = "torso/Torso/14/0 tail/Tail/2/-3"
    lash = trait("Striker (Tail)", 5, weapons=[{"id": "w", "damage": {"type": "cr", "st": "thr"}}])
    tails = (shaped("Newt", table, traits=t).who.body.location("tail") for t in ([], [lash]))
    assert [(tail.cripple, tail.to_hit) for tail in tails] == [(3, -3), (2, -3)]


def test_whole_numbers_saved_with_a_point():
    assert Imported(gcs(calc={"dodge": [8.0, 7.0]})).differences == []

"""The house rules for building a character, case by case."""

import pytest

from rules.character import budget
from rules.character.paths import on_logged_path
from rules.character.profile import profile_of
from rules.character.weapons import arms
from rules.errors import Refusal
from saves.campaign import Campaign
from saves.health import sheet_warnings
from tests.rules.built import built, level
from tests.rules.playing import edit, left, refused, run, sheet, shown, target


def ada(*tables: str, top: str = "", **attributes: int):
    return built("house", sheet("Ada", *tables, top=top, **attributes))


def at_base(score: int, *skills: str):
    """Every base that a skill can have is `score`."""
    scores = dict.fromkeys(("DX", "HT", "KN", "IN", "PER", "CH", "PR", "WILL"), score)
    return ada("[skills]", *skills, **scores)


@pytest.mark.parametrize(
    ("attributes", "cost"),
    [
        ({"DX": 16, "HT": 14}, 100),
        ({"PER": 16, "DX": 14}, 100),
        ({"DX": 15, "HT": 13, "PER": 13}, 110),
        ({"ST": 14}, 40),
        ({"ST": 15}, 55),
        ({"ST": 16}, 70),
        ({"SST": 15}, 10),
        ({"LST": 16}, 52),
        ({"HP": 16}, 12),
        ({"FP": 12, "QP": 11}, 9),
        ({"DX": 8}, 0),
    ],
)
def test_attribute_costs(attributes, cost):
    assert budget.sheet_cost(ada(**attributes)) == cost


def test_disadvantages_give_nothing_back():
    assert budget.sheet_cost(ada("[traits]\nStubborn = -5\nLuck = 15")) == 15


def test_gear_is_outside_the_human_limit():
    armoured = ada("[traits]\nArmour = { points = 0, bonuses = { LST = 10 } }", ST=14)
    assert (armoured.score("LST"), budget.sheet_cost(armoured)) == (24, 40)
    assert budget.broken_limits(armoured) == []


def test_a_sheet_that_breaks_a_rule_loads_with_the_sums():
    assert budget.warnings(ada(top='path = "supernatural"', DX=20, HT=15)) == []
    over = budget.warnings(ada("[traits]\nMagery = 5", top='path = "mundane"', ST=17))
    assert "85 points of 300" in over[0]
    assert "limit of 16" in over[1]
    assert "Magery" in over[2]
    assert budget.warnings(ada(top='kind = "npc"', ST=30)) == []


def test_spend_keeps_to_the_limits(table):
    campaign = table(ada=sheet("Ada", top='path = "mundane"', ST=15))
    run(campaign, "award ada 60", "spend ada st")
    assert shown(campaign, "ada")["cp"]["free"] == 60 - 10 - 5
    assert "limit of 16" in refused(campaign, "spend ada st")
    assert "mundane" in refused(campaign, "spend ada trait Magery 5")
    assert "mundane" in refused(campaign, "spend ada spell Light 1")
    assert "whole levels" in refused(campaign, "spend ada dx 5")


@pytest.mark.parametrize(
    ("attributes", "name", "value"),
    [
        ({"DX": 13, "PER": 14}, "SPEED", 6.75),
        ({"DX": 11, "PER": 16}, "SPEED", 6.75),
        *(({"HT": ht}, "MOVE", move) for ht, move in ((10, 5), (11, 5), (13, 6), (14, 7))),
        ({"QN": 12}, "QP", 12),
        ({"HT": 13}, "FP", 13),
        ({"ST": 13}, "HP", 13),
        ({"DX": 14, "HT": 12}, "MELEE", 13),
        ({"PER": 14, "DX": 12}, "RANGED", 13),
    ],
)
def test_derived_values(attributes, name, value):
    assert ada(**attributes).exact(name) == value


def test_dodge_and_magic_sense(table):
    campaign = table()
    assert target(campaign, "rook dodge") == 9
    assert target(campaign, "zoe magic sense") == 14
    assert "is not a skill" in refused(campaign, "rook iq")


def test_what_each_skill_is_based_on():
    bases = {
        "MELEE": "Broadsword,Shield,Fast-Draw,Boxing,Brawling,Judo,Karate,Sumo Wrestling,Wrestling",
        "RANGED": "Guns (Rifle),Bow,Thrown Weapon,Beam Weapons",
        "DX": "Stealth,Acrobatics",
        "PER": "Observation,Tracking,Search",
        "KN": "History,Physics,Thaumatology",
        "IN": "Engineer,Tactics",
        "HT": "Breath Control",
        "WILL": "Meditation",
        "CH": "Acting,Diplomacy,Fast-Talk",
        "PR": "Interrogation,Intimidation,Leadership",
    }
    for base, names in bases.items():
        assert {ada().skill(name).base for name in names.split(",")} == {base}


@pytest.mark.parametrize(
    ("skill", "defaults"),
    [
        ("Broadsword", {14: 7, 11: 5, 13: 6, 15: 7}),
        ("Guns (Rifle)", {13: 7}),
        ("Tactics", {12: 5}),
        ("Fast-Talk", {11: 5}),
        ("Thaumatology", {14: 5}),
        ("Bicycling", {14: 8}),
        ("Throwing", {14: 9}),
        ("Stealth", {10: 5, 18: 9, 20: 10, 26: 10}),
        ("Karate", {11: 6, 13: 7, 15: 8}),
        ("Lasso", {14: None}),
    ],
)
def test_half_stat_defaults(skill, defaults):
    assert {base: level(at_base(base), skill) for base in defaults} == defaults


def test_no_default_from_a_second_attribute():
    assert level(ada(KN=20, IN=20, PER=20), "Stealth") == 5


@pytest.mark.parametrize(
    ("skill", "base", "levels"),
    [
        ("Broadsword", 13, {1: 10, 2: 11, 3: 11, 4: 12, 8: 13, 12: 14, 16: 15, 20: 16, 24: 17}),
        ("Stealth", 10, {4: 11}),
        ("Stealth", 20, {4: 16}),
        ("Stealth", 12, {19: 15, 20: 16}),
        ("Stealth", 14, {15: 15, 16: 16}),
        ("Guns (Rifle)", 13, {8: 14}),
        ("Karate", 13, {8: 12}),
        ("Lasso", 12, {1: 9}),
    ],
)
def test_levels_for_points(skill, base, levels):
    assert {p: level(at_base(base, f'"{skill}" = {p}'), skill) for p in levels} == levels


@pytest.mark.parametrize(
    ("facts", "first"),
    [
        ('difficulty = "easy"', 6 + 1 + 4),
        ('difficulty = "average"', 6 + 4),
        ('difficulty = "hard"', 6 - 1 + 4),
        ('difficulty = "very hard"', 6 - 1 + 3),
        ('difficulty = "hard", cost_base = 2', 6 + 2 + 4),
    ],
)
def test_cost_base_with_no_default(facts, first):
    assert level(at_base(12, f'Knots = {{ points = 1, base = "DX", {facts} }}'), "Knots") == first


def test_a_default_from_another_skill_counts_as_points(table):
    campaign = table()
    # Broadsword 16 gives Shortsword 14, which is worth 12 points at this base; 15 costs 16.
    assert target(campaign, "rook shortsword") == 14
    run(campaign, "award rook 4", "spend rook shortsword")
    assert shown(campaign, "rook")["skills"]["Shortsword"] == {"points": 4, "level": 15}


def test_rolling_on_another_base(table):
    campaign = table(ada=sheet("Ada", "[skills]\nMeditation = 4", WILL=12, HT=11))
    assert target(campaign, "ada meditation") - target(campaign, "ada meditation on ht") == 1
    assert target(table(), "rook guns -4 range") == 10


def test_talents_count_trained_or_not():
    talent = '[traits]\nSly = { level = 2, talent = ["Stealth", "Shadowing"] }'
    sly = ada(talent, "[skills]\nShadowing = 1")
    assert (level(sly, "Stealth"), level(sly, "Shadowing")) == (7, 11)
    assert budget.sheet_cost(sly) == 2 * 5 + 1


@pytest.mark.parametrize(
    ("skill", "points", "training", "punch"),
    [
        ("Karate", 2, -1, "1d-1"),
        ("Karate", 4, 0, "1d"),
        ("Karate", 8, 1, "1d+1"),
        ("Boxing", 2, 0, "1d-1"),
        ("Boxing", 4, 1, "1d"),
        ("Boxing", 8, 2, "1d+1"),
        ("Brawling", 2, 1, "1d-1"),
        ("Brawling", 4, 2, "1d"),
    ],
)
def test_training_rewards(skill, points, training, punch):
    fighter = ada(f"[skills]\n{skill} = {points}", ST=12, DX=13, HT=13)
    assert fighter.training(skill) == training
    assert str(arms(fighter)[0].damage.dice) == punch


@pytest.mark.parametrize(("points", "swing"), [(2, "2d"), (4, "2d+2"), (8, "2d+4")])
def test_weapon_master(points, swing):
    sword = '[[weapons]]\nname = "Sword"\nskill = "Broadsword"\ndamage = "sw cut"'
    master = ada('[traits]\n"Weapon Master" = 20', f"[skills]\nBroadsword = {points}", sword, ST=14)
    assert str(arms(master)[0].damage.dice) == swing


def test_the_strength_table():
    people = [ada(ST=strength) for strength in range(8, 17)]
    assert [who.lift(who.score("LST")) for who in people] == [13, 16, 20, 25, 32, 40, 50, 63, 80]
    thrust, swing = zip(*(map(str, who.muscle()) for who in people), strict=True)
    assert " ".join(thrust) == "1d-4 1d-3 1d-2 1d-1 1d 1d+1 1d+1 2d-1 2d"
    assert " ".join(swing) == "1d-2 1d-1 1d 1d+1 2d-1 2d-1 2d 2d+1 2d+2"


def test_lift_and_damage_follow_their_own_parts_of_st(table):
    derived = shown(table(ada=sheet("Ada", SST=12, LST=16)), "ada")["derived"]
    assert (derived["thrust"], derived["basic_lift"]) == ("1d", 80)


def test_strength_outside_the_table_follows_the_formula():
    # Thrust is ST - 12 and swing ST - 10 on one die, with each 4 of adds making another die.
    assert [str(dice) for dice in ada(ST=20).muscle()] == ["3d", "3d+2"]
    assert ada().lift(20) == 200


@pytest.mark.parametrize(
    ("skill", "points", "training"),
    [("Brawling", 4, 2), ("Broadsword", 4, 1), ("Judo", 4, 0), ("Physics", 4, -1), ("Judo", 7, 0)],
)
def test_training_level_by_difficulty(skill, points, training):
    assert ada(f"[skills]\n{skill} = {points}").training(skill) == training


def test_very_hard_skills_are_a_level_behind():
    # Thaumatology's default at KN 14 is 5.
    ladder = [level(at_base(14, f"Thaumatology = {p}"), "Thaumatology") for p in (1, 2, 4, 8, 12)]
    assert ladder == [8, 9, 10, 11, 12]


@pytest.mark.parametrize(("skills", "cost"), [(6, 5), (7, 10), (12, 10), (13, 15)])
def test_a_talent_is_priced_by_its_breadth(skills, cost):
    names = [name for name in ada().book.catalogue.names.values() if "(" not in name][:skills]
    assert budget.sheet_cost(ada(f"[traits]\nGifted = {{ talent = {names} }}")) == cost


def test_an_untrained_punch_is_half_the_melee_base_and_5():
    assert arms(ada(DX=14, HT=12))[0].level == 11


def test_the_other_budgets_and_limits():
    assert [budget.budget(ada(top=f'path = "{p}"')) for p in ("mundane", "supernatural")] == [
        300,
        150,
    ]
    assert budget.unusual_background(ada(top="human = false", ST=16)) == 0
    assert "limit of 16" in budget.broken_limits(ada(SST=17))[0]
    assert ada(DX=13, PER=14).dodge == 9


# The mundane path


@pytest.mark.parametrize(
    "name",
    [
        *("Pyrokinesis", "pyrokinesis 3", "TK Grab II", "Telepathy Talent", "Ritual Magery 2"),
        *("Wild Talent", "Super Luck", "Destiny (Great)", "Warp, Blink", "Divine Favor 8"),
        *("Flight (Psionic)", "Innate Attack (Burn, Magical)", "Talent (ESP)", "Chronokinesis"),
        *("Speak with Animals", "Psychic Whatnot", "Cursed"),
    ],
)
def test_the_mundane_path_bars_every_power(name):
    who = ada(f'[traits]\n"{name}" = 5', top='path = "mundane"')
    assert budget.broken_limits(who) == [f"the mundane path allows no {name}"]
    assert ada(f'[traits]\n"{name}" = 5').path == "supernatural"


@pytest.mark.parametrize(
    "name",
    [
        *(
            "Luck",
            "Danger Sense",
            "Empathy",
            "Infravision",
            "Damage Resistance 2",
            "Flight (Winged)",
        ),
        *("Phobia (Magic)", "Patron (Divine)", "Resistant to Psionics", "Static Line Training"),
    ],
)
def test_the_mundane_path_allows_the_rest(name):
    assert ada(f'[traits]\n"{name}" = 5').path == "mundane"


def test_a_trait_may_only_share_a_powers_name():
    assert ada("[traits]\nDowsing = { points = 1, supernatural = false }").path == "mundane"


def test_spend_refuses_a_power_on_the_mundane_path(table):
    campaign = table()
    run(campaign, "award party 5")
    assert "mundane path allows no Pyrokinesis" in refused(
        campaign, "spend rook trait Pyrokinesis 5"
    )
    run(campaign, "spend zoe trait Pyrokinesis 5")
    assert shown(campaign, "zoe")["cp"]["free"] == 0


def test_a_sheet_logged_as_mundane_stays_so():
    then = ada("[traits]\nPyrokinesis = { points = 5, supernatural = false }")
    kept = on_logged_path(ada("[traits]\nPyrokinesis = 5").sheet, then)
    assert budget.budget(profile_of(then.book, kept)) == 300
    assert on_logged_path(ada("[traits]\nMagery = 5").sheet, then).path is None


# Languages, spells and chains of defaults


def test_a_language_is_an_average_kn_skill_with_no_default(table):
    campaign = table(ada=sheet("Ada", '[skills]\n"Language (Welsh)" = 4', KN=12))
    assert target(campaign, "ada welsh") == 12
    assert "default" in refused(campaign, "ada language (french)")
    run(campaign, "award ada 2", "spend ada language (french)")
    assert shown(campaign, "ada")["skills"]["Language (French)"] == {"points": 1, "level": 10}
    assert "Name the language" in refused(table(), "spend rook language")


@pytest.mark.parametrize("rules", ["gurps4e", "racial-average", "escargo"])
def test_elsewhere_a_language_is_an_average_mental_skill(rules):
    who = built(rules, '[skills]\n"Language (Welsh)" = 4\nActing = 4')
    assert level(who, "Language (Welsh)") == level(who, "Acting")
    assert level(who, "Language (French)") is None


def test_a_spell_has_the_default_that_it_states(table):
    spells = "[spells]\nLight = { default = -6, cost = 1 }\nDaze = { cost = 3 }\nFog = 4"
    glow = "Glow = { defaults = { Fog = -2 }, cost = 1 }"
    campaign = table(ada=sheet("Ada", "[traits]\nMagery = { level = 2 }", spells, glow, KN=14))
    # 14 / 2 + 5 - 6, and Magery.
    assert target(campaign, "cast ada light =8") == 8
    assert left(campaign, "ada", "QP") == 9
    assert target(campaign, "cast ada glow =8") == 14
    assert "default" in refused(campaign, "cast ada daze")
    run(campaign, "award ada 1", "spend ada light")
    assert target(campaign, "cast ada light =8") == 14


def test_the_campaign_may_state_a_spells_default(table):
    campaign = table(
        settings="[spells]\nLight = { default = -6, cost = 1 }\nFog = { cost = 2 }",
        ada=sheet("Ada", top='path = "supernatural"', KN=14),
        bo=sheet("Bo", "[spells]\nlight = { default = -4 }", KN=14),
        cy=sheet("Cy", KN=14),
    )
    assert [target(campaign, f"cast {who} light =6") for who in ("ada", "bo")] == [6, 8]
    assert left(campaign, "bo", "QP") == 9
    assert list(campaign.state.profile("ada").sheet.spells) == ["Light"]
    assert "mundane" in refused(campaign, "cast cy light")
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state
    with pytest.raises(Refusal, match="penalty such as"):
        table(settings="[spells]\nLight = { default = 6 }")


def test_a_power_that_the_log_took_for_ordinary_changes_no_budget(table):
    campaign = table(ada=sheet("Ada", "[traits]\nDowsing = { points = 5, supernatural = false }"))
    run(campaign, "start")
    edit(campaign, "characters/ada.toml", ", supernatural = false", "")
    for _ in range(2):
        assert budget.budget(campaign.state.profile("ada")) == 300
        assert "mundane path allows no Dowsing" in " ".join(sheet_warnings(campaign))
        run(campaign, "note on")


def chain(length, link):
    rows = [f"S{n} = {{ points = 1, {link.replace('#', str(n + 1))} }}" for n in range(length)]
    return "\n".join(["[skills]", *rows, f'S{length} = {{ level = 14, base = "DX" }}'])


@pytest.mark.parametrize(
    ("rules", "penalty", "first"),
    [("house", 0, 14), ("gurps4e", 0, 14), ("racial-average", 0, 14), ("escargo", -1, 8)],
)
def test_a_long_chain_of_defaults_has_a_level(rules, penalty, first):
    # A point does not lift a default of 14. ESCARGO's must weaken, which leaves a point's worth.
    who = built(rules, chain(500, f'base = "DX", defaults = {{ S# = {penalty} }}'))
    assert level(who, "S0") == first


@pytest.mark.parametrize("rules", ["house", "gurps4e", "racial-average", "escargo"])
def test_techniques_rest_on_each_other_up_to_a_limit(rules):
    link = 'technique_of = "S#", default = -1, limit = 0'
    assert level(built(rules, chain(50, link)), "S0") == 14
    with pytest.raises(Refusal, match="only 50 deep"):
        built(rules, chain(500, link))

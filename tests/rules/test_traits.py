"""What traits and techniques do in play, and how Hashmark says what it has left out."""

import pytest

from rules.character import traits as known
from rules.health.events import Wounded
from rules.log.rolled import Remarked
from rules.play.answers import Question
from tests.rules.playing import edit, npc, of, refused, rolls, run, sheet, shown, target
from tests.rules.test_creatures import injury, traits, weapon

SKILLS = "[skills]\nBroadsword = { level = 14 }\nRapier = { level = 14 }\nStaff = { level = 12 }"


def armed(name, skill=""):
    return f'[[weapons]]\nname = "{name}"\nskill = "{skill or name}"\ndamage = "sw cr"'


@pytest.fixture
def ada(table):
    def make(*tables, top="", bo=(), **attributes):
        return table("gurps4e", ada=sheet("Ada", *tables, top=top, **attributes), bo=npc("Bo", *bo))

    return make


def conditions(campaign):
    return campaign.state.characters["ada"].conditions


@pytest.mark.parametrize(
    ("trait", "roll", "wanted"),
    [
        ('"Enhanced Dodge" = { level = 2 }', "dodge", 10),
        ('"Enhanced Dodge" = 30', "dodge", 10),
        ('"Enhanced Dodge" = { level = 2, bonuses = { dodge = 2 } }', "dodge", 10),
        ('"Enhanced Dodge" = { counted = true }', "dodge", 8),
        ("Enhanced Parry", "parry", 11),
        ("Enhanced Parry (Broadsword)", "parry", 11),
        ("Enhanced Parry 2 (Broadsword)", "parry", 12),
        ('"Enhanced Parry (Broadsword)" = 10', "parry", 12),
        ("Enhanced Parry (Staff)", "parry", 10),
        ('"Enhanced Parry (Bare Hands)" = { level = 4 }', "parry", 12),  # DX 10: 8 + 4
        ('"Acute Taste & Smell" = { level = 2 }', "smell", 12),
        ('"Night Vision" = 3', "dx -5 dark", 8),
        ("Night Vision 9", "dx -5 darkness", 10),
        ("Night Vision 9", "dx -10 dark", 0),
        ("Night Vision 3", "dx -5 slippery", 5),
        ("Night Vision 3", "dx -5 dark +3 night vision", 8),
        ("Dark Vision", "dx -10 dark", 10),
    ],
)
def test_a_trait_by_its_name(ada, trait, roll, wanted):
    campaign = ada(traits(trait), SKILLS, armed("Broadsword"))
    assert target(campaign, f"roll ada {roll} =10 force") == wanted


def test_night_vision_meets_the_scenes_darkness(ada):
    assert target(ada(traits("Night Vision 2")), "mod scene -3 dark", "ada dx") == 9


def test_strength_is_counted_once(ada):
    both = traits("Lifting ST 2", "Striking ST 3")
    derived = shown(ada(both), "ada")["derived"]
    assert (derived["basic_lift"], derived["swing"]) == (29, "2d-1")  # ST 12 and ST 13
    assert shown(ada(both, LST=12, SST=13), "ada")["derived"] == derived


@pytest.mark.parametrize(
    ("trait", "top", "blow", "wanted"),
    [
        ("Damage Resistance 3", "", "4 cr", 1),
        ("Damage Resistance 3", "", "1 cr @eye", 4),
        ("Damage Resistance 3", "dr = 2", "4 cr", 2),
        ("Damage Resistance 3", "dr = { torso = 1 }", "4 cr @arm", 1),
        ('"Damage Resistance" = { level = 3, bonuses = { dr = 3 } }', "", "4 cr", 1),
        ('"Damage Resistance" = { level = 3, notes = "Partial (Skull)" }', "", "4 cr", 4),
        ("Damage Resistance 6 (Tough Skin)", "", "5 cr", 1),
        ("Damage Resistance 4 (Hardened 1)", "", "5(2) cr", 1),
    ],
)
def test_damage_resistance_where_the_sheet_states_no_dr(ada, trait, top, blow, wanted):
    assert injury(ada(traits(trait), top=top), f"hit ada {blow}") == wanted


def parries(campaign, count):
    run(campaign, "fight bo")
    return [rolls(campaign, "attack bo ada parry =9 =6")[1].target for _ in range(count)]


@pytest.mark.parametrize(
    ("trait", "arm", "wanted"),
    [
        ("Luck", "Broadsword", [10, 6]),
        ("Luck", "Rapier", [10, 8, 6]),
        ("Weapon Master", "Broadsword", [10, 8, 6]),
        ("Weapon Master (Rapier)", "Broadsword", [10, 6]),
        ("Trained by a Master", "Rapier", [10, 9, 8]),
    ],
)
def test_further_parries(ada, trait, arm, wanted):
    assert parries(ada(traits(trait), SKILLS, armed(arm)), len(wanted)) == wanted


def test_parries_are_counted_by_weapon_and_not_by_its_uses(ada):
    uses = armed("Sword (Swung)", "Broadsword"), armed("Sword thrust", "Broadsword")
    assert parries(ada(SKILLS, *uses, armed("Staff")), 3) == [10, 9, 6]


@pytest.mark.parametrize(("trait", "wanted"), [("Luck", 8), ("Weapon Master (Broadsword)", 11)])
def test_rapid_strike(ada, trait, wanted):
    assert target(ada(traits(trait), SKILLS, armed("Broadsword")), "attack ada bo rapid") == wanted


TECHNIQUES = """Karate = { level = 13 }
Kicking = { technique_of = "Karate", default = -2, difficulty = "hard", limit = 0, points = 3 }
"Targeted Attack (Broadsword Swing/Neck)" = { technique_of = "Broadsword", level = 12 }
"Ground Fighting (Broadsword)" = { technique_of = "Broadsword", level = 13 }"""


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("attack ada bo kick", 13),
        ("attack ada bo punch", 13),
        ("attack ada bo broadsword @neck", 12),
        ("attack ada bo broadsword @face", 9),
        ("attack ada bo rapier @neck", 9),
        ("posture ada lying; attack ada bo broadsword", 13),
        ("posture ada lying; attack ada bo rapier", 10),
    ],
)
def test_a_technique_serves_the_move_that_it_is_named_for(ada, lines, wanted):
    campaign = ada(SKILLS, TECHNIQUES, armed("Broadsword"), armed("Rapier"))
    assert target(campaign, *lines.split("; ")) == wanted


def test_a_stated_level_takes_a_change_of_encumbrance(ada):
    campaign = ada("[skills]\nStealth = { level = 12 }", top="encumbrance = 1")
    assert target(campaign, "ada stealth") == 12
    assert target(campaign, "set ada encumbrance 3", "ada stealth") == 10
    edit(campaign, "campaign.toml", "[settings]", "[settings]\nstated_levels_follow_load = false")
    assert target(campaign, "ada stealth") == 12


def test_an_npcs_usual_attack_is_its_best(ada):
    arms = weapon("1d-2 cr", name="Shield Bash"), weapon("2d cut", name="Axe")
    campaign = ada(*arms, bo=arms)
    run(campaign, "attack bo ada =17", "attack ada bo =17")
    used = [campaign.state.characters[who].last_attack.weapon for who in ("bo", "ada")]
    assert used == ["Axe", "Shield Bash"]


@pytest.mark.parametrize(("damage", "remarked"), [("1d cr", True), ("1d imp", False)])
def test_a_club_at_the_eye(ada, damage, remarked):
    assert ("at an eye" in run(ada(weapon(damage)), "attack ada bo @eye =12").text) == remarked


@pytest.mark.parametrize(("kind", "wanted"), [("regular", [11, 13]), ("area", [14, 16])])
def test_magic_resistance(ada, kind, wanted):
    spell = f'[spells]\nDaze = {{ level = 14, cost = 1, kind = "{kind}" }}'
    campaign = ada(spell, bo=[traits("Magic Resistance 3")])
    assert [roll.target for roll in rolls(campaign, "cast ada daze vs bo =9 =9")] == wanted


def test_the_unfazeable_make_no_fright_check(ada):
    assert rolls(ada(traits("Unfazeable")), "fright ada") == []


def test_no_self_control_roll_where_none_is_allowed(ada):
    campaign = ada(traits("Greed = { irresistible = true }"))
    assert "no roll" in refused(campaign, "selfcontrol ada")


@pytest.mark.parametrize(
    ("dice", "wanted"), [(10, ()), (11, ("unconscious",)), (12, ("unconscious",))]
)
def test_passing_a_death_check_only_by_hard_to_kill_is_a_collapse(ada, dice, wanted):
    campaign = ada(traits("Hard to Kill 2"))
    run(campaign, f"check ada death ={dice}")
    assert conditions(campaign) == wanted


def test_supernatural_durability(ada):
    campaign = ada(traits("Supernatural Durability (Fire)"), ST=50, HP=10)
    receipt = run(campaign, "hit ada 9 cr @arm")
    assert [(w.injury, w.shock) for w in of(receipt, Wounded)] == [(9, 0)]
    assert (conditions(campaign), shown(campaign, "ada")["derived"]["move"]) == ((), 5)
    assert rolls(campaign, "hit ada 30 cut") == [] and conditions(campaign) == ()
    run(campaign, "hit ada 9 cr @arm", "hit ada 40 cr")
    assert conditions(campaign) == ("crippled arm",)
    run(campaign, "hit ada 1 burn")
    assert "dead" in conditions(campaign)
    whole = ada(traits("Supernatural Durability"), HP=10)
    run(whole, "hit ada 100 burn")
    assert "dead" in conditions(whole)


def test_the_unnatural_die_at_once_and_the_unkillable_last(ada):
    campaign = ada(traits("Fragile (Unnatural)"))
    run(campaign, "hit ada 20 burn =3")
    assert "dead" in conditions(campaign)
    campaign = ada(traits("Unkillable"))
    assert [roll.action for roll in rolls(campaign, "hit ada 109 burn =3")] == ["knockdown"]
    assert "dead" not in conditions(campaign)
    run(campaign, "hit ada 1 burn")
    assert "dead" in conditions(campaign)


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [
        ("Slow", (1, 12 * 3600)),
        ("Regular", (1, 3600)),
        ("Fast", (1, 60)),
        ("Very Fast", (1, 1)),
        ("Extreme", (10, 1)),
        ("1 HP per 6 hours", (1, 6 * 3600)),
        ("Fast, only in water", None),
    ],
)
def test_the_rate_of_regeneration(ada, kind, wanted):
    profile = ada(traits(f"Regeneration ({kind})")).state.profile("ada")
    assert known.regeneration(profile) == wanted


def test_each_trait_says_whether_it_is_applied(ada):
    wanted = {
        "Unfazeable": True, "Greed": True, "Injury Tolerance (Unliving)": True, "Silence": True,
        "Injury Tolerance (Swarm)": False, "Vulnerability": False, "Regeneration": False,
        "Enhanced Parry (Spoons)": False, "Likes cats": False,
    }  # fmt: skip
    found = shown(ada(traits(*wanted)), "ada")["traits"]
    assert {name: trait["applied"] for name, trait in found.items()} == wanted


def test_the_gm_alone_is_told_what_was_left_out_of_an_exchange(ada):
    campaign = ada(bo=[traits("Injury Tolerance (Unliving, Swarm)", "Invisibility", "Likes cats")])
    said = of(run(campaign, "attack ada bo =9 =15 =6"), Remarked)
    assert [(one.text, one.private) for one in said if "Not applied" in one.text] == [
        ("Not applied: Bo's Invisibility", True),
        ("Not applied: Bo's Injury Tolerance (Swarm)", True),
    ]


def situation(when, more=""):
    return f'Knack = {{ situations = [{{ when = "{when}", bonus = 2{more} }}] }}'


@pytest.mark.parametrize(
    ("trait", "line", "taken"),
    [
        ("Silence 2", "ada stealth", 'ada stealth +4 "Silence"'),
        (situation("to Stealth at night"), "ada stealth ", 'ada stealth +2 "Knack"'),
        (situation("to Stealth at night"), "ada dx", None),
        (situation("to Influence rolls"), "ada diplomacy", 'ada diplomacy +2 "Knack"'),
        (situation("to all who will listen"), "ada will", None),
        (situation("to IQ-based skills when alone"), "ada cooking", 'ada cooking +2 "Knack"'),
        (situation("to others' Hearing rolls"), "ada hearing", None),
        (situation("to resist Sex Appeal"), "ada sex appeal", None),
        (situation("from sailors"), "react ada", 'react ada +2 "Knack"'),
        (situation("from sailors"), "ada will", None),
        (situation("to HT"), "contest ada ht vs bo ht", 'contest ada ht +2 "Knack" vs bo ht'),
        (situation("orcs", ', to = "attacks"'), "a ada bo dodge", 'a ada bo +2 "Knack" dodge'),
        ("Resistant to Poison (+3)", "ada ht", 'ada ht +3 "Resistant to Poison"'),
    ],
)
def test_a_situation_is_offered_first_and_once(ada, trait, line, taken):
    campaign = ada(traits(trait))
    preview = campaign.preview(line)
    assert not preview.refused and ("Tab:" in preview.text) == bool(taken)
    if taken:
        first = preview.completions[0]
        assert line[: first.start] + first.text == taken
        after = campaign.preview(taken)
        assert not after.refused and "Tab:" not in after.text


def test_a_situation_is_among_a_questions_choices(ada):
    campaign = ada(traits(situation("on a ship", ', to = "knockdown"')))
    with pytest.raises(Question) as asked:
        campaign.ask("hit ada 6 burn")
    assert asked.value.choices[0] == '+2 "Knack"'


def test_a_situation_that_is_applied_by_name_is_not_offered(ada):
    fit = 'Fit = { situations = [{ when = "to all HT rolls to avoid death", bonus = 1 }] }'
    assert "Tab:" not in ada(traits(fit)).preview("ada ht").text


def test_a_trolls_bane_can_kill_it_and_does_not_regenerate(ada):
    heel = 'Unkillable = { notes = "Achilles\' Heel (Burning or corrosion damage)" }'
    campaign = ada(traits(heel, "Regeneration (Fast, not vs. fire)"), ST=50, HP=10)
    assert "past Regeneration" not in run(campaign, "hit ada 16 tox =3").text
    receipt = run(campaign, "hit ada 4 burn =3")
    assert "past Regeneration" in receipt.text and "death" in receipt.text
    assert "Not applied" not in receipt.text


def test_regeneration_stops_at_what_was_burnt_until_that_is_healed_otherwise(ada):
    campaign = ada(traits("Regeneration (Fast, not vs. fire)"), ST=50, HP=19)
    run(campaign, "start", "hit ada 5 cr", "hit ada 4 burn")
    assert run(campaign, "time +2min").state.characters["ada"].lost == {"HP": 7}
    assert run(campaign, "time +20min").state.characters["ada"].lost == {"HP": 4}
    run(campaign, "hp ada +3", "hit ada 6 cr")
    assert run(campaign, "time +20min").state.characters["ada"].lost == {"HP": 1}
    assert run(campaign, "undo 3").state.characters["ada"].lost == {}


def test_a_stated_rate_of_regeneration_is_not_multiplied_again(ada):
    campaign = ada(traits("Regeneration (2 HP per second)"), HP=20)
    run(campaign, "hp ada -9", "time +3s")
    assert shown(campaign, "ada")["pools"]["HP"]["current"] == 17


@pytest.mark.parametrize(
    ("skill", "parry", "wanted"), [("Rapier", 1, 11), ("Staff", 2, 12), ("Staff", 3, 12)]
)
def test_a_parry_that_a_weapon_states_is_not_enhanced_again(ada, skill, parry, wanted):
    campaign = ada(traits(f"Enhanced Parry ({skill})"), SKILLS, armed(skill), f"parry = {parry}")
    assert target(campaign, "roll ada parry") == wanted


def test_striking_strength_for_one_attack_is_left_to_the_gm(ada):
    found = shown(ada(traits('"Striking ST" = { level = 9, notes = "Bite only" }')), "ada")
    assert (found["derived"]["swing"], found["traits"]["Striking ST"]["applied"]) == ("1d", False)


def test_a_stated_dr_holds_damage_resistance_unless_that_is_limited(ada):
    campaign = ada(traits("Damage Resistance (no. 2)", "Damage Resistance (Limited)"), top="dr = 2")
    told = run(campaign, "hit ada 1 cr").text
    assert "Not applied: Ada's Damage Resistance (Limited)." in told

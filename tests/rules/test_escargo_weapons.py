"""ESCARGO in a fight: skills built from their abilities, and the wrong weapon."""

import pytest

from rules.character.weapons import arms, bare_hands
from rules.errors import Refusal
from tests.rules.built import built, level
from tests.rules.playing import npc, rolls, sheet

RAPIER = '[[weapons]]\nname = "Rapier"\nskill = "Rapier"\ndamage = "thr+1 imp"'
THUG = npc("Thug", '[[weapons]]\nname = "Club"\nlevel = 12\ndamage = "1d cr"')


def holding(skills, skill, *damages, campaign=""):
    rows = (
        f'{{ name = "W{n}", skill = "{skill}", damage = "{d}" }}' for n, d in enumerate(damages)
    )
    return built("escargo", f"weapons = [{', '.join(rows)}]\n[skills]\n{skills}", campaign)


def dueling(abilities, more="level = 14"):
    return f'Dueling = {{ base = "DX", {more}, abilities = {{ {abilities} }} }}'


@pytest.mark.parametrize(
    ("skills", "parry", "retreat"),
    [
        ("Shortsword.level = 16", 10, 1),
        ("Rapier.level = 14", 10, 3),
        ("Smallsword.level = 16", 10, 3),
        ("Rapier = { level = 14, abilities = { strike = 2, parry = 2 } }", 10, 1),
    ],
)
def test_a_rapier_has_a_fencing_parry_only_in_a_fencers_hand(table, skills, parry, retreat):
    campaign = table("escargo", ada=sheet("Ada", "[skills]", skills, RAPIER, DX=10), thug=THUG)
    defence = rolls(campaign, "attack thug ada parry retreat =10 =3")[1]
    assert defence.target == parry + retreat


def test_a_default_from_dx_gives_no_fencing_parry():
    arm = arms(holding("", "Rapier", "thr imp"))[0]
    assert (arm.level, arm.parry, arm.fencing) == (5, 5, False)


def test_a_fencer_cannot_fence_with_an_axe():
    assert not arms(holding("Rapier.level = 20", "Axe/Mace", "sw+2 cut"))[0].fencing


def test_each_use_of_the_wrong_weapon_has_its_own_default():
    same_length = 'Spear.level = 16\nPolearm.length = "medium"'
    who = holding(same_length, "Polearm", "thr+3 imp", "sw+3 cut")
    assert [arm.level for arm in arms(who)[:2]] == [16 - 2, 16 - 6]
    assert who.book.system.remark(who, who.skill("Polearm")) == "Ease 0; 14 if thrust"


def test_an_attack_rolls_the_default_for_its_use(table):
    uses = (("Point", "thr+3 imp"), ("Blade", "sw+3 cut"))
    halberd = (f'[[weapons]]\nname = "{n}"\nskill = "Polearm"\ndamage = "{d}"' for n, d in uses)
    campaign = table("escargo", ada=sheet("Ada", "[skills]\nSpear.level = 16", *halberd), thug=THUG)
    found = [rolls(campaign, f"attack ada thug {name} =16")[0].target for name, _ in uses]
    # A length longer than a spear, too.
    assert found == [16 - 2 - 2, 16 - 2 - 6]


def test_each_use_takes_the_best_of_the_default_and_the_skill_itself():
    who = holding("Spear.level = 16\nPolearm = { points = 2, default_from = 'none' }", "Polearm",
                  "thr imp", "sw cut")  # fmt: skip
    assert [arm.level for arm in arms(who)[:2]] == [12, 10]


def test_format_1_put_a_weapon_to_its_first_use_with_its_own_abilities():
    old = "settings.wrong_weapon = false"
    assert arms(holding("Spear.level = 16", "Polearm", "thr imp", campaign=old))[0].level == 8
    assert arms(holding("Shortsword.level = 16", "Rapier", "thr imp", campaign=old))[0].fencing


@pytest.mark.parametrize(
    ("abilities", "ease"),
    [
        ("strike = 2, parry = 2", 0),
        ("parry = 2", 2),
        ('strike = 2, parry = 2, "improved parry" = 4, "off-hand use" = 4', -1),
        ("strike = 2, parry = 2, improved_parry = 2, damage_bonus = 0", -2),
    ],
)
def test_the_ease_of_a_combat_skill_is_that_of_its_abilities_combined(abilities, ease):
    assert level(holding(dueling(abilities, "points = 2"), "Dueling"), "Dueling") == 10 + ease


@pytest.mark.parametrize(
    ("abilities", "expected"),
    [
        ("strike = 2", (14, None, False, "2d cut")),
        ("parry = 2", (5, 10, False, "2d cut")),
        ("strike = 2, parry = 2, improved_parry = 4", (14, 10, True, "2d cut")),
        ("strike = 2, damage_bonus = 2", (14, None, False, "2d+4 cut")),
    ],
)
def test_a_skill_has_just_the_abilities_among_its_parts(abilities, expected):
    arm = arms(holding(dueling(abilities), "Dueling", "sw+1d cut"))[0]
    assert (arm.level, arm.parry, arm.fencing, str(arm.damage)) == expected


def test_the_wrong_weapon_has_the_abilities_of_the_skill_behind_it():
    sword = dueling("strike = 2, damage_bonus = 2", 'level = 16, length = "medium"')
    arm = arms(holding(sword, "Shortsword", "sw cut"))[0]
    assert (arm.level, arm.parry, str(arm.damage)) == (14, None, "1d+2 cut")


def test_a_style_adds_its_abilities_to_those_of_its_parts():
    style = dueling("improved_parry = 2", 'points = 20, parts = ["Broadsword"]')
    arm = arms(holding(style, "Broadsword", "sw cut"))[0]
    assert (arm.level, arm.parry, arm.fencing) == (10 + 6 - 1, 10, True)


def test_an_unarmed_skill_serves_for_the_moves_it_has():
    def hands(line):
        who = built("escargo", f"[skills]\n{line}")
        return arms(who)[0].level, str(arms(who)[0].damage), bare_hands(who).parry

    fists = 'level = 14, groups = ["unarmed"]'
    assert hands(dueling("strike = 2, damage_bonus = 2", fists)) == (14, "1d-1 cr", 8)
    assert hands(dueling("parry = 2", fists)) == (10, "1d-3 cr", 10)
    assert hands("Karate = { level = 14, abilities.strike = 1 }") == (14, "1d-3 cr", 8)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (dueling("improved_parry = 2"), 'needs a "parry"'),
        (dueling("strike = 2", "ease = 1"), 'takes no "ease"'),
        (dueling("riposte = 2"), 'unknown key "riposte"'),
    ],
)
def test_abilities_that_cannot_stand(line, why):
    with pytest.raises(Refusal, match=why):
        holding(line, "Dueling")


@pytest.mark.parametrize(("more", "second"), [("", 14 - 4 - 4), (", off_hand_use = 4", 14 - 4)])
def test_off_hand_use_lifts_the_off_hands_penalty(table, more, second):
    foil = '[[weapons]]\nname = "Foil"\nskill = "Dueling"\ndamage = "thr imp"'
    ann = sheet("Ann", f"[skills]\n{dueling(f'strike = 2{more}')}", foil)
    campaign = table("escargo", ann=ann, thug=THUG)
    campaign.roller = lambda sides: 4
    blows = rolls(campaign, "attack ann thug foil dual")
    assert [blow.target for blow in blows] == [14 - 4, second]

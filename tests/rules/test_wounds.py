"""Damage through armour, and what follows a wound."""

from fractions import Fraction

import pytest

from rules.dice import read_dice
from rules.health.events import Wounded
from tests.rules.playing import left, npc, of, refused, rolls, run, sheet, shown, target


@pytest.fixture
def victim(table):
    def make(*tables, top="", **attributes):
        return table(ada=sheet("Ada", *tables, top=top, **attributes), bo=npc("Bo"))

    return make


@pytest.mark.parametrize(
    ("hp", "blow", "injury", "shock", "crippled", "knockdown"),
    [
        (10, "7 cut dr 4", 4, 4, False, None),
        (10, "10(2) pi dr 5", 8, 4, False, 10),
        (10, "6(0.5) cut dr 2", 3, 3, False, None),
        (10, "3(0.5) pi", 1, 1, False, None),
        (10, "5 cr @arm", 5, 4, False, None),
        (10, "6 cr @arm", 6, 4, True, 10),
        (10, "9 imp @arm", 6, 4, True, 10),
        (12, "9 cr @arm", 7, 4, True, 10),
        (12, "4 cr @hand", 4, 4, False, None),
        (12, "5 cr @hand", 5, 4, True, 10),
        (10, "3 pi @skull", 4, 4, False, 10),
        (10, "5 pi @skull", 12, 4, False, 0),
        (10, "5 tox @skull", 3, 3, False, 10),
        (10, "1 pi @eye", 4, 4, True, 0),
        (10, "4 cor @face", 6, 4, False, 5),
        (10, "6 cr @groin", 6, 4, False, 5),
        (14, "2 pi @vitals", 6, 4, False, 10),
        (14, "3 pi @vitals", 9, 4, False, 5),
        (14, "2 burn @vitals beam", 4, 4, False, 10),
        (10, "4 cut @neck", 8, 4, False, 10),
        (10, "2 cr @neck", 3, 3, False, None),
        (20, "5 cr", 5, 2, False, None),
        (10, "5 pi- dr 4", 1, 1, False, None),
        (10, "2 pi+", 3, 3, False, None),
        (10, "2 pi++", 4, 4, False, None),
        (10, "7 pi half", 3, 3, False, None),
        (10, "4 cut dr 4", 0, 0, False, None),
        (10, "9 imp injury 2", 2, 2, False, None),
    ],
)
def test_a_blow(victim, hp, blow, injury, shock, crippled, knockdown):
    campaign = victim(HP=hp, ST=20)
    made = rolls(campaign, f"hit ada {blow} =3")
    ada = campaign.state.characters["ada"]
    assert (hp - left(campaign, "ada"), ada.shock) == (injury, shock)
    assert any("crippled" in condition for condition in ada.conditions) == crippled
    assert next((roll.target for roll in made if roll.action == "knockdown"), None) == knockdown


@pytest.mark.parametrize(
    ("dice", "times", "scaled"),
    [("2d+3", 1.5, "3d+4"), ("1d+2", 1.5, "1d+4"), ("2d-1", 1.5, "3d-2"), ("1d+1", 2, "2d+2")],
)
def test_dice_and_adds_scale(dice, times, scaled):
    assert str(read_dice(dice).scaled(Fraction(times))) == scaled


@pytest.mark.parametrize(
    ("blow", "injury"),
    [
        ("2d+3 cut dr 3 =11", 11),
        ("1d cut dr 5 =6", 0),
        ("1d pi- =6", 3),
        ("1d-4 cr =1", 0),
        ("1d-4 pi =1", 1),
        ("2d cut =!6", 9),
    ],
)
def test_rolled_damage(victim, blow, injury):
    assert of(run(victim(HP=30), f"hit ada {blow}"), Wounded)[0].injury == injury


@pytest.mark.parametrize(("blow", "injury"), [("10 cr", 2), ("10 pi", 1), ("9 cut", 0)])
def test_blunt_trauma(victim, blow, injury):
    campaign = victim("[dr]\nall = { all = 12, flexible = true }")
    assert of(run(campaign, f"hit ada {blow}"), Wounded)[0].injury == injury


@pytest.mark.parametrize(
    ("trait", "shock", "knockdown"),
    [
        ('"High Pain Threshold" = 10', 0, 13),
        ('"Low Pain Threshold" = -10', 8, 6),
        ("Fit = 5", 4, 11),
    ],
)
def test_traits_that_meet_a_wound(victim, trait, shock, knockdown):
    campaign = victim("[traits]", trait)
    assert target(campaign, "hit ada 6 burn =3") == knockdown
    assert campaign.state.characters["ada"].shock == shock


def test_a_man_takes_double_shock_in_the_groin(victim):
    receipt = run(victim(top='sex = "male"'), "hit ada 3 cr @groin")
    assert receipt.state.characters["ada"].shock == 6


@pytest.mark.parametrize(
    ("roll", "conditions"), [(10, ()), (14, ("stunned",)), (15, ("unconscious",))]
)
def test_knockdown(victim, roll, conditions):
    ada = run(victim(), f"hit ada 6 burn ={roll}").state.characters["ada"]
    assert (ada.conditions, ada.posture) == (conditions, "lying" if conditions else "standing")


@pytest.mark.parametrize(
    ("blow", "checks", "conditions"),
    [
        ("19 burn =9", 0, ()),
        ("20 burn =9 =10", 1, ()),
        ("20 burn =9 =12", 1, ("mortally wounded",)),
        ("20 burn =9 =13", 1, ("dead",)),
        ("50 burn =9 =9 =9 =9 =9", 4, ()),
        ("60 burn", 0, ("dead",)),
        ("110 burn", 0, ("dead", "destroyed")),
    ],
)
def test_death(victim, blow, checks, conditions):
    campaign = victim()
    assert sum(roll.action == "death" for roll in rolls(campaign, f"hit ada {blow}")) == checks
    assert campaign.state.characters["ada"].conditions == conditions


def test_the_mortally_wounded_do_not_act(victim):
    campaign = victim()
    run(campaign, "check ada death =11")
    assert "mortally wounded" in refused(campaign, "attack ada bo")


def test_checks_go_knockdown_death_knockback(victim):
    made = rolls(victim("[skills]\nAcrobatics = 12"), "hit ada 24 cr =9 =9 =9")
    assert [(roll.action, roll.target) for roll in made] == [
        ("knockdown", 10),
        ("death", 10),
        ("knockback", 12 - 2),
    ]


@pytest.mark.parametrize(
    ("blow", "pushed"), [("7 cr", False), ("8 cr", True), ("8 cut", False), ("8 cut dr 8", True)]
)
def test_knockback(victim, blow, pushed):
    assert ("knocked back 1 yard." in run(victim(HP=40), f"hit ada {blow}").text) == pushed


@pytest.mark.parametrize(
    ("lines", "move", "dodge"),
    [
        ("fp ada -1; hp ada -6", 5, 9),
        ("hp ada -7", 3, 5),
        ("fp ada -7", 3, 5),
        ("hp ada -7; fp ada -7", 2, 3),
        ("set ada encumbrance 2", 3, 7),
        ("set ada encumbrance 2; hp ada -7", 1, 3),
    ],
)
def test_reeling_and_tired(victim, lines, move, dodge):
    campaign = victim(PER=14)
    run(campaign, *lines.split("; "))
    derived = shown(campaign, "ada")["derived"]
    assert (derived["move"], derived["dodge"]) == (move, dodge)


def test_fatigue_halves_lifting_but_not_damage(victim):
    campaign = victim(ST=13)
    assert target(campaign, "fp ada -7", "ada lst") == 7
    assert (shown(campaign, "ada")["derived"]["thrust"], left(campaign, "ada")) == ("1d+1", 13)


def test_fatigue_below_zero(victim):
    campaign = victim(HP=30)
    run(campaign, "hit ada 8 fat", "fp ada -5")
    assert (left(campaign, "ada", "FP"), left(campaign, "ada")) == (-3, 27)
    run(campaign, "fp ada -9")
    assert (left(campaign, "ada", "FP"), left(campaign, "ada")) == (-10, 18)
    assert "unconscious" in shown(campaign, "ada")["conditions"]


@pytest.mark.parametrize(
    ("trait", "drop"),
    [
        ("dx", 3),
        ("kn", 3),
        ("in", 3),
        ("bow", 3),
        ("per", 0),
        ("ht", 0),
        ("dodge", 0),
        ("parry", 0),
    ],
)
def test_what_shock_lowers_outside_a_fight(victim, trait, drop):
    campaign = victim("[skills]\nBow = 4")
    whole = target(campaign, f"ada {trait}")
    assert target(campaign, "hit ada 1 burn", "hit ada 2 burn", f"ada {trait}") == whole - drop
    assert campaign.state.characters["ada"].shock == 3 - drop


@pytest.mark.parametrize("line", ["rest 1", "end", "clear ada shock"])
def test_shock_passes(victim, line):
    assert run(victim(), "hit ada 2 burn", line).state.characters["ada"].shock == 0

"""Slams and falls."""

from fractions import Fraction

import pytest

from rules.book.ruleset import RULESETS
from rules.health.events import Wounded
from rules.impacts.collisions import collision_dice, falling_speed
from rules.log.rolled import Rolled, Thrown
from tests.rules.playing import left, npc, of, refused, run, sheet


@pytest.fixture
def pair(table):
    def make(*tables, rules="gurps4e"):
        return table(rules, ada=sheet("Ada", *tables, HP=12), guard=npc("Guard", HP=10))

    return make


def postures(campaign):
    return tuple(campaign.state.characters[who].posture for who in ("ada", "guard"))


@pytest.mark.parametrize(
    ("hp", "speed", "dice"),
    [(5, 5, "1d-3"), (13, 2, "1d-2"), (10, 5, "1d-2"), (12, 5, "1d-1"), (11, 9, "1d-1"),
     (10, 10, "1d"), (10, 14, "1d"), (10, 15, "2d"), (25, 10, "3d")],
)  # fmt: skip
def test_dice_are_hp_times_speed_over_100(hp, speed, dice):
    assert str(collision_dice(hp, speed)) == dice


@pytest.mark.parametrize(("yards", "speed"), [(1, 5), (5, 10), (10, 15), (17, 19), (500, 60)])
def test_speed_of_a_fall(yards, speed):
    assert falling_speed(Fraction(yards)) == speed


@pytest.mark.parametrize("rules", RULESETS)
def test_twice_the_damage_floors_the_target(pair, rules):
    campaign = pair(rules=rules)
    receipt = run(campaign, "slam ada guard 5 +5 =9 =15 =5 =4")
    assert [roll.roll for roll in of(receipt, Thrown)] == ["1d-1", "1d-2"]
    assert (left(campaign, "ada"), left(campaign, "guard")) == (10, 6)
    assert postures(campaign) == ("standing", "lying")
    run(campaign, f"fix {receipt.entry.ref} =16")
    assert (left(campaign, "ada"), postures(campaign)) == (12, ("standing", "standing"))


@pytest.mark.parametrize(
    ("dice", "wanted", "rolls"),
    [
        ("=3 =4 =10", ("standing", "standing"), 1),  # 2 to 2
        ("=3 =4 =11", ("standing", "lying"), 1),
        ("=4 =4 =11", ("standing", "lying"), 1),  # 3 to 2
        ("=3 =5", ("standing", "standing"), 0),  # 2 to 3
        ("=3 =6", ("lying", "standing"), 0),  # 2 to 4
        ("=1 =1", ("standing", "standing"), 0),  # two zeros
        ("=2 =2", ("standing", "lying"), 0),  # 1 to 0
    ],
)
def test_who_goes_down(pair, dice, wanted, rolls):
    campaign = pair()
    receipt = run(campaign, f"slam ada guard 5 =9 =15 {dice}")
    assert postures(campaign) == wanted
    assert sum(roll.action == "balance" for roll in of(receipt, Rolled)) == rolls


def test_a_dodged_slam_hurts_no_one_and_sumo_serves(pair):
    receipt = run(pair('[skills]\n"Sumo Wrestling" = { level = 14 }'), "slam ada guard 5 =13 =6")
    assert (of(receipt, Rolled)[0].trait, of(receipt, Wounded)) == ("Sumo Wrestling", [])


def test_a_number_after_a_name_is_the_speed_if_there_is_no_other(pair):
    campaign = pair()
    run(campaign, "spawn 2 guard")
    assert of(run(campaign, "slam ada guard 2 5 =15"), Rolled)[0].against == "guard2"


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize(("words", "dice"), [("5yd", "2d"), ("15ft soft", "1d")])
def test_hard_ground_doubles_hp(pair, rules, words, dice):
    campaign = pair(rules=rules)
    assert of(run(campaign, f"fall guard {words} =4"), Thrown)[0].roll == dice
    assert (left(campaign, "guard"), postures(campaign)[1]) == (6, "lying")
    run(campaign, "undo")
    assert (left(campaign, "guard"), postures(campaign)[1]) == (10, "standing")


def test_rigid_armour_passes_blunt_trauma_in_a_fall(pair):
    campaign = pair("[dr]\nall = 12")
    run(campaign, "fall ada 5yd =11")
    assert left(campaign, "ada") == 10


def test_acrobatics_takes_off_five_yards(pair):
    campaign = pair("[skills]\nAcrobatics = { level = 12 }")
    assert not of(run(campaign, "fall ada 5yd acrobatics=12"), Wounded)
    assert postures(campaign)[0] == "standing"
    # 24 HP at 10 yards a second, and then at 15.
    assert of(run(campaign, "fall ada 10yd acrobatics=12 =2"), Thrown)[0].roll == "2d"
    assert of(run(campaign, "fall ada 10yd acrobatics=16 =4"), Thrown)[0].roll == "4d"
    assert not of(run(campaign, "fall ada 1yd limp =1"), Rolled)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("slam ada ada 5", "cannot slam themselves"),
        ("slam ada guard", "closing speed"),
        ("slam ada guard 0", "from 1 to"),
        ("slam ada guard -2", "closing speed"),
        ("fall ada 5", "with its unit"),
        ("fall ada 0yd", "more than 0"),
    ],
)
def test_a_bad_line_says_why(pair, line, why):
    assert why in refused(pair(), line)


@pytest.mark.parametrize("condition", ["stunned", "unconscious"])
def test_no_one_breaks_a_fall_who_cannot_act(pair, condition):
    campaign = pair("[skills]\nAcrobatics = { level = 14 }")
    # A success would take 5 yards off, and leave nothing.
    receipt = run(campaign, f"condition ada {condition}", "fall ada 2yd acrobatics=8 =3")
    assert (of(receipt, Rolled), left(campaign, "ada")) == ([], 12 - 3)

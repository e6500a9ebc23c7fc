"""The Basic Set ruleset, against the worked examples and tables of its rules."""

from decimal import Decimal

import pytest

from rules.book.rulebook import rulebook
from rules.character import budget
from rules.character.profile import profile_of
from rules.character.reading import read_setup, read_sheet
from rules.character.weapons import arms
from rules.health.events import PoolChanged
from rules.log.event import FORMAT, fold
from rules.log.files import SetupRead, SheetRead
from rules.log.state import State
from rules.play import status
from rules.strength import basic_lift, thrust_and_swing

SETUP = read_setup("Test", "gurps4e")
BOOK = rulebook(SETUP)


def person(attributes=None, **tables):
    data = {"name": "Tess", "attributes": attributes or {}} | tables
    return profile_of(BOOK, read_sheet(BOOK, data))


def level(who, name):
    found = who.level(who.skill(name))
    return found and found.value


@pytest.mark.parametrize(
    ("name", "cost"),
    {"ST": 10, "HT": 10, "DX": 20, "IQ": 20, "Will": 5, "Per": 5, "HP": 2, "FP": 3,
     "Striking ST": 5, "Lifting ST": 3}.items(),
)  # fmt: skip
def test_attribute_costs(name, cost):
    assert [budget.sheet_cost(person({name: score})) for score in (11, 9)] == [cost, -cost]


def test_secondary_characteristics():
    who = person({"ST": 13, "DX": 14, "IQ": 12, "HT": 11})
    assert [who.score(name) for name in ("WILL", "PER", "HP", "FP", "MOVE")] == [12, 12, 13, 11, 6]
    assert (who.exact("SPEED"), who.dodge) == (Decimal("6.25"), 9)


def test_disadvantages_give_their_points_back():
    who = person(traits={"Greed": -15})
    assert (budget.sheet_cost(who), budget.budget(who), SETUP.settings.session_award) == (
        -15,
        150,
        1,
    )
    assert not SETUP.settings.hashes


def test_spells_are_iq_and_magery_and_cost_fp():
    who = person({"IQ": 14}, traits={"Magery": {"level": 2}}, spells={"Light": 4})
    assert (level(who, "spell:light"), BOOK.roles.energy) == (16, "FP")


@pytest.mark.parametrize(
    ("dx", "points", "wanted"), [(14, 0, 9), (25, 0, 15), (12, 16, 16), (14, 8, 16)]
)
def test_broadsword(dx, points, wanted):
    assert level(person({"DX": dx}, skills={"Broadsword": points}), "Broadsword") == wanted


@pytest.mark.parametrize(
    ("difficulty", "start"), [("easy", 10), ("average", 9), ("hard", 8), ("very hard", 7)]
)
@pytest.mark.parametrize(
    ("points", "steps"), [(1, 0), (2, 1), (3, 1), (4, 2), (7, 2), (8, 3), (20, 6)]
)
def test_the_ladder(difficulty, start, points, steps):
    who = person(skills={"Ability": {"points": points, "base": "DX", "difficulty": difficulty}})
    assert (level(who, "Ability"), who.training("Ability")) == (start + steps, start + steps - 10)


@pytest.mark.parametrize(("points", "wanted"), [(2, None), (3, 7), (6, 8), (12, 9), (24, 10)])
def test_a_wildcard_divides_by_three_and_has_no_default(points, wanted):
    line = {"points": points, "base": "IQ", "difficulty": "wildcard", "default": -4}
    assert level(person(skills={"Science!": line}), "Science!") == wanted


@pytest.mark.parametrize(("points", "wanted"), [(0, 14), (1, 14), (4, 15)])
def test_buying_up_from_a_default(points, wanted):
    who = person({"DX": 12}, skills={"Broadsword": 16, "Shortsword": points})
    assert (level(who, "Shortsword"), level(who, "Broadsword")) == (wanted, 16)


def test_a_default_leaves_out_its_sources_bonus_and_needs_points_in_it():
    who = person({"DX": 12}, skills={"Broadsword": {"points": 16, "bonus": 2}})
    assert (level(who, "Broadsword"), level(who, "Shortsword")) == (18, 14)
    assert level(person({"DX": 12}), "Shortsword") == 7


@pytest.mark.parametrize(
    ("difficulty", "points", "wanted"),
    [("average", 1, 10), ("hard", 1, 9), ("hard", 2, 10), ("hard", 9, 11)],
)
def test_a_technique_follows_its_skill_with_encumbrance(difficulty, points, wanted):
    kicking = {"technique_of": "Karate", "default": -2, "limit": 0, "difficulty": difficulty}
    who = person(encumbrance=1, skills={"Karate": 12, "Kicking": kicking | {"points": points}})
    assert (level(who, "Karate"), level(who, "Kicking")) == (11, wanted)


def rows(text):
    return [row.split() for row in text.replace("\n", "|").split("|") if row.strip()]


@pytest.mark.parametrize(
    ("strength", "thrust", "swing", "lift"),
    rows("""
    1 1d-11 1d-9 2.5 | 2 1d-10 1d-8 3.2 | 3 1d-9 1d-7 4 | 4 1d-8 1d-6 5
    5 1d-7 1d-5 6.3 | 6 1d-6 1d-4 8 | 7 1d-5 1d-3 10 | 8 1d-4 1d-2 13
    9 1d-3 1d-1 16 | 10 1d-2 1d 20 | 11 1d-1 1d+1 25 | 12 1d 1d+2 32
    13 1d+1 2d-1 40 | 14 1d+2 2d 50 | 15 2d-1 2d+1 63 | 16 2d 2d+2 80
    17 2d+1 3d-1 100 | 18 2d+2 3d 126 | 19 3d-1 3d+1 159 | 20 3d 3d+2 200
    21 3d+1 4d-1 250 | 22 3d+2 4d 320 | 23 4d-1 4d+1 400 | 24 4d 4d+2 500
    25 4d+1 5d-1 630 | 26 4d+2 5d 800 | 27 5d-1 5d+1 1000 | 28 5d 5d+2 1260
    29 5d+1 6d-1 1590 | 30 5d+2 6d 2000
    """),
)
def test_knowing_your_own_strength(strength, thrust, swing, lift):
    assert [*map(str, thrust_and_swing("kyos", int(strength)))] == [thrust, swing]
    assert basic_lift("kyos", int(strength)) == Decimal(lift)


@pytest.mark.parametrize(
    ("strength", "thrust", "swing"),
    rows("""
    1 1d-6 1d-5 | 2 1d-6 1d-5 | 3 1d-5 1d-4 | 4 1d-5 1d-4 | 5 1d-4 1d-3
    6 1d-4 1d-3 | 7 1d-3 1d-2 | 8 1d-3 1d-2 | 9 1d-2 1d-1 | 10 1d-2 1d
    11 1d-1 1d+1 | 12 1d-1 1d+2 | 13 1d 2d-1 | 14 1d 2d | 15 1d+1 2d+1
    16 1d+1 2d+2 | 17 1d+2 3d-1 | 18 1d+2 3d | 19 2d-1 3d+1 | 20 2d-1 3d+2
    21 2d 4d-1 | 22 2d 4d | 23 2d+1 4d+1 | 24 2d+1 4d+2 | 25 2d+2 5d-1
    26 2d+2 5d | 27 3d-1 5d+1 | 28 3d-1 5d+1 | 29 3d 5d+2 | 30 3d 5d+2
    31 3d+1 6d-1 | 32 3d+1 6d-1 | 33 3d+2 6d | 34 3d+2 6d | 35 4d-1 6d+1
    36 4d-1 6d+1 | 37 4d 6d+2 | 38 4d 6d+2 | 39 4d+1 7d-1 | 40 4d+1 7d-1
    45 5d 7d+1 | 50 5d+2 8d-1 | 55 6d 8d+1 | 60 7d-1 9d | 65 7d+1 9d+2
    70 8d 10d | 75 8d+2 10d+2 | 80 9d 11d | 85 9d+2 11d+2 | 90 10d 12d
    95 10d+2 12d+2 | 100 11d 13d
    """),
)
def test_basic_set_damage(strength, thrust, swing):
    assert [*map(str, person({"ST": int(strength)}).muscle())] == [thrust, swing]


@pytest.mark.parametrize(("strength", "wanted"), [(7, "9.8"), (8, "13"), (10, "20"), (14, "39")])
def test_basic_lift(strength, wanted):
    assert person().lift(strength) == Decimal(wanted)


def test_reduced_swing():
    assert [*map(str, person({"ST": 13}, strength="reduced swing").muscle())] == ["1d", "1d+1"]


@pytest.mark.parametrize(
    ("encumbrance", "lost", "move", "dodge"),
    [(0, (), 6, 9), (1, (), 4, 8), (2, (), 3, 7), (3, (), 2, 6), (4, (), 1, 5),
     (1, ("HP",), 2, 8), (4, ("HP", "FP"), 1, 5)],
)  # fmt: skip
def test_encumbrance(encumbrance, lost, move, dodge):
    who = person({"DX": 12, "HT": 12}, encumbrance=encumbrance)
    events = [SetupRead(FORMAT, SETUP), SheetRead("tess", who.sheet)]
    state = fold(State(), [*events, *(PoolChanged("tess", pool, -9) for pool in lost)])
    assert (status.move(state, "tess"), who.dodge) == (move, dodge)


def test_weapon_skill_parry_and_block():
    weapons = [
        {"name": "Rapier", "skill": "Rapier", "damage": "thr+1 imp"},
        {"name": "Maul", "skill": "Rapier", "min_st": 13, "parry": -1, "fencing": False},
        {"name": "Shield", "skill": "Shield (Shield)"},
    ]
    skills = {"Rapier": 16, "Shield (Shield)": 4}
    who = person(encumbrance=2, skills=skills, weapons=weapons, traits={"Combat Reflexes": 15})
    figures = [(arm.level, arm.parry, arm.block) for arm in arms(who)[:3]]
    assert figures == [(12, 9, None), (11, 8, None), (12, None, 10)]


def test_damage_never_falls_and_gains_a_die_for_each_ten_past_a_hundred():
    table = [thrust_and_swing("basic", strength) for strength in range(1, 200)]
    for column in zip(*table, strict=True):
        assert list(column) == sorted(column, key=lambda dice: (dice.count, dice.adds))
    assert [*map(str, thrust_and_swing("basic", 120))] == ["13d", "15d"]

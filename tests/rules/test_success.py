"""Success rolls, contests and the tables, against the rules' cases and plain enumeration."""

from fractions import Fraction
from itertools import product

import pytest

from rules import success, tables
from rules.log.rolled import Contested, Rolled
from tests.rules.built import built
from tests.rules.playing import of, refused, rolls, run, shown, target

SUMS = [sum(faces) for faces in product(range(1, 7), repeat=3)]


def outcome(roll: int, skill: int) -> str:
    if roll in (3, 4) or (roll == 5 and skill >= 15) or (roll == 6 and skill >= 16):
        return "critical success"
    if roll == 18 or (roll == 17 and skill <= 15) or roll >= skill + 10:
        return "critical failure"
    return "success" if roll != 17 and roll <= skill else "failure"


def passes(roll: int, skill: int) -> bool:
    return outcome(roll, skill).endswith("success")


def test_every_roll_against_every_skill():
    for roll, skill in product(range(3, 19), range(-10, 31)):
        assert success.judge(roll, skill) == success.Result(outcome(roll, skill), skill - roll)


def test_successes_out_of_216():
    known = [4, 4, 10, 20, 35, 56, 81, 108, 135, 160, 181, 196, 206, 212]
    assert [success.chance(skill) * 216 for skill in range(3, 17)] == known
    for skill in range(-10, 31):
        assert success.chance(skill) * 216 == sum(passes(roll, skill) for roll in SUMS)


def test_the_listed_cases(table):
    campaign = table()
    cases = {
        "critical success": [(4, 3), (5, 15), (6, 16)],
        "success": [(5, 14), (6, 15), (7, 25), (16, 16)],
        "failure": [(17, 16), (17, 20), (15, 6)],
        "critical failure": [(17, 15), (18, 25), (16, 6)],
    }
    for result, pairs in cases.items():
        for roll, skill in pairs:
            assert rolls(campaign, f"rook {skill} ={roll}")[0].outcome == result


def test_only_a_defence_is_tried_under_3(table):
    campaign = table()
    assert "too low" in refused(campaign, "rook stealth -11")
    assert shown(campaign, "rook")["hashes"] == {}
    (one,), (zero,) = rolls(campaign, "rook dodge -8 =4"), rolls(campaign, "rook dodge -9 =10")
    assert (one.target, one.result.success) == (1, True)
    assert (zero.target, zero.outcome) == (0, "critical failure")


def test_an_automatic_failure_keeps_its_margin_but_does_not_tell_it(table):
    receipt = run(table(), "rook 20 =17")
    assert of(receipt, Rolled)[0].result == success.Result("failure", 3)
    assert receipt.text.endswith("rolled 17, failure.")


@pytest.mark.parametrize(
    ("line", "winner", "margin"),
    [
        ("rook 12 =11 vs zoe 10 =12", "rook", 3),
        ("rook 12 =11 vs zoe 14 =10", "zoe", 3),
        ("rook 12 =13 vs zoe 10 =14", "rook", 3),
        ("rook 12 =10 vs zoe 10 =8", "", 0),
        ("rook 6 =4 vs zoe 15 =10", "zoe", 3),
        ("rook 20 =17 vs zoe 10 =10", "zoe", 0),
    ],
)
def test_quick_contests(table, line, winner, margin):
    (contest,) = of(run(table(), f"contest {line}"), Contested)
    assert (contest.winner, contest.margin) == (winner, margin)


@pytest.mark.parametrize(("first", "second"), [(12, 10), (5, 18), (20, 20), (3, 3)])
@pytest.mark.parametrize("resisted", [False, True])
def test_contest_odds(first, second, resisted):
    ranks = [[(passes(roll, skill), skill - roll) for roll in SUMS] for skill in (first, second)]
    wins = sum(one > two and (one[0] or not resisted) for one, two in product(*ranks))
    assert success.contest_chance(first, second, "3d", resisted) == Fraction(wins, 216**2)


@pytest.mark.parametrize(
    ("scores", "moved"),
    [((5, 3), [12, 10]), ((19, 16), [13, 10]), ((30, 25), [12, 10]), ((14, 9), [14, 9])],
)
def test_regular_contests_move_extreme_scores(table, scores, moved):
    made = rolls(table(), "regular rook {} =8 vs zoe {} =16".format(*scores))
    assert [roll.target for roll in made] == moved


def test_a_regular_contest_goes_on_until_just_one_succeeds(table):
    receipt = run(table(), "regular rook 12 =9 =15 =14 =3 vs zoe 10 =8 =16 =7")
    assert len(of(receipt, Rolled)) == 6
    assert of(receipt, Contested)[0].winner == "zoe"
    assert "Not needed: =3" in receipt.text


@pytest.mark.parametrize(("will", "counts"), [(14, 16), (17, 17), (20, 18)])
def test_rule_of_16(table, will, counts):
    assert target(table(), f"set thug will {will}", "cast zoe daze +2 vs thug") == counts


def test_reactions(table):
    bands = {
        "Disastrous": (-5, 0), "Very Bad": (1, 3), "Bad": (4, 6), "Poor": (7, 9),
        "Neutral": (10, 12), "Good": (13, 15), "Very Good": (16, 18), "Excellent": (19, 30),
    }  # fmt: skip
    campaign = table()
    for name, ends in bands.items():
        for total in ends:
            assert f"Reaction: {name}." in campaign.do(f"react {total - 3:+} =3").text


def test_range_size_and_rapid_fire():
    steps = [2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000]
    assert [tables.range_modifier(yards) for yards in steps] == list(range(0, -17, -1))
    assert [tables.range_modifier(yards) for yards in (8, 11, 101, 10_000)] == [-4, -5, -11, -22]
    assert [tables.size_modifier(yards) for yards in steps] == list(range(17))
    small = [Fraction(feet) / 3 for feet in (4.5, 3, 2, 1.5, 1)]
    assert [tables.size_modifier(yards) for yards in small] == [-1, -2, -3, -4, -5]
    bands = [(1, 4), (5, 8), (9, 12), (13, 16), (17, 24), (25, 49), (50, 99)]
    for bonus, ends in enumerate(bands):
        assert {tables.rapid_fire_bonus(shots) for shots in ends} == {bonus}


def test_random_locations():
    assert [built("gurps4e").body.rolled(total) for total in range(3, 19)] == [
        "skull", "skull", "face", "right leg", "right leg", "right arm", "torso", "torso",
        "groin", "left arm", "left leg", "left leg", "hand", "foot", "neck", "neck",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("odds", "text"),
    [(0, "0%"), (1, "100%"), ("81/216", "38%"), ("1/1000", "<1%"), ("999/1000", ">99%")],
)
def test_odds_are_never_rounded_to_a_certainty(odds, text):
    assert success.percent(Fraction(odds)) == text

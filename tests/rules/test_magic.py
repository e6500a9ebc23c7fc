"""Spells, psi, rest and the rolls of the mind."""

import pytest

from rules.book.ruleset import RULESETS
from rules.log.rolled import Contested, Rolled, Thrown
from rules.magic import energy
from tests.rules.playing import left, npc, of, refused, rolls, run, sheet, shown, target


def test_spells_are_priced_from_the_whole_of_kn(table):
    zoe = shown(table(), "zoe")
    assert (zoe["spells"]["Daze"]["level"], zoe["pools"]["QP"]["max"]) == (16, 12)


@pytest.mark.parametrize("rules", RULESETS)
def test_a_spell_written_as_a_level_is_cast_at_it(table, rules):
    spells = "[traits]\nMagery = { level = 2 }\n[spells]\nDaze = { level = 15, cost = 3 }"
    campaign = table(rules, witch=npc("Witch", spells))
    assert target(campaign, "cast witch daze =9") == 15
    assert target(campaign, "set witch daze 13", "cast witch daze =9") == 13


@pytest.mark.parametrize(
    ("kind", "words", "paid"),
    [
        ("regular", "=10", 3),
        ("regular", "=4", 0),
        ("regular", "-5 =14", 1),
        ("regular", "=18", 3),
        ("regular", "cost 1 -5 =14", 0),
        ("regular", "lowmana =10", 4),
        ("regular", "+9 =10", 3),
        ("blocking", "=10", 4),
        ("information", "-5 =14", 3),
    ],
)
def test_what_a_cast_costs(table, kind, words, paid):
    spell = f'[spells]\nZap = {{ points = 4, cost = 4, kind = "{kind}" }}'
    campaign = table(ada=sheet("Ada", spell, KN=15))
    run(campaign, f"cast ada zap {words}")
    assert (left(campaign, "ada", "QP"), left(campaign, "ada", "FP")) == (10 - paid, 10)


def test_cost_and_time_by_skill():
    levels = (9, 10, 14, 15, 19, 20, 25)
    assert [energy.reduced_cost(3, level, False) for level in levels] == [3, 3, 3, 2, 2, 1, 0]
    assert [energy.casting_time(8, level) for level in levels] == [16, 8, 8, 8, 8, 4, 2]


@pytest.mark.parametrize(
    ("words", "level"),
    [("range 3 running 2 concentrating 1", 8), ("lowmana", 11), ("3yd -3 range", 13)],
)
def test_casting_modifiers(table, words, level):
    assert target(table(), f"cast zoe daze {words}") == level


@pytest.mark.parametrize(
    ("dice", "winners"), [("=12 =7", ["zoe"]), ("=12 =6", ["thug"]), ("=17 =18", [])]
)
def test_a_tie_protects_the_subject(table, dice, winners):
    receipt = run(table(), f"cast zoe daze vs thug {dice}")
    assert [contest.winner for contest in of(receipt, Contested)] == winners


def test_no_force_pays_for_a_spell(table):
    campaign = table()
    run(campaign, "qp zoe -11")
    assert "has 1 QP" in refused(campaign, "cast zoe daze force")


def test_rest(table):
    campaign = table()
    run(campaign, "qp zoe -5", "fp zoe -1", "fp rook -9", "set rook trait Fit 5", "rest 29")
    assert (left(campaign, "zoe", "QP"), left(campaign, "zoe", "FP")) == (9, 11)
    assert left(campaign, "rook", "FP") == 3 + 5


def test_psi_and_extra_effort(table):
    campaign = table()
    made = rolls(campaign, "psi zoe in vs rook will -1 =8 =12")
    assert [(roll.trait, roll.target) for roll in made] == [("IN", 10), ("WILL", 11)]
    assert (target(campaign, "effort rook"), left(campaign, "rook", "FP")) == (12, 11)


@pytest.mark.parametrize(
    ("trait", "words", "score"),
    [("Luck = 15", "+9", 13), ('"Combat Reflexes" = 15', "-1", 11), ("Fearlessness = 4", "", 12)],
)
def test_fright_checks(table, trait, words, score):
    receipt = run(table(ada=sheet("Ada", "[traits]", trait)), f"fright ada {words} =14 =10")
    assert of(receipt, Rolled)[0].target == score
    assert of(receipt, Thrown)[0].value == 10 + 14 - score


def test_dice_for_a_fright_table_that_is_not_rolled_are_reported(table):
    assert "Not needed: =10" in run(table(), "fright rook =8 =10").text


def test_self_control_ignores_will(table):
    campaign = table(ada=sheet("Ada", "[traits]\nGreed = { self_control = 9 }", WILL=16))
    assert [target(campaign, line) for line in ("sc ada", "selfcontrol ada greed 15")] == [9, 15]
    assert target(table(), "sc zoe") == 12

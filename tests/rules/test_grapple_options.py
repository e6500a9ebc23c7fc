"""The moves that are offered, against every way that their dice can fall."""

from fractions import Fraction
from itertools import product

import pytest

from rules.book.ruleset import RULESETS
from rules.grappling.options import offers, openings
from rules.log.rolled import Rolled
from tests.rules.playing import npc, of, refused, run, sheet, target

SUMS = [sum(faces) for faces in product(range(1, 7), repeat=3)]
NO_NECK = '"Injury Tolerance (No Neck)" = 5'
CLUB = '[[weapons]]\nname = "Club"\ndamage = "sw cr"'


def succeeds(roll, score):
    return roll <= 4 or roll <= min(score, 16)


def lands(skill, defence, die):
    if die == "d100":
        ways = (a <= skill and not succeeds(b, defence) for a, b in product(range(1, 101), SUMS))
        return Fraction(sum(ways), 100 * 216)

    def critical(roll):
        return roll <= 4 or roll <= min(6, skill - 10)

    ways = (
        critical(attack) or (succeeds(attack, skill) and not succeeds(guard, defence))
        for attack, guard in product(SUMS, SUMS)
    )
    return Fraction(sum(ways), 216**2)


def wins(mine, theirs):
    ways = (
        (succeeds(one, mine), mine - one) > (succeeds(two, theirs), theirs - two)
        for one, two in product(SUMS, SUMS)
    )
    return Fraction(sum(ways), 216**2)


@pytest.fixture
def scrum(table):
    def make(rules="house"):
        skill = "Wrestling = { level = 9 }" if rules == "yaugs" else "Judo = { level = 14 }"
        ada = sheet("Ada", "[skills]", skill, SST=13, LST=15)
        return table(rules, ada=ada, cy=sheet("Cy", SST=13), bo=npc("Bo", CLUB, SST=13, LST=9))

    return make


def by_verb(campaign, who, spending=None):
    return {option.verb: option for option in offers(campaign.state, who, spending)}


def tried(campaign, line):
    """The scores of a line's rolls, which are then taken back."""
    receipt = run(campaign, line)
    run(campaign, "undo")
    return [roll.target for roll in of(receipt, Rolled)]


@pytest.mark.parametrize("rules", RULESETS)
def test_every_offer_runs_and_has_the_odds_of_the_rolls_that_it_makes(scrum, rules):
    campaign = scrum(rules)
    run(campaign, "hold ada bo 4 @arm", "hit bo 2 burn", "hold bo cy 2", "mod +2 light")
    found = [option for who in ("ada", "bo", "cy") for option in offers(campaign.state, who)]
    assert {option.verb for option in found} == {
        *("grab", "break", "reduce", "lock", "choke", "release"),
        *("takedown", "throw", "drag", "disarm"),
    }
    for option in found:
        if option.verb == "release":
            assert tried(campaign, option.line) == []
        elif option.verb in ("takedown", "throw", "drag", "disarm"):
            mine, theirs = tried(campaign, f"{option.line} =18 =3")
            assert (option.check.target, option.chance) == (mine, wins(mine, theirs)), option.line
        else:
            miss = 100 if option.check.ability.die == "d100" else 18
            (skill,) = tried(campaign, f"{option.line} ={miss}")
            (defence,) = tried(campaign, f"{option.line} =pass =3")
            assert option.check.target == skill, option.line
            assert option.chance == lands(skill, defence, option.check.ability.die), option.line


def test_expected_control_stops_at_the_cap_and_at_what_there_is_to_remove(scrum):
    """Ada rolls 1d+1 with power +2 and can hold 15; Bo rolls 1d+1, and 18 pins Bo."""
    campaign = scrum()
    run(campaign, "hold ada bo 9", "hold cy bo 4")
    grab = by_verb(campaign, "ada")["grab"]
    assert grab.control == grab.chance * Fraction(4 + 5 + 6 + 6 + 6 + 6, 6)
    assert grab.finishes == grab.chance * Fraction(5, 6)
    first, second = offers(campaign.state, "bo")[:2]
    assert [(one.line, one.short) for one in (first, second)] == [
        ("break bo ada", "bf"),
        ("break bo cy", "break bo cy"),
    ]
    assert (first.control, first.finishes) == (first.chance * Fraction(9, 2), 0)
    assert second.control == second.chance * Fraction(2 + 3 + 4 + 4 + 4 + 4, 6)
    assert second.finishes == second.chance * Fraction(4, 6)


def test_spending_changes_the_line_the_odds_and_the_damage(scrum):
    campaign = scrum()
    run(campaign, "hold ada bo 10")
    usual = by_verb(campaign, "ada")
    assert usual["lock"].damage == usual["lock"].chance * Fraction(21, 2)
    spending = {(verb, "ada", "bo"): 6 for verb in ("lock", "throw", "takedown")}
    chosen = by_verb(campaign, "ada", spending)
    assert [chosen[verb].line for verb, _, _ in spending] == [
        f"{verb} ada bo 6" for verb, _, _ in spending
    ]
    assert (chosen["takedown"].chance, chosen["throw"].chance) == (wins(15, 3), wins(15, 9))
    assert chosen["throw"].damage == wins(15, 9) * 7


def test_only_what_is_open_is_offered(scrum):
    campaign = scrum()
    assert offers(campaign.state, "ada") == []
    run(campaign, "hold ada bo 2")
    assert list(by_verb(campaign, "ada")) == ["grab", "takedown", "drag", "disarm", "release"]
    assert [option.line for option in offers(campaign.state, "cy")] == ["grab cy bo"]
    run(campaign, "hold ada bo 15", "posture bo lying", "condition bo disarmed")
    assert list(by_verb(campaign, "ada")) == ["lock", "choke", "throw", "drag", "release"]
    assert list(by_verb(campaign, "bo")) == ["break"]
    run(campaign, "condition ada stunned")
    assert (list(by_verb(campaign, "ada")), openings(campaign.state, "ada")) == (["release"], [])
    run(campaign, "release ada", "hold bo ada 3", "posture bo standing")
    assert [option.line for option in offers(campaign.state, "cy")] == [
        "reduce cy bo ada",
        "grab cy bo",
    ]


def test_the_short_form_means_the_same_on_their_turn(scrum):
    campaign = scrum()
    run(campaign, "fight ada bo cy", "hold ada bo 7", "hold bo ada 3", "hold cy bo 1")
    for _ in range(3):
        for option in offers(campaign.state, campaign.state.turn):
            assert campaign.preview(option.short).text == campaign.preview(option.line).text
        run(campaign, "next")


def test_parts_are_those_of_the_victims_body(table):
    wolf, ooze = npc("Wolf", top='body = "quadruped"'), npc("Ooze", "[traits]", NO_NECK)
    campaign = table(ada=sheet("Ada"), wolf=wolf, ooze=ooze)
    dodge = target(campaign, "hold ada wolf 3", "wolf dodge =10")
    assert run(campaign, "hold ada wolf 3 @leg").state.holds[0].parts == ("foreleg",)
    assert target(campaign, "wolf dodge =10") == dodge - 2
    assert "has no arm" in refused(campaign, "hold ada wolf 3 @arm")
    run(campaign, "hold ada ooze 3")
    chokes = [option.foe for option in offers(campaign.state, "ada") if option.verb == "choke"]
    assert chokes == ["wolf"]


def test_a_weapons_control_is_a_hold_like_any_other(table):
    net = '[[weapons]]\nname = "Net"\nlevel = 12\ndamage = "2d ctrl"'
    campaign = table(ada=sheet("Ada", net), bo=npc("Bo"))
    told = run(campaign, "attack ada bo net nodef =9 =7").text
    assert "Ada holds Bo with 7 control" in told
    assert offers(campaign.state, "bo")[0].line == "break bo ada"

"""Grappling with control points."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from rules.grappling.control import power as grapple_power
from rules.grappling.odds import escape_forecast
from rules.health.events import Wounded
from rules.log.rolled import Rolled, Thrown
from rules.play import status
from tests.rules.playing import left, npc, of, refused, rolls, run, sheet, shown, target


@pytest.fixture
def pair(table):
    def make(*tables, bo=None, **ada):
        others = {"bo": npc("Bo", **bo or {}), "cy": npc("Cy")}
        return table(ada=sheet("Ada", *tables, **ada), **others)

    return make


@pytest.mark.parametrize(
    ("own", "other", "power"),
    [(4, 12, 0), (12, 12, 0), (14, 12, 0), (15, 12, 1), (16, 12, 1), (20, 12, 2), (28, 20, 2)],
)
def test_grapple_power(pair, own, other, power):
    assert grapple_power(pair(LST=own, bo={"LST": other}).state, "ada", "bo") == power


@pytest.mark.parametrize(
    ("sst", "lst", "die", "control", "state"),
    [
        (12, 12, 4, 4, ["grabbed"]),
        (12, 16, 5, 6, ["grappled"]),
        (10, 20, 1, 2, ["grabbed"]),
        (10, 12, 2, 0, []),
    ],
)
def test_a_grab(pair, sst, lst, die, control, state):
    campaign = pair(SST=sst, LST=lst, bo={"LST": 12})
    assert run(campaign, f"grab ada bo nodef =9 ={die}").state.control("ada", "bo") == control
    assert shown(campaign, "bo")["conditions"] == state
    assert len(campaign.state.holds) == bool(control)


@pytest.mark.parametrize(
    ("skill", "words", "control", "maximum"),
    [
        ("Wrestling = 2", "", 6, 15),
        ("Wrestling = 4", "", 8, 16),
        ("Wrestling = 12", "", 8, 17),
        ("Wrestling = 16", "", 10, 17),
        ("Wrestling = 16", "onehand", 6, 17),
        ('"Sumo Wrestling" = 8', "", 6, 17),
        ("Judo = 16", "", 6, 15),
    ],
)
def test_training(pair, skill, words, control, maximum):
    campaign = pair("[skills]", skill, ST=15, bo={"ST": 15})
    assert run(campaign, f"grab ada bo {words} nodef =9 =3,4").state.control("ada", "bo") == control
    assert status.control_maximum(campaign.state, "ada") == maximum


def test_the_best_skill_or_the_untrained_level(pair):
    assert target(pair(DX=14, HT=12), "grab ada bo") == 11
    assert target(pair("[skills]\nWrestling = 1\nJudo = 20"), "grab ada bo") == 4 + 10


def test_a_hold_stops_at_the_maximum_unless_the_gm_sets_it(pair):
    campaign = pair(ST=12, bo={"ST": 12})
    receipt = run(campaign, "hold ada bo 10", "grab ada bo nodef =9 =5")
    assert (receipt.state.control("ada", "bo"), "3 lost" in receipt.text) == (12, True)
    assert run(campaign, "hold ada bo 30", "grab ada bo nodef =9 =5").state.holds[0].control == 30


@pytest.mark.parametrize(
    ("control", "state", "dx", "parry", "dodge"),
    [
        (1, "grabbed", -2, -1, 0),
        (4, "grabbed", -2, -1, 0),
        (5, "grappled", -4, -2, -1),
        (10, "restrained", -6, -3, -1),
        (14, "restrained", -6, -3, -1),
        (15, "controlled", -8, -4, -2),
        (20, "pinned", -12, -6, -3),
    ],
)
def test_thresholds(pair, control, state, dx, parry, dodge):
    campaign = pair("[skills]\nBroadsword = 20\nBow = 20", DX=20)
    traits = ("dx", "broadsword", "bow", "parry", "dodge", "per")
    free = [target(campaign, f"ada {trait}") for trait in traits]
    run(campaign, f"hold bo ada {control}")
    held = [target(campaign, f"ada {trait}") for trait in traits]
    assert [now - was for was, now in zip(free, held, strict=True)] == [dx, dx, dx, parry, dodge, 0]
    assert shown(campaign, "ada")["conditions"] == [state]


def test_holds_add_up_and_bounds_are_not_rounded(pair):
    campaign = pair(ST=12)
    run(campaign, "hold ada bo 9", "hold cy bo 11", "hold bo ada 1")
    assert [shown(campaign, who)["conditions"] for who in ("ada", "bo")] == [[], ["pinned"]]
    run(campaign, "release cy")
    assert shown(campaign, "bo")["conditions"] == ["grappled"]


def test_what_enters_a_grab(pair):
    campaign = pair(DX=20, HT=20)
    assert [target(campaign, f"grab ada bo @{part} =17") for part in ("arm", "neck")] == [14, 12]
    run(campaign, "hold bo ada 1", "posture ada kneeling", "hit ada 1 burn")
    assert target(campaign, "grab ada bo =17") == 15 - 2 - 2 - 1


def test_a_critical_grab_passes_over_the_defence_and_its_dice(pair):
    receipt = run(pair(ST=12), "grab ada bo dodge =4 =7 =5")
    assert (len(of(receipt, Rolled)), receipt.state.control("ada", "bo")) == (1, 5)
    assert "=7 not used" in receipt.text


def test_breaking_free(pair):
    campaign = pair(SST=12, LST=16)
    run(campaign, "hold bo ada 7", "break ada dodge =6 =5")
    assert campaign.state.control("bo", "ada") == 7
    assert run(campaign, "break ada bo nodef =6 =5").state.holds == ()
    assert target(campaign, "hold bo ada 40", "break ada") == 10 - 12
    assert "too low" in refused(campaign, "grab ada bo")


def test_reducing_compares_the_actor_with_the_holder(pair):
    campaign = pair(SST=12, LST=16, bo={"LST": 13})
    run(campaign, "hold bo cy 9", "reduce ada bo cy nodef =9 =2")
    assert campaign.state.control("bo", "cy") == 9 - 2 - 1


def test_the_held_cannot_retreat(pair):
    campaign = pair()
    run(campaign, "hold bo ada 1")
    assert "cannot retreat" in refused(campaign, "attack cy ada dodge retreat")


def test_a_lock(pair):
    campaign = pair(LST=19, bo={"HP": 30})
    run(campaign, "hold ada bo 10", "lock ada bo 9 =15", "lock ada bo 9 dodge =9 =5")
    assert campaign.state.control("ada", "bo") == 10
    assert "steps of 3" in refused(campaign, "lock ada bo 4")
    assert "only 10" in refused(campaign, "lock ada bo 12")
    receipt = run(campaign, "set bo dr 2", "lock ada bo 9 @arm nodef =7 =10")
    assert (of(receipt, Rolled)[0].target, of(receipt, Thrown)[0].roll) == (8, "3d")
    assert (receipt.state.control("ada", "bo"), left(campaign, "bo")) == (1, 22)


def test_a_choke_goes_for_the_neck(pair):
    receipt = run(pair(), "hold ada bo 6", "choke ada nodef =5 =3")
    assert (of(receipt, Rolled)[0].target, of(receipt, Wounded)[0].part) == (5, "neck")


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("takedown ada bo 2 =10 =10", ["grabbed", "lying"]),
        ("takedown ada bo 2 =14 =5", ["grabbed"]),
        ("disarm ada bo 2 =10 =10", ["disarmed", "grabbed"]),
    ],
)
def test_takedown_and_disarm(pair, line, conditions):
    campaign = pair(LST=13, bo={"DX": 16})
    made = rolls(campaign, "hold ada bo 6", line)
    assert [(roll.trait, roll.target) for roll in made] == [("LST", 13), ("DX", 16 - 4 - 2)]
    assert campaign.state.control("ada", "bo") == 4
    assert shown(campaign, "bo")["conditions"] == conditions


def test_a_takedown_counts_shock_before_choosing_and_takes_lasting_modifiers(pair):
    lines = ("hold ada bo 1", "mod -1 mud", "hit ada 3 burn", "takedown ada")
    mine = rolls(pair(LST=13, DX=14), *lines)[0]
    assert (mine.trait, mine.target) == ("LST", 12)


@pytest.mark.parametrize(
    ("line", "control"),
    [
        ("condition bo unconscious", 0),
        ("condition bo mortally wounded", 0),
        ("hp bo -60", 0),
        ("away bo", 0),
        ("retire bo", 0),
        ("condition bo stunned", 5),
    ],
)
def test_when_a_holder_lets_go(pair, line, control):
    assert run(pair(), "hold bo ada 5", line).state.control("bo", "ada") == control


@pytest.mark.parametrize("control", [1, 7, 12, 21])
def test_the_escape_forecast_against_brute_force(pair, control):
    """Ada: untrained 12, CM 13, 1d, power +1. Bo's best defence is Dodge 9."""
    campaign = pair(SST=12, LST=13, DX=14, HT=14, bo={"PER": 14})
    sums = [sum(faces) for faces in product(range(1, 7), repeat=3)]
    undefended = Fraction(sum(roll > 9 for roll in sums), 216)

    @cache
    def free(held: int, turns: int) -> Fraction:
        if held <= 0 or not turns:
            return Fraction(held <= 0)
        steps = ((1, -2), (5, -4), (10, -6), (15, -8), (20, -12))
        skill = 12 + min([0, *(dx for tenths, dx in steps if 10 * held >= tenths * 13)])
        lands = sum(1 if roll <= 4 else undefended * (roll <= skill) for roll in sums) / 216
        after = sum(free(held - die - 1, turns - 1) for die in range(1, 7)) / 6
        return lands * after + (1 - lands) * free(held, turns - 1)

    state = run(campaign, f"hold bo ada {control}").state
    expected = [free(control, turns) for turns in range(1, 6)]
    assert escape_forecast(state, state.holds[0]) == expected
    state = run(campaign, "condition ada unconscious").state
    assert not any(escape_forecast(state, state.holds[0]))

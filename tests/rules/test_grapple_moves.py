"""Throws, drags, pins, grabbed parts and techniques, and the cases that every ruleset shares."""

import re

import pytest

from rules.book.ruleset import RULESETS
from rules.grappling.events import Dragged
from rules.log.rolled import Rolled, Thrown
from rules.play import status
from rules.views.view import View
from saves.campaign import Campaign
from tests.rules.playing import left, npc, of, refused, rolls, run, sheet, shown, target

every_ruleset = pytest.mark.parametrize("rules", RULESETS)
# The cases were worked on the house's table of thrust, with its Grapple Power.
AS_THE_HOUSE = 'strength = "house"\ngrapple_power = true'


@pytest.fixture
def trio(table):
    def make(*tables, rules="house", settings="", bo=None, cy=None, **ada):
        others = {"bo": npc("Bo", **bo or {}), "cy": sheet("Cy", **cy or {})}
        return table(rules, settings, ada=sheet("Ada", *tables, **ada), **others)

    return make


def skills(*lines):
    return "\n".join(["[skills]", *lines])


def thrown(campaign, *lines):
    return of(run(campaign, *lines), Thrown)[0].roll


def latest_rows(campaign, players=False):
    session = View(campaign.history, players=players).latest
    return session.rows(len(session) - 1)


def results(campaign, line):
    run(campaign, line)
    return [row.result for row in latest_rows(campaign) if "control" in row.result]


@every_ruleset
def test_the_control_roll(trio, rules):
    for sst, lst, die, control, state in [
        (12, 12, 4, 4, ["grabbed"]),
        (12, 16, 5, 6, ["grappled"]),
        (10, 20, 1, 2, ["grabbed"]),
        (10, 12, 2, 0, []),
    ]:
        campaign = trio(rules=rules, settings=AS_THE_HOUSE, SST=sst, LST=lst, bo={"LST": 12})
        run(campaign, f"grab ada bo nodef =pass ={die}")
        assert campaign.state.control("ada", "bo") == control
        assert shown(campaign, "bo")["conditions"] == state


@every_ruleset
def test_caps_escapes_thresholds_and_locks(trio, rules):
    campaign = trio(rules=rules, settings=AS_THE_HOUSE, SST=12, LST=12, cy={"SST": 12, "LST": 16})
    capped = run(campaign, "hold ada cy 10", "g ada cy nodef =pass =5")
    assert (capped.state.control("ada", "cy"), "3 lost" in capped.text) == (12, True)
    run(campaign, "release ada cy", "hold bo cy 7", "break cy nodef =pass =5")
    assert not campaign.state.hold("bo", "cy")
    run(campaign, "hold ada bo 9", "hold cy bo 11")
    assert shown(campaign, "bo")["conditions"] == ["pinned"]
    run(campaign, "release cy")
    assert shown(campaign, "bo")["conditions"] == ["grappled"]
    run(campaign, "hold cy ada 1", "hold ada bo 1")
    assert [shown(campaign, who)["conditions"] for who in ("ada", "bo")] == [[], ["grabbed"]]
    assert thrown(campaign, "hold ada bo 10", "lock ada bo 9 nodef =pass =3") == "3d"
    assert campaign.state.control("ada", "bo") == 1


@pytest.mark.parametrize("rules", [name for name in RULESETS if name != "house"])
def test_grapple_power_is_the_houses_own(trio, rules):
    campaign = trio(rules=rules, SST=13, LST=22)
    assert run(campaign, "grab ada bo nodef =pass =4").state.control("ada", "bo") == 4


@pytest.mark.parametrize(
    ("strength", "skill", "settings", "dice"),
    [
        (17, "Wrestling = 16", "", "2d+3"),
        (14, '"Sumo Wrestling" = 8', "", "1d+1"),
        (14, '"Sumo Wrestling" = 4', "", "1d+1"),
        (14, '"Sumo Wrestling" = 2', "", "1d"),
        (14, "Judo = 20", "", "1d"),
        (17, "Wrestling = 16", "trained_control = false", "1d+4"),
    ],
)
def test_training_adds_to_the_strength_behind_control(trio, strength, skill, settings, dice):
    campaign = trio(skills(skill), rules="gurps4e", settings=settings, ST=strength)
    assert thrown(campaign, "grab ada bo nodef =pass") == dice


def test_the_house_adds_training_to_thrust_only_if_asked(trio):
    sumo = skills('"Sumo Wrestling" = 8')
    usual, asked = trio(sumo, ST=10), trio(sumo, settings="trained_control = true", ST=10)
    assert [thrown(one, "grab ada bo nodef =9") for one in (usual, asked)] == ["1d-2", "1d"]


@pytest.mark.parametrize("rules", ["house", "gurps4e"])
def test_a_contest_uses_control_maximum_on_both_sides(trio, rules):
    campaign = trio(skills("Wrestling = 8"), rules=rules, LST=14, DX=10)
    assert target(campaign, "hold ada bo 1", "takedown ada bo") == 16
    assert rolls(campaign, "hold bo ada 1", "disarm bo ada")[1].target == 16


@every_ruleset
def test_a_throw_is_paid_for_only_if_it_wins(trio, rules):
    campaign = trio(rules=rules, LST=14, bo={"HP": 30})
    made = rolls(campaign, "hold ada bo 10", "throw ada bo 6 =14 =5")
    assert [roll.target for roll in made] == [14, 10]
    assert (campaign.state.control("ada", "bo"), left(campaign, "bo")) == (10, 30)
    assert thrown(campaign, "set bo dr 2", "throw ada bo 6 =9 =10 =7") == "2d"
    assert (campaign.state.control("ada", "bo"), left(campaign, "bo")) == (4, 25)
    assert "lying" in shown(campaign, "bo")["conditions"]
    assert thrown(campaign, "throw ada =9 =10 =1") == "1d"
    assert "only 1" in refused(campaign, "throw ada")
    assert "steps of 3" in refused(campaign, "throw ada bo 1")
    assert "no hit location" in refused(campaign, "throw ada bo @arm")


@every_ruleset
def test_a_name_and_throw_is_still_a_throwing_roll(trio, rules):
    campaign = trio(skills("Throwing = { level = 12 }"), rules=rules)
    run(campaign, "hold ada bo 6")
    assert [roll.trait for roll in rolls(campaign, "ada throw")] == ["Throwing"]
    assert [roll.trait for roll in rolls(campaign, "ada throw -2 dark")] == ["Throwing"]
    assert [roll.who for roll in rolls(campaign, "ada throw bo =14 =5")] == ["ada", "bo"]


@every_ruleset
def test_a_drag_is_a_yard_a_point_up_to_half_move(trio, rules):
    campaign = trio(rules=rules, LST=14, MOVE=5)
    run(campaign, "hold ada bo 6")
    for dice, yards in [("=13 =10", [1]), ("=12 =10", [2]), ("=5 =10", [3]), ("=14 =10", [])]:
        assert [x.yards for x in of(run(campaign, f"drag ada {dice}"), Dragged)] == yards
    assert campaign.state.control("ada", "bo") == 6
    assert "Ada drags Bo for 2 yards" in run(campaign, "drag ada bo 2 =14 =10").text
    assert campaign.state.control("ada", "bo") == 4
    assert "at most 3" in refused(campaign, "drag ada bo 4")
    run(campaign, "posture ada sitting")
    assert "Move 0" in refused(campaign, "drag ada")


def test_someone_who_is_down_does_not_resist_a_drag_or_a_throw(trio):
    campaign = trio(MOVE=6)
    dragged = run(campaign, "hold ada bo 3", "condition bo unconscious", "drag ada")
    assert (of(dragged, Rolled), of(dragged, Dragged)[0].yards) == ([], 3)
    run(campaign, "throw ada =9 =9 =4")
    assert left(campaign, "bo") == 6


@every_ruleset
def test_a_grabbed_part_hampers_the_rolls_that_use_it(trio, rules):
    campaign = trio(rules=rules, DX=20, HT=20, SST=13)
    lines = ("attack ada cy punch =fail", "attack ada cy kick =fail", "ada dodge", "grab ada cy")

    def scores():
        return [int(campaign.preview(line).text.split(" (")[-2].split()[-1]) for line in lines]

    run(campaign, "hold bo ada 2")
    torso = scores()
    for part, change in [("left arm", [-2, 0, 0, -2]), ("foot", [0, -2, -2, 0]), ("neck", [0] * 4)]:
        run(campaign, f"hold bo ada 2 @{part}")
        assert [now - was for now, was in zip(scores(), torso, strict=True)] == change


def test_parts_gather_count_once_and_go_with_the_hold(trio):
    campaign = trio(DX=20, HT=20, LST=20, bo={"SST": 12})
    grab = "grab bo ada nodef =pass"
    run(campaign, f"{grab} =2 @left arm", f"{grab} =1 @right hand", f"{grab} =!0 @leg")
    assert campaign.state.holds[0].parts == ("left arm", "right hand")
    assert target(campaign, "grab ada cy =17") == 15 - 2 - 2
    assert Campaign.open(campaign.folder).state.holds == campaign.state.holds
    assert run(campaign, "hold bo ada 5").state.holds[0].parts == ("left arm", "right hand")
    assert run(campaign, "hold bo ada 5 @torso").state.holds[0].parts == ()
    assert run(campaign, "undo").state.holds[0].parts == ("left arm", "right hand")
    assert run(campaign, "release bo", f"{grab} =2").state.holds[0].parts == ()


def test_a_hold_may_be_rolled(trio):
    campaign = trio()
    assert run(campaign, "hold ada bo 2d+1 @leg =7").state.holds[0].control == 8
    assert run(campaign, "fix 1 =12").state.holds[0].control == 13
    assert campaign.state.holds[0].parts == ("leg",)
    assert run(campaign, "hold ada bo 1d-3 =2").state.holds == ()
    assert "no sign" in refused(campaign, "hold ada bo +1d")
    assert "dice if it rolls" in refused(campaign, "hold ada bo 4 =7")
    assert "themselves" in refused(campaign, "hold ada ada 1d")


WRESTLER = skills(
    "Wrestling = { level = 13 }",
    '"Arm Lock" = { technique_of = "Wrestling", level = 16 }',
    '"Choke Hold" = { technique_of = "Wrestling", level = 11 }',
    '"Judo Throw" = { technique_of = "Wrestling", level = 17 }',
    '"Breaking Free" = { technique_of = "Wrestling", level = 12 }',
    "Broadsword = { level = 15 }",
    'Disarming = { technique_of = "Broadsword", level = 20 }',
)


@pytest.mark.parametrize("rules", ["house", "gurps4e", "racial-average", "escargo"])
def test_a_technique_serves_its_own_move_when_it_is_best(trio, rules):
    campaign = trio(WRESTLER, rules=rules)
    run(campaign, "hold ada bo 9")
    for line, best in [
        ("lock ada =18", ("Arm Lock", 16)),
        ("lock ada @left arm =18", ("Arm Lock", 16)),
        ("lock ada @leg =18", ("Wrestling", 11)),
        ("choke ada =18", ("Choke Hold", 11)),
        ("wrench ada =18", ("Wrestling", 13)),
        ("grab ada =18", ("Wrestling", 13)),
        ("throw ada =18 =3", ("Judo Throw", 17)),
        ("disarm ada =18 =3", ("Wrestling", 13)),
    ]:
        roll = rolls(campaign, line)[0]
        assert (roll.trait, roll.target) == best, line
    assert rolls(campaign, "hold cy ada 2", "break ada =18")[0].trait == "Wrestling"
    assert target(campaign, "lock ada =18") == 16 - 2


def test_in_a_fight_the_actor_and_the_foe_may_be_left_out(trio):
    campaign = trio(SST=12, DX=16)
    run(campaign, "fight ada bo cy", "hold ada bo 2", "hold bo ada 1", "hold cy ada 3")

    def sides(line):
        roll = rolls(campaign, f"{line} =18")[0]
        return roll.who, roll.against

    assert sides("g") == sides("pin") == sides("g bo") == sides("ada grab") == ("ada", "bo")
    assert (sides("g cy"), sides("bo grab")) == (("ada", "cy"), ("bo", "ada"))
    assert (sides("bf"), sides("bf ada bo")) == (("ada", "cy"), ("ada", "bo"))
    run(campaign, "release bo")
    for line in ("bo grab", "bo takedown", "bo release"):
        assert refused(campaign, line)


@pytest.mark.parametrize(
    ("settings", "lines", "told"),
    [
        ("", [], "0 of 24 to pin: Ada can hold only 17; Cy could add the other 7"),
        ("", ["hold cy bo 6"], "6 of 24 to pin: Ada can hold only 17; Cy could add the other 1"),
        ("", ["hold cy bo 7"], "7 of 24 to pin: Ada can add the other 17"),
        ("", ["away cy"], "Ada can hold only 17; no one here can add the other 7"),
        ("", ["set cy lst 6"], "Ada can hold only 17; no one here can add the other 7"),
        ("", ["hold cy bo 30"], "30 control, pin at 24"),
        ("hold_cap = false", [], "0 of 24 to pin: Ada can get there alone"),
    ],
)
def test_the_preview_says_what_a_pin_needs(trio, settings, lines, told):
    campaign = trio(settings=settings, LST=17, bo={"LST": 12})
    run(campaign, "start", *lines)
    for line in ("pin ada bo", "grab ada bo"):
        assert told in campaign.preview(line).text


def test_several_may_be_needed_for_a_pin(table):
    people = {name.lower(): sheet(name, LST=10) for name in ("Ada", "Cyd", "Dov")}
    campaign = table(ogre=npc("Ogre", LST=14), **people)
    assert status.control_maximum(campaign.state, "ogre") == 14
    assert "Cyd and Dov could add the other 18" in campaign.preview("pin ada ogre").text


def test_the_log_says_what_became_of_the_control(trio):
    campaign = trio(ST=12, bo={"ST": 12})
    assert results(campaign, "pin ada bo nodef =9 =6") == ["gains 6 control"]
    assert results(campaign, "pin ada nodef =9 =4") == ["gains 4 control; now 10"]
    assert results(campaign, "grab ada nodef =9 =5") == ["gains 2 control; now 12"]
    capped = "3 lost. 12 of 24 to pin: Ada can hold only 12; no one here can add the other 12"
    assert latest_rows(campaign)[-1].what == capped
    assert results(campaign, "break bo nodef =3 =5") == ["removes 5 control; 7 left"]
    assert results(campaign, "takedown ada 2 =9 =9") == ["spends 2 control; 5 left"]
    assert results(campaign, "break bo nodef =3 =6") == ["removes 5 control; none left"]


def test_the_players_hear_of_no_control(trio):
    campaign = trio(ST=12, bo={"ST": 12})
    lines = (
        "hold ada bo 2d =11",
        "pin ada @arm nodef =3 =5",
        "drag ada 1 =5 =15",
        "throw ada =5 =15",
    )
    for line in lines:
        run(campaign, line)
        told = [f"{r.what} {r.result} {r.note} {r.sentence}" for r in latest_rows(campaign, True)]
        assert told
        assert not [text for text in told if re.search(r"\bcontrol\b|\d to pin", text)], line


def test_in_a_skill_tree_a_technique_is_a_branch(trio):
    branches = skills(
        "Wrestling = { level = 4 }",
        '"Arm Lock" = { parent = "Wrestling", level = 2 }',
        "Blades = { level = 9 }",
        'Disarming = { parent = "Blades", level = 5 }',
    )
    campaign = trio(branches, rules="yaugs")
    lock = rolls(campaign, "hold ada bo 6", "lock ada =99")[0]
    assert (lock.trait, lock.target, lock.die) == ("Arm Lock", 57, "d100")
    assert rolls(campaign, "disarm ada =18 =3")[0].trait != "Disarming"

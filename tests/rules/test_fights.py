"""Attacks, defences, turns and spawned NPCs."""

import pytest

from rules.fights.events import Attacked
from rules.health.events import Wounded
from rules.log.rolled import Rolled, Thrown
from tests.rules.playing import left, npc, of, refused, rolls, run, sheet, shown, target


@pytest.mark.parametrize(
    ("words", "level"),
    [
        ("", 16),
        ("allout", 20),
        ("strong", 16),
        ("moving", 9),
        ("rapid", 10),
        ("telegraphic", 20),
        ("deceptive 2", 12),
        ("@eye", 7),
        ("@left hand -1 dark", 11),
        ("punch", 11),
        ("kick", 9),
        ("rifle 8yd", 10),
        ("rifle range 8 -4 range", 10),
        ("rifle 5 yards speed 6", 9),
        ("rifle allout aim", 19),
        ("rifle shots 9", 16),
        ("rifle size -2", 12),
        ("rifle size 5yd 10yd", 12),
    ],
)
def test_what_enters_an_attack(table, words, level):
    assert target(table(), f"attack rook thug {words} =17") == level


@pytest.mark.parametrize(
    ("posture", "attack", "defence", "shot", "move"),
    [
        ("standing", 0, 0, 0, 6),
        ("crouching", -2, 0, -2, 4),
        ("kneeling", -2, -2, -2, 2),
        ("sitting", -2, -2, -2, 0),
        ("crawling", -4, -3, -2, 2),
        ("lying", -4, -3, -2, 1),
    ],
)
def test_postures(table, posture, attack, defence, shot, move):
    campaign = table()
    run(campaign, f"posture rook {posture}", f"posture thug {posture}")
    assert target(campaign, "attack rook thug sword =17") == 16 + attack
    assert target(campaign, "attack rook thug rifle =17") == 14 + shot
    derived = shown(campaign, "rook")["derived"]
    assert (derived["dodge"], derived["move"]) == (9 + defence, move)


@pytest.mark.parametrize(
    ("before", "words", "score"),
    [
        ("note -", "", 11),
        ("note -", "dodge", 9),
        ("note -", "dodge retreat", 12),
        ("note -", "parry retreat", 12),
        ("note -", "parry -2 blind", 9),
        ("note -", "dodge feverish", 11),
        ("note -", "deceptive dodge", 8),
        ("note -", "telegraphic dodge", 11),
        ("condition rook stunned", "dodge", 5),
        ("set rook trait Combat Reflexes 15", "parry", 12),
        ("fight; defend rook", "dodge", 11),
        ("fight; attack thug rook parry =8 =5", "parry", 7),
        ("fight; attack thug rook dodge =8 =5", "dodge", 9),
        ("mod -3 dark", "dodge", 9),
        ("mod -3 ice on defences", "dodge", 6),
    ],
)
def test_defences(table, before, words, score):
    made = rolls(table(), *before.split("; "), f"attack thug rook {words} =8 =4")
    assert made[1].target == score


KNIGHT = """
[skills]
Rapier = { level = 14 }
Shield = { level = 12 }
[[weapons]]
name = "Rapier"
skill = "Rapier"
damage = "thr imp"
[[weapons]]
name = "Shield"
skill = "Shield"
db = 2
"""


def test_shields_fencing_and_what_is_once_a_turn(table):
    campaign = table(ada=sheet("Ada", DX=14), bo=npc("Bo", KNIGHT))
    assert rolls(campaign, "fight bo", "a bo block =8 =5")[1].target == 9 + 2
    assert "already blocked" in refused(campaign, "a bo block")
    assert rolls(campaign, "a bo parry retreat =8 =5")[1].target == 10 + 2 + 3
    # It serves against that foe until the next turn.
    assert rolls(campaign, "a bo dodge =10 =3")[1].modifiers[-1].label == "retreat"
    assert rolls(campaign, "next", "next", "a bo block retreat =8 =5")[1].target == 9 + 2 + 1


def test_no_defence_after_an_all_out_attack_until_the_next_turn(table):
    campaign = table()
    assert len(rolls(campaign, "fight thug", "a thug allout =17", "next", "a rook =8 =8 =2")) == 1
    assert len(rolls(campaign, "next", "next", "attack thug rook =8 =8")) == 2


def test_a_feverish_defence_tires_and_a_fumbled_dodge_falls(table):
    campaign = table()
    run(campaign, "attack thug rook dodge feverish =8 =18 =skip")
    assert (left(campaign, "rook", "FP"), shown(campaign, "rook")["conditions"]) == (11, ["lying"])


@pytest.mark.parametrize(("words", "dice"), [("-3 dark", "3d"), ("strong", "3d+3")])
def test_modifiers_to_hit_and_to_damage_keep_apart(table, words, dice):
    assert of(run(table(), f"attack rook thug {words} nodef =8"), Thrown)[0].roll == dice


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("@vitals =14", ["torso"]),
        ("@vitals =15", []),
        ("@arm =15", []),
        ("@vitals =13", ["vitals"]),
    ],
)
def test_a_miss_by_one(table, words, parts):
    receipt = run(table(), f"attack rook thug nodef {words}")
    assert [wound.part for wound in of(receipt, Wounded)] == parts


@pytest.mark.parametrize(
    ("words", "hits"),
    [("shots 3 nodef =7", 3), ("shots 4 nodef =11", 2), ("shots 4 dodge =7 =7", 2)],
)
def test_rapid_fire(table, words, hits):
    assert len(of(run(table(), f"attack rook thug rifle {words}"), Wounded)) == hits


def test_turn_order_is_speed_then_dx_and_stays_fixed(table):
    campaign = table(
        a1=npc("Ann", DX=11, PER=13), b1=npc("Bo", DX=13, PER=11), c1=npc("Cy", PER=15)
    )
    turns = [run(campaign, "fight ann bo cy").state.fight.turn]
    run(campaign, "set ann dx 18", "hp cy -8")
    turns += [campaign.do("next").state.fight.turn for _ in range(3)]
    assert (turns, campaign.state.fight.round) == (["c1", "b1", "a1", "c1"], 2)
    assert run(campaign, "away bo", "condition ann dead", "n").state.fight.turn == "c1"


def test_shock_lasts_to_the_end_of_the_next_turn(table):
    campaign = table()
    assert target(campaign, "fight", "hit zoe 2 burn", "next", "zoe dx", "zoe dx") == 9
    assert target(campaign, "hit zoe 1 burn", "next", "next", "zoe dx") == 10
    assert target(campaign, "next", "next", "zoe dx") == 11


@pytest.mark.parametrize(
    ("before", "line", "due"),
    [
        ("condition zoe stunned", "next", [("stun", 11)]),
        ("condition zoe mental", "next", [("mental stun", 10)]),
        ("condition zoe mental; set zoe trait Combat Reflexes 15", "next", [("mental stun", 16)]),
        ("hp zoe -9", "next", []),
        ("hp zoe -19", "next", [("consciousness", 11)]),
        ("hp zoe -20", "next", [("consciousness", 10)]),
        ("hp zoe -20", "next idle", []),
        ("fp zoe -11", "next", [("exhaustion", 12)]),
    ],
)
def test_the_rolls_that_a_turn_brings(table, before, line, due):
    made = rolls(table(), "fight", *before.split("; "), line)
    assert [(roll.action, roll.target) for roll in made] == due


def test_the_usual_attack(table):
    campaign = table()
    run(campaign, "spawn 1 Strongman", "fight thug", "a thug kick =17")
    assert of(run(campaign, "a strong =17"), Attacked) != []
    last = campaign.state.characters["rook"].last_attack
    assert (last.weapon, last.target) == ("Kick", "thug")
    assert "all-out attack" in campaign.state.characters["rook"].stances


def test_lasting_modifiers_enter_once(table):
    campaign = table()
    run(campaign, "mod -3 dark", "mod rook -1 drunk")
    assert [target(campaign, f"rook dx {words}") for words in ("", "-5 Dark")] == [10, 8]
    assert target(campaign, "check rook knockdown =9") == 12
    assert target(campaign, "mod rook -2 dark on defences", "rook dx") == 10
    assert target(campaign, "clear dark", "clear rook", "rook dx") == 14


def test_spawned_npcs_are_numbered_copies_that_leave_unless_kept(table):
    campaign = table()
    run(campaign, "spawn 2 thug", "spawn guard", "spawn guard", "hp thug2 -3", "keep guard2")
    assert [left(campaign, f"alley-thug{number}") for number in (1, 2)] == [13, 10]
    assert target(campaign, "guard 1 dx") == 10
    state = run(campaign, "end", "start").state
    assert sorted(state.characters) == ["guard2", "rook", "thug", "zoe"]
    assert [character.id for character in state.roster] == ["rook", "zoe"]
    assert "Guard 1 enters" in campaign.do("spawn guard").text


def test_a_latecomer_is_said_to_join(table):
    assert "Alley Thug joins the fight" in run(table(), "fight", "fight thug").text


def test_a_weapon_can_be_given_changed_and_taken_in_play(table):
    campaign = table(al=sheet("Al", "[skills]\nKnife = 1", DX=12, HT=12), bo=sheet("Bo"))
    assert "`skill SKILL`" in refused(campaign, "set al weapon shiv damage 1d imp")
    run(campaign, "set al weapon knife damage 1d cr", "set al weapon knife damage 1d+2 cr")
    # An Easy skill with 1 point, at a melee base of 12: 6 + 5 - 4 + 4.
    assert target(campaign, "attack al bo knife nodef =9 =1") == 11
    assert left(campaign, "bo") == 7
    run(campaign, "set al weapon knife none", "set al weapon master 20")
    assert "not a weapon" in refused(campaign, "attack al bo knife")
    assert "Weapon Master" in campaign.state.profile("al").sheet.traits


def test_a_target_is_forgotten_with_the_fight_and_a_grab_needs_only_its_victim(table):
    campaign = table(al=sheet("Al", DX=14), bo=sheet("Bo"))
    run(campaign, "fight", "a bo =16", "fight end", "fight")
    assert "Expected a character" in refused(campaign, "a")
    assert campaign.do("g bo nodef =8 =6").state.control("al", "bo")


GUNS = """[[weapons]]
name = "Pistol"
skill = "Guns (Pistol)"
level = 30
damage = "2d pi"
half_damage = 20
max_range = 100
rate_of_fire = 3
[[weapons]]
name = "Laser"
skill = "Beam Weapons (Pistol)"
level = 30
damage = "2d burn"
[[weapons]]
name = "Flamer"
skill = "Liquid Projector (Flamethrower)"
level = 30
damage = "2d burn"
"""


@pytest.mark.parametrize(
    ("words", "injury"),
    [("pistol 20yd", 7), ("pistol 21yd", 3), ("laser @vitals", 14), ("flamer @vitals", 7)],
)
def test_a_weapons_range_and_kind_reach_its_damage(table, words, injury):
    campaign = table(al=sheet("Al", GUNS), bo=sheet("Bo", HP=40))
    run(campaign, f"attack al bo {words} nodef =10 =!7")
    assert left(campaign, "bo") == 40 - injury


@pytest.mark.parametrize(("words", "limit"), [("101yd", "100 yards"), ("shots 4", "3")])
def test_a_weapons_limits_need_force(table, words, limit):
    campaign = table(al=sheet("Al", GUNS), bo=sheet("Bo"))
    assert limit in refused(campaign, f"attack al bo pistol {words} =18")
    assert "Forced" in run(campaign, f"attack al bo pistol {words} =18 force").text


def test_standing_from_lying_is_two_changes_in_a_fight(table):
    campaign = table()
    assert "two" not in run(campaign, "posture rook lying", "posture rook standing").text
    assert "two" in run(campaign, "fight", "posture rook lying", "posture rook standing").text
    assert "two" not in run(campaign, "posture rook kneeling", "posture rook standing").text


def test_a_failed_knockback_roll_falls(table):
    campaign = table(al=sheet("Al", top="dr = 8"))
    assert run(campaign, "hit al 8 cr =10").state.characters["al"].posture == "standing"
    assert run(campaign, "hit al 8 cr =11").state.characters["al"].posture == "lying"


def test_a_party_roll_passes_over_whoever_cannot_try(table):
    campaign = table(al=sheet("Al", PER=14), bo=sheet("Bo"), cy=sheet("Cy", PER=14))
    receipt = run(campaign, "condition cy unconscious", "roll party per -8")
    assert [roll.who for roll in of(receipt, Rolled)] == ["al"]
    assert "Bo cannot try at 2" in receipt.text
    assert "Bo cannot try at 2" in refused(campaign, "roll party per -8 bo=9")

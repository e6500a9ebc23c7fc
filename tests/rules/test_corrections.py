"""Undo, redo, fix and reroll, within a session and across them."""

import pytest

from rules.errors import Entangled
from rules.health.events import Wounded
from rules.log.rolled import Discarded, Rolled, Thrown
from rules.views.entries import entry_rows
from tests.rules.playing import left, loaded, no_dice, of, refused, rolls, run, sheet, shown


@pytest.fixture
def campaign(table):
    """No correction may roll a die unless the test provides it."""
    made = table()
    made.roller = no_dice
    return made


def hashes(campaign, who="rook"):
    return shown(campaign, who)["hashes"]


def test_undo_walks_back_and_redo_forward(campaign):
    run(campaign, "hp rook -1", "hp rook -2", "hp rook -4")
    lines = ("undo", "u", "redo", "redo", "undo", "undo", "undo", "redo")
    assert [campaign.do(line) and left(campaign, "rook") for line in lines] == [
        9, 11, 9, 5, 9, 11, 12, 11,
    ]  # fmt: skip


def test_a_bare_undo_is_of_the_users_own(campaign):
    run(campaign, "hp rook -1")
    mine, campaign.user = campaign.user, "other"
    assert "no entry to undo" in refused(campaign, "undo")
    run(campaign, "hp rook -2")
    campaign.user = mine
    run(campaign, "undo")
    assert left(campaign, "rook") == 10


def test_an_old_undo_mends_what_followed_but_not_what_the_table_saw(campaign):
    run(campaign, *["rook stealth =15"] * 3, "end", "start", "undo 1.2")
    assert (hashes(campaign), shown(campaign, "rook")["cp"]["tied"]) == ({"Stealth": 2}, {})
    assert campaign.at(1).characters["rook"].account.tied == {"stealth": 1}
    assert campaign.at(2, 1).characters["rook"].account.tied == {"stealth": 1}
    assert campaign.at(2).characters["rook"].account.tied == {}
    assert entry_rows(campaign.history.session_log(1), 2)[0].note == "undone by 2.2"
    run(campaign, "end", "start", "undo 2.2")
    assert shown(campaign, "rook")["cp"]["tied"] == {"Stealth": 1}


def test_a_purchase_falls_back_on_free_points(campaign):
    run(campaign, "award rook 1 to stealth", "award rook 2", "spend rook stealth", "undo 1")
    assert shown(campaign, "rook")["cp"] == {"free": 0, "tied": {}}


def test_later_rolls_stand_as_they_were_rolled(campaign):
    run(campaign, "mod -3 dark", "rook stealth =11", "undo 1")
    assert hashes(campaign) == {"Stealth": 1}
    assert rolls(campaign, "fix 2 +1")[0].target == 13


@pytest.mark.parametrize(
    ("lines", "correction", "named"),
    [
        (
            "award rook 2; end; start; spend rook stealth 3",
            "undo 1.1",
            "2.2 (spend rook stealth 3)",
        ),
        ("hash rook stealth 2; rook stealth =13; spend rook stealth 1", "fix 2 +1", "1.3 (spend"),
        (
            "hash rook stealth 2; rook stealth =13; spend rook stealth 1",
            "reroll 2 =9",
            "1.3 (spend",
        ),
        ("spawn guard; hp guard1 -1; grab rook guard1 =17", "undo 1", "1.3 (grab rook guard1"),
        ("end; start; hp rook -1", "undo 1", "2.2 (hp rook -1)"),
        ("end; start; undo; redo; hp rook -1", "undo 3", "2.4 (hp rook -1)"),
        ("end; undo; end", "undo 2", "1.3 (end)"),
        ("start; end; undo 1 2; start; end", "undo 3", "1.4 (start)"),
    ],
)
def test_dependents_are_named_and_can_go_together(campaign, lines, correction, named):
    run(campaign, *lines.split("; "))
    assert named in refused(campaign, correction)
    with pytest.raises(Entangled) as entangled:
        campaign.do(correction)
    assert named.partition(" ")[0] in campaign.do(entangled.value.together).text
    assert campaign.history.faults == []


@pytest.mark.parametrize(
    ("change", "judged", "earned"),
    [
        ("+1 help", ("rook", "Stealth", 13, 11), {}),
        ("+0", ("rook", "Stealth", 12, 11), {}),
        ("=9", ("rook", "Stealth", 10, 9), {}),
        ("tactics", ("rook", "Tactics", 3, 11), {"Tactics": 1}),
        ("on ht", ("rook", "Stealth", 9, 11), {"Stealth": 1}),
        ("zoe", ("zoe", "Stealth", 3, 11), {}),
        ("thug dx", ("thug", "DX", 9, 11), {}),
        ("nohash", ("rook", "Stealth", 10, 11), {}),
    ],
)
def test_a_fix_keeps_the_dice_and_judges_again(campaign, change, judged, earned):
    (roll,) = rolls(campaign, "rook stealth -2 dark =11", "end", "start", f"fix 1.1 {change}")
    assert ((roll.who, roll.trait, roll.target, roll.total), hashes(campaign)) == (judged, earned)
    run(campaign, "undo")
    assert (hashes(campaign), hashes(campaign, "zoe")) == ({"Stealth": 1}, {})


def test_a_fix_judges_against_the_state_before_the_entry_and_fixes_add_up(campaign):
    run(campaign, "hold thug rook 7", "rook dx =11", "release thug", "set rook dx 18", "fix 2 +1")
    (roll,) = rolls(campaign, "fix 5 =12")
    assert (roll.target, roll.total) == (14 - 4 + 1, 12)


@pytest.mark.parametrize("line", ["rook stealth", "attack rook thug", "grab rook thug"])
def test_a_fix_gives_back_the_hash(campaign, line):
    run(campaign, f"{line} nohash =17", "fix 1 hash")
    assert list(hashes(campaign).values()) == [1]


def test_a_hit_that_becomes_a_miss_loses_its_effect_and_can_have_it_back(campaign):
    run(campaign, "grab thug zoe dodge =9 =12 =4", "attack rook thug dodge =12 =12 =6")
    run(campaign, "fix 1 =15", "fix 2 -5")
    assert (left(campaign, "thug"), campaign.state.holds) == (13, ())
    assert hashes(campaign) == {"Broadsword": 1}
    run(campaign, "fix 1 =9", "fix 2 +0")
    assert (left(campaign, "thug"), campaign.state.control("thug", "zoe")) == (8, 8)


def test_a_miss_that_becomes_a_hit_takes_new_dice_only_for_new_steps(campaign):
    run(campaign, "grab thug rook =13 =3 =6", "end", "start")
    loaded(campaign, 4)
    made = rolls(campaign, "fix 1.1 +2 =? =15")
    assert [(roll.total, roll.result.success) for roll in made] == [(13, True), (15, False)]
    assert campaign.state.control("thug", "rook") == 7
    run(campaign, "end", "start", "fix 1.1 +0", "fix 1.1 +3")
    assert campaign.state.control("thug", "rook") == 7


def test_a_sum_of_other_dice_is_not_used_again(campaign):
    run(campaign, "set thug hp 50", "attack rook thug @neck nodef =11 =12")
    loaded(campaign, 1, 1, 1)
    (damage,) = of(campaign.do("fix 2 =12"), Thrown)
    assert (damage.roll, damage.total) == ("3d", 3)


@pytest.mark.parametrize(
    ("words", "change", "control"),
    [
        ("dodge =9 =10 =4", "1 parry", 0),
        ("dodge =9 =10 =4", "1.1.2 +1", 0),
        ("dodge =9 =10 =4", "1.1.3 =2", 5),
        ("dodge =9 =8", "1 nodef =? =4", 7),
        ("nodef =9 =4", "1 dodge =? =8", 0),
        ("=9 =skip =4", "1 dodge =? =8", 0),
    ],
)
def test_fixing_one_step_of_an_exchange(campaign, words, change, control):
    state = run(campaign, f"grab thug rook {words}", f"fix {change}").state
    assert state.control("thug", "rook") == control


def test_a_fix_cannot_move_a_roll_to_other_dice(table):
    campaign = table("yaugs", ada=sheet("Ada", "[skills]\nEspionage = { level = 2 }"))
    run(campaign, "ada dx =9")
    assert "rolled on 3d" in refused(campaign, "fix 1 espionage")


def test_fixing_one_of_many_rolls(campaign):
    run(campaign, "party per rook=15 zoe=15", "regular rook dx =9 =9 vs zoe dx =9 =12")
    assert [roll.total for roll in rolls(campaign, "fix 1 zoe =8")] == [15, 8]
    assert [roll.target for roll in rolls(campaign, "fix 1 +2")] == [15, 12]
    assert [roll.target for roll in rolls(campaign, "fix 2 -1")] == [13, 11, 13, 11]


def test_fixing_the_roll_of_an_npc_who_has_left(campaign):
    run(campaign, "spawn 2 guard", "guard1 dx =9", "end", "start")
    (roll,) = rolls(campaign, "fix 1.2 guard2 stealth on ht")
    assert (roll.who, roll.trait) == ("guard2", "Stealth")
    run(campaign, "spawn ogre")
    assert "not there yet" in refused(campaign, "fix 1.2 ogre1")


def test_a_short_line_is_fixed_as_it_was_meant_whoever_has_the_turn_now(campaign):
    loaded(campaign, 1, 2, 3)
    meant = rolls(campaign, "fight thug", "next", "a rook =17")[0]
    fixed = rolls(campaign, "undo 2", "fix 3 =16")[0]
    assert (fixed.who, fixed.against, fixed.total) == (meant.who, "rook", 16)


@pytest.mark.parametrize(
    ("words", "kept", "dropped"),
    [("", 9, [14, 12]), ("worst", 14, [9, 12]), ("=16", 14, [16]), ("last =16", 16, [14])],
)
def test_a_reroll_logs_every_roll_and_counts_one(campaign, words, kept, dropped):
    loaded(campaign, 3, 3, 3, 4, 4, 4)
    receipt = run(campaign, "rook stealth =14", "note between", f"reroll {words}")
    assert of(receipt, Rolled)[0].total == kept
    assert [roll.total for roll in of(receipt, Discarded)] == dropped
    assert hashes(campaign) == ({} if kept <= 12 else {"Stealth": 1})
    night = campaign.history.latest
    rows = [row for place in range(len(night.entries)) for row in entry_rows(night, place)]
    assert sum(row.what == "not kept" for row in rows) == len(dropped)


def test_the_best_of_the_fright_table_is_low_and_of_damage_high(campaign):
    run(campaign, "fright rook =15 =10", "hit thug 1d burn =2")
    assert of(campaign.do("reroll 1.1.2 =5 =16"), Thrown)[0].total == 5
    assert of(campaign.do("reroll 2 =1 =4"), Thrown)[0].total == 4


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("mod -3 dark", "The scene: no longer -3 dark."),
        ("mod rook -1 drunk", "no longer -1 drunk"),
        ("away rook", "Rook Adair: back."),
        ("set rook dr 3", "armour"),
        ("fight", "There is no fight."),
    ],
)
def test_an_undo_says_what_it_changes(table, line, told):
    assert told in run(table(), line, "undo").text


def test_an_award_that_comes_back_keeps_to_the_limit(table):
    campaign = table()
    run(campaign, "disad rook 2", "undo", "disad rook 2")
    assert "more than 2" in refused(campaign, "undo 2")
    assert run(campaign, "undo 2 force").state.characters["rook"].account.free == 4


def test_the_ledger_names_the_level_that_a_purchase_now_gives(table):
    campaign = table(ada=sheet("Ada", DX=12))
    run(campaign, "award ada 30", "spend ada dx", "spend ada dx", "undo 2")
    assert campaign.history.summary(1).ledger[-1].reason == "DX 13"


@pytest.fixture
def brawl(table):
    sword = '[[weapons]]\nname = "Sword"\ndamage = "1d cr"\nlevel = 14'
    return table(al=sheet("Al", sword), bo=sheet("Bo"), cy=sheet("Cy", top="dr = 1"))


def test_an_attack_can_be_given_another_target(brawl):
    run(brawl, "attack al bo dodge =10 =15 =4", "fix 1 vs cy")
    assert (left(brawl, "bo"), left(brawl, "cy")) == (10, 7)
    run(brawl, "fix 1.1.3 =5")
    assert (left(brawl, "bo"), left(brawl, "cy")) == (10, 6)


def test_an_attack_can_be_given_another_location(brawl):
    run(brawl, "attack al bo dodge =10 =15 =2")
    fixed = brawl.do("fix 1 @leg")
    assert (of(fixed, Rolled)[0].target, of(fixed, Wounded)[0].part) == (12, "leg")
    run(brawl, "fix 1 @skull")
    assert left(brawl, "bo") == 10


def test_a_grab_can_be_given_another_victim_but_a_plain_roll_cannot(brawl):
    run(brawl, "grab al bo dodge =8 =15 =6", "fix 1 vs cy", "al dx =9")
    assert [(hold.holder, hold.victim) for hold in brawl.state.holds] == [("al", "cy")]
    assert "Only an attack or a grab" in refused(brawl, "fix 3 vs bo")
    assert "written 1.3.2" in refused(brawl, "fix 3.2 =9")

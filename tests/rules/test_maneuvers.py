"""Maneuvers and options. Rifle is 12 with Acc 4, Sword 14, Knife 12, and Dodge 8."""

import pytest

from rules.log.rolled import Thrown
from rules.play import maneuvers
from rules.views.view import View
from saves.campaign import Campaign
from tests.rules.playing import left, loaded, npc, of, refused, rolls, run, sheet, target
from tests.rules.shootout import every_ruleset, roster, three, trained, turn_of, weapon

SHOT, BLOW = "attack ann bo rifle =17", "attack ann bo sword =17"


def parries(campaign):
    return "parry" in campaign.state.book.roles.defences


def targets(campaign, *lines):
    return [roll.target for roll in rolls(campaign, *lines)]


@every_ruleset
def test_turns_of_aim_add_up_and_one_shot_uses_them(table, rules):
    campaign = three(table, rules, weapon("Sniper", accuracy=2, scope=3, max_range=900))
    for turns, bonus in ((1, 4), (2, 5), (3, 6), (4, 6)):
        assert target(campaign, *["aim ann bo rifle"] * turns, SHOT) == 12 + bonus
    assert target(campaign, SHOT) == 12
    assert target(campaign, "aim ann bo rifle braced", "aim ann bo", SHOT) == 12 + 5 + 1
    # The word `aim` is a turn that was not logged, and never a second Acc.
    assert target(campaign, "aim ann bo rifle", "attack ann bo rifle aim =17") == 12 + 4
    assert target(campaign, "attack ann bo rifle aim braced =17") == 12 + 4 + 1
    # A scope gives +1 a turn, and no more than Acc.
    for turns, bonus in ((1, 2 + 1), (2, 3 + 2), (3, 4 + 2)):
        assert target(campaign, *["aim ann bo sniper"] * turns, "attack ann bo =17") == 12 + bonus


@every_ruleset
def test_what_loses_an_aim(table, rules):
    campaign = three(table, rules, weapon("Pistol", accuracy=2, max_range=100))
    for line in (
        "attack ann cy rifle =17",
        "attack ann bo pistol =17",
        "attack cy ann sword dodge =10 =5",
        "evaluate ann bo",
        "wait ann",
        "ready ann",
        "concentrate ann",
        "aim ann cy",
        "feint ann bo =17",
        "grab ann cy =17",
        "posture ann sitting",
        "hit ann 1 cr will=17",
        "condition ann stunned",
    ):
        run(campaign, "aim ann bo rifle", line)
        assert not maneuvers.aim_at(campaign.state, "ann", "bo", "Rifle"), line
    run(campaign, "clear ann all")
    for line in ("attack cy ann sword =17", "hit ann 1 cr will=5", "posture ann kneeling"):
        run(campaign, "aim ann bo rifle", line)
        assert maneuvers.aim_at(campaign.state, "ann", "bo", "Rifle"), line


@every_ruleset
def test_the_will_roll_takes_no_place_among_a_lines_dice(table, rules):
    campaign = three(table, rules)
    typed = run(campaign, "aim ann bo rifle", "attack cy ann sword nodef =10 =2")
    assert "`will=?`" in typed.text
    assert maneuvers.taken(campaign.state, "ann")
    loaded(campaign, 3, 3, 3, 1, 6, 6, 5)
    assert targets(campaign, "attack cy ann sword nodef") == [14, 10]
    assert not maneuvers.taken(campaign.state, "ann")


@every_ruleset
def test_concentration_is_will_at_minus_three_after_a_defence_or_a_wound(table, rules):
    campaign = three(table, rules)
    run(campaign, "concentrate ann the ward", "concentrate ann")
    assert roster(campaign.state, "ann") == ["concentrating 2: the ward"]
    assert targets(campaign, "attack bo ann sword dodge =10 =5 will=7") == [14, 8, 7]
    assert maneuvers.taken(campaign.state, "ann").turns == 2
    assert "loses concentration" in run(campaign, "hit ann 1 cr will=8").text
    assert not maneuvers.taken(campaign.state, "ann")


@every_ruleset
def test_evaluate_is_for_melee_on_that_foe_next_turn(table, rules):
    campaign = three(table, rules)
    for turns, bonus in ((1, 1), (2, 2), (4, 3)):
        assert target(campaign, *["evaluate ann bo"] * turns, BLOW) == 14 + bonus
    assert target(campaign, "evaluate ann bo", "feint ann bo sword =17") == 15
    assert target(campaign, "evaluate ann bo", SHOT) == 12
    assert target(campaign, "evaluate ann cy", BLOW) == 14
    run(campaign, "fight bo")
    for turns, bonus in ((1, 1), (2, 0)):
        turn_of(campaign, "ann")
        run(campaign, "evaluate bo")
        for _ in range(turns):
            turn_of(campaign, "ann")
        assert target(campaign, BLOW) == 14 + bonus


@every_ruleset
def test_a_feint_bears_on_one_foes_defence_against_one_attack(table, rules):
    campaign, hit = three(table, rules), "sword dodge =10 =3"
    # Both roll against Sword 14: the foe fails; both succeed; a tie; a loss; a failure.
    for dice, penalty in (("=10 =16", 4), ("=9 =12", 3), ("=9 =9", 0), ("=9 =8", 0), ("=15", 0)):
        assert (
            targets(campaign, f"feint ann bo sword {dice}", f"attack ann bo {hit}")[1]
            == 8 - penalty
        )
    run(campaign, "feint ann bo sword =10 =16")
    assert "feinted Bo -4" in roster(campaign.state, "ann")
    assert targets(campaign, f"attack cy bo {hit}")[1] == 8
    assert targets(campaign, f"attack ann bo {hit}")[1] == 4
    assert targets(campaign, f"attack ann bo {hit}")[1] == 8
    assert "melee weapon" in refused(campaign, "feint ann bo rifle")


def test_a_feint_at_one_foe_does_not_open_another(table):
    campaign = three(table, "gurps4e")
    assert (
        targets(campaign, "feint ann bo sword =10 =16", "attack ann cy sword dodge =10 =8")[1] == 8
    )


def test_cover_stops_shots_and_not_blows(table):
    campaign = three(table, "gurps4e")
    assert target(campaign, "cover bo -2 dr 3", "attack ann bo sword nodef =9 =5") == 14
    assert left(campaign, "bo") == 40 - 5


def test_a_percentile_feint_counts_five_points_as_one(table):
    sword = """[skills]
"Melee Weapons" = { level = 5 }
[[weapons]]
name = "Sword"
skill = "Melee Weapons"
"""
    campaign = table("yaugs", ann=sheet("Ann", sword), bo=npc("Bo"))
    assert rolls(campaign, "feint ann bo sword =35 =17")[0].die == "d100"
    assert "feinted Bo -3" in roster(campaign.state, "ann")


@every_ruleset
def test_a_wait_stays_in_view_until_it_is_taken_or_lapses(table, rules):
    campaign = three(table, rules)
    run(campaign, "fight bo")
    turn_of(campaign, "ann")
    run(campaign, "wait the door opens", "next")
    assert roster(campaign.state, "ann") == ["waiting: the door opens"]
    assert (target(campaign, SHOT), campaign.state.turn) == (12, "bo")
    assert roster(campaign.state, "ann") == []
    run(campaign, "wait bo she moves")
    assert roster(View(campaign.history, players=True).state(), "bo") == ["waiting"]
    turn_of(campaign, "bo")
    assert roster(campaign.state, "bo") == []


@every_ruleset
def test_double_and_dual_attacks_are_two_blows_in_one_entry(table, rules):
    campaign = three(table, rules)
    run(campaign, "fight bo cy")
    assert targets(campaign, "attack ann bo sword dual knife =16 =16") == [14 - 4, 12 - 8]
    both = "attack ann bo sword dual dodge =9 =5 =16"
    assert targets(campaign, both) == [10, 8 - 1, 6]
    apart = rolls(campaign, "attack ann bo sword dual at cy dodge =9 =5 =6 =5")
    assert [(x.who, x.target) for x in apart] == [("ann", 10), ("bo", 8), ("ann", 6), ("cy", 8)]
    run(campaign, "set ann trait Ambidexterity 5")
    assert targets(campaign, "attack ann bo sword dual =16 =16") == [10, 10]
    assert targets(campaign, "attack ann bo sword allout double nodef =10 =2 =10 =3") == [14, 14]
    assert left(campaign, "bo") == 40 - 2 - 3
    assert "after an all-out attack" in run(campaign, "attack bo ann sword =10").text
    assert "both" in refused(campaign, "attack ann bo sword double strong")
    assert "melee" in refused(campaign, "attack ann bo rifle double")


def test_a_second_blow_never_costs_the_first_its_dice(table):
    campaign = three(table, "gurps4e", weapon("Colt", max_range=90, malfunction=16))
    assert "second blow" in refused(campaign, "attack ann bo knife dual -2 dark =5")
    jammed = run(campaign, "attack ann bo colt dual =16 malfunction=9")
    assert "No second blow: Ann's Colt is jammed" in jammed.text


@every_ruleset
def test_an_all_out_feint_is_a_feint_and_then_the_attack(table, rules):
    campaign = three(table, rules)
    line = "attack ann bo sword feint dodge feint=9 foe=12 =10 =4"
    assert targets(campaign, line) == [14, 14, 14, 8 - 3]
    assert not maneuvers.taken(campaign.state, "ann")


@every_ruleset
def test_strong_and_extra_effort(table, rules):
    campaign = three(table, rules, weapon("Maul", "3d cr"), weapon("Torch", "1d burn"))

    def damage(words):
        return of(run(campaign, f"attack ann bo {words} nodef =10 =3 =3"), Thrown)[0].roll

    assert [damage(x) for x in ("sword strong", "maul strong", "torch strong")] == [
        "1d+2",
        "3d+3",
        "1d",
    ]
    assert "ST" in refused(campaign, "attack ann bo torch mighty")
    run(campaign, "fight bo")
    assert (damage("maul mighty"), left(campaign, "ann", "FP")) == ("3d+3", 9)
    assert "all-out attack" not in campaign.state.characters["ann"].stances
    assert target(campaign, "attack ann bo sword flurry =16") == 14 - 3
    assert target(campaign, "attack ann bo sword rapid flurry =16") == 14 - 3
    assert left(campaign, "ann", "FP") == 7
    run(campaign, "set ann trait Trained by a Master 30")
    assert target(campaign, "attack ann bo sword rapid =16") == 14 - 3
    assert target(campaign, "attack ann bo sword flurry =16") == 14 - 1


@every_ruleset
def test_move_and_attack(table, rules):
    campaign = three(table, rules, weapon("Pistol", max_range=100, bulk=-1))
    run(campaign, "fight bo")
    assert target(campaign, "attack ann bo pistol moving =16") == 12 - 2
    assert target(campaign, "aim ann bo rifle", "attack ann bo rifle moving =16") == 12 - 5
    assert target(campaign, "attack ann bo sword moving =16") == 9
    assert target(campaign, "attack ann bo sword moving =16 force") == 14 - 4
    assert rolls(campaign, "attack bo ann sword =10 =3")[1].trait == "Dodge"
    vain = run(campaign, "attack bo ann sword dodge retreat =10 =3")
    assert "Dodge 8, rolled" in vain.text
    assert "Move and Attack" in vain.text
    if parries(campaign):
        assert "no Parry" in run(campaign, "attack bo ann sword parry =10 =3").text


@every_ruleset
def test_where_a_retreat_serves(table, rules):
    campaign, retreat = three(table, rules), "dodge retreat =10 =3"
    shot = run(campaign, f"attack bo ann rifle {retreat}")
    assert "Dodge 8, rolled" in shot.text
    assert "`drop`" in shot.text
    assert targets(campaign, "posture ann kneeling", f"attack bo ann sword {retreat}")[1] == 8 - 2
    assert targets(campaign, "posture ann lying", f"attack bo ann sword {retreat}")[1] == 8 - 3 + 3
    run(campaign, "posture ann standing", "condition ann stunned")
    assert targets(campaign, f"attack bo ann sword {retreat}")[1] == 8 - 4
    run(campaign, "clear ann stunned", "fight bo cy", f"attack bo ann sword {retreat}")
    assert targets(campaign, "attack bo ann sword dodge =10 =3")[1] == 8 + 3
    assert targets(campaign, "attack cy ann sword dodge =10 =3")[1] == 8
    assert "already retreated" in refused(campaign, f"attack cy ann sword {retreat}")


@every_ruleset
def test_dodge_and_drop(table, rules):
    campaign = three(table, rules)
    assert "ranged" in refused(campaign, "attack bo ann sword drop")
    assert targets(campaign, "attack bo ann rifle drop =10 =3") == [12, 8 + 3]
    assert campaign.state.characters["ann"].posture == "lying"
    assert "already" in refused(campaign, "attack bo ann rifle dodge drop")


@every_ruleset
def test_an_acrobatic_dodge(table, rules):
    campaign = three(table, rules, trained(rules, "Acrobatics", 12))
    assert "not trained" in refused(campaign, "attack ann bo sword acrobatic")
    line = "attack bo ann sword acrobatic =10 =3 acrobatics="
    assert targets(campaign, f"{line}6")[2] == 8 + 2
    assert targets(campaign, "fight bo", f"{line}fail")[1] == 8 - 2
    assert "already" in refused(campaign, f"{line}6")


@every_ruleset
def test_the_kinds_of_all_out_defence(table, rules):
    campaign, blow = three(table, rules), "attack bo ann sword"
    run(campaign, "fight bo", "defend ann dodge")
    assert targets(campaign, f"{blow} dodge =10 =3")[1] == 8 + 2
    if not parries(campaign):
        return
    assert targets(campaign, f"{blow} parry =10 =3")[1] == 10
    turn_of(campaign, "ann")
    assert targets(campaign, "defend double", f"{blow} dodge =10 =12 second=9") == [14, 8, 10]
    assert left(campaign, "ann") == 40
    assert "`second=?`" in run(campaign, f"{blow} dodge =10 =12 =4").text
    assert left(campaign, "ann") == 36


def test_a_new_word_after_a_modifier_or_in_a_weapons_name_keeps_its_old_meaning(table):
    campaign = three(table, "gurps4e", weapon("Double-barrel", level=15, max_range=100))
    for label in ("feint", "cover", "drop", "dark double"):
        [roll] = rolls(campaign, f"attack ann bo sword +1 {label} =17")
        assert [str(modifier) for modifier in roll.modifiers] == [f"+1 {label}"]
    assert targets(campaign, "attack ann bo double =17") == [15]


def test_undoing_and_fixing_follow_a_maneuver(table):
    campaign = three(table, "house")
    first = run(campaign, "start", "aim ann bo rifle").entry.number
    run(campaign, "aim ann bo", f"undo {first}")
    assert roster(campaign.state, "ann") == ["aimed 1 at Bo +4"]
    feint = run(campaign, "feint ann bo sword =10 =16").entry.number
    run(campaign, f"fix {feint} +2 lucky")
    assert roster(campaign.state, "ann") == ["feinted Bo -6"]
    assert Campaign.open(campaign.folder).state == campaign.state


def test_a_hidden_sniper_is_not_shown_for_aiming(table):
    campaign = three(table, "house")
    run(campaign, "start", "fight", "cover bo -3 dr 5", "aim bo ann rifle 50yd")
    seen = View(campaign.history, players=True).state()
    assert (list(seen.characters), seen.distances) == (["ann"], ())
    run(campaign, "attack bo ann =17")
    assert roster(View(campaign.history, players=True).state(), "bo") == ["cover -3"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("aim ann ann", "other than"),
        ("aim ann bo sword", "evaluate"),
        ("cover bo 2", "penalty"),
        ("cover bo +2", "-10 to 0"),
        ("range ann bo", "distance"),
        ("range ann ann 5yd", "different"),
        ("unjam ann", "Nothing is wrong"),
        ("attack ann bo sword braced", "ranged"),
        ("attack ann bo rifle braced", "aimed"),
        ("attack ann bo rifle parry drop", "dodge"),
        ("attack ann bo rifle x3 shots 4", "twice"),
        ("attack ann bo rifle mode slug", "firing mode"),
    ],
)
def test_a_line_that_cannot_be_meant_is_refused(table, line, why):
    assert why in refused(three(table, "gurps4e"), line)

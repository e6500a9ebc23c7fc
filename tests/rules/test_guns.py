"""Range, cover, shotguns, firing modes and malfunctions. Each gun's level is 12."""

from rules.gear import ammunition
from rules.log.rolled import Remarked, Thrown
from rules.statblock.attacks import carried_weapon
from tests.rules.playing import left, loaded, of, refused, rolls, run, target
from tests.rules.shootout import every_ruleset, roster, three, trained, turn_of, weapon

SHOT = "attack ann bo rifle =17"
SHOTGUN = weapon(
    "Shotgun", "1d+1 pi", rate_of_fire=3, projectiles=9, half_damage=50, max_range=125, shots=7
)
UZI = weapon("Uzi", rate_of_fire=10, max_range=900, shots=32, malfunction=16)


def rounds(campaign, gun):
    return ammunition.loaded(campaign.state, "ann", gun)


@every_ruleset
def test_range_and_cover_are_kept_until_changed_or_the_fight_ends(table, rules):
    campaign = three(table, rules)
    run(campaign, "range ann bo 60ft", "cover bo -2", "fight bo cy")
    assert target(campaign, SHOT) == 12 - 6 - 2
    assert target(campaign, "attack bo ann rifle =17") == 12 - 6
    assert target(campaign, "attack ann cy rifle =17") == 12
    # What the line gives is in place of them, for that attack.
    assert target(campaign, "attack ann bo rifle 5yd -1 cover =17") == 12 - 2 - 1
    assert target(campaign, SHOT) == 12 - 6 - 2
    assert target(campaign, "range bo ann 3m", "cover bo none", SHOT) == 12 - 1
    assert target(campaign, "cover bo -4", "fight end", SHOT) == 12


@every_ruleset
def test_the_same_attack_again_meets_a_new_range_and_new_cover(table, rules):
    campaign = three(table, rules)
    run(campaign, "fight bo")
    turn_of(campaign, "ann")
    assert target(campaign, "a bo rifle 20yd -2 cover =17", "a =17") == 12 - 6 - 2
    assert target(campaign, "range bo 5yd", "cover bo -3", "a =17") == 12 - 2 - 3


@every_ruleset
def test_shooting_through_cover_and_past_half_damage(table, rules):
    campaign = three(table, rules)
    run(campaign, "cover bo -2 dr 3", "attack ann bo rifle nodef =9 =10")
    assert left(campaign, "bo") == 40 - (10 - 3)
    for yards, injury in ((100, 10), (101, 5)):
        before = left(campaign, "cy")
        run(campaign, f"range ann cy {yards}yd", "attack ann cy rifle +10 nodef =9 =10")
        assert before - left(campaign, "cy") == injury
    run(campaign, "range ann cy 1001yd")
    assert "reaches only" in refused(campaign, "attack ann cy rifle +20")


def test_a_band_takes_one_range_and_is_saved_and_cleared_with_the_stage(table):
    campaign = three(table, "house")
    run(campaign, "start", "spawn 2 bo", "range party bos 10yd", "cover bos -2 dr 1", "fight")
    assert target(campaign, "attack ann bo2 rifle =17") == 12 - 4 - 2
    run(campaign, "encounter save yard", "fight end clear", "spawn 2 bo")
    assert target(campaign, "attack ann bo2 rifle =17") == 12
    run(campaign, "fight end clear", "encounter yard")
    assert target(campaign, "attack ann bo2 rifle =17") == 12 - 4 - 2
    assert roster(campaign.state, "bo2") == ["cover -2 DR 1"]


@every_ruleset
def test_a_shotgun_far_and_near(table, rules):
    campaign = three(table, rules, SHOTGUN)
    far = run(campaign, "attack ann bo shotgun 20yd shots 3 nodef =7 =1 =1 =1 =1 =1")
    assert "= 11" in campaign.preview("attack ann bo shotgun 20yd x3").text
    assert [x.roll for x in of(far, Thrown)] == ["1d+1"] * 5
    assert (left(campaign, "bo"), rounds(campaign, "Shotgun")) == (40 - 5 * 2, 7 - 3)
    near = run(campaign, "set cy dr 2", "attack ann cy shotgun 4yd nodef =10 =12")
    assert [x.roll for x in of(near, Thrown)] == ["4d+4"]
    assert left(campaign, "cy") == 40 - (16 - 2 * 4)
    assert target(campaign, "attack ann cy shotgun 5yd =17") == 12 - 2 + 2


@every_ruleset
def test_firing_modes_and_minimum_range(table, rules):
    modes = '[{ name = "auto", rate_of_fire = 12, recoil = 3, full_auto = true }]'
    gun = weapon("Carbine", rate_of_fire=2, recoil=1, min_range=3, max_range=500, modes=modes)
    campaign, shot = three(table, rules, gun), "attack ann bo carbine 3yd"
    # 12 - 1 for range + 2 for nine shots is 13; a 7 is 2 more hits at Recoil 3.
    assert "3 of 9 shots" in run(campaign, f"{shot} x9 nodef =7 =2 =2 =2").text
    assert "2 of 2 shots" in run(campaign, f"{shot} x2 nodef =10 =2 =2").text
    assert "1 of 3 shots" in run(campaign, f"{shot} mode auto nodef =10 =2").text
    assert "at least 3" in refused(campaign, f"{shot} mode auto x2")
    assert "rate of fire" in refused(campaign, f"{shot} x13")
    assert "nearer than 3" in refused(campaign, "attack ann bo carbine 2yd")


@every_ruleset
def test_bulk_is_in_place_of_range_in_close_combat(table, rules):
    campaign = three(table, rules)
    run(campaign, "range ann bo 20yd")
    assert target(campaign, "attack ann bo rifle close =17") == 12 - 5
    assert target(campaign, "hold ann bo 1", SHOT) == 12 - 5


@every_ruleset
def test_minimum_strength_and_a_bow_that_is_too_strong(table, rules):
    bow = weapon("Bow", "thr imp", max_range=100, rated_st=14)
    campaign = three(table, rules, bow, weapon("Cannon", max_range=100, min_st=13))
    assert "takes ST 14 to draw" in run(campaign, "attack ann bo bow =17").text
    assert target(campaign, "attack ann bo cannon =17") == 12 - 3


@every_ruleset
def test_the_malfunction_table(table, rules):
    campaign, burst = three(table, rules, UZI), "attack ann bo uzi x5"
    assert "Uzi" not in "".join(run(campaign, f"{burst} =15").state.characters["ann"].conditions)
    assert "`malfunction=?`" in run(campaign, f"{burst} =16").text
    for total, fault, fired in (
        (4, "faulty", 0),
        (5, "misfired", 0),
        (9, "jammed", 1),
        (11, "jammed", 1),
        (14, "misfired", 0),
        (15, "faulty", 0),
    ):
        before = rounds(campaign, "Uzi")
        run(campaign, f"{burst} =16 malfunction={total}")
        assert before - rounds(campaign, "Uzi") == fired
        assert "`unjam`" in refused(campaign, burst)
        run(campaign, f"clear ann uzi {fault}")
    loaded(campaign, 6, 6, 4, 3, 3, 3)
    assert "jammed" in run(campaign, burst).text


@every_ruleset
def test_clearing_a_gun_takes_three_seconds(table, rules):
    campaign = three(table, rules, trained(rules, "Armoury (Small Arms)", 13), UZI)
    run(campaign, "attack ann bo uzi =16 malfunction=5")
    skill = target(campaign, "roll ann armoury small arms =9")
    assert target(campaign, "unjam ann =9") == skill + 2
    run(campaign, "fight bo", "attack ann bo uzi =16 malfunction=9")
    loaded(campaign, 3, 3, 3)
    assert [[x.target for x in rolls(campaign, "unjam ann")] for _ in range(3)] == [[], [], [skill]]
    assert campaign.state.characters["ann"].conditions == ()


def test_a_shooter_clears_a_gun_on_their_own_skill_and_wits(table):
    gun = '[[weapons]]\nname = "Colt"\nskill = "Guns (Pistol)"\ndamage = "2d pi"\nmalfunction = 17'
    skills = '[attributes]\nDX = 13\nIQ = 11\n[skills]\n"Guns (Pistol)" = 8'
    campaign = table(
        "gurps4e", ann=f'name = "Ann"\n{skills}\n{gun}', bo='name = "Bo"\nkind = "npc"'
    )
    # Eight points in an easy skill are the attribute + 3.
    assert target(campaign, "attack ann bo =17 malfunction=5", "unjam ann =5") == 11 + 3
    assert target(campaign, "attack ann bo =17 malfunction=9", "unjam ann =5") == 11 + 3 - 4


@every_ruleset
def test_a_burst_that_is_repeated_stops_when_the_gun_is_empty(table, rules):
    campaign = three(table, rules, weapon("Mac", rate_of_fire=10, max_range=90, shots=13))
    run(campaign, "fight bo")
    turn_of(campaign, "ann")
    run(campaign, "a bo mac x10 =16")
    assert "3 shots left" in refused(campaign, "a x10")
    run(campaign, "a =16")
    assert rounds(campaign, "Mac") == 0


@every_ruleset
def test_standing_up_from_lying_is_two_turns_in_a_fight(table, rules):
    campaign = three(table, rules)
    run(campaign, "fight bo", "posture ann lying")
    assert "two changes" in run(campaign, "posture ann standing").text
    run(campaign, "posture ann lying", "posture ann kneeling")
    assert "two changes" not in run(campaign, "posture ann standing").text


def test_a_pasted_guns_figures_are_read():
    def read(figures):
        return carried_weapon(f"Gun (1d+1 pi, {figures})", 12).weapons[0]

    gun = read("Acc 5+2, RoF 2x9, Shots 30+1(3), Bulk -6, Malf. 17")
    assert (gun.accuracy, gun.scope, gun.rate_of_fire, gun.projectiles) == (5, 2, 2, 9)
    assert (gun.shots, gun.reload, gun.bulk, gun.malfunction) == (31, 3, -6, 17)
    assert not read("Reach 1, Bulk -6").ranged


def test_a_jam_takes_the_place_of_a_critical_miss(table):
    text = run(three(table, "gurps4e", UZI), "attack ann bo uzi =18 malfunction=10").text
    assert text.endswith("Ann's Uzi is jammed.")


def test_reloading_using_a_thing_and_a_takedown_each_lose_an_aim(table):
    campaign = three(table, "gurps4e", UZI)
    run(campaign, "attack ann bo uzi =15", "give ann flare", "hold ann cy 3")
    for line in ("reload ann uzi", "use ann flare", "takedown ann cy =16 =9"):
        assert target(campaign, "aim ann bo rifle", line, SHOT) == 12, line


def test_only_a_pcs_count_of_hits_is_public(table):
    campaign = three(table, "gurps4e")
    for pair, private in (("ann bo", False), ("bo ann", True)):
        said = of(run(campaign, f"attack {pair} rifle x3 nodef =10 =2 =2"), Remarked)
        assert [(x.text, x.private) for x in said] == [("2 of 3 shots hit", private)]

"""What a GM types without having read the manual, and what the table is then told."""

import pytest

from rules.character.weapons import arms
from rules.fights.events import Attacked
from rules.play import defences
from rules.statblock.block import read_block
from rules.statblock.review import review
from rules.workshop.translation import usual_book
from tests.rules.mage import mage
from tests.rules.playing import left, npc, of, refused, run, sheet, target
from tests.rules.shootout import roster, turn_of, weapon
from tui.app.pages.offers import offers
from tui.reports.sheet import attribute_working

KNIFE = weapon("Knife", "1d cut", 14)
PISTOL = weapon("Pistol", max_range=1000, half_damage=100, rate_of_fire=3, shots=6, bulk=-2)
TEETH = weapon("Sharp Teeth", "1d cut", 11)
GEAR = 'gear = [{ name = "Arrow", count = 10, weight = 1 }]'


@pytest.fixture
def alley(table):
    """It is Bo's turn. Both he and Ann list a knife ahead of a pistol."""
    campaign = table(
        "gurps4e",
        ann=sheet("Ann", KNIFE, PISTOL, top=GEAR, HP=40),
        bo=npc("Bo", KNIFE, PISTOL, TEETH, HP=40, DX=14),
        cy=sheet("Cy", HP=40, DX=9),
    )
    run(campaign, "start", "fight bo")
    return campaign


def used(campaign, line):
    return of(run(campaign, line), Attacked)[0].weapon


def test_an_npc_at_a_distance_shoots_and_one_within_reach_does_not(alley):
    assert used(alley, "a ann =16") == "Knife"
    run(alley, "range bo ann 3yd")
    assert used(alley, "a ann =16") == "Knife"
    run(alley, "range bo ann 15yd")
    assert target(alley, "a ann =16") == 12 - 5
    assert used(alley, "attack ann bo =16") == "Knife"


@pytest.mark.parametrize("words", ["7yd", "x2", "2 shots", "aim"])
def test_words_that_only_a_shot_takes_choose_the_gun(alley, words):
    assert used(alley, f"attack ann bo {words} =16") == "Pistol"


def test_a_blow_closes_the_range_and_its_undo_opens_it(alley):
    run(alley, "range bo ann 20yd")
    assert "closing from 20yd" in alley.preview("a ann knife").text
    assert target(alley, "a ann knife =16", "attack ann bo pistol =16") == 12
    assert target(alley, "undo", "undo", "attack ann bo pistol =16") == 12 - 6


def test_the_preview_of_a_shot_has_its_count_and_the_lack_of_a_range(alley):
    assert alley.preview("a ann pistol 3 shots").text.endswith("3 shots, no range given")
    assert "range given" not in alley.preview("a ann pistol 2yd").text


def test_the_offer_is_of_a_foe_whose_range_is_known(alley):
    run(
        alley,
        "a ann pistol =16",
        "spawn guard",
        "range ann guard1 10yd",
        "attack ann cy pistol =16",
    )
    run(alley, "away cy")
    turn_of(alley, "ann")
    assert offers(alley.state)[0].label == "shoot Guard 1, 10yd"


def test_teeth_answer_to_bite(alley):
    assert used(alley, "a ann bite =16") == "Sharp Teeth"


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("a ann halberd", "not a weapon"),
        ("a ann pistol full auto", "`x3`"),
        ("a ann all out", "`allout`"),
        ("a ann at the leg", "`@leg`"),
        ("attack ann boo", "Did you mean Bo"),
        ("fight bo", "has a place for Bo"),
        ("xp party 3", "`award"),
        ("ann first aid cy", "`aid HEALER PATIENT`"),
        ("bo flees", "`away WHO`"),
        ("10min", "`time +10min`"),
    ],
)
def test_a_refusal_points_to_what_was_meant(alley, line, told):
    assert told in refused(alley, line)


def test_what_is_dropped_is_out_of_use_and_off_the_load_until_it_is_carried(alley):
    def load(*lines):
        return run(alley, *lines).state.profile("ann").load

    assert [load("drop ann 3 arrows"), load("ann drop arrow")] == [7, 6]
    assert "only 6" in refused(alley, "drop ann 7 arrows")
    assert [load("drop ann all arrows"), load("undo"), load("carry ann arrow")] == [0, 6, 10]
    run(alley, "drop pistol")
    assert "on the ground" in refused(alley, "a ann pistol")


def test_the_preview_of_a_fight_does_not_settle_a_tie(table):
    campaign = table("gurps4e", ann=sheet("Ann"), bo=sheet("Bo"), cy=sheet("Cy", DX=12))
    assert campaign.preview("fight").text.endswith("by lot: Cy, Ann = Bo.")


@pytest.mark.parametrize(
    ("body", "parries"), [("serpentoid", 0), ("quadruped", 0), ("snakeman", 1)]
)
def test_an_unarmed_parry_takes_arms(table, body, parries):
    state = table(eel=npc("Eel", top=f'body = "{body}"')).state
    assert len(defences.checks(state, "eel", "parry")) == parries


def test_a_serpent_with_a_bite_neither_punches_nor_kicks(table):
    state = table(eel=npc("Eel", TEETH, top='body = "serpentoid"')).state
    assert [arm.name for arm in arms(state.profile("eel"))] == ["Sharp Teeth"]


def test_those_who_can_are_on_their_feet_after_a_night(alley):
    def postures(line):
        return [pc.posture for pc in run(alley, line).state.pcs]

    run(alley, "fight end", "posture ann lying", "posture cy lying", "hold bo cy 3")
    assert postures("time +1h") == ["lying", "lying"]
    assert postures("sleep 8h") == ["standing", "lying"]


def test_a_crippled_leg_says_that_the_fall_is_left_to_the_gm(alley):
    assert "`posture" in run(alley, "hit cy 21 cr @leg =3 =3").text
    assert "`posture" not in run(alley, "hit ann 21 cr @arm =3 =3").text


def test_the_energy_of_a_spell_may_follow_its_name(table):
    campaign = mage(table)
    who = next(pc.id for pc in campaign.state.pcs if campaign.state.profile(pc.id).sheet.spells)
    # Skill 15 takes 1 off the cost.
    run(campaign, f"cast {who} major healing 3 at bo =10")
    assert left(campaign, who, "FP") == 20 - 2
    assert "no place" in refused(campaign, f"cast {who} light 3")


def test_saved_ranges_are_a_line_for_each_pc_and_read_as_two_sides(alley):
    run(alley, "fight end", "spawn 2 guard", "range party guards 9yd", "attack bo ann pistol =16")
    assert "without Bo's spent shots:" in alley.preview("encounter save docks").text
    run(alley, "encounter save docks")
    assert (alley.folder / "encounters/docks.toml").read_text().count('"range ') == 2
    assert "Range: Ann, Cy to Guard 3, Guard 4: 9yd" in run(alley, "encounter docks").text


def test_a_monster_that_casts_nothing_shows_no_energy(table):
    troll = npc("Troll", "[traits]\nRegrowth = { points = 40, supernatural = true }")
    assert roster(table(troll=troll).state, "troll") == []


def test_a_fraction_of_speed_is_in_the_working(table):
    quick = "[traits]\nQuick = { points = 5, bonuses = { SPEED = 0.25 } }"
    who = table("gurps4e", ann=sheet("Ann", quick)).state.profile("ann")
    assert attribute_working(who, "SPEED").endswith("+0.25 Quick")


def test_a_blocks_shotgun_counts_its_shells_and_its_knife_is_one_thing(table):
    block = (
        "Boss\nST 12; DX 11; IQ 10; HT 12.\nSkills: Guns (Shotgun)-12; Knife-12.\n"
        "Shotgun (12): 1d+1 pi, Range 40/800, RoF 2x9, Shots 5+1(2i), Rcl 1.\n"
        "Knife (12): 2d-3 cut or 1d imp.\n"
    )
    read = review(usual_book("gurps4e"), read_block(block))
    gun = read.sheet.weapons[0]
    assert (gun.shots, gun.reload, gun.reload_each, gun.projectiles) == (6, 2, True, 9)
    campaign = table("gurps4e", ann=sheet("Ann"))
    who = campaign.add_sheet(read.sheet)
    assert [item.name for item in campaign.state.profile(who).items.values()] == [
        "Shotgun",
        "Knife",
    ]

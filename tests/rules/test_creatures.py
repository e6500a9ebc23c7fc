"""Bodies, Injury Tolerance and kinds of DR. Each expected wound is worked out beside it."""

import pytest

from rules.book.bodies import body_of, known_plans
from rules.dice import read_damage
from rules.errors import Refusal
from rules.health.events import Wounded
from tests.rules.playing import edit, left, loaded, npc, of, refused, rolls, run, sheet, target


def traits(*names):
    return "[traits]\n" + "\n".join(n if "=" in n else f'"{n}" = {{}}' for n in names)


def weapon(damage, *keys, name="Fangs"):
    return "\n".join(
        ["[[weapons]]", f'name = "{name}"', "level = 14", f'damage = "{damage}"', *keys]
    )


@pytest.fixture
def beast(table):
    def make(*tables, top="", arms=(), **attributes):
        return table(
            "gurps4e",
            beast=npc("Beast", *tables, top=top, **({"ST": 100, "HP": 100} | attributes)),
            ada=sheet("Ada", *arms),
        )

    return make


def injury(campaign, *lines):
    return sum(wound.injury for wound in of(run(campaign, *lines), Wounded))


@pytest.mark.parametrize(
    ("kinds", "blow", "wanted"),
    [
        ("Unliving", "12 pi", 3),  # (12 - 2) / 3
        ("Unliving, Damage Reduction 2", "12 pi", 2),  # 3 / 2, rounded up
        ("Unliving", "12 pi @vitals", 30),
        ("Unliving", "12 pi @skull", 32),  # the skull has 2 more DR
        ("Unliving", "12 imp", 10),
        ("Unliving", "12 pi++", 10),
        ("Unliving", "12 pi+ @arm", 5),
        ("Unliving", "12 pi-", 2),
        ("Unliving", "3 pi-", 1),  # whatever penetrates does 1
        ("Unliving", "12 cut @neck", 20),
        ("Unliving, No Vitals", "12 pi @vitals", 3),
        ("Unliving, No Brain", "13 pi @skull", 3),
        ("Homogenous", "12 imp @vitals", 5),
        ("Homogenous", "12 pi+", 3),
        ("Homogenous", "12 pi", 2),
        ("Homogenous", "22 pi-", 2),
        ("Homogeneous", "12 cut @neck", 15),
        ("Homogenous", "14 cr @skull", 10),
        ("Diffuse", "30 imp @eye", 1),
        ("Diffuse", "30 pi++", 1),
        ("Diffuse", "30 cut", 2),
        ("Diffuse", "3 cr", 1),
        ("Diffuse", "2 cut", 0),
        ("Diffuse", "30 cr ex", 28),
        ("No Brain", "14 imp @skull", 20),
        ("No Brain", "12 cor @eye", 15),  # as the face
        ("No Vitals", "12 imp @vitals", 20),
        ("No Neck", "12 cut @neck", 15),
        ("No Head", "12 cr @skull", 10),
        ("No Eyes", "12 pi @eye", 10),
        ("Damage Reduction 3", "12 cut", 5),
    ],
)
def test_injury_tolerance(beast, kinds, blow, wanted):
    campaign = beast(traits(f"Injury Tolerance ({kinds})"), top="dr = 2")
    assert injury(campaign, f"hit beast {blow}") == wanted


@pytest.mark.parametrize(
    "written",
    [
        "Unliving",
        "injury tolerance: unliving",
        "Injury Tolerance (No Blood; Unliving)",
        '"Injury Tolerance" = { points = 25, notes = "No Blood; Unliving" }',
        "Clockwork = { bonuses = { unliving = 1 } }",
    ],
)
def test_a_kind_as_people_write_it(beast, written):
    assert "9 pi, x1/3 Unliving: 3 injury" in run(beast(traits(written)), "hit beast 9 pi").text


def test_location_changes_no_knockdown_roll_for_the_homogenous_or_brainless(beast):
    assert target(beast(traits("Homogenous"), HP=10), "hit beast 9 cr @skull") == 10
    assert rolls(beast(traits("Homogenous"), HP=10), "hit beast 2 cr @face") == []
    assert target(beast(traits("No Brain"), HP=10), "hit beast 9 cr @skull") == 5
    assert target(beast(traits("No Vitals"), HP=10), "hit beast 6 cr @groin") == 10


@pytest.mark.parametrize(
    ("kind", "part", "crippled"),
    [("No Brain", "eye", True), ("Homogenous", "arm", True), ("Diffuse", "hand", False)],
)
def test_what_can_be_crippled(beast, kind, part, crippled):
    campaign = beast(traits(kind), HP=3)
    run(campaign, f"hit beast 2 cr @{part} =3")
    assert (f"crippled {part}" in campaign.state.characters["beast"].conditions) == crippled


@pytest.mark.parametrize(
    ("trait", "blow", "wanted"),
    [
        ("Vulnerability (Crushing x2)", "6 cr", 8),
        ("Vulnerability (Crushing x2)", "6 cut", 6),
        ("Vulnerability (Fire ×3)", "6 burn", 12),
        ("Vulnerability (Cutting x2)", "5 cut", 9),  # 3 x 1.5 x 2, rounded once
        ("Vulnerability (Piercing x4)", "6 pi-", 8),
        ("Vulnerability (Silver x4)", "6 cut", 6),
        ("Vulnerability (Silver x4)", "6 cut bane", 24),
        ('Vulnerability = { notes = "Crushing attacks; Wounding x2" }', "6 cr", 8),
    ],
)
def test_vulnerability(beast, trait, blow, wanted):
    assert injury(beast(traits(trait), top="dr = 2"), f"hit beast {blow}") == wanted


def test_a_weapon_named_for_the_bane_is_one_and_otherwise_the_gm_is_reminded(beast):
    arms = weapon("4 cr", name="Silver Mace"), weapon("4 cr", name="Club")
    campaign = beast(traits("Vulnerability (Silver x2)"), arms=arms)
    assert injury(campaign, "attack ada beast silver nodef =10") == 8
    assert "`bane`" in run(campaign, "attack ada beast club nodef =10").text
    assert injury(campaign, "attack ada beast club bane nodef =10") == 8


def test_dice_and_adds_scale_by_tolerance_and_vulnerability(table):
    golem = npc("Golem", traits("Homogenous", "Vulnerability (Crushing x2)"), ST=99, top="dr = 4")
    campaign = table(golem=golem)
    # 4d imp is 2d against DR 2, and 1d cr is 2d against DR 8.
    assert injury(campaign, "hit golem 4d imp =3,4") == 5
    assert injury(campaign, "hit golem 1d cr =5,6") == 3


@pytest.mark.parametrize(
    ("dr", "blow", "wanted"),
    [
        ("all = 12", "9(inf) cr", 9),
        ("all = 12", "9(inf) cr @skull", 36),
        ("all = 12\nhardened = 1", "9(inf) cr", 9),  # 12 / 100
        ("all = 12\nhardened = 2", "9(inf) cr", 8),  # 12 / 10
        ("all = 12\nhardened = 1", "20(2) cr", 8),
        ("all = 12\nhardened = 1", "20(4) cr", 14),  # from 3, to 2
        ("all = 12\nhardened = 6", "20(5) cr", 8),
        ("all = 2\nhardened = 2", "20(0.2) cr", 10),
        ("all = { all = 12, hardened = 1 }", "20(10) cr", 18),
        ("all = 12\ntough_skin = true", "11 cr", 2),  # blunt trauma
    ],
)
def test_divisors_and_kinds_of_dr(beast, dr, blow, wanted):
    assert injury(beast(f"[dr]\n{dr}"), f"hit beast {blow}") == wanted


@pytest.mark.parametrize("semi", ['ablative = "semi"', "semi-ablative = true"])
def test_semi_ablative_hardened_dr(beast, semi):
    campaign = beast(f"[dr]\nall = 12\nhardened = 1\n{semi}")
    assert injury(campaign, "hit beast 25(5) cr") == 21
    assert injury(campaign, "hit beast 11 cr") == 1  # DR 10 was left


def test_ablative_dr_wears_is_undone_and_heals_with_hp(beast):
    campaign = beast("[dr]\nall = 10\nablative = true")
    assert [injury(campaign, "hit beast 4 cr") for _ in range(4)] == [0, 0, 2, 4]
    run(campaign, "undo", "undo")
    assert injury(campaign, "hit beast 9 cr") == 7
    assert injury(campaign, "hp beast +3", "hit beast 4 cr") == 1


def test_ablative_dr_loses_only_what_it_stopped(beast):
    campaign = beast("[dr]\nall = 10\nablative = true")
    assert injury(campaign, "hit beast 20(2) cr") == 20 - 5
    assert injury(campaign, "hit beast 6 cr") == 1  # DR 5 was left


def test_each_piece_of_ablative_armour_wears_by_itself(beast):
    campaign = beast("[dr]\ntorso = 5\narm = 5\nablative = true")
    assert injury(campaign, "hit beast 5 cr", "hit beast 5 cr @arm") == 0
    assert injury(campaign, "hit beast 2 cr @vitals") == 2


@pytest.mark.parametrize(
    ("scores", "blow", "yards"),
    [
        ({"ST": 10}, "16 cr", 2),
        ({"ST": 10}, "16 cr dkb", 4),
        ({"ST": 10}, "16 cr nkb", 0),
        ({"ST": 3}, "5 cr", 5),
        ({"ST": 1}, "5 cr", 5),
        ({"ST": 0, "HP": 12}, "20 cr", 2),
    ],
)
def test_knockback(beast, scores, blow, yards):
    told = run(beast(top="dr = 50", **scores), f"hit beast {blow}").text
    assert f"knocked back {yards} yard" in told if yards else "knocked" not in told


@pytest.mark.parametrize("text", ["2d(inf) burn", "sw+1 cr dkb", "8d [2d] cr ex nkb", "1d ctrl"])
def test_damage_is_written_as_it_is_read(text):
    assert str(read_damage(text)) == text


def test_knockback_cannot_be_both_doubled_and_none():
    with pytest.raises(Refusal, match="both"):
        read_damage("1d cr dkb nkb")


VENOM = weapon("3 imp", 'follow_up = "2d tox"', 'notes = "Leaves a scar"')


def test_a_follow_up_ignores_the_dr_that_its_carrier_got_through(beast):
    campaign = beast(top="dr = 2", arms=[VENOM])
    receipt = run(campaign, "attack ada beast nodef =10 followup=7")
    assert [wound.injury for wound in of(receipt, Wounded)] == [2, 7]
    assert "Leaves a scar" in receipt.text
    assert injury(campaign, "attack ada beast dr 3 nodef =10 followup=7") == 0
    assert injury(campaign, "fix 1 =9") == 9 and left(campaign, "beast") == 91


def test_a_script_rolls_a_follow_up_only_with_the_apps_dice_or_by_name(beast):
    campaign = beast(arms=[VENOM])
    assert "not rolled" in run(campaign, "attack ada beast nodef =10").text
    loaded(campaign, 3, 3, 4, 5, 6)
    assert injury(campaign, "attack ada beast nodef") == 6 + 11


def test_venom_passes_tough_skin_may_be_resisted_and_is_not_halved(beast):
    dart = weapon("4 pi", 'follow_up = "5 tox"', "resist = -4", "half_damage = 1", "max_range = 9")
    campaign = beast("[dr]\nall = 3\ntough_skin = true", arms=[dart], HT=14)
    assert injury(campaign, "attack ada beast 2yd nodef =10 resist=11") == 5
    assert injury(campaign, "attack ada beast 2yd nodef =10 resist=10") == 0


def test_control_damage_takes_hold(beast):
    campaign = beast(top="dr = 9", arms=[weapon("2d ctrl")])
    run(campaign, "attack ada beast nodef =10 =7")
    assert (campaign.state.control("ada", "beast"), left(campaign, "beast")) == (7, 100)
    assert "someone to hold on" in refused(campaign, "hit beast 3 ctrl")


@pytest.mark.parametrize("name", known_plans())
def test_each_known_body_has_one_place_for_every_total(name):
    body = body_of(name, {})
    assert sorted(n for part in body.parts.values() for n in part.rolls) == list(range(3, 19))
    assert all(body.rolled(total) in body.names for total in range(3, 19))


@pytest.mark.parametrize(
    "line", ["hit beast 4 cut @arm", "attack ada beast @hand", "grab ada beast @arm"]
)
def test_a_location_that_a_body_lacks_is_refused_with_those_that_it_has(beast, line):
    told = refused(beast(top='body = "Serpentoid"'), line)
    assert "torso, skull, eye, face, neck, vitals or tail" in told


def test_a_fix_goes_by_the_body(beast):
    campaign = beast(top='body = "avian"', arms=[weapon("4 cut")])
    run(campaign, "attack ada beast nodef =10")
    assert "has no arm" in refused(campaign, "fix 1 @arm")
    assert "wing" in run(campaign, "fix 1 @wing").text


def test_a_trait_alone_refuses_no_line_that_format_1_took(beast):
    told = run(beast(traits("No Neck")), "hit beast 4 cut @neck").text
    assert "has no neck" in told and "6 injury" in told


@pytest.mark.parametrize(
    ("body", "typed", "part", "wanted"),
    [
        ("quadruped", "leg", "foreleg", 7),  # a limb takes just over half of HP 12
        ("quadruped", "left hindleg", "left hindleg", 7),
        ("quadruped", "tail", "tail", 5),  # and an extremity a third
        ("quadruped", "fo", "foot", 5),
        ("Quadruped, Winged", "wing", "wing", 7),
        ("ichthyoid", "tail", "tail", 7),
        ("ichthyoid", "fin", "fin", 5),
        ("arachnoid", "skull", "brain", 32),  # (9 - 1) x 4
    ],
)
def test_parts_of_other_bodies(beast, body, typed, part, wanted):
    (wound,) = of(run(beast(top=f'body = "{body}"', HP=12), f"hit beast 9 cr @{typed}"), Wounded)
    assert (wound.part, wound.injury) == (part, wanted)


OWN = '[body]\nstalk = { like = "arm", rolls = [3, 4, 5, 6], to_hit = -3, dr = 1 }\nneck = 7'


def test_a_sheets_own_body(beast):
    campaign = beast(OWN, "[dr]\nstalk = 2", traits("No Neck"), arms=[weapon("4 cut")])
    assert target(campaign, "attack ada beast @stalk =17") == 11
    for faces, part, wanted in (((1, 1, 2), "right stalk", 9), ((1, 2, 4), "torso", 12)):
        loaded(campaign, *faces)
        (wound,) = of(run(campaign, "hit beast 12 cr @random"), Wounded)
        assert (wound.part, wound.injury) == (part, wanted)


def test_a_campaigns_own_body_and_condition(beast):
    campaign = beast()
    own = "[bodies.blob]\neye = [3]\n[conditions]\nslimed = { DX = -2 }\n"
    path = campaign.folder / "campaign.toml"
    path.write_text(path.read_text("utf-8") + "\n" + own, "utf-8")
    edit(campaign, "characters/beast.toml", 'kind = "npc"', 'kind = "npc"\nbody = "Blob"')
    assert "Choose torso or eye." in refused(campaign, "hit beast 1 cr @leg")
    assert target(campaign, "condition ada slimed", "ada dx") == 8


@pytest.mark.parametrize(
    ("top", "told"),
    [
        ('body = "quadraped"', "Did you mean quadruped"),
        ("body = { stalk = [3] }", 'needs "like"'),
        ("body = { arm = [3], leg = [3] }", "already the arm"),
        ("body = { arm = [19] }", "from 3 to 18"),
        ('body = "avian"\ndr = { arm = 2 }', 'unknown key "arm"'),
        ("dr = { ablative = true }", "needs some DR"),
        ('weapons = [{ name = "Bite", follow_up = "lots" }]', "is not damage"),
    ],
)
def test_mistakes_on_a_sheet_are_named(beast, top, told):
    with pytest.raises(Refusal, match=told):
        beast(top=top)


def test_wounds_that_a_sheet_brings_with_it_move_by_an_edits_difference(beast):
    campaign = beast("[carried]\nlost = { hp = 7 }")
    run(campaign, "hp beast -2")
    assert left(campaign, "beast") == 91
    edit(campaign, "characters/beast.toml", "hp = 7", "hp = 3")
    assert left(campaign, "beast") == 95
    with pytest.raises(Refusal, match='unknown key "DX"'):
        beast("[carried]\nlost = { DX = 1 }")

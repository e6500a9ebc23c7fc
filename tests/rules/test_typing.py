"""Dice, names and labels as people type them."""

import pytest

from rules.dice import read_damage
from rules.errors import Refusal
from rules.health.events import Wounded
from rules.log.rolled import Rolled, Thrown
from rules.sessions.events import Noted
from tests.rules.playing import of, refused, rolls, run, sheet, target


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2d-1(2) cut", "2d-1(2) cut"),
        ("2d − 1 (2) cutting", "2d-1(2) cut"),
        ("1d +9 tox", "1d+9 tox"),
        ("1D6+9 TOX", "1d+9 tox"),
        ("6dx2 burn", "6dx2 burn"),
        ("6d×2", "6dx2 cr"),
        ("6d*2", "6dx2 cr"),
        ("6d x 2 tox", "6dx2 tox"),
        *((f"2d {kind}", f"2d {kind}") for kind in ("pi-", "pi", "pi+", "pi++")),
    ],
)
def test_damage(table, typed, meant):
    assert str(read_damage(typed)) == meant
    campaign = table()
    for verb in ("hit thug", "dice"):
        label = of(campaign.do(f"{verb} {typed}"), Thrown)[0].label
        plain = (verb, meant) == ("dice", "6dx2 cr")
        assert label.startswith("dice" if plain else f"damage {meant}")


def test_a_word_after_the_damage_is_not_glued_to_its_type(table):
    assert '"secret" has no place' in refused(table(), "hit rook 2d cut secret")


def test_damage_from_strength():
    assert [str(read_damage(text)) for text in ("SW +1 cut", "thr imp")] == ["sw+1 cut", "thr imp"]


@pytest.mark.parametrize("typed", ["", "1 2d", "2d(0) cut", "2d sharp", "-3", "0d", "1001d", "2d1"])
def test_what_is_not_damage(typed):
    with pytest.raises(Refusal):
        read_damage(typed)


def test_typed_dice_are_the_sum_of_the_faces(table):
    campaign = table()
    assert of(campaign.do("dice 4d×2+5 =10"), Thrown)[0].value == 25
    (faces,), (own,) = rolls(campaign, "rook dx = 3, 4,5"), rolls(campaign, "rook dx =?")
    assert (faces.total, faces.dice, faces.typed) == (12, (3, 4, 5), True)
    assert (own.total, len(own.dice), own.typed) == (sum(own.dice), 3, False)


@pytest.mark.parametrize("dice", ["=2", "=19", "=3,4", "=7,1,1", "=0,4,4", "=", "=x", "=!9"])
def test_impossible_dice(table, dice):
    assert dice in refused(table(), f"rook dx {dice}")


@pytest.mark.parametrize(
    ("line", "who", "trait", "score"),
    [
        ("ZOË fast talk", "zoe", "Fast-Talk", 9),
        ("zoe marsh fasttalk-2", "zoe", "Fast-Talk", 7),
        ('"Zoe Marsh" "Fast-Talk" +1', "zoe", "Fast-Talk", 10),
        ("marsh fast-talk−2", "zoe", "Fast-Talk", 7),
        ("roll ro guns", "rook", "Guns (Rifle)", 14),
        ("rook guns (rifle)–6", "rook", "Guns (Rifle)", 8),
        ("rook gu pis", "rook", "Guns (Pistol)", 12),
        ("rook st", "rook", "ST", 12),
        ("rook ste", "rook", "Stealth", 12),
        ("rook per", "rook", "PER", 13),
        ("rook lifting st", "rook", "LST", 12),
        ("rook 12-2", "rook", "12", 10),
        ("thug axe/mace", "thug", "Axe/Mace", 12),
        ("zoe area knowledge (docks)", "zoe", "Area Knowledge (Docks)", 8),
    ],
)
def test_names(table, line, who, trait, score):
    (roll,) = rolls(table(), line)
    assert (roll.who, roll.trait, roll.target) == (who, trait, score)


def test_a_verb_is_always_the_verb_and_a_surname_gives_back_an_attribute(table):
    campaign = table(note=sheet("Note", DX=12), sam=sheet("Sam Stone", ST=13))
    assert of(campaign.do("note dx"), Noted)[0].text == "dx"
    assert (target(campaign, "roll note dx"), target(campaign, "sam st")) == (12, 13)


@pytest.mark.parametrize(
    ("words", "modifiers", "secret"),
    [
        ("-2 very dark +1 aim", [(-2, "very dark"), (1, "aim")], False),
        ("-2 dark, -1 rain", [(-2, "dark"), (-1, "rain")], False),
        ("-2 secret", [(-2, "")], True),
        ('-2 "secret" door', [(-2, "secret door")], False),
        ("- 2 dark=9 secret", [(-2, "dark")], True),
    ],
)
def test_labels(table, words, modifiers, secret):
    (roll,) = rolls(table(), f"rook dx {words}")
    assert ([(m.value, m.label) for m in roll.modifiers], roll.secret) == (modifiers, secret)


def test_force_is_no_label_unless_quoted(table):
    assert "`force` goes last" in refused(table(), "rook dx -2 force =10")
    assert rolls(table(), 'rook dx -2 "force" =10')[0].modifiers[0].label == "force"


def test_impossible_dice_are_refused_even_where_they_are_not_needed(table):
    assert "=99 is not possible" in refused(table(), "grab thug rook dodge =3 =99 =3")


def test_a_later_word_of_ones_own_skill_is_not_passed_over_for_the_catalogue(table):
    own = '"Electronics Operation (Medical)" = 2\n"Fast-Draw (Knife)" = 1\nfirstaid = 1'
    campaign = table(pat=sheet("Pat", "[skills]", own))
    assert "Electronics Operation (Medical) or Meditation" in refused(campaign, "pat med")
    assert rolls(campaign, "pat medical")[0].trait == "Electronics Operation (Medical)"
    assert rolls(campaign, "roll pat knife")[0].trait == "Knife"
    assert "First Aid" in campaign.state.profile("pat").sheet.skills


def test_a_line_with_ids_means_the_same_once_numbered_copies_exist(table):
    campaign = table()
    run(campaign, "spawn 3 thug")
    assert of(campaign.do("hit thug 2 cr"), Wounded)[0].who == "thug"
    assert of(campaign.do("hit thug 2 2 cr"), Wounded)[0].who == "alley-thug2"
    assert campaign.do("hold rook thug 3").state.control("rook", "thug") == 3
    assert campaign.do("hold thug 1 thug 2").state.control("alley-thug1", "thug") == 2
    assert "skill or attribute" in refused(campaign, "thug 3")


def test_neither_side_of_a_contest_may_be_dead(table):
    campaign = table()
    run(campaign, "condition rook dead")
    for verb in ("contest", "regular"):
        assert "Rook Adair is dead" in refused(campaign, f"{verb} thug per vs rook per")


def test_a_party_roll_takes_dice_by_name_and_tells_the_best_first(table):
    campaign = table()
    receipt = campaign.do("party per -1 dark rook=15 zoe=8")
    made = [(roll.who, roll.target, roll.total) for roll in of(receipt, Rolled)]
    assert made == [("rook", 12, 15), ("zoe", 9, 8)]
    assert receipt.text.startswith("Zoë")
    assert campaign.do("party per -8 rook=15 zoe=4 force").text.count("rolled") == 2
    assert [roll.who for roll in rolls(campaign, "away rook", "party per")] == ["zoe"]


def test_text_is_kept_as_typed_but_for_control_characters(table):
    campaign = table()
    text = 'The  crate says [b]"use force"[/] =3 force'
    assert of(campaign.do(f"note {text}"), Noted)[0].text == text
    assert "\x1b" not in campaign.do("note \x1b[2Jgone").text
    assert "(blunt force)" in campaign.do("hp rook -1 blunt force").text


def test_a_condition_of_the_gms_own_is_not_taken_for_a_worse_one(table):
    state = run(table(), "condition rook wounded", "condition zoe mort").state
    assert state.characters["rook"].conditions == ("wounded",)
    assert state.characters["zoe"].conditions == ("mortally wounded",)


def test_attributes_go_by_their_full_names_and_senses_by_perception(table):
    campaign = table(ada=sheet("Ada", '[traits]\n"Acute Hearing" = { level = 2 }', PER=12, DX=13))
    lines = ("ada perception", "ada dexterity", "ada vision-3", "party hearing")
    assert [target(campaign, f"{line} nohash") for line in lines] == [12, 13, 9, 14]
    assert campaign.do("ada hearing =16").state.characters["ada"].account.hashes == {"PER": 1}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("rook stealth vs thug per", "`contest`"),
        ("rook stealth 14", "=14"),
        ("3d6", "`dice 3d6`"),
        ("roll 2d+1", "`dice 2d+1`"),
        ("compare rook", "`workshop WHO`"),
        ("show rook", "`sheet WHO`"),
        ("ledger", "F5"),
        ("recap", "`hashmark recap`"),
        ("end fight", "`fight end`"),
        ("heal rook 3", "`hp WHO +3`"),
        ("rook -3 hp", "`hp WHO -3`"),
        ("rook takes 3 damage", "`hit WHO"),
        ("rook attacks thug", "`attack A B`"),
        ("stand thug", "`posture"),
        ("thug dead", "`condition"),
        ("hit rook 6 cut arm", "@arm"),
        ("attack rook thug face", "@face"),
        ("attack rook thug @head", "@skull"),
        ("award everyone 2", "`party`"),
        ("buy rook stealth", "`spend"),
        ("rook iq", "KN"),
        ("spend rook luck", "`spend rook trait Luck POINTS`"),
        ("cast zoe daze on thug", "`vs`"),
    ],
)
def test_a_natural_line_that_is_not_a_command_says_which_is(table, line, advice):
    assert advice in refused(table(), line)

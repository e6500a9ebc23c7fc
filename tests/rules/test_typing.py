"""Dice, names and labels as people type them."""

import pytest

from rules.dice import read_damage
from rules.errors import Refusal
from rules.log import events as e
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
        label = of(campaign.do(f"{verb} {typed}"), e.Thrown)[0].label
        assert label.startswith(f"damage {meant}") or (label, meant) == ("dice", "6dx2 cr")


def test_damage_from_strength():
    assert [str(read_damage(text)) for text in ("SW +1 cut", "thr imp")] == ["sw+1 cut", "thr imp"]


@pytest.mark.parametrize("typed", ["", "1 2d", "2d(0) cut", "2d sharp", "-3", "0d", "1001d", "2d1"])
def test_what_is_not_damage(typed):
    with pytest.raises(Refusal):
        read_damage(typed)


def test_typed_dice_are_the_sum_of_the_faces(table):
    campaign = table()
    assert of(campaign.do("dice 4d×2+5 =10"), e.Thrown)[0].value == 25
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
    assert of(campaign.do("note dx"), e.Noted)[0].text == "dx"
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


def test_a_party_roll_takes_dice_by_name_and_tells_the_best_first(table):
    campaign = table()
    receipt = campaign.do("party per -1 dark rook=15 zoe=8")
    made = [(roll.who, roll.target, roll.total) for roll in of(receipt, e.Rolled)]
    assert made == [("rook", 12, 15), ("zoe", 9, 8)]
    assert receipt.text.startswith("Zoë")
    assert campaign.do("party per -8 rook=15 zoe=4 force").text.count("rolled") == 2
    assert [roll.who for roll in rolls(campaign, "away rook", "party per")] == ["zoe"]


def test_text_is_kept_as_typed_but_for_control_characters(table):
    campaign = table()
    text = 'The  crate says [b]"use force"[/] =3 force'
    assert of(campaign.do(f"note {text}"), e.Noted)[0].text == text
    assert "\x1b" not in campaign.do("note \x1b[2Jgone").text
    assert "(blunt force)" in campaign.do("hp rook -1 blunt force").text


def test_a_condition_of_the_gms_own_is_not_taken_for_a_worse_one(table):
    state = run(table(), "condition rook wounded", "condition zoe mort").state
    assert state.characters["rook"].conditions == ("wounded",)
    assert state.characters["zoe"].conditions == ("mortally wounded",)

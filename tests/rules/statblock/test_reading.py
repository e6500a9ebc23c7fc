"""What a block's text is taken to say, however it was printed."""

import re
import textwrap
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import Refusal
from rules.sheet.sheet import Armour, Trait
from rules.statblock.block import read_block
from rules.statblock.review import review
from rules.workshop.translation import usual_book
from tests.rules.statblock.blocks import LURKER, SERGEANT

HEAD = "ST 12; DX 11; IQ 10; HT 12.\n"


def read(text):
    return review(usual_book("gurps4e"), read_block(text))


def folded(width):
    def fold(text):
        lines = (textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
        return "\n".join(lines)

    return fold


PRINTINGS = {
    "line ends of a terminal": lambda text: text.replace("\n", "\r"),
    "line ends of Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "en dashes": lambda text: text.replace("-", "\u2013"),
    "minus signs": lambda text: text.replace("-", "\u2212"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "tabs": lambda text: re.sub(r" (?=\w+: )", "\t", text),
    "ligatures": lambda text: text.replace("fl", "\ufb02").replace("1/2D", "½D"),
    "soft hyphens": lambda text: text.replace("Reflexes", "Re\xad\nflexes"),
    "broken words": lambda text: text.replace("Combat", "Com-\nbat").replace("-12", "-\n12"),
    "bold": lambda text: "## " + re.sub(r"\b([A-Z]\w+:)", r"**\1**", text),
    "italics": lambda text: re.sub(r"\b(Skills|Speed|Bite)\b", r"*\1*", text),
    "coloured": lambda text: text.replace("Skills", "\x1b[1;32mSkills\x1b[0m"),
    "quoted": lambda text: textwrap.indent(text, "> "),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    **{f"{width} columns": folded(width) for width in (28, 34, 41, 47, 55, 72)},
}


@pytest.mark.parametrize("printed", PRINTINGS.values(), ids=PRINTINGS)
@pytest.mark.parametrize("text", [LURKER, SERGEANT], ids=["monster", "person"])
def test_typesetting_changes_nothing(text, printed):
    assert read(printed(text)).sheet == read(text).sheet


@pytest.mark.parametrize(
    "text",
    [
        "Thug: ST 12; DX 11; IQ 9; HT 13. Knife (12): 1d imp. Skills: Knife-12; Stealth-10.",
        "Thug\nST:\n12\nDX:\n11\nIQ:\n9\n\nHT:\n13\nKnife (12): 1d imp\n"
        "Skills\nKnife-12\nStealth-10",
        "THUG\n|ST|DX|IQ|HT|\n|-|-|-|-|\n|12|11|9|13|\n\nKnife-12: 1d impaling\n\n"
        "### Skills\n- Knife 12\n- Stealth: 10",
        "Name: Thug\nAttributes: st 12, dx 11, iq 9, ht 13\nKnife damage 1d imp\n"
        "Skills: Knife (12), and Stealth (10)",
    ],
    ids=["one line", "a cell a line", "a table", "lower case"],
)
def test_other_layouts(text):
    found = read(text)
    sheet = found.sheet
    assert (sheet.name, sheet.attributes) == ("Thug", {"ST": 12, "DX": 11, "IQ": 9, "HT": 13})
    assert {name: line.level for name, line in sheet.skills.items()} == {"Knife": 12, "Stealth": 10}
    assert "Knife 12: 1d imp" in found.understood
    assert found.unread == []


def test_skills_with_nothing_between_them_end_at_the_next_label():
    found = read(HEAD + "Skills: Tracking-9 Stealth-12\nHabitat: Forest")
    assert (list(found.sheet.skills), found.unread) == (
        ["Tracking", "Stealth"],
        ["Habitat: Forest"],
    )


@pytest.mark.parametrize(
    ("line", "weapons"),
    [
        (
            "Axe (12): swing 2d cut, Reach 1; or thrust 1d cr",
            {"Axe": "2d cut", "Axe (cr)": "1d cr"},
        ),
        ("Maul (12): sw+4 crushing", {"Maul": "sw+4 cr"}),
        ("Bomb (9): 6d\xd72 [2d] cr ex", {"Bomb": "6dx2 [2d] cr ex"}),
        ("Dart (9): 2 points small piercing", {"Dart": "2 pi-"}),
        ("Brand (12): 1d burning, then 1d-1 burning a second", {"Brand": "1d burn"}),
        ("Gaze (12): Costs 2 fatigue. Blinds for 1d seconds", {"Gaze": ""}),
        ("Fang (12): 1d-(2) cutting", {"Fang": ""}),
        ("Arms (12): Axe (2d cutting) or pike (1d impaling)", {"Axe": "2d cut", "Pike": "1d imp"}),
        ("Claw (12): 1d cut\nClaw (10): 2d cut", {"Claw": "1d cut", "Claw 2": "2d cut"}),
        ("Bite (12): 1d cut, Reach C Claw (11): 1d cr", {"Bite": "1d cut", "Claw": "1d cr"}),
        ("Notes: It may\nthrow stones (Throwing-12, 1d cr) at need.", {}),
    ],
)
def test_attacks(line, weapons):
    assert {weapon.name: weapon.damage for weapon in read(HEAD + line).sheet.weapons} == weapons


@pytest.mark.parametrize(
    ("item", "name", "trait"),
    [
        ("Greed (9) [-22*]", "Greed", Trait(Decimal(-22), self_control=9)),
        ("Phobia (Fire) (CR: 6)", "Phobia (Fire)", Trait(self_control=6)),
        ("Duty (Guild; 12 or less)", "Duty (Guild; 12 or less)", Trait()),
        ("Duty (12 or less)", "Duty (12 or less)", Trait()),
        ("Temperature Tolerance 5 (Cold)", "Temperature Tolerance (Cold)", Trait(level=5)),
        ("DR 3 (Tough Skin)", "Damage Resistance (Tough Skin)", Trait(level=3)),
        ("Unnatural", "Fragile (Unnatural)", Trait()),
        ("Striking ST 4 (Bite Only)", "Striking ST (Bite Only)", Trait(level=4, counted=True)),
    ],
)
def test_traits(item, name, trait):
    assert read(f"{HEAD}Traits: {item}.").sheet.traits == {name: trait}


@pytest.mark.parametrize(
    ("said", "rows", "understood"),
    [
        ("3 (head), 1 elsewhere", {"skull": Armour(3), "face": Armour(3), "all": Armour(1)}, True),
        ("10 (Semi-Ablative, Hardened 2)", {"all": Armour(10, ablative="semi", hardened=2)}, True),
        ("6 (not vs. silver)", {"all": Armour(6)}, False),
        ("6 (except on the eyes)", {"all": Armour(6)}, False),
        ("6 (vs. fire only)", {}, False),
        ("4/2*", {"all": Armour(4)}, False),
    ],
)
def test_dr(said, rows, understood):
    found = read(f"{HEAD}DR {said}")
    assert (found.sheet.dr, found.unread) == (rows, [] if understood else [f"DR {said}"])


@pytest.mark.parametrize(
    "odd",
    [
        "Fright Check: -4",
        "Move 6/12",
        "FP N/A",
        "SM +45",
        "HP -3",
        "DX 14",
        "PD 2",
        "Skills: Stealth DX+2",
        "It hums to itself as it goes.",
    ],
)
def test_what_is_not_understood_is_listed_and_kept(odd):
    found = read(HEAD + odd)
    assert found.unread == [odd]
    assert odd in found.sheet.notes


@settings(max_examples=40)
@given(st.sampled_from([LURKER, SERGEANT]), st.data())
def test_a_strange_word_is_never_lost(text, data):
    words = text.split(" ")
    words.insert(data.draw(st.integers(1, len(words))), "zorblat")
    assert "zorblat" in repr(read(" ".join(words)).sheet).lower()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "not a stat block"),
        ("Dear diary, my ST 12 is not enough.", "not a stat block"),
        (LURKER + "\n" + SERGEANT, "more than one stat block"),
        (HEAD + "Skills: Knife-12.\nSecond\n" + HEAD, "more than one stat block"),
        (HEAD + "x" * 20_000, "20,000 characters"),
        (HEAD + "x\n" * 600, "600 lines"),
        (HEAD + "Traits: " + "Fit; " * 401, "at most 400"),
        (HEAD + "HP 9999999", "past the limit"),
    ],
    ids=range(8),
)
def test_refusals(text, told):
    with pytest.raises(Refusal, match=told):
        read(text)

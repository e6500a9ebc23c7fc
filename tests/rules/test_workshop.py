import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.workshop.calculators import USAGES, calculate
from rules.workshop.compare import compare
from tests.rules.built import built
from tui.cli.workshop import escargo
from tui.reports.comparison import as_json, plot, table

SAMPLES = Path(__file__).parents[2] / "saves" / "samples"
SCOUT = """
attributes = { DX = 14, KN = 12 }
[skills]
Stealth = 2
"Marsh Lore" = { points = 4, base = "KN", difficulty = "hard" }
"""


def column(found, skill, what):
    return [as_json(found)["skills"][skill][name][what] for name in RULESETS]


def test_what_the_same_points_give():
    found = compare(built("house", SCOUT))
    assert column(found, "Stealth", "level") == [12, 14, 10, 14, None]
    assert column(found, "Stealth", "chance") == [0.7407, 0.9074, 0.5, 0.9074, None]
    assert column(found, "Marsh Lore", "level")[1:] == [12, 10, 12, None]


def test_what_todays_roll_would_cost():
    # The Basic Set's cheapest level is 13, and YAUGS first passes 74% at level 9.
    assert column(compare(built("house", SCOUT)), "Stealth", "cost") == [2, 1, 8, 1, 450]


def test_a_curve_is_the_rulesets_ladder():
    curve = compare(built("house", SCOUT)).row("stealth").cells["gurps4e"].curve
    assert [(step.cost, step.level) for step in curve] == [
        (0, 9), (1, 13), (2, 14), (4, 15), (8, 16),
    ]  # fmt: skip


def test_a_skill_with_no_counterpart_says_so():
    found = compare(built("house", SCOUT))
    assert column(found, "Marsh Lore", "note")[-1].startswith("no counterpart")
    assert "yaugs: no counterpart: YAUGS does not list it (Marsh Lore)." in table(found, 78)
    assert plot(found, "marsh", 78, 16)[-1] == "No counterpart under yaugs."


def test_from_a_tree():
    found = compare(built("yaugs", "[skills]\nStealth.level = 5\nBlades = 10\nSwimming.level = 20"))
    assert column(found, "Stealth", "cost")[1] == 2
    assert all("no counterpart" in note for note in column(found, "Blades", "note")[:4])
    assert column(found, "Swimming", "note")[1] == "today's chance is out of reach"


def test_an_ease_crosses_over_only_where_it_is_a_difficulty():
    lines = (f'{n} = {{ base = "IQ", points = 4, ease = {e} }}' for n, e in (("A", -1), ("B", 4)))
    found = compare(built("escargo", "\n".join(["[skills]", *lines])))
    assert (column(found, "A", "level")[1], column(found, "B", "level")[1]) == (10, None)


def test_an_npcs_bare_level_counts_as_its_price():
    found = compare(built("gurps4e", 'kind = "npc"\nskills.Stealth.level = 12'))
    assert (found.row("Stealth").points, column(found, "Stealth", "level")[3]) == (8, 13)


def test_spells_and_techniques_come_along():
    kick = 'Kick = { technique_of = "Karate", default = -2, limit = 0, points = 1 }'
    found = compare(built("gurps4e", f"spells.Daze = 4\n[skills]\nKarate = 4\n{kick}"))
    assert as_json(found)["spells"]["Daze"]["escargo"]["level"] == 10
    assert column(found, "Kick", "level")[1:] == [9, 9, 9, None]


@pytest.mark.parametrize("rules", RULESETS[1:])
def test_every_sample_character_fits_the_page(rules):
    campaign = (SAMPLES / rules / "campaign.toml").read_text("utf-8")
    for path in (SAMPLES / rules / "characters").iterdir():
        who = built(rules, path.read_text("utf-8"), campaign)
        found = compare(who)
        levels = {skill.name: who.level(skill).value for skill in who.skills.values()}
        for row in found.rows:
            assert row.cells[rules].bought.level == levels[row.name]
            lines = plot(found, row.name, 78, 16)
            assert len(lines) == 16
            assert max(map(len, lines + table(found, 78))) <= 78


def test_an_unknown_skill_is_refused():
    with pytest.raises(Refusal, match=r'no skill called "steelth". Did you mean Stealth'):
        compare(built("house", SCOUT)).row("steelth")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("combine 0 0", {"ease": -2}),
        ("combine 0x5", {"ease": -4}),
        ("combine 0x7", {"ease": -5}),
        ("combine +4 +1", {"ease": 0}),
        ("combine 2 2", {"ease": 0}),
        ("combine −2 1x2 2x7", {"ease": -5}),
        ("combine -2 1x2 2x7 keep", {"ease": -6}),
        ("combine -1 -1@-3", {"ease": -2, "total": 5}),
        ("split 0 3", {"eases": [3, 3, 3], "recombined": 0}),
        ("combine 3 3 3", {"ease": 0}),
        ("combine 1x7", {"ease": -4}),
        ("weapon spear to polearm medium", {"uses": {"thrust": -2, "swung": -6}}),
        ("split -1 3", {"eases": [2, 2, 2], "recombined": -1}),
        ("split 0 1/2 1/4 0.25", {"eases": [2, 4, 4], "recombined": 0}),
        ("cross-default -1 1 1/10", {"base": -6, "b_from_a": -4, "a_from_b": -8}),
        ("cross 0 6 1/3", {"b_from_a": 3, "a_from_b": -9}),
        ("check 0 4 0 -8", {"base": -4}),
        ("check 0 3 0", {"base": -3, "a_from_b": -6}),
    ],
)
def test_the_calculators(line, expected):
    assert calculate(line).data.items() >= expected.items()


@pytest.mark.parametrize(
    ("pair", "base"),
    [
        ("broadsword shortsword", -2),
        ("broadsword knife", -4),
        ("broadsword to thrown knife", -10),
        ("broadsword axe", -4),
        ("broadsword to axe semi-balanced", -2),
        ("broadsword flail", -8),
        ("shortsword knife", -2),
        ("two-handed sword to two-handed axe", -4),
        ("two-handed sword to two-handed axe wide", -6),
        ("two-handed sword to staff close grip", 0),
        ("two-handed sword to staff", -2),
        ("spear to polearm medium thrust", -2),
        ("spear to polearm medium swung", -6),
    ],
)
def test_weapon_to_weapon(pair, base):
    assert calculate(f"weapon {pair}").data["base"] == base


def test_a_weapons_default_takes_in_its_ease():
    pairs = ("broadsword knife", "knife broadsword")
    assert [calculate(f"weapon {pair}").data["default"] for pair in pairs] == [-3, -5]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("check 6 0 -4", r"base of \+2, and a base must be negative"),
        ("check 0 1 -3 -3", "twice the Ease gap"),
        ("cross-default 0 0 9/10", "must be negative"),
        ("split 0 1/2 1/3", "add up to 1, not 5/6"),
        ("combine 0", "from 2 to 100 parts"),
        ("combine 0 many", 'not "many"'),
        ("weapon broadsword brodswrd", "Did you mean Broadsword"),
        ("split", "Write it as: split EASE"),
        ("", "starts with combine"),
    ],
)
def test_a_bad_calculation_says_why(line, why):
    with pytest.raises(Refusal, match=why):
        calculate(line)


WORDS = ["0", "-60", "60", "3", "1/3", "1/0", "0x0", "2x99", "1@0", "@", "keep", "to", "axe", "one"]


@given(st.sampled_from(list(USAGES)), st.lists(st.sampled_from(WORDS) | st.text(), max_size=5))
def test_any_line_is_answered_or_refused(verb, words):
    try:
        json.dumps(calculate(" ".join([verb, *words])).data)
    except Refusal as refusal:
        assert str(refusal)


def test_the_subcommands_take_negative_numbers():
    result = CliRunner().invoke(escargo, ["check", "-1", "1", "-4", "-8", "--json"])
    assert json.loads(result.output) == {"base": -6, "b_from_a": -4, "a_from_b": -8}

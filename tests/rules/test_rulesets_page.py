"""The examples in docs/rulesets.md."""

import re
from pathlib import Path

import pytest

from rules.book.ruleset import RULESETS, ruleset
from rules.character import budget
from tests.rules.built import built, level

PAGE = (Path(__file__).parents[2] / "docs" / "rulesets.md").read_text("utf-8")


def example(word):
    (found,) = (text for text in re.findall(r"```toml\n(.*?)```", PAGE, re.S) if word in text)
    return found


@pytest.mark.parametrize(
    ("word", "more", "levels"),
    [
        ("Heraldry", "History.level = 16", {"Heraldry": 14}),
        ("Ancient", "", {"History": 11, "History (Ancient)": 13}),
        ("Sword and Spear", "", {"Broadsword": 12, "Spear": 12}),
        ("Duelling", "", {"Duelling": 13}),
    ],
)
def test_the_escargo_sheets(word, more, levels):
    who = built("escargo", example(word) + more)
    assert {name: level(who, name) for name in levels} == levels


def test_the_yaugs_sheet():
    assert budget.sheet_cost(built("yaugs", example("Katana"))) == 65


@pytest.mark.parametrize(
    ("rules", "sheet", "skill", "expected"),
    [
        ("escargo", "skills.Karate = 1", "Karate", 7),
        ("escargo", 'skills.All = { base = "IQ", difficulty = "wildcard", points = 2 }', "All", 5),
        ("escargo", "attributes.DX = 12\nskills.Broadsword.level = 10", "Axe/Mace", 7),
        ("racial-average", "attributes.HT = 16\nskills.Swimming = 7", "Swimming", 12),
        ("racial-average", "attributes.HT = 16\nskills.Swimming = 8", "Swimming", 13),
    ],
)
def test_the_rulings(rules, sheet, skill, expected):
    assert level(built(rules, sheet), skill) == expected


@pytest.mark.parametrize("rules", RULESETS[1:])
def test_each_setting_of_a_skill_system_is_on_the_page(rules):
    assert [name for name in ruleset(rules).settings.options if f"`{name}" not in PAGE] == []

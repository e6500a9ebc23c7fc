"""Sheets that fight alike under every ruleset: weapons state their levels, and Dodge is 8."""

import pytest

from rules.book.ruleset import RULESETS
from rules.views.marks import marks
from tests.rules.playing import npc, sheet

ARMS = """
[[weapons]]
name = "Rifle"
level = 12
damage = "2d pi"
accuracy = 4
half_damage = 100
max_range = 1000
rate_of_fire = 10
recoil = 2
bulk = -5

[[weapons]]
name = "Sword"
level = 14
damage = "1d cr"

[[weapons]]
name = "Knife"
level = 12
damage = "1d cr"
"""
every_ruleset = pytest.mark.parametrize("rules", RULESETS)


def weapon(name: str, damage: str = "2d pi", level: int = 12, **keys) -> str:
    lines = [f'name = "{name}"', f'damage = "{damage}"', f"level = {level}"]
    return "\n".join(["[[weapons]]", *lines, *(f"{k} = {v}" for k, v in keys.items())])


def trained(rules: str, skill: str, level: int) -> str:
    """A tree of skills must be told where a new one hangs."""
    parent = ', parent = "Athletics"' if rules == "yaugs" else ""
    return f'[skills]\n"{skill}" = {{ level = {level}{parent} }}'


def three(table, rules: str, *more: str):
    """Ann, who also has `more`, and two NPCs. All have 40 HP, so a wound calls for no check."""
    return table(
        rules,
        'dice_adds = "never"' if rules == "house" else "",
        ann=sheet("Ann", *more, ARMS, HP=40),
        bo=npc("Bo", ARMS, HP=40),
        cy=npc("Cy", ARMS, HP=40),
    )


def roster(state, who: str) -> list[str]:
    return [mark.text for mark in marks(state, who)]


def turn_of(campaign, who: str) -> None:
    """On to the start of their next turn."""
    campaign.do("next")
    while campaign.state.turn != who:
        campaign.do("next")

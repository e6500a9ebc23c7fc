"""An undo gives the table that leaving the entry out would have given, or is refused."""

import random
import re
from contextlib import suppress

import pytest

from rules import interpreter
from rules.book.ruleset import RULESETS
from rules.errors import Entangled, Refusal
from rules.play import status
from rules.play.play import Play
from tests.rules.pair import sheets
from tests.rules.playing import edit, refused, run, shown
from tui.reports.data import character_json


def any_line(dice):
    pc, anyone, n = (
        dice.choice(("ada", "ada", "bo")),
        dice.choice(("ada", '"ogre"')),
        dice.randint(1, 9),
    )
    skill, weapon = dice.choice(("stealth", "broadsword")), dice.choice(("Club", "Axe", "Sabre"))
    return dice.choice([
        f"award {pc} {10 * n}", f"award {pc} {n} to {skill}", f"award {pc} -{n}",
        f"spend {pc} {skill}", f"spend {pc} {skill}", f"spend {pc} {skill} {n}", f"spend {pc} dx",
        f"spend {pc} trait Fearlessness 2", f"set {anyone} trait Fearlessness {n}",
        f"set {anyone} {skill} {n + 6}", f"set {anyone} {skill} {10 * n} points",
        f"set {anyone} dx {n + 7}", f"set {anyone} st {n + 7}", f"set {anyone} dr {n}",
        f"set {anyone} dr @arm {n}", f"set {anyone} weapon {weapon} none",
        f"set {anyone} weapon {weapon} skill broadsword damage {n}d cr",
        f"set {anyone} weapon {weapon} recoil {n}", f"set {anyone} sm {n}",
        f"hp {anyone} -{4 * n}", f"hp {anyone} +{n}", f"fp {anyone} -{n}", f"fp {anyone} -{n}",
        f'rest {10 * n} ada "ogre"', f"mod {anyone} -{n} dark", f"mod scene -{n} rain",
        f"clear {anyone} all", "clear scene", f"condition {anyone} stunned",
        f"condition {anyone} unconscious", f"posture {anyone} lying", f'hold "ogre" ada {n}',
        f"{pc} 12 =18", f"spawn 1 {dice.choice(('ogre', 'spy'))}",
    ])  # fmt: skip


def gist(state):
    """All that can be seen of it. Which NPCs have been on stage is no part of that."""
    people = {
        who: (
            character_json(state, who)
            | {"presence": "", "conditions": set(status.conditions(state, who))},
            state.profile(who).sheet.weapons,
            state.profile(who).sheet.dr,
        )
        for who in state.characters
    }
    return people, state.holds, state.scene


def played(state, lines, roller):
    for line in lines:
        play = Play(state, roller)
        with suppress(Refusal):
            interpreter.decide(interpreter.command(line), play)
            state = play.state
    return state


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", RULESETS)
def test_undoing_is_leaving_out(table, rules, seed):
    campaign = table(rules, **sheets(rules))
    # Every test of learning is passed: under the attribute, and then over the skill.
    campaign.roller = roller = lambda sides: 1
    start, dice, lines = (
        run(campaign, "start", "award party 100").state,
        random.Random(f"{rules}{seed}"),
        [],
    )
    while len(lines) < 22:
        line = any_line(dice)
        line += (
            " =3 =18" if rules == "racial-average" and re.match("spend .* [sb]\\w+", line) else ""
        )
        if not (line.startswith("spawn") and line in lines):
            with suppress(Refusal):
                campaign.do(line)
                lines.append(line)
    undone = 0
    for place, line in enumerate(lines):
        try:
            after = campaign.do(f"undo {place + 3}").state
        except Entangled as entangled:
            named = [int(ref) for ref in re.findall(r" 1\.(\d+)", entangled.together)]
            assert named[0] == place + 3 < min(named[1:]), line
            continue
        undone += 1
        without = played(start, lines[:place] + lines[place + 1 :], roller)
        assert gist(after) == gist(without), (line, lines)
        campaign.do("redo")
    assert undone >= 12


def test_points_undone_under_a_ruling_are_in_one_place(table):
    campaign = table()
    run(campaign, "award rook 2", "spend rook stealth", "set rook stealth 15", "undo 2")
    rook = shown(campaign, "rook")
    assert (rook["cp"]["free"], rook["skills"]["Stealth"]) == (2, {"points": 2, "level": 15})


def test_a_purchase_at_a_price_that_another_set_depends_on_it(table):
    campaign = table()
    run(campaign, "award rook 6", "spend rook stealth", "spend rook stealth")
    assert "1.3 (spend rook stealth) would have had another price" in refused(campaign, "undo 2")


def weapons(campaign):
    return {weapon.name: weapon.damage for weapon in campaign.state.profile("rook").sheet.weapons}


def test_a_weapon_goes_with_its_entry_and_the_others_still_follow_the_sheet(table):
    campaign = table()
    run(campaign, *(f"set rook weapon {name} skill axe damage sw cr" for name in ("Club", "Axe")))
    run(campaign, "undo 1")
    edit(campaign, "characters/rook.toml", "sw+1 cut", "sw+3 cut")
    assert weapons(campaign) == {"Sword": "sw+3 cut", "Rifle": "5d pi", "Axe": "sw cr"}


def test_an_edit_applies_under_a_ruling_on_the_same_row(table):
    campaign = table()
    run(campaign, "set rook stealth 15", "set rook weapon Sword damage 2d cut", "set rook st 14")
    edit(campaign, "characters/rook.toml", "Stealth = 2", "Stealth = 4")
    edit(
        campaign, "characters/rook.toml", 'skill = "Broadsword"', 'skill = "Broadsword"\nbonus = 1'
    )
    edit(campaign, "characters/rook.toml", "ST = 12", "ST = 13")
    rook, sword = shown(campaign, "rook"), campaign.state.profile("rook").sheet.weapons[0]
    assert rook["skills"]["Stealth"] == {"points": 4, "level": 16}
    assert (sword.damage, sword.bonus, rook["attributes"]["ST"]) == ("2d cut", 1, 15)

"""The same night under all five rulesets, and the sample parties."""

import json
import shutil
from pathlib import Path

import pytest

from rules.book.ruleset import RULESETS
from rules.character import budget
from rules.errors import Refusal
from rules.log.rolled import Contested, Rolled
from rules.points import spending
from rules.points.events import Bought
from saves.campaign import Campaign
from tests.saves.running import hashmark

SAMPLES = Path(__file__).parents[2] / "saves" / "samples"
SHEET = """
name = "{name}"
kind = "{kind}"
attributes.DX = 12
skills = {{ Stealth = {points}, Wrestling = {strong}, Broadsword = {strong} }}
weapons = [{{ name = "Sword", skill = "Broadsword", damage = "1d cr" }}]
"""
# The points in Stealth at DX 12, its level, its target, and the price of the next level.
STEALTH = {
    "house": (2, 11, 11, 2),
    "gurps4e": (2, 12, 12, 2),
    "racial-average": (2, 10, 10, 2),
    "escargo": (2, 12, 12, 1),
    "yaugs": (60, 3, 30, 40),
}


@pytest.fixture(params=RULESETS)
def rules(request):
    return request.param


@pytest.fixture
def night(table, rules):
    points = STEALTH[rules][0]
    sheets = {
        name.lower(): SHEET.format(name=name, kind=kind, points=points, strong=8 * points)
        for name, kind in (("Ada", "pc"), ("Bo", "npc"))
    }
    campaign = table(rules, **sheets)
    # Whatever the app rolls itself is a test of learning, which sixes fail.
    campaign.roller = lambda sides: sides
    campaign.do("start")
    return campaign


def rolled(receipt):
    return [event for event in receipt.entry.events if isinstance(event, Rolled)]


def stealth(state):
    who = state.profile("ada")
    return who.level(who.skill("Stealth")).value


def test_a_roll_succeeds_at_its_target_and_fails_above_it(night, rules):
    target = STEALTH[rules][2]
    made, missed = (rolled(night.do(f"ada stealth -1 ={n}"))[0] for n in (target - 1, target))
    assert (made.target, made.outcome, missed.outcome) == (target - 1, "success", "failure")
    assert night.state.characters["ada"].account.hashes == (
        {"stealth": 1} if rules == "house" else {}
    )


def test_a_contest(night):
    events = night.do("contest ada stealth =7 vs bo stealth =9").entry.events
    assert [(x.winner, x.margin) for x in events if isinstance(x, Contested)] == [("ada", 2)]


def test_a_grapple(night):
    assert rolled(night.do("grab ada bo dodge =8 =14 =6"))[0].trait == "Wrestling"
    assert night.state.control("ada", "bo") >= 4
    night.do("hold ada bo 1")
    night.do("break bo ada nodef =8 =6")
    assert not night.state.holds


def test_a_fight(night):
    night.do("fight")
    assert rolled(night.do("attack ada bo dodge =8 =14 =3"))[0].trait == "Broadsword"
    night.do("next")
    night.do("attack bo ada dodge =8 =6")
    assert [night.state.characters[who].lost for who in ("ada", "bo")] == [{}, {"HP": 3}]


def test_any_one_purchase_can_be_undone(night, rules):
    _, level, _, price = STEALTH[rules]
    night.do("award ada 500")
    assert spending.prospect(night.state, "ada", "stealth", "Stealth").cost == price
    first = night.do("spend ada stealth =8 =17").entry
    assert (stealth(night.state), night.state.characters["ada"].account.free) == (
        level + 1,
        500 - price,
    )
    night.do("spend ada wrestling =8 =17")
    free = night.state.characters["ada"].account.free
    night.do(f"undo {first.ref}")
    assert (stealth(night.state), night.state.characters["ada"].account.free) == (
        level,
        free + price,
    )
    night.do("redo")
    assert stealth(night.state) == level + 1


def test_a_fix_judges_the_same_dice_again(night, rules):
    target = STEALTH[rules][2]
    entry = night.do(f"ada stealth ={target + 1}").entry
    fixed = rolled(night.do(f"fix {entry.ref} +1"))[0]
    assert (fixed.total, fixed.target, fixed.outcome) == (target + 1, target + 1, "success")
    assert not night.state.characters["ada"].account.hashes


def test_a_ruling_sets_the_level(night):
    night.do("set ada stealth 15")
    assert stealth(night.state) == 15


def test_a_night_reopens_and_replays(night, rules):
    lines = [
        "ada stealth =17",
        "contest ada stealth =7 vs bo stealth =9",
        "grab ada bo dodge =8 =14 =6",
        "fight",
        "attack ada bo dodge =8 =14 =3",
        "fix 2 =9",
        "undo 4",
        "award ada 500",
        "end",
        "spend ada stealth =8 =17",
    ]
    seen = [night.do(line) for line in lines]
    for cache in (False, True, True):
        again = Campaign.open(night.folder, cache)
        assert again.state == night.state
    assert stealth(again.state) == STEALTH[rules][1] + 1
    for receipt in seen:
        assert again.at(*receipt.entry.ref).roster == receipt.state.roster


def test_compare_writes_nothing_to_the_campaign(night, rules):
    def run(*words):
        return hashmark(night.folder, "compare", *words).out

    def files():
        return {path: path.read_bytes() for path in night.folder.rglob("*") if path.is_file()}

    before = files()
    assert (
        json.loads(run("ada", "--json"))["skills"]["Stealth"][rules]["level"] == STEALTH[rules][1]
    )
    assert "Stealth: chance of success against points spent" in run("ada", "--skill", "ste")
    assert files() == before


def test_a_campaign_with_a_log_cannot_change_its_ruleset(night, rules):
    path, other = night.folder / "campaign.toml", RULESETS[RULESETS.index(rules) - 1]
    path.write_text(path.read_text().replace(f'ruleset = "{rules}"', f'ruleset = "{other}"'))
    with pytest.raises(Refusal, match="compare"):
        Campaign.open(night.folder)


def test_undoing_a_parent_cannot_leave_its_flow_overspent(table):
    campaign = table("yaugs", ada='name = "Ada"')
    for line in ("award ada 30", "spend ada melee weapons 30", "spend ada axe"):
        campaign.do(line)
    with pytest.raises(Refusal, match=r"1.3 \(spend ada axe"):
        campaign.do("undo 2")


@pytest.mark.parametrize("name", RULESETS[1:])
def test_a_sample_party_is_on_budget_and_its_past_needs_no_dice(name, tmp_path):
    campaign = Campaign.open(shutil.copytree(SAMPLES / name, tmp_path / name))
    campaign.roller = None
    party = [campaign.state.profile(pc.id) for pc in campaign.state.pcs]
    assert [budget.warnings(who) for who in party] == [[], [], []]
    assert all(who.sheet.weapons and budget.disadvantages(who) for who in party)
    for line in (SAMPLES / name / "past.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            receipt = campaign.do(line)
            assert "Not needed" not in receipt.text
    assert any(isinstance(event, Bought) for event in receipt.entry.events)
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state

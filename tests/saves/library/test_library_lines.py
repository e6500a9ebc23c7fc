"""What a library adds to `spend`, `grant`, `give` and `buy`, and what it must leave alone."""

import shutil

import pytest

from rules.book.ruleset import RULESETS
from saves.campaign import Campaign
from saves.seat import Seat
from tests.rules.playing import npc, refused, run, sheet, shown
from tests.rules.shelved import encounter
from tests.saves.library.lists import stocked, text_of, written

ANN = sheet(
    "Ann", "[traits]\nMagery = { level = 0 }\n[carried]\nfree = 60", top="money = 100", DX=12
)
USES = (
    "spend ann trait sure footing 6",
    "spend ann spell wisp",
    "buy ann punt pole",
    "grant toad trait mud dart 3",
    "grant toad spell great wisp 12",
    "grant toad skill eel tickling 12",
)


@pytest.fixture
def campaign(table, tmp_path):
    return stocked(table("gurps4e", ann=ANN, toad=npc("Toad")), tmp_path)


def completions(table, line):
    return [one.text for one in table.preview(line).completions]


def test_a_trait_is_bought_at_the_librarys_price_and_rises_by_its_levels(campaign):
    run(campaign, "spend ann trait sure footing", "spend ann trait Sure Footing 6")
    ann = campaign.state.profile("ann")
    trait = ann.sheet.traits["Sure Footing"]
    # Speed 5.5 gives Dodge 8, and each level of 3 points adds 1.
    assert (trait.level, trait.points, ann.dodge) == (3, 9, 11)
    assert trait.notes == "[b]Never[/b] slips \ufffd[31m"
    assert campaign.state.characters["ann"].account.free == 51


def test_a_blank_and_a_choice_each_make_a_trait(campaign):
    run(campaign, "spend ann trait sworn to (the abbey)", "spend ann trait standing (reeve)")
    traits = campaign.state.profile("ann").sheet.traits
    assert (traits["Sworn To (The abbey)"].points, traits["Standing (Reeve)"].points) == (7, 6)
    assert "no price" in refused(campaign, "spend ann trait standing")
    assert "disadvantage" in refused(campaign, "spend ann trait marsh fever")
    assert "Sworn To (" in completions(campaign, "spend ann trait swo")


def test_an_attack_comes_with_its_trait_and_goes_with_an_undo(campaign):
    # Its folder halves the 4 points of each level.
    campaign.do("spend ann trait mud dart 4")
    assert [(w.name, w.damage) for w in campaign.state.profile("ann").weapons] == [
        ("Mud Dart", "2d cr")
    ]
    campaign.do("undo")
    assert not campaign.state.profile("ann").weapons


def test_a_skill_that_the_catalogue_lacks_is_learned_before_its_technique(campaign):
    assert "rests on Eel Tickling" in refused(campaign, "spend ann two at once")
    run(campaign, "spend ann eel tick", "spend ann eel tickling", "spend ann two at once")
    skills = shown(campaign, "ann")["skills"]
    # Hard, so DX-1 for 2 points; the technique's first point buys off 1 of its -3.
    assert skills["Eel Tickling"] == {"points": 2, "level": 11}
    assert skills["Two at Once"] == {"points": 1, "level": 9}


def test_a_spell_brings_its_cost_and_its_prerequisites(campaign):
    assert "needs Wisp" in refused(campaign, "spend ann spell great wisp")
    assert "it has Wisp" in campaign.preview("spend ann spell wis").text
    run(campaign, "spend ann spell wisp cost 3", "spend ann spell great wisp")
    spells = campaign.state.profile("ann").sheet.spells
    assert (spells["Wisp"].cost, spells["Great Wisp"].cost) == (3, 6)
    assert spells["Great Wisp"].difficulty == "very hard"


def test_gear_brings_its_figures_and_a_twin_is_told_apart(campaign):
    assert completions(campaign, "buy ann pun") == ["Punt Pole", "Punt Pole (TL8)"]
    run(campaign, "buy ann punt pole", "give ann punt pole (tl8)")
    ann = campaign.state.profile("ann")
    assert (ann.money, ann.load, [w.damage for w in ann.weapons]) == (88, 7, ["sw+2 cr"])


@pytest.mark.parametrize(
    "line",
    [
        "spend ann stealth",
        "spend ann stea 4",
        "spend ann trait Luck 15",
        "spend ann trait Marsh Fever 5",
        "spend ann trait Sure 5",
        "spend ann spell Wis",
        "give ann punt",
    ],
)
def test_a_line_that_stands_without_the_library_does_the_same_with_it(campaign, table, line):
    plain = table("gurps4e", ann=ANN, toad=npc("Toad"))
    assert campaign.do(line).state.characters == plain.do(line).state.characters


@pytest.mark.parametrize("rules", RULESETS)
def test_what_was_used_outlives_the_library(table, tmp_path, rules):
    campaign = stocked(table(rules, ann=ANN, toad=npc("Toad")), tmp_path)
    run(campaign, *(f"{line} force" for line in USES), "spend ann eel tickling force")
    before = {who: shown(campaign, who) for who in ("ann", "toad")}
    assert before["toad"]["skills"]["Eel Tickling"]["level"] == 12
    shutil.rmtree(campaign.folder / "library")
    again = Campaign.open(campaign.folder, cache=False)
    assert {who: shown(again, who) for who in before} == before
    assert again.state.profile("toad").sheet.spells["Great Wisp"].cost == 6
    assert "has no traits" in refused(again, "grant toad trait sure footing")


def test_a_fix_runs_an_encounter_with_the_rows_that_it_found(campaign):
    encounter(campaign, "bog", "ann per =9", "give ann punt pole", *USES[3:], "give toad net")
    campaign.do("encounter bog")
    before = [campaign.state.characters[who].build for who in ("ann", "toad")]
    shutil.rmtree(campaign.folder / "library")
    (campaign.folder / "library").mkdir()
    written(campaign.folder / "library", "new.eqp", text_of([{"description": "Net", "value": 9}]))
    campaign.do("fix 1 =8")
    again = Campaign.open(campaign.folder, cache=False)
    assert [again.state.characters[who].build for who in ("ann", "toad")] == before
    assert again.state.profile("ann").load == 5


def test_a_seat_may_name_a_row_but_is_never_shown_one(campaign):
    campaign.do("start")
    seat = Seat(campaign, "ann")
    for begun in ("spend spell wi", "spend trait su", "spend eel t", "buy pun"):
        preview = seat.preview(begun)
        told = preview.text + " ".join(completions(seat, begun))
        assert not any(name in told for name in ("Wisp", "Footing", "Tickling", "Pole"))
    assert "Wisp" not in seat.do("spend spell wis").text
    assert seat.preview("spend spell great wisp").refused
    seat.do("spend spell wisp")
    assert campaign.state.profile("ann").sheet.spells["Wisp"].cost == 2

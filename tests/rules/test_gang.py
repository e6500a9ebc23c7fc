"""Several attacks in one entry, and clearing up after a fight. A Guard has 10 in everything."""

import pytest

from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.log.rolled import Rolled
from rules.views.narration import sentences
from rules.views.view import View
from saves.campaign import Campaign
from saves.demo import demo_folder
from tests.rules.playing import no_dice, of, run


@pytest.fixture
def brawl(table):
    campaign = table()
    run(campaign, "start", "spawn 3 guard", "fight")
    return campaign


def attacks(events):
    rolls = (x for x in events if isinstance(x, Rolled) and x.action == "attacks")
    return [(roll.who, roll.against, roll.total) for roll in rolls]


def standing(campaign, number):
    night = campaign.history.latest
    return night.effect(night.entries[night.place(number)])


def test_a_band_is_shared_among_its_foes_in_one_entry(brawl):
    before = brawl.state
    receipt = brawl.do("gang guards vs rook zoe =14 =15 =16")
    wanted = [("guard1", "rook", 14), ("guard2", "zoe", 15), ("guard3", "rook", 16)]
    assert attacks(receipt.entry.events) == wanted
    assert brawl.do("undo").state == before


def test_the_stunned_sit_it_out_and_the_preview_gives_each_ones_odds(brawl):
    brawl.do("condition guard2 stunned")
    brawl.roller = no_dice
    assert brawl.preview("gang guard vs rook -1").text == (
        "2 attacks: Guard 1 on Rook 38%, Guard 3 on Rook 38%"
    )
    with pytest.raises(Refusal, match="stunned"):
        brawl.do("gang guard1 guard2 vs rook")


def test_no_one_strikes_a_foe_who_has_just_fallen(brawl):
    receipt = brawl.do("gang guards vs zoe nodef injury 99 =9 =9 =9")
    assert attacks(receipt.entry.events) == [("guard1", "zoe", 9)]
    assert "Guard 3 holds off" in receipt.text


def test_one_retreat_meets_the_first_blow_that_needs_it(brawl):
    receipt = brawl.do("gang guards vs rook dodge retreat injury 0 =14 =9 =9")
    assert [roll.target for roll in of(receipt, Rolled) if roll.trait == "Dodge"] == [12, 9]


def test_each_attack_and_defence_can_be_fixed_alone(brawl):
    number = brawl.do("gang guards vs rook injury 0 =14 =9 =16").entry.number
    brawl.do(f"fix 1.{number}.3 dodge")
    (defence,) = (x for x in standing(brawl, number) if getattr(x, "step", "") == "defence:guard2")
    assert defence.trait == "Dodge"
    brawl.do(f"fix 1.{number}.2 vs zoe =13")
    wanted = [("guard1", "rook", 14), ("guard2", "zoe", 13), ("guard3", "rook", 16)]
    assert attacks(standing(brawl, number)) == wanted


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("gang guards", "vs"),
        ("gang guards vs rook =9 =9 =9 =9", "3 sets of dice"),
        ("gang guards vs guard2", "themselves"),
        ("fight end clear except", "character"),
    ],
)
def test_refusals(brawl, line, why):
    with pytest.raises(Refusal, match=why):
        brawl.do(line)


@pytest.mark.parametrize("rules", RULESETS)
def test_a_fight_is_fought_and_cleared_under_every_ruleset(rules):
    campaign = Campaign.open(demo_folder(rules))
    run(campaign, "start", "spawn 2 mook", "fight", "gang mooks vs party", "fight end clear")
    assert not {"mook1", "mook2"} & set(campaign.state.characters)
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state


def test_clearing_up_is_one_entry_that_one_undo_takes_back(brawl):
    before = run(brawl, "hold rook zoe 3", "mod -3 dark", "keep guard2 Sam").state
    state = brawl.do("fight end clear").state
    assert (state.fight, state.holds, state.scene) == (None, (), ())
    assert [c.name for c in state.roster if not c.pc] == ["Sam"]
    seen = View(brawl.history, players=True).latest
    assert "Guard 3 leaves." in sentences(seen.rows(len(seen) - 1))
    assert brawl.do("undo").state == before


def test_what_is_excepted_stays_and_a_plain_end_clears_nothing(brawl):
    run(brawl, "hold rook guard1 3", "hold zoe guard2 3", "mod -3 dark", "fight end")
    assert (len(brawl.state.holds), len(brawl.state.scene)) == (2, 1)
    state = brawl.do("fight end clear except holds scene guard1").state
    assert ([hold.victim for hold in state.holds], len(state.scene)) == (["guard1"], 1)
    assert [c.id for c in state.roster if not c.pc] == ["guard1"]


def test_the_next_of_that_number_inherits_nothing(brawl):
    run(
        brawl,
        "poison guard1 1d after 1min every 1min x5",
        "fight end clear",
        "spawn guard",
        "time +1h",
    )
    assert (brawl.state.characters["guard1"].lost, brawl.state.timers) == ({}, ())


@pytest.fixture
def band(table):
    """The order is Ann, Al, Bo, Cy, Di, and it is Al's turn."""
    speeds = {"Ann": 9, "Al": 8, "Bo": 7, "Cy": 6, "Di": 5}
    sheets = {n.lower(): f'name = "{n}"\nattributes = {{ SPEED = {s} }}' for n, s in speeds.items()}
    campaign = table("gurps4e", **sheets)
    run(campaign, "start", "fight", "next")
    return campaign


def test_one_next_goes_through_those_who_have_acted_and_makes_their_rolls(band):
    before = run(band, "hp bo -10", "hp cy -10", "gang al bo cy vs ann =14 =14 =14").state
    assert "Bo has acted" in band.preview("attack bo ann").text
    receipt = band.do("next =9 =15")
    assert [(x.who, x.total) for x in of(receipt, Rolled)] == [("bo", 9), ("cy", 15)]
    assert (band.state.turn, band.state.fight.round) == ("di", 1)
    assert band.state.characters["cy"].down
    band.do(f"fix {receipt.entry.ref}.2 =8")
    assert not band.state.characters["cy"].down
    assert run(band, "undo", "undo").state == before


def test_only_a_turn_of_this_round_is_used_up(band):
    run(band, "gang ann al bo di vs cy =14 =14 =14 =14", "condition bo unconscious", "next")
    band.do("clear bo unconscious")
    turns = [band.state.turn, *(band.do("next").state.turn for _ in range(5))]
    assert turns == ["cy", "ann", "al", "bo", "cy", "di"]


def test_an_early_all_out_attack_lasts_until_their_turn_in_the_next_round(band):
    run(band, "gang al bo vs ann allout =16 =16", "next")
    assert band.state.characters["bo"].stances == ("all-out attack",)
    run(band, *["next"] * 4)
    assert (band.state.turn, band.state.characters["bo"].stances) == ("bo", ())

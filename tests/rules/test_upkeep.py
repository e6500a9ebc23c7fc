"""Spells that are on: their penalty, keeping them up, ending them, and who may know of them."""

import pytest

from rules.views.view import View
from tests.rules.mage import answered, mage, spells_of, spent
from tests.rules.playing import npc, refused, run, shown, target


@pytest.mark.parametrize("rules", ["house", "gurps4e"])
def test_at_skill_16_it_is_2_to_cast_and_0_to_keep(table, rules):
    campaign = mage(table, rules)
    run(campaign, "cast ivo ward =10", "time +30s", "maintain ivo ward")
    assert (spent(campaign), shown(campaign, "ivo")["effects"]) == (
        2, [{"name": "Ward", "ends": 120}],
    )  # fmt: skip
    run(campaign, "time +90s")
    assert "cast again" in refused(campaign, "maintain ivo ward")
    run(campaign, "undo")
    assert spells_of(campaign.state, "ivo") == {"Ward": 120}


@pytest.mark.parametrize(
    ("words", "penalty"), [("", -2), ("running 0", 0), ("running 5", -5), ("concentrating 1", -4)]
)
def test_each_spell_on_is_minus_1(table, words, penalty):
    campaign = mage(table)
    run(campaign, "cast ivo light at bo =9", "cast ivo ward =9", "cast ivo sleep vs orc =5 =15")
    assert target(campaign, f"cast ivo slowly {words} =9") == 14 + penalty


def test_cancelling_costs_the_caster_1_and_a_ruling_nothing(table):
    campaign = mage(table)
    run(campaign, "cast ivo light at bo =9", "cast ivo light at orc =9")
    assert "Say which" in refused(campaign, "clear ivo light")
    run(campaign, "clear ivo light at orc")
    assert (spent(campaign), spells_of(campaign.state, "orc")) == (3, {})
    run(campaign, "clear bo light")
    assert (spent(campaign), spells_of(campaign.state, "bo")) == (3, {})
    run(campaign, "cast ivo light at bo =9", "clear bo all")
    assert spells_of(campaign.state, "bo") == {}


def test_the_app_asks_once_for_a_whole_passage(table):
    campaign = mage(table)
    run(campaign, "cast ivo light =9")
    (prompt,) = answered(campaign, "time +330s", "y")
    assert prompt == "Ivo's Light runs out. Keep it up for 5 minutes more, at 5 FP?"
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (6, {"Light": 360})
    answered(campaign, "time +1h", "")
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (6, {})


def test_ten_years_are_one_small_entry(table):
    campaign = mage(table)
    run(campaign, "cast ivo light =9", "cast ivo ward =9")
    answered(campaign, "time +10 years", "y", "y")
    assert (spent(campaign), list(spells_of(campaign.state, "ivo"))) == (20, ["Ward"])
    assert len(campaign.history.latest.entries[-1].events) < 20


def test_no_one_keeps_a_spell_up_asleep(table):
    campaign = mage(table)
    run(campaign, "cast ivo ward =9")
    assert (answered(campaign, "sleep 8h"), spells_of(campaign.state, "ivo")) == ([], {})


def test_in_a_fight_it_runs_out_at_the_casters_turn(table):
    campaign = mage(table)
    run(campaign, "away bo", "set ivo speed 7", "fight orc", "cast spark =9", "n", "n", "n")
    assert len(answered(campaign, "next", "y")) == 1
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (2, {"Spark": 4})
    run(campaign, "n", "n", "n", "n")
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (2, {})


def test_an_upkeep_in_words_is_asked_for(table):
    campaign = mage(table)
    run(campaign, "cast ivo vague cost 1 for 1min =9")
    assert "Add `cost N`" in refused(campaign, "maintain ivo vague")
    answered(campaign, "time +2min", "3")
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (7, {"Vague": 180})


def test_a_cast_that_was_kept_up_is_not_undone_alone(table):
    campaign = mage(table)
    run(campaign, "cast ivo light =9", "maintain ivo light")
    assert "kept up Light" in refused(campaign, "undo 1")


def known(campaign):
    """All that the players can read."""
    view = View(campaign.history, players=True)
    night = view.latest
    return repr([view.state().characters["bo"].effects, *map(night.rows, range(len(night)))])


def test_a_secret_cast_stays_hidden(table):
    campaign = mage(table)
    run(campaign, "cast ivo shield at bo cost 2 secret =9", "bo dodge =9", "cast ivo slowly =9")
    run(campaign, "maintain ivo shield")
    answered(campaign, "time +2min", "y")
    run(campaign, "time +1h")
    assert "Shield" not in known(campaign) and "spells running" not in known(campaign)
    assert View(campaign.history, players=True).state().characters["ivo"].lost == {"FP": 1}
    run(campaign, "reveal 1")
    assert "Shield" in known(campaign)


def test_players_know_their_own_spells_and_only_feel_an_npcs(table):
    hex_ = 'Hex = { level = 14, cost = 2, maintain = 7, duration = "1h", gives = { attacks = -2 } }'
    campaign = mage(table, hag=npc("Hag", f"[spells]\n{hex_}"))
    run(campaign, "cast hag hex at bo =9", "cast hag hex =9", "cast ivo light at hag =9")
    seen = View(campaign.history, players=True).state()
    (felt,) = seen.characters["bo"].effects
    assert (felt.value, felt.casting, felt.ends, felt.caster) == (-2, None, None, "")
    assert spells_of(seen, "hag") == {"Light": 60}


def test_a_spell_is_not_inherited_by_the_next_of_its_casters_number(table):
    hex_ = 'Hex = { level = 14, cost = 2, maintain = 1, duration = "1h" }'
    campaign = mage(table, hag=npc("Hag", f"[spells]\n{hex_}"))
    run(campaign, "spawn hag", "cast hag1 hex at bo =9", "fight end clear", "spawn hag")
    assert target(campaign, "cast hag1 hex =9") == 14
    run(campaign, "clear bo hex")
    assert spells_of(campaign.state, "bo") == {}


def test_a_fix_that_makes_it_fail_takes_the_spell_away(table):
    campaign = mage(table)
    run(campaign, "cast ivo shield at bo cost 4 =9", "fix 1 =15")
    assert (spent(campaign), spells_of(campaign.state, "bo")) == (1, {})


def test_a_fix_keeps_to_what_was_said_of_upkeep(table):
    campaign = mage(table)
    run(campaign, "hp bo -4", "cast ivo light =9")
    answered(campaign, "aid bo bo =5 =1", "y")
    kept = spent(campaign), spells_of(campaign.state, "ivo")
    run(campaign, "fix 3 =6")
    assert kept[1] and (spent(campaign), spells_of(campaign.state, "ivo")) == kept

"""`set` reaches every key of a sheet, and refuses what a file would be refused for."""

import pytest

from saves.campaign import Campaign
from tests.rules.playing import edit, refused, run, sheet, target


def weapons(campaign):
    """As read again from the files, so that the log is known to hold it."""
    reopened = Campaign.open(campaign.folder, cache=False)
    return [(w.name, w.recoil) for w in reopened.state.profile("rook").sheet.weapons]


def test_a_renamed_weapon_keeps_its_place_and_frees_its_old_name(table):
    campaign = table()
    told = campaign.do("set rook weapon Sword name Old Faithful").text
    assert "Sword is now called Old Faithful" in told
    run(campaign, "set rook weapon Old Faithful recoil 4")
    run(campaign, "set rook weapon Sword skill Broadsword damage thr imp")
    assert weapons(campaign) == [("Old Faithful", 4), ("Rifle", 2), ("Sword", 1)]
    assert "already" in refused(campaign, "set rook weapon Sword name rifle")
    run(campaign, "set rook weapon Old Faithful none")
    assert weapons(campaign) == [("Rifle", 2), ("Sword", 1)]


def test_an_edit_of_the_file_reaches_a_renamed_weapon(table):
    campaign = table()
    run(campaign, "set rook weapon Rifle name M4")
    edit(campaign, "characters/rook.toml", "recoil = 2", "recoil = 5")
    assert weapons(campaign) == [("Sword", 1), ("M4", 5)]


def test_two_weapons_of_one_name_can_be_told_apart(table):
    knife = '[[weapons]]\nname = "Knife"\nskill = "Knife"\ndamage = "{}"'
    campaign = table(rook=sheet("Rook", knife.format("sw cut"), knife.format("thr imp")))
    run(campaign, "set rook weapon Knife name Slash", "set rook weapon Knife recoil 3")
    assert weapons(campaign) == [("Slash", 1), ("Knife", 3)]
    run(campaign, "set rook weapon Slash name Edge")
    assert weapons(campaign) == [("Edge", 1), ("Knife", 3)]


def test_usual_puts_a_key_back(table):
    campaign = table()
    run(campaign, "set rook weapon Rifle recoil usual rate_of_fire usual")
    assert weapons(campaign)[1] == ("Rifle", 1)
    assert campaign.state.profile("rook").sheet.weapons[1].rate_of_fire is None
    assert "name" in refused(campaign, "set rook name usual")


def test_a_character_answers_to_a_new_name_until_it_is_undone(table):
    campaign = table()
    assert "now called Bram Stoke" in campaign.do("set rook name Bram Stoke").text
    assert target(campaign, "bram dx") == target(campaign, "rook dx") == 14
    run(campaign, "undo 1")
    assert campaign.state.name("rook") == "Rook Adair"
    assert "needs from 1" in refused(campaign, 'set rook name "?"')


def test_a_custom_attribute_is_made_rested_and_taken_away(table):
    campaign = table()
    run(campaign, "set rook attribute Sanity 9", "set rook attribute sanity base will")
    assert target(campaign, "rook sanity") == 9
    assert target(campaign, "set rook will 14", "rook sanity") == 11
    run(campaign, "set rook attribute Grit 5 base sanity pool yes", "pool rook grit -2")
    assert campaign.state.profile("rook").pools["GRIT"] == 5
    assert "cannot rest on" in refused(campaign, "set rook attribute sanity base grit")
    assert "GRIT rests on it" in refused(campaign, "set rook attribute sanity none")
    assert "ruleset's own" in refused(campaign, "set rook attribute strength 9")
    run(campaign, "set rook attribute grit none", "set rook attribute sanity none")
    assert campaign.state.profile("rook").sheet.custom == {}


def test_keys_that_hold_names_are_typed_with_commas(table):
    campaign = table()
    run(campaign, 'set rook trait "Luck" bonuses "Stealth +2, Guns (Rifle) -1"')
    assert (target(campaign, "rook stealth"), target(campaign, "rook guns")) == (12 + 2, 14 - 1)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ('luck bonuses "Stelth +2"', "Did you mean Stealth"),
        ('luck bonuses "Stealth"', "names with numbers"),
        ("stealth base DZ", "no attribute"),
        ("body dragonfly", "body"),
        ("dr @skull none", "no DR of its own"),
    ],
)
def test_what_a_file_could_not_say_is_refused(table, words, why):
    assert why in refused(table(), f"set rook {words}")


def test_a_location_is_given_its_own_dr_and_loses_it(table):
    campaign = table()
    run(campaign, "set rook dr @torso 5", "set rook dr @elsewhere 2")
    assert [campaign.state.profile("rook").dr(part, "cr") for part in ("torso", "arm")] == [5, 2]
    run(campaign, "set rook dr @torso none")
    assert campaign.state.profile("rook").dr("torso", "cr") == 2


def test_a_new_keyword_gives_way_to_the_skill_that_it_begins(table):
    campaign = table()
    assert target(campaign, "set rook body language 13", "rook body language") == 13


def test_a_key_of_the_skill_system_is_set_as_a_file_would_set_it(table):
    def ann(line):
        return table("escargo", ann=sheet("Ann", f"[skills]\nStealth = {line}"))

    campaign, filed = ann("4"), ann("{ points = 4, hobby = true }")
    before = target(campaign, "ann stealth")
    assert target(campaign, "set ann stealth hobby yes", "ann stealth") > before
    assert target(campaign, "ann stealth") == target(filed, "ann stealth")
    assert target(campaign, "set ann stealth hobby usual", "ann stealth") == before

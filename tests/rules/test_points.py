"""Hashes, awards and purchases."""

import pytest

from rules.points.ledger import every_line
from saves.health import sheet_warnings
from tests.rules.playing import edit, refused, run, sheet, shown


@pytest.mark.parametrize(
    ("lines", "hashes"),
    [
        ("rook stealth =15", {"Stealth": 1}),
        ("rook stealth =18", {"Stealth": 1}),
        ("rook stealth =9", {}),
        ("rook per =15", {"PER": 1}),
        ("rook tactics =15", {"Tactics": 1}),
        ("rook stealth on per =16", {"Stealth": 1}),
        ("attack rook thug sword =17", {"Broadsword": 1}),
        ("attack rook thug punch =16", {"Brawling": 1}),
        ("grab rook thug =16", {"Wrestling": 1}),
        ("grab rook thug dodge =9 =5", {}),
        ("attack thug rook parry =9 =16 =skip", {"Broadsword": 1}),
        ("attack thug rook dodge =9 =16 =skip", {}),
        ("check rook knockdown =13", {"HT": 1}),
        ("check rook consciousness =13", {"HT": 1}),
        ("check rook death =13", {"HT": 1}),
        ("condition rook mentally stunned; check rook stun =14", {"IN": 1}),
        ("fright rook =14", {"WILL": 1}),
        ("contest rook stealth =13 vs thug per =16", {"Stealth": 1}),
        ("contest thug per =4 vs rook stealth =11", {}),
        ("selfcontrol rook =16", {}),
        ("rook magic sense =16", {}),
        ("rook 12 =16", {}),
        ("rook stealth nohash =16", {}),
        ("attack rook thug nohash =17", {}),
        ("grab rook thug nohash =17", {}),
    ],
)
def test_where_a_hash_goes(table, lines, hashes):
    campaign = table()
    run(campaign, *lines.split("; "))
    assert shown(campaign, "rook")["hashes"] == hashes


def test_spells_and_untrained_grabs_earn_hashes_but_npcs_do_not(table):
    campaign = table()
    run(campaign, "cast zoe light =17", "grab zoe thug =16", "thug dx =16")
    assert shown(campaign, "zoe")["hashes"] == {"Light": 1, "Wrestling": 1}
    assert shown(campaign, "thug")["hashes"] == {}


def test_the_third_hash_is_a_tied_point_even_in_a_later_session(table):
    campaign = table()
    receipt = run(campaign, *["rook stealth =15"] * 2, "end", "start", "rook stealth =15")
    assert "+1 CP tied to Stealth" in receipt.text
    rook = shown(campaign, "rook")
    assert (rook["hashes"], rook["cp"]) == ({}, {"free": 1, "tied": {"Stealth": 1}})


def test_a_purchase_takes_tied_points_first(table):
    campaign = table()
    run(campaign, "award rook 1 to stealth", "award rook 1 to dx")
    assert "would cost 2" in refused(campaign, "spend rook stealth force")
    run(campaign, "award rook 3", "spend rook stealth")
    rook = shown(campaign, "rook")
    assert rook["cp"] == {"free": 2, "tied": {"DX": 1}}
    assert rook["skills"]["Stealth"] == {"points": 4, "level": 13}
    lines = [(x.kind, x.points, x.tied, x.free_after) for x in every_line(campaign.history)]
    assert lines[-2:] == [("award", 3, 0, 3), ("purchase", -2, -1, 2)]


def test_points_between_two_levels_stay_in_the_skill(table):
    campaign = table()
    run(campaign, "award rook 2", "spend rook stealth 1")
    assert shown(campaign, "rook")["skills"]["Stealth"] == {"points": 3, "level": 12}
    run(campaign, "spend rook stealth")
    assert shown(campaign, "rook")["skills"]["Stealth"] == {"points": 4, "level": 13}


@pytest.mark.parametrize(
    ("lines", "paid"),
    [("end", 1), ("away zoe; end", 1), ("end except zoe", 0), ("retire zoe; end", 0)],
)
def test_the_session_point(table, lines, paid):
    campaign = table()
    run(campaign, *lines.split("; "))
    assert "ended already" in refused(campaign, "end")
    assert [shown(campaign, who)["cp"]["free"] for who in ("rook", "zoe", "thug")] == [1, paid, 0]


def test_the_disadvantage_award_is_limited_each_session(table):
    campaign = table()
    run(campaign, "disad rook 1", "disad rook 1 stub", "end")
    assert "at most 2" in refused(campaign, "disad rook 1")
    assert "Forced" in campaign.do("disad rook 1 force").text
    run(campaign, "start", "disad rook 2", "award rook 50")
    assert shown(campaign, "rook")["cp"]["free"] == 2 + 1 + 1 + 2 + 50


CARRIED = "[carried]\nearned = 52\nfree = 3\ntied = { dx = 2 }\nhashes = { stealth = 2 }"


def test_a_paper_campaign_moves_in(table):
    campaign = table(ada=sheet("Ada", CARRIED))
    edit(campaign, "campaign.toml", "# first_session = 1", "first_session = 41")
    assert campaign.do("ada stealth =15").entry.ref == (41, 1)
    ada = shown(campaign, "ada")
    assert ada["cp"] == {"free": 3, "tied": {"DX": 2, "Stealth": 1}}
    assert (ada["hashes"], ada["build"]["earned"]) == ({}, 53)
    run(campaign, "award ada 5", "spend ada dx")
    assert shown(campaign, "ada")["cp"] == {"free": 0, "tied": {"Stealth": 1}}


def test_editing_what_was_carried_moves_only_the_difference(table):
    campaign = table(ada=sheet("Ada", CARRIED))
    run(campaign, "spend ada stealth 2")
    edit(campaign, "characters/ada.toml", "free = 3", "free = 5")
    assert run(campaign, "note logged").state.characters["ada"].account.free == 3
    edit(campaign, "characters/ada.toml", "free = 5", "free = 0")
    assert run(campaign, "note logged").state.characters["ada"].account.free == 0
    assert campaign.history.faults == []


@pytest.mark.parametrize(
    ("was", "lowered"), [("free = 3", "free = 0"), ("dx = 2", "dx = 1"), ("th = 2", "th = 1")]
)
def test_lowering_what_was_carried_and_putting_it_back_makes_nothing(table, was, lowered):
    campaign = table(ada=sheet("Ada", CARRIED))
    before = run(campaign, "award ada 5", "spend ada dx", "ada stealth =15").state.characters["ada"]
    edit(campaign, "characters/ada.toml", was, lowered)
    campaign.do("note logged")
    assert any("short of what has been used" in told for told in sheet_warnings(campaign))
    edit(campaign, "characters/ada.toml", lowered, was)
    assert campaign.do("note logged").state.characters["ada"].account == before.account

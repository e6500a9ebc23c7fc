"""What the players are told."""

import re

import pytest

from rules.events import KINDS
from rules.play import status
from rules.views.veil import veiled
from rules.views.view import View
from tests.rules.playing import refused, run
from tests.saves.running import hashmark


def heard(campaign, lines: str) -> list:
    run(campaign, *lines.split("; "))
    session = View(campaign.history, players=True).latest
    return [row for place in range(len(session)) for row in session.rows(place)]


@pytest.mark.parametrize(
    "lines",
    [
        "gmnote the butler",
        "rook per secret =15",
        "rook per secret =fail",
        "rook per secret =15; reroll",
        "rook per =15; fix 1 secret",
        "rook per =15; undo",
        "party per secret",
        "party daze secret",
        "party per; fix 1 secret",
        "dice 2d secret",
        "dice 2d secret =!7",
        "dice 2d; fix 1 secret",
        "react rook secret",
        "react rook; fix 1 secret",
        "fright rook secret =16",
        "fright rook =16; fix 1 secret",
        "fright party secret rook=16",
        "cast zoe daze secret vs rook =5 =15",
        "cast zoe daze vs rook =5 =15; fix 1 secret",
        "attack rook zoe rifle shots 4 secret nodef =5",
        "contest rook dx secret vs zoe dx secret",
        "regular rook dx secret =9 =9 vs zoe dx secret =9 =15",
        "hp thug -3",
        "set thug dx 15",
        "mod thug -2 drunk",
    ],
)
def test_nothing_is_heard_of_a_secret(table, lines):
    assert heard(table(), lines) == []


@pytest.mark.parametrize(
    "lines",
    [
        "contest rook stealth =9 vs thug per secret",
        "contest thug per secret vs rook stealth =9",
        "regular thug per =9 =9 vs rook stealth =9 =15; fix 1 secret",
        "party stealth; fix 1 zoe secret",
    ],
)
def test_only_the_open_side_is_heard(table, lines):
    rows = heard(table(), lines)
    assert rows
    assert all(row.sentence.startswith("Rook Adair: Stealth") for row in rows)
    assert not any("wins" in row.sentence for row in rows)


def test_a_secret_takedown_hides_both_sides(table):
    rows = heard(table(), "hold thug rook 3; takedown thug secret =5 =15")
    assert [row.what for row in rows] == ["Thug holds Rook"]


@pytest.mark.parametrize(
    "lines",
    [
        "thug dx -2 dark =9",
        "thug 14 =9",
        "thug dx =15; reroll",
        "fright thug =16",
        "effort thug",
        "hit thug 2d+3 cut @arm =12 =15",
        "hit thug 2d+3 cut =!4",
        "hit thug 3 burn; clear thug shock",
        "attack thug zoe nodef =9 =skip",
        "attack thug zoe =16 =9 =9",
        "grab thug zoe =4 =9 =5",
        "hold thug zoe 9; lock thug nodef =9 =skip",
        "set thug will 17; psi zoe in +9 vs thug =9 =9",
        "regular zoe 15 =5 vs thug 14 =16",
    ],
)
def test_no_number_of_an_npcs_is_heard(table, lines):
    rows = heard(table(), lines)
    assert rows
    for row in rows:
        assert not re.search(r"\d", f"{row.what}{row.sentence}{row.dice}{row.result}{row.note}")
        assert row.margin == 0


def test_the_roster_gives_nothing_away(table):
    campaign = table()
    assert len(run(campaign, "thug stealth secret").state.roster) == 2
    state = run(campaign, "back thug", "hp thug -12", "posture thug lying").state
    assert status.conditions(veiled(state), "thug") == ["lying"]


def seen(campaign, who="rook"):
    """The hashes and tied points that the players know of."""
    account = View(campaign.history, players=True).state(campaign.files).characters[who].account
    return account.hashes, account.tied


def recap(campaign):
    return hashmark(campaign.folder, "recap").out


@pytest.mark.parametrize(
    ("failures", "during", "after"),
    [
        # S is a secret failure and P a public one. The figures are hashes, then tied points.
        ("S", (0, 0), (0, 0)),
        ("SP", (1, 0), (1, 0)),
        ("SPP", (2, 0), (0, 1)),
        ("PPS", (2, 0), (0, 1)),
        ("SSS", (0, 0), (0, 1)),
        ("SPPS", (2, 0), (0, 1)),
        ("SPPP", (0, 1), (1, 1)),
        ("PPPS", (0, 1), (0, 1)),
        ("SSSSP", (1, 0), (1, 1)),
    ],
)
def test_a_secret_hash_is_seen_only_as_part_of_a_point_once_the_session_ends(
    table, failures, during, after
):
    def figures():
        return tuple(tally.get("stealth", 0) for tally in seen(campaign))

    campaign = table()
    run(campaign, *(f"rook stealth {'secret' if x == 'S' else ''} =17" for x in failures))
    assert figures() == during
    run(campaign, "end", "start", "end")
    assert figures() == after


def test_a_hash_is_hidden_until_it_is_revealed_and_again_if_that_is_undone(table):
    campaign = table()
    run(campaign, "rook stealth secret =17", "end")
    assert "Stealth" not in recap(campaign)
    assert "Stealth" in heard(campaign, "start; reveal 1.1")[-1].sentence
    assert seen(campaign) == ({"stealth": 1}, {})
    assert "Stealth 1/3" in hashmark(campaign.folder, "recap", 1).out
    assert "revealed" in refused(campaign, "reveal 1.1")
    assert "undo 2.2" in refused(campaign, "fix 1.1 secret")
    run(campaign, "undo")
    assert seen(campaign) == ({}, {})
    assert "not secret" in refused(campaign, "reveal 1.2")


def test_a_purchase_with_a_secret_point_is_seen(table):
    campaign = table()
    rows = heard(
        campaign,
        "; ".join(["rook stealth secret =17"] * 3 + ["award rook 1", "spend rook stealth"]),
    )
    assert "buys Stealth 13 for 2 points: 1 tied, 0 free left" in rows[-1].sentence
    assert "bought Stealth 13" in recap(campaign)


def test_a_secret_cast_costs_nothing_until_it_is_revealed(table):
    def lost():
        return View(campaign.history, players=True).state().characters["zoe"].lost

    campaign = table()
    run(campaign, "cast zoe daze secret =9")
    assert lost() == {}
    run(campaign, "reveal 1")
    # Daze costs 3, less 1 at skill 16.
    assert lost() == {"QP": 2}


@pytest.mark.parametrize(
    "line",
    [
        "mod thug -1 drunk",
        "hp thug -3",
        "condition thug drunk",
        "posture thug lying",
        "set thug st 9",
        "thug dx secret",
    ],
)
def test_an_npc_off_stage_is_not_named(table, line):
    campaign = table()
    assert heard(campaign, line) == []
    assert "thug" not in View(campaign.history, players=True).state(campaign.files).characters


def test_a_reaction_to_an_npc_is_the_reaction_alone(table):
    campaign = table()
    rows = heard(campaign, "set thug trait Charisma 2; back thug; react thug =11")
    assert [row.sentence for row in rows] == ["Alley Thug is here.", "Reaction: Good."]


def test_every_event_declares_its_audience():
    assert [kind.__name__ for kind in KINDS if "AUDIENCE" not in vars(kind)] == []

"""What the players are told."""

import re

import pytest

from rules.play import status
from rules.views.veil import veiled
from rules.views.view import View
from tests.rules.playing import run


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


def test_a_secret_hash_is_not_counted_aloud_until_the_session_ends(table):
    campaign = table()
    assert heard(campaign, "rook per secret =15; rook per =15")[-1].note == "hash 1/3"
    assert heard(campaign, "end")[0].note == "hash 2/3"


def test_a_secret_hash_in_downtime_stays_hidden(table):
    campaign = table()
    run(campaign, "rook per secret =15", "end", "rook will secret =18")
    assert View(campaign.history, players=True).state().characters["rook"].account.hashes == {
        "PER": 1
    }


def test_the_roster_gives_nothing_away(table):
    campaign = table()
    assert len(run(campaign, "thug stealth secret").state.roster) == 2
    state = run(campaign, "back thug", "hp thug -12", "posture thug lying").state
    assert status.conditions(veiled(state), "thug") == ["lying"]

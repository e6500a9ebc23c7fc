"""Entries that an editor has erased are noticed, and can be put back."""

import re

import pytest

from rules import Refusal
from saves import Campaign, health, restoring
from tests.saves.running import hashmark, logged, play, session_file


def erased(campaign):
    return [str(entry.ref) for entry in Campaign.open(campaign.folder).erased if entry.number]


def cut(campaign, *numbers):
    """Delete entries as a person would: each is a paragraph that begins with its ref."""
    path = session_file(campaign)
    heads = tuple(f"# 1.{number} " for number in numbers)
    paragraphs = re.split(r"(?m)^(?=# )", path.read_text("utf-8"))
    path.write_text("".join(text for text in paragraphs if not text.startswith(heads)), "utf-8")


def free(campaign):
    return Campaign.open(campaign.folder).state.characters["rook"].account.free


def test_a_stale_save_is_noticed_by_every_subcommand_and_restored(table):
    campaign = table()
    campaign.do("start")
    stale = session_file(campaign).read_bytes()
    play(campaign, "award rook +2", "grab thug rook nodef =9 =3")
    state = campaign.state
    session_file(campaign).write_bytes(stale + b"# my remark\n")
    assert campaign.poll()
    assert [entry.number for entry in campaign.erased] == [2, 0, 3]
    for subcommand in ("show", "check", "ledger", "recap"):
        assert "2 entries (1.2 and 1.3) erased" in hashmark(campaign.folder, subcommand).err
    assert hashmark(campaign.folder, "restore") == (0, "Restored 1.2\nRestored 1.3\n", "")
    campaign.poll()
    assert (campaign.state, campaign.erased) == (state, [])
    assert "# my remark\n" in session_file(campaign).read_text("utf-8")
    assert hashmark(campaign.folder, "restore").out == "No entry that you have seen is missing.\n"


@pytest.mark.parametrize("numbers", [(1,), (2,), (3,), (4,), (2, 4, 5), (1, 2, 3, 4, 5, 6)])
def test_an_entry_goes_back_in_its_own_place(table, numbers):
    campaign = table()
    lines = [
        "start",
        "award rook +2",
        "award rook +5",
        "hp thug -1",
        "undo 3",
        "spend rook stealth",
    ]
    play(campaign, *lines)
    entries = campaign.log.entries(1)
    cut(campaign, *numbers)
    assert erased(campaign) == [f"1.{number}" for number in numbers]
    restoring.restore(campaign)
    assert Campaign.open(campaign.folder).log.entries(1) == entries
    assert (free(campaign), health.alarms(campaign)) == (0, [])


def test_after_newer_commits_they_go_at_the_end_and_undos_follow_their_targets(table):
    campaign = table()
    play(campaign, "start", "award rook +1", "award rook +2", "undo 2")
    cut(campaign, 2, 3, 4)
    campaign.do("award rook +10")
    assert erased(campaign) == ["1.2", "1.3", "1.4"]
    told = hashmark(campaign.folder, "restore").out
    assert told == "Restored 1.2 as 1.3\nRestored 1.3 as 1.4\nRestored 1.4 as 1.5\n"
    assert (free(campaign), erased(campaign)) == (12, [])


def test_entries_that_were_renumbered_can_be_erased_and_restored_again(table):
    campaign = table()
    play(campaign, "start", "award rook +1")
    cut(campaign, 2)
    campaign.do("award rook +10")
    restoring.restore(campaign)
    campaign.do("undo 3")
    was = logged(campaign)
    session_file(campaign).unlink()
    assert hashmark(campaign.folder, "restore").status == 0
    assert (logged(Campaign.open(campaign.folder)), free(campaign)) == (was, 10)


def test_a_restored_purchase_cannot_spend_a_point_that_has_been_spent_since(table):
    campaign = table()
    play(campaign, "award rook +2", "spend rook stealth")
    cut(campaign, 2)
    campaign.do("spend rook wrestling 2")
    assert "entry 1.3 spends points" in hashmark(campaign.folder, "restore").err
    assert free(campaign) == 0
    campaign.do("undo 3")
    assert health.alarms(campaign) == []


@pytest.mark.parametrize("lose", [lambda path: path.unlink(), lambda path: path.write_text("")])
@pytest.mark.parametrize("session", [1, 2])
def test_a_whole_file_is_restored_and_an_open_campaign_waits_for_it(table, lose, session):
    campaign = table()
    play(campaign, "start", "end", "start", "award rook +2")
    state, was = campaign.state, logged(campaign)
    lose(session_file(campaign, session))
    with pytest.raises(Refusal, match=f"000{session}.toml: is missing or empty"):
        campaign.do("note must not land in another session")
    with pytest.raises(Refusal, match="is missing or empty"):
        campaign.poll()
    assert campaign.state == state
    assert [str(x.ref) for x in campaign.erased if x.number] == [f"{session}.1", f"{session}.2"]
    restoring.restore(campaign)
    assert (campaign.state, logged(campaign), campaign.erased) == (state, was, [])


def test_erased_entries_are_remembered_through_later_sessions_until_forgotten(table):
    campaign = table()
    play(campaign, "start", "award rook +2", "note kept")
    cut(campaign, 2)
    play(campaign, *["end", "start"] * 4)
    assert erased(campaign) == ["1.2"]
    assert hashmark(campaign.folder, "restore", "--forget").status == 0
    assert erased(campaign) == []
    assert "0001.toml lacks entry 2" in hashmark(campaign.folder, "check").err


def test_an_entry_that_was_only_seen_is_noticed_too(table, monkeypatch, tmp_path):
    campaign = table()
    with monkeypatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path))
        play(Campaign.open(campaign.folder), "start", "note another user's")
    campaign.poll()
    cut(campaign, 2)
    assert erased(campaign) == ["1.2"]


def test_a_mended_word_or_a_damaged_copy_is_no_alarm(table):
    campaign = table()
    play(campaign, "start", "note teh docks")
    path = session_file(campaign)
    path.write_text(path.read_text("utf-8").replace("teh docks", "the docks"), "utf-8")
    copy = campaign.private.folder / "recent-1"
    copy.write_bytes(copy.read_bytes().replace(b'["2', b'["1', 1)[:-5])
    assert erased(campaign) == []

"""The cache makes opening quick, and nothing done to it changes a result."""

import os
import random
import shutil
import stat
from pathlib import Path

import pytest

from rules.log.digest import Snapshot
from rules.log.history import seen_at
from rules.log.state import State
from rules.play.answers import Answer, Question
from saves import Campaign, log, sheets
from saves.private import Private
from tests.saves.running import hashmark, play, session_file

NIGHTS = [
    *("start", "rook stealth =15", "rook stealth =15", "rook stealth =15", "award zoe +4", "end"),
    *("start", "undo 1.5", "hp rook -3", "award rook +7", "end"),
    *("start", "fix 1.3 +5", "undo 2.2", "end"),
    *("start", "undo 2.4", "end"),
]
VIEWS = [["show", "--json"], ["show", "--json", "--at", "2"], ["ledger"], ["recap", "1"]]


def views(folder):
    return [hashmark(folder, *words) for words in VIEWS]


@pytest.fixture
def played(table):
    campaign = table()
    play(campaign, *NIGHTS)
    return campaign


@pytest.mark.parametrize("cache", [True, False])
def test_corrections_reach_across_sessions(played, cache):
    campaign = Campaign.open(played.folder, cache)
    rook, zoe = (campaign.state.characters[who].account for who in ("rook", "zoe"))
    assert (rook.free, rook.tied, rook.hashes, zoe.free) == (4, {}, {"stealth": 2}, 8)
    rook, zoe = (campaign.at(2).characters[who].account for who in ("rook", "zoe"))
    assert (rook.free, rook.tied, rook.hashes, zoe.free) == (9, {"stealth": 1}, {}, 2)


def test_no_damage_to_the_cache_changes_a_result(played):
    cache, dice = Private.cache(played.folder).folder, random.Random(3)
    shutil.rmtree(cache)
    expected = views(played.folder)

    def flipped(data):
        place = dice.randrange(len(data))
        return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]

    # Read first, since a view may replace any of them.
    files = {path: path.read_bytes() for path in sorted(cache.iterdir())}
    assert {path.suffix for path in files} == {"", ".live", ".other", ".public"}
    for path, data in files.items():
        other = dice.choice(list(files.values()))
        for damaged in (b"", data[: len(data) // 2], flipped(data), other):
            path.write_bytes(damaged)
            assert views(played.folder) == expected
        path.unlink(missing_ok=True)
        assert views(played.folder) == expected
        path.write_bytes(data)


def test_a_cache_from_before_a_correction_is_not_believed(played, tmp_path):
    cache = Private.cache(played.folder).folder
    old = shutil.copytree(cache, tmp_path / "old")
    play(played, "undo 1.5", "start")
    shutil.copytree(old, cache, dirs_exist_ok=True)
    assert Campaign.open(played.folder).state.characters["zoe"].account.free == 4


def test_snapshots_that_a_release_of_another_format_left_are_not_believed(played, monkeypatch):
    cache = Private.cache(played.folder)
    shutil.rmtree(cache.folder)
    with monkeypatch.context() as patch:
        patch.setattr(log, "FORMAT", 1)
        patch.setattr("rules.log.history._snapshot", lambda *_: Snapshot(State(), []))
        Campaign.open(played.folder)
    cache.remove("index*")
    assert Campaign.open(played.folder).state == played.state


def test_an_edit_that_keeps_an_old_files_size_and_time_is_seen(played):
    path = session_file(played)
    was = path.stat()
    path.write_text(path.read_text("utf-8").replace("points = 4\n", "points = 9\n"), "utf-8")
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert Campaign.open(played.folder).state.characters["zoe"].account.free == 13


def test_looking_back_at_an_edited_file_neither_hides_the_edit_nor_spoils_the_cache(played):
    campaign, path = Campaign.open(played.folder), session_file(played)
    text = path.read_text("utf-8")
    for state in Private.cache(played.folder).folder.glob("*.state.*"):
        state.unlink()
    path.write_text(text.replace("points = 4\n", "points = 9\n"), "utf-8")
    campaign.log._open.pop(1, None)
    campaign.history.session_log(1)
    assert not list(Private.cache(played.folder).folder.glob("*.state.*"))
    assert campaign.refresh()
    assert campaign.state.characters["zoe"].account.free == 13


def test_the_cache_is_private_and_one_that_is_not_goes_unused(played):
    private = Private.cache(played.folder)
    assert stat.S_IMODE(private.folder.stat().st_mode) == 0o700
    private.save("number", 7)
    assert private.load("number", int) == 7
    private.folder.chmod(0o777)
    assert private.load("number", int) is None


def test_a_campaign_works_with_nowhere_to_keep_a_cache(played, monkeypatch):
    for kind in ("CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(played.folder / "campaign.toml"))
    assert hashmark(played.folder, "do", "start", "undo 1.5").status == 0
    assert Campaign.open(played.folder).state.characters["zoe"].account.free == 4


@pytest.fixture
def long(table):
    campaign = table()
    play(campaign, "start", "rook stealth =15", "end", *["start", "end"] * 11, "start")
    return campaign


@pytest.fixture
def read(long, monkeypatch):
    """The names of the session files that are read from now on."""
    Campaign.open(long.folder)
    names = []

    def reading(path, most, real=log.read_stamped):
        names.append(path.name)
        return real(path, most)

    monkeypatch.setattr(log, "read_stamped", reading)
    return names


def test_a_far_correction_is_folded_once_and_not_by_its_preview(long, read):
    campaign = Campaign.open(long.folder)
    assert "worked out at Enter" in campaign.preview("fix 1.2 +5").text
    assert "0006.toml" not in read
    with pytest.raises(Question) as asked:
        campaign.ask("fix 1.2 +5", {})
    assert any("Stealth" in change and "0" in change for change in asked.value.so_far[1:])
    campaign.ask("fix 1.2 +5", {"confirm": Answer(choice="yes")})
    assert Campaign.open(long.folder).state.characters["rook"].account.hashes == {}
    assert campaign.at(10).characters["rook"].account.hashes == {"stealth": 1}
    assert read.count("0006.toml") == 1


def test_a_past_that_was_corrected_since_is_folded_once(long, read):
    play(long, "undo 1.2")
    shutil.rmtree(Private.cache(long.folder).folder)
    Campaign.open(long.folder).at(10)
    read.clear()
    campaign = Campaign.open(long.folder)
    assert campaign.at(10).characters["rook"].account.hashes == {"stealth": 1}
    assert campaign.state.characters["rook"].account.hashes == {}
    assert "0006.toml" not in read


def test_a_replay_that_outlasts_an_edit_does_not_spoil_the_cache(long):
    seen, path = seen_at(long.log, 10), session_file(long)
    text = path.read_text("utf-8")
    path.write_text(text.replace('hash = "stealth"', 'hash = "climbing"'), "utf-8")
    long.refresh()
    seen.session_log(10)
    path.write_text(text, "utf-8")
    assert Campaign.open(long.folder).state.characters["rook"].account.hashes == {"stealth": 1}


def test_opening_and_rolling_do_not_read_the_old_sessions(long, read):
    campaign = Campaign.open(long.folder)
    assert set(read) == {"0012.toml", "0013.toml"}
    read.clear()
    play(campaign, "rook stealth", "rook stealth")
    assert not campaign.poll()
    assert read == []


@pytest.fixture
def checked(monkeypatch):
    """The names on the sheets that have had to be checked."""
    names, read = [], sheets.read_sheet
    monkeypatch.setattr(sheets, "read_sheet", lambda *x: names.append(x[1]["name"]) or read(*x))
    return names


def test_only_a_sheet_that_has_changed_is_checked_again(table, checked):
    first = table(ann='name = "Ann"\n[attributes]\nST = 11', bo='name = "Bo"')
    assert Campaign.open(first.folder).files == first.files
    assert checked == ["Ann", "Bo"]
    path = first.folder / "characters" / "ann.toml"
    path.write_text('name = "Ann"\n[attributes]\nST = 12', encoding="utf-8")
    assert Campaign.open(first.folder).state.profile("ann").pools["HP"] == 12
    assert checked == ["Ann", "Bo", "Ann"]


def test_new_settings_or_a_new_release_check_every_sheet_again(table, checked, monkeypatch):
    folder = table(ann='name = "Ann"').folder
    with (folder / "campaign.toml").open("a", encoding="utf-8") as file:
        file.write("hashes_per_point = 5\n")
    assert Campaign.open(folder).book.settings.hashes_per_point == 5
    monkeypatch.setattr("saves.checked._release", lambda: b"later")
    Campaign.open(folder)
    assert checked == ["Ann"] * 3


def test_sheets_come_from_the_cache_as_they_went_in(tmp_path):
    for model in (Path(__file__).parent / "released").glob("*/*/campaign.toml"):
        folder = shutil.copytree(model.parent, tmp_path / "-".join(model.parts[-3:-1]))
        assert repr(Campaign.open(folder).files) == repr(Campaign.open(folder).files)

"""Backups, sync tools, and drives that are not what Linux usually has."""

import errno
import fcntl
import os
import shutil

import pytest

from rules import Refusal
from saves import Campaign, create
from tests.saves.running import hashmark, play, session_file
from tests.saves.test_formats import copied, without


@pytest.fixture
def five(table):
    """With a copy of the first session from before its end."""
    campaign = table()
    campaign.do("start")
    backup = session_file(campaign).read_bytes()
    play(campaign, "award rook +3", *["end", "start"] * 4)
    return campaign, backup


def failure(folder):
    """What `check` fails on, which any other subcommand warns of."""
    ran = hashmark(folder, "check")
    assert ran.status == 1
    assert ran.err.splitlines()[-1] in hashmark(folder, "show").err
    return ran.err


def test_an_old_backup_is_noticed_and_can_be_accepted(five):
    campaign, backup = five
    session_file(campaign).write_bytes(backup)
    assert "0001.toml lacks entry 1.3, which sessions/0002.toml followed" in failure(
        campaign.folder
    )
    later = session_file(campaign, 2)
    lines = later.read_text("utf-8").splitlines(keepends=True)
    later.write_text("".join(x for x in lines if "{ session = 1," not in x), "utf-8")
    assert "followed" not in hashmark(campaign.folder, "check").err


@pytest.mark.parametrize("gone", [[3], [2, 3], [1], [1, 2], [2, 4], [1, 2, 3, 4]])
def test_each_missing_session_is_named(five, gone):
    campaign = five[0]
    for session in gone:
        session_file(campaign, session).unlink()
    told = "".join(x for x in failure(campaign.folder).splitlines() if "missing" in x)
    assert [n for n in range(1, 6) if f"sessions/000{n}.toml" in told] == gone


def test_line_ends_that_git_has_changed_raise_no_doubt(five):
    campaign = five[0]
    campaign.do("undo 1.2")
    for path in (campaign.folder / "sessions").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert hashmark(campaign.folder, "check").status == 0
    assert Campaign.open(campaign.folder).state == campaign.state


def test_the_first_new_file_vouches_for_every_format_1_session(tmp_path):
    folder = copied(tmp_path)
    campaign = Campaign.open(folder)
    last = campaign.log.entries(1)[-1].number
    play(campaign, "end", "start")
    without(folder / "sessions/0001.toml", 1, last)
    assert f"lacks entry 1.{last}, which sessions/2000002.toml followed" in failure(folder)
    (folder / "sessions/2000002.toml").unlink()
    assert "2000002.toml may be missing" in failure(folder)


@pytest.mark.parametrize(
    "name",
    [
        "rook (conflicted copy).toml",
        "rook (laptop's conflicted copy 2026-01-09).toml",
        "rook (conflicted copy 2026-01-09 193600).toml",
        "rook.sync-conflict-20260109-193600-ABCDEFG.toml",
        "rook_conflict-20260109-193600.toml",
        "rook 2.toml",
        "rook (1).toml",
        "rook-DESKTOP-4F2K9.toml",
        "rook - Copy.toml",
    ],
)
def test_a_sync_tools_copy_of_a_sheet_is_named_and_never_paid(table, name):
    folder = table().folder
    shutil.copy(folder / "characters/rook.toml", folder / "characters" / name)
    ran = hashmark(folder, "do", "start", "end")
    assert f"characters/{name} looks like a sync tool's copy of rook.toml" in ran.err
    assert [pc.id for pc in Campaign.open(folder).state.pcs] == ["rook", "zoe"]


def test_namesakes_and_relatives_are_not_taken_for_copies(table):
    npc = 'name = "Ogre"\nkind = "npc"'
    sheets = {"ann": 'name = "Ann"', "ann-2": 'name = "Ann"', "ann-marie": 'name = "Ann-Marie"'}
    campaign = table(**sheets, **{"ogre": npc, "ogre 2": npc})
    assert (len(campaign.files.sheets), campaign.sheets.copies) == (5, [])


def test_a_copy_of_the_campaign_file_is_named(table):
    campaign = table()
    shutil.copy(campaign.folder / "campaign.toml", campaign.folder / "campaign 2.toml")
    assert campaign.poll()
    assert "campaign 2.toml looks like" in hashmark(campaign.folder, "show").err


def test_a_folder_that_was_moved_has_gone_until_it_is_back(table, tmp_path):
    campaign = table()
    campaign.do("start")
    campaign.folder.rename(tmp_path / "moved")
    for attempt in (campaign.poll, lambda: campaign.do("note lost")):
        with pytest.raises(Refusal, match="folder has gone"):
            attempt()
    (tmp_path / "moved").rename(campaign.folder)
    assert campaign.do("note found").entry.number == 2


def failing(code):
    def call(*_, **__):
        raise OSError(code, os.strerror(code))

    return call


@pytest.mark.parametrize("code", [errno.EPERM, errno.ENOTSUP, errno.ENOSYS])
def test_a_drive_without_links_owners_or_modes(tmp_path, monkeypatch, code):
    for name in ("link", "fchown", "fchmod"):
        monkeypatch.setattr(os, name, failing(code))
    create(tmp_path / "stick")
    play(Campaign.open(tmp_path / "stick"), "start", "end", "start")
    assert Campaign.open(tmp_path / "stick").state.session == 2
    assert not list(tmp_path.rglob(".writing-*"))


@pytest.mark.parametrize("supported", [True, False])
def test_macos_is_asked_to_flush_the_drive(table, monkeypatch, supported):
    campaign, asked, synced = table(), [], []
    campaign.do("start")

    def full(descriptor, command):
        asked.append(command)
        if not supported:
            raise OSError(errno.ENOTSUP, "not on this volume")

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full)
    monkeypatch.setattr(os, "fsync", synced.append)
    campaign.do("note kept")
    # The file, and then its folder.
    assert (asked, len(synced)) == ([51, 51], 0 if supported else 2)

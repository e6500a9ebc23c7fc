"""A user's first opening of a long campaign, which has no cache to start from."""

import shutil

import pytest

from saves.private import Private
from tests.saves.running import play, session_file
from tests.terminal import ENTER


@pytest.fixture
def long(table):
    campaign = table()
    play(campaign, *["start", "end"] * 13, "start")
    shutil.rmtree(Private.cache(campaign.folder).folder)
    return campaign


def test_it_says_that_it_is_catching_up_and_only_the_first_time(app, long):
    first = app(long.folder, ready="catching up")
    first.send(f"rook stealth =9{ENTER}")
    first.wait_for("F1", "success")
    assert b"catching up" not in app(long.folder, ready="success").raw


def test_a_bad_file_found_behind_the_first_paint_ends_it_with_the_reason(app, long):
    path = session_file(long, 9)
    path.write_text(path.read_text("utf-8").replace('"ended"', '"over"'), encoding="utf-8")
    opened = app(long.folder, ready="catching up")
    assert opened.wait_for_exit() == 1
    opened.wait_for("sessions/0009.toml")

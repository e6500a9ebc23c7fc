"""A second process parses a long log, and whatever becomes of it, the result is the same."""

import shutil
import sys
from pathlib import Path

import pytest

from saves import Campaign, read_ahead, session_file
from saves.disk import BadFile, read_stamped
from tests.saves.running import play
from tests.saves.running import session_file as file_of

RELEASED = sorted((Path(__file__).parent / "released").glob("*/*/sessions/*.toml"))


@pytest.fixture(autouse=True)
def any_log_is_long(monkeypatch):
    monkeypatch.setattr(read_ahead, "HEAD_START", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)


@pytest.fixture
def parsed_here(monkeypatch):
    sessions, parse = [], session_file.parse
    monkeypatch.setattr(session_file, "parse", lambda *x: sessions.append(x[2]) or parse(*x))
    return sessions


@pytest.fixture
def played(table):
    campaign = table()
    for _ in range(4):
        play(campaign, "start", "award rook +3", "hp rook -1", "end")
    return campaign


def totals(folder):
    rook = Campaign.open(folder, cache=False).state.characters["rook"]
    return rook.account.earned, rook.lost["HP"]


# Each of four nights gives an award of 3 and the session's 1.
TOTALS = 16, 4


def test_every_kind_of_event_comes_across_unchanged(monkeypatch):
    monkeypatch.setattr(read_ahead, "OWN_SHARE", 10**6)
    files = [(path, int(path.stem) % 10**6, 1) for path in RELEASED]
    with read_ahead.reading(files) as ahead:
        for path, session, _ in files:
            data, stamp = read_stamped(path, 10**7)
            assert ahead.take(path, data, stamp, session) == session_file.parse(path, data, session)


def test_only_the_latest_session_is_parsed_here(played, parsed_here):
    assert totals(played.folder) == TOTALS
    assert parsed_here == [4]


@pytest.mark.parametrize("program", ["missing", "true", "echo"])
def test_the_log_is_read_without_it(played, parsed_here, monkeypatch, program):
    monkeypatch.setattr(sys, "executable", shutil.which(program) or str(played.folder / program))
    assert totals(played.folder) == TOTALS
    assert parsed_here == [4, 1, 2, 3]


def test_a_bad_file_is_named_as_ever(played):
    path = file_of(played, 2)
    path.write_text(path.read_text("utf-8").replace('"awarded"', '"awarded'), encoding="utf-8")
    with pytest.raises(BadFile, match=r"sessions/0002\.toml: is not valid TOML"):
        totals(played.folder)


def test_a_file_that_has_changed_since_is_not_taken_and_one_passed_over_is_skipped(played):
    files = [(file_of(played, n), n, 1) for n in (1, 2, 3)]
    with read_ahead.reading(files) as ahead:
        data, stamp = read_stamped(files[0][0], 10**7)
        assert ahead.take(files[0][0], data, (*stamp[:3], 0), 1) is None
        part = ahead.take(files[2][0], *read_stamped(files[2][0], 10**7), 3)
    assert part.entries == played.log.as_written(3)


def test_nothing_is_imported_from_the_current_folder(played, parsed_here, monkeypatch, tmp_path):
    (tmp_path / "rtoml.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    monkeypatch.chdir(tmp_path)
    assert totals(played.folder) == TOTALS
    assert parsed_here == [4]

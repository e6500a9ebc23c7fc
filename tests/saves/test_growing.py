"""A file that has grown is read from where it was left, and gives what reading it whole gives."""

import random
import re
from pathlib import Path

import pytest

from saves import Campaign, growing, session_file
from saves.disk import BadFile
from saves.session_folder import session_of
from tests.saves.running import play
from tests.saves.running import session_file as file_of

RELEASED = sorted((Path(__file__).parent / "released").glob("*/*/sessions/*.toml"))
NOTE = '\n[[event]]\nkind = "noted"\nentry = {}\nat = "2026-01-01T20:00:00Z"\ntext = "Rain"\n'
LOOSE = '\n[[event]]\nkind = "noted"\ntext = "Rain"\n'


def parsed(data, path=Path("0001.toml")):
    return session_file.parse(path, data, session_of(int(path.stem)))


@pytest.fixture
def sizes(monkeypatch):
    """How many bytes each parse is given from now on."""
    found, parse = [], session_file.parse
    monkeypatch.setattr(session_file, "parse", lambda *x: found.append(len(x[1])) or parse(*x))
    return found


def test_released_files_cut_before_any_event_join_up_or_are_left_to_be_read_whole():
    dice, joined = random.Random(1), 0
    for path in dice.sample(RELEASED, 12):
        whole = parsed(data := path.read_bytes(), path)
        cuts = [found.start() for found in re.finditer(rb"\n(# .*\n)?\[\[event\]\]", data)]
        for cut in dice.sample(cuts, min(4, len(cuts))):
            part = growing.grown(parsed(data[:cut], path), data, whole.entries[0].session)
            assert part in (None, whole)
            joined += part is not None
    assert joined > 5


@pytest.mark.parametrize(
    ("old", "added"),
    [
        (NOTE.format(2), NOTE.format(2)),
        (NOTE.format(2), NOTE.format(1)),
        (NOTE.format(2) + LOOSE, NOTE.format(3).replace("entry = 3\n", "") + NOTE.format(2)),
        (NOTE.format(1) + LOOSE, LOOSE),
        (NOTE.format(1), "\nsecret = true\n"),
        (NOTE.format(1), "\ncontested = 1\n" + NOTE.format(2)),
        (NOTE.format(1), LOOSE + "entry = 1\n"),
        (NOTE.format(1), NOTE.format(2)[:-3]),
        (
            NOTE.format(1),
            LOOSE + '[[follows]]\nsession = 1\nentry = 1\nat = "2026-01-01T20:00:00Z"',
        ),
    ],
)
def test_what_is_more_than_new_entries_is_left_to_be_read_whole(old, added):
    before = parsed(f"format = 2\n{old}".encode())
    assert growing.grown(before, before.data + NOTE.format(9).encode(), 1)
    assert growing.grown(before, before.data + added.encode(), 1) is None


def test_another_window_parses_only_the_new_entry(table, sizes):
    campaign = table()
    play(campaign, "start", "award rook +3")
    other, before = Campaign.open(campaign.folder), file_of(campaign).stat().st_size
    campaign.do("award rook +4")
    sizes.clear()
    other.refresh()
    assert other.state.characters["rook"].account.earned == 7
    assert sizes == [len("format = 2\n") + file_of(campaign).stat().st_size - before]


def test_the_next_start_parses_only_what_is_new_and_sees_an_edit(table, sizes, monkeypatch):
    def earned():
        sizes.clear()
        return Campaign.open(campaign.folder).state.characters["rook"].account.earned

    monkeypatch.setattr(growing, "WORTH_KEEPING", 1000)
    campaign = table()
    play(campaign, "start", "award rook +3")
    assert earned() == 3
    campaign.do("award rook +4")
    assert earned() == 7
    path = file_of(campaign)
    assert 0 < sum(sizes) < 1000 < path.stat().st_size
    path.write_bytes(path.read_bytes().replace(b"points = 3\nentry", b"points = 5\nentry"))
    assert earned() == 9
    path.write_bytes((whole := path.read_bytes()) + b"\n[[event]]\nkind = \n")
    with pytest.raises(BadFile, match=f"line {len(whole.splitlines()) + 3}"):
        earned()

"""The layout at 80x24, on the manual's own scenes."""

import pytest

from tests.manual import SCREENS, staged


@pytest.mark.parametrize("name", ["table", "grapple", "fight"])
def test_the_screen_looks_as_it_did(snap_compare, tmp_path, monkeypatch, name):
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm-256color")
    _, keys, size = SCREENS[name]
    assert snap_compare(staged(name, tmp_path / "campaign"), press=keys, terminal_size=size)

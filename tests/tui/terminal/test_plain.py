"""Plain terminals: few colours, ASCII, no mouse, no screen control, a small window."""

import re
import time

import pytest

from tests.terminal import (
    CTRL_Q,
    CTRL_U,
    ENTER,
    ESCAPE,
    F1,
    F2,
    F3,
    F4,
    F5,
    eventually,
)
from tests.tui.terminal.playing import lines, play, wait_for_entries


def tour(terminal):
    """Draw a good and a bad roll, a hold, a refusal, each pane, the help and replay; then quit."""
    play(terminal, "rook stealth =9", "success by 3")
    play(terminal, "zoe fast-talk =18", "critical")
    play(terminal, "grab thug rook dodge =10 =12 =4", "Grappled")
    play(terminal, "rook stelth", "Did you mean")
    for keys in (CTRL_U, F2, ENTER, F3, F4, F5, ESCAPE, F1, ESCAPE, f"replay 1.4{ENTER}"):
        terminal.send(keys)
        # A lone Escape is known for what it is only after a tenth of a second.
        terminal.settle(0.3 if keys == ESCAPE else 0.05)
    terminal.wait_for("REPLAY")
    terminal.send(CTRL_Q)
    assert terminal.wait_for_exit() == 0


def colours(raw):
    """The codes that chose a colour. 38 and 48 bring in those beyond the first 16."""
    sequences = re.findall(rb"\x1b\[([\d;]*)m", raw)
    codes = {int(code or 0) for sequence in sequences for code in sequence.split(b";")}
    return codes & {*range(30, 39), *range(40, 49), *range(90, 98), *range(100, 108)}


@pytest.mark.parametrize("value", ["1", ""])
def test_no_color_sends_no_colour(app, folder, value):
    terminal = app(folder, NO_COLOR=value)
    tour(terminal)
    assert colours(terminal.raw) == set()


def test_an_xterm_gets_only_its_sixteen_colours(app, folder):
    terminal = app(folder, TERM="xterm")
    tour(terminal)
    assert colours(terminal.raw)
    assert not colours(terminal.raw) & {38, 48}


@pytest.mark.parametrize(
    ("options", "variables"),
    [(["--ascii"], {}), ([], {"PYTHONIOENCODING": "latin-1"})],
    ids=["--ascii", "latin-1"],
)
def test_ascii_mode_sends_only_ascii(app, folder, options, variables):
    terminal = app(folder, *options, **variables)
    terminal.wait_for("Zoe Marsh", "+-")
    tour(terminal)
    assert terminal.raw.isascii()
    assert b"\\u" not in terminal.raw
    assert b"???" not in terminal.raw


def test_ascii_mode_covers_the_line_being_typed(app, folder):
    terminal = app(folder, "--ascii")
    terminal.send("note Zoë waits")
    terminal.wait_for("waits")
    terminal.send(ENTER)
    wait_for_entries(terminal, folder, 2)
    assert lines(folder) == ["note Zoë waits"]
    assert terminal.raw.isascii()


@pytest.mark.parametrize(("options", "asks"), [([], True), (["--no-mouse"], False)])
def test_the_mouse_can_be_left_to_the_terminal(app, folder, options, asks):
    terminal = app(folder, *options)
    play(terminal, "rook stealth =9", "success by 3")
    assert bool(re.search(rb"\x1b\[\?100[0236]h", terminal.raw)) == asks


def test_a_dumb_terminal_plays_line_by_line(app, folder):
    terminal = app(folder, TERM="dumb", ready="Ctrl+D")
    play(terminal, "rook stelth", "Did you mean")
    play(terminal, "rook stealth =9", "success by 3")
    terminal.send("\x04")
    assert terminal.wait_for_exit() == 0
    assert b"\x1b" not in terminal.raw
    assert lines(folder) == ["rook stealth =9"]


def test_shrinking_below_80x24_and_back(app, folder):
    terminal, untouched = app(folder), app(folder)
    terminal.resize(60, 16)
    terminal.wait_for("80x24")
    for number, size in enumerate([(60, 16), (30, 8), (4, 2), (1, 1), (160, 48)], 2):
        terminal.resize(*size)
        terminal.send(f"note {size}\r")
        wait_for_entries(terminal, folder, number)
        terminal.settle(0.1)
    terminal.resize(80, 24)
    for each in (terminal, untouched):
        each.send("rook stealth =9")
        each.wait_for("> rook stealth =9", "(160, 48)")
    eventually(
        lambda: terminal.text == untouched.text, lambda: f"{terminal.text}\n{untouched.text}"
    )
    play(terminal, "", "success by 3")


def test_an_idle_app_sends_nothing(app, folder):
    terminal = app(folder)
    play(terminal, "rook stealth =9", "success by 3")
    terminal.send("rook stealth")
    terminal.wait_for("74%")
    terminal.settle(0.7)
    before = terminal.raw
    # Long enough for a cursor to blink, and for the app's slower look at old sessions.
    time.sleep(1.5)
    assert terminal.raw == before

"""The app as a process of its own, in a real pseudo-terminal."""

import fcntl
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from rules.log.events import Rolled, Thrown
from saves.campaign import Campaign
from saves.folder import create
from tests.terminal import (
    BACKSPACE,
    CTRL_Q,
    CTRL_U,
    DOWN,
    ENTER,
    ESCAPE,
    F1,
    F2,
    F3,
    F4,
    F5,
    HASHMARK,
    LEFT,
    PATIENCE,
    Terminal,
    alive,
    environment,
    eventually,
    require,
)

FIRST_NIGHT = Path(__file__).parents[3] / "shared" / "first-night"
# The target and the outcome of each roll, from the comments in its commands.txt.
FIRST_NIGHT_ROLLS = {
    2: [(10, "failure")],
    3: [(12, "success")],
    4: [(12, "failure")],
    5: [(4, "failure")],
    6: [(10, "success")],
    7: [(10, "failure")],
    8: [(12, "failure"), (10, "failure")],
    9: [(11, "success"), (9, "failure")],
    10: [(9, "failure")],
    11: [(10, "success"), (8, "failure")],
    12: [(11, "success")],
    15: [(9, "critical failure")],
}
# Sets the window's title, then clears the scrollback by a one-character control sequence.
HOSTILE = "\x1b]0;owned\x07\x9b3J"


@pytest.fixture
def folder(table):
    campaign = table()
    campaign.do("start")
    return campaign.folder


@pytest.fixture
def app():
    """Open the app on a campaign and wait for it to be drawn. `under` is a wrapping command."""
    with ExitStack() as terminals:

        def opened(folder, *options, under=(), ready="F1", **variables):
            command = [*under, *HASHMARK, "-C", str(folder), *options]
            terminal = terminals.enter_context(Terminal(command, **variables))
            terminal.wait_for(ready)
            return terminal

        yield opened


def hashmark(folder, *arguments):
    command = [*HASHMARK, "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE).stdout


def entries(folder):
    night = Campaign.open(folder, cache=False).history.tonight
    return [entry for entry in night.entries if entry.number] if night else []


def lines(folder):
    """What was logged after `start`."""
    return [entry.line for entry in entries(folder)[1:]]


def wait_for_entries(terminal, folder, number):
    eventually(lambda: len(entries(folder)) >= number, lambda: terminal.text)


def play(terminal, line, shown):
    terminal.send(line + ENTER)
    terminal.wait_for(shown)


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


def assert_harmless(raw):
    assert b"\x1b]0;" not in raw
    assert b"owned\x07" not in raw
    assert "\x9b".encode() not in raw
    assert b"\x01" not in raw


# A whole night


@pytest.mark.skipif(not FIRST_NIGHT.is_dir(), reason="../shared/first-night is absent")
@pytest.mark.parametrize("burst", [False, True], ids=["line by line", "in one burst"])
def test_the_first_night(app, tmp_path, burst):
    folder = tmp_path / "night"
    create(folder, "house")
    shutil.copytree(FIRST_NIGHT / "characters", folder / "characters", dirs_exist_ok=True)
    script = (FIRST_NIGHT / "commands.txt").read_text("utf-8")
    commands = [line for line in script.splitlines() if line and not line.startswith("#")]
    terminal = app(folder)
    if burst:
        terminal.send(script.replace("\n", ENTER))
    for number, line in enumerate([] if burst else commands, 1):
        terminal.send(line + ENTER)
        # `end` opens the review, which the next command accepts.
        if line != "end":
            wait_for_entries(terminal, folder, number)
    terminal.wait_for("Stealth 13", '[b]FRAGILE[/] and "return to sender"')
    terminal.send(CTRL_Q)
    assert terminal.wait_for_exit() == 0

    logged = entries(folder)
    assert [entry.line for entry in logged] == commands
    rolls = {
        entry.number: [(x.target, x.outcome) for x in entry.events if isinstance(x, Rolled)]
        for entry in logged
    }
    assert {number: found for number, found in rolls.items() if found} == FIRST_NIGHT_ROLLS

    now = json.loads(hashmark(folder, "show", "--json"))
    _, ivo, mara = now["characters"]
    assert mara["pools"]["HP"] == {"current": 9, "max": 12}
    assert (mara["cp"], mara["hashes"]) == ({"free": 2, "tied": {}}, {"Wrestling": 1})
    assert mara["skills"]["Stealth"] == {"points": 4, "level": 13}
    assert (mara["build"]["spent"], mara["build"]["budget"]) == (302, 300)
    assert (ivo["cp"]["free"], ivo["hashes"]) == (1, {"Tactics": 1, "PER": 1})
    assert (ivo["skills"]["Thaumatology"]["level"], ivo["spells"]["Daze"]["level"]) == (10, 16)
    assert (ivo["build"]["spent"], ivo["build"]["budget"]) == (150, 150)
    assert now["holds"] == [{"holder": "bruiser", "victim": "mara", "control": 1}]

    then = json.loads(hashmark(folder, "show", "mara", "--json", "--at", "1.9"))
    (mara,) = then["characters"]
    assert [hold["control"] for hold in then["holds"]] == [7]
    assert (mara["pools"]["HP"]["current"], mara["hashes"]) == (12, {})
    assert mara["cp"] == {"free": 0, "tied": {"Stealth": 1}}


# Bursts and pastes


def type_ahead(terminal, text):
    terminal.send(text.replace("\n", ENTER))


both_ways = pytest.mark.parametrize("deliver", [type_ahead, Terminal.paste], ids=["burst", "paste"])


def test_a_burst_keeps_its_editing_keys_in_order(app, folder):
    terminal = app(folder)
    terminal.send(f"note abx{BACKSPACE}c\rnote df{LEFT}e\rrubbish{CTRL_U}note ghi\r")
    wait_for_entries(terminal, folder, 4)
    assert lines(folder) == ["note abc", "note def", "note ghi"]


@both_ways
def test_a_block_of_commands_runs_in_order(app, folder, deliver):
    block = [line for n in range(20) for line in (f"note line {n}", "rook stealth =10")]
    terminal = app(folder)
    deliver(terminal, "\n".join([*block, "note unfinished"]))
    terminal.wait_for("note unfinished")
    assert lines(folder) == block


@both_ways
def test_lines_after_a_refusal_are_held_until_it_is_mended(app, folder, deliver):
    terminal = app(folder)
    deliver(terminal, "note first\nrook stelth\nnote second\nnote third\n")
    terminal.wait_for("Did you mean", "rook stelth", "note second", "note third")
    assert lines(folder) == ["note first"]

    play(terminal, f"{CTRL_U}rook stealth =9", "success by 3")
    assert lines(folder) == ["note first", "rook stealth =9"]
    terminal.send(ENTER)
    wait_for_entries(terminal, folder, 5)
    assert lines(folder)[2:] == ["note second", "note third"]


# What people type


def test_a_byte_that_is_not_utf8_is_replaced(app, folder):
    terminal = app(folder)
    terminal.send("note café noir\r".encode("latin-1"))
    play(terminal, "rook stealth =9", "success by 3")
    assert lines(folder) == ["note caf\ufffd noir", "rook stealth =9"]


def test_names_are_never_markup_or_control_codes(app, table):
    campaign = table(
        bob="name = '[/]Bob [red]\\'",
        eve='name = "Eve \\u001b]0;owned\\u0007\\u009b3J"',
    )
    campaign.do("start [b]Night[/")
    terminal = app(campaign.folder)
    terminal.wait_for("[b]Night[/", "[/]Bob [red]\\", "Eve")
    play(terminal, "contest bob dx =9 vs eve dx =12", "wins by 3")
    for who, name in (("bob", "[/]Bob [red]\\"), ("eve", "0;owned")):
        terminal.send(f"{who} dx")
        terminal.wait_for(name, "50%")
        terminal.send(CTRL_U)
        terminal.wait_for_no("50%")
    for keys in (F2, DOWN, ENTER, F5, ENTER):
        terminal.send(keys)
        terminal.settle(0.05)
    terminal.send(CTRL_Q)
    assert terminal.wait_for_exit() == 0
    assert_harmless(terminal.raw)


def test_notes_are_never_markup_or_control_codes(app, folder):
    hashmark(folder, "do", f"note argument {HOSTILE}", "note by hand")
    log = folder / "sessions" / "0001.toml"
    edited = 'text = "edited \\u001b]0;owned\\u0007\\u009b3J"'
    log.write_text(log.read_text("utf-8").replace('text = "by hand"', edited), "utf-8")
    terminal = app(folder)
    terminal.send("note [/] [red]typed[/red] [@click=app.quit]\\\r")
    wait_for_entries(terminal, folder, 4)
    terminal.wait_for("argument", "edited", "[/] [red]typed[/red] [@click=app.quit]\\")
    play(terminal, "replay 1.3", "REPLAY")
    terminal.wait_for("edited")
    assert_harmless(terminal.raw)


def test_pasted_control_characters_reach_neither_the_terminal_nor_the_log(app, folder):
    terminal = app(folder)
    terminal.paste("note bell\x07 tab\t one\x01 csi\x9b3J end")
    terminal.wait_for("3J end")
    terminal.send(ENTER)
    terminal.paste(f"note title {HOSTILE} end")
    terminal.wait_for("owned")
    terminal.settle()
    assert_harmless(terminal.raw)
    assert b"bell\x07" not in terminal.raw
    assert lines(folder) == ["note bell\ufffd tab  one\ufffd csi\ufffd3J end"]


def test_a_pasted_escape_does_not_scramble_the_paste(app, folder):
    terminal = app(folder)
    terminal.paste("note one\nnote \x1b[31mred\x1b[0m two\nnote three\n")
    terminal.wait_for("three")
    terminal.settle()
    assert [line.split()[-1] for line in lines(folder)] == ["one", "two", "three"]


# Plain terminals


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


# Endings


@pytest.mark.parametrize("ending", ["quit", "SIGTERM"])
def test_the_terminal_is_restored(app, folder, ending):
    terminal = app(folder)
    play(terminal, "rook stealth =9", "success by 3")
    assert terminal.modes() != terminal.first_modes
    if ending == "quit":
        terminal.send("quit\r")
    else:
        terminal.process.terminate()
    assert terminal.wait_for_exit() == 0
    assert terminal.modes() == terminal.first_modes
    last = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.raw))
    # Of the alternate screen, the mouse and the rest, only wrapping and the cursor are left on.
    assert last[b"1049"] == b"l"
    assert {mode for mode, state in last.items() if state == b"h"} == {b"7", b"25"}


@pytest.mark.parametrize(
    ("under", "end"),
    [
        pytest.param((), Terminal.hang_up, id="hang-up"),
        pytest.param(
            ("sh", "-c", 'trap "" HUP; exec "$@"', "sh"), Terminal.hang_up, id="SIGHUP ignored"
        ),
        # Only the shell is signalled, and it waits for the app.
        pytest.param(
            ("sh", "-c", 'trap "" HUP; "$@"; exit', "sh"), Terminal.hang_up, id="no SIGHUP sent"
        ),
        pytest.param((), lambda terminal: terminal.process.kill(), id="SIGKILL"),
    ],
)
def test_a_sudden_end_loses_nothing(app, folder, under, end):
    terminal = app(folder, under=under)
    play(terminal, "rook stealth =9", "success by 3")
    play(terminal, "grab thug rook dodge", "Wrestling 11")
    play(terminal, "10", "Dodge 9")
    terminal.wait_for("success by 1")
    end(terminal)
    terminal.wait_for_exit()
    with pytest.raises(ProcessLookupError):
        os.killpg(terminal.process.pid, 0)
    with (folder / ".lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert lines(folder) == ["rook stealth =9"]

    again = app(folder)
    again.wait_for("success by 3")
    again.wait_until(re.compile(r"grab thug rook dodge.*\b10\b").search)
    play(again, "y", "Dodge 9")
    play(again, "12\r4", "Grappled")
    grab = entries(folder)[-1]
    assert [x.total for x in grab.events if isinstance(x, Rolled)] == [10, 12]
    assert [hold.control for hold in Campaign.open(folder).state.holds] == [7]


def test_the_apps_own_dice_survive_a_kill(app, folder):
    terminal = app(folder)
    # At least 12 on 12 HP: a major wound, so a knockdown roll always follows.
    play(terminal, "hit rook 3d+9 cr", "Enter rolls")
    play(terminal, "", "knockdown")
    shown = re.search(r"\((\d), (\d), (\d)\)", terminal.settle(0.05))
    terminal.process.kill()
    terminal.wait_for_exit()
    assert lines(folder) == []

    again = app(folder)
    # A whole command accepts the default of each question, and then runs.
    again.send("note carrying on\r")
    wait_for_entries(again, folder, 3)
    damage = next(x for x in entries(folder)[1].events if isinstance(x, Thrown))
    assert (damage.dice, damage.typed) == (tuple(map(int, shown.groups())), False)


# Company


def test_two_apps_and_do_follow_each_other(app, folder):
    one, other = app(folder), app(folder)
    other.send("note half typed")
    one.send("rook stealth =9\r")
    other.wait_for("success by 3", "note half typed")
    other.send(ENTER)
    one.wait_for("half typed")
    hashmark(folder, "do", "hp rook -5")
    one.wait_for("7/12")
    other.wait_for("7/12")
    assert lines(folder) == ["rook stealth =9", "note half typed", "hp rook -5"]

    sheet = folder / "characters" / "rook.toml"
    sheet.write_text(sheet.read_text("utf-8").replace("Rook Adair", "Rook Blythe"), "utf-8")
    one.wait_for("Rook Blythe")
    other.wait_for("Rook Blythe")


@pytest.mark.parametrize("name", ["characters/rook.toml", "sessions/0001.toml", "campaign.toml"])
def test_a_broken_file_keeps_the_last_good_state(app, folder, name):
    terminal = app(folder)
    play(terminal, "hp rook -5", "7/12")
    path = folder / name
    good = path.read_bytes()
    broken = good + b"= oops\n"
    path.write_bytes(broken)
    line = broken.count(b"\n")
    terminal.wait_until(re.compile(rf"(?s){re.escape(path.name)}.*\b{line}\b").search)
    terminal.wait_for("Rook Adair", "7/12")
    play(terminal, "hp rook -1\rnote behind it", "note behind it")
    assert path.read_bytes() == broken

    path.write_bytes(good)
    assert lines(folder) == ["hp rook -5"]
    play(terminal, f"{CTRL_U}hp rook -2", "5/12")
    terminal.wait_for_no(path.name)


@pytest.fixture
def tmux(tmp_path_factory):
    """The start of a command for a tmux server of the test's own."""
    require("tmux")
    command = ["tmux", "-S", str(tmp_path_factory.mktemp("tmux") / "socket"), "-f", os.devnull]
    yield command
    subprocess.run([*command, "kill-server"], env=environment(), capture_output=True)


def test_tmux_keeps_the_app_across_a_drop(app, folder, tmux):
    def ask(*arguments):
        return subprocess.check_output([*tmux, *arguments], env=environment(), text=True)

    def wait_for(text):
        eventually(lambda: text in ask("capture-pane", "-p"), lambda: ask("capture-pane", "-p"))

    # The status line takes a row.
    terminal = app(folder, under=[*tmux, "new-session"], rows=25)
    pid = int(ask("display-message", "-p", "#{pane_pid}"))
    terminal.send("rook stealth =9\rnote half")
    wait_for("success by 3")
    wait_for("note half")
    terminal.hang_up()
    terminal.wait_for_exit()

    with Terminal([*tmux, "attach-session"], rows=25) as again:
        again.wait_for("Zoë Marsh", "success by 3", "note half")
        again.send(f" typed\rreplay 1.2\r{CTRL_Q}")
        again.wait_for_exit()
    eventually(lambda: not alive(pid))
    assert lines(folder) == ["rook stealth =9", "note half typed"]

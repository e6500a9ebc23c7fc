"""How the app ends, and how it keeps up with other writers, in a real pseudo-terminal."""

import fcntl
import os
import re
import subprocess

import pytest

from rules.log.rolled import Rolled, Thrown
from saves.campaign import Campaign
from tests.terminal import (
    CTRL_Q,
    CTRL_U,
    ENTER,
    Terminal,
    alive,
    environment,
    eventually,
    require,
)
from tests.tui.terminal.playing import entries, hashmark, lines, play, wait_for_entries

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
    play(terminal, "grab rook thug nodef", "Enter rolls, or type the dice")
    play(terminal, "12", "before adds")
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
    again.wait_until(re.compile(r"grab rook thug nodef.*\b12\b").search)
    play(again, "y", "before adds")
    play(again, "!7", "holds Thug")
    grab = entries(folder)[-1]
    assert [x.total for x in grab.events if isinstance(x, Rolled)] == [12]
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

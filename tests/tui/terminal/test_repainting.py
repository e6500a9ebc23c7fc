"""A screen that something else has wiped, and the keyboard protocol that is left off."""

import os
import re
import signal

from tests.tui.terminal.playing import play


def test_ctrl_l_draws_everything_again(app, folder):
    terminal = app(folder)
    play(terminal, "rook stealth =9", "success by 3")
    shown = terminal.settle()
    terminal.screen.erase_in_display(2)
    terminal.send("\x0c")
    terminal.wait_until(lambda text: text == shown)


def test_the_screen_comes_back_after_a_stop(app, folder):
    terminal = app(folder)
    play(terminal, "rook stealth =9", "success by 3")
    shown = terminal.settle()
    terminal.process.send_signal(signal.SIGTSTP)
    os.waitpid(terminal.process.pid, os.WUNTRACED)
    terminal.settle()
    terminal.screen.erase_in_display(2)
    terminal.process.send_signal(signal.SIGCONT)
    terminal.wait_until(lambda text: text == shown)
    play(terminal, "rook stealth =8", "success by 4")


def test_the_kitty_keyboard_protocol_is_not_asked_for(app, folder):
    terminal = app(folder)
    terminal.wait_for("Rook")
    assert not re.search(rb"\x1b\[>\d+u", terminal.raw)

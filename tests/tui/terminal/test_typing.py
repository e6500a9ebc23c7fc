"""A whole night, bursts, pastes and odd text, in a real pseudo-terminal."""

import json
import shutil
from pathlib import Path

import pytest

from rules.log.rolled import Rolled
from saves.folder import create
from tests.terminal import (
    BACKSPACE,
    CTRL_Q,
    CTRL_U,
    DOWN,
    ENTER,
    F2,
    F5,
    HASHMARK,
    LEFT,
    Terminal,
)
from tests.tui.terminal.playing import entries, hashmark, lines, play, wait_for_entries

FIRST_NIGHT = Path(__file__).parents[4] / "shared" / "first-night"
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


def typed_early(folder, keys, *words):
    # The shell takes the first line, so the rest were typed before the app had the terminal.
    late = ["sh", "-c", 'read go; exec "$@"', "sh", *HASHMARK, "-C", str(folder), *words]
    terminal = Terminal(late)
    terminal.send(f"go\r{keys}")
    return terminal


def test_lines_typed_before_the_app_has_started_are_run(folder):
    with typed_early(folder, "rook stealth -2 dark =9\rnote second\rnote unfinished") as terminal:
        terminal.wait_for("F1", "> note unfinished")
        assert lines(folder) == ["rook stealth -2 dark =9", "note second"]


@pytest.mark.parametrize("keys", ["\r", "\r\r"])
def test_an_impatient_enter_answers_nothing_that_has_not_been_seen(folder, keys):
    hashmark(folder, "do", "ask rook per")
    with typed_early(folder, f"{keys}note unfinished", "seat", "rook") as terminal:
        terminal.wait_for("F1", "note unfinished")
        assert lines(folder) == ["ask rook per"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_any_line_ending_is_one_enter(app, folder, ending):
    terminal = app(folder)
    terminal.send("rook stelth\rnote held\r")
    terminal.wait_for("Did you mean", "note held")
    terminal.settle()
    # A second Enter would run the line that is held.
    terminal.send(f"{CTRL_U}note first{ending}note unfinished")
    terminal.wait_for("> note unfinished")
    assert lines(folder) == ["note first"]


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
    campaign.do("start [b]SessionLog[/")
    terminal = app(campaign.folder)
    terminal.wait_for("[b]SessionLog[/", "[/]Bob [red]\\", "Eve")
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

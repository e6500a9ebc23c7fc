"""What a crowded fight sends down the line, in full colour."""

from saves.campaign import Campaign
from tests.rules.playing import run
from tests.terminal import ENTER


def sent(terminal, keys, shown):
    before = len(terminal.raw)
    terminal.send(keys)
    terminal.wait_for(shown)
    terminal.settle()
    return len(terminal.raw) - before


def test_a_roll_and_a_key_send_little_and_an_idle_table_nothing(app, folder):
    rolls = [f"rook stealth -{n} dark =9" for n in range(1, 9)]
    run(Campaign.open(folder), "spawn 5 guard", "fight", "hold rook guard2 4", *rolls)
    terminal = app(folder, COLORTERM="truecolor")
    sent(terminal, "attack rook guard1 sword =8 =15 =", "> attack")
    key = sent(terminal, "4", "=15 =4")
    roll = sent(terminal, ENTER, "Guard 1 takes")
    assert (key < 1_500, roll < 6_000) == (True, True), (key, roll)
    before = len(terminal.raw)
    terminal.settle(1)
    assert len(terminal.raw) == before

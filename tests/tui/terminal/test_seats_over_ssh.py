"""A GM and three players, each through a real OpenSSH server, by the lines that `invite` prints."""

import subprocess
from contextlib import ExitStack

import pytest

from saves.seated import seated
from tests.rules.seating import SHEETS
from tests.terminal import CTRL_Q, DOWN, ENTER, PATIENCE, Terminal, environment, eventually
from tests.tui.terminal.playing import entries, hashmark
from tui.reports.data import character_json

CTRL_N, CTRL_T = "\x0e", "\x14"


@pytest.fixture
def campaign(table):
    campaign = table("gurps4e", **SHEETS, cy='name = "Cy Cole"\nattributes = { DX = 11 }')
    campaign.do("start")
    campaign.do("back ogre")
    return campaign


def invite(server, who):
    server.key(who)
    line = hashmark(server.folder, "invite", who, str(server.home / f"{who}.pub"))
    with (server.home / "authorized_keys").open("ab") as keys:
        keys.write(line)


def test_a_fight_with_one_link_cut_in_a_defence(server, campaign):
    folder, planted = campaign.folder, server.home / "planted"
    with ExitStack() as links:

        def sit(who):
            return links.enter_context(Terminal(server.ssh(who, f"touch {planted}")))

        for who in ("ann", "bo", "cy"):
            invite(server, who)
        gm = links.enter_context(Terminal(server.ssh("gm", server.remote())))
        ann, bo, cy = players = [sit(who) for who in ("ann", "bo", "cy")]
        gm.wait_until(lambda screen: screen.count("seated") == 3)

        gm.send("ask party per\r")
        for player, dice in ((ann, "9"), (bo, "12")):
            player.wait_for("The GM asks for a roll", "PER 10 (50%)")
            player.send(dice + ENTER)
        gm.wait_for("success by 1", "failure by 2", "Waiting on Cy Cole: PER")
        gm.send(CTRL_T)
        gm.wait_for_no("Waiting on")

        # By Speed it is Ann, Bo, Cy and then the Ogre. Ann's 15 misses by 1.
        gm.send("fight\r")
        ann.wait_for("Your turn", "Attack Ogre: Sword")
        ann.send("15" + ENTER)
        gm.wait_for("Ann attacks Ogre")
        for player, keys in ((bo, DOWN + ENTER), (cy, "attack ogre punch =13\r")):
            gm.send(CTRL_N)
            player.wait_for("Your turn")
            made = len(entries(folder))
            player.send(keys)
            eventually(lambda made=made: len(entries(folder)) > made, lambda p=player: p.text)

        gm.send(CTRL_N + "attack ogre ann =9\r")
        ann.wait_for("Ogre attacks Ann Ash", "Dodge 9 +3 retreat = 12 (74%)")
        gm.wait_for("Waiting on the seat of Ann Ash")
        ann.send("1")
        ann.process.kill()
        eventually(lambda: seated(folder) == {"bo", "cy"}, server.log)
        gm.wait_for("`answer` takes up: Ann Ash")
        cy.send("note The table goes on\r")
        gm.wait_for("The table goes on")

        players.append(ann := sit("ann"))
        ann.wait_for("Ogre attacks Ann Ash", "Dodge 9 +3 retreat = 12 (74%)")
        ann.send(DOWN * 3 + "12" + ENTER)
        for window in (gm, ann, bo, cy):
            window.wait_for("success by 0")
        for window in (gm, ann, bo, cy):
            window.send(CTRL_Q)
            assert window.wait_for_exit() == 0
    assert [(x.by, x.line) for x in entries(folder) if x.by != campaign.user][2:] == [
        ("seat:ann", 'attack ogre "Sword" =15'),
        ("seat:bo", "defend"),
        ("seat:cy", "attack ogre punch =13"),
        ("seat:cy", "note The table goes on"),
    ]
    assert [x.line for x in entries(folder)].count("attack ogre ann =9") == 1
    campaign.refresh()
    assert character_json(campaign.state, "ann")["pools"]["HP"]["current"] == 10
    assert not planted.exists()
    assert not [x for x in players for word in (b"/437", b"marmalade", b"Spy") if word in x.raw]


def test_a_seat_without_a_terminal_takes_lines_and_no_other_command(server, campaign):
    invite(server, "ann")
    campaign.do("ask ann per")
    done = subprocess.run(
        server.ssh("ann", server.remote("show", "ogre"), terminal="-T"),
        input=b"9\nhp ann +5\nstealth =10\n",
        capture_output=True,
        env=environment(),
        timeout=PATIENCE,
        check=True,
    )
    assert b"Asked of you: Ann Ash: PER 10 (50%)" in done.stdout
    assert b"Stealth 13, rolled 10, success by 3" in done.stdout
    assert b"`hp` is for the GM" in done.stderr
    assert b"437" not in done.stdout
    assert [x.line for x in entries(campaign.folder)[-2:]] == ["answer ann =9", "stealth =10"]


def test_the_environment_cannot_steer_a_seat(app, campaign, tmp_path):
    variables = {
        "TEXTUAL_LOG": str(tmp_path / "log"),
        "TEXTUAL_DRIVER": "no.such:Driver",
        "HASHMARK_CAMPAIGN": str(tmp_path),
        "SSH_ORIGINAL_COMMAND": "seat bo",
    }
    terminal = app(campaign.folder, "seat", "ann", ready="Ann's seat", **variables)
    terminal.send(CTRL_Q)
    assert terminal.wait_for_exit() == 0
    assert list(tmp_path.iterdir()) == []

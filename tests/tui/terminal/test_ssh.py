"""Playing and watching through a real OpenSSH server, with throwaway keys, on the loopback."""

import re
import subprocess
from pathlib import Path

import pytest

from saves.campaign import Campaign
from tests.terminal import (
    CTRL_Q,
    DOWN,
    ENTER,
    ESCAPE,
    F1,
    F2,
    F3,
    F4,
    F5,
    F6,
    F8,
    F9,
    PATIENCE,
    UP,
    Terminal,
    environment,
    eventually,
)

ROOK = (Path(__file__).parents[2] / "party" / "rook.toml").read_text("utf-8")
# Numbers that nothing else on the screen could be.
OGRE = """
name = "Ogre"
kind = "npc"
notes = "Fears marmalade."

[attributes]
HP = 437
FP = 359

[skills]
Intimidation = { level = 83 }
"""
# In turn: a secret roll that earns a hash, a secret note, and an NPC's roll and wound.
SECRET_LINES = [
    "rook falconry -1 zanzibar secret =15",
    "gmnote The prior is the smuggler",
    "ogre intimidation =10",
    "hp ogre -20",
]
# 73 is the margin of the ogre's roll, which would give its skill away.
SECRETS = ["Falconry", "zanzibar", "smuggler", "437", "417", "359", "83", "73"]


@pytest.fixture
def campaign(table):
    campaign = table(rook=ROOK, ogre=OGRE)
    campaign.do("start")
    return campaign


def lines(campaign):
    night = Campaign.open(campaign.folder, cache=False).history.latest
    return [entry.line for entry in night.entries if entry.number][1:]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def secrets_in(raw):
    """Looked for in everything that was ever sent, since a later screen could cover a leak."""
    text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", " ", raw.decode("utf-8"))
    return [word for word in [*SECRETS, "marmalade"] if re.search(rf"(?i)\b{word}\b", text)]


def test_a_cut_connection_loses_nothing(server, campaign):
    played = ["rook stealth =9", "hp rook -5", "note Zoë is late"]
    with Terminal(server.ssh("gm", server.remote())) as terminal:
        terminal.wait_for("Rook Adair", "F1")
        terminal.send("".join(line + ENTER for line in played) + "grab rook ogre nodef\r12\r")
        # Wrestling 13 against the 12 that was typed.
        terminal.wait_for("success by 3", "7/12", "Zoë is late", "success by 1", "Enter rolls")
        assert len(server.running()) == 1
        terminal.process.kill()
        eventually(lambda: not server.running(), server.log)
    assert lines(campaign) == played

    with Terminal(server.ssh("gm", server.remote())) as terminal:
        terminal.wait_for("success by 3", "7/12", "Zoë is late")
        terminal.wait_until(re.compile(r"grab rook ogre nodef.*\b12\b").search)
        terminal.send("y\r4\r")
        terminal.wait_for("holds Ogre")
        terminal.send(CTRL_Q)
        assert terminal.wait_for_exit() == 0
    assert lines(campaign) == [*played, "grab rook ogre nodef"]


def test_a_forced_watch_runs_and_writes_nothing(server, campaign):
    campaign.do("rook stealth =9")
    before, planted = files(campaign.folder), server.home / "planted"
    requested = f"touch {planted}; {server.remote('do', 'note requested')}"
    with Terminal(server.ssh("player", requested)) as terminal:
        terminal.wait_for("watching", "success by 3")
        typed = f"note typed\rundo\raward rook +5\rnew\r!touch {planted}\r"
        # The folder's name could hold the q that quits.
        terminal.send(typed.replace("q", ""))
        terminal.paste("note pasted\nhp rook -5\n")
        # The keys that lead elsewhere in the GM's app, and those of a shell and of Textual.
        terminal.send(f"{F1}{F6}{F8}{F9}\x0e\x10\x13\x1a\x1c{F2}\r\r\r")
        # On a sheet, letters find things, so it is left before the other panes are tried.
        terminal.wait_for("find:")
        terminal.send(ESCAPE)
        terminal.wait_for("q quit")
        terminal.send(f"{F3}\r\r\r{F4}\r\r\r{F5}\r\r\r")
        terminal.settle()
        assert len(server.running()) == 1
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert files(campaign.folder) == before
    assert not planted.exists()


def test_a_forced_watch_sends_no_secret(server, campaign):
    for line in [*SECRET_LINES, "note Before they came"]:
        campaign.do(line)
    with Terminal(server.ssh("player", "true"), 160, 48) as terminal:
        terminal.wait_for("Before they came", "Ogre")
        terminal.resize(80, 24)
        campaign.do("hp ogre +20")
        for line in [*SECRET_LINES, "grab ogre rook nodef =8 =4", "note While they watched"]:
            campaign.do(line)
        terminal.wait_for("While they watched", "holds Rook")
        for pane in (F2, F3, F4, F5):
            for keys in (pane, pane, ENTER, ESCAPE, DOWN, ENTER, ESCAPE, UP * 3, ENTER, ESCAPE):
                terminal.send(keys)
                # A lone Escape is known for what it is only after a tenth of a second.
                terminal.settle(0.2 if keys == ESCAPE else 0.05)
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert secrets_in(terminal.raw) == []

    # The same search finds them all in what the GM is sent.
    with Terminal(server.ssh("gm", server.remote()), 160, 48) as terminal:
        terminal.wait_for("While they watched", *SECRETS)
        assert set(secrets_in(terminal.raw)) >= set(SECRETS)


def test_a_forced_watch_without_a_terminal_prints_lines(server, campaign):
    for line in [*SECRET_LINES, "note In the open"]:
        campaign.do(line)
    before = files(campaign.folder)
    done = subprocess.run(
        server.ssh("player", server.remote("show", "ogre"), terminal="-T"),
        input=b"note typed\n",
        capture_output=True,
        env=environment(),
        timeout=PATIENCE,
        check=True,
    )
    assert b"In the open" in done.stdout
    assert secrets_in(done.stdout + done.stderr) == []
    assert files(campaign.folder) == before

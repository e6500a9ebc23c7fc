"""`do --seat`, `show --seat` and `invite`."""

import base64
import json
import os
import shlex

import pytest

from tests.rules.seating import SHEETS
from tests.saves.running import contents, hashmark

KEY = "ssh-ed25519 " + base64.b64encode(b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes(32)).decode()


@pytest.fixture
def folder(table):
    campaign = table("gurps4e", **SHEETS)
    campaign.do("back ogre")
    return campaign.folder


def test_do_and_show(folder):
    done = json.loads(hashmark(folder, "do", "--seat", "ann", "--json", "attack ogre =9").out)
    assert [(roll["id"], roll["target"]) for roll in done["rolls"]] == [("ann", 14)]
    assert hashmark(folder, "do", "--seat", "ann", "note a", "next")[::2] == (
        1,
        "Line 2: `next` is for the GM.\n",
    )
    hashmark(folder, "do", "ask party per")
    shown = json.loads(hashmark(folder, "show", "--seat", "ann", "--json").out)
    assert [(x["id"], "skills" in x, "pools" in x) for x in shown["characters"]] == [
        ("ann", True, True),
        ("bo", False, True),
        ("ogre", False, False),
    ]
    assert shown["asked"] == [{"who": "ann", "text": "Ann Ash: PER 10 (50%)"}]
    text = hashmark(folder, "show", "--seat", "ann").out
    assert "Broadsword" in text and "437" not in text


def test_a_seat_is_for_a_pc_and_names_no_one_hidden(folder):
    hidden, absent = (hashmark(folder, "show", "--seat", who) for who in ("spy", "xyz"))
    assert (hidden.status, hidden.err) == (1, absent.err.replace("xyz", "spy"))
    assert hashmark(folder, "do", "--seat", "ogre", "note a").status == 1


@pytest.mark.parametrize("arguments", [("seat", "ann"), ("show", "--seat", "ann")])
def test_an_error_names_no_file(folder, arguments, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    (folder / "characters" / "spy.toml").write_text("marmalade = ", "utf-8")
    for where in (folder, folder / "gone"):
        ran = hashmark(where, *arguments)
        assert ran.status == 1 and ran.err.startswith("The campaign's files need the GM's")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_invite(folder, tmp_path, encoding):
    odd = folder.rename(tmp_path / 'it\'s a "night" $HOME')
    (key := tmp_path / "ann.pub").write_text(f"{KEY} ann@home\r\n\r\n", encoding)
    before = contents(odd)
    options, _, rest = hashmark(odd, "invite", "Ann Ash", key).out.rpartition('" ')
    assert rest == f"{KEY} ann@home\n"
    command = shlex.split(options.removeprefix('restrict,pty,command="').replace('\\"', '"'))
    assert command[0].startswith("/") and command[-4:] == ["-C", str(odd), "seat", "ann"]
    assert contents(odd) == before


@pytest.mark.parametrize(
    ("who", "text", "why"),
    [
        ("ogre", KEY, "a seat is for a PC"),
        ("ann", "-----BEGIN OPENSSH PRIVATE KEY-----", "is a private key"),
        ("ann", "---- BEGIN SSH2 PUBLIC KEY ----", "ssh-keygen -i"),
        ("ann", f"{KEY}\n{KEY}", "one OpenSSH public key"),
        ("ann", f'command="sh" {KEY}', "one OpenSSH public key"),
        ("ann", "ssh-rsa " + KEY.split()[1], "one OpenSSH public key"),
        ("ann", "", "one OpenSSH public key"),
    ],
)
def test_invite_refuses(folder, tmp_path, who, text, why):
    (key := tmp_path / "key").write_text(text, "utf-8")
    ran = hashmark(folder, "invite", who, key)
    assert (ran.status, ran.out) == (1, "") and why in ran.err

"""A player's seat, and the line of `authorized_keys` that leads to it."""

import base64
import binascii
import os
import re
import select
import shlex
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from rules import limits
from rules.errors import Refusal
from rules.interpreter import who_is
from rules.names import printable
from saves.campaign import Campaign
from saves.disk import read_bytes
from saves.seat import Seat, discreetly
from saves.seated import sitting
from tui.cli.common import (
    Progress,
    campaign_folder,
    complain,
    folder_option,
    looks_options,
    open_campaign,
    say,
    say_json,
)
from tui.cli.lines import news
from tui.cli.screens import has_screen, looks
from tui.reports.plain import sheet_text
from tui.reports.seat import done_json, seat_json, table_lines, waiting_lines
from tui.settings import POLL_SECONDS

# What a seat keeps of its environment: how to draw, and where the account's cache is.
_KEPT = re.compile(r"TERM|COLORTERM|NO_COLOR|HOME|XDG_(CACHE|STATE)_HOME")
_KEY = re.compile(r"((?:ssh|ecdsa|sk)-[\w@.-]+) +([A-Za-z0-9+/]+=*)(?: +(.*))?", re.ASCII)
_MOST_KEY_BYTES = 16_384
_LAST_ENTRIES = 5
STOPPED = "Hashmark stopped on an error. Please tell the GM."


@contextmanager
def seat_for(name: str) -> Iterator[tuple[Campaign, Seat]]:
    """A traceback would show paths, and could show secrets."""
    try:
        with discreetly():
            campaign = open_campaign()
        # The first seat of a long campaign folds it all again, without its secrets.
        with Progress() as campaign.log.progress:
            taken = Seat(campaign, name)
        campaign.log.progress = None
        yield campaign, taken
    except (Refusal, OSError):
        raise
    except Exception:
        raise Refusal(STOPPED) from None


def do_as(name: str, as_json: bool, lines: Iterable[tuple[str, str]]) -> None:
    """Each line comes with where it is, for a refusal."""
    with seat_for(name) as (_, seat):
        for where, line in lines:
            try:
                done = seat.do(line)
            except Refusal as refusal:
                raise Refusal(f"{where}{refusal}") from None
            assert done, "defaults leave no question"
            if as_json:
                say_json(done_json(done, seat.table))
            else:
                say(f"{done.ref} {done.text}")


def show_to(name: str, who: str, as_json: bool) -> None:
    with seat_for(name) as (_, seat):
        only = who_is(who, seat.table) if who else ""
        if as_json:
            say_json(seat_json(seat, only))
            return
        say("\n".join([*table_lines(seat, only), *waiting_lines(seat)]))
        if only in ("", seat.who):
            say("\n".join(["", *sheet_text(seat.table, seat.who)]))


def _typed() -> Iterator[str | None]:
    """Each line as it is entered, and None whenever none has come for a moment."""
    held = b""
    while True:
        if not select.select([0], [], [], POLL_SECONDS)[0]:
            yield None
            continue
        if not (chunk := os.read(0, 4096)):
            return
        *whole, held = (held + chunk).split(b"\n")
        # What is past the limit is refused whatever follows, so the rest need not be kept.
        held = held[: 4 * limits.SEAT_LINE + 4]
        yield from (line.decode("utf-8", "replace").strip() for line in whole)


def _take(seat: Seat, line: str) -> None:
    asked = next(iter(seat.asked()), None)
    if line.lower() == "sheet":
        say("\n".join([*sheet_text(seat.table, seat.who), "", *table_lines(seat)]))
    elif asked and (answer := seat.reply(line, asked, asked.ways[0])):
        seat.answer(asked, answer)
    elif line:
        seat.do(line, "asking")


def _converse(campaign: Campaign, seat: Seat) -> None:
    """For a terminal that cannot show the panes."""
    told: dict[object, tuple[object, str]] = {}
    say("\n".join(table_lines(seat)))
    if session := seat.view.latest:
        for line in list(news(session, told))[-_LAST_ENTRIES:]:
            say(line)
    say("Type a skill to roll it, or `sheet`. Enter answers what is asked. Ctrl+D leaves.")
    waiting, typed, changed = list[str](), _typed(), True
    while True:
        if changed:
            for line in news(session, told) if (session := seat.view.latest) else ():
                say(line)
            if waiting != (waiting := list(waiting_lines(seat))) and waiting:
                say("\n".join(waiting))
        entered = next(typed, "quit")
        if entered and entered.lower() in ("quit", "exit"):
            return
        try:
            if entered is not None:
                _take(seat, entered)
            with discreetly():
                changed = campaign.poll() or entered is not None
                if changed:
                    seat.look()
        except Refusal as refusal:
            changed = False
            if entered is not None:
                complain(str(refusal))


@click.command()
@click.argument("who", nargs=-1, required=True)
@folder_option
@looks_options
def seat(who: tuple[str, ...]) -> None:
    """A player's app, for one PC: their sheet, the table as players see it, and their rolls."""
    # Textual has variables that load a driver or write files, and an SSH client may send some.
    for name in [name for name in os.environ if not _KEPT.fullmatch(name)]:
        del os.environ[name]
    with seat_for(" ".join(who)) as (campaign, taken), sitting(campaign.folder, taken.who):
        if not has_screen():
            _converse(campaign, taken)
            return
        from tui.app.launch import launch_seat

        launch_seat(looks(), campaign, taken)


def _public_key(path: Path) -> str:
    """Checked, so that nothing in the file can add an option or a line of its own."""
    data = sys.stdin.buffer.read(_MOST_KEY_BYTES) if str(path) == "-" else None
    data = read_bytes(path, _MOST_KEY_BYTES) if data is None else data
    text = data.decode(
        "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
    )
    if "PRIVATE KEY" in text or text.startswith("PuTTY-User-Key-File"):
        raise Refusal(f"{path} is a private key, which its owner must keep. Ask for the .pub file.")
    if "BEGIN SSH2 PUBLIC KEY" in text:
        raise Refusal(f"{path} is in PuTTY's format. `ssh-keygen -i -f FILE` converts it.")
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    if len(lines) == 1 and (found := _KEY.fullmatch(lines[0].replace("\t", " "))):
        kind, body, comment = found.groups("")
        try:
            whole = base64.b64decode(body, validate=True)[4:].startswith(kind.encode())
        except binascii.Error:
            whole = False
        if whole:
            return f"{kind} {body} {printable(comment)}".strip()
    raise Refusal(f"{path} must hold one OpenSSH public key, as in `ssh-ed25519 AAAA… name`.")


def _program() -> list[str]:
    script = Path(sysconfig.get_path("scripts")) / "hashmark"
    return [str(script)] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "tui"]


@click.command()
@click.argument("who")
@click.argument("keyfile", type=click.Path(path_type=Path, readable=False, allow_dash=True))
@folder_option
def invite(who: str, keyfile: Path) -> None:
    """Print the line of authorized_keys that seats KEYFILE's owner as WHO. It changes no file."""
    state = open_campaign().state
    if not state.characters[who := who_is(who, state)].pc:
        raise Refusal(f"{state.name(who)} is an NPC, and a seat is for a PC.")
    seated = ["--", who] if who.startswith("-") else [who]
    command = shlex.join([*_program(), "-C", str(campaign_folder().resolve()), "seat", *seated])
    if not command.isprintable() or "\\" in command:
        raise Refusal("A forced command cannot hold the backslash or line end in that path.")
    quoted = command.replace('"', '\\"')
    say(f'restrict,pty,command="{quoted}" {_public_key(keyfile)}')

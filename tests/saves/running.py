"""Run the `hashmark` command, in this process or in its own, and look at what it leaves."""

import io
import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from tui.cli.group import hashmark as command

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "tui"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@contextmanager
def _as_descriptor_0(file):
    """`watch` reads it directly, and under `pytest -s` it is the terminal."""
    kept = os.dup(0)
    os.dup2(file.fileno(), 0)
    try:
        yield
    finally:
        os.dup2(kept, 0)
        os.close(kept)


def hashmark(folder, *arguments):
    """With nothing on standard input. An exception that is not a refusal comes through."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        open(os.devnull, encoding="utf-8") as nothing,
        patch("sys.stdin", nothing),
        # On a busy machine, the progress line would come and go from what a test compares.
        patch("tui.cli.common.NOTICEABLE", float("inf")),
        _as_descriptor_0(nothing),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            command.main(["-C", str(folder), *map(str, arguments)], "hashmark")
        except SystemExit as leaving:
            status = leaving.code
    return Ran(status, out.getvalue(), err.getvalue())


def process(folder, *arguments, stdin=b"", **options):
    line = [*PROGRAM, "-C", folder, *arguments]
    done = subprocess.run(line, input=stdin, capture_output=True, cwd=ROOT, timeout=120, **options)
    return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())


def contents(folder):
    """Every file but the lock, with its bytes and its mode."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {str(x.relative_to(folder)): (x.read_bytes(), x.stat().st_mode) for x in files}


def play(campaign, *lines):
    return [campaign.do(line) for line in lines]


def logged(campaign):
    """Each numbered entry as its ref and its line."""
    entries = (x for session in campaign.log.sessions() for x in campaign.log.entries(session))
    return [f"{entry.ref} {entry.line}" for entry in entries if entry.number]


def session_file(campaign, session=1):
    return campaign.folder / "sessions" / f"{session:04}.toml"

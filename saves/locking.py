"""The campaign's lock. Only writers take it, and it ends with the process that holds it."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rules.errors import Refusal
from saves.disk import BadFile, Overtaken, blaming, sweep, write_file

LOCK_FILE = ".lock"
PATIENCE = 10.0


class Busy(Refusal):
    """Another writer has the lock."""


def require_folder(folder: Path) -> None:
    if not os.path.isdir(folder):
        advice = "If it was moved or its drive was unplugged, put it back or open it where it is."
        raise Refusal(f"The campaign's folder has gone from {folder}. {advice}")


def may_write(folder: Path) -> bool:
    """The folder's permissions decide."""
    sessions = folder / "sessions"
    return os.access(sessions if os.path.exists(sessions) else folder, os.W_OK | os.X_OK)


@contextmanager
def locked(folder: Path, patience: float | None = None) -> Iterator[None]:
    require_folder(folder)
    if not may_write(folder):
        raise Refusal(f"You may only read this campaign: {folder} is read-only for you.")
    path = folder.resolve() / LOCK_FILE
    _provide(path)
    with blaming(path, "locked"):
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_NOFOLLOW)
        except PermissionError:
            problem = "you have no permission to write it. Delete it while no one is playing."
            raise BadFile(path, problem) from None
    try:
        with blaming(path, "locked"):
            _take(descriptor, PATIENCE if patience is None else patience)
        for subfolder in ("sessions", "characters"):
            sweep(folder / subfolder)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int, patience: float) -> None:
    """`flock` itself has no time limit."""
    until = time.monotonic() + patience
    while True:
        with suppress(BlockingIOError):
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if time.monotonic() >= until:
            problem = f"Another writer has held the campaign for {PATIENCE:.0f} seconds."
            raise Busy(f"{problem} Nothing was written; try again.")
        time.sleep(0.005)


def _provide(path: Path) -> None:
    """Make the lock file with the folder's mode and group, in one step.

    Made under the umask and widened afterwards, it would lock out another user who came in
    between, or after a kill in between.
    """
    if not os.path.lexists(path):
        with suppress(Overtaken):
            write_file(path, b"")

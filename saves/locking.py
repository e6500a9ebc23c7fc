"""The campaign's lock. Only writers take it, and it ends with the process that holds it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rules.errors import Refusal
from saves.disk import blaming

LOCK_FILE = ".lock"
PATIENCE = 10.0


def may_write(folder: Path) -> bool:
    """The folder's permissions decide."""
    sessions = folder / "sessions"
    return os.access(sessions if sessions.exists() else folder, os.W_OK | os.X_OK)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    import filelock  # readers never need it

    if not may_write(folder):
        raise Refusal(f"You may only read this campaign: {folder} is read-only for you.")
    path = folder / LOCK_FILE
    with blaming(path, "locked"):
        # Whoever may write in the folder must be able to open the lock, whatever the umask.
        lock = filelock.FileLock(path, mode=stat.S_IMODE(folder.stat().st_mode) & 0o666)
        try:
            lock.acquire(timeout=PATIENCE, poll_interval=0.005)
        except filelock.Timeout:
            problem = f"Another writer has held the campaign for {PATIENCE:.0f} seconds."
            raise Refusal(f"{problem} Nothing was written; try again.") from None
    try:
        for subfolder in ("sessions", "characters"):
            _sweep(folder / subfolder)
        yield
    finally:
        lock.release()


def _sweep(folder: Path) -> None:
    """Remove what a writer that was killed left half written."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith(".writing-"):
                (folder / name).unlink()

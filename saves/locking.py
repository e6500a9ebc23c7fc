"""The campaign's lock. Only writers take it, and it ends with the process that holds it."""

import os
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
    import filelock  # readers never need it

    require_folder(folder)
    if not may_write(folder):
        raise Refusal(f"You may only read this campaign: {folder} is read-only for you.")
    path = folder.resolve() / LOCK_FILE
    _provide(path)
    with blaming(path, "locked"):
        # A soft lock, which filelock falls back on, would outlive a writer that was killed.
        lock = filelock.FileLock(path, fallback_to_soft=False)
        try:
            lock.acquire(timeout=PATIENCE if patience is None else patience, poll_interval=0.005)
        except filelock.Timeout:
            problem = f"Another writer has held the campaign for {PATIENCE:.0f} seconds."
            raise Busy(f"{problem} Nothing was written; try again.") from None
        except PermissionError:
            problem = "you have no permission to write it. Delete it while no one is playing."
            raise BadFile(path, problem) from None
    try:
        for subfolder in ("sessions", "characters"):
            sweep(folder / subfolder)
        yield
    finally:
        lock.release()


def _provide(path: Path) -> None:
    """Make the lock file with the folder's mode and group, in one step.

    filelock would make it under the umask, in its maker's group, and widen the mode afterwards.
    Another user who came in between, or after a kill in between, would be locked out.
    """
    if not os.path.lexists(path):
        with suppress(Overtaken):
            write_file(path, b"")

"""Who is seated. A seat holds a lock on a file for as long as its process lives."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from saves.disk import BadFile, Overtaken, make_folder, write_file

FOLDER = ".seats"
# A player may reconnect before the server has noticed that their old link is dead.
_WINDOWS = 8


def _locks(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _provide(path: Path, data: bytes = b"") -> None:
    if not os.path.lexists(path):
        with suppress(Overtaken):
            write_file(path, data)


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def sitting(campaign: Path, who: str) -> Iterator[None]:
    """A seat that cannot mark its place still works. Its questions then stay with the GM."""
    with ExitStack() as held:
        with suppress(BadFile, OSError):
            make_folder(campaign / FOLDER)
            _provide(campaign / FOLDER / ".gitignore", b"*\n")
            for window in range(_WINDOWS):
                _provide(path := campaign / FOLDER / f"{who}.{window}")
                if _locks(held.enter_context(_opened(path)), fcntl.LOCK_EX):
                    break
        yield


def seated(campaign: Path) -> frozenset[str]:
    """Those who look take shared locks, so that they never mistake one another for a seat."""
    found = set()
    with suppress(OSError):
        for name in os.listdir(campaign / FOLDER):
            if who := name.rpartition(".")[0]:
                with suppress(OSError), _opened(campaign / FOLDER / name) as descriptor:
                    if not _locks(descriptor, fcntl.LOCK_SH):
                        found.add(who)
    return frozenset(found)

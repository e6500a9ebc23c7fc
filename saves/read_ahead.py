"""A second process that parses session files while this one folds them.

It only saves time. A file that it has not parsed, for whatever reason, is parsed by the caller,
who therefore also raises every error. It is started afresh and not forked, since the app has
threads and may hold the campaign's lock.
"""

import gc
import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from rules.events import AnyEvent
from rules.log.entries import Entry
from saves import session_file
from saves.disk import MEGABYTE, BadFile, Stamp, read_stamped
from saves.session_file import Head, Part

# A file, with its session and its size.
Wanted = tuple[Path, int, int]
_Parsed = tuple[Stamp, Head, list[tuple[int, tuple[AnyEvent, ...]]]]
# The caller parses about this many bytes in the time that the other process takes to start.
HEAD_START = 3 * MEGABYTE
# After that it parses one file in so many, which with the folding keeps both equally busy.
OWN_SHARE = 5


class ReadAhead:
    def __init__(self, coming: Sequence[Path], pipe: IO[bytes]) -> None:
        self._coming, self._pipe = deque(map(str, coming)), pipe

    def _next(self) -> bytes:
        return self._pipe.read(int.from_bytes(self._pipe.read(4)))

    def take(self, path: Path, data: bytes, stamp: Stamp, session: int) -> Part | None:
        """The file parsed, if it is still to come and has not changed since."""
        if str(path) not in self._coming:
            return None
        # The caller may have had some of the earlier ones in memory.
        while self._coming.popleft() != str(path):
            self._next()
        with suppress(msgspec.DecodeError):
            seen, head, entries = msgspec.msgpack.decode(self._next(), type=_Parsed)
            if seen == stamp:
                return Part(path, data, head, [Entry(session, *entry) for entry in entries])
        return None


def _share(files: Sequence[Wanted]) -> list[tuple[Path, int]]:
    share, before = [], 0
    for place, (path, session, size) in enumerate(files, 1):
        if before >= HEAD_START and place % OWN_SHARE:
            share.append((path, session))
        before += size
    return share


@contextmanager
def reading(files: Sequence[Wanted]) -> Iterator[ReadAhead | None]:
    """The files are to be taken in this order."""
    if sum(size for _, _, size in files) < 2 * HEAD_START or os.cpu_count() == 1:
        yield None
        return
    import subprocess  # a log that is in the cache never needs it
    import tempfile

    share = _share(files)
    try:
        with tempfile.TemporaryFile() as orders:
            orders.write(msgspec.msgpack.encode([(bytes(path), n) for path, n in share]))
            orders.seek(0)
            # -P keeps out the current folder, which others may be able to write to.
            reader = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=orders,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                pipesize=MEGABYTE,
            )
    except OSError:
        yield None
        return
    with reader:
        assert reader.stdout
        try:
            yield ReadAhead([path for path, _ in share], reader.stdout)
        finally:
            reader.kill()


def _parsed(path: Path, session: int) -> bytes:
    try:
        data, stamp = read_stamped(path, session_file.MOST_BYTES)
        part = session_file.parse(path, data, session)
        entries = [(entry.number, entry.events) for entry in part.entries]
        return msgspec.msgpack.encode((stamp, part.head, entries))
    except (BadFile, OverflowError):
        return b""


if __name__ == "__main__":
    gc.freeze()
    for name, number in msgspec.msgpack.decode(sys.stdin.buffer.read()):
        parsed = _parsed(Path(os.fsdecode(name)), number)
        sys.stdout.buffer.write(len(parsed).to_bytes(4) + parsed)
        sys.stdout.buffer.flush()

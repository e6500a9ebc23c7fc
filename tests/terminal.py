"""A program in a real pseudo-terminal, with pyte standing in for the screen."""

import fcntl
import os
import re
import select
import shutil
import signal
import struct
import subprocess
import sys
import termios
import threading
import time
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyte
import pytest

HASHMARK = [sys.executable, "-m", "tui"]
# Seconds. Only a failing test waits this long.
PATIENCE = 30

ENTER, ESCAPE, BACKSPACE, CTRL_Q, CTRL_U = "\r", "\x1b", "\x7f", "\x11", "\x15"
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
F1, F2, F3, F4 = (f"\x1bO{letter}" for letter in "PQRS")
F5, F6, F7, F8, F9 = (f"\x1b[{number}~" for number in (15, 17, 18, 19, 20))

# pyte would print the tail of a keyboard-protocol request or a mode query as text.
_QUERIES = re.compile(rb"\x1b\[[<=>][0-9;]*[a-zA-Z]|\x1b\[\?[0-9]+\$p")
_UNFINISHED = re.compile(rb"\x1b(\[[0-9;<=>?$]*)?\Z")
# Reading the screen is slow, so it waits for a lull rather than delay the times of arrival.
_LULL = 0.01


def environment(**changes):
    """A plain UTF-8 terminal's variables, whichever terminal the tests are run from."""
    names = ("PATH", "HOME", "PYTHONPATH")
    kept = {k: v for k, v in os.environ.items() if k in names or k.startswith("XDG_")}
    return kept | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | changes


def eventually(condition, explain=lambda: ""):
    """Wait until `condition()` gives something true, and give that."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited in vain. {explain()}"
        time.sleep(_LULL)
    return found


class Terminal:
    """Leaving its `with` block ends the program. Times are those of `time.perf_counter`."""

    def __init__(self, command, columns=80, rows=24, **variables):
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self._received, self._unread, self._tail = bytearray(), deque(), b""
        self._connected = True
        self._master, slave = os.openpty()
        self.resize(columns, rows)
        self.first_modes = self.modes()
        # When the program was started, or keys were last sent; and when output last came.
        self.sent_at = self.heard_at = self._drawn_at = time.perf_counter()
        self.process = subprocess.Popen(
            command, env=environment(**variables), preexec_fn=partial(os.login_tty, slave)
        )
        os.close(slave)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def _listen(self):
        # Reading fails once the program's side is closed.
        with suppress(OSError):
            while self._connected:
                if select.select([self._master], [], [], 0.05)[0]:
                    if not (data := os.read(self._master, 65536)):
                        return
                    self.heard_at = time.perf_counter()
                    self._received += data
                    self._unread.append((self.heard_at, data))

    def _draw_next(self):
        self._drawn_at, data = self._unread.popleft()
        data = self._tail + data
        cut = found.start() if (found := _UNFINISHED.search(data)) else len(data)
        self._tail = data[cut:]
        self._stream.feed(_QUERIES.sub(b"", data[:cut]))

    def _shown(self):
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        cells = self.screen.buffer
        return "\n".join("".join(cells[y][x].data for x in columns).rstrip() for y in rows)

    @property
    def raw(self):
        """Every byte that the program has sent."""
        return bytes(self._received)

    @property
    def text(self):
        while self._unread:
            self._draw_next()
        return self._shown()

    def modes(self):
        """The line discipline's settings: echo, line editing and the rest."""
        return termios.tcgetattr(self._master)

    def send(self, keys):
        """Text or bytes, in one write, as keys arrive after a network stall."""
        data = keys.encode() if isinstance(keys, str) else keys
        self.sent_at = time.perf_counter()
        while data:
            data = data[os.write(self._master, data) :]

    def paste(self, text):
        self.send(f"\x1b[200~{text}\x1b[201~")

    def wait_until(self, condition):
        """Wait until `condition(text)` holds, and give the time of the bytes that made it so."""

        def holds():
            met = condition(self._shown())
            while not met and self._unread and time.perf_counter() - self.heard_at > _LULL:
                self._draw_next()
                met = condition(self._shown())
            return met

        eventually(holds, lambda: f"The screen was:\n{self.text}")
        return self._drawn_at

    def wait_for(self, *texts):
        return self.wait_until(lambda shown: all(text in shown for text in texts))

    def wait_for_no(self, text):
        return self.wait_until(lambda shown: text not in shown)

    def settle(self, quiet=0.2):
        """Wait until nothing has been sent either way for `quiet` seconds, and give the screen."""
        eventually(lambda: time.perf_counter() - max(self.heard_at, self.sent_at) > quiet)
        return self.text

    def wait_for_exit(self):
        """The exit status, once the last output is in."""
        status = self.process.wait(PATIENCE)
        self._listener.join(PATIENCE)
        return status

    def resize(self, columns, rows):
        while self._unread:
            self._draw_next()
        self.screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def hang_up(self):
        """Take the terminal away, as a dropped connection does."""
        if self._connected:
            self._connected = False
            self._listener.join()
            os.close(self._master)


def alive(pid):
    """A process that has ended but that nobody has yet waited for does not count."""
    try:
        status = Path(f"/proc/{pid}/stat").read_text(encoding="utf-8")
    except (FileNotFoundError, ProcessLookupError):
        return False
    return status.rpartition(")")[2].split()[0] != "Z"


def require(program):
    """Skip a test that needs a missing program, except in CI, where every test must run."""
    if not shutil.which(program):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{program} is not installed")

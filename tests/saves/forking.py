"""Forked children, which start at once and can become another user with no account."""

import os
import shutil
import signal
import tempfile
import traceback
from pathlib import Path

import pytest
import tomli_w  # noqa: F401 - another user may be unable to read the interpreter's files

ANN, BOB, GUEST, GROUP = 61001, 61002, 61003, 61000
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other Unix users")


class Child:
    """Runs `work(tell)`, where `tell` sends the parent a line."""

    def __init__(self, work, user=None, groups=(GROUP,)):
        reading, writing = os.pipe()
        self.pid = os.fork()
        if self.pid:
            os.close(writing)
            self.output = open(reading, encoding="utf-8")  # noqa: SIM115
            return
        status = 1
        try:
            if user:
                _become(user, groups)
            work(lambda text: os.write(writing, f"{text}\n".encode()))
            status = 0
        except BaseException:
            os.write(writing, traceback.format_exc().encode())
        finally:
            os._exit(status)

    def _ended(self):
        with self.output:
            told = self.output.read().splitlines()
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]), told

    def result(self):
        status, told = self._ended()
        assert status == 0, "\n".join(told)
        return told

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)
        status, told = self._ended()
        assert status in (0, -signal.SIGKILL), "\n".join(told)
        return told


def _become(user, groups):
    """Each has a primary group of their own, as on most servers."""
    home = Path(os.environ["HOMES"]) / str(user)
    home.mkdir(mode=0o700, exist_ok=True)
    os.chown(home, user, user)
    os.environ.update(XDG_CACHE_HOME=f"{home}/cache", XDG_STATE_HOME=f"{home}/state")
    os.setgroups(groups)
    os.setgid(user)
    os.setuid(user)
    os.umask(0o022)


@pytest.fixture
def server(monkeypatch):
    """A folder that every user can reach, which pytest's own are not."""
    top = Path(tempfile.mkdtemp(prefix="hashmark-", dir="/tmp"))
    top.chmod(0o755)
    monkeypatch.setenv("HOMES", str(top))
    yield top
    shutil.rmtree(top)

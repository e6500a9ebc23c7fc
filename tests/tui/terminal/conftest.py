import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.terminal import (
    HASHMARK,
    Terminal,
    eventually,
    require,
)
from tests.tui.terminal.sshd import SSHD, Server


@pytest.fixture
def folder(table):
    campaign = table()
    campaign.do("start")
    return campaign.folder


@pytest.fixture
def app():
    """Open the app on a campaign and wait for it to be drawn. `under` is a wrapping command."""
    with ExitStack() as terminals:

        def opened(folder, *options, under=(), ready="F1", **variables):
            command = [*under, *HASHMARK, "-C", str(folder), *options]
            terminal = terminals.enter_context(Terminal(command, **variables))
            terminal.wait_for(ready)
            return terminal

        yield opened


@pytest.fixture
def server(tmp_path_factory, campaign):
    require(SSHD)
    require("ssh")
    if os.geteuid() == 0:
        # As root, sshd insists on the empty folder that its service would have made.
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    server = Server(tmp_path_factory.mktemp("ssh"), campaign.folder)
    command = [SSHD, "-D", "-f", server.home / "sshd_config", "-E", server.home / "log"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as sshd:
        try:
            eventually(lambda: "Server listening" in server.log(), server.log)
            yield server
        finally:
            for pid in server.running():
                os.kill(pid, signal.SIGKILL)
            sshd.terminate()

from contextlib import ExitStack

import pytest

from tests.terminal import (
    HASHMARK,
    Terminal,
)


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

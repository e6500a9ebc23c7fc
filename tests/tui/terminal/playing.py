"""Playing in a real pseudo-terminal, and reading what it logged."""

import subprocess

from saves.campaign import Campaign
from tests.terminal import (
    ENTER,
    HASHMARK,
    PATIENCE,
    eventually,
)


def hashmark(folder, *arguments):
    command = [*HASHMARK, "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE).stdout


def entries(folder):
    night = Campaign.open(folder, cache=False).history.latest
    return [entry for entry in night.entries if entry.number] if night else []


def lines(folder):
    """What was logged after `start`."""
    return [entry.line for entry in entries(folder)[1:]]


def wait_for_entries(terminal, folder, number):
    eventually(lambda: len(entries(folder)) >= number, lambda: terminal.text)


def play(terminal, line, shown):
    terminal.send(line + ENTER)
    terminal.wait_for(shown)

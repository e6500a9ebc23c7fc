"""What the subcommands share: the campaign they work on, and safe output."""

import functools
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import click

from rules.book.ruleset import RULESETS
from rules.names import printable
from tui.settings import NOTICEABLE

if TYPE_CHECKING:
    from saves.campaign import Campaign

P = ParamSpec("P")


rules_option = click.option(
    "--rules",
    type=click.Choice(RULESETS, case_sensitive=False),
    default="house",
    show_default=True,
    help="The ruleset.",
)


def say(text: str = "") -> None:
    """Print and flush. A user's text may hold anything, so each line is made safe first."""
    click.echo("\n".join(map(printable, text.split("\n"))))


def complain(text: str) -> None:
    click.echo("\n".join(map(printable, text.split("\n"))), err=True)


def say_json(data: Any) -> None:
    click.echo(json.dumps(data))


class Progress:
    """A line on standard error that counts the sessions read, and is gone when they are."""

    def __init__(self) -> None:
        self._due = time.monotonic() + NOTICEABLE
        self._shown = False

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            terminal = sys.stderr.isatty()
            self._due, self._shown = time.monotonic() + (0.1 if terminal else 2), terminal
            line = f"Replaying session {done + 1} of {total}"
            click.echo(f"\r{line}" if terminal else line, err=True, nl=not terminal)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            click.echo(f"\r{' ' * 50}\r", err=True, nl=False)


def campaign_folder() -> Path:
    folder: Path = click.get_current_context().find_root().params["folder"]
    return folder


def open_campaign(folder: Path | None = None, cache: bool = True) -> "Campaign":
    from saves.campaign import Campaign

    with Progress() as progress:
        return Campaign.open(folder or campaign_folder(), cache, progress)


def pass_campaign(command: Callable[Concatenate["Campaign", P], None]) -> Callable[P, None]:
    """Open the campaign for a subcommand, and warn of anything that puts its totals in doubt."""

    @functools.wraps(command)
    def opened(*args: P.args, **kwargs: P.kwargs) -> None:
        from saves.health import alarms

        campaign = open_campaign()
        for alarm in alarms(campaign):
            complain(f"Warning: {alarm}")
        command(campaign, *args, **kwargs)

    return opened


class Moment(click.ParamType[tuple[int, int | None]]):
    """`3` or `3.41`."""

    name = "session[.entry]"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int | None]:
        if not (found := re.fullmatch(r"(\d{1,7})(?:\.(\d{1,7}))?", str(value), re.ASCII)):
            self.fail("give a session, such as 3, or an entry, such as 3.41", param, ctx)
        return int(found[1]), None if found[2] is None else int(found[2])

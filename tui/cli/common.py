"""What the subcommands share: the campaign they work on, and safe output."""

import functools
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import click
from click.core import ParameterSource

from rules.book.ruleset import RULESETS
from rules.names import printable
from tui.settings import NOTICEABLE

if TYPE_CHECKING:
    from saves.campaign import Campaign

P = ParamSpec("P")
F = TypeVar("F", bound=Callable[..., Any])


def _shared(*names: str, **attributes: Any) -> Callable[[F], F]:
    """An option that may come before the subcommand or after it. Its value is in `meta`."""

    def keep(ctx: click.Context, param: click.Parameter, value: object) -> None:
        assert param.name is not None
        if not ctx.parent or ctx.get_parameter_source(param.name) is ParameterSource.COMMANDLINE:
            ctx.meta[param.name] = value

    return click.option(*names, expose_value=False, callback=keep, **attributes)


def folder_option(command: F) -> F:
    return _shared(
        "-C",
        "folder",
        metavar="DIR",
        type=click.Path(path_type=Path, readable=False),
        default=".",
        envvar="HASHMARK_CAMPAIGN",
        help="The campaign's folder; or set HASHMARK_CAMPAIGN. Otherwise, the current one.",
    )(command)


def looks_options(command: F) -> F:
    for name, variable, text in (
        ("--light", "HASHMARK_LIGHT", "Use the light theme."),
        ("--no-mouse", "HASHMARK_NO_MOUSE", "Leave the mouse to the terminal."),
        ("--ascii", "HASHMARK_ASCII", "Draw with ASCII alone."),
    ):
        command = _shared(name, is_flag=True, envvar=variable, help=text)(command)
    return command


seat_option = click.option(
    "--seat", metavar="WHO", help="With the rights and view of that PC's seat."
)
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
    folder: Path = click.get_current_context().meta["folder"]
    return folder


def open_campaign(folder: Path | None = None, cache: bool = True) -> "Campaign":
    from saves.campaign import Campaign

    with Progress() as progress:
        return Campaign.open(folder or campaign_folder(), cache, progress)


def open_with_warnings() -> "Campaign":
    """For the GM, who is told of anything that puts the totals in doubt."""
    from saves.health import alarms

    campaign = open_campaign()
    for alarm in alarms(campaign):
        complain(f"Warning: {alarm}")
    return campaign


def pass_campaign(command: Callable[Concatenate["Campaign", P], None]) -> Callable[P, None]:
    """Open the campaign for a subcommand."""

    @functools.wraps(command)
    def opened(*args: P.args, **kwargs: P.kwargs) -> None:
        command(open_with_warnings(), *args, **kwargs)

    return folder_option(opened)


class Moment(click.ParamType[tuple[int, int | None]]):
    """`3` or `3.41`."""

    name = "session[.entry]"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int | None]:
        if not (found := re.fullmatch(r"(\d{1,7})(?:\.(\d{1,7}))?", str(value), re.ASCII)):
            self.fail("give a session, such as 3, or an entry, such as 3.41", param, ctx)
        return int(found[1]), None if found[2] is None else int(found[2])

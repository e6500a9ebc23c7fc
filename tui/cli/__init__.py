"""The `hashmark` command. Each subcommand's module is imported only when it is needed."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from rules.errors import Refusal
from tui.cli.common import complain, folder_option, looks_options

__all__ = ["main"]

_SUBCOMMANDS = {
    "new": "campaigns.new",
    "demo": "screens.demo",
    "import": "importing.import_",
    "export": "exporting.export",
    "do": "playing.do",
    "show": "reading.show",
    "replay": "screens.replay",
    "watch": "screens.watch",
    "seat": "seats.seat",
    "invite": "seats.invite",
    "recap": "reading.recap",
    "ledger": "reading.ledger",
    "compare": "workshop.compare",
    "escargo": "workshop.escargo",
    "check": "campaigns.check",
    "restore": "campaigns.restore",
    "completion": "campaigns.completion",
}


class _Hashmark(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUBCOMMANDS:
            return None
        module, _, name = _SUBCOMMANDS[cmd_name].partition(".")
        command: click.Command = getattr(import_module(f"tui.cli.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            complain(str(refusal))
            ctx.exit(1)


@click.group(
    cls=_Hashmark,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@folder_option
@looks_options
@click.version_option(package_name="hashmark")
@click.pass_context
def hashmark(ctx: click.Context) -> None:
    """A session tracker for GURPS game masters. With no subcommand, it opens the app."""
    if ctx.invoked_subcommand is None:
        from tui.cli.screens import play

        play()


def main() -> None:
    # At the usual 700, looking for garbage among the imports takes a tenth of a short command.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        hashmark(prog_name="hashmark")
    except OSError as error:
        # Files explain their own faults, so this is one of the standard streams.
        with suppress(OSError):
            complain(f"Cannot go on: {error.strerror or error}.")
        # An ordinary exit would try to flush the same stream again.
        os._exit(1)
    finally:
        # Python would spend a sixth of a short command collecting garbage on its way out.
        gc.freeze()

"""The `hashmark` command. Each subcommand's module is imported only when it is needed."""

from importlib import import_module
from typing import Any

import click

from rules.errors import Refusal
from tui.cli.common import complain, folder_option, looks_options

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

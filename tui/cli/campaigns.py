"""Subcommands that look after a campaign's folder, and the shell's completion."""

import shlex
from collections.abc import Iterable
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from rules.amounts import counted
from rules.errors import Refusal
from rules.play.shelf import PREPARED
from saves import health, merging, restoring
from saves.campaign import require_campaign, unix_user
from saves.disk import BadFile
from saves.folder import create
from saves.grafting import Grafted
from tui.cli.common import (
    campaign_folder,
    complain,
    folder_option,
    open_campaign,
    rules_option,
    say,
)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@rules_option
@click.option(
    "--group", metavar="NAME", help="Let this Unix group read and write, and no one else."
)
def new(folder: Path, rules: str, group: str | None) -> None:
    """Make a campaign with no characters."""
    create(folder, rules, group)
    opening = shlex.join(["hashmark", "-C", str(folder)])
    say(f"Made a {rules} campaign in {folder}. Open it with: {opening}")


@click.command()
@folder_option
def check() -> None:
    """Read every file and replay everything, without the cache.

    Each encounter is tried against the table as it stands.
    """
    from saves.libraries import library_count, library_faults

    try:
        campaign = open_campaign(cache=False)
    except BadFile:
        # Permissions may be the very reason.
        _warn(health.permission_warnings(campaign_folder()))
        raise
    faults = health.faults(campaign)
    warnings = [alarm for alarm in health.alarms(campaign) if alarm not in faults]
    warnings += [*health.sheet_warnings(campaign), *health.log_warnings(campaign)]
    warnings = list(dict.fromkeys([*warnings, *health.permission_warnings(campaign.folder)]))
    _warn(warnings)
    faults += [*health.shelf_faults(campaign), *health.encounter_refusals(campaign)]
    faults += library_faults(campaign)
    if faults:
        raise Refusal("\n".join(dict.fromkeys(faults)))
    sheets = counted(len(campaign.files.sheets), "sheet")
    sessions = counted(len(campaign.history.sessions), "session")
    for kind in PREPARED:
        if names := campaign.shelf.names(kind):
            sheets += f", {counted(len(names), kind[:-1])}"
    if libraries := library_count(campaign):
        sheets += f", {counted(libraries, 'library', 'libraries')}"
    say(f"Read {sheets} and replayed {sessions}: no errors, {counted(len(warnings), 'warning')}.")


@click.command()
@click.option("--forget", is_flag=True, help="They were erased on purpose; stop offering them.")
@click.option(
    "--merge",
    is_flag=True,
    help="Bring in another machine's, from git's conflict markers or a sync tool's copy.",
)
@folder_option
def restore(forget: bool, merge: bool) -> None:
    """Put back entries that were erased from the log."""
    if forget and merge:
        raise click.UsageError("Give --forget or --merge, not both.")
    if forget:
        restoring.forget(open_campaign())
        say("The log stands as it is.")
    elif merge:
        require_campaign(campaign_folder())
        _tell(merging.merge(campaign_folder(), unix_user()), "Added", "There is nothing to merge.")
        _warn(health.alarms(open_campaign()))
    else:
        campaign = open_campaign()
        _tell(restoring.restore(campaign), "Restored", "No entry that you have seen is missing.")
        _warn(health.alarms(campaign))


def _tell(done: Grafted, verb: str, otherwise: str) -> None:
    moves = [f"{verb} {old}" + (f" as {now}" if now != old else "") for old, now in done.moved]
    say("\n".join([*moves, *done.remarks]) or otherwise)
    _warn(done.warnings)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        complain(f"Warning: {warning}")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script for a shell's Tab completion.

    For bash, add this to ~/.bashrc: eval "$(hashmark completion bash)"
    """
    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(ctx.find_root().command, {}, "hashmark", "_HASHMARK_COMPLETE").source())

"""`hashmark export`: a character, for use outside Hashmark."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from rules.errors import Refusal
from rules.interpreter import who_is
from rules.log.state import State
from rules.views.view import View
from saves import disk
from saves.campaign import Campaign
from tui.cli.common import complain, pass_campaign
from tui.reports.printed.as_html import as_html
from tui.reports.printed.as_markdown import as_markdown
from tui.reports.printed.sections import outline

# A file's text, and what there is to say about it.
Written = tuple[str, list[str]]


def _as_gcs(campaign: Campaign, state: State, who: str) -> Written:
    from saves.gcs_export.export import export_from

    made = export_from(campaign.folder, state, who)
    return made.text, made.lines


# Each kind of file, by its flag: what it is for, and how one character is written as it.
FORMS: dict[str, tuple[str, Callable[[Campaign, State, str], Written]]] = {
    "gcs": ("A sheet to edit in GCS, and import again.", _as_gcs),
    "html": (
        "A sheet to print, in one file.",
        lambda _, state, who: (as_html(outline(state, who)), []),
    ),
    "markdown": (
        "A sheet for a wiki.",
        lambda _, state, who: (as_markdown(outline(state, who)), []),
    ),
}
_SUFFIXES = {".gcs": "gcs", ".html": "html", ".htm": "html", ".md": "markdown"}


def _form_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, (text, _) in reversed(FORMS.items()):
        command = click.option(f"--{name}", is_flag=True, help=text)(command)
    return command


@click.command()
@click.argument("who", nargs=-1, required=True)
@_form_options
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False, allow_dash=True),
    help="Write to this file, and not to standard output. Its ending may say which kind.",
)
@click.option("--force", is_flag=True, help="Replace the file if there is one.")
@click.option("--gm", is_flag=True, help="Include what a PC's player has not been shown.")
@pass_campaign
def export(
    campaign: Campaign,
    /,
    who: tuple[str, ...],
    output: Path | None,
    force: bool,
    gm: bool,
    **forms: bool,
) -> None:
    """Write a character's sheet as it stands now."""
    chosen = [name for name in FORMS if forms[name]]
    if not chosen and output and output.suffix.lower() in _SUFFIXES:
        chosen = [_SUFFIXES[output.suffix.lower()]]
    if len(chosen) != 1:
        raise click.UsageError(f"Give one of {', '.join(f'--{name}' for name in FORMS)}.")
    state = campaign.state
    whose = who_is(" ".join(who), state)
    if state.characters[whose].pc and not gm:
        state = View(campaign.history, players=True).state(campaign.files)
    for warning in campaign.sheets.warnings:
        complain(f"Warning: {warning}")
    text, report = FORMS[chosen[0]][1](campaign, state, whose)
    if output is None or output == Path("-"):
        if isinstance(sys.stdout, io.TextIOWrapper):
            # It is a file's contents, so the locale has no say in it.
            sys.stdout.reconfigure(encoding="utf-8")
        click.echo(text, nl=False)
    else:
        _write(output, text.encode("utf-8"), force)
        complain(f"Wrote {state.name(whose)} to {output}.")
    for line in report:
        complain(line)


def _write(path: Path, data: bytes, force: bool) -> None:
    if os.path.isdir(path):
        raise Refusal(f"{path} is a folder. Give a file's name.")
    target, was = path, None
    if force and os.path.isfile(path):
        target = Path(os.path.realpath(path))
        with disk.blaming(path, "written"):
            was = disk.stamp_of(target.stat())
    elif os.path.lexists(path):
        hint = "Add --force to replace it." if os.path.isfile(path) else "It is no ordinary file."
        raise Refusal(f"{path} exists already. {hint}")
    try:
        disk.write_file(target, data, was)
    except disk.Overtaken:
        raise Refusal(f"Something else has just written {path}, so it was left alone.") from None

"""`hashmark import`: characters and libraries from GCS, and NPCs from stat blocks."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rules.errors import Refusal
from tui.cli.common import complain, pass_campaign, say

if TYPE_CHECKING:
    from saves.campaign import Campaign


@click.command("import")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(readable=False, path_type=Path, allow_dash=True),
)
@click.option("--npc", is_flag=True, help="Bring them in as NPCs.")
@click.option("--name", help="What to call a stat block's NPC.")
@click.option("--review", is_flag=True, help="Show how a stat block is read, and save nothing.")
@pass_campaign
def import_(
    campaign: "Campaign", files: tuple[Path, ...], npc: bool, name: str | None, review: bool
) -> None:
    """Import GCS sheets or libraries, or folders of them.

    A character who is already in the campaign is brought up to date. A .txt or .md file,
    or - for standard input, is a stat block, which becomes a new NPC. A .eqp, .spl, .adq
    or .skl file is a library, which is kept in the campaign's library/ folder.
    """
    from saves.importing import import_file
    from saves.libraries import import_library
    from saves.library.files import kind_of
    from tui.cli.stat_blocks import import_block, is_block_file

    if (review or name is not None) and not all(map(is_block_file, files)):
        raise click.UsageError("--name and --review are for stat blocks: .txt files, or -.")
    done: dict[str, Path] = {}
    problems: list[str] = []
    for path in _each_once(files, problems):
        try:
            if is_block_file(path):
                import_block(campaign, path, name, save=not review)
                continue
            if kind_of(path):
                shelved = import_library(campaign, path)
                say("\n  ".join([shelved.title, *shelved.lines]))
                continue
            report = import_file(campaign, path, npc, done)
        except Refusal as refusal:
            problems.append(str(refusal))
            continue
        done[report.who] = path
        again = " again" if report.again else ""
        say(f"Imported {report.name}{again}, from {path.name}, as {report.who}.")
        say("\n".join(f"  {line}" for line in report.lines))
    # They come last, so that the reports do not scroll them away.
    for problem in problems:
        complain(problem)
    if problems:
        raise SystemExit(1)


def _files_in(folder: Path) -> list[Path]:
    """Its sheets, or if it has none, its libraries."""
    from saves.importing import files_in
    from saves.libraries import libraries_in

    try:
        return files_in(folder)
    except Refusal:
        if libraries := libraries_in(folder):
            return libraries
        raise


def _each_once(named: tuple[Path, ...], problems: list[str]) -> Iterator[Path]:
    seen = set()
    for given in named:
        try:
            paths = _files_in(given) if os.path.isdir(given) else [given]
        except Refusal as refusal:
            problems.append(str(refusal))
            continue
        for path in paths:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path

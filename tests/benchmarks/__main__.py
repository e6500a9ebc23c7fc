"""Measure the real app in a long campaign, each figure beside a baseline from the same run."""

import os
import platform
import re
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import click

from tests.benchmarks import library
from tests.benchmarks.campaigns import SESSION
from tests.benchmarks.figures import HEADING
from tests.benchmarks.measures import NAMES, Bench

PARTS = (*NAMES, "library")


def _processor():
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--entries",
    type=click.IntRange(min=2 * SESSION),
    default=100_000,
    help=f"The campaign's length, in sessions of {SESSION}. `scale` also makes one ten times that.",
)
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="May be given repeatedly.")
@click.option("--runs", type=click.IntRange(min=1), default=9, help="Rounds for each median.")
@click.option(
    "--keep",
    type=click.Path(path_type=Path, file_okay=False),
    help="Leave a copy of the campaign in this new folder, for profiling.",
)
def main(entries, only, runs, keep):
    libraries = ", ".join(f"{name} {version(name)}" for name in ("textual", "eventsourcing"))
    click.echo(f"Python {platform.python_version()}, {libraries}; {_processor()}")
    with tempfile.TemporaryDirectory(prefix="hashmark-bench-") as folder:
        for kind in ("cache", "state", "data"):
            os.environ[f"XDG_{kind.upper()}_HOME"] = f"{folder}/{kind}"
        bench = Bench(Path(folder), entries - entries % SESSION, runs)
        click.echo(f"{bench.entries:,} entries, {bench.events:,} events, at 80x24. {bench.checked}")
        if keep:
            shutil.copytree(bench.folder, keep)
        click.echo(f"\n{HEADING}")
        for name in dict.fromkeys(only or PARTS):
            bench.rewind()
            for figure in library.figures(bench) if name == "library" else getattr(bench, name)():
                click.echo(figure)


if __name__ == "__main__":
    main()

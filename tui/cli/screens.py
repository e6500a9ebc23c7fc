"""Subcommands that open the app, each with a plain form for a terminal that cannot show it."""

import os
import sys
from itertools import count
from pathlib import Path

import click

from rules.errors import Refusal
from rules.log.history import seen_at
from saves.campaign import UNAVAILABLE, Campaign, NoCampaign
from tui.cli.common import (
    Moment,
    campaign_folder,
    folder_option,
    looks_options,
    open_campaign,
    rules_option,
    say,
)
from tui.settings import Looks

# With the cache, opening reads three sessions at most. A few are quickly replayed without it.
_PROMPT_READS, _FEW_SESSIONS = 3, 12


class _TakesLong(Exception):
    """The log is to be replayed behind the app's first paint, and not ahead of it."""


def has_screen() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return all(s and s.isatty() for s in streams) and os.environ.get("TERM", "dumb") != "dumb"


def looks() -> Looks:
    options = click.get_current_context().meta
    unicode = (sys.stderr.encoding or "").lower().replace("-", "") == "utf8"
    return Looks(options["ascii"] or not unicode, not options["no_mouse"], options["light"])


def _open_promptly(folder: Path) -> Campaign:
    reads = count(1)

    def reached(done: int, total: int) -> None:
        if next(reads) > _PROMPT_READS and total > _FEW_SESSIONS:
            raise _TakesLong

    return Campaign.open(folder, progress=reached)


def play(folder: Path | None = None) -> None:
    folder = folder or campaign_folder()
    try:
        campaign = _open_promptly(folder) if has_screen() else open_campaign(folder)
    except _TakesLong:
        from tui.app.launch import launch_ahead

        launch_ahead(looks(), folder)
        return
    except NoCampaign:
        if not has_screen():
            raise
        campaign = None
    if campaign and not has_screen():
        from tui.cli.lines import converse

        converse(campaign)
        return
    from tui.app.launch import launch

    launch(looks(), folder, campaign)


@click.command()
@rules_option
@click.option("--reset", is_flag=True, help="Start the demo afresh.")
@looks_options
def demo(rules: str, reset: bool) -> None:
    """Open your own copy of a sample campaign."""
    from saves.demo import demo_folder

    play(demo_folder(rules, reset))


@click.command()
@click.argument("at", metavar="[SESSION[.ENTRY]]", type=Moment(), required=False)
@folder_option
@looks_options
def replay(at: tuple[int, int | None] | None) -> None:
    """Step through past sessions. When output is not a terminal, print one."""
    campaign = open_campaign()
    sessions = campaign.history.sessions
    session, entry = at or (sessions[-1] if sessions else 1, None)
    seen_at(campaign.log, session, entry)
    if not has_screen():
        from rules.log.replay import Replay
        from tui.reports.plain import session_text

        say("\n".join(session_text(Replay(campaign.log, session), entry)))
        return
    from tui.app.launch import launch

    launch(looks(), campaign.folder, campaign, "replay", at)


@click.command()
@folder_option
@looks_options
def watch() -> None:
    """A live, read-only view for the players, with no secrets."""
    try:
        campaign = open_campaign()
    except NoCampaign:
        raise
    except Refusal:
        # The reason could quote an NPC's sheet or a secret note.
        raise Refusal(UNAVAILABLE) from None
    if not has_screen():
        from tui.cli.lines import follow

        follow(campaign)
        return
    from tui.app.launch import launch

    launch(looks(), campaign.folder, campaign, "watch")

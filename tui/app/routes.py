"""Which page opens. Each is imported when first wanted, which keeps it out of the first paint."""

import os
from pathlib import Path
from typing import Literal

from rules.errors import Refusal
from saves.campaign import Campaign
from saves.locking import may_write
from tui.app.pages.page import Page

Mode = Literal["table", "replay", "watch"]


def first_page(
    folder: Path, campaign: Campaign | None, mode: Mode, at: tuple[int, int | None] | None
) -> Page:
    if campaign is None:
        from tui.app.pages.welcome import WelcomePage

        return WelcomePage(folder)
    if mode == "watch":
        from tui.app.pages.watch import WatchPage

        return WatchPage(campaign)
    if mode == "replay":
        from tui.app.pages.replay import ReplayPage, SessionsPage

        return ReplayPage(campaign.log, *at) if at else SessionsPage(campaign.history)
    return table_page(campaign)


def table_page(campaign: Campaign) -> Page:
    from tui.app.pages.table import TablePage

    return TablePage(campaign)


def page_for(word: str, rest: str, campaign: Campaign) -> Page:
    """The page of one of the app's own commands."""
    if word in ("new", "edit", "npc", "import") and not may_write(campaign.folder):
        raise Refusal("You may only read this campaign, so you cannot add or change a character.")
    match word:
        case "replay":
            from tui.app.pages.replay import ReplayPage, SessionsPage

            session, _, entry = rest.partition(".")
            if not rest:
                return SessionsPage(campaign.history)
            if not (session + entry).isdecimal() or not session or len(rest) > 15:
                raise Refusal("Name a session, such as 3, or an entry, such as 3.41.")
            return ReplayPage(campaign.log, int(session), int(entry or 0))
        case "recap":
            from tui.app.pages.recap import RecapPage
            from tui.reports.story import session_named

            return RecapPage(campaign, session_named(rest, campaign.history.sessions))
        case "find":
            from tui.app.pages.search import SearchPage

            return SearchPage(campaign, rest)
        case "stats":
            from tui.app.pages.stats import StatsPage

            return StatsPage(campaign)
        case "new":
            from tui.app.pages.builder import BuilderPage

            return BuilderPage(campaign)
        case "edit":
            from tui.app.pages.editor import EditorPage

            return EditorPage(campaign, rest)
        case "npc":
            from tui.app.pages.quick_npc import QuickNpcPage

            return QuickNpcPage(campaign, rest)
        case "import":
            from saves.stat_blocks import holds_block, read_text
            from tui.app.pages.importing import ImportPage
            from tui.app.pages.stat_block import StatBlockPage

            path = rest.removesuffix("--npc").removeprefix("--npc").strip()
            if holds_block(file := Path(os.path.expanduser(path))):
                return StatBlockPage(campaign, read_text(file))
            return ImportPage(campaign, Path(path or "."), npc=path != rest)
        case "workshop":
            from tui.app.pages.workshop import WorkshopPage

            return WorkshopPage(campaign, rest)
    from tui.app.pages.help import HelpPage

    return HelpPage(rest)

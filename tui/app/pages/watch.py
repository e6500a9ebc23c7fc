"""The players' view. It has no command line, so there is nothing in it that could write."""

from textual import events

from rules.log.edits import edits
from rules.log.fold import fold
from rules.telling.players import players_night
from saves.campaign import Campaign
from tui.app.bindings import Key
from tui.app.pages.four_panes import FourPanes
from tui.app.scene import Scene
from tui.app.text import Line, hint_lines
from tui.settings import UNAVAILABLE


def _scene(campaign: Campaign) -> Scene:
    tonight = campaign.history.latest
    night = players_night(tonight) if tonight else None
    state = fold(night.state, edits(night.state, campaign.files)) if night else campaign.state
    return Scene(state, campaign.history, night, gm=False, live=False)


class WatchPage(FourPanes):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(_scene(campaign))
        self.campaign = campaign

    def changed(self) -> None:
        self.scene = _scene(self.campaign)
        super().changed()

    def titles(self) -> tuple[str, str, str]:
        return self.caption(), "watching", "bar"

    def keys(self) -> list[Key]:
        panes = [("F2", "party", "f2"), ("F3", "rolls", "f3"), ("F4", "grapple", "f4")]
        return [*panes, ("F5", "ledger", "f5"), ("Esc", "back", "escape"), ("q", "quit", "q")]

    def prompt(self) -> None:
        return None

    def hints(self, width: int) -> list[Line]:
        return hint_lines(UNAVAILABLE if self.host.trouble else "", "warning", width)

    def press(self, key: events.Key) -> None:
        if key.key in ("q", "ctrl+c"):
            self.app.exit()
        elif not self.switch(key):
            if self.active is None and key.key in ("up", "pageup"):
                self.activate(self.rolls)
            self.steer(key)

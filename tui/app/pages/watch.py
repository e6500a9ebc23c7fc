"""The players' view. It has no command line, so there is nothing in it that could write."""

from textual import events

from rules.views.view import View
from saves.campaign import UNAVAILABLE, Campaign
from tui.app.bindings import Key
from tui.app.pages.four_panes import FourPanes
from tui.app.scene import Scene
from tui.app.text import Line, hint_lines


def _scene(campaign: Campaign) -> Scene:
    view = View(campaign.history, players=True)
    return Scene(view.state(campaign.files), view, view.latest, live=False)


class WatchPage(FourPanes):
    HINTS = 1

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

"""Outside a campaign: make one, or open the demo."""

from pathlib import Path

from rules.book.ruleset import RULESETS, ruleset
from saves.campaign import Campaign
from saves.demo import demo_folder
from saves.folder import create
from tui.app.bindings import TABLE, Key
from tui.app.menu import Item, Menu, Room, fixed, prose, say
from tui.app.pages.form import FormPage


class WelcomePage(FormPage):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        super().__init__("Hashmark", Menu("Welcome", self._items))

    def _items(self, room: Room) -> list[Item]:
        return [
            *prose("Hashmark runs a GURPS game night: rolls, grapples, fights and points.", room),
            *prose(f"There is no campaign in {self._folder.absolute()}", room),
            say(""),
            Item((("Make a new campaign…", "strong"),), opens=self._rulesets),
            Item((("Open the demo", "strong"),), call=lambda: self._open(demo_folder())),
            Item((("Quit", "strong"),), call=self.app.exit),
        ]

    def _rulesets(self) -> Menu:
        def item(name: str) -> Item:
            line = ((f"{name:<16}", "strong"), (ruleset(name).about, "plain"))
            return Item(line, call=lambda: self._where(name))

        return fixed("Under which rules?", map(item, RULESETS))

    def _where(self, rules: str) -> None:
        def make(typed: str) -> None:
            folder = self._folder / Path(typed).expanduser()
            create(folder, rules)
            self._open(folder)

        others = self._folder.is_dir() and (p for p in self._folder.iterdir() if p.suffix != ".gcs")
        if others and any(others):
            self.ask("Folder", make, "campaign", "This folder has other files, so name a new one.")
        else:
            make(".")

    def _open(self, folder: Path) -> None:
        self.host.sit_down(Campaign.open(folder))

    def keys(self) -> list[Key]:
        return [*super().keys(), *TABLE.footer("quit")]

    def leave(self) -> None:
        self.message = "Choose Quit, or press Ctrl+Q, to leave.", "note"

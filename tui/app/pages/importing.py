"""A file picker for GCS sheets and libraries."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from rich.cells import cell_len

from rules.amounts import counted
from rules.errors import Refusal
from saves.campaign import Campaign
from saves.disk import blaming
from saves.importing import files_in, import_file, plan_import
from saves.libraries import import_library, libraries_in, place_for
from saves.library.files import kind_of
from tui.app.menu import Item, Menu, Room, prose, say, searched
from tui.app.pages.page import ListPage

_Told = list[tuple[str, str]]


class ImportPage(ListPage):
    def __init__(self, campaign: Campaign, path: Path, npc: bool) -> None:
        self._campaign, self._npc = campaign, npc
        path = Path(os.path.abspath(os.path.expanduser(path)))
        if not os.path.exists(path):
            raise Refusal(f"There is no file or folder {path}.")
        self._folder = path if os.path.isdir(path) else path.parent
        super().__init__("Import from GCS", Menu("Files", self._items, searches=True))
        if path != self._folder:
            self._plan([path])

    def titles(self) -> tuple[str, str, str]:
        # The end of a long path is what says where this is.
        folder, room = str(self._folder), max(10, self.app.size.width - 31)
        while cell_len(folder) > room:
            folder = f"…{folder[2:]}"
        return f"Import from GCS · {folder}", f"as {self._kind}", "bar"

    @property
    def _kind(self) -> str:
        return "NPCs" if self._npc else "PCs"

    def prompt(self) -> str | None:
        return None if self.list.nested else " name or path: "

    def _enter(self, folder: Path) -> None:
        self._folder = folder
        self.list.reset(self.list.menu)

    def _items(self, room: Room) -> list[Item]:
        if "/" in room.query or room.query.startswith(("~", ".")):
            typed = Path(os.path.abspath(self._folder / os.path.expanduser(room.query.strip())))
            return [self._choice(typed, str(typed))] if os.path.exists(typed) else []
        try:
            with blaming(self._folder):
                folders = sorted(p for p in self._folder.iterdir() if os.path.isdir(p))
            libraries = libraries_in(self._folder)
        except Refusal as refusal:
            return [self._choice(self._folder.parent, ".."), *prose(str(refusal), room, "bad")]
        try:
            files = files_in(self._folder)
        except Refusal:
            files = []
        paths = {p.name: p for p in (*files, *libraries, *folders) if not p.name.startswith(".")}
        found = [self._choice(paths[name], name) for name in searched(room.query, paths)]
        if room.query.strip():
            return found

        def toggle(_: int) -> None:
            self._npc = not self._npc

        every = f"Import the {counted(len(files), 'sheet')} here"
        top = [Item(((every, "strong"),), call=lambda: self._plan(files))] if files else []
        if libraries:
            lists = f"Import the {counted(len(libraries), 'library', 'libraries')} here"
            top.append(Item(((lists, "strong"),), call=lambda: self._plan(libraries)))
        kind = (("Import as: ", "plain"), (self._kind, "strong"), ("  Enter changes it", "quiet"))
        up = self._choice(self._folder.parent, "..")
        return [*top, Item(kind, adjust=toggle, key="kind"), *found, up]

    def _choice(self, path: Path, name: str) -> Item:
        if os.path.isdir(path):
            return Item(((f"{name}/", "note"),), call=partial(self._enter, path))
        return Item(((name, "plain"),), call=partial(self._plan, [path]))

    def _plan(self, paths: list[Path]) -> None:
        """A character who is here already changes only once the GM has seen how."""
        told: _Told = []
        for path in paths:
            if kind_of(path):
                if os.path.lexists(place := place_for(self._campaign, path)):
                    told.append((f"This replaces library/{place.name}.", "strong"))
                continue
            try:
                report = plan_import(self._campaign, path, self._npc)
            except Refusal:
                continue  # the import itself will say why
            if report.again and report.changed:
                told += [(f"{report.name} is here already", "strong")]
                told += [(line, "plain") for line in report.lines]
        if told:
            self._show("Import again?", told, {"Import": lambda: self._import(paths)})
        else:
            self._import(paths)

    def _import(self, paths: list[Path]) -> None:
        told: _Told = []
        done: dict[str, Path] = {}
        new: list[str] = []
        lists = 0
        for path in paths:
            try:
                if kind_of(path):
                    shelved, lists = import_library(self._campaign, path), lists + 1
                    told += [(shelved.title, "strong"), *((x, "plain") for x in shelved.lines)]
                    continue
                report = import_file(self._campaign, path, self._npc, done)
            except Refusal as refusal:
                told[:0] = [(str(refusal), "bad")]
                continue
            done[report.who] = path
            new += [] if report.again else [report.who]
            kind = "a PC" if self._campaign.state.characters[report.who].pc else "an NPC"
            told.append((f"{report.name} ({report.who}), {kind}", "strong"))
            told += [(line, "plain") for line in report.lines]
        said = f"Imported {len(done) + lists} of {counted(len(paths), 'file')}."
        self.list.back()
        actions = {"Back to the table": lambda: self.host.close(said=said)}
        actions["Import more…"] = self.list.back
        if new:
            actions[f"Take back {counted(len(new), 'new sheet')}"] = partial(self._take_back, new)
        self._show(said[:-1], told, actions)

    def _take_back(self, new: list[str]) -> None:
        self._campaign.withdraw_sheets(new)
        self.list.back()
        self.message = f"Removed {counted(len(new), 'sheet')}.", "note"

    def _show(self, title: str, told: _Told, actions: Mapping[str, Callable[[], None]]) -> None:
        def items(room: Room) -> list[Item]:
            return [
                *(Item(((label, "strong"),), call=call) for label, call in actions.items()),
                say(""),
                *(item for row in told for item in prose(row[0], room, row[1])),
            ]

        self.list.open(Menu(title, items))

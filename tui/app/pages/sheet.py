"""A character's sheet as a page: look anything up, roll it, or change it."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region

from rules.errors import Refusal
from saves.campaign import Campaign
from tui.app.bindings import PANES, SHEET, TABLE, Key
from tui.app.menu import Item, Menu
from tui.app.pages.changing import Changes, ChangingPage
from tui.app.pages.page import Page
from tui.app.pages.sheet_grid import Grid
from tui.app.panes import pickers
from tui.app.panes.character import figures, finding
from tui.app.panes.character.cells import Cell, Part
from tui.app.panes.character.parts import parts
from tui.app.scene import Scene
from tui.app.text import Line, hint_lines
from tui.app.typing_aids import Previewed
from tui.app.widgets.pane import Pane

_FAR = 10**6


class Beneath(Protocol):
    """The page that a sheet was opened from: the table, a replay or the players' view."""

    def now(self) -> Scene: ...
    def changed(self) -> None: ...
    def titles(self) -> tuple[str, str, str]: ...
    def activate(self, pane: Pane | None) -> None: ...
    def press(self, key: events.Key) -> None: ...


class SheetPage(Page):
    """`take` is handed the chosen command and the odds seen for it, once the page has closed."""

    def __init__(
        self,
        beneath: Beneath,
        who: str,
        campaign: Campaign | None = None,
        take: Callable[[Item, str], None] | None = None,
    ) -> None:
        super().__init__()
        self.who, self._beneath = who, beneath
        live = beneath.now().live
        self._take = take if live else None
        self._changes = Changes(campaign) if campaign and live else None
        self.grid = Grid(self._pointed)
        self.foes = self.pane("foes", Menu("", lambda room: []))
        self._parts: list[Part] = []
        self._query, self._previewed = "", Previewed()
        # Where the cursor was before a find, and the sign that waits for a foe to be chosen.
        self._before: object = None
        self._sign = ""
        self._build()

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.grid

    def _known(self) -> list[str]:
        """Those whose sheets may be looked at, in the roster's order."""
        state = self._beneath.now().state
        everyone = {one.id: one for one in state.roster} | state.characters
        return [who for who, one in everyone.items() if not one.veiled]

    def _build(self) -> None:
        state = self._beneath.now().state
        self._parts = parts(state, self.who) if self.who in self._known() else []
        if self._parts and self._take:
            self._parts.append(finding.actions(state, self.who))
            self._parts.sort(key=lambda part: part.title == "Other")
        self._narrow()

    def _narrow(self) -> None:
        state, shown = self._beneath.now().state, self._parts
        if shown and self._query:
            shown = finding.found(state, self.who, shown, self._query)
            if self._changes:
                library = self._changes.campaign.shelf.library
                shown += finding.in_library(state, self.who, library, self._query)
        self.grid.hold(shown)

    def changed(self) -> None:
        self._beneath.changed()
        self._build()
        super().changed()

    def searching(self) -> None:
        if self.active:
            super().searching()
        elif (query := self.line.value.strip()) != self._query:
            self._before = self._before if self._query else self.grid.cursor
            self._query, self.grid.cursor = query, None if query else self._before
            self._narrow()

    # What the page says

    def titles(self) -> tuple[str, str, str]:
        return self._beneath.titles()

    def prompt(self) -> str:
        return " find: "

    def keys(self) -> list[Key]:
        if self.active:
            return [("Enter", "choose", "enter"), *SHEET.footer("modify", "back")]
        cell, found = self.grid.chosen, list[Key]()
        if cell and self._take:
            rolls = cell.aims or cell.run.startswith(("roll ", "cast "))
            does = "attack" if cell.aims else cell.run.split()[0] if rolls else "choose"
            if cell.run or cell.aims or cell.fill:
                found += [("Enter", does, "enter"), *(SHEET.footer("modify") if rolls else [])]
                found += SHEET.footer("change") if cell.subject else []
            elif cell.subject:
                found.append(("Enter", "change", "enter"))
        if self._changes and self._changes.made and len(found) < 3:
            found += SHEET.footer("undo")
        return [*found, *SHEET.footer("part", "other", "back")]

    def hints(self, width: int) -> list[Line]:
        self._previewed.drawn = "", ""
        if self.message[0]:
            return super().hints(width)
        if not self.active:
            cell = self.grid.chosen
            return hint_lines(cell.working().strip() if cell else "", "plain", width)
        if not (self._changes and (item := self.active.chosen)):
            return []
        preview = self._changes.campaign.preview(item.run)
        if preview.rolls:
            self._previewed.drawn = item.run, preview.text
            self.call_after_refresh(self._previewed.painted, self._previewed.drawn)
        return hint_lines(preview.text, "warning" if preview.refused else "plain", width)

    def place_panes(self, area: Region) -> None:
        self.foes.place(area if self.active else Region())
        self.grid.place(Region() if self.active else area)

    def redraw(self) -> None:
        super().redraw()
        state = self._beneath.now().state
        if self._parts:
            self.grid.draw(state.name(self.who), figures.caption(state, self.who), "No match.")
        else:
            self.grid.draw("Sheet", "", "They are not here at this moment.")

    # What the user does

    def press(self, key: events.Key) -> None:
        self.message = ("", "plain")
        self._previewed.pressed(key.time)
        self.lay_out()
        action, text = SHEET.action(key), self.line.value
        # Within a find a hyphen is part of a name, as in Fast-Talk, until a space comes first.
        if action == "modify" and not (key.character == "-" and text[-1:] not in ("", " ")):
            self._modify(key.character or "")
        elif TABLE.action(key) in PANES:
            self.host.close()
            self._beneath.activate(None)
            self._beneath.press(key)
        elif TABLE.action(key) == "help" and self._take and not key.is_printable:
            self.host.go("help", "keys on a sheet")
        elif self.active:
            super().press(key)
        elif action == "move":
            self._move(key.key)
        elif action == "part":
            self.grid.turn(1 if key.key == "tab" else -1)
        elif action == "other":
            self._turn_to(1 if key.character == ">" else -1)
        elif action in ("choose", "change") and (cell := self.grid.chosen):
            (self._choose if action == "choose" else self._change)(cell)
        elif action == "undo" and self._changes:
            self.message = self._changes.undo(), "note"
            self.changed()
        elif action == "back" and not text:
            self.host.close()
        elif action == "back":
            self.line.set("")
            self.searching()
        elif self.line.edit(key):
            self.searching()

    def _move(self, name: str) -> None:
        page = self.grid.area.height - 3
        rows = {"up": -1, "down": 1, "pageup": -page, "pagedown": page}
        if name in rows:
            self.grid.climb(rows[name])
        else:
            self.grid.step({"left": -1, "right": 1, "home": -_FAR, "end": _FAR}[name])

    def _turn_to(self, step: int) -> None:
        if known := self._known():
            place = known.index(self.who) + step if self.who in known else 0
            self.who = known[place % len(known)]
            self.grid.cursor = None if self._query else self.grid.cursor
            self._build()

    def _pointed(self, again: bool) -> None:
        self.message = ("", "plain")
        if again and (cell := self.grid.chosen):
            self.host.guarded(partial(self._choose, cell))
        self.host.soon()

    def _hand(self, item: Item) -> None:
        if self._take:
            self.host.close()
            self._take(item, self._previewed.take(item.run))

    def _require_live(self) -> None:
        if not self._take:
            raise Refusal("This sheet is only to look at: nothing is rolled or changed here.")

    def _choose(self, cell: Cell) -> None:
        self._require_live()
        if aims := cell.aims:
            title = f"{cell.name}: against whom?"
            self.foes.reset(
                pickers.people(self._beneath.now, title, lambda foe: Item((), aims(foe)), self.who)
            )
            self._sign = ""
            self.line.set("")
            self.activate(self.foes)
        elif cell.run or cell.fill:
            self._hand(Item((), run=cell.run, fill=cell.fill))
        else:
            self._change(cell)

    def _modify(self, sign: str) -> None:
        self._require_live()
        if self.active:
            if item := self.active.chosen:
                self._hand(Item((), fill=f"{item.run} {sign}"))
        elif (cell := self.grid.chosen) and cell.aims:
            self._choose(cell)
            self._sign = sign
        elif cell and (cell.run or cell.fill):
            self._hand(Item((), fill=f"{(cell.run or cell.fill).rstrip(' +')} {sign}"))

    def _change(self, cell: Cell) -> None:
        self._require_live()
        if cell.subject is None or self._changes is None:
            raise Refusal(f"{cell.name} follows from the rest of the sheet, so change that.")
        self.host.open(ChangingPage(self._changes, self.who, cell.subject))

    def choose(self, pane: Pane, item: Item) -> None:
        self._hand(Item((), fill=f"{item.run} {self._sign}") if self._sign else item)

    def leave(self) -> None:
        """From the list of foes, back to the sheet."""
        self.activate(None)
        self.line.set(self._query)

"""The four panes and their layout, shared by the live table, replay and the players' view."""

from msgspec.structs import replace
from rich.cells import cell_len
from textual import events
from textual.geometry import Region

from rules.views.marks import Heading, header
from tui.app.bindings import PANES, TABLE
from tui.app.menu import Menu
from tui.app.pages.layout import (
    FAIR_ROLLS,
    LEDGER_WIDTH,
    PARTY_WIDTH,
    Needs,
    arranged,
    is_wide,
    rows_left,
)
from tui.app.pages.page import Page
from tui.app.panes import grapple, ledger, rolls
from tui.app.panes.party import Roster
from tui.app.panes.sheet import sheet
from tui.app.scene import Scene
from tui.app.widgets.borders import shared
from tui.app.widgets.pane import Pane

# Below this size there is room for only one pane.
_NARROW, _LOW = 60, 12


def _joined(parts: list[Heading]) -> str:
    return " · ".join(part.text for part in parts)


class FourPanes(Page):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.zoomed = False
        # Whose sheet a large terminal shows.
        self.shown = ""
        self._roster = Roster(self.now, self.open_sheet, lambda: self.active is self.party)
        self.party = self.pane("party", self._roster.menu)
        self.rolls = self.pane("rolls", rolls.rolls(self.now, lambda: self.active is self.rolls))
        holds = grapple.holds(self.now, lambda: self.active is self.grapple)
        self.grapple = self.pane("grapple", holds)
        self.ledger = self.pane("ledger", ledger.accounts(self.now))
        self.sheet = self.pane("sheet", Menu("Sheet", lambda room: []))
        self._sheet_of = ""
        self._laid: object = None

    def now(self) -> Scene:
        return self.scene

    def open_sheet(self, who: str) -> None:
        from tui.app.pages.sheet import SheetPage  # not needed for the first paint

        self.shown = who
        self.host.open(SheetPage(self, who))

    def caption(self, spare: int = 14) -> str:
        """As much of the header as leaves `spare` cells. What matters least goes first."""
        parts = header(self.scene.state)
        while len(parts) > 1 and cell_len(_joined(parts)) > self.app.size.width - spare:
            least = min(parts, key=lambda part: part.worth)
            if least.worth == max(part.worth for part in parts):
                break
            parts.remove(least)
        return _joined(parts)

    def activate(self, pane: Pane | None) -> None:
        if pane is not self.active:
            if self.active:
                self.active.reset()
            self.zoomed = False
            self.rolls.stale()
            self.party.stale()
            self.grapple.stale()
        super().activate(pane)

    def leave(self) -> None:
        self.activate(None)

    def back(self, pane: Pane) -> None:
        if self.zoomed and not pane.nested:
            self.zoomed = False
        else:
            super().back(pane)

    def pointed(self, pane: Pane, row: int | None) -> None:
        if pane is self.sheet and self._sheet_of and row != -1:
            self.open_sheet(self._sheet_of)
            return
        self.zoomed ^= row is None and pane is self.active
        super().pointed(pane, row)

    def switch(self, key: events.Key) -> bool:
        """F2 to F5 go to a pane, and again to fill the screen with it. Tab goes round them."""
        order: list[Pane | None] = [self.party, self.rolls, self.grapple, self.ledger, None]
        if (action := TABLE.action(key)) in PANES:
            self.visit(self.panes[PANES.index(action)])
        elif action == "complete" and not self.line.value:
            here = order.index(self.active) if self.active in order else 0
            self.activate(order[(here + (1 if key.key == "tab" else -1)) % len(order)])
        else:
            return False
        return True

    def visit(self, pane: Pane) -> None:
        self.zoomed ^= pane is self.active
        self.activate(pane)

    def place_panes(self, area: Region) -> None:
        """A key that changes none of these has nothing to work out."""
        laid = area, self.scene, self.active, self.zoomed, bool(self.active and self.active.nested)
        if laid != self._laid:
            self._laid, places = laid, self._places(area)
            borders = dict(zip(places, shared(list(places.values()), area), strict=True))
            for pane in self.panes:
                pane.place(places.get(pane.id or "", Region()), borders.get(pane.id or ""))
            self.party.follow = self.scene.state.turn
        if self.sheet.area.area:
            self._choose_sheet()

    def _places(self, area: Region) -> dict[str, Region]:
        active, name = self.active, (self.active or self.rolls).id or ""
        cramped = area.width < _NARROW or area.height < _LOW
        beside_sheet = active is self.rolls and is_wide(area)
        if cramped or (active and (self.zoomed or (active.nested and not beside_sheet))):
            return {name: area}
        return arranged(area, self._needs(area), name)

    def _needs(self, area: Region) -> Needs:
        state, width = self.scene.state, area.width - 3
        holds = grapple.rows(self.scene, width, self.active is self.grapple)
        accounts = 0 if state.fight and self.active is not self.ledger else ledger.rows(state)
        if is_wide(area) and accounts:
            accounts = min(3 * accounts, area.height // 3)
        needs = Needs(max(1, self._roster.rows(width)), holds, accounts)
        if rows_left(area, needs) < FAIR_ROLLS:
            needs = replace(needs, party=max(1, self._roster.rows(width, tight=True)))
        if state.fight:
            return needs
        left = min(max(self._roster.width() + 3, area.width // 2), area.width - LEDGER_WIDTH)
        abreast = Needs(max(1, self._roster.rows(left - 2)), holds, accounts, left)
        better = left >= PARTY_WIDTH and rows_left(area, abreast) >= rows_left(area, needs)
        return abreast if better else needs

    def _choose_sheet(self) -> None:
        state = self.scene.state
        pointed = self.party.chosen if self.active is self.party and not self.party.nested else None
        wishes = [str(pointed.key) if pointed else "", self.shown, *(c.id for c in state.roster)]
        wishes[1:1] = [state.fight.turn] if state.fight else []
        allowed = (w for w in wishes if w in state.characters and not state.characters[w].veiled)
        if (who := next(allowed, "")) != self._sheet_of and self.active is not self.sheet:
            self._sheet_of = who
            self.sheet.reset(sheet(self.now, who) if who else Menu("Sheet", lambda room: []))

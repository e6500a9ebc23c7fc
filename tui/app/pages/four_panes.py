"""The four panes and their layout, shared by the live table, replay and the players' view."""

from textual import events
from textual.geometry import Region

from rules.telling.rows import short_name
from tui.app.bindings import PANES, TABLE
from tui.app.menu import Menu
from tui.app.pages.page import Page
from tui.app.panes import grapple, ledger, party, rolls
from tui.app.panes.sheet import sheet
from tui.app.panes.table_actions import table_actions
from tui.app.scene import Scene
from tui.app.widgets.pane import Pane
from tui.reports.plain import heading

# From this size there is room for a sheet beside the log, and below the other only for one pane.
_WIDE, _TALL = 120, 26
_NARROW, _LOW = 60, 12
_LEAST_ROLLS = 7


class FourPanes(Page):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.zoomed = False
        # Whose sheet a large terminal shows.
        self.shown = ""
        roster = party.roster(self.now, self._pick, lambda: self.active is self.party)
        self.party = self.pane("party", roster)
        self.rolls = self.pane("rolls", rolls.rolls(self.now, lambda: self.active is self.rolls))
        self.grapple = self.pane("grapple", grapple.holds(self.now))
        self.ledger = self.pane("ledger", ledger.accounts(self.now))
        self.sheet = self.pane("sheet", Menu("Sheet", lambda room: []))
        self._sheet_of = ""

    def now(self) -> Scene:
        return self.scene

    def _pick(self, who: str) -> None:
        self.shown = who

    def caption(self) -> str:
        """The campaign, the session, the turn and the scene's modifiers, as room allows."""
        state = self.scene.state
        parts, extras = heading(state), []
        if fight := state.fight:
            extras.append(f"round {fight.round}: {short_name(state, fight.turn)}")
        extras += map(str, state.scene)
        for drop in (2, 0):
            if extras and len(" · ".join([*parts, *extras])) > self.app.size.width - 14:
                del parts[drop : drop + 1]
        return " · ".join([*parts, *extras])

    def activate(self, pane: Pane | None) -> None:
        if pane is not self.active:
            if self.active:
                self.active.reset()
            self.zoomed = False
            self.rolls.stale()
            self.party.stale()
        super().activate(pane)

    def leave(self) -> None:
        self.activate(None)

    def back(self, pane: Pane) -> None:
        if self.zoomed and not pane.nested:
            self.zoomed = False
        else:
            super().back(pane)

    def pointed(self, pane: Pane, row: int | None) -> None:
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
        state = self.scene.state
        wide = area.width >= _WIDE and area.height >= _TALL
        cramped = area.width < _NARROW or area.height < _LOW
        active = self.active
        if cramped or (active and (self.zoomed or (active.nested and active is not self.rolls))):
            places = {active or self.rolls: area}
        else:
            places = self._wide(area) if wide else self._usual(area)
            if active is self.rolls and active.nested and not wide:
                places = {active: area}
        for pane in self.panes:
            pane.place(places.get(pane, Region()))
        self.party.follow = state.fight.turn if state.fight else None
        if self.sheet in places:
            self._choose_sheet()

    def _needs(self) -> tuple[int, int, int]:
        """The rows that the party, the holds and the ledger would like, borders included."""
        state, per_hold = self.scene.state, 2 if self.scene.gm else 1
        choosing = self.scene.live and (self.active is self.party or not state.pcs)
        party_rows = len(state.roster) + (len(table_actions(self.now)) if choosing else 0)
        return party_rows + 2, max(1, per_hold * len(state.holds)) + 2, max(1, len(state.pcs)) + 2

    def _usual(self, area: Region) -> dict[Pane, Region]:
        party_rows, hold_rows, ledger_rows = self._needs()
        hold_rows += self.active is self.grapple and bool(self.scene.state.holds)
        top = min(max(party_rows, hold_rows + ledger_rows), max(6, area.height - _LEAST_ROLLS))
        upper, log = area.split_horizontal(top)
        left, right = upper.split_vertical(
            area.width * (63 if self.scene.state.fight else 55) // 100
        )
        holds, accounts = right.split_horizontal(min(hold_rows, max(top // 2, top - ledger_rows)))
        return {self.party: left, self.grapple: holds, self.ledger: accounts, self.rolls: log}

    def _wide(self, area: Region) -> dict[Pane, Region]:
        party_rows, hold_rows, ledger_rows = self._needs()
        left, right = area.split_vertical(min(76, area.width * 40 // 100))
        roster, below = left.split_horizontal(min(party_rows, area.height * 2 // 3))
        top = max(hold_rows, ledger_rows, area.height // 3)
        upper, log = right.split_horizontal(min(top, area.height // 2))
        holds, accounts = upper.split_vertical(upper.width * 58 // 100)
        places = {self.party: roster, self.grapple: holds, self.ledger: accounts, self.rolls: log}
        return places | {self.sheet: below}

    def _choose_sheet(self) -> None:
        state = self.scene.state
        pointed = self.party.chosen if self.active is self.party and not self.party.nested else None
        wishes = [str(pointed.key) if pointed else "", self.shown, *(c.id for c in state.roster)]
        wishes[1:1] = [state.fight.turn] if state.fight else []
        allowed = (w for w in wishes if w in state.characters and not state.characters[w].veiled)
        if (who := next(allowed, "")) != self._sheet_of and self.active is not self.sheet:
            self._sheet_of = who
            self.sheet.reset(sheet(self.now, who) if who else Menu("Sheet", lambda room: []))

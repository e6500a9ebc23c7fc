"""A seat's own sheet, in which typing finds things."""

from collections.abc import Callable

from textual import events

from rules.language.phrases import typed_name
from rules.log.state import State
from rules.seats.rights import right_to
from tui.app.pages.sheet_grid import Grid
from tui.app.panes.character import figures, finding
from tui.app.panes.character.parts import parts

_ROWS = {"up": -1, "down": 1, "pageup": -15, "pagedown": 15}
_CELLS = {"left": -1, "right": 1}


class SeatSheet:
    def __init__(self, who: str, pointed: Callable[[bool], None]) -> None:
        self._who, self.grid = who, Grid(pointed)
        self._held: tuple[State | None, str] = None, ""

    def draw(self, state: State, query: str) -> None:
        if self._who not in state.characters:
            return
        if state is not self._held[0] or query != self._held[1]:
            self.grid.cursor = self.grid.cursor if query == self._held[1] else None
            self._held, whole = (state, query), parts(state, self._who)
            self.grid.hold(finding.found(state, self._who, whole, query) if query else whole)
        self.grid.draw(state.name(self._who), figures.caption(state, self._who), "No match.")

    def steer(self, key: events.Key) -> bool:
        if key.key in _ROWS:
            self.grid.climb(_ROWS[key.key])
        elif key.key in _CELLS:
            self.grid.step(_CELLS[key.key])
        elif key.key in ("tab", "shift+tab"):
            self.grid.turn(1 if key.key == "tab" else -1)
        else:
            return False
        return True

    @property
    def working(self) -> str:
        return cell.working().strip() if (cell := self.grid.chosen) else ""

    def line(self, state: State) -> str:
        """The command that the chosen cell stands for, if it is a seat's to give."""
        if (cell := self.grid.chosen) is None:
            return ""
        foe = next((c.id for c in state.roster if not c.pc and not c.down), "")
        line = cell.aims(foe) if cell.aims and foe else cell.run or cell.fill
        verb, _, rest = line.partition(" ")
        if verb != typed_name(self._who) and right_to(verb) == "gm":
            return ""
        return f"{verb} {rest.removeprefix(typed_name(self._who)).strip()} "

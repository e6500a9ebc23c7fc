"""A bordered sheet with a cursor that moves between its cells in two directions."""

from collections import Counter
from collections.abc import Callable

from textual import events

from rules.amounts import counted
from tui.app.panes.character.cells import Cell, Part
from tui.app.panes.character.layout import Placed, Row, drawn, laid_out
from tui.app.text import Line, fit, width_of
from tui.app.widgets.canvas import Canvas

# The rows of a sheet's page that are not the sheet's: its bars, borders, line and hint.
_AROUND = 7
# These are not among what is looked up, so they are named below only when nothing else is.
_ASIDES = ("Actions", "Other")
_COUNTED = {"Attacks": "attack", "Skills": "skill", "Spells": "spell", "Traits": "trait"}


def _below(seen: list[Row], unseen: list[Row]) -> str:
    """`6 more skills, 34 spells, gear`"""
    begun = {placed.part for row in seen for placed in row.cells}
    left = Counter(placed.part for row in unseen for placed in row.cells)
    named = []
    for title in [title for title in left if title not in _ASIDES] or left:
        more = "more " if title in begun else ""
        noun = _COUNTED.get(title)
        named.append(counted(left[title], more + noun) if noun else more + title.lower())
    return ", ".join(named)


class Grid(Canvas):
    """`pointed` is told of the mouse, and whether it clicked the cell under the cursor."""

    def __init__(self, pointed: Callable[[bool], None]) -> None:
        super().__init__("sheet")
        self.cursor: object = None
        self._parts: list[Part] = []
        self._rows: list[Row] = []
        self._room = 0, 0
        self._top = self._y = 0
        self._pointed = pointed

    def hold(self, parts: list[Part]) -> None:
        self._parts, self._room = parts, (0, 0)

    @property
    def rows(self) -> list[Row]:
        # By the terminal's height, so that a long hint below does not move the cells about.
        size = max(10, self.area.width - 2), self.app.size.height - _AROUND
        if size != self._room:
            self._room, self._rows = size, laid_out(self._parts, *size)
        return self._rows

    @property
    def _height(self) -> int:
        return max(1, self.area.height - 2)

    def _stops(self) -> list[tuple[int, Placed]]:
        return [(y, x) for y, row in enumerate(self.rows) for x in row.cells if not x.continued]

    def _here(self) -> tuple[int, Placed] | None:
        """If its cell has gone, the cursor stays about where it was."""
        stops = self._stops()
        found = next((stop for stop in stops if stop[1].key == self.cursor), None)
        if found is None and stops:
            y = self._y if self.cursor else 0
            found = min(stops, key=lambda stop: abs(stop[0] - y))
        if found:
            self._y, self.cursor = found[0], found[1].key
        return found

    @property
    def chosen(self) -> Cell | None:
        return here[1].cell if (here := self._here()) else None

    def climb(self, rows: int) -> None:
        """Up or down, keeping to the column. A long note scrolls before the cursor leaves it."""
        if (here := self._here()) is None:
            return
        y, placed = here
        below = self.rows[self._top + self._height :][:1]
        if rows == 1 and any(x.key == self.cursor for row in below for x in row.cells):
            self._top += 1
            return
        ahead = [stop for stop in self._stops() if (stop[0] - y) * rows > 0]
        if ahead:
            stop = min(ahead, key=lambda s: (abs(s[0] - y - rows), abs(s[1].x - placed.x)))
            self.cursor = stop[1].key

    def step(self, cells: int) -> None:
        """Along the row, and on to the next."""
        if here := self._here():
            stops = self._stops()
            self.cursor = stops[max(0, min(len(stops) - 1, stops.index(here) + cells))][1].key

    def turn(self, parts: int) -> None:
        """To the first cell of the next part, or of the one before."""
        if here := self._here():
            firsts = {placed.part: placed.key for _, placed in reversed(self._stops())}
            titles = [part.title for part in self._parts]
            self.cursor = firsts[titles[(titles.index(here[1].part) + parts) % len(titles)]]
            # Its first cell alone at the foot of the screen would show little of it.
            if (there := self._here()) and there[0] + 2 >= self._top + self._height:
                self._top = there[0] - 1

    def _scrolled(self) -> None:
        if self._here():
            own = [
                y for y, row in enumerate(self.rows) if self.cursor in [x.key for x in row.cells]
            ]
            if len(own) < self._height or not own[0] <= self._top <= own[-1]:
                self._top = min(max(self._top, own[-1] + 1 - self._height), own[0] - 1)
        self._top = max(0, min(self._top, len(self.rows) - self._height))

    def _rule(self, ends: str, words: Line) -> Line:
        body = fit((("─", "border"), *words), self.area.width - 2, ("─", "border"))
        return ((ends[0], "border"), *body, (ends[1], "border"))

    def draw(self, name: str, caption: str, empty: str) -> None:
        if not self.area.area:
            return
        self._scrolled()
        width, rows = self.area.width - 2, self.rows
        after: Line = (("─", "border"), (f" {caption} ", "plain")) if caption else ()
        title: Line = ((f" {name} ", "accent"),)
        if width_of((*title, *after)) >= width:
            title = (*fit(title, max(12, width - width_of(after) - 2)), (" ", "plain"))
        lines = [self._rule("┌┐", (*title, *after))]
        shown = [*rows, *[Row()] * self._height][self._top :][: self._height]
        # A heading with nothing under it is named in the bottom border anyway.
        for row in [*shown[:-1], Row() if shown[-1].heading else shown[-1]]:
            if row.heading:
                key: Line = (("─", "border"), (f" {row.key} ", "quiet")) if row.key else ()
                lines.append(self._rule("├┤", ((f" {row.heading} ", "accent"), *key)))
            else:
                body = drawn(row, self.cursor) if rows or lines[1:] else ((f" {empty}", "quiet"),)
                lines.append((("│", "border"), *fit(body, width), ("│", "border")))
        end = self._top + self._height
        below = _below(rows[:end], rows[end:])
        more = " ▲ more " if self._top else ""
        more += f" ▼ {below} " if below else ""
        gap = "─" * max(0, width - len(more) - 2)
        self.paint([*lines, self._rule("└┘", ((gap, "border"), (more, "quiet")))])

    def on_click(self, event: events.Click) -> None:
        y = self._top + event.y - 1
        cells = self.rows[y].cells if 0 < event.y <= self._height and y < len(self.rows) else []
        if left := [placed for placed in cells if placed.x < event.x]:
            was, self.cursor = self.cursor, left[-1].key
            self._pointed(was == self.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.climb(2)
        self._pointed(False)

    def on_mouse_scroll_up(self) -> None:
        self.climb(-2)
        self._pointed(False)

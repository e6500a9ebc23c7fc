"""A session from end to end on one row, which can be dragged along."""

from collections.abc import Callable, Sequence

from textual import events

from tui.app.text import Span
from tui.app.widgets.canvas import Canvas

# The mark of each kind of entry, the one that wins a shared cell first.
MARKS: dict[str, Span] = {
    "points": ("+", "points"),
    "criticals": ("!", "awful"),
    "notes": ("n", "note"),
    "fights": ("=", "warning"),
}


class Timeline(Canvas):
    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__("timeline")
        self._seek = seek
        self._frames = 0
        self._dragging = False

    def _cell(self, frame: int) -> int:
        return round(frame * (self.area.width - 3) / max(1, self._frames - 1))

    def draw(self, kinds: Sequence[set[str]], frame: int) -> None:
        self._frames = len(kinds)
        cells: list[set[str]] = [set() for _ in range(max(1, self.area.width - 2))]
        for number, found in enumerate(kinds):
            cells[max(0, self._cell(number))] |= found
        marks = [next((m for k, m in MARKS.items() if k in c), ("─", "border")) for c in cells]
        marks[max(0, self._cell(frame))] = ("█", "accent")
        self.show([((" ", "plain"), *marks)])

    def _follow(self, x: int) -> None:
        frame = round((x - 1) * (self._frames - 1) / max(1, self.area.width - 3))
        self._seek(max(0, min(self._frames - 1, frame)))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._dragging = True
        self.capture_mouse()
        self._follow(event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging:
            self._follow(event.x)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._dragging = False
        self.release_mouse()

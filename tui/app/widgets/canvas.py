"""A widget that shows given lines, and repaints only those that have changed."""

from collections.abc import Sequence
from typing import Protocol, cast

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.app.text import Line, ascii_only, fit


class Painter(Protocol):
    palette: dict[str, Style]
    ascii: bool


def put(widget: Widget, area: Region) -> None:
    widget.display = bool(area.area)
    widget.styles.offset = area.offset
    widget.styles.width, widget.styles.height = max(0, area.width), max(0, area.height)


def stripped(widget: Widget, line: Line) -> Strip:
    painter = cast(Painter, widget.app)
    segments = [
        Segment(ascii_only(text) if painter.ascii else text, painter.palette[role])
        for text, role in line
    ]
    return (
        Strip(segments).simplify().adjust_cell_length(widget.size.width, painter.palette["plain"])
    )


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { position: absolute; }"
    ALLOW_SELECT = False

    def __init__(self, name: str = "") -> None:
        super().__init__(id=name or None)
        self.area = Region()
        self.shown: list[Line] = []
        self.display = False

    @property
    def text(self) -> str:
        return "\n".join("".join(text for text, _ in line) for line in self.shown)

    def place(self, area: Region) -> None:
        if area != self.area:
            self.area = area
            put(self, area)

    def show(self, lines: Sequence[Line], filler: str = "plain") -> None:
        width, height = self.area.size
        padded = [*lines[:height], *[()] * (height - len(lines))]
        self.paint([fit(line, width, (" ", filler)) for line in padded])

    def paint(self, lines: list[Line]) -> None:
        old, self.shown = self.shown, lines
        rows = [y for y, line in enumerate(lines) if y >= len(old) or old[y] != line]
        if rows:
            self.refresh(*(Region(0, y, self.area.width, 1) for y in rows))

    def render_line(self, y: int) -> Strip:
        return stripped(self, self.shown[y] if y < len(self.shown) else ())

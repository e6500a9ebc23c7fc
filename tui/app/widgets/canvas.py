"""A widget that shows given lines, and repaints only what has changed."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Protocol, cast

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.app.text import Line, ascii_only, fit, width_of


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


def _difference(old: Line, new: Line, y: int) -> Region:
    """The cells of a row that have changed, so that its borders are not sent again."""
    width = width_of(new)
    if width_of(old) != width:
        return Region(0, y, width, 1)
    start, end = (
        width_of(pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], pairs))
        for pairs in (zip(old, new, strict=False), zip(old[::-1], new[::-1], strict=False))
    )
    return Region(start, y, max(0, width - start - end), 1)


class Canvas(Widget, inherit_css=False):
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
        rows = enumerate(zip(lines, [*old, *[()] * len(lines)], strict=False))
        if changed := [_difference(was, line, y) for y, (line, was) in rows if line != was]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        return stripped(self, self.shown[y] if y < len(self.shown) else ())

"""Borders that panes share. Each draws its top and left, and the outermost the rest."""

from collections.abc import Sequence

from msgspec import Struct
from textual.geometry import Region

# By which of up, down, left and right a line leaves the cell.
_JOINS = {
    "dr": "┌", "dl": "┐", "ru": "└", "lu": "┘", "dru": "├", "dlu": "┤", "dlr": "┬", "lru": "┴",
    "dlru": "┼",
}  # fmt: skip


class Borders(Struct, frozen=True):
    """Whether a pane draws its own right and bottom, and its corners, by their place within it."""

    right: bool
    bottom: bool
    joins: dict[tuple[int, int], str]


def shared(places: Sequence[Region], area: Region) -> list[Borders]:
    """For panes that fill an area between them."""
    boxes = [
        (place.x, place.y, min(place.right, area.right - 1), min(place.bottom, area.bottom - 1))
        for place in places
    ]
    corners = {(x, y) for x0, y0, x1, y1 in boxes for x in (x0, x1) for y in (y0, y1)}
    joins = {corner: _join(boxes, *corner) for corner in corners}
    return [
        Borders(
            place.right >= area.right,
            place.bottom >= area.bottom and place.height > 1,
            {(x - place.x, y - place.y): j for (x, y), j in joins.items() if place.contains(x, y)},
        )
        for place in places
    ]


def _join(boxes: Sequence[tuple[int, int, int, int]], x: int, y: int) -> str:
    arms = set()
    for x0, y0, x1, y1 in boxes:
        across, down = y in (y0, y1), x in (x0, x1)
        reaches = {
            "l": across and x0 < x <= x1,
            "r": across and x0 <= x < x1,
            "u": down and y0 < y <= y1,
            "d": down and y0 <= y < y1,
        }
        arms |= {arm for arm, there in reaches.items() if there}
    return _JOINS.get("".join(sorted(arms)), "─")

"""Where each cell of a sheet goes. More width gives more columns, not longer lines."""

from collections.abc import Iterator

from msgspec import Struct
from rich.cells import cell_len

from rules.names import printable
from tui.app.panes.character.cells import Cell, Part
from tui.app.text import Line, fit, pad, width_of, wrap

# Prose is folded at this width however wide the terminal is.
_PROSE = 100
# The least and the most that a narrow column takes, and the least that a wide one does.
_NARROWEST, _NARROW, _WIDE = 19, 26, 39


class Placed(Struct, frozen=True):
    """A cell, or one line of it. Its first column is a margin for the cursor's mark."""

    part: str
    cell: Cell
    x: int
    line: Line
    # Which of the part's cells of that name it is, so that the cursor can find it again.
    nth: int = 0
    continued: bool = False

    @property
    def key(self) -> tuple[str, str, int]:
        return self.part, self.cell.name, self.nth


class Row(Struct, frozen=True):
    """Cells side by side, or the rule above a part."""

    cells: list[Placed] = []
    heading: str = ""
    key: str = ""


def _numbered(part: Part) -> list[tuple[Cell, int]]:
    seen, found = dict[str, int](), []
    for cell in part.cells:
        seen[cell.name] = seen.get(cell.name, -1) + 1
        found.append((cell, seen[cell.name]))
    return found


def _value_role(cell: Cell) -> str:
    return "strong" if cell.role == "plain" else cell.role


def _along(part: Part, width: int) -> Iterator[Row]:
    row, x = list[Placed](), 0
    for cell, nth in _numbered(part):
        spans = (
            (printable(cell.name), cell.role),
            (cell.value, _value_role(cell)),
            (cell.facts, "quiet"),
        )
        line: Line = tuple((f" {text}", role) for text, role in spans if text)
        if width_of(line) > width:
            line = (*fit(line[:1], max(8, width - width_of(line[1:]))), *line[1:])
        if row and x + width_of(line) > width:
            yield Row(row)
            row, x = [], 0
        row.append(Placed(part.title, cell, x, line, nth))
        x += width_of(line) + 1
    yield Row(row)


def _label(cell: Cell) -> str:
    return f"{' ' * cell.depth}{printable(cell.name)}"


def _down_and_across(part: Part, count: int) -> list[list[tuple[Cell, int]]]:
    """The cells of each row, when they run down each column in turn, as on paper."""
    cells = _numbered(part)
    height = -(-len(cells) // max(1, count))
    return [cells[y::height] for y in range(height)]


def _columns(part: Part, width: int) -> Iterator[Row]:
    """Dots lead from each name to its value."""
    figure = max(cell_len(cell.value) for cell in part.cells)
    sizes = sorted(cell_len(f"{_label(cell)} {cell.facts}".rstrip()) for cell in part.cells)
    # A few long names are cut, so that they do not cost all the rest a column.
    wanted = min(sizes[-1], max(sizes[len(sizes) * 3 // 4], _NARROW - 5)) + figure + 3
    count = max(1, width // min(max(wanted, _NARROWEST), _WIDE))
    each = min(width // count, max(_NARROW, sizes[-1] + figure + 4))
    for cells in _down_and_across(part, count):
        row = []
        for column, (cell, nth) in enumerate(cells):
            facts = f" {cell.facts}" if cell.facts else ""
            room = each - 3 - cell_len(cell.value + facts)
            name = pad(_label(cell), room).rstrip()
            dots = " ".ljust(room - cell_len(name), "·") if room > cell_len(name) else ""
            line = (
                (f" {name}", cell.role),
                (facts, "points"),
                (dots, "border"),
                (f" {cell.value}", _value_role(cell)),
            )
            row.append(Placed(part.title, cell, column * each, line, nth))
        yield Row(row)


def _wide(part: Part, width: int) -> Iterator[Row]:
    """A name, its value and then its facts. The values of a column are in line where they fit."""
    count = max(1, width // _WIDE)
    each, rows = width // count, _down_and_across(part, count)
    for cells in rows:
        row = []
        for column, (cell, nth) in enumerate(cells):
            beside = [others[column][0] for others in rows if column < len(others)]
            room = (width - column * each if column == len(rows[0]) - 1 else each) - 1
            figure = max(cell_len(other.value) for other in beside)
            after = f"  {cell.facts}" if cell.facts else ""
            longest = max(cell_len(_label(other)) for other in beside)
            spare = room - figure - 2 - max(cell_len(other.facts) + 2 for other in beside)
            own = min(cell_len(_label(cell)), max(room // 2, room - figure - 2 - cell_len(after)))
            line = (
                (f" {pad(_label(cell), max(own, min(longest, spare)))}", cell.role),
                (f" {cell.value:>{figure}}", _value_role(cell)),
                (after, "quiet"),
            )
            row.append(
                Placed(part.title, cell, column * each, fit(line, min(room, width_of(line))), nth)
            )
        yield Row(row)


def _prose(part: Part, width: int) -> Iterator[Row]:
    for cell, nth in _numbered(part):
        for number, text in enumerate(wrap(cell.name, min(width, _PROSE) - 1)):
            yield Row([Placed(part.title, cell, 0, ((f" {text}", cell.role),), nth, number > 0)])


_STYLES = {"along": _along, "columns": _columns, "wide": _wide, "prose": _prose}


def laid_out(parts: list[Part], width: int) -> list[Row]:
    rows = []
    for part in parts:
        rows += [Row(heading=part.title, key=part.key)] if part.ruled else []
        rows += _STYLES[part.style](part, width)
    return rows


def drawn(row: Row, cursor: object = None) -> Line:
    """A row of cells. `cursor` is the key of the one that is marked."""
    line: Line = ()
    for placed in row.cells:
        spans = placed.line
        if placed.key == cursor:
            text = "".join(text for text, _ in spans)[1:]
            spans = ((f"{' ' if placed.continued else '>'}{text}", "chosen"),)
        line += ((" " * (placed.x - width_of(line)), "plain"), *spans)
    return line

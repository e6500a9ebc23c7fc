"""Where each cell of a sheet goes. More width gives more columns, not longer lines."""

from collections.abc import Iterator

from msgspec import Struct
from rich.cells import cell_len

from rules.names import printable
from tui.app.panes.character.cells import Cell, Part
from tui.app.text import Line, fit, pad, width_of, wrap

# Prose is folded at this width however wide the terminal is.
_PROSE = 100
# A name longer than this is cut, unless the room is there anyway.
_LONG_NAME = 21
_LONG_FACTS = 26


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


def _columns(part: Part, width: int) -> Iterator[Row]:
    """Down each column and then across, as on paper."""
    cells = _numbered(part)
    value = max(cell_len(cell.value) for cell in part.cells)
    longest = max(cell_len(_label(cell)) for cell in part.cells)
    sizes = sorted(cell_len(cell.facts) for cell in part.cells)
    # Room for facts is kept in every cell only where most have them. The rest take the name's.
    facts = min(_LONG_FACTS, sizes[-1]) if sizes[len(sizes) // 2] else 0
    least = 1 + min(longest, _LONG_NAME) + 1 + value + (facts + 2 if facts else 0) + 1
    count = max(1, min(len(cells), (width + 1) // max(least, 22)))
    height, each = -(-len(cells) // count), (width + 1) // count
    each = min(each, max(26, longest + value + sizes[-1] + 6))
    for y in range(height):
        row = []
        for column, (cell, nth) in enumerate(cells[y::height]):
            room, label = each - 3 - value, _label(cell)
            if facts:
                name = min(longest, max(room - facts - 2, min(8, room)))
                after = pad(f"  {cell.facts}", room - name)
                spans: Line = ((pad(label, name), cell.role),)
            else:
                beside = f" {cell.facts}" if cell.facts else ""
                name, after = room - cell_len(beside), ""
                spans = ((pad(label, name), cell.role), (beside, "points"))
            figure = (f" {cell.value:>{value}}", _value_role(cell))
            line = ((" ", "plain"), *spans, figure, (after, "quiet"))
            row.append(Placed(part.title, cell, column * each, line, nth))
        yield Row(row)


def _prose(part: Part, width: int) -> Iterator[Row]:
    for cell, nth in _numbered(part):
        for number, text in enumerate(wrap(cell.name, min(width, _PROSE) - 1)):
            yield Row([Placed(part.title, cell, 0, ((f" {text}", cell.role),), nth, number > 0)])


_STYLES = {"along": _along, "columns": _columns, "prose": _prose}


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

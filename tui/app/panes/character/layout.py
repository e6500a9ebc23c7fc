"""Where each cell of a sheet goes. More width gives more columns, not longer lines."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec import Struct
from rich.cells import cell_len

from rules.names import printable
from tui.app.panes.character.cells import Cell, Part
from tui.app.text import Line, fit, pad, width_of, wrap

# Prose is folded at this width however wide the terminal is.
_PROSE = 100
# Columns are no narrower than this. To get as many as `_USUAL` gives, long names are cut.
_NARROWEST, _USUAL = 19, {"columns": 26, "wide": 39}
# How much of a name may be cut, as the rows to spare grow fewer.
_CUTS = (0, 0.25)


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
    # `Rope, 10 yards` is one thing.
    comma = ";" if any("," in cell.name for cell in part.cells) else ","
    for cell, nth in _numbered(part):
        spans = (
            (printable(cell.name), cell.role),
            (cell.value, _value_role(cell)),
            (cell.facts, "quiet"),
        )
        line: Line = tuple((f" {text}", role) for text, role in spans if text)
        if width_of(line) >= width:
            line = (*fit(line[:1], max(8, width - 1 - width_of(line[1:]))), *line[1:])
        commas = part.style == "listed"
        line += ((comma, "quiet"),) if commas and cell is not part.cells[-1] else ()
        if row and x + width_of(line) > width:
            yield Row(row)
            row, x = [], 0
        row.append(Placed(part.title, cell, x, line, nth))
        x += width_of(line) + (0 if commas else 1)
    yield Row(row)


def _label(cell: Cell) -> str:
    return f"{' ' * cell.depth}{printable(cell.name)}"


def _shortened(cell: Cell, width: int) -> str:
    """A specialty is what tells two skills apart, so the name before it gives way first."""
    label = _label(cell)
    family, bracket, specialty = label.partition(" (")
    if bracket and cell_len(label) > width:
        least = min(cell_len(family), max(8, width // 2 - 1))
        family = pad(family, max(least, width - cell_len(bracket + specialty))).rstrip()
    return pad(family + bracket + specialty, width).rstrip()


def _led(cell: Cell, _: list[Cell], width: int) -> Line:
    """Dots lead from the name to its value."""
    facts = f" {cell.facts}" if cell.facts else ""
    room = width - 2 - cell_len(cell.value + facts)
    name = _shortened(cell, room)
    dots = " ".ljust(room - cell_len(name), ".") if room > cell_len(name) else ""
    figure = f" {cell.value}", _value_role(cell)
    return (f" {name}", cell.role), (facts, "quiet"), (dots, "border"), figure


def _trailed(cell: Cell, column: list[Cell], width: int) -> Line:
    """The name, its value and then its facts. A column's values are in line where they fit."""
    figure = max(cell_len(other.value) for other in column)
    after, room = f"  {cell.facts}" if cell.facts else "", width - figure - 2
    longest = max(cell_len(_label(other)) for other in column)
    own = min(cell_len(_label(cell)), max(room // 3, room - cell_len(after)))
    size = max(own, min(longest, room - cell_len(after)))
    line = (
        (f" {pad(_shortened(cell, size), size)}", cell.role),
        (f" {cell.value:>{figure}}" if figure else "", _value_role(cell)),
        (after, "quiet"),
    )
    return fit(line, min(width, width_of(line)))


def _widths(columns: list[list[Cell]], wide: bool) -> list[int]:
    """What each column needs, with its margin and the gap after it."""

    def need(cells: list[Cell]) -> int:
        sizes = [[cell_len(x) for x in (_label(c), c.value, c.facts)] for c in cells]
        return sum(map(max, zip(*sizes, strict=True))) + 5 if wide else max(map(sum, sizes)) + 4

    return [max(_NARROWEST, need(cells)) for cells in columns]


def _squeezed(columns: list[list[Cell]], wide: bool, width: int) -> list[int]:
    """The widest columns give way first."""
    widths = _widths(columns, wide)
    for _ in range(sum(widths) - width):
        widths[widths.index(max(widths))] -= 1
    return widths


def _loss(cell: Cell, width: int, wide: bool) -> float:
    """The share of its name that a column of that width cuts off."""
    name = cell_len(_label(cell))
    facts = cell_len(cell.facts) + (2 if wide else 1) if cell.facts else 0
    return max(0, name + facts + max(2, cell_len(cell.value)) + 3 - width) / max(1, name)


def _columns(part: Part, width: int, most_cut: float = 1) -> Iterator[Row]:
    """Down each column in turn, as on paper. It takes more rows until no name is cut by more."""
    cells, wide = _numbered(part), part.style == "wide"
    usual = -(-len(cells) // max(1, width // _USUAL[part.style]))
    for height in range(-(-len(cells) // max(1, width // _NARROWEST)), len(cells) + 1):
        columns = [part.cells[start : start + height] for start in range(0, len(cells), height)]
        if sum(widths := _widths(columns, wide)) <= width:
            break
        if height >= usual:
            widths = _squeezed(columns, wide, width)
            sized = zip(columns, widths, strict=True)
            if max(min(1, _loss(x, w, wide)) for own, w in sized for x in own) <= most_cut:
                break
    starts, shape = [0, *accumulate(widths)], _trailed if wide else _led
    for y in range(height):
        yield Row(
            [
                Placed(part.title, cell, starts[n], shape(cell, columns[n], widths[n] - 1), nth)
                for n, (cell, nth) in enumerate(cells[y::height])
            ]
        )


def _prose(part: Part, width: int) -> Iterator[Row]:
    for cell, nth in _numbered(part):
        for number, text in enumerate(wrap(cell.name, min(width, _PROSE) - 1)):
            yield Row([Placed(part.title, cell, 0, ((f" {text}", cell.role),), nth, number > 0)])


_STYLES: dict[str, Callable[[Part, int], Iterator[Row]]] = {
    "along": _along,
    "columns": _columns,
    "wide": _columns,
    "listed": _along,
    "prose": _prose,
}


def laid_out(parts: list[Part], width: int, height: int = 0) -> list[Row]:
    """Rows that `height` has to spare go to showing cut names whole, the first parts' first."""
    blocks = [list(_STYLES[part.style](part, width)) for part in parts]
    sizes = [len(block) + part.ruled for part, block in zip(parts, blocks, strict=True)]
    last_attack = max((n for n, part in enumerate(parts) if part.style == "wide"), default=-1)
    for n, part in enumerate(parts):
        if part.style not in _USUAL or not any(map(_is_cut, blocks[n])):
            continue
        spare = height - sum(sizes)
        # An attack's name is worth a few rows of what follows, so long as every attack shows.
        if n <= last_attack:
            spare = max(spare, min(height // 6, height - sum(sizes[: last_attack + 1])))
        for most_cut in _CUTS:
            rows = list(_columns(part, width, most_cut))
            if (more := len(rows) - len(blocks[n])) <= max(0, spare):
                blocks[n], sizes[n] = rows, sizes[n] + more
                break
    found = []
    for part, block in zip(parts, blocks, strict=True):
        found += [Row(heading=part.title, key=part.key), *block] if part.ruled else block
    return found


def _is_cut(row: Row) -> bool:
    return any("…" in text for placed in row.cells for text, _ in placed.line)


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

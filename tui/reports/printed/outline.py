"""What a printed sheet is made of. All of its text is plain; a layout escapes it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace


class Marks(Struct, frozen=True):
    """A row of boxes, of which the rest are there to be filled in with a pencil."""

    filled: int
    of: int


Cell = str | Marks


class Figure(Struct, frozen=True):
    name: str
    value: str
    note: str = ""


class Figures(Struct, frozen=True):
    """Numbers to be found at a glance."""

    title: str
    rows: list[Figure]


class Row(Struct, frozen=True):
    """`note` goes with the first cell, which `depth` indents."""

    cells: tuple[Cell, ...]
    note: str = ""
    depth: int = 0


class Table(Struct, frozen=True):
    """The columns named in `words` hold words, as the first does, and the rest hold numbers."""

    title: str
    columns: tuple[str, ...]
    rows: list[Row]
    words: tuple[str, ...] = ()
    # It needs the whole width of the page.
    wide: bool = False


class Text(Struct, frozen=True):
    """Each row is a paragraph."""

    title: str
    rows: list[str]


Section = Figures | Table | Text


class Outline(Struct, frozen=True):
    name: str
    about: list[str]
    sections: list[Section]


def pruned(sections: Iterable[Section]) -> list[Section]:
    """Without the sections, and the columns, that have nothing in them."""
    return [_narrowed(one) if isinstance(one, Table) else one for one in sections if one.rows]


def _narrowed(table: Table) -> Table:
    kept = [n for n in range(len(table.columns)) if any(row.cells[n] for row in table.rows)]
    rows = [replace(row, cells=tuple(row.cells[n] for n in kept)) for row in table.rows]
    return replace(table, columns=tuple(table.columns[n] for n in kept), rows=rows)

"""What a sheet is made of: parts, and in each the cells that the cursor can rest on."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

# Along the line, with gaps or with commas; in columns, narrow or with room for facts; or as text.
Style = Literal["along", "listed", "columns", "wide", "prose"]


class Subject(Struct, frozen=True):
    """The row of the sheet that a cell shows, by the section of a ruling and the row's name."""

    section: str
    name: str = ""
    # Within that row: a key that holds a table, and perhaps one row of the table.
    table: str = ""
    row: str = ""


class Cell(Struct, frozen=True):
    name: str
    value: str = ""
    # Shown after the value: a weapon's damage, or the hashes towards a skill.
    facts: str = ""
    # It prices the next level, so it is worked out only for the cell under the cursor.
    working: Callable[[], str] = str
    # What Enter does: run a command, put the start of one on the line, or ask whom to aim at.
    run: str = ""
    fill: str = ""
    aims: Callable[[str], str] | None = None
    subject: Subject | None = None
    # Other words that find it.
    also: str = ""
    role: str = "plain"
    depth: int = 0


class Part(Struct, frozen=True):
    title: str
    cells: list[Cell]
    style: Style = "columns"
    # The first parts are told by their cells, and go without a rule above them.
    ruled: bool = True
    # Words in the rule, after the title.
    key: str = ""

"""One thing that can be changed from a sheet."""

import re
from collections.abc import Callable

from msgspec import Struct

from tui.app.panes.character.cells import Subject


class Field(Struct, frozen=True):
    """`line` makes the command from what was typed. With no `guide`, nothing is asked.

    One that `opens` something has no line: it leads to that subject's own fields.
    """

    label: str
    value: str
    line: Callable[[str], str] = str
    guide: str = ""
    opens: Subject | None = None

    @property
    def mended(self) -> bool:
        """Text is put on the line to be mended, where a number is typed afresh."""
        return not re.fullmatch(r"[-\d.]*|yes|no", self.value)

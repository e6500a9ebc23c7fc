"""One thing that can be changed from a sheet."""

import re
from collections.abc import Callable

from msgspec import Struct


class Field(Struct, frozen=True):
    """`line` makes the command from what was typed. With no `guide`, nothing is asked."""

    label: str
    value: str
    line: Callable[[str], str]
    guide: str = ""

    @property
    def mended(self) -> bool:
        """Text is put on the line to be mended, where a number is typed afresh."""
        return not re.fullmatch(r"[-\d.]*|yes|no", self.value)

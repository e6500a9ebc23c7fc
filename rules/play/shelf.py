"""The campaign's encounters, tables and library, as a command sees them, without their files."""

from typing import Any, Literal

from msgspec import Struct

from rules.book.library import Library
from rules.errors import Refusal
from rules.log.drawn import Table
from rules.sheet.sheet import Gear, Record

# Each is the name of a folder.
Prepared = Literal["encounters", "tables"]
PREPARED: tuple[Prepared, ...] = ("encounters", "tables")


class Encounter(Record, frozen=True):
    """`sheets` are NPCs of its own, as their files would have them."""

    name: str
    lines: tuple[str, ...]
    title: str = ""
    notes: str = ""
    sheets: dict[str, Any] = {}


class Running(Struct):
    """The encounters that a command is inside, and how many lines they have run."""

    names: list[str] = []
    lines: int = 0


class Shelf:
    """This one is empty. Whatever cannot be had raises a Refusal that says why."""

    def __init__(self, library: Library | None = None) -> None:
        self.library = library or Library()

    def names(self, kind: Prepared) -> list[str]:
        return []

    def table(self, name: str) -> Table:
        raise Refusal(f'There is no table called "{name}".')

    def encounter(self, name: str) -> Encounter:
        raise Refusal(f'There is no encounter called "{name}".')

    def gear(self, name: str) -> Gear | None:
        """The library's item of that name, if it has one."""
        found = self.library.find("gear", name)
        return found.gear if found else None

    def place(self, name: str, *keys: str) -> str:
        """Where something in an encounter is written, for a message."""
        return f"encounter {name}"

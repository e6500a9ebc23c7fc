"""The shelf as an old entry found it, so that editing a file changes no past."""

from collections.abc import Sequence

from rules.book.library import Copied
from rules.log.drawn import FRIGHT, Drawn, Table, TableRead
from rules.log.entries import Entry
from rules.log.rolled import Thrown
from rules.log.steps import Step
from rules.play.shelf import Encounter, Prepared, Shelf
from rules.preparing.events import EncounterBegan, LibraryRead


class AsItWas(Shelf):
    """`entries` are its session's, ending with it. What it never used is read from today's file."""

    def __init__(self, today: Shelf, entries: Sequence[Entry]) -> None:
        events = entries[-1].events
        rows = (row for x in events if isinstance(x, LibraryRead) for row in x.rows)
        scripted = any(isinstance(x, EncounterBegan) for x in events)
        super().__init__(Copied(rows) if scripted else today.library)
        used = {name for x in events if isinstance(x, Drawn) for name in x.tables}
        copies = (x.table for entry in entries for x in entry.events if isinstance(x, TableRead))
        self._today = today
        self._tables = {table.name: table for table in copies if table.name in used}
        begun = (x.encounter for x in events if isinstance(x, EncounterBegan))
        self._encounters = {encounter.name: encounter for encounter in begun}
        frightened = any(isinstance(x, Thrown) and Step.TABLE.names(x.step) for x in events)
        self._lacked = {FRIGHT} - used if frightened else set()

    def names(self, kind: Prepared) -> list[str]:
        if kind == "encounters":
            return sorted({*self._encounters, *self._today.names(kind)})
        return sorted({*self._tables, *self._today.names(kind)} - self._lacked)

    def table(self, name: str) -> Table:
        return self._tables.get(name) or self._today.table(name)

    def encounter(self, name: str) -> Encounter:
        return self._encounters.get(name) or self._today.encounter(name)

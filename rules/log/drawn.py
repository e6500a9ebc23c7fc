"""Random tables, and the events of rolling on one."""

from rules.limits import Total
from rules.log.event import Event
from rules.sheet.sheet import Record

# The table that a failed fright check rolls on, if the campaign has it.
FRIGHT = "fright"


class Table(Record, frozen=True):
    """`results` rise, each beside the highest total that gives it. The last takes any higher."""

    name: str
    dice: str
    results: tuple[tuple[Total, str], ...]
    title: str = ""

    def result(self, total: int) -> str:
        return next((text for most, text in self.results if total <= most), self.results[-1][1])


class TableRead(Event, frozen=True, tag="table read"):
    """A copy, logged once a session, by which a fix finds the table as it was."""

    table: Table

    AUDIENCE = "gm"


class Drawn(Event, frozen=True, tag="drawn"):
    """A result with its own dice and tables filled in. `tables` are all that were rolled on."""

    tables: tuple[str, ...]
    text: str
    who: str = ""

    AUDIENCE = "party"

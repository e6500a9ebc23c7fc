"""Entries: the events of one command, which land and are taken back together."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from rules.log.corrections import Correction, Fixed, Revealed, Undone
from rules.log.event import Event, Ref


class Entry(Struct, frozen=True, gc=False):
    """Number 0 is a run of events outside any entry, which cannot be undone."""

    session: int
    number: int
    events: tuple[Event, ...]

    @property
    def ref(self) -> Ref:
        return Ref(self.session, self.number)

    @property
    def at(self) -> datetime | None:
        return self.events[0].at

    @property
    def by(self) -> str:
        return self.events[0].by

    @property
    def line(self) -> str:
        return self.events[0].line

    @property
    def corrects(self) -> bool:
        return isinstance(self.events[0], Correction)

    @property
    def undoes(self) -> list[Ref]:
        return [event.aim(self.session) for event in self.events if isinstance(event, Undone)]

    @property
    def reveals(self) -> list[Ref]:
        return [event.aim(self.session) for event in self.events if isinstance(event, Revealed)]

    @property
    def fixes(self) -> Ref | None:
        first = self.events[0]
        return first.aim(self.session) if isinstance(first, Fixed) else None


def grouped(session: int, events: Iterable[Event]) -> list[Entry]:
    entries: list[Entry] = []
    run: list[Event] = []
    for event in events:
        # An entry's first event has its time, so a number used twice still parts two entries.
        if run and (event.entry != run[0].entry or event.at is not None):
            entries.append(Entry(session, run[0].entry, tuple(run)))
            run = []
        run.append(event)
    return [*entries, Entry(session, run[0].entry, tuple(run))] if run else entries


def stamped(ref: Ref, events: Sequence[Event], at: datetime | None, by: str, line: str) -> Entry:
    first = replace(events[0], entry=ref.entry, at=at, by=by, line=line)
    rest = (replace(event, entry=ref.entry) for event in events[1:])
    return Entry(ref.session, ref.entry, (first, *rest))


def people(events: Iterable[Event]) -> list[str]:
    """The ids of the characters that these events speak of, in order."""
    found = (who for event in events for who in event.people)
    return list(dict.fromkeys(filter(None, found)))

"""One session folded under its corrections, with the state before each of its entries."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.log.entries import Entry
from rules.log.event import Event, Ref, fold
from rules.log.folding import Contradiction
from rules.log.secrets import made_open, without_secrets
from rules.log.state import State


class Verdict(Struct, frozen=True):
    """What standing corrections say of an entry: who undid, replaced or revealed it."""

    undone_by: Ref | None = None
    fix: Entry | None = None
    revealed_by: Ref | None = None


class Fault(Struct, frozen=True):
    """An entry that could not be applied, and so was left out whole."""

    ref: Ref
    problem: str


Verdicts = dict[Ref, Verdict]
_STANDS = Verdict()


def weigh(corrections: Iterable[Entry], verdicts: Verdicts) -> None:
    """Add the verdicts of corrections, given latest first: one that was undone has none."""
    for entry in corrections:
        if verdicts.get(entry.ref, _STANDS).undone_by:
            continue
        for target in entry.undoes:
            old = verdicts.get(target, _STANDS)
            verdicts[target] = replace(old, undone_by=old.undone_by or entry.ref)
        if fixed := entry.fixes:
            old = verdicts.get(fixed, _STANDS)
            verdicts[fixed] = replace(old, fix=old.fix or entry)
        for target in entry.reveals:
            verdicts[target] = replace(verdicts.get(target, _STANDS), revealed_by=entry.ref)


class SessionLog:
    """`states[n]` is the state before `entries[n]`, so there is one more state than entries.

    A `public` one leaves out whatever is secret.
    """

    def __init__(
        self,
        session: int,
        start: State,
        entries: Sequence[Entry],
        later: Verdicts,
        public: bool = False,
    ) -> None:
        self.session = session
        self.entries: list[Entry] = []
        self.states = [start]
        self.faults: list[Fault] = []
        self.later = later
        self._public: dict[Ref, tuple[Event, ...]] | None = {} if public else None
        self.verdicts = dict(later)
        weigh((entry for entry in reversed(entries) if entry.corrects), self.verdicts)
        # Spares making a Ref for each of the many entries that have no verdict.
        self._judged = {ref.entry for ref in self.verdicts}
        for entry in entries:
            self.add(entry)

    @property
    def state(self) -> State:
        return self.states[-1]

    def verdict(self, entry: Entry) -> Verdict:
        return self.verdicts.get(entry.ref, _STANDS)

    def effect(self, entry: Entry) -> tuple[Event, ...]:
        """The events that count in an entry's place."""
        if self._public and entry.number:
            return self._public[entry.ref]
        return self._standing(entry)

    def _standing(self, entry: Entry) -> tuple[Event, ...]:
        if entry.corrects:
            return ()
        if entry.number not in self._judged:
            return entry.events
        verdict = self.verdict(entry)
        if verdict.undone_by:
            return ()
        events = verdict.fix.events[1:] if verdict.fix else entry.events
        return made_open(events) if verdict.revealed_by else events

    def add(self, entry: Entry) -> None:
        state, events = self.states[-1], self._standing(entry)
        if self._public is not None and entry.number:
            events = self._public[entry.ref] = without_secrets(events, state)
        try:
            state = fold(state, events)
        except Contradiction as contradiction:
            self.faults.append(Fault(entry.ref, str(contradiction)))
            state = self.states[-1]
        self.entries.append(entry)
        self.states.append(state)

    def place(self, number: int) -> int | None:
        """The index of the entry with this number."""
        found = (n for n in reversed(range(len(self.entries))) if self.entries[n].number == number)
        return next(found, None) if number else None

    @property
    def last_number(self) -> int:
        return next((entry.number for entry in reversed(self.entries) if entry.number), 0)

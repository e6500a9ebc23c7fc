"""Adding to a session the entries that it lacks, from the user's copies or another machine's."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from rules.log.corrections import Correction, Undone
from rules.log.entries import Entry, stamped
from rules.log.event import Event, Ref
from rules.log.session import Verdicts, weigh
from rules.points.events import Awarded, Bought
from rules.sessions.events import Ended, Started
from saves.following import Found, Sought, find, followed
from saves.parts import joined
from saves.session_file import Part, contesting, inserted, parse, render

# The line of the entries that are made here, which no command can have.
_OWN_LINE = "restore"


class Grafted(Struct):
    """What was added, to tell the user."""

    # Each entry's old ref and its new one, which differ if its number had been taken.
    moved: list[tuple[Ref, Ref]] = []
    remarks: list[str] = []
    warnings: list[str] = []

    def __len__(self) -> int:
        return len(self.moved)


class Graft:
    """`into` is the part of the session that takes entries, and `kept` the one that does not."""

    def __init__(self, session: int, kept: Sequence[Part], into: Part, done: Grafted) -> None:
        self._session, self._done, self._path = session, done, into.path
        self._kept = [part for part in kept if part.path != into.path]
        self._data, self._contested = into.data, into.head.contested
        self._own = [event for entry in into.entries for event in entry.events]
        self._all = list(joined([*self._kept, into]))
        # Where each entry that has been added is now, by where it was.
        self._added: dict[Ref, Entry] = {}

    def add(self, entries: Iterable[Entry], comment: str) -> None:
        """An entry goes back in its own place if that is free, since later ones may rest on it.

        Once one has had to go at the end, so do those after it, which keeps them in order.
        """
        present = {entry.at: entry for entry in self._all if entry.number}
        ahead: list[Event] = []
        # The entries that took these ones' numbers.
        rivals: list[Entry] = []
        displaced = False
        for entry in entries:
            if not entry.number:
                ahead += entry.events
                continue
            if entry.at in present:
                self._added[entry.ref] = present[entry.at]
            else:
                numbers = {other.number for other in self._all}
                if not displaced and entry.number in numbers:
                    displaced = True
                    rivals = [x for x in self._all if x.number >= entry.number]
                    self._contested = min(self._contested or entry.number, entry.number)
                number = max(numbers) + 1 if displaced else entry.number
                events = (replace(self._aimed(event), entry=number) for event in entry.events)
                new = self._added[entry.ref] = Entry(self._session, number, tuple(events))
                self._put(self._lacking(ahead, number, displaced), new, f"{comment}: {entry.line}")
                self._done.moved.append((entry.ref, new.ref))
                self._remark_on_twin(new, rivals)
            ahead = []

    def _remark_on_twin(self, entry: Entry, rivals: Sequence[Entry]) -> None:
        """Both sides may have entered one award or purchase. Only the GM knows."""
        if gist := _points(entry):
            for twin in [rival for rival in rivals if _points(rival) == gist][:1]:
                self._done.warnings.append(
                    f"{twin.ref} and {entry.ref} both do `{entry.line}`. "
                    f"If once was meant: `undo {entry.ref}`."
                )

    def _aimed(self, event: Event) -> Event:
        if isinstance(event, Correction):
            target = self._added.get(event.aim(self._session))
            if target and event.target_at in (None, target.at):
                return replace(event, target=target.number, target_at=target.at)
        return event

    def _lacking(self, ahead: list[Event], number: int, displaced: bool) -> list[Event]:
        """The sheets and settings that were logged ahead of an entry may be there already."""
        if displaced:
            there = self._all
        else:
            kept = [entry for part in self._kept for entry in part.entries]
            there = kept[_after(kept, number) :][:1]
        logged = [event for entry in there if not entry.number for event in entry.events]
        started = any(isinstance(x, Started) for entry in self._all for x in entry.events)
        again = displaced and started
        return [x for x in ahead if x not in logged and not (again and isinstance(x, Started))]

    def _put(self, ahead: list[Event], entry: Entry, comment: str) -> None:
        earlier = (n for n, event in enumerate(self._own, 1) if 0 < event.entry < entry.number)
        place = max(earlier, default=0)
        # Behind whatever was logged ahead of it and is still there.
        while ahead and self._own[place : place + 1] == ahead[:1]:
            place, ahead = place + 1, ahead[1:]
        events = [*ahead, *entry.events]
        text = render(Entry(self._session, entry.number, tuple(events)), f"{entry.ref} {comment}")
        self._data, self._own[place:place] = inserted(self._data, place, text), events
        new = [Entry(self._session, 0, tuple(ahead)), entry] if ahead else [entry]
        where = _after(self._all, entry.number)
        self._all[where:where] = new

    def undo_repeats(self, user: str) -> None:
        """A session starts once and pays once, however many machines saw it do so."""
        verdicts: Verdicts = {}
        aimed = (followed(x, self._find)[0] for x in reversed(self._all) if x.corrects)
        weigh((entry for entry in aimed if entry.corrects), verdicts)
        undone = {ref: verdict.undone_by for ref, verdict in verdicts.items() if verdict.undone_by}
        own = {entry.ref: entry for entry in self._all if entry.line == _OWN_LINE}
        for kind, verb in ((Started, "started"), (Ended, "ended")):
            plain = (entry for entry in self._all if not entry.corrects)
            doing = [x for x in plain if any(isinstance(event, kind) for event in x.events)]
            standing = [entry for entry in doing if entry.ref not in undone]
            why = f"both sides {verb} session {self._session}"
            for again in standing[1:]:
                if again.number:
                    self._undo(again, user, why)
            # Two machines that have each merged have each undone the other's.
            if not standing and len(doing) > 1 and all(undone[x.ref] in own for x in doing):
                for undo in [x for x in own.values() if doing[0].ref in x.undoes]:
                    self._undo(undo, user, why)

    def _find(self, session: int, sought: Sought) -> Found:
        return find(self._all, sought, 0) if session == self._session else Found(sought.number)

    def _undo(self, target: Entry, user: str, why: str) -> None:
        ref = Ref(self._session, max(entry.number for entry in self._all) + 1)
        first = target.events[0]
        summary = first.summary if isinstance(first, Undone) else f"{target.ref} {target.line}"
        redo = isinstance(first, Undone)
        undo = Undone(summary=summary, redo=redo, target=target.number, target_at=target.at)
        told = f"{'Redid' if redo else 'Undid'} {summary}: {why}."
        self._put([], stamped(ref, [undo], datetime.now(UTC), user, _OWN_LINE), told)
        self._done.remarks.append(told)

    def text(self) -> bytes:
        """The file with all that was added. Raises a Refusal if that could not be read back."""
        data = contesting(self._data, self._contested) if self._contested else self._data
        joined([*self._kept, parse(self._path, data, self._session)])
        return data


def _points(entry: Entry) -> list[object]:
    """What an entry awards or buys, however it was typed."""
    gist: list[object] = []
    for event in () if entry.corrects else entry.events:
        if isinstance(event, Awarded):
            gist.append((event.who, event.points, event.to))
        elif isinstance(event, Bought):
            gist.append((event.who, event.gain.id))
    return gist


def _after(entries: Sequence[Entry], number: int) -> int:
    """The index after the last entry with a lower number."""
    return max((n for n, entry in enumerate(entries, 1) if 0 < entry.number < number), default=0)

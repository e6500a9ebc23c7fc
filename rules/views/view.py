"""The one projection: the log as the GM or the players may know it.

Whatever players are shown is built from a `View` alone. Theirs is folded from the log without its
secrets, and then each event and state is veiled, so there is nothing in it to leak.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from rules.log.digest import LedgerLine, ledger
from rules.log.edits import Files, edits
from rules.log.event import Event, Ref, fold
from rules.log.history import History
from rules.log.secrets import without_secrets
from rules.log.session import SessionLog
from rules.log.state import State
from rules.telling.narrator import Moment, moments
from rules.telling.rows import Row
from rules.views.entries import entry_rows
from rules.views.narration import narrated, sentences
from rules.views.veil import shown, veiled

_ROWS: WeakKeyDictionary[SessionLog, dict[int, list[Row]]] = WeakKeyDictionary()


class SessionView:
    """One session. A `place` is an entry's index, and players may see nothing at some."""

    def __init__(self, view: "View", night: SessionLog) -> None:
        self.number = night.session
        self._view, self._night = view, night
        # The entries themselves, with their lines, numbers and corrections, are the GM's.
        self.log = None if view.players else night

    def __len__(self) -> int:
        return len(self._night.entries)

    def state_at(self, place: int) -> State:
        """Before the entry at `place`, or after them all for the session's length."""
        state = self._night.states[place]
        return veiled(state) if self._view.players else state

    def moments(self, place: int) -> list[Moment]:
        """What stands of an entry."""
        night, entry = self._night, self._night.entries[place]
        if not entry.number or any(fault.ref == entry.ref for fault in night.faults):
            return []
        found = moments(night.effect(entry), night.states[place])
        return list(filter(None, map(shown, found))) if self._view.players else found

    def rows(self, place: int) -> list[Row]:
        known = _ROWS.setdefault(self._night, {})
        if place not in known:
            if self._view.players:
                known[place] = narrated(self.moments(place)) or self._revealed(place)
            else:
                known[place] = entry_rows(self._night, place)
        return known[place]

    def _revealed(self, place: int) -> list[Row]:
        """A secret is told where it is revealed too, since its own place may be long past."""
        entry, told = self._night.entries[place], list[str]()
        for ref in () if self._night.verdict(entry).undone_by else entry.reveals:
            session = self._view.session(ref.session)
            if (there := session._night.place(ref.entry)) is not None:
                told += sentences(narrated(session.moments(there)))
        text = f"Revealed: {' '.join(told)}"
        return [Row(text, text, tone="note")] if told else []

    def versions(self) -> Iterator[tuple[object, object]]:
        """For each place: what tells its entry apart, and what changes if it is mended."""
        for entry in self._night.entries:
            verdict = self._night.verdict(entry)
            yield entry.ref, (bool(verdict.undone_by), verdict.fix and verdict.fix.ref)

    def date(self) -> datetime | None:
        """Of the first entry that can be seen."""
        seen = (x.at for place, x in enumerate(self._night.entries) if x.at and self.rows(place))
        return next(seen, None)

    def ledger(self, upto: int | None = None) -> list[LedgerLine]:
        """Its awards and purchases, in so many entries."""
        last = max((entry.number for entry in self._night.entries[:upto]), default=0)
        return self._view.numbered(line for line in ledger(self._night) if line.ref.entry <= last)


class View:
    def __init__(self, history: History, players: bool = False) -> None:
        self.players = players
        self._history = history.without_secrets() if players else history
        self.sessions = self._history.sessions
        self._source = history

    def following(self, history: History) -> "View":
        """The same viewer's view of `history`. One that has merely grown is not folded again."""
        if history is not self._source:
            return View(history, self.players)
        if (own := self._history.latest) and (night := history.latest):
            for entry in night.entries[len(own.entries) :]:
                own.add(entry)
        return self

    def foretold(self, events: Sequence[Event], files: Files) -> list[str]:
        """For the players: what has happened so far in a command that is not yet logged."""
        logged = self._history.state
        state = fold(logged, edits(logged, files))
        told = filter(None, map(shown, moments(without_secrets(events, state), state)))
        return sentences(narrated(list(told)))

    def state(self, files: Files | None = None) -> State:
        """With `files`, also whatever has been edited since the last entry."""
        logged = self._history.state
        state = fold(logged, edits(logged, files)) if files else logged
        return veiled(state) if self.players else state

    def session(self, number: int) -> SessionView:
        return SessionView(self, self._history.session_log(number))

    @property
    def latest(self) -> SessionView | None:
        return self.session(self.sessions[-1]) if self.sessions else None

    def ledger(self, number: int) -> list[LedgerLine]:
        """A past session's, without folding it again."""
        return self.numbered(self._history.summary(number).ledger)

    def numbered(self, lines: Iterable[LedgerLine]) -> list[LedgerLine]:
        """Entries' numbers would count the secrets between them."""
        if not self.players:
            return list(lines)
        return [replace(line, ref=Ref(line.ref.session, 0)) for line in lines]

"""A private copy of recent entries, since an editor can save a stale file over newer ones."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

import msgspec
from msgspec import Raw, Struct

from rules.events import AnyEvent
from rules.log.entries import Entry, grouped
from rules.log.event import FORMAT
from rules.log.upgrade import upgrade
from saves.log import Log
from saves.private import Private

_SESSIONS = 2


class _Copy(Struct, array_like=True):
    """An entry is known by its time, which it keeps if it has to be restored under a new number."""

    at: datetime
    number: int
    # The entry's events, after any without a number that were logged ahead of it.
    events: Raw
    format: int = 1


def _events(copy: _Copy) -> list[AnyEvent]:
    events = msgspec.json.decode(copy.events)
    upgrade(events, copy.format)
    return msgspec.json.decode(msgspec.json.encode(events), type=list[AnyEvent])


class Recent:
    def __init__(self, private: Private) -> None:
        self._private = private
        self._copies: dict[int, dict[datetime, _Copy]] = {}
        # The sessions that lack an entry, whose copies are kept however old they grow.
        self._lacking: set[int] = set()
        self.read()

    def read(self) -> None:
        """Call this ahead of reading the log, so that a commit in between never seems a loss."""
        decode = msgspec.json.Decoder(_Copy).decode
        for name in self._private.names("recent-*"):
            if (number := name.removeprefix("recent-")).isdecimal():
                with suppress(msgspec.DecodeError):
                    self._hold(int(number), map(decode, self._private.lines(name)))

    def _hold(self, session: int, copies: Iterable[_Copy]) -> None:
        held = self._copies.setdefault(session, {})
        for copy in copies:
            # An entry that has a new number has a new place in the order too.
            if copy.at in held and held[copy.at].number != copy.number:
                del held[copy.at]
            held[copy.at] = copy

    def note(self, entries: Sequence[Entry]) -> None:
        """Copy entries of one session, whoever wrote them."""
        if not entries:
            return
        session = entries[0].session
        for old in [n for n in self._copies if n <= session - _SESSIONS and n not in self._lacking]:
            self._private.remove(f"recent-{old}")
            del self._copies[old]
        held, new = self._copies.get(session, {}), []
        for before, entry in pairwise([None, *entries]):
            if entry and entry.at and entry.number:
                known = held.get(entry.at)
                if known is None or known.number != entry.number:
                    ahead = before.events if before and not before.number else ()
                    events = Raw(msgspec.json.encode((*ahead, *entry.events)))
                    new.append(_Copy(entry.at, entry.number, events, FORMAT))
        if new:
            self._hold(session, new)
            self._private.append(f"recent-{session}", [msgspec.json.encode(copy) for copy in new])

    def erased(self, log: Log) -> list[Entry]:
        """The copies that the log no longer has, oldest first."""
        found = []
        for session, copies in sorted(self._copies.items()):
            present = {x.at for x in log.as_written(session)}
            for copy in copies.values():
                if copy.at not in present:
                    with suppress(msgspec.DecodeError):
                        found += grouped(session, _events(copy))
        self._lacking = {entry.session for entry in found}
        return found

    def forget(self) -> None:
        self._copies.clear()
        self._private.remove("recent-*")

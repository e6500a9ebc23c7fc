"""A private copy of recent entries, since an editor can save a stale file over newer ones."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

import msgspec
from msgspec import Raw, Struct

from rules.log.entries import Entry, grouped
from rules.log.events import AnyEvent
from saves.log import Log
from saves.private import Private

_SESSIONS = 2


class _Copy(Struct, array_like=True):
    """An entry is known by its time, which it keeps if it has to be restored under a new number."""

    at: datetime
    number: int
    # The entry's events, after any without a number that were logged ahead of it.
    events: Raw


class Recent:
    def __init__(self, private: Private) -> None:
        self._private = private
        self._copies: dict[int, dict[datetime, _Copy]] = {}
        # Read ahead of the log, so that another's commit in between is never taken for a loss.
        for session in self._sessions():
            self._held(session)

    def _sessions(self) -> list[int]:
        names = self._private.names("recent-*")
        return sorted(int(name[7:]) for name in names if name[7:].isdecimal())

    def _held(self, session: int) -> dict[datetime, _Copy]:
        if session not in self._copies:
            self._copies[session] = copies = {}
            decode = msgspec.json.Decoder(_Copy).decode
            for line in self._private.lines(f"recent-{session}"):
                with suppress(msgspec.DecodeError, UnicodeDecodeError):
                    copy = decode(line)
                    copies[copy.at] = copy
        return self._copies[session]

    def note(self, entries: Sequence[Entry]) -> None:
        """Copy entries of one session, whoever wrote them."""
        if not entries:
            return
        session = entries[0].session
        held = self._held(session)
        if not held:
            for old in (old for old in self._sessions() if old <= session - _SESSIONS):
                self._private.remove(f"recent-{old}")
                self._copies.pop(old, None)
        new = []
        for before, entry in pairwise([None, *entries]):
            if entry and entry.at and entry.at not in held:
                events = (*(before.events if before and not before.number else ()), *entry.events)
                new.append(_Copy(entry.at, entry.number, Raw(msgspec.json.encode(events))))
        held |= {copy.at: copy for copy in new}
        if new:
            self._private.append(f"recent-{session}", [msgspec.json.encode(copy) for copy in new])

    def erased(self, log: Log) -> list[Entry]:
        """The copies that the log no longer has, oldest first."""
        held, found = self._copies, []
        later = (session for session in log.sessions() if held and session >= min(held))
        present = {entry.at for session in later for entry in log.entries(session)}
        for session, copies in sorted(held.items()):
            for copy in copies.values():
                if copy.at not in present:
                    with suppress(msgspec.DecodeError):
                        events = msgspec.json.decode(copy.events, type=tuple[AnyEvent, ...])
                        found += grouped(session, events)
        return found

    def forget(self) -> None:
        self._copies.clear()
        self._private.remove("recent-*")

"""The whole log folded, now or as the table saw it, using whatever snapshots still hold."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from typing import Literal, Protocol

import msgspec

from rules.errors import Refusal
from rules.log.digest import Snapshot, Summary, summary
from rules.log.entries import Entry
from rules.log.event import Ref
from rules.log.session import Fault, SessionLog, Verdicts, weigh
from rules.log.state import State

# Raise this whenever the fold, the state or a summary changes, so that old snapshots are dropped.
FOLD_VERSION = b"6"


# The live log, the latest replay or trial correction, and the log without its secrets.
Slot = Literal["live", "other", "public"]


class Archive(Protocol):
    """The session files, and a place for snapshots that may forget anything at any time."""

    def sessions(self) -> Sequence[int]: ...
    def entries(self, session: int) -> Sequence[Entry]: ...
    def reading(self, sessions: Sequence[int]) -> AbstractContextManager[None]:
        """Says that these sessions are about to be read, in this order."""

    def fingerprint(self, session: int) -> bytes: ...
    def reaching_back(self, session: int) -> Sequence[Entry]:
        """The session's corrections if any of them aims at an earlier session; else none."""

    def snapshot(self, session: int, key: bytes) -> Snapshot | None: ...
    def summary(self, session: int, key: bytes) -> Summary | None: ...
    def keep(self, key: bytes, snapshot: Snapshot, night: SessionLog, slot: Slot) -> None:
        """A snapshot pushes out only the last one of its own slot."""


class History:
    """One view of the log.

    With `upto`, it holds only the entries and corrections made by then. With `extra`, it is the
    log as it would be after those entries. A `public` one has no secrets. A snapshot's key
    chains the files so far with the later corrections that touch them, so every view shares the
    snapshots that it can.
    """

    def __init__(
        self,
        archive: Archive,
        upto: Ref | None = None,
        extra: Sequence[Entry] = (),
        public: bool = False,
    ) -> None:
        self.archive = archive
        self._upto, self._extra, self._public = upto, extra, public
        known = {*archive.sessions(), *(entry.session for entry in extra)}
        self.sessions = sorted(n for n in known if upto is None or n <= upto.session)
        verdicts: Verdicts = {}
        self._later: dict[int, Verdicts] = {}
        for session in reversed(self.sessions):
            self._later[session] = {ref: v for ref, v in verdicts.items() if ref.session == session}
            last = session == self.sessions[-1]
            entries = self._entries(session) if last else archive.reaching_back(session)
            weigh((entry for entry in reversed(entries) if entry.corrects), verdicts)
            verdicts = {ref: v for ref, v in verdicts.items() if ref.session < session}
        self._files = {session: archive.fingerprint(session) for session in self.sessions[:-1]}
        self._keys, link = dict[int, bytes](), FOLD_VERSION + (b" public" if public else b"")
        for session, file in self._files.items():
            link = blake2b(link + file + _gist(self._later[session]), digest_size=16).digest()
            self._keys[session] = link
        self._outdated = False
        self._recent: tuple[SessionLog, list[Fault]] | None = None
        self._last: tuple[SessionLog, list[Fault]] | None = None

    def _entries(self, session: int) -> Sequence[Entry]:
        entries = self.archive.entries(session) if session in self.archive.sessions() else ()
        if self._upto and session == self._upto.session:
            seen = [n for n, entry in enumerate(entries) if 0 < entry.number <= self._upto.entry]
            entries = entries[: seen[-1] + 1] if seen else entries[:0]
        return [*entries, *(entry for entry in self._extra if entry.session == session)]

    def _folded(self, session: int) -> tuple[SessionLog, list[Fault]]:
        """A session, and the faults of those before it."""
        for held in (self._last, self._recent):
            if held and held[0].session == session:
                return held
        place = self.sessions.index(session)
        first, start = 0, Snapshot(State(), [])
        for earlier in reversed(range(place)):
            number = self.sessions[earlier]
            if self._recent and self._recent[0].session == number:
                found: Snapshot | None = _snapshot(*self._recent)
            else:
                found = self.archive.snapshot(number, self._keys[number])
            if found:
                first, start = earlier + 1, found
                break
        with self.archive.reading(run := self.sessions[first : place + 1]):
            for number in run:
                entries, later = self._entries(number), self._later[number]
                night = SessionLog(number, start.state, entries, later, self._public)
                folded = night, start.faults
                start = _snapshot(*folded)
                self._keep(start, night)
        if session == self.sessions[-1]:
            self._last = folded
        else:
            self._recent = folded
        return folded

    def _keep(self, snapshot: Snapshot, night: SessionLog) -> None:
        if night.session not in self._keys:
            return
        # A replay can outlast an edit of the files, and its keys then name what is gone.
        self._outdated |= self.archive.fingerprint(night.session) != self._files[night.session]
        if not self._outdated:
            slot: Slot = "other" if self._upto or self._extra else "live"
            self.archive.keep(
                self._keys[night.session], snapshot, night, "public" if self._public else slot
            )

    def without_secrets(self) -> "History":
        return History(self.archive, self._upto, self._extra, public=True)

    def corrected_since(self, other: "History") -> set[int]:
        """The sessions whose entries this view may judge otherwise. The latest is always one."""
        differing = (n for n, later in self._later.items() if later != other._later.get(n))
        return {*differing, *self.sessions[-1:]}

    def distance(self, other: "History") -> int:
        """How many past sessions end otherwise in this view, and so must be folded again."""
        return sum(key != other._keys.get(session) for session, key in self._keys.items())

    def session_log(self, session: int) -> SessionLog:
        require_session(self.sessions, session)
        return self._folded(session)[0]

    @property
    def latest(self) -> SessionLog | None:
        """The latest session."""
        return self.session_log(self.sessions[-1]) if self.sessions else None

    @property
    def state(self) -> State:
        return self.latest.state if self.latest else State()

    @property
    def faults(self) -> list[Fault]:
        return _snapshot(*self._folded(self.sessions[-1])).faults if self.sessions else []

    def find(self, ref: Ref) -> tuple[SessionLog, int]:
        """An entry's session and its index there."""
        night = self.session_log(ref.session)
        if (place := night.place(ref.entry)) is None:
            raise Refusal(f"There is no entry {ref}. That session runs to {night.last_number}.")
        return night, place

    def summary(self, session: int) -> Summary:
        key = self._keys.get(session)
        return (key and self.archive.summary(session, key)) or summary(self.session_log(session))


def _gist(verdicts: Verdicts) -> bytes:
    """Without the fixes' times and users, so that a commit finds the snapshots of its trial."""
    gist = [
        (ref, v.undone_by, v.fix and v.fix.events[1:], v.revealed_by)
        for ref, v in sorted(verdicts.items())
    ]
    return msgspec.msgpack.encode(gist)


def _snapshot(night: SessionLog, earlier: list[Fault]) -> Snapshot:
    return Snapshot(night.state, [*earlier, *night.faults])


def require_session(sessions: Sequence[int], session: int) -> None:
    if session not in sessions:
        span = f"They run from {sessions[0]} to {sessions[-1]}." if sessions else ""
        raise Refusal(f"There is no session {session}. {span or 'None has been played.'}")


def seen_at(archive: Archive, session: int, entry: int | None = None) -> History:
    """The log as the table saw it at an entry, or at the last entry of a session."""
    require_session(archive.sessions(), session)
    numbers = [found.number for found in archive.entries(session)]
    if entry is not None and (not entry or entry not in numbers):
        last = max(numbers, default=0)
        raise Refusal(f"There is no entry {session}.{entry}. That session runs to {last}.")
    return History(archive, Ref(session, max(numbers, default=0) if entry is None else entry))

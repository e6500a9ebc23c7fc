"""The session files of a campaign, with the user's cache of what is known about them."""

import os
import re
from collections.abc import Callable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar, get_args

from msgspec import Struct

from rules.errors import Refusal
from rules.events import AnyEvent
from rules.log.digest import Snapshot, Summary, summary
from rules.log.entries import Entry
from rules.log.history import Slot
from rules.log.session import SessionLog
from saves import session_file
from saves.disk import BadFile, Stamp, listing, make_folder, read_stamped, stamp_of, write_file
from saves.private import Private

# Told of each session as it is read, with the number of sessions in all.
Progress = Callable[[int, int], None]
_NAME = re.compile(r"(\d{1,7})\.toml", re.ASCII)
# How many parsed sessions stay in memory, besides the latest.
_HELD = 2
T = TypeVar("T")


class _Known(Struct, array_like=True):
    """What need not be read again while a file's stamp stands."""

    stamp: Stamp
    fingerprint: bytes
    reaching_back: list[tuple[int, tuple[AnyEvent, ...]]]


class _Open(Struct):
    data: bytes
    stamp: Stamp
    # What the last scan had found, which is older if the file changed before it was read.
    listed: Stamp
    entries: list[Entry]


class Log:
    """The `Archive` of `rules.log.history`. With no `cache`, everything is read every time."""

    def __init__(self, folder: Path, cache: Private | None) -> None:
        self.folder = folder / "sessions"
        self.progress: Progress | None = None
        # Files that are not named as sessions, and the first entry that each session lacks.
        self.strays: list[str] = []
        self.gaps: dict[int, int] = {}
        # False while a history's keys may not match the files, when its snapshots would be wrong.
        self.keeping = True
        self._cache = cache
        self._names: dict[int, str] = {}
        self._stamps: dict[int, Stamp] = {}
        self._listed: dict[str, Stamp] = {}
        self._open: dict[int, _Open] = {}
        self._known = (cache and cache.load("index", dict[int, _Known])) or {}
        self._learnt = False

    def path(self, session: int) -> Path:
        return self.folder / self._names.get(session, f"{session:04}.toml")

    def scan(self) -> set[int]:
        """Look at the folder again, and give the sessions that have changed, come or gone."""
        if (files := listing(self.folder)) == self._listed:
            return set()
        names, stamps, self.strays = dict[int, str](), dict[int, Stamp](), []
        for name, stamp in files.items():
            if not (found := _NAME.fullmatch(name)) or not (session := int(found[1])):
                self.strays.append(name)
            elif names.setdefault(session, name) != name:
                raise BadFile(self.folder / name, f"has the same number as {names[session]}.")
            else:
                stamps[session] = stamp
        changed = {n for n in {*stamps, *self._stamps} if stamps.get(n) != self._stamps.get(n)}
        self._names, self._stamps, self._listed = names, dict(sorted(stamps.items())), files
        return changed

    def vacant(self, session: int) -> bool:
        """Whether the file is missing or empty, as it is for a moment while an editor saves."""
        return session not in self._stamps or not self._stamps[session][1]

    def latest_changed(self) -> bool:
        """A cheap look, for polling: only the folder's newest file and its successor."""
        if not self._stamps:
            return bool(listing(self.folder))
        last = self.sessions()[-1]
        try:
            stamp = stamp_of(self.path(last).stat())
        except OSError:
            return True
        return stamp != self._stamps[last] or os.path.exists(self.path(last + 1))

    def sessions(self) -> Sequence[int]:
        return list(self._stamps)

    def _bytes(self, session: int) -> tuple[bytes, Stamp]:
        if session not in self._stamps:
            raise BadFile(self.path(session), "is missing.")
        data, stamp = read_stamped(self.path(session), session_file.MOST_BYTES)
        if stamp != self._stamps[session] and session != max(self._stamps):
            self.keeping = False
        return data, stamp

    def _read(self, session: int) -> _Open:
        held = self._open.get(session)
        if held is None or self._stamps.get(session) not in (held.stamp, held.listed):
            data, stamp = self._bytes(session)
            if self.progress:
                self.progress(self.sessions().index(session), len(self._stamps))
            entries = _entries(self.path(session), data, session, held)
            held = _Open(data, stamp, self._stamps[session], entries)
            numbers = enumerate((entry.number for entry in entries if entry.number), 1)
            self.gaps.pop(session, None)
            if gap := next((due for due, number in numbers if number != due), None):
                self.gaps[session] = gap
            latest = max(self._stamps)
            for other in [n for n in self._open if n not in (session, latest)][:-_HELD]:
                del self._open[other]
            self._open[session] = held
        return held

    def entries(self, session: int) -> Sequence[Entry]:
        return self._read(session).entries

    def _facts(self, session: int) -> _Known:
        known = self._known.get(session)
        if known is None or known.stamp != self._stamps.get(session):
            (data, stamp), entries = self._bytes(session), list[Entry]()
            # Few files correct an earlier one, and the rest need no parsing to show it.
            if b"past_session" in data:
                held = self._read(session)
                data, stamp, entries = held.data, held.stamp, held.entries
            corrections = [(entry.number, entry.events) for entry in entries if entry.corrects]
            known = _Known(stamp, blake2b(data, digest_size=16).digest(), corrections)  # type: ignore[arg-type]
            self._known[session], self._learnt = known, True
        return known

    def fingerprint(self, session: int) -> bytes:
        return self._facts(session).fingerprint

    def reaching_back(self, session: int) -> Sequence[Entry]:
        return [Entry(session, number, x) for number, x in self._facts(session).reaching_back]

    def remember(self) -> None:
        if self._cache and self._learnt:
            self._cache.save("index", {n: k for n, k in self._known.items() if n in self._stamps})
        self._learnt = False

    def _kept(self, name: str, key: bytes, kind: type[tuple[bytes, T]]) -> T | None:
        for slot in get_args(Slot):
            found = self._cache and self._cache.load(f"{name}.{slot}", kind)
            if found and found[0] == key:
                return found[1]
        return None

    def snapshot(self, session: int, key: bytes) -> Snapshot | None:
        return self._kept(f"{session}.state", key, tuple[bytes, Snapshot])

    def summary(self, session: int, key: bytes) -> Summary | None:
        return self._kept(f"{session}.summary", key, tuple[bytes, Summary])

    def keep(self, key: bytes, snapshot: Snapshot, night: SessionLog, slot: Slot) -> None:
        if self._cache and self.keeping:
            self._cache.save(f"{night.session}.state.{slot}", (key, snapshot))
            self._cache.save(f"{night.session}.summary.{slot}", (key, summary(night)))

    def append(self, session: int, entries: Sequence[Entry], text: bytes) -> None:
        """Replace the file with its old bytes and `text`. Raises Overtaken if it has changed."""
        try:
            session_file.parse(self.path(session), text, session)
        except BadFile as bad:
            raise Refusal(f"That is more than the log can hold: {bad.problem}") from None
        old = self._read(session).entries if session in self._stamps else ()
        self._write(session, self.text(session) + text, [*old, *entries])

    def text(self, session: int) -> bytes:
        if session in self._stamps:
            return self._read(session).data
        return f"# Hashmark session {session}\n".encode()

    def rewrite(self, session: int, data: bytes) -> None:
        """As `append`, for `text` with entries put in anywhere."""
        self._write(session, data, session_file.parse(self.path(session), data, session))

    def _write(self, session: int, data: bytes, entries: list[Entry]) -> None:
        if len(data) > session_file.MOST_BYTES:
            raise BadFile(self.path(session), "is full. Go on in a new session.")
        make_folder(self.folder)
        was = self._read(session).stamp if session in self._stamps else None
        stamp = write_file(self.path(session), data, was)
        self._open[session] = _Open(data, stamp, stamp, entries)
        self._stamps[session] = self._listed[self.path(session).name] = stamp
        if was is None:
            self._stamps = dict(sorted(self._stamps.items()))


def _entries(path: Path, data: bytes, session: int, held: _Open | None) -> list[Entry]:
    entries = session_file.parse(path, data, session)
    if held and data.startswith(held.data) and entries[: len(held.entries)] == held.entries:
        # Keeping the old objects lets a reader see at a glance that the file has only grown.
        return [*held.entries, *entries[len(held.entries) :]]
    return entries

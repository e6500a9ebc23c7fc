"""The session files of a campaign, with the user's cache of what is known about them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

from rules.errors import Refusal
from rules.events import AnyEvent
from rules.log.entries import Entry
from rules.log.event import FORMAT, Ref
from rules.log.history import FOLD_VERSION
from saves import growing, session_file
from saves.disk import BadFile, make_folder, read_stamped, write_file
from saves.following import Finder, Found, Sought, find, followed
from saves.parts import joined
from saves.private import Private
from saves.read_ahead import ReadAhead, reading
from saves.session_file import Followed, Head, Part
from saves.session_folder import SessionFolder, Stamps, is_continuation
from saves.snapshots import Snapshots

# Told of each session as it is read, with the number of sessions in all.
Progress = Callable[[int, int], None]
# How many parsed sessions stay in memory, besides the latest.
_HELD = 2
_INDEX = f"index-{FORMAT}-{FOLD_VERSION.decode()}"


class _Known(Struct, array_like=True, gc=False):
    """What need not be read again while a session's stamps stand."""

    stamps: Stamps
    fingerprint: bytes
    reaching_back: tuple[tuple[int, tuple[AnyEvent, ...]], ...]
    format: int
    follows: tuple[Followed, ...]
    last: Followed | None
    # The entries that later sessions have asked after.
    found: tuple[tuple[Sought, Found], ...] = ()


class _Open(Struct):
    parts: list[Part]
    stamps: Stamps
    # What the last scan had found, which is older if a file changed before it was read.
    listed: Stamps
    written: list[Entry]
    # With each correction aimed at its entry, which an edit of any session can move.
    entries: list[Entry] | None = None


class Log(Snapshots):
    """The `Archive` of `rules.log.history`. With no `cache`, everything is read every time."""

    def __init__(self, folder: Path, cache: Private | None) -> None:
        super().__init__(cache)
        self.files = SessionFolder(folder)
        self.progress: Progress | None = None
        # Of the sessions read so far: the first entry that each lacks, and what is wrong with
        # each correction that has lost its entry.
        self.gaps: dict[int, int] = {}
        self.astray: dict[Ref, str] = {}
        self._open: dict[int, _Open] = {}
        self._known = (cache and cache.load(_INDEX, dict[int, _Known])) or {}
        self._learnt = False
        self._ahead: ReadAhead | None = None

    def scan(self) -> set[int]:
        """Look at the folder again, and give the sessions that have changed, come or gone."""
        if changed := self.files.scan():
            self._forget(changed)
        return changed

    def _forget(self, changed: set[int]) -> None:
        first = min(changed)
        self.astray = {ref: why for ref, why in self.astray.items() if ref.session < first}
        for held in self._open.values():
            held.entries = None

    def sessions(self) -> Sequence[int]:
        return list(self.files.stamps)

    def path(self, ref: Ref) -> Path:
        """The file that holds an entry."""
        paths = self.files.paths(ref.session)
        if len(paths) == 2 and any(x.ref == ref for x in self.parts(ref.session)[0].entries):
            return paths[0]
        return paths[-1] if paths else self.files.first(ref.session)

    def _bytes(self, session: int) -> tuple[dict[Path, bytes], Stamps]:
        if session not in self.files.stamps:
            raise BadFile(self.files.first(session), "is missing.")
        texts, stamps = dict[Path, bytes](), Stamps()
        for path in self.files.paths(session):
            texts[path], stamps[path.name] = read_stamped(path, session_file.MOST_BYTES)
        if stamps == self.files.stamps[session]:
            return texts, self.files.stamps[session]
        if session != max(self.files.stamps):
            self.keeping = False
        return texts, stamps

    @contextmanager
    def reading(self, sessions: Sequence[int]) -> Iterator[None]:
        """Says that these sessions are about to be read, in this order."""
        if self._ahead or len(sessions) < 2:
            yield
            return
        folder, stamps = self.files.folder, self.files.stamps
        files = [
            (folder / name, n, x[1]) for n in sessions for name, x in stamps.get(n, {}).items()
        ]
        try:
            with reading(files) as self._ahead:
                yield
        finally:
            self._ahead = None

    def _read(self, session: int, replaying: bool = True) -> _Open:
        held, listed = self._open.get(session), self.files.stamps
        if held is None or listed.get(session) not in (held.stamps, held.listed):
            texts, stamps = self._bytes(session)
            if self.progress:
                self.progress(self.sessions().index(session) if replaying else 0, len(listed))
            parts = [
                (self._ahead and self._ahead.take(path, data, stamps[path.name], session))
                or self._parsed(path, data, session)
                for path, data in texts.items()
            ]
            written = joined(parts)
            if held and written[: len(held.written)] == held.written:
                # Keeping the old objects lets a reader see at a glance that it has only grown.
                written[: len(held.written)] = held.written
            held = _Open(parts, stamps, listed[session], written)
            numbers = enumerate((entry.number for entry in written if entry.number), 1)
            self.gaps.pop(session, None)
            if gap := next((due for due, number in numbers if number != due), None):
                self.gaps[session] = gap
            latest = max(listed)
            for other in [n for n in self._open if n not in (session, latest)][:-_HELD]:
                del self._open[other]
            self._open[session] = held
        return held

    def _parsed(self, path: Path, data: bytes, session: int) -> Part:
        held = self._open.get(session)
        for old in held.parts if held else ():
            if old.path == path and (part := growing.grown(old, data, session)):
                return part
        if self._cache and path == self.files.paths(max(self.files.stamps))[-1]:
            return growing.latest(self._cache, path, data, session)
        return session_file.parse(path, data, session)

    def parts(self, session: int) -> Sequence[Part]:
        return self._read(session).parts if session in self.files.stamps else ()

    def as_written(self, session: int) -> Sequence[Entry]:
        return self._read(session).written if session in self.files.stamps else ()

    def entries(self, session: int) -> Sequence[Entry]:
        held = self._read(session)
        if held.entries is None:
            numbered = {entry.number: entry for entry in held.written}

            def finder(within: int, sought: Sought) -> Found:
                if within != session:
                    return self.find(within, sought)
                if (there := numbered.get(sought.number)) and sought.at and there.at == sought.at:
                    return Found(sought.number)
                # Whatever moved an entry has aimed the corrections of its own session anew.
                return find(held.written, sought, 0)

            held.entries = self._aimed(held.written, finder)
        return held.entries

    def _aimed(self, entries: Sequence[Entry], finder: Finder) -> list[Entry]:
        aimed = list(entries)
        for place, entry in enumerate(entries):
            if entry.corrects:
                aimed[place], problem = followed(entry, finder)
                if problem:
                    self.astray[entry.ref] = problem
        return aimed

    def find(self, session: int, sought: Sought) -> Found:
        """Where an entry is now, read from the session only if nothing quicker can tell."""
        if session not in self.files.stamps:
            return Found(0)
        known = self._facts(session)
        if known.last and (known.last.entry, known.last.at) == (sought.number, sought.at):
            return Found(sought.number)
        if (found := dict(known.found).get(sought)) is None:
            texts = self._bytes(session)[0].values()
            number, at = sought.number, sought.at
            if at and any(session_file.plainly_holds(data, number, at) for data in texts):
                found = Found(number)
            else:
                held = self._read(session)
                found = find(held.written, sought, held.parts[-1].head.contested)
            known.found, self._learnt = (*known.found, (sought, found)), True
        return found

    def _facts(self, session: int) -> _Known:
        known = self._known.get(session)
        if known is None or known.stamps != self.files.stamps.get(session):
            known = self._known[session] = self._learn(session)
            self._learnt = True
        return known

    def _learn(self, session: int) -> _Known:
        texts, stamps = self._bytes(session)
        (path, data), *others = texts.items()
        head, last = session_file.head_of(path, data), session_file.last_of(data, session)
        entries: Sequence[Entry] = ()
        # Few files correct an earlier one, and the rest need no parsing to show it.
        if others or not head or not last or b"past_session" in data:
            held = self._read(session, replaying=False)
            stamps, entries, head = held.stamps, held.written, held.parts[-1].head
            texts = {part.path: part.data for part in held.parts}
            timed = (Followed(session, x.number, x.at) for x in entries[::-1] if x.number and x.at)
            last = next(timed, None)

        def finder(within: int, sought: Sought) -> Found:
            return find(entries, sought, 0) if within == session else Found(sought.number)

        # Aimed within the session now, and at the earlier ones whenever they are asked for.
        aimed = self._aimed(entries, finder)
        corrections = tuple((entry.number, entry.events) for entry in aimed if entry.corrects)
        # With the format, so that no snapshot left by an older release is taken for this one's.
        hashed = b"\0".join([b"%d" % FORMAT, *texts.values()])
        fingerprint = blake2b(hashed, digest_size=16).digest()
        return _Known(stamps, fingerprint, corrections, head.format, head.follows, last)

    def fingerprint(self, session: int) -> bytes:
        return self._facts(session).fingerprint

    def reaching_back(self, session: int) -> Sequence[Entry]:
        corrections = [Entry(session, n, x) for n, x in self._facts(session).reaching_back]

        def finder(within: int, sought: Sought) -> Found:
            return Found(sought.number) if within == session else self.find(within, sought)

        return self._aimed(corrections, finder)

    def follows(self, session: int) -> Sequence[Followed]:
        """What the session's file says that it came after."""
        if session == next(reversed(self.files.stamps)):
            return self.parts(session)[-1].head.follows
        return self._facts(session).follows

    def format(self, session: int) -> int:
        """The format that a session began in, as it was last read."""
        if any(map(is_continuation, self.files.paths(session))):
            return 1
        if held := self._open.get(session):
            return held.parts[0].head.format
        return (self._known.get(session) or self._facts(session)).format

    def remember(self) -> None:
        if self._cache and self._learnt:
            present = self.files.stamps
            self._cache.save(_INDEX, {n: k for n, k in self._known.items() if n in present})
        self._learnt = False

    def writable(self, session: int, parts: Sequence[Part]) -> Part:
        """The one of a session's `parts` that takes entries, or else the beginning of it."""
        if parts and parts[-1].head.format == FORMAT:
            return parts[-1]
        continued = any(part.data or is_continuation(part.path) for part in parts)
        path = self.files.continuation(session) if continued else self.files.first(session)
        follows = self._to_follow(session, parts)
        return Part(path, session_file.heading(path, session, follows), Head(FORMAT, follows), [])

    def _to_follow(self, session: int, parts: Sequence[Part]) -> tuple[Followed, ...]:
        """The session before, and any before that which format 1 left with none to vouch for it."""
        begun = (x for part in parts for x in part.entries)
        lasts = [Followed(session, x.number, x.at) for x in begun if x.number and x.at][-1:]
        for earlier in reversed([n for n in self.files.stamps if n < session]):
            known = self._facts(earlier)
            lasts += [known.last] if known.last else []
            if known.format > 1:
                break
        return tuple(reversed(lasts))

    def append(self, session: int, entries: Sequence[Entry], text: bytes) -> Path:
        """Replace the file with its old bytes and `text`. Raises Overtaken if it has changed."""
        old = self.writable(session, self.parts(session))
        try:
            session_file.parse(old.path, b"format = %d\n%b" % (FORMAT, text), session)
        except BadFile as bad:
            raise Refusal(f"That is more than the log can hold: {bad.problem}") from None
        held = self._read(session) if session in self.files.stamps else _Open([], {}, {}, [], [])
        part = Part(old.path, old.data + text, old.head, [*old.entries, *entries])
        if len(part.data) > session_file.MOST_BYTES:
            raise BadFile(part.path, "is full. Go on in a new session.")
        make_folder(self.files.folder)
        stamp = write_file(part.path, part.data, held.stamps.get(part.path.name))
        self.files.wrote(session, part.path, stamp)
        parts = [*(other for other in held.parts if other.path != part.path), part]
        aimed = None if held.entries is None else [*held.entries, *entries]
        stamps = self.files.stamps[session]
        self._open[session] = _Open(parts, stamps, stamps, [*held.written, *entries], aimed)
        return part.path

"""Joining what two machines have each added to a session."""

from collections.abc import Sequence
from pathlib import Path

from rules.errors import Refusal
from rules.log.entries import Entry
from rules.log.event import FORMAT
from saves.copies import session_copied
from saves.disk import BadFile, Overtaken, Stamp, blaming, read_stamped, write_file
from saves.grafting import Graft, Grafted
from saves.locking import locked
from saves.log import Log
from saves.parts import Clash, joined
from saves.session_file import MOST_BYTES, Head, Part, heading, parse

# Which side the lines after each of git's markers belong to. The third is the common ancestor's.
_NEXT = {
    ("both", b"<<<<<<<"): "ours",
    ("ours", b"|||||||"): "neither",
    ("ours", b"======="): "theirs",
    ("neither", b"======="): "theirs",
    ("theirs", b">>>>>>>"): "both",
}
_MARKERS = {marker for _, marker in _NEXT}


def sides(path: Path, data: bytes) -> list[bytes]:
    """A file with conflict markers as each side had it; any other, as it is."""
    ours, theirs, side, marked = [], [], "both", False
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        if line[:7] in _MARKERS:
            if (side, line[:7]) not in _NEXT:
                raise _incomplete(path, number)
            side, marked = _NEXT[side, line[:7]], True
            continue
        if side in ("both", "ours"):
            ours.append(line)
        if side in ("both", "theirs"):
            theirs.append(line)
    if side != "both":
        raise _incomplete(path, None)
    return [b"".join(ours), b"".join(theirs)] if marked else [data]


def _incomplete(path: Path, line: int | None) -> BadFile:
    advice = f"Get them back with `git checkout -m sessions/{path.name}`."
    return BadFile(path, f"has lost some of its conflict markers. {advice}", line)


def merge(folder: Path, user: str) -> Grafted:
    """Each session's own entries keep their numbers, and the other side's come after them."""
    done, log = Grafted(), Log(folder, None)
    with locked(folder):
        log.scan()
        copies: dict[int, list[Path]] = {}
        for name in log.files.strays:
            if session := session_copied(name, log.sessions()):
                copies.setdefault(session, []).append(log.files.folder / name)
        try:
            for session in sorted({*log.sessions(), *copies}):
                _merge_session(log, session, copies.get(session, []), user, done)
        except Overtaken:
            raise Refusal("A file was saved again just now. Try once more.") from None
    return done


def _merge_session(log: Log, session: int, copies: list[Path], user: str, done: Grafted) -> None:
    stamps: dict[Path, Stamp] = {}
    versions: dict[Path, list[bytes]] = {}
    for path in (*log.files.paths(session), *copies):
        data, stamps[path] = read_stamped(path, MOST_BYTES)
        versions[path] = sides(path, data)
    if not copies and [len(texts) for texts in versions.values()] == [1]:
        return
    read = {path: [parse(path, x, session) for x in texts] for path, texts in versions.items()}
    marked = [parts[0] for path, parts in read.items() if len(parts) > 1 and path not in copies]
    own = [read[path].pop(0) for path in log.files.paths(session)]
    others = [part for parts in read.values() for part in parts]
    try:
        joined(own)
    except Clash:
        # The older release added to the first part, whose numbers must stand.
        others.insert(0, own[1])
        own[1] = _emptied(own[1], session)
    if not others:
        return
    into = log.writable(session, own)
    graft, count = Graft(session, own, into, done), len(done.moved)
    for other in others:
        _remark_on_edits(joined(own), other, done)
        graft.add(other.entries, "From a merge")
    graft.undo_repeats(user)
    unmarked = {part.path: part.data for part in marked}
    # The new entries land first, so that a merge which is cut short can be run again.
    texts = {into.path: graft.text()} if len(done.moved) > count else {}
    for path, text in (texts | {p: x for p, x in unmarked.items() if p not in texts}).items():
        write_file(path, text, stamps.get(path))
        done.remarks.append(f"Wrote sessions/{path.name}.")
    for copy in copies:
        done.remarks.append(f"sessions/{copy.name} is now {_set_aside(copy).name}; it can go.")
    log.scan()


def _emptied(part: Part, session: int) -> Part:
    follows = part.head.follows
    return Part(part.path, heading(part.path, session, follows), Head(FORMAT, follows), [])


def _remark_on_edits(own: Sequence[Entry], other: Part, done: Grafted) -> None:
    times = {entry.at: entry for entry in own if entry.number}
    for entry in other.entries:
        same = times.get(entry.at)
        if same and same.number == entry.number and not entry.corrects and same != entry:
            done.warnings.append(f"Entry {same.ref} was edited on one side. This side's stands.")


def _set_aside(copy: Path) -> Path:
    aside = copy.with_name(f"{copy.name}.merged")
    while aside.exists():
        aside = aside.with_name(f"{aside.name}.merged")
    with blaming(copy, "renamed"):
        return copy.rename(aside)

"""What a merge, a backup or a sync tool has done to a log that still opens."""

from collections.abc import Iterator
from itertools import pairwise

from rules.character.profile import bought_as
from rules.log.event import Ref
from rules.log.history import History
from rules.log.session import SessionLog
from rules.names import listed
from rules.points.events import Bought
from saves.copies import session_copied
from saves.disk import BadFile, read_bytes
from saves.following import Sought
from saves.log import Log
from saves.session_file import MOST_BYTES, parse

# How many missing sessions in a row are named one by one.
_MOST_NAMED = 12
# The purchases so far, by who made each and what it came to.
Purchases = dict[tuple[str, str, str], Ref]


def doubts(log: Log, history: History, first_session: int) -> list[str]:
    """Each of these means that the totals may be wrong."""
    return [
        *_missing(log, history, first_session),
        *_cut_short(log),
        *_copied(log),
        *_astray(log, history),
    ]


def _missing(log: Log, history: History, first_session: int) -> Iterator[str]:
    if not (sessions := log.sessions()):
        return
    # A log may begin at any number. Only its first file, or its making no sense, can tell.
    earlier = [row.session for row in log.follows(sessions[0]) if row.session < sessions[0]]
    start = [min([first_session, *earlier]) - 1] if earlier or history.faults else []
    for before, after in pairwise([*start, *sessions]):
        gone = range(before + 1, after)
        names = [f"sessions/{session:04}.toml" for session in (*gone[:_MOST_NAMED], *gone[-1:])]
        if len(gone) > _MOST_NAMED:
            yield f"{names[0]} to {names[-1]} are missing. Put them back from git or a backup."
        elif len(gone) > 1:
            told = listed(names[:-1], "and", _MOST_NAMED)
            yield f"{told} are missing. Put them back from git or a backup."
        elif gone:
            yield f"{names[0]} is missing. Put it back from git or a backup."


def _cut_short(log: Log) -> Iterator[str]:
    for session in log.sessions():
        for row in log.follows(session):
            if row.session not in log.files.stamps:
                continue
            if log.find(row.session, Sought(row.entry, row.at)).number:
                continue
            later, first = log.files.paths(session)[-1], log.files.first(row.session)
            lost = f"entry {row.session}.{row.entry}, which sessions/{later.name} followed"
            if first not in (paths := log.files.paths(row.session)):
                yield f"sessions/{first.name} is missing, with {lost}. Put it back."
                continue
            second = log.files.continuation(row.session)
            cause = "It may be an old backup"
            if second not in paths and log.format(row.session) == 1 and row.session != session:
                cause += f", or {second.name} may be missing"
            yield (
                f"sessions/{(first if row.session == session else paths[-1]).name} lacks {lost}. "
                f"{cause}: put the newer file back. If the entry was cut on purpose, delete its "
                f"row under `follows` in {later.name}."
            )


def _copied(log: Log) -> Iterator[str]:
    for name in log.files.strays:
        if holds_more(log, name):
            session = session_copied(name, log.sessions())
            yield (
                f"sessions/{name} looks like another copy of session {session}, and is not read. "
                "`hashmark restore --merge` brings in its entries; if they are unwanted, delete it."
            )


def holds_more(log: Log, name: str) -> bool:
    """Whether a stray file is a copy of a session's, with entries that the session lacks."""
    if not (session := session_copied(name, log.sessions())):
        return False
    path = log.files.folder / name
    try:
        copy = parse(path, read_bytes(path, MOST_BYTES), session)
    except BadFile:
        return True
    times = {entry.at for entry in log.as_written(session)}
    return any(entry.number and entry.at not in times for entry in copy.entries)


def _astray(log: Log, history: History) -> Iterator[str]:
    for ref, problem in sorted(log.astray.items()):
        verdict = history.session_log(ref.session).verdicts.get(ref)
        if not (verdict and verdict.undone_by):
            yield (
                f"sessions/{log.path(ref).name}: entry {ref} {problem}. "
                f"Type `undo {ref}`, and make the correction again if it is still wanted."
            )


def bought_twice(session: SessionLog, seen: Purchases) -> Iterator[str]:
    """A purchase that repeats one in `seen`, and was decided without knowing of it."""
    for entry, (before, after) in zip(session.entries, pairwise(session.states), strict=True):
        for event in session.effect(entry):
            if not isinstance(event, Bought) or event.who not in before.characters:
                continue
            first = seen.setdefault((event.who, event.gain.id, event.result), entry.ref)
            if first == entry.ref or any(fault.ref == entry.ref for fault in session.faults):
                continue
            was, now = (bought_as(x.profile(event.who), event.gain) for x in (before, after))
            # With no number of points, a line buys the next level, so it cannot leave that as is.
            idle = was == now and not any(map(str.isdigit, entry.line))
            if idle or _bare(now) != _bare(event.result):
                yield (
                    f"{after.name(event.who)} bought {event.result} twice, in {first} and "
                    f"{entry.ref}, as when two copies are merged. If once was meant: "
                    f"`undo {entry.ref}`."
                )


def _bare(result: str) -> str:
    """Without a closing remark in brackets, which other releases word otherwise."""
    return result.rpartition(" (")[0] if result.endswith(")") else result

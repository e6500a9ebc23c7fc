"""A correction follows its entry, whatever number a merge has given that."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from rules.log.corrections import Correction, Fixed, Undone
from rules.log.entries import Entry, stamped
from rules.log.event import Event, Ref
from rules.log.rolled import Remarked


class Sought(Struct, frozen=True, array_like=True):
    """What is known of an entry. Format 1 kept no time, but an undo's summary has the line."""

    number: int
    at: datetime | None
    summary: str = ""
    of_an_undo: bool = False


class Found(Struct, frozen=True, array_like=True):
    """The entry's number now, which is 0 if it has gone or cannot be told from another."""

    number: int
    sure: bool = True


# Looks in a session for an entry.
Finder = Callable[[int, Sought], Found]


def find(entries: Sequence[Entry], sought: Sought, contested: int) -> Found:
    """Two entries have had each number from `contested` on, if that is not 0."""
    numbered = {entry.number: entry for entry in entries if entry.number}
    there = numbered.get(sought.number)
    if sought.at:
        if there and there.at == sought.at:
            return Found(sought.number)
        return Found(next((n for n, entry in numbered.items() if entry.at == sought.at), 0))
    disputed = 0 < contested <= sought.number
    if not sought.summary:
        return Found(0 if disputed else sought.number)
    if there and _fits(there, sought) and not disputed:
        return Found(sought.number)
    least = contested if disputed else 0
    if like := [n for n, entry in numbered.items() if n >= least and _fits(entry, sought)]:
        return Found(like[0] if len(like) == 1 else 0)
    # The line may only have been mended by hand, so the undo stands as it did in format 1.
    return Found(0) if disputed else Found(sought.number, sure=there is None)


def _fits(entry: Entry, sought: Sought) -> bool:
    """An undo of an undo repeats that one's summary."""
    if isinstance(first := entry.events[0], Undone):
        return first.summary == sought.summary
    return not sought.of_an_undo and sought.summary.partition(" ")[2] == entry.line


def _sought(event: Correction) -> Sought:
    if event.target_at is None and isinstance(event, Undone):
        return Sought(event.target, None, event.summary, event.redo)
    return Sought(event.target, event.target_at)


def followed(entry: Entry, finder: Finder) -> tuple[Entry, str]:
    """A correcting entry as it counts now, and what is wrong with it if anything is."""
    events, problem = list[Event](), ""
    for event in entry.events:
        if not isinstance(event, Correction):
            events.append(event)
            continue
        aim = event.aim(entry.session)
        found = finder(aim.session, _sought(event))
        if found.number and Ref(aim.session, found.number) < entry.ref:
            same = found.number == event.target
            events.append(event if same else replace(event, target=found.number))
            if not found.sure:
                problem = f"undoes {aim}, which no longer has the line that it undid"
            continue
        problem = f"corrects what was {aim}, which has gone or been renumbered; left out"
        if isinstance(event, Fixed):
            break
    if tuple(events) == entry.events:
        return entry, problem
    events = events or [Remarked(text=f"This entry {problem}.", private=True)]
    return stamped(entry.ref, events, entry.at, entry.by, entry.line), problem

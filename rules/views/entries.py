"""One entry of a session in words, marked with what corrections have said of it."""

from msgspec.structs import replace

from rules.log.corrections import Undone
from rules.log.event import Ref
from rules.log.rolled import Discarded
from rules.log.session import SessionLog
from rules.telling.rows import Row
from rules.views.narration import narrate


def near(ref: Ref, session: int) -> str:
    """An entry as it is spoken of within a session."""
    return str(ref.entry) if ref.session == session else str(ref)


def entry_rows(night: SessionLog, place: int) -> list[Row]:
    """For the GM, who sees every entry, whether it stands or not."""
    entry, state = night.entries[place], night.states[place]
    verdict = night.verdict(entry)
    if not entry.number:
        return []
    problem = next((fault.problem for fault in night.faults if fault.ref == entry.ref), None)
    if verdict.undone_by:
        return _struck(night, place, f"undone by {near(verdict.undone_by, night.session)}")
    if problem:
        return _struck(night, place, f"left out: {problem}")
    if verdict.fix and not entry.corrects:
        mark = f"fixed by {near(verdict.fix.ref, night.session)}"
        # What else the fix did is told under its own entry.
        mended = [x for x in night.effect(entry) if not isinstance(x, Discarded | Undone)]
        return [*_struck(night, place, mark), *narrate(mended, state)]
    rows = narrate(night.effect(entry) or entry.events, state)
    # The mended rolls are shown under their own entry, when that is in this session.
    if entry.fixes and entry.fixes.session == night.session:
        besides = narrate((x for x in entry.events if isinstance(x, Discarded | Undone)), state)
        return [replace(rows[0], what=f"{rows[0].what}: {entry.line}"), *besides]
    return rows


def _struck(night: SessionLog, place: int, mark: str) -> list[Row]:
    rows = narrate(night.entries[place].events, night.states[place])
    return [
        replace(row, note="" if number else mark, tone="struck", roll=0)
        for number, row in enumerate(rows)
    ]

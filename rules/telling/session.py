"""One entry of a session in words, marked with what corrections have said of it."""

from msgspec.structs import replace

from rules.log.events import Ref
from rules.log.night import Night
from rules.telling.narration import narrate
from rules.telling.rows import Row


def near(ref: Ref, session: int) -> str:
    """An entry as it is spoken of within a session."""
    return str(ref.entry) if ref.session == session else str(ref)


def entry_rows(night: Night, place: int, gm: bool = True) -> list[Row]:
    """The GM sees every entry. Players see only what stands, as it stands."""
    entry, state = night.entries[place], night.states[place]
    verdict = night.verdict(entry)
    if not entry.number:
        return []
    if not gm:
        return narrate(night.effect(entry), state, gm=False)
    if verdict.undone_by:
        return _struck(night, place, f"undone by {near(verdict.undone_by, night.session)}")
    if verdict.fix and not entry.corrects:
        mark = f"fixed by {near(verdict.fix.ref, night.session)}"
        return [*_struck(night, place, mark), *narrate(night.effect(entry), state)]
    rows = narrate(entry.events, state)
    if problem := next((f.problem for f in night.faults if f.ref == entry.ref), None):
        return _struck(night, place, f"left out: {problem}")
    # The mended rolls are shown under their own entry, when that is in this session.
    if entry.fixes and entry.fixes.session == night.session:
        return [replace(rows[0], what=f"{rows[0].what}: {entry.line}"), *_not_kept(rows)]
    return rows


def _not_kept(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.what == "not kept"]


def _struck(night: Night, place: int, mark: str) -> list[Row]:
    rows = narrate(night.entries[place].events, night.states[place])
    return [
        replace(row, note="" if number else mark, tone="struck", roll=0)
        for number, row in enumerate(rows)
    ]

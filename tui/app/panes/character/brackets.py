"""The brackets in a sheet's notes, as cells that roll for that character."""

from collections.abc import Iterator
from functools import partial

from rules.language.phrases import typed_name
from rules.log.state import State
from rules.rolls.picking import picks
from tui.app.panes.character.cells import Cell


def _attack(who: str, written: str, foe: str) -> str:
    return f"attack {typed_name(who)} {typed_name(foe)} {written}"


def bracket_cells(state: State, who: str) -> Iterator[Cell]:
    sheet = state.profile(who).sheet
    rows = [("the sheet", sheet.notes), *((name, row.notes) for name, row in sheet.traits.items())]
    rows += ((name, row.notes) for name, row in (sheet.skills | sheet.spells).items())
    rows += ((weapon.name, weapon.notes) for weapon in sheet.weapons)
    for source, notes in (row for row in rows if "[" in row[1]):
        for pick in picks(state, [notes], [who]):
            written, told = pick.written, partial(str, pick.problem or f"From {source}: {notes}")
            if pick.problem:
                yield Cell(written, working=told, role="quiet")
            elif pick.needs == "foe":
                yield Cell(written, working=told, aims=partial(_attack, who, written))
            elif pick.needs == "modifier":
                yield Cell(written, working=told, fill=f"mod {typed_name(who)} {written} ")
            elif pick.needs in ("one", "any"):
                yield Cell(written, working=told, run=f"{typed_name(who)} {written}")
            else:
                yield Cell(written, working=told, run=written)

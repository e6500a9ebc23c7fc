"""Gear and money on a printed sheet."""

from rules.amounts import dollars
from rules.character.equipment import LOADS
from rules.gear import describing, owning
from rules.log.state import State
from tui.reports.printed.outline import Figure, Figures, Row, Table


def purse(state: State, whose: str) -> Figures:
    who = state.profile(whose)
    rows = [Figure("Money", dollars(who.money))] if describing.has_gear(state, whose) else []
    if who.load:
        level = f"{LOADS[who.encumbrance]} encumbrance"
        rows.append(Figure("Load", describing.pounds(who.load), level))
    return Figures("Money and load", rows)


def gear(state: State, whose: str) -> Table:
    rows = []
    for depth, item in describing.nested(state, whose) if describing.has_gear(state, whose) else ():
        one, weapons = item.gear, owning.uses_of(state, whose, item)
        shots = dict.fromkeys(describing.shots(state, whose, weapon.name) for weapon in weapons)
        told = [*describing.standing(state, whose, item), *describing.gives(item), *shots]
        cells = (
            item.name,
            str(item.count),
            describing.pounds(one.weight * item.count) if one.weight else "",
            dollars(one.cost * item.count) if one.cost else "",
        )
        rows.append(Row(cells, "; ".join(filter(None, (*told, one.notes))), depth))
    return Table("Gear", ("Item", "Count", "Weight", "Cost"), rows)

"""The Gear part of a sheet. What can be done with each thing is in `changes.py`."""

from collections.abc import Iterator
from functools import partial

from rules.amounts import dollars
from rules.gear import describing
from rules.gear.owning import typed_item
from rules.language.phrases import typed_name
from rules.log.state import State
from tui.app.panes.character.cells import Cell, Subject


def _working(state: State, who: str, name: str) -> str:
    item = next(item for item in state.profile(who).items.values() if item.name == name)
    told = describing.described(state, who, item) or "no weight or cost is given"
    return f"{name} ×{item.count}: {told}." if item.count > 1 else f"{name}: {told}."


def gear_cells(state: State, who: str) -> Iterator[Cell]:
    if not describing.has_gear(state, who):
        return
    profile, purse = state.profile(who), Subject("purse")
    told = f"{dollars(profile.money)}. Enter changes their money, or adds to their gear."
    yield Cell("Money", dollars(profile.money), working=lambda: told, subject=purse, role="points")
    if profile.load:
        load = f"{describing.load_working(profile)}."
        weight = describing.pounds(profile.load)
        yield Cell("Carrying", weight, working=lambda: load, subject=Subject("sheet"), also="load")
    for _, item in describing.nested(state, who):
        standing = describing.standing(state, who, item)
        heals = item.gear.heals
        yield Cell(
            item.name,
            f"×{item.count}" if item.count > 1 else "",
            f"({', '.join(standing)})" if standing else "",
            partial(_working, state, who, item.name),
            fill=f"use {typed_name(who)} {typed_item(item.name)} " if heals else "",
            subject=Subject("gear", item.name),
            also=f"{item.gear.notes} {item.gear.inside}",
        )

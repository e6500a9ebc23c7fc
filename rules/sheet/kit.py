"""What someone owns: the gear and money on their sheet, and what play has done with them since."""

import re
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO
from rules.names import family_of, key
from rules.sheet.sheet import Gear, Sheet, Weapon

# `Sabre (Thrust)` and `Sabre swing` are two uses of one weapon.
_USE = re.compile(
    r"[ ,]+\(?(thrust|swing|swung|stab|slash|thrown|bash|pommel|butt)\b[^()]*\)?$"
    r"| \((imp|cut|cr|ranged)\)$",
    re.I,
)
_BODILY = {
    "", "brawling", "karate", "boxing", "judo", "wrestling", "sumo-wrestling", "dx",
    "innate-attack",
}  # fmt: skip
# What an edit of the sheet adds to, where it replaces anything else.
_COUNTS = ("count", "used")


class Item(Struct, frozen=True):
    """Some gear as it stands. Those that are `dropped` or `broken` are part of its count."""

    gear: Gear
    dropped: int = 0
    broken: int = 0
    # The sheet's row when play last changed it. An edit since then applies as a difference.
    written: Gear | None = None

    @property
    def name(self) -> str:
        return self.gear.name

    @property
    def count(self) -> int:
        return self.gear.count

    @property
    def ready(self) -> int:
        return max(0, self.count - self.dropped - self.broken)


class Kit(Struct, frozen=True):
    """The money gained or spent in play, and the items that play has changed, by key."""

    money: Decimal = ZERO
    items: dict[str, Item] = {}


def item_of(sheet: Sheet, weapon: Weapon) -> str:
    """The name of the thing that a sheet's weapon is a use of. A claw or a spell has none."""
    if weapon.gear:
        return weapon.gear
    name = _USE.sub("", weapon.name) or weapon.name
    if listed := [g.name for g in sheet.gear if key(g.name) in (key(weapon.name), key(name))]:
        return listed[0]
    spell = key(weapon.skill) in map(key, sheet.spells)
    bodily = weapon.trait or spell or key(family_of(weapon.skill)[0]) in _BODILY
    made = weapon.weight or weapon.thrown or weapon.db or weapon.ammo or weapon.bulk
    return name if made or not bodily else ""


def written_gear(sheet: Sheet) -> dict[str, Gear]:
    """The sheet's gear, and then one of each weapon that it does not list there."""
    rows = {key(gear.name): gear for gear in sheet.gear}
    listed = set(rows)
    for weapon in sheet.weapons:
        name = item_of(sheet, weapon)
        if name and (key(name) not in rows or (weapon.weight and not rows[key(name)].weight)):
            row = rows[key(name)] if key(name) in listed else Gear(name)
            rows[key(name)] = replace(row, weight=weapon.weight)
    return rows


def _edited(item: Item, row: Gear | None, listed: bool) -> Item:
    """A row that is not `listed` among the sheet's gear only follows from a weapon."""
    was = item.written
    if was == row:
        return item
    if row is None:
        gear = replace(item.gear, count=max(0, item.count - (was.count if was else 0)))
    elif was is None and item.count and not listed:
        # What they own already has become a weapon, and there is no more of it than before.
        gear = replace(item.gear, weight=row.weight or item.gear.weight)
    elif was is None:
        gear = replace(row, count=row.count + item.count)
    else:
        edits = {n: getattr(row, n) for n in row.__struct_fields__}
        edits = {n: value for n, value in edits.items() if value != getattr(was, n)}
        for name in set(_COUNTS).intersection(edits):
            edits[name] = max(0, getattr(item.gear, name) + edits[name] - getattr(was, name))
        gear = replace(item.gear, **edits)
    dropped = min(item.dropped, gear.count)
    return Item(gear, dropped, min(item.broken, gear.count - dropped), row)


def items_of(sheet: Sheet, kit: Kit) -> dict[str, Item]:
    """Everything by its key, what is used up included."""
    rows = written_gear(sheet)
    items = {name: Item(row, written=row) for name, row in rows.items()}
    listed = {key(gear.name) for gear in sheet.gear} if kit.items else set()
    return items | {
        name: _edited(item, rows.get(name), name in listed) for name, item in kit.items.items()
    }


def restocked(sheet: Sheet, kit: Kit) -> Sheet:
    """The sheet with its gear and money as they stand, for a copy to start from."""
    if kit == Kit():
        return sheet
    items, listed = items_of(sheet, kit), {key(gear.name) for gear in sheet.gear}
    rows = {
        name: item.gear
        for name, item in items.items()
        if name in listed or (item.gear != item.written and (item.count or item.written))
    }
    gear = (x if key(x.inside) in rows else replace(x, inside="") for x in rows.values())
    return replace(sheet, gear=tuple(gear), money=max(ZERO, sheet.money + kit.money))


def containers(items: dict[str, Item], item: Item) -> list[Item]:
    """Whatever it is inside, the innermost first."""
    found: list[Item] = []
    while (outer := items.get(key(item.gear.inside))) and outer.count and outer not in found:
        found.append(item := outer)
    return found


def on_them(items: dict[str, Item], item: Item) -> bool:
    return all(not x.gear.stowed and x.count > x.dropped for x in (item, *containers(items, item)))


def acts(items: dict[str, Item], item: Item) -> bool:
    """Whether its DR, bonuses, DB and weapons count."""
    return item.ready > 0 and not item.gear.packed and on_them(items, item)


def load_of(items: dict[str, Item]) -> Decimal:
    """In pounds."""
    load = ZERO
    for item in items.values():
        if on_them(items, item):
            weight = item.gear.weight * (item.count - item.dropped)
            for outer in containers(items, item):
                weight = weight * (100 - outer.gear.lightens) / 100
            load += weight
    return load

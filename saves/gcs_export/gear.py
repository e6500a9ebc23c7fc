"""Gear and money, as rows of the two lists of equipment."""

from decimal import Decimal

from rules.amounts import ZERO, plain
from rules.character.equipment import DAMAGE_KINDS, every_weapon
from rules.names import key
from rules.sheet.kit import Item
from rules.sheet.sheet import Gear
from saves.gcs.converter import title
from saves.gcs.gear import pounds
from saves.gcs.node import Node, walk
from saves.gcs_export import bonuses
from saves.gcs_export.body import dr_features
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, add, amend, every, new_id, put, remove, set_notes, table

_CARRIED, _STOWED = "equipment", "other_equipment"
_MONEY = "Money"


def _rows(draft: Draft) -> dict[str, Row]:
    file = Node(draft.file)
    rows = walk(file.rows(_CARRIED) + file.rows(_STOWED))
    return {key(title(row)): row.data for row in reversed(list(rows))}


def write_gear(draft: Draft) -> None:
    rows, was, now = _rows(draft), draft.was.items, draft.now.items
    moves = []
    for name, item in now.items():
        old, row = was.get(name), rows.get(name)
        if row is None and item.count:
            row, old = {"id": new_id("e"), "description": item.name}, None
        if row is None:
            continue
        draft.items[name] = row
        if old is None or old.gear != item.gear or _place(old) != _place(item):
            _write(draft, row, old, item)
        if old is None or _place(old) != _place(item):
            moves.append((row, item))
    gone = [rows[name] for name in was.keys() - now.keys() if name in rows]
    gone += [rows[n] for n in was if n in rows and n in now and was[n].count and not now[n].count]
    for row, item in moves:
        _move(draft, row, item)
    for row in gone:
        _take_out(draft, row, contents=True)
    _write_money(draft)
    draft.cannot_say("GCS will take these as whole", (i.name for i in now.values() if i.broken))


def _place(item: Item) -> tuple[bool, str]:
    return item.gear.stowed or 0 < item.count == item.dropped, key(item.gear.inside)


def _fields(item: Item) -> Row:
    gear = item.gear
    return put(
        {},
        quantity=gear.count,
        equipped=not gear.packed and item.ready > 0,
        base_value=gear.cost and str(plain(gear.cost)),
        base_weight=gear.weight and f"{gear.weight.normalize():f} lb",
        max_uses=gear.uses,
        uses=gear.uses - gear.used,
    )


def _features(draft: Draft, gear: Gear) -> list[Row]:
    body, found = draft.now.body, list(bonuses.features(draft, gear.bonuses))
    shield = max(
        (
            gear.db,
            *(
                w.db
                for w, i in every_weapon(draft.now.sheet, draft.now.items)
                if i and i.name == gear.name
            ),
        )
    )
    found += bonuses.features(draft, {"defences": Decimal(shield)})
    covered: dict[str, list[str]] = {}
    for part in body.names:
        if place := next((p for p in (*body.covering(part), "all") if p in gear.dr), None):
            kinds = covered.setdefault(place, [])
            kinds += (
                [] if any(body.kind(part) in k for k in covered.values()) else [body.kind(part)]
            )
    for place, kinds in covered.items():
        armour = gear.dr[place]
        amounts = {"all": armour.all} | {k: armour.against(k) - armour.all for k in DAMAGE_KINDS}
        found += dr_features(kinds, amounts) if kinds else []
    if gear.lightens:
        found.append({"type": "contained_weight_reduction", "reduction": f"{gear.lightens}%"})
    return found


def _write(draft: Draft, row: Row, old: Item | None, item: Item) -> None:
    gear = item.gear
    before, after = _fields(old) if old else {}, _fields(item)
    amend(row, before, after)
    for name, figure in (("weight", f"{plain(gear.weight)} lb"), ("value", plain(gear.cost))):
        if before.get(f"base_{name}") != after.get(f"base_{name}"):
            row.pop(name, None)
            table(row, "calc")[name] = figure
            if old and any(not one.get("disabled") for one in every(row.get("modifiers"))):
                draft.cannot_say(f"GCS will apply their modifiers to the {name} of", [gear.name])
    if old is None or _features(draft, old.gear) != _features(draft, gear):
        put(row, features=_features(draft, gear))
    heals = (
        f"Restores {gear.heals} {gear.pool}" if gear.heals and not (old and old.gear.heals) else ""
    )
    if heals or gear.notes != (old.gear.notes if old else ""):
        set_notes(row, "; ".join(filter(None, (gear.notes, heals))))


def _take_out(draft: Draft, row: Row, contents: bool = False) -> None:
    """With `contents`, what it held stays where it was."""
    for name in (_CARRIED, _STOWED):
        if any(one is row for one in every(draft.file.get(name))):
            remove(draft.file[name], row)
            add(draft.file, name, *((row.get("children") or ()) if contents else ()))


def _move(draft: Draft, row: Row, item: Item) -> None:
    _take_out(draft, row)
    stowed, inside = _place(item)
    outer = draft.items.get(inside)
    held = draft.now.items.get(inside)
    if (
        outer
        and held
        and held.count
        and stowed <= _place(held)[0]
        and not any(one is outer for one in every([row]))
    ):
        outer["id"] = "E" + outer["id"][1:]
        add(outer, "children", row)
    else:
        add(draft.file, _STOWED if stowed else _CARRIED, row)


def _write_money(draft: Draft) -> None:
    if gained := draft.now.money - draft.was.money:
        row = {"id": new_id("e"), "description": _MONEY, "quantity": 1, "equipped": True}
        add(draft.file, _CARRIED, row | {"base_value": str(plain(gained))})


def _each(row: Node) -> tuple[Decimal, Decimal]:
    """What one weighs and costs, with its modifiers if GCS has worked them in."""
    weight = row.calc.text("weight") or row.text("base_weight", "weight")
    if "value" in row.calc.data:
        return pounds(weight), row.calc.number("value")
    return pounds(weight), pounds(row.text("base_value", "value"))


def _totals(row: Node) -> tuple[Decimal, Decimal, Decimal]:
    """Its weight, its weight for skills and its value, with its contents."""
    weight, value = _each(row)
    inside = [_totals(child) for child in row.rows("children")]
    heavy, hampering, worth = (sum((each[n] for each in inside), ZERO) for n in range(3))
    cuts = [f.text("reduction") for f in row.rows("features") if f.has("reduction")]
    left = max(ZERO, 1 - sum((pounds(cut) for cut in cuts if cut.endswith("%")), ZERO) / 100)
    felt = ZERO if row.flag("ignore_weight_for_skills") and row.flag("equipped") else weight
    count = row.number("quantity")
    return (
        count * (weight + heavy * left),
        count * (felt + hampering * left),
        count * (value + worth),
    )


def save_totals(file: Row, before: Row) -> None:
    """Each row's saved weight and value move by as much as play has moved them."""

    def rows(of: Row) -> list[Node]:
        return list(walk(Node(of).rows(_CARRIED) + Node(of).rows(_STOWED)))

    old = {row.text("id")[1:]: row for row in rows(before)}
    for row in rows(file):
        was, (weight, felt, value) = old.get(row.text("id")[1:]), _totals(row)
        if was and (then := _totals(was)) == (weight, felt, value):
            continue
        if (
            was
            and was.calc.has("extended_weight")
            and row.number("quantity") == was.number("quantity")
        ):
            gap = pounds(was.calc.text("extended_weight")) - then[0]
            weight, felt = max(ZERO, weight + gap), max(ZERO, felt + gap)
        calc = table(row.data, "calc")
        calc |= {"extended_value": plain(value), "extended_weight": f"{weight.normalize():f} lb"}
        put(calc, extended_weight_for_skills="" if felt == weight else f"{felt.normalize():f} lb")

"""Gear and money, as rows of the two lists of equipment."""

from collections.abc import Iterator
from decimal import Decimal

from rules.amounts import ONE, plain
from rules.character.equipment import DAMAGE_KINDS, every_weapon
from rules.names import key
from rules.sheet.kit import Item
from rules.sheet.sheet import Gear
from saves.gcs.node import Node
from saves.gcs_export import bonuses
from saves.gcs_export.body import dr_features
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, add, amend, every, new_id, put, remove, set_notes, table

_CARRIED, _STOWED = "equipment", "other_equipment"
_AMMO = "AmmoType:"


def write_gear(draft: Draft) -> None:
    converter, moves, gone = draft.origins.converter, [], []
    rows = {converter.items.get(row.where): row.data for row in converter.equipment}
    totals = {row["id"]: total for row, total, _ in _counted(_lists(draft))}
    was, now = ({i.name: i for i in who.items.values()} for who in (draft.was, draft.now))
    wanted: dict[str, Decimal] = {}
    for had, old, name, item in draft.pairs("gear", was, now):
        row = rows.get(had) if old else None
        emptied = item is None or (not item.count and (old is None or old.count > 0))
        # An empty row of ammunition still says what it is for.
        if item is None or (emptied and not (row and _AMMO in " ".join(Node(row).tags))):
            gone += [row] if row else []
            continue
        if row is None and old == item:
            # It stands for a weapon that the file has on a skill or a trait.
            continue
        if row is None:
            row, old = {"id": new_id("e"), "description": name}, None
        draft.items[key(name)] = row
        # A quantity that was not whole was rounded up.
        share = totals[row["id"]] / old.count if old and old.count else ONE
        wanted[row["id"][1:]] = share * item.count
        _write(draft, row, old, item)
        if old is None or _place(old) != _place(item):
            moves.append((row, item))
    for row, item in moves:
        _move(draft, row, item)
    for row in gone:
        _take_out(draft, row, contents=True)
    for row, total, times in _counted(_lists(draft)):
        if times and total != (count := wanted.get(row["id"][1:], total)):
            put(row, quantity=round(count / times, 4))
    draft.names |= {row["id"]: draft.now.items[name].name for name, row in draft.items.items()}
    _tie_ammunition(draft)
    _write_money(draft, [row for row in converter.equipment if row.where not in converter.items])
    draft.cannot_say("GCS will take these as whole", (i.name for i in now.values() if i.broken))


def _lists(draft: Draft) -> list[Row]:
    return [row for name in (_CARRIED, _STOWED) for row in draft.file.get(name) or ()]


def _counted(rows: list[Row], times: Decimal = ONE) -> Iterator[tuple[Row, Decimal, Decimal]]:
    """Each row, how many there are in all, and how many there are of what holds it."""
    for row in rows:
        yield row, times * Node(row).number("quantity"), times
        yield from _counted(row.get("children") or [], times * Node(row).number("quantity"))


def _tie_ammunition(draft: Draft) -> None:
    known = {(w.name, w.ammo) for w, _ in every_weapon(draft.was.sheet, draft.was.items)}
    for weapon, item in every_weapon(draft.now.sheet, draft.now.items):
        rows = draft.items.get(key(item.name) if item else ""), draft.items.get(key(weapon.ammo))
        if rows[0] and rows[1] and (weapon.name, weapon.ammo) not in known:
            for row, tag in ((rows[0], f"Uses{_AMMO}"), (rows[1], _AMMO)):
                row["tags"] = list(dict.fromkeys([*Node(row).tags, tag + weapon.ammo]))


def _place(item: Item) -> tuple[bool, str]:
    return item.gear.stowed or 0 < item.count == item.dropped, key(item.gear.inside)


def _fields(item: Item) -> Row:
    gear = item.gear
    return put(
        {},
        equipped=not gear.packed and item.broken < max(1, item.count),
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
    found += bonuses.reminders(gear.situations)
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
    if old is None or (old.gear != gear and _features(draft, old.gear) != _features(draft, gear)):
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


def _write_money(draft: Draft, cash: list[Node]) -> None:
    """The file's rows of cash become one, if play has changed what they come to."""
    if draft.now.money == draft.was.money:
        return
    for other in cash[1:]:
        _take_out(draft, other.data)
    row = cash[0].data if cash else {"id": new_id("e"), "description": "Cash", "equipped": True}
    if not any(one is row for one in _lists(draft)):
        _take_out(draft, row)
        add(draft.file, _CARRIED, row)
    put(row, quantity=draft.now.money, base_value="1", value=0, modifiers=None, calc={"value": 1})

"""The equipment lists as gear: containers, counts, weight, cost, uses and what is equipped."""

import re
from collections.abc import Iterator
from decimal import Decimal
from math import ceil
from typing import Any

from msgspec.structs import replace

from rules import limits
from rules.amounts import ONE, ZERO, plain
from rules.names import key, listed
from rules.sheet.sheet import Gear, Trait
from saves.gcs.converter import Converter, title, unused
from saves.gcs.features import features_of
from saves.gcs.node import Node, modifiers_of

# GCS rounds the metric units so.
_POUNDS = {"lb": "1", "#": "1", "oz": "0.0625", "kg": "2", "g": "0.002", "tn": "2000", "t": "2000"}
# The most that each level of encumbrance carries, in Basic Lifts; the last has no most.
_LOADS = (1, 2, 3, 6)
_DEFENCES = ("dodge", "parry", "block")
_HEALS = re.compile(r"\b(?:heals|restores) ([1-9]\d?(?:d(?:[-+]\d)?)?) (HP|FP)\b", re.I | re.ASCII)
_LONGEST_NOTES = 500


def pounds(weight: str) -> Decimal:
    found = re.match(
        rf"(\d{{1,12}}(?:\.\d*)?|\.\d+) ?({'|'.join(_POUNDS)})?",
        weight.replace(",", "").lower(),
        re.ASCII,
    )
    return Decimal(found[1]) * Decimal(_POUNDS[found[2] or "lb"]) if found else ZERO


def _quantity(item: Node) -> Decimal:
    # A version 2 container has no quantity.
    lone = item.text("type") == "equipment_container" and "quantity" not in item.data
    return ONE if lone else max(ZERO, item.number("quantity"))


def _weight(item: Node, for_skills: bool) -> Decimal:
    lighter = item.calc.text("extended_weight_for_skills") if for_skills else ""
    if saved := lighter or item.calc.text("extended_weight"):
        return pounds(saved)
    ignored = for_skills and item.flag("ignore_weight_for_skills") and item.flag("equipped")
    own = ZERO if ignored else pounds(item.text("base_weight", "weight"))
    contents = sum((_weight(child, for_skills) for child in item.rows("children")), ZERO)
    return (own + contents) * _quantity(item)


def saved_load(converter: Converter, for_skills: bool = False) -> Decimal:
    return sum((_weight(item, for_skills) for item in converter.file.rows("equipment")), ZERO)


def encumbrance(converter: Converter, for_skills: bool = False) -> int:
    """The level that GCS has."""
    who, carried = converter.profile(), saved_load(converter, for_skills)
    return sum(carried > lifts * who.lift(who.score("LST")) for lifts in _LOADS)


def _price(row: Node, *names: str) -> Decimal:
    """A price may be a script, which is not run."""
    return pounds(row.text(*names).removeprefix("$"))


def _each(item: Node, field: str) -> Decimal:
    """The weight or value of one, with its modifiers and without its contents."""
    read = (lambda row, *names: pounds(row.text(*names))) if field == "weight" else _price
    if item.calc.has(field):
        return read(item.calc, field)
    whole, quantity = f"extended_{field}", _quantity(item)
    if item.calc.has(whole) and quantity and (modifiers_of(item) or not item.has("children")):
        contents = sum((read(child.calc, whole) for child in item.rows("children")), ZERO)
        return max(ZERO, read(item.calc, whole) / quantity - contents)
    return read(item, f"base_{field}", field)


def _lightens(item: Node) -> int:
    kinds = (f.row for f in features_of(item) if f.kind == "contained_weight_reduction")
    shares = (row.text("reduction") for row in kinds)
    return min(100, sum(int(pounds(share)) for share in shares if share.endswith("%")))


def _gear(item: Node, name: str, quantity: Decimal) -> Gear:
    """A quantity that is not whole is rounded up, and the lot keeps its weight and cost."""
    count = min(limits.NUMBER, ceil(quantity))
    scale = quantity / count if count else ONE
    most, left = (max(0, min(limits.NUMBER, item.whole(n))) for n in ("max_uses", "uses"))
    made = [title(one) for one in modifiers_of(item)]
    empty = f"none of its {most} uses are left" if most and not left else ""
    notes = "; ".join(filter(None, (*made, item.notes, empty)))
    heals = _HEALS.search(item.notes)
    return Gear(
        name,
        count,
        min(Decimal(limits.NUMBER), round(_each(item, "weight") * scale, 4)) or ZERO,
        min(Decimal(10**9), round(_each(item, "value") * scale, 4)) or ZERO,
        lightens=_lightens(item),
        uses=most if left else 0,
        used=max(0, most - left) if left else 0,
        heals=heals[1].lower() if heals else "",
        pool=heals[2].upper() if heals else "HP",
        notes=notes[:_LONGEST_NOTES].strip(),
    )


def _rows(
    items: list[Node], times: Decimal = ONE, outer: tuple[Node, ...] = ()
) -> Iterator[tuple[Node, Decimal, tuple[Node, ...]]]:
    """Two pouches of five arrows each are ten arrows."""
    for item in items:
        yield item, times * _quantity(item), outer
        yield from _rows(item.rows("children"), times * _quantity(item), (*outer, item))


def _is_cash(item: Node) -> bool:
    plain_row = not any(map(item.has, ("children", "weapons", "features")))
    return key(title(item)) in ("cash", "money") and plain_row and not _each(item, "weight")


def convert_gear(converter: Converter) -> None:
    file, names, found, money = converter.file, converter.items, [], ZERO
    equipped = {item.where for item in converter.gear}
    for section in ("equipment", "other_equipment"):
        for item, quantity, outer in _rows(file.rows(section)):
            if _is_cash(item):
                money += quantity * _each(item, "value")
                continue
            inside = names[outer[: limits.NESTING - 1][-1].where] if outer else ""
            stowed = section == "other_equipment"
            name = unused(names.values(), title(item), inside[:40], "stowed" if stowed else "")
            names[item.where] = name
            acts = item.has("weapons") or features_of(item)
            packed = bool(acts) and not stowed and item.where not in equipped
            gear = _gear(item, name, quantity)
            found.append(replace(gear, inside=inside, stowed=stowed and not outer, packed=packed))
    converter.update(gear=tuple(found), money=min(Decimal(10**9), round(money, 4)) or ZERO)


def amend(converter: Converter, item: Node, **keys: Any) -> None:
    name, rows = converter.items[item.where], converter.sheet.gear
    converter.update(gear=tuple(replace(x, **keys) if x.name == name else x for x in rows))


def give_bonuses(converter: Converter, item: Node, like: Trait) -> None:
    """The same bonus to every defence is a Defense Bonus."""
    bonuses, db = dict(like.bonuses), 0
    amounts = {bonuses.get(defence, ZERO) for defence in _DEFENCES}
    if len(amounts) == 1 and 0 < (amount := amounts.pop()) <= limits.NUMBER and amount % 1 == 0:
        db, bonuses = int(amount), {n: x for n, x in bonuses.items() if n not in _DEFENCES}
    amend(converter, item, bonuses=bonuses, db=db, situations=like.situations)


def _tagged(item: Node, prefix: str) -> set[str]:
    tags = (tag.partition(":") for tag in item.tags)
    return {key(kind) for name, _, kind in tags if name.strip().lower() == prefix}


def ammunition_for(converter: Converter, owner: Node) -> str:
    """The gear that GCS's tags tie to a weapon: the first that they carry any of."""
    wanted = _tagged(owner, "usesammotype")
    rows = (item for item in converter.equipment if wanted & _tagged(item, "ammotype"))
    best = min(rows, key=lambda item: not _quantity(item), default=None)
    return converter.items.get(best.where, "") if best else ""


def settle_load(converter: Converter) -> None:
    """Where the weights do not come to GCS's level of encumbrance, that level is stated."""
    who, level = converter.profile(), encumbrance(converter)
    if who.encumbrance != level:
        converter.update(encumbrance=level)
        converter.notes.append(
            f"The gear weighs {plain(round(who.load, 2))} lb here and "
            f"{plain(round(saved_load(converter), 2))} lb in GCS, so encumbrance is stated as "
            f"level {level} and will not follow the load."
        )


def report_gear(converter: Converter) -> None:
    weapons = converter.sheet.weapons
    free = dict.fromkeys(x.gear or x.name for x in weapons if x.shots and not (x.ammo or x.trait))
    if free:
        converter.notes.append(
            f"The file ties no ammunition to {listed(free, 'and')}, so reloading is free "
            "until the weapon is given an `ammo`."
        )

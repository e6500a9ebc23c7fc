"""What equipment comes to: DR at each location, and the level of encumbrance."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from rules.amounts import ZERO
from rules.names import key
from rules.sheet.sheet import Armour
from rules.tables import LOCATIONS, PARTS, location_of
from saves.gcs.converter import Converter, title
from saves.gcs.node import Node, walk

# GCS rounds the metric units so.
_POUNDS = {"lb": "1", "#": "1", "oz": "0.0625", "kg": "2", "g": "0.002", "tn": "2000", "t": "2000"}
# The most that each level of encumbrance carries, in Basic Lifts; the last has no most.
_LOADS = (1, 2, 3, 6)
_TYPES = {
    "crushing": "cr", "cutting": "cut", "impaling": "imp", "piercing": "pi", "burning": "burn",
    "corrosion": "cor", "fatigue": "fat", "toxic": "tox",
}  # fmt: skip
_OTHER_NAMES = {"eyes": "eye", "chest": "torso", "brain": "skull"}


def pounds(weight: str) -> Decimal:
    found = re.match(
        rf"(\d{{1,12}}(?:\.\d*)?|\.\d+) ?({'|'.join(_POUNDS)})?",
        weight.replace(",", "").lower(),
        re.ASCII,
    )
    return Decimal(found[1]) * Decimal(_POUNDS[found[2] or "lb"]) if found else ZERO


def _weight(item: Node, for_skills: bool) -> Decimal:
    names = ["extended_weight_for_skills"] * for_skills + ["extended_weight"]
    if saved := item.calc.text(*names):
        return pounds(saved)
    ignored = for_skills and item.flag("ignore_weight_for_skills") and item.flag("equipped")
    own = ZERO if ignored else pounds(item.text("base_weight", "weight"))
    contents = sum((_weight(child, for_skills) for child in item.rows("children")), ZERO)
    lone = item.text("type") == "equipment_container" and "quantity" not in item.data
    return (own + contents) * (1 if lone else item.number("quantity"))


def encumbrance(converter: Converter, for_skills: bool = False) -> int:
    who = converter.profile()
    carried = sum((_weight(item, for_skills) for item in converter.file.rows("equipment")), ZERO)
    return sum(carried > lifts * who.lift(who.score("LST")) for lifts in _LOADS)


def _locations(table: Node) -> Iterator[Node]:
    for location in table.rows("locations"):
        yield location
        yield from _locations(location.table("sub_table"))


def _part(location: Node) -> str | None:
    name = key(location.text("id")).replace("-", "")
    name = _OTHER_NAMES.get(name, name)
    sided = key(location.text("table_name")).replace("-", "")
    by_spelling = {part.replace(" ", ""): part for part in PARTS}
    return by_spelling.get(sided if sided.endswith(name) else "") or by_spelling.get(name)


def _saved_dr(converter: Converter, location: Node) -> dict[str, int]:
    """By damage type. Each type's figure is added to that for `all`."""
    calc = location.calc
    if isinstance(calc.data.get("dr"), dict):
        return {key(kind): calc.table("dr").whole(kind) for kind in calc.table("dr").data}
    if calc.has("dr"):
        return {"all": calc.whole("dr")}
    found = Counter({"all": location.whole("dr_bonus")})
    for feature in converter.of_kind("dr_bonus"):
        if {"all", location.text("id")} & set(feature.row.texts("locations", "location")):
            found[key(feature.row.text("specialization")) or "all"] += int(feature.total)
    return found


def convert_armour(converter: Converter) -> None:
    locations = list(_locations(converter.settings.table("body_type", "hit_locations"))) or [
        Node({"id": name, "dr_bonus": place.dr}) for name, place in LOCATIONS.items()
    ]
    worn: dict[str, Armour] = {}
    strange, unplaced = [], []
    for location in locations:
        dr, part = _saved_dr(converter, location), _part(location)
        # The skull's own DR is a rule here.
        every = dr.get("all", 0) - (location_of(part).dr if part else 0)
        types = {_TYPES.get(kind, kind): add for kind, add in dr.items() if add and kind != "all"}
        strange += [kind for kind in types if kind not in _TYPES.values()]
        own = {kind: max(0, every + add) for kind, add in types.items() if kind in _TYPES.values()}
        if part:
            worn.setdefault(part, Armour(max(0, every), **own))  # type: ignore[arg-type]
        elif every:
            unplaced.append(location.text("table_name", "id"))
    converter.update(dr=_shortest(worn))
    converter.leave_out("DR against", strange)
    converter.leave_out("DR at locations that Hashmark lacks", unplaced)
    carried = list(walk(converter.file.rows("equipment") + converter.file.rows("other_equipment")))
    in_use = {item.where for item in converter.gear}
    stowed = (item for item in carried if item.has("weapons") and item.where not in in_use)
    converter.leave_out("weapons that are not equipped", map(title, stowed))
    if carried:
        converter.left_out.append("the equipment list, but for its weapons, DR, bonuses and weight")


def _shortest(worn: dict[str, Armour]) -> dict[str, Armour]:
    """The commonest DR as `all`, then each location that differs from its fallback."""
    for name in LOCATIONS:
        left, right = worn.get(f"left {name}"), worn.get(f"right {name}")
        if left is not None and left == right:
            del worn[f"left {name}"], worn[f"right {name}"]
            worn[name] = left
    usual = next((armour for armour, _ in Counter(worn.values()).most_common(1)), Armour())
    dr = {"all": usual} if usual != Armour() else {}
    for part in filter(worn.__contains__, PARTS):
        fallbacks = (part.rpartition(" ")[2], location_of(part).armour)
        if worn[part] != next((dr[place] for place in fallbacks if place in dr), usual):
            dr[part] = worn[part]
    return dr

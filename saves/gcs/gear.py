"""What equipment comes to: the level of encumbrance, and what is left out."""

import re
from decimal import Decimal

from rules.amounts import ZERO
from saves.gcs.converter import Converter, title
from saves.gcs.node import Node, walk

# GCS rounds the metric units so.
_POUNDS = {"lb": "1", "#": "1", "oz": "0.0625", "kg": "2", "g": "0.002", "tn": "2000", "t": "2000"}
# The most that each level of encumbrance carries, in Basic Lifts; the last has no most.
_LOADS = (1, 2, 3, 6)


def pounds(weight: str) -> Decimal:
    found = re.match(
        rf"(\d{{1,12}}(?:\.\d*)?|\.\d+) ?({'|'.join(_POUNDS)})?",
        weight.replace(",", "").lower(),
        re.ASCII,
    )
    return Decimal(found[1]) * Decimal(_POUNDS[found[2] or "lb"]) if found else ZERO


def _weight(item: Node, for_skills: bool) -> Decimal:
    lighter = item.calc.text("extended_weight_for_skills") if for_skills else ""
    if saved := lighter or item.calc.text("extended_weight"):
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


def report_gear(converter: Converter) -> None:
    carried = list(walk(converter.file.rows("equipment") + converter.file.rows("other_equipment")))
    in_use = {item.where for item in converter.gear}
    stowed = (item for item in carried if item.has("weapons") and item.where not in in_use)
    converter.leave_out("weapons that are not equipped", map(title, stowed))
    if carried:
        converter.left_out.append("the equipment list, but for its weapons, DR, bonuses and weight")
    bonuses = converter.of_kind("attribute_bonus")
    guards = (
        f.owner for f in bonuses if f.row.text("attribute") == "block" and f.owner.where in in_use
    )
    for name in dict.fromkeys(converter.names[item.where] for item in guards):
        converter.notes.append(
            f"{name} is a trait here, so its bonus to defences stays until the trait is removed."
        )

"""The weight and value that GCS saves for each row of equipment, with all that is in it."""

from decimal import Decimal

from rules.amounts import ZERO, plain
from saves.gcs.gear import pounds
from saves.gcs.node import Node, walk
from saves.gcs_export.rows import Row, put, table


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
        return list(walk(Node(of).rows("equipment") + Node(of).rows("other_equipment")))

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

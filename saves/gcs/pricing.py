"""What each trait costs: GCS's saved figure, or failing that, worked out from the row."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, prod

from saves.gcs.features import levels_of
from saves.gcs.node import Node, enabled, modifiers_of

# Hundredths of the listed cost, by self-control number and by frequency of appearance.
_CONTROL = {1: 250, 6: 200, 7: 183, 8: 167, 9: 150, 10: 133, 11: 117, 13: 83, 14: 67, 15: 50}
_FREQUENCY = {6: 50, 12: 200, 15: 300, 18: 400}
# Limitations take off no more than this, in percent.
MOST_OFF = 80
_OLD_SIGNS = {"points": "{}", "multiplier": "x{}"}
_AMOUNT = re.compile(r"([+-]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}))(?:/([1-9]\d{0,8}))?", re.ASCII)


def trait_costs(
    rows: list[Node], multiplicative: bool = False, inherited: tuple[Node, ...] = ()
) -> Iterator[tuple[Node, Decimal]]:
    """Each enabled trait's points. Alternative abilities pay a fifth, but for the dearest."""
    for row in filter(enabled, rows):
        modifiers = (*inherited, *modifiers_of(row))
        if not row.container:
            saved = row.calc.number("points") if "points" in row.calc.data else None
            yield row, _priced(row, modifiers, multiplicative) if saved is None else saved
            continue
        groups = [
            list(trait_costs([child], multiplicative, modifiers)) for child in row.rows("children")
        ]
        dearest = max(groups, key=lambda group: sum(cost for _, cost in group), default=None)
        for group in groups:
            full = group is dearest or row.text("container_type") != "alternative_abilities"
            yield from ((leaf, cost if full else Decimal(ceil(cost / 5))) for leaf, cost in group)


def _adjustment(modifier: Node, trait: Node) -> tuple[str, Fraction]:
    """Whether it adds points (+), adds a percentage (%) or multiplies (x), and by how much."""
    old = _OLD_SIGNS.get(modifier.text("cost_type"), "{}%").format(modifier.text("cost") or 0)
    written = (modifier.text("cost_adj") or old).lower().replace("×", "x").replace(" ", "")
    found = _AMOUNT.search(written)
    amount = Fraction(found[1]) / int(found[2] or 1) if found else Fraction(0)
    levels = levels_of(trait if modifier.flag("use_level_from_trait") else modifier)
    amount *= Fraction(levels or 1)
    if "x" in written:
        return "x", amount / 100 if written.endswith("%") else amount
    return ("%" if written.endswith("%") else "+"), amount


def _priced(row: Node, modifiers: tuple[Node, ...], multiplicative: bool) -> Decimal:
    base, each = Fraction(row.number("base_points")), Fraction(row.number("points_per_level"))
    factors = [
        Fraction(_CONTROL.get(row.whole("cr"), 100), 100),
        Fraction(_FREQUENCY.get(row.whole("frequency"), 100), 100),
    ]
    on_base, on_levels = list[Fraction](), list[Fraction]()
    for modifier in modifiers:
        (kind, amount), affects = _adjustment(modifier, row), modifier.text("affects")
        if kind == "x":
            factors.append(amount)
        elif kind == "%":
            on_base += [] if affects == "levels_only" else [amount]
            on_levels += [] if affects == "base_only" else [amount]
        elif affects == "levels_only":
            each += amount
        else:
            base += amount
    cost = base * _share(on_base, multiplicative)
    cost += each * Fraction(levels_of(row)) * _share(on_levels, multiplicative)
    cost = max(-Fraction(10**9), min(Fraction(10**9), cost * prod(factors)))
    return Decimal(floor(cost) if row.flag("round_down") else ceil(cost))


def _share(percentages: list[Fraction], multiplicative: bool) -> Fraction:
    more, less = sum(p for p in percentages if p > 0), sum(p for p in percentages if p < 0)
    if multiplicative:
        return Fraction((100 + more) * (100 + max(-MOST_OFF, less)), 100 * 100)
    return Fraction(100 + max(-MOST_OFF, more + less), 100)

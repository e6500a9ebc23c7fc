"""Damage and lift from strength, by each of the three tables."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Literal

from msgspec.structs import replace

from rules.dice import Dice, read_dice
from rules.schema import packaged

StrengthTable = Literal["house", "kyos", "basic"]
# Far past any creature; it keeps the exponential lift a printable number.
_MOST_LIFTING = 200


@cache
def _rows(table: str) -> dict[int, list[str]]:
    return {int(strength): row for strength, row in packaged("strength")[table].items()}


def _kyos_swing(strength: int) -> Dice:
    if strength < 10:
        return Dice(1, strength - 10)
    dice, adds = divmod(strength - 9, 4)
    return Dice(dice + 1, adds - 1)


def thrust_and_swing(table: StrengthTable, strength: int) -> tuple[Dice, Dice]:
    strength = max(1, strength)
    if table == "kyos" or (table == "house" and strength not in _rows(table)):
        return _kyos_swing(strength - 2), _kyos_swing(strength)
    row = max(listed for listed in _rows(table) if listed <= strength)
    thrust, swing = map(read_dice, _rows(table)[row])
    more = (strength - row) // 10
    return replace(thrust, count=thrust.count + more), replace(swing, count=swing.count + more)


def basic_lift(table: StrengthTable, strength: int) -> Decimal:
    """In pounds."""
    if strength <= 0:
        return Decimal(0)
    if table == "basic":
        lift = Decimal(strength * strength) / 5
        return lift.quantize(Decimal(1), ROUND_HALF_UP) if lift >= 10 else lift
    if strength >= 20:
        return 10 * basic_lift(table, min(strength, _MOST_LIFTING) - 10)
    lift = 2 * Decimal(10) ** (Decimal(strength) / 10)
    return lift.quantize(Decimal("0.1") if strength <= 6 else Decimal(1), ROUND_HALF_UP)

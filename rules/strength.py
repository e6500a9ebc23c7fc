"""Damage and lift from strength, by each of the tables."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Literal

from rules.dice import Dice, read_dice
from rules.schema import packaged

StrengthTable = Literal["house", "kyos", "basic", "reduced swing"]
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


def _stepped(steps: int) -> Dice:
    """From 1d-1, two steps add 1, and eight add a die."""
    dice, rest = divmod(steps, 8)
    return Dice(dice + 1, rest // 2 - 1)


def _reduced(strength: int) -> Dice:
    """The No School Grognard's thrust. Its swing is the thrust of 3 more ST."""
    return Dice(1, -((14 - strength) // 2)) if strength < 11 else _stepped(strength - 11)


def _mighty(strength: int) -> tuple[Dice, Dice]:
    """Past ST 40 the Basic Set lists every fifth row; this fills in the rest, as GCS does."""
    thrust = strength - 11 - (strength > 50) - max(0, (strength - 75) // 5)
    swing = strength + 9 + (strength >= 60) - (strength - 40) // 5
    return _stepped(thrust), _stepped(swing)


def thrust_and_swing(table: StrengthTable, strength: int) -> tuple[Dice, Dice]:
    strength = max(1, strength)
    if table == "reduced swing":
        return _reduced(strength), _reduced(strength + 3)
    if table == "kyos" or (table == "house" and strength not in _rows(table)):
        return _kyos_swing(strength - 2), _kyos_swing(strength)
    if strength not in _rows(table):
        return _mighty(strength)
    thrust, swing = map(read_dice, _rows(table)[strength])
    return thrust, swing


def basic_lift(table: StrengthTable, strength: int) -> Decimal:
    """In pounds."""
    if strength <= 0:
        return Decimal(0)
    if table in ("basic", "reduced swing"):
        lift = Decimal(strength * strength) / 5
        return lift.quantize(Decimal(1), ROUND_HALF_UP) if lift >= 10 else lift
    if strength >= 20:
        return 10 * basic_lift(table, min(strength, _MOST_LIFTING) - 10)
    lift = 2 * Decimal(10) ** (Decimal(strength) / 10)
    return lift.quantize(Decimal("0.1") if strength <= 6 else Decimal(1), ROUND_HALF_UP)

"""What a body does when it meets something at speed."""

from fractions import Fraction
from math import floor, sqrt

from rules.dice import Dice
from rules.limits import DICE

_TERMINAL = 60


def collision_dice(hit_points: int, speed: int) -> Dice:
    dice = Fraction(max(0, hit_points) * speed, 100)
    if dice < 1:
        return Dice(1, -3 if dice <= Fraction(1, 4) else -2 if dice <= Fraction(1, 2) else -1)
    count = floor(dice + Fraction(1, 2))
    # More dice than can be thrown become fewer, multiplied.
    times = -(-count // DICE)
    return Dice(round(count / times), times=times)


def falling_speed(yards: Fraction) -> int:
    return min(_TERMINAL, floor(sqrt(Fraction(214, 10) * yards) + 0.5))

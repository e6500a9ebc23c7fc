"""ESCARGO's arithmetic: one scale of costs, ten times as much every six levels."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, log10

from rules.errors import Refusal

_RUNGS = (2, 3, 5, 7, 10, 15)
# The scale has no end, but a ledger has: nothing is priced past twenty powers of ten.
_DEAREST = 120
_FINEST = 10_000


def cost(level: int) -> Fraction:
    tens, rung = divmod(level, len(_RUNGS))
    return _RUNGS[rung] * Fraction(10) ** tens


def points(level: int) -> Decimal:
    """The cost as an account holds it."""
    return Decimal(ceil(cost(max(-_DEAREST, min(level, _DEAREST))) * _FINEST)) / _FINEST


def level_paid(amount: Fraction | Decimal) -> int:
    """The highest level that costs no more than this, which is above 0."""
    exact = Fraction(amount)
    level = floor(6 * (log10(exact.numerator) - log10(exact.denominator)))
    while cost(level) > exact:
        level -= 1
    return level


def level_covering(amount: Fraction) -> int:
    """The lowest level that costs at least this much."""
    level = level_paid(amount)
    return level if cost(level) == amount else level + 1


def attribute_cost(score: int, paired: int, flat: int, rounding: int) -> Decimal:
    """`paired` is the level on the scale that goes with a score of 10."""
    exact = points(score - 10 + paired) - points(paired) + flat * (score - 10)
    return Decimal(floor(exact / rounding) * rounding)


def multiplier(ease: int) -> Fraction:
    """What an Ease does to the cost of a level, read off the scale from where it is 1."""
    return cost(-2 - ease)


def read_share(written: object) -> Fraction:
    text = str(written)
    if re.fullmatch(r"\d{1,6}/[1-9]\d{0,5}|\d{0,6}\.?\d{1,6}", text, re.ASCII):
        share = Fraction(text)
        if 0 < share <= 1:
            return share
    raise Refusal(f'a share is a fraction above 0 and at most 1, such as 1/3, not "{text[:40]}"')


def overlap_base(share: Fraction) -> int:
    base = level_covering(2 * share)
    if base >= 0:
        raise Refusal(
            f"an overlap of {share} gives a base of {base}, and a base must be negative; "
            "skills that share more than 3/4 are one skill"
        )
    return base


def cross_defaults(first: int, second: int, base: int) -> tuple[int, int]:
    """Given two Eases: the second skill from the first, and the first from the second."""
    return base + second - first, base + first - second


def checked_base(first: int, second: int, onward: int, back: int | None = None) -> int:
    """The base behind the second skill's default from the first, if the pair can stand."""
    gap = second - first
    if back is not None and onward - back != 2 * gap:
        raise Refusal(
            f"the defaults {onward:+} and {back:+} must differ by twice the Ease gap of {gap:+}, "
            f"so {onward:+} goes with {onward - 2 * gap:+}"
        )
    if (base := onward - gap) >= 0:
        raise Refusal(
            f"a default of {onward:+} across an Ease gap of {gap:+} has a base of {base:+}, and a "
            "base must be negative, or learning one skill would teach more than all of it"
        )
    return base


def part_cost(ease: int, default: int | None = None) -> Fraction:
    """A part at attribute level, less what a default from another part already gives."""
    return cost(-ease) - (0 if default is None else cost(min(default, 0) - ease))


def combined(costs: Iterable[Fraction], margin: int) -> int:
    """The Ease of one skill made of parts that cost this much at attribute level.

    The scale's own figures are rounded, so a sum up to `margin` percent over a step takes it.
    """
    total = sum(costs, Fraction(0))
    below = level_paid(total)
    return -below if 100 * total <= (100 + margin) * cost(below) else -below - 1


def split(ease: int, shares: Sequence[Fraction]) -> list[int]:
    return [-level_covering(cost(-ease) * share) for share in shares]

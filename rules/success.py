"""Success rolls and contests: who succeeds, by how much, and the exact odds."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rules.dice import D100, THREE_D, Dice

Outcome = Literal["critical success", "success", "failure", "critical failure"]
# `3d` is the usual roll. A `test` is 3d with no criticals, and `above` must beat its target.
Die = Literal["3d", "d100", "test", "above"]


class Result(Struct, frozen=True):
    """On an automatic result the margin can have the wrong sign, so both are kept."""

    outcome: Outcome
    margin: int

    @property
    def success(self) -> bool:
        return self.outcome in ("success", "critical success")

    @property
    def critical(self) -> bool:
        return self.outcome in ("critical success", "critical failure")


def dice_for(die: Die) -> Dice:
    return D100 if die == "d100" else THREE_D


def least_attempt(die: Die) -> int:
    """The lowest target that may be tried by choice."""
    return 1 if die == "d100" else 3


def judge(total: int, target: int, die: Die = "3d") -> Result:
    margin = target - total
    if die == "d100":
        return Result("success" if margin >= 0 else "failure", margin)
    if die == "above":
        return Result("success" if margin < 0 or total >= 17 else "failure", margin)
    if die == "test":
        return Result("success" if judge(total, target).success else "failure", margin)
    if total <= 4 or (total <= 6 and target >= total + 10):
        return Result("critical success", margin)
    if total == 18 or (total == 17 and target <= 15) or margin <= -10:
        return Result("critical failure", margin)
    return Result("success" if margin >= 0 and total != 17 else "failure", margin)


@lru_cache(maxsize=512)
def results(target: int, die: Die = "3d") -> tuple[tuple[Result, Fraction], ...]:
    """Every way the roll can go, with its chance."""
    odds = dice_for(die).odds()
    return tuple((judge(total, target, die), chance) for total, chance in odds.items())


@lru_cache(maxsize=512)
def chance(target: int, die: Die = "3d") -> Fraction:
    return sum((odds for result, odds in results(target, die) if result.success), Fraction(0))


def percent(odds: Fraction) -> str:
    """Rounded, but never to a certainty that is not one."""
    whole = int(odds * 100 + Fraction(1, 2))
    if whole in (0, 100) and 0 < odds < 1:
        return "<1%" if whole == 0 else ">99%"
    return f"{whole}%"


def quick_contest(first: Result, second: Result) -> tuple[int, int]:
    """The winner (1, 2, or 0 for a tie) and the margin of victory."""
    ahead, behind = (first.success, first.margin), (second.success, second.margin)
    if ahead == behind:
        return 0, 0
    gap = first.margin - second.margin
    return (1, max(0, gap)) if ahead > behind else (2, max(0, -gap))


def overcomes(attack: Result, resistance: Result) -> bool:
    """A resisted spell or power must succeed and win; a tie protects the subject."""
    return attack.success and quick_contest(attack, resistance)[0] == 1


@lru_cache(maxsize=128)
def contest_chance(first: int, second: int, die: Die = "3d", resisted: bool = False) -> Fraction:
    """The chance that the first side wins a Quick Contest."""
    won = Fraction(0)
    for one, odds in results(first, die):
        if one.success or not resisted:
            beaten = [p for two, p in results(second, die) if quick_contest(one, two)[0] == 1]
            won += odds * sum(beaten)
    return won


def regular_scores(first: int, second: int) -> tuple[int, int]:
    """The scores of a Regular Contest, moved to where it will not go on all night."""
    lower, higher = sorted((first, second))
    if lower > 20:
        return first * 10 // lower, second * 10 // lower
    if higher <= 6 or lower >= 14:
        return first - lower + 10, second - lower + 10
    return first, second


def rule_of_16(skill: int, resistance: int) -> int:
    return min(skill, max(16, resistance))

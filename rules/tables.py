"""The combat tables: hit locations, postures, range, rapid fire and reactions."""

from bisect import bisect_right
from fractions import Fraction
from typing import Literal

import msgspec
from msgspec import Struct

from rules.schema import packaged

PostureName = Literal["standing", "crouching", "kneeling", "sitting", "crawling", "lying"]


class Location(Struct, frozen=True):
    to_hit: int
    rolls: tuple[int, ...] = ()
    wounding: dict[str, float] = {}
    every_type: float | None = None
    beam: float | None = None
    cripple: int = 0
    limb: bool = False
    vital: bool = False
    tender: bool = False
    knockdown: int = 0
    near_miss: bool = False
    dr: int = 0
    armour: str = ""


class Posture(Struct, frozen=True):
    attack: int
    defence: int
    target: int
    thirds: int
    yards: int = 0


class Blow(Struct, frozen=True):
    damage: str
    to_hit: int
    skills: tuple[str, ...]


class AttackOption(Struct, frozen=True):
    """What it adds to the roll to hit; None where it cannot be taken."""

    label: str
    melee: int | None = None
    ranged: int | None = None


class _Tables(Struct):
    range_steps: list[int]
    rapid_fire: list[int]
    reactions: dict[str, int]
    wounding: dict[str, float]
    tolerances: dict[str, dict[str, str]]
    type_words: dict[str, tuple[str, ...]]
    locations: dict[str, Location]
    other_locations: dict[str, Location]
    postures: dict[PostureName, Posture]
    rewards: dict[str, tuple[int, ...]]
    trait_rewards: dict[str, tuple[int, ...]]
    unarmed: dict[str, Blow]
    options: dict[str, AttackOption]
    malfunctions: dict[str, tuple[int, ...]]


_TABLES = msgspec.convert(packaged("combat"), _Tables)
LOCATIONS, POSTURES = _TABLES.locations, _TABLES.postures
UNARMED, ATTACK_OPTIONS = _TABLES.unarmed, _TABLES.options
TRAIT_REWARDS, MALFUNCTIONS = _TABLES.trait_rewards, _TABLES.malfunctions
REWARDS = _TABLES.rewards | TRAIT_REWARDS
TOLERANCES, TYPE_WORDS = _TABLES.tolerances, _TABLES.type_words
# Every location that a part of some body may be like.
KINDS_OF_PART = LOCATIONS | _TABLES.other_locations
# Every name that may follow `@`, for a human.
PARTS = (
    *LOCATIONS,
    *(
        f"{side} {name}"
        for name, location in LOCATIONS.items()
        if location.cripple
        for side in ("left", "right")
    ),
)


def wounding(kind: str, part: str, beam: bool = False) -> Fraction:
    location = KINDS_OF_PART[part.rpartition(" ")[2]]
    if beam and kind == "burn" and location.beam:
        return Fraction(location.beam)
    usual = location.every_type or _TABLES.wounding.get(kind, 1)
    return Fraction(location.wounding.get(kind, usual))


def range_modifier(yards: Fraction | int) -> int:
    """Between two steps, the worse one."""
    if yards > _TABLES.range_steps[-1]:
        return range_modifier(Fraction(yards) / 10) - 6
    return -sum(yards > step for step in _TABLES.range_steps)


def size_modifier(yards: Fraction | int) -> int:
    """The same steps as range with the other sign, carried on below two yards."""
    if yards > Fraction(3, 2):
        return -range_modifier(yards)
    small = (Fraction(3, 2), Fraction(1), Fraction(2, 3), Fraction(1, 2), Fraction(1, 3))
    return -sum(yards <= step for step in small)


def rapid_fire_bonus(shots: int) -> int:
    steps = _TABLES.rapid_fire
    return bisect_right(steps, shots) + max(0, (shots // steps[-1]).bit_length() - 1)


def hits_scored(shots: int, margin: int, recoil: int) -> int:
    return min(shots, 1 + max(0, margin) // recoil)


def reaction(total: int) -> str:
    return next((name for name, most in _TABLES.reactions.items() if total <= most), "Excellent")

"""A skill's place in the YAUGS tree, what its levels cost and what chance they give."""

from decimal import Decimal
from typing import Annotated, ClassVar, Literal

import msgspec
from msgspec import Meta, Struct, field

from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.sheet.sheet import Record
from rules.success import Die

TOP = 20
DEEPEST = 4
RATES = {"basic": 10, "advanced": 15, "complex": 25}
Rank = Annotated[int, Meta(ge=0, le=TOP)]


class Prerequisite(Record, frozen=True):
    """It must be in use at `level`. From `high` upwards, it also adds `bonus` levels."""

    SHORT: ClassVar = "level"

    level: Rank
    high: Rank = 0
    bonus: Rank = 0


class Terms(Struct, frozen=True):
    parent: str = ""
    grade: Literal["basic", "advanced", "complex"] = field(name="class", default="basic")
    prerequisites: dict[str, Prerequisite] = {}
    # On 3d, a skill stays outside the tree and is as the Basic Set has it.
    dice: Die = "d100"


def terms_of(skill: Skill) -> Terms:
    return msgspec.convert(skill.terms, Terms)


def in_tree(skill: Skill) -> bool:
    return not skill.spell and skill.terms.get("dice") != "3d"


def cost(skill: Skill, level: int) -> Decimal:
    """All the levels up to this one."""
    return Decimal(RATES[terms_of(skill).grade] * level * (level + 1) // 2)


def percentage(level: int) -> int:
    level = max(0, min(level, TOP))
    return 5 * level + 2 * min(level, 10) + 3 * min(level, 5)


def parent_of(who: Profile, skill: Skill) -> Skill | None:
    name = skill.terms.get("parent")
    return who.skill(name) if name and in_tree(skill) else None


def ancestors(who: Profile, skill: Skill) -> list[Skill]:
    """The nearest first. A loop, or too deep a tree, is cut short for the checks to name."""
    found = [skill]
    while len(found) <= DEEPEST and (parent := parent_of(who, found[-1])):
        found.append(parent)
    return found[1:]

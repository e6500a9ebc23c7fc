"""The seam between the shared rules and a skill system: all that one may answer or add."""

from abc import ABC, abstractmethod
from decimal import Decimal
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.settings import Settings
from rules.sheet.build import Gain
from rules.sheet.sheet import SkillFacts, SkillLine, Trait
from rules.success import Die

# A skill that rests on one of these is physical, and any other is mental.
PHYSICAL = ("ST", "SST", "LST", "DX", "HT")
Use = Literal["swung", "thrust", "thrown"]


class NoTerms(Struct, frozen=True):
    pass


class Level(Struct, frozen=True):
    """A level, and the steps that lead to it."""

    value: int
    working: tuple[str, ...]
    by_default: bool = False
    # The skill it defaults from, or was bought up from.
    source: str = ""

    def plus(self, amount: int, why: str) -> "Level":
        if not amount:
            return self
        working = (*self.working, f"{amount:+} {why}")
        return Level(self.value + amount, working, self.by_default, self.source)


class Offer(Struct, frozen=True):
    """A purchase that could be made: the CP it takes, and what it adds."""

    cost: Decimal
    gain: Gain


class Abilities(Struct, frozen=True):
    """What a combat skill is made of, where it has been built from its parts."""

    strike: bool = False
    parry: bool = False
    improved_parry: bool = False
    damage_bonus: bool = False
    off_hand_use: bool = False


class Scored(Protocol):
    """All that the usual answers need of a character. A system is given the whole `Profile`."""

    @property
    def skills(self) -> dict[str, Skill]: ...
    def score(self, name: str) -> int: ...
    def line(self, skill: Skill) -> SkillLine: ...
    def trained(self, skill: Skill) -> bool: ...
    def bare_level(self, skill: Skill) -> Level | None: ...


Who = TypeVar("Who", bound=Scored)


class SkillSystem(ABC, Generic[Who]):
    # Extra keys that a skill, and a sheet, may hold. They arrive in `terms`.
    SkillTerms: ClassVar[type[Struct]] = NoTerms
    SheetTerms: ClassVar[type[Struct]] = NoTerms
    # Whether a base and a difficulty are enough to price a skill that its catalogue lacks.
    takes_strangers: ClassVar[bool] = True
    # What skills are rolled on.
    die: ClassVar[Die] = "3d"
    # For each setting that changes a price or a level of format 1's, what it corrected.
    corrections: ClassVar[dict[str, str]] = {}

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def level(self, who: Who, skill: Skill) -> Level | None:
        """The level before bonuses and encumbrance; None if it cannot be rolled."""

    @abstractmethod
    def offer(self, who: Who, skill: Skill, points: Decimal | None) -> Offer:
        """The next level, or what `points` would add. Raises a Refusal if it cannot be bought."""

    def adopt(self, skill: Skill) -> Skill:
        """A packaged skill as this system means it, before anyone's changes."""
        return skill

    def portable(self, who: Who, skill: Skill) -> SkillFacts | None:
        """The skill in terms that other systems can price; None if it cannot be put so."""
        return SkillFacts(
            skill.base,
            skill.difficulty,
            skill.default,
            groups=skill.groups,
            technique_of=skill.technique_of,
            limit=skill.limit,
        )

    def ruled_line(
        self, who: Who, skill: Skill, value: Decimal, in_points: bool
    ) -> SkillLine | None:
        """The line after the GM sets a skill, where the usual bonus or points will not do."""
        return None

    def needs_base(self, who: Who, skill: Skill) -> bool:
        """Whether the skill is unusable without an attribute to rest on."""
        return True

    def fixed_level(self, skill: Skill, line: SkillLine) -> int | None:
        """A level written on the sheet in place of points."""
        return line.level

    def footing(self, who: Who, skill: Skill, base: str, untrained: bool) -> int:
        """What a base gives to a level. Rolling on another base trades one for the other."""
        return min(who.score(base), 20) if untrained else who.score(base)

    def roll(self, skill: Skill, level: int) -> tuple[int, Die]:
        """The number to roll against at this level, and on which dice."""
        return level, "3d"

    def unskilled(self, who: Who, base: str) -> int:
        """The level of a punch or a grab with no skill behind it."""
        return who.score(base) - self.settings.untrained_penalty

    def practised(self, who: Who, skill: Skill) -> bool:
        """Whether a punch or a grab may use the skill. A mere default is not enough."""
        return who.trained(skill)

    def training(self, who: Who, skill: Skill) -> int | None:
        """What stands for `DX+n` wherever a rule rewards training."""
        level = who.bare_level(skill)
        if level is None or not self.practised(who, skill) or not skill.base:
            return None
        return level.value - who.score(skill.base)

    def skill_bonuses(self, who: Who, skill: Skill) -> list[tuple[int, str]]:
        """Bonuses of the system's own, each with its reason."""
        return []

    def skill_points(self, who: Who, skill: Skill) -> Decimal:
        """The CP that have been paid for a skill on the sheet."""
        return who.line(skill).points

    def attribute_points(self, name: str, start: Decimal, levels: Decimal) -> Decimal:
        """The cost of an attribute bought `levels` above where it starts."""
        return levels * self.settings.costs.get(name, ZERO)

    def trait_points(self, name: str, level: int) -> Decimal | None:
        """What a trait costs in all at this level, where the system sets the price."""
        return None

    def check_trait(self, who: Who, name: str, trait: Trait) -> str | None:
        """The rule that having this trait breaks, if any."""
        return None

    def check_catalogue(self, anyone: Who) -> None:
        """Raise a BadValue if the campaign's own skills cannot stand on a blank sheet."""

    def faults(self, who: Who) -> list[str]:
        """What makes a sheet impossible, as opposed to merely over budget."""
        return []

    def admitted(self, who: Who, skill: Skill) -> tuple[SkillLine, str] | None:
        """For an imported skill that these rules refuse: a line that is nearer to them, and why."""
        return None

    def doubts(self, who: Who) -> list[str]:
        """Faults that come only of a corrected price. They bar a purchase, but not a sheet."""
        return []

    def relatives(self, who: Who, skill: Skill) -> list[Skill]:
        """Other skills that its level rests on, which the log must keep with it."""
        return []

    def outline(self, who: Who) -> list[tuple[int, Skill]]:
        """The skills in the order a sheet shows them, each with its depth."""
        return [(0, skill) for skill in sorted(who.skills.values(), key=lambda s: s.id)]

    def remark(self, who: Who, skill: Skill) -> str:
        """A few words for the skill's line in the ledger."""
        return ""

    def purchase_note(self, who: Who, gain: Gain) -> str:
        """A few words on how a purchase was paid for, for someone who has just made it."""
        return ""

    def abilities(self, who: Who, skill: Skill) -> Abilities | None:
        """What a combat skill lets them do; None leaves that to its name and its groups."""
        return None

    def teacher(self, who: Who, own: Skill, rolled: Skill | None, use: Use | None) -> Skill | None:
        """Whose abilities they have with a weapon: its `own` skill's, another's, or none."""
        return own

    def use_modifier(self, who: Who, skill: Skill, use: Use) -> int:
        """How far the level with a weapon put to this use is from the skill's own."""
        return 0


@cache
def system_named(name: str) -> type[SkillSystem[Any]]:
    """A system is found by its name, so nothing shared imports one."""
    system: type[SkillSystem[Any]] = import_module(f"rules.systems.{name.replace('-', '_')}").System
    return system

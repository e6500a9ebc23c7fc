"""YAUGS: a tree of percentile skills, where points spent on a skill flow down to its children."""

from decimal import Decimal
from typing import Annotated, ClassVar, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from rules.amounts import ZERO, plain
from rules.book.catalogue import Skill
from rules.book.system import Level, Offer
from rules.character.profile import Profile, profile_of
from rules.errors import BadValue, Refusal
from rules.names import key, suggestion
from rules.sheet.build import Gain
from rules.sheet.sheet import Record, SkillFacts, SkillLine
from rules.success import Die
from rules.systems import basic

TOP = 20
RATES = {"basic": 10, "advanced": 15, "complex": 25}
_DEEPEST = 4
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


class Stake(NamedTuple):
    """What has gone into a skill: CP, and points that flowed from its parent."""

    paid: Decimal = ZERO
    flowed: Decimal = ZERO

    @property
    def total(self) -> Decimal:
        return self.paid + self.flowed


def terms_of(skill: Skill) -> Terms:
    return msgspec.convert(skill.terms, Terms)


def cost(skill: Skill, level: int) -> Decimal:
    """All the levels up to this one."""
    return Decimal(RATES[terms_of(skill).grade] * level * (level + 1) // 2)


def percentage(level: int) -> int:
    level = max(0, min(level, TOP))
    return 5 * level + 2 * min(level, 10) + 3 * min(level, 5)


def parent_of(who: Profile, skill: Skill) -> Skill | None:
    name = skill.terms.get("parent")
    return who.skill(name) if name else None


def ancestors(who: Profile, skill: Skill) -> list[Skill]:
    """The nearest first. A loop, or too deep a tree, is cut short for the checks to name."""
    found = [skill]
    while len(found) <= _DEEPEST and (parent := parent_of(who, found[-1])):
        found.append(parent)
    return found[1:]


def _written(skill: Skill, line: SkillLine) -> Stake:
    """Beside a level, `points` is the CP paid and the rest has flowed."""
    price = cost(skill, line.level or 0)
    if not line.points and not line.credit:
        return Stake(price)
    return Stake(line.points, max(line.credit, price - line.points))


def _first_stakes(who: Profile) -> dict[str, Stake]:
    """A starting sheet's levels, each paid by flow if that covers the whole of it."""
    stakes = {s.id: _written(s, who.line(s)) for s in who.skills.values() if not s.spell}
    for skill in sorted(map(who.skills.__getitem__, stakes), key=lambda s: s.id):
        line = who.line(skill)
        if line.level and not line.points and not line.credit:
            room = _room(who, skill, stakes)
            prices = (cost(skill, level) for level in range(min(line.level, TOP) + 1))
            free = max((price for price in prices if price <= room), default=ZERO)
            stakes[skill.id] = Stake(stakes[skill.id].total - free, free)
    return stakes


def stakes(who: Profile) -> dict[str, Stake]:
    """The starting sheet is settled once, so a parent's later points are all new flow."""
    if "stakes" not in who.memo:
        first, patched = profile_of(who.book, who.build.joined), who.build.patch.ids()
        if "first stakes" not in first.memo:
            first.memo["first stakes"] = _first_stakes(first)
        found = {}
        for skill in (skill for skill in who.skills.values() if not skill.spell):
            line, gain = who.line(skill), who.build.gains.get(skill.id) or Gain("skill", "")
            start = first.memo["first stakes"].get(skill.id, Stake())
            if skill.id in patched:
                set_to = {"points": line.points - gain.points, "credit": line.credit - gain.credit}
                start = _written(skill, replace(line, **set_to))
            found[skill.id] = Stake(start.paid + gain.points, start.flowed + gain.credit)
        who.memo["stakes"] = found
    known: dict[str, Stake] = who.memo["stakes"]
    return known


def stake(who: Profile, skill: Skill) -> Stake:
    return stakes(who).get(skill.id, Stake())


def _left(who: Profile, parent: Skill, held: dict[str, Stake]) -> Decimal:
    children = (s for s in who.skills.values() if key(s.terms.get("parent", "")) == parent.id)
    taken = sum((held.get(child.id, Stake()).flowed for child in children), ZERO)
    return held.get(parent.id, Stake()).total - taken


def _room(who: Profile, skill: Skill, held: dict[str, Stake]) -> Decimal:
    """How much more this skill may take from its parent."""
    if (parent := parent_of(who, skill)) is None:
        return ZERO
    half = held.get(parent.id, Stake()).total / 2
    return min(_left(who, parent, held), half - held.get(skill.id, Stake()).flowed)


def own_level(who: Profile, skill: Skill) -> int:
    total, rate = stake(who, skill).total, cost(skill, 1)
    return sum(rate * level * (level + 1) <= 2 * total for level in range(1, TOP + 1))


def in_use(who: Profile, skill: Skill | None) -> int:
    line = (skill, *ancestors(who, skill)) if skill else ()
    return min(TOP, sum(own_level(who, one) for one in line))


class System(basic.System):
    """The source covers skills only, so spells stay as the Basic Set has them."""

    SkillTerms = Terms
    takes_strangers = False
    die = "d100"

    def level(self, who: Profile, skill: Skill) -> Level | None:
        if skill.spell:
            return super().level(who, skill)
        levels = [(own_level(who, one), one.name) for one in (skill, *ancestors(who, skill))]
        level = Level(levels[0][0], (f"{levels[0][0]} of its own",), by_default=not levels[0][0])
        for amount, name in levels[1:]:
            level = level.plus(amount, name)
        return level.plus(min(0, TOP - level.value), f"at most {TOP}") if level.value else None

    def offer(self, who: Profile, skill: Skill, points: Decimal | None) -> Offer:
        if skill.spell:
            return super().offer(who, skill, points)
        total = stake(who, skill).total
        if total + (points or 1) > cost(skill, TOP):
            raise Refusal(
                f"{skill.name} stops at level {TOP}, for {cost(skill, TOP)} points in all."
            )
        if points is not None and points % 1:
            raise Refusal(f"Points go into {skill.name} whole.")
        price = points or cost(skill, own_level(who, skill) + 1) - total
        if points is None and price <= _room(who, skill, stakes(who)):
            return Offer(ZERO, Gain("skill", skill.name, credit=price))
        return Offer(price, Gain("skill", skill.name, price))

    def ruled_line(
        self, who: Profile, skill: Skill, value: Decimal, in_points: bool
    ) -> SkillLine | None:
        if skill.spell:
            return None
        flowed = stake(who, skill).flowed
        if not in_points:
            least = in_use(who, parent_of(who, skill))
            if not least <= value <= TOP:
                raise Refusal(f"{skill.name} runs from the {least} its ancestors give to {TOP}.")
            total = cost(skill, int(value) - least)
            flowed, value = min(flowed, total), max(ZERO, total - flowed)
        return replace(who.line(skill), level=None, points=value, credit=flowed)

    def roll(self, skill: Skill, level: int) -> tuple[int, Die]:
        return (level, "3d") if skill.spell else (percentage(level), "d100")

    def fixed_level(self, line: SkillLine) -> int | None:
        return None

    def needs_base(self, who: Profile, skill: Skill) -> bool:
        return False

    def footing(self, who: Profile, skill: Skill, base: str, untrained: bool) -> int:
        return super().footing(who, skill, base, untrained) if skill.spell else 0

    def practised(self, who: Profile, skill: Skill) -> bool:
        return who.trained(skill) or in_use(who, skill) > 0

    def training(self, who: Profile, skill: Skill) -> int | None:
        return super().training(who, skill) if skill.spell else None

    def skill_points(self, who: Profile, skill: Skill) -> Decimal:
        return who.line(skill).points if skill.spell else stake(who, skill).paid

    def skill_bonuses(self, who: Profile, skill: Skill) -> list[tuple[int, str]]:
        found, room = [], TOP - in_use(who, skill)
        for name, need in terms_of(skill).prerequisites.items():
            if in_use(who, who.skill(name)) >= max(need.level, need.high):
                found.append((min(room, need.bonus), name))
                room -= found[-1][0]
        return found

    def check_catalogue(self, anyone: Profile) -> None:
        book = anyone.book
        for skill in filter(None, map(book.catalogue.find, book.setup.skills)):
            if fault := self._misplaced(anyone, skill):
                raise BadValue(("skills",), f"{skill.name}: {fault}")

    def faults(self, who: Profile) -> list[str]:
        return [
            f"{skill.name}: {fault}"
            for skill in who.skills.values()
            if not skill.spell and (fault := self._misplaced(who, skill) or _unearned(who, skill))
        ]

    def _misplaced(self, who: Profile, skill: Skill) -> str | None:
        terms, catalogue = terms_of(skill), who.book.catalogue
        known = [*catalogue.names.values(), *who.sheet.skills]
        if not (skill.terms or skill.base or catalogue.find(skill.name)):
            hint = suggestion(skill.name, catalogue.names.values())
            return f'it is not in the tree.{hint} A new skill needs a "parent" or a "class".'
        for role, names in (("parent", [terms.parent]), ("prerequisite", terms.prerequisites)):
            for name in filter(None, names):
                if who.skill(name) is None:
                    return f'its {role} "{name}" is not in the tree.{suggestion(name, known)}'
        line = [one.name for one in (skill, *ancestors(who, skill))]
        if skill.name in line[1:]:
            return f"the tree has a loop, {' under '.join(line[: line.index(skill.name, 1) + 1])}"
        deepest = _DEEPEST if self.settings.options["quaternary"] else _DEEPEST - 1
        if len(line) > deepest and len(set(line)) == len(line):
            return f"the tree may be only {deepest} deep, and this is {' under '.join(line)}"
        if terms.grade == "basic" and terms.prerequisites:
            return 'a Basic skill has no prerequisites; give it class = "advanced"'
        if terms.grade == "complex" and len(terms.prerequisites) < 2:
            return "a Complex skill has two or more prerequisites"
        if skill.id in map(key, terms.prerequisites):
            return "a skill cannot be its own prerequisite"
        return None

    def relatives(self, who: Profile, skill: Skill) -> list[Skill]:
        needed = list(filter(None, map(who.skill, terms_of(skill).prerequisites)))
        return needed + [above for one in (skill, *needed) for above in ancestors(who, one)]

    def outline(self, who: Profile) -> list[tuple[int, Skill]]:
        """Each skill under its parent, with whatever lies between it and the top."""
        rows = {}
        for skill in who.skills.values():
            line = [*reversed(ancestors(who, skill)), skill]
            for depth, one in enumerate(line):
                rows[tuple(above.id for above in line[: depth + 1])] = depth, one
        return [rows[path] for path in sorted(rows)]

    def remark(self, who: Profile, skill: Skill) -> str:
        if "parents" not in who.memo:
            catalogue = who.book.catalogue
            every = filter(None, map(who.skill, (*catalogue.names, *who.skills)))
            who.memo["parents"] = {key(one.terms.get("parent", "")) for one in every}
        total = stake(who, skill).total
        if not total or skill.id not in who.memo["parents"]:
            return ""
        return f"{plain(_left(who, skill, stakes(who)))} of {plain(total)} left to flow"

    def portable(self, who: Profile, skill: Skill) -> SkillFacts | None:
        return super().portable(who, skill) if skill.spell else None


def _unearned(who: Profile, skill: Skill) -> str | None:
    held, parent = stake(who, skill), parent_of(who, skill)
    if not 0 <= (who.line(skill).level or 0) <= TOP or held.total > cost(skill, TOP):
        return f"levels run from 0 to {TOP}, which costs {cost(skill, TOP)} points in all"
    if held.flowed and parent is None:
        return f"{plain(held.flowed)} points are unpaid, and it has no parent to flow from"
    if held.flowed and parent:
        whole = stake(who, parent).total
        taken = f"it takes {plain(held.flowed)} of the {plain(whole)} that flow from {parent.name}"
        if held.flowed > whole / 2:
            return f"{taken}, and no one child may take more than half"
        if (left := _left(who, parent, stakes(who))) < 0:
            return f"{taken}, whose children together overspend that by {plain(-left)}"
    for name, need in terms_of(skill).prerequisites.items() if held.total else ():
        if (has := in_use(who, who.skill(name))) < need.level:
            return f"its prerequisite is {name} at level {need.level}, and {who.name} has {has}"
    return None

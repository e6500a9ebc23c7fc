"""YAUGS: a tree of percentile skills, where points spent on a skill flow down to its children."""

from decimal import Decimal
from typing import ClassVar

from msgspec.structs import replace

from rules.amounts import ZERO, plain
from rules.book.catalogue import Skill
from rules.book.former import as_format_1
from rules.book.system import Level, Offer
from rules.character.profile import Profile, profile_of
from rules.errors import BadValue, Refusal
from rules.names import key
from rules.sheet.build import Gain
from rules.sheet.sheet import SkillFacts, SkillLine
from rules.success import Die
from rules.systems import basic
from rules.systems.yaugs import checks
from rules.systems.yaugs.flow import GRAIN, flowing_to, in_use, left, own_level, stake
from rules.systems.yaugs.tree import (
    TOP,
    Terms,
    ancestors,
    cost,
    in_tree,
    parent_of,
    percentage,
    terms_of,
)


class System(basic.System):
    """The source covers skills only, so spells, and skills kept on 3d, are the Basic Set's."""

    SkillTerms = Terms
    corrections: ClassVar = {
        "advanced_sciences": "the skills under Science and Technology are now Advanced",
        "partial_flow": "flow now pays for part of a level",
    }
    takes_strangers = False
    die = "d100"

    def adopt(self, skill: Skill) -> Skill:
        if self.settings.options["advanced_sciences"] or "parent" not in skill.terms:
            return skill
        return replace(skill, terms={k: v for k, v in skill.terms.items() if k != "class"})

    def level(self, who: Profile, skill: Skill) -> Level | None:
        if not in_tree(skill):
            return super().level(who, skill)
        levels = [(own_level(who, one), one.name) for one in (skill, *ancestors(who, skill))]
        level = Level(levels[0][0], (f"{levels[0][0]} of its own",), by_default=not levels[0][0])
        for amount, name in levels[1:]:
            level = level.plus(amount, name)
        return level.plus(min(0, TOP - level.value), f"at most {TOP}") if level.value else None

    def offer(self, who: Profile, skill: Skill, points: Decimal | None) -> Offer:
        if not in_tree(skill):
            return super().offer(who, skill, points)
        total = stake(who, skill).total
        if total + (points or GRAIN) > cost(skill, TOP):
            raise Refusal(
                f"{skill.name} stops at level {TOP}, for {cost(skill, TOP)} points in all."
            )
        if points is not None:
            if points % GRAIN:
                raise Refusal(f"Points go into {skill.name} whole or in halves.")
            return Offer(points, Gain("skill", skill.name, points))
        price = cost(skill, own_level(who, skill) + 1) - total
        flowed = flowing_to(who, skill, price)
        paid = price - flowed or ZERO
        return Offer(paid, Gain("skill", skill.name, paid, credit=flowed or ZERO))

    def purchase_note(self, who: Profile, gain: Gain) -> str:
        skill = who.skill(gain.id) if gain.credit else None
        parent = parent_of(who, skill) if skill else None
        # A ledger written without partial flow keeps its wording.
        if parent is None or not self.settings.options["partial_flow"]:
            return ""
        return f"{plain(gain.credit)} flowed from {parent.name}"

    def ruled_line(
        self, who: Profile, skill: Skill, value: Decimal, in_points: bool
    ) -> SkillLine | None:
        if not in_tree(skill):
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
        return (percentage(level), "d100") if in_tree(skill) else (level, "3d")

    def fixed_level(self, skill: Skill, line: SkillLine) -> int | None:
        """In the tree it is the levels bought. Beside points, format 1 went by the points."""
        alone = not (in_tree(skill) or line.points or line.credit)
        return line.level if alone or line.terms.get("dice") == "3d" else None

    def needs_base(self, who: Profile, skill: Skill) -> bool:
        return not in_tree(skill)

    def footing(self, who: Profile, skill: Skill, base: str, untrained: bool) -> int:
        return 0 if in_tree(skill) else super().footing(who, skill, base, untrained)

    def practised(self, who: Profile, skill: Skill) -> bool:
        return who.trained(skill) or in_use(who, skill) > 0

    def training(self, who: Profile, skill: Skill) -> int | None:
        return None if in_tree(skill) else super().training(who, skill)

    def skill_points(self, who: Profile, skill: Skill) -> Decimal:
        return stake(who, skill).paid if in_tree(skill) else who.line(skill).points

    def skill_bonuses(self, who: Profile, skill: Skill) -> list[tuple[int, str]]:
        if not in_tree(skill):
            return []
        found, room = [], TOP - in_use(who, skill)
        for name, need in terms_of(skill).prerequisites.items():
            if in_use(who, who.skill(name)) >= max(need.level, need.high):
                found.append((min(room, need.bonus), name))
                room -= found[-1][0]
        return found

    def check_catalogue(self, anyone: Profile) -> None:
        book = anyone.book
        for skill in filter(None, map(book.catalogue.find, book.setup.skills)):
            if in_tree(skill) and (fault := checks.misplaced(anyone, skill)):
                raise BadValue(("skills",), f"{skill.name}: {fault}")

    def faults(self, who: Profile) -> list[str]:
        return [fault for fault, excused in self._faults(who) if not excused]

    def doubts(self, who: Profile) -> list[str]:
        return [fault for fault, excused in self._faults(who) if excused]

    def _faults(self, who: Profile) -> list[tuple[str, bool]]:
        """Each with whether format 1's prices allow it, so that a sheet written then opens."""
        found = []
        for skill in filter(in_tree, who.skills.values()):
            if fault := checks.misplaced(who, skill):
                found.append((f"{skill.name}: {fault}", False))
            elif fault := checks.unearned(who, skill):
                then = profile_of(as_format_1(who.book), who.build)
                excused = not checks.unearned(then, then.skills[skill.id])
                found.append((f"{skill.name}: {fault}", excused))
        return found

    def relatives(self, who: Profile, skill: Skill) -> list[Skill]:
        if not in_tree(skill):
            return super().relatives(who, skill)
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
        if not in_tree(skill):
            return "" if skill.spell else "on 3d"
        if "parents" not in who.memo:
            catalogue = who.book.catalogue
            every = filter(None, map(who.skill, (*catalogue.names, *who.skills)))
            who.memo["parents"] = {key(one.terms.get("parent", "")) for one in every}
        total, own, found = stake(who, skill).total, own_level(who, skill), []
        flows = flowing_to(who, skill, cost(skill, own + 1) - total) if own < TOP else ZERO
        if flows and (parent := parent_of(who, skill)):
            found.append(f"{plain(flows)} of the next level flows from {parent.name}")
        if total and skill.id in who.memo["parents"]:
            found.append(f"{plain(left(who, skill))} of {plain(total)} left to flow")
        return "; ".join(found)

    def portable(self, who: Profile, skill: Skill) -> SkillFacts | None:
        return None if in_tree(skill) else super().portable(who, skill)

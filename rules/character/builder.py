"""A sheet in the making. Each change is checked as a file would be, and kept only if it loads."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.library import Found
from rules.book.rulebook import Rulebook
from rules.character import budget, copying
from rules.character.prerequisites import unmet
from rules.character.profile import Profile, profile_of
from rules.character.reading import complete_trait, has_levels, read_sheet, sheet_tables
from rules.errors import Refusal
from rules.names import key, tidy, words_of
from rules.sheet.build import Build
from rules.sheet.sheet import Armour, Gear, Sheet, SkillLine, StartingPoints, Trait, Weapon

# A first guess at a weapon's damage, by a word of its skill.
_USUAL_DAMAGE = {
    "sw cut": ("broadsword", "shortsword", "sword", "saber", "axe", "knife", "polearm"),
    "thr imp": ("spear", "rapier", "smallsword", "lance", "gauche", "bow", "crossbow"),
    "2d pi": ("guns", "gunner"),
}
# Levels are bought one at a time, so a slip of the finger must not buy thousands.
HIGHEST_LEVEL = 99


def usual_damage(skill: str) -> str:
    found = (damage for damage, words in _USUAL_DAMAGE.items() if {*words} & {*words_of(skill)})
    return next(found, "sw cr")


def _section(skill: Skill) -> str:
    return "spells" if skill.spell else "skills"


class SheetBuilder:
    """`sheet` is what will be written: only what was chosen, without the catalogue's facts."""

    def __init__(self, book: Rulebook, sheet: Sheet) -> None:
        self.book = book
        self._accept(sheet)

    def _accept(self, sheet: Sheet) -> None:
        self.profile = profile_of(self.book, read_sheet(self.book, sheet_tables(sheet)))
        self.sheet = sheet

    def change(self, **fields: Any) -> None:
        self._accept(replace(self.sheet, **fields))

    @property
    def left(self) -> Decimal | None:
        """What remains of the budget; an NPC has none."""
        allowed = budget.budget(self.profile)
        return None if allowed is None else allowed - budget.sheet_cost(self.profile)

    def set_attribute(self, name: str, score: Decimal) -> None:
        """One that is back where it starts is left off the sheet, so it follows its base."""
        others = {other: value for other, value in self.sheet.attributes.items() if other != name}
        start = self.profile.exact(name, bonuses=False) - self.profile.levels[name]
        self.change(attributes=others if score == start else self.sheet.attributes | {name: score})

    def step_attribute(self, name: str, steps: int) -> None:
        step = self.profile.attributes[name].step
        self.set_attribute(name, max(Decimal(0), self.profile.exact(name, False) + steps * step))

    def _put(self, skill: Skill, line: SkillLine | None) -> None:
        lines: dict[str, SkillLine] = getattr(self.sheet, _section(skill))
        name = next((own for own in lines if key(own) == key(skill.name)), skill.name)
        kept = {own: old for own, old in lines.items() if own != name}
        self.change(**{_section(skill): kept if line is None else lines | {name: line}})

    @contextmanager
    def _whole_or_not(self) -> Iterator[None]:
        sheet = self.sheet
        try:
            yield
        except Refusal:
            self._accept(sheet)
            raise

    def _raised(self, who: Profile, skill: Skill) -> Profile:
        gain = self.book.system.offer(who, skill, None).gain
        return Profile(self.book, who.build.gaining(gain))

    def raise_skill(self, skill: Skill) -> None:
        line = self.profile.line(skill)
        first = self.profile.pc and skill.spell and not self.profile.trained(skill)
        if first and (why := unmet(self.profile, skill.name, line)):
            raise Refusal(f"{why}.")
        if line.level is not None and not self.profile.pc:
            self._put(skill, replace(line, level=line.level + 1))
        else:
            self._put(skill, self._raised(self.profile, skill).line(skill))

    def lower_skill(self, skill: Skill) -> None:
        self._put(skill, self._lowered(skill))

    def _lowered(self, skill: Skill) -> SkillLine | None:
        """The cheapest line that gives a level less. None if this is its first level."""
        line, level = self.profile.line(skill), self.profile.level(skill)
        if line.level is not None:
            return replace(line, level=line.level - 1) if line.level > 1 else None
        bare = replace(line, points=ZERO, credit=ZERO)
        lines = getattr(self.sheet, _section(skill))
        lines = {own: bare if key(own) == key(skill.name) else old for own, old in lines.items()}
        fields: dict[str, Any] = {"attributes": self.sheet.attributes, _section(skill): lines}
        who, lower = Profile(self.book, Build(replace(self.profile.sheet, **fields))), None
        for _ in range(HIGHEST_LEVEL):
            who = self._raised(who, skill)
            now, points = who.level(skill), who.line(skill).points
            if not (level and now and now.value < level.value and points < line.points):
                break
            lower = who.line(skill)
        return lower

    def remove_skill(self, skill: Skill) -> None:
        self._put(skill, None)

    def reach_level(self, skill: Skill, level: int) -> None:
        """An NPC may simply be given a level, where the rules allow; otherwise it is bought."""
        if not 0 < level <= HIGHEST_LEVEL:
            raise Refusal(f"The builder takes levels from 1 to {HIGHEST_LEVEL}, not {level}.")
        given = replace(self.profile.line(skill), points=ZERO, credit=ZERO, level=level)
        if not self.profile.pc and self.book.system.fixed_level(skill, given) is not None:
            self._put(skill, given)
            return
        with self._whole_or_not():
            while self._level(skill) > level and (lower := self._lowered(skill)):
                self._put(skill, lower)
            for _ in range(level):
                if self._level(skill) >= level:
                    return
                self.raise_skill(skill)

    def _level(self, skill: Skill) -> int:
        """0 until it is trained."""
        found = self.profile.level(skill) if self.profile.trained(skill) else None
        return found.value if found else 0

    def add_own(
        self, name: str, line: SkillLine, spell: bool = False, level: int | None = None
    ) -> None:
        """A spell, technique or skill that needs a line of its own, at its first level or more."""
        skill = Skill(tidy(name), spell=spell)
        if skill.id in self.profile.skills:
            raise Refusal(f"{self.profile.skills[skill.id].name} is on the sheet already.")
        with self._whole_or_not():
            self._put(skill, line)
            if level is None:
                self.raise_skill(self.profile.skills[skill.id])
            else:
                self.reach_level(self.profile.skills[skill.id], level)

    def add_found(self, found: Found, number: int | None = None) -> None:
        """From the library. `number` is a level, or how many of an item."""
        if found.gear:
            self.count_gear(found.gear, 1 if number is None else number)
        elif found.kind == "trait":
            self._add_found_trait(found, number)
        else:
            who, skill, _ = copying.untrained(self.profile, found)
            self.add_own(found.name, who.line(skill), found.kind == "spell", number)

    def _add_found_trait(self, found: Found, number: int | None) -> None:
        """For a trait without levels, the number is its points."""
        trait = copying.trait_of(self.book, found, number)
        if number is not None and trait.level is None:
            trait = replace(trait, points=Decimal(number), disadvantage=None)
        with self._whole_or_not():
            weapons = copying.new_weapons(self.profile, found)
            self.set_trait(found.name, trait)
            self.change(weapons=(*self.sheet.weapons, *weapons))

    def count_gear(self, gear: Gear, more: int) -> None:
        """An item of which none are left goes from the sheet."""
        rows = {key(row.name): row for row in self.sheet.gear}
        old = rows.get(key(gear.name), replace(gear, count=0))
        rows[key(gear.name)] = replace(old, count=old.count + more)
        self.change(gear=tuple(row for row in rows.values() if row.count > 0))

    def set_trait(self, name: str, trait: Trait | None) -> None:
        others = {other: old for other, old in self.sheet.traits.items() if key(other) != key(name)}
        same = name in self.sheet.traits and trait is not None
        traits = self.sheet.traits if same else others
        if trait is None:
            weapons = tuple(own for own in self.sheet.weapons if key(own.trait) != key(name))
            self.change(traits=traits, weapons=weapons)
        else:
            self.change(traits=traits | {tidy(name): trait})

    def usual_trait(self, name: str, value: Decimal | None) -> Trait | None:
        """A known trait, at the level or the points given. None if it has no usual price."""
        usual = complete_trait(self.book, name, Trait())[1]
        if has_levels(self.book, name, usual):
            if value is None:
                return Trait(level=1)
            return Trait(level=int(value)) if value >= 0 and value == int(value) else None
        return Trait(usual.points if value is None else value) if usual.points else None

    def step_trait(self, name: str, steps: int, found: Found | None = None) -> None:
        """By levels where it or the library's row is priced by them, and otherwise by points."""
        own = self.sheet.traits[name]
        if found and own.level and own.points in found.prices:
            level = min(len(found.prices), max(1, own.level + steps))
            self.set_trait(name, replace(own, level=level, points=found.prices[level - 1]))
            return
        whole = complete_trait(self.book, name, own)[1]
        if own.points is None and has_levels(self.book, name, whole):
            self.set_trait(name, replace(own, level=max(0, whole.levels + steps)))
        else:
            self.set_trait(name, replace(own, points=(whole.points or ZERO) + steps))

    def add_weapon(self, name: str, skill: str, damage: str) -> None:
        self.change(weapons=(*self.sheet.weapons, Weapon(tidy(name), tidy(damage), skill)))

    def remove_weapon(self, weapon: Weapon) -> None:
        self.change(weapons=tuple(other for other in self.sheet.weapons if other is not weapon))

    def set_dr(self, dr: int) -> None:
        """Armour that is given for a location stays."""
        parts = {part: armour for part, armour in self.sheet.dr.items() if part != "all"}
        worn = replace(self.sheet.dr.get("all", Armour()), all=dr)
        self.change(dr=parts | {"all": worn} if dr > 0 else parts)

    def finished(self, taken: list[str]) -> Sheet:
        """The sheet to write. Points left over are carried in as free CP."""
        if key(self.sheet.name) in map(key, taken):
            raise Refusal(f"Someone is already called {self.sheet.name}. Choose another name.")
        left = self.left
        return (
            replace(self.sheet, carried=StartingPoints(free=left))
            if left and left > 0
            else self.sheet
        )

"""A sheet in the making. Each change is checked as a file would be, and kept only if it loads."""

from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.profile import profile_of
from rules.character.reading import complete_trait, has_levels, read_sheet, sheet_tables
from rules.errors import Refusal
from rules.names import key, tidy, words_of
from rules.sheet.build import Build
from rules.sheet.sheet import Armour, Sheet, SkillLine, StartingPoints, Trait, Weapon

# A first guess at a weapon's damage, by a word of its skill.
_USUAL_DAMAGE = {
    "sw cut": ("broadsword", "shortsword", "sword", "saber", "axe", "knife", "polearm"),
    "thr imp": ("spear", "rapier", "smallsword", "lance", "gauche", "bow", "crossbow"),
    "2d pi": ("guns", "gunner"),
}
# Levels are bought one at a time, so a slip of the finger must not buy thousands.
_HIGHEST_LEVEL = 99


def usual_damage(skill: str) -> str:
    found = (damage for damage, words in _USUAL_DAMAGE.items() if {*words} & {*words_of(skill)})
    return next(found, "sw cr")


class SheetBuilder:
    """`sheet` is what will be written: only what was chosen, without the catalogue's facts."""

    def __init__(self, book: Rulebook, sheet: Sheet) -> None:
        self.book = book
        # The lines that each skill has had, so that lowering it retraces the way up.
        self._earlier: dict[str, list[SkillLine]] = {}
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
        section = "spells" if skill.spell else "skills"
        lines: dict[str, SkillLine] = getattr(self.sheet, section)
        kept = {name: old for name, old in lines.items() if key(name) != key(skill.name)}
        self.change(**{section: kept if line is None else lines | {skill.name: line}})

    def raise_skill(self, skill: Skill, points: Decimal | None = None) -> None:
        """By a level, or by so many points."""
        gain = self.book.system.offer(self.profile, skill, points).gain
        raised = profile_of(self.book, Build(self.profile.sheet).gaining(gain))
        old = self.profile.line(skill)
        self._put(skill, raised.line(skill))
        if old.points or old.level:
            self._earlier.setdefault(skill.id, []).append(old)

    def lower_skill(self, skill: Skill) -> None:
        earlier = self._earlier.get(skill.id, [])
        self._put(skill, earlier[-1] if earlier else None)
        del earlier[-1:]

    def remove_skill(self, skill: Skill) -> None:
        self._put(skill, None)
        self._earlier.pop(skill.id, None)

    def reach_level(self, skill: Skill, level: int) -> None:
        """An NPC may simply be given a level, where the rules allow; otherwise it is bought."""
        level = min(level, _HIGHEST_LEVEL)
        if not self.profile.pc and self.book.system.fixed_level(SkillLine(level=level)) is not None:
            self._put(skill, SkillLine(level=level))
            return
        for _ in range(level):
            now = self.profile.level(skill)
            if now and now.value >= level and self.profile.trained(skill):
                return
            self.raise_skill(skill)

    def add_own(self, name: str, line: SkillLine, spell: bool = False) -> None:
        """A spell, or a skill that the catalogue lacks, at its first level."""
        skill = Skill(tidy(name), spell=spell)
        self._put(skill, line)
        self.raise_skill(self.profile.skills[skill.id])

    def set_trait(self, name: str, trait: Trait | None) -> None:
        others = {other: old for other, old in self.sheet.traits.items() if key(other) != key(name)}
        same = name in self.sheet.traits and trait is not None
        traits = self.sheet.traits if same else others
        self.change(traits=traits if trait is None else traits | {tidy(name): trait})

    def usual_trait(self, name: str, value: Decimal | None) -> Trait | None:
        """A known trait, at the level or the points given. None if it has no usual price."""
        usual = complete_trait(self.book, name, Trait())[1]
        if has_levels(self.book, name, usual):
            return Trait(level=int(value or 1))
        return Trait(usual.points if value is None else value) if usual.points else None

    def step_trait(self, name: str, steps: int) -> None:
        """By levels where it is priced by them, and otherwise by points."""
        own = self.sheet.traits[name]
        whole = complete_trait(self.book, name, own)[1]
        if own.points is None and has_levels(self.book, name, whole):
            self.set_trait(name, Trait(level=max(0, whole.levels + steps)))
        else:
            self.set_trait(name, Trait((whole.points or Decimal(0)) + steps))

    def add_weapon(self, name: str, skill: str, damage: str) -> None:
        self.change(weapons=(*self.sheet.weapons, Weapon(tidy(name), tidy(damage), skill)))

    def remove_weapon(self, weapon: Weapon) -> None:
        self.change(weapons=tuple(other for other in self.sheet.weapons if other is not weapon))

    def set_dr(self, dr: int) -> None:
        self.change(dr={"all": Armour(dr)} if dr > 0 else {})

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

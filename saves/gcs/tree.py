"""From a sheet under the Basic Set to one for a tree of percentile skills."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.book.traits import UNARMED
from rules.character.profile import Profile
from rules.character.reading import BONUS_TARGETS, complete_trait
from rules.character.weapons import Arm, arm_of
from rules.names import family_of, key
from rules.sheet.build import Build
from rules.sheet.sheet import Sheet, SkillLine, Trait, Weapon
from rules.success import chance
from rules.systems.yaugs.tree import TOP, ancestors, cost, percentage
from saves.gcs.keeping import at_level

# The Basic Set's skills that the starter tree has under another name.
_RENAMED = {
    "knife": "Dagger",
    "axe-mace": "Axe",
    "saber": "Sabre",
    "physics-nuclear": "Nuclear Physics",
}
# Past this, a level on 3d no longer raises the chance.
_SUREST = 16


def like_level(on_3d: int) -> int:
    """The level whose chance is nearest. Levels past 16 absorb penalties, and so carry over."""
    wanted = 100 * chance(min(on_3d, _SUREST))
    nearest = min(range(1, TOP + 1), key=lambda level: abs(percentage(level) - wanted))
    return min(TOP, nearest + max(0, on_3d - _SUREST))


def _counterpart(book: Rulebook, skill: Skill) -> Skill | None:
    """A specialty may be a child in the tree, as Guns (Rifle) is. A prerequisite may go unmet."""
    family, specialty = family_of(skill.name)
    child = book.catalogue.find(specialty) if specialty else None
    if not (child and key(child.terms.get("parent", "")) == key(family)):
        child = None
    found = child or book.catalogue.find(_RENAMED.get(skill.id, skill.name))
    return None if skill.technique_of or not found or found.terms.get("prerequisites") else found


class Transplant:
    """`source` is the character under the Basic Set, and `sheet` the same one under `book`."""

    def __init__(self, source: Profile, written: Sheet, book: Rulebook) -> None:
        self.source, self.book = source, book
        skills = [skill for skill in source.skills.values() if not skill.spell]
        self.mapped = self._mapping(skills)
        kept = [skill for skill in source.skills.values() if skill.id not in self.mapped]
        lines = {skill.name: self._kept_line(skill) for skill in kept if not skill.spell}
        lines |= {skill.name: SkillLine() for skill in self.mapped.values()}
        spells = {skill.name: self._kept_line(skill) for skill in kept if skill.spell}
        self.sheet = replace(written, skills=lines, spells=spells, traits={}, weapons=())
        traits = {name: self._trait(trait) for name, trait in written.traits.items()}
        known = (self._trait(Trait(bonuses=one.bonuses)).bonuses for one in written.gear)
        gear = tuple(replace(x, bonuses=b) for x, b in zip(written.gear, known, strict=True))
        self.sheet = replace(self.sheet, traits=traits, gear=gear)
        self._buy_mapped()
        self._hold(kept)
        weapons = tuple(self._weapon(arm_of(source, weapon)) for weapon in written.weapons)
        self.sheet = replace(self.sheet, weapons=weapons)
        self.lines = self._report(skills)

    def _who(self) -> Profile:
        traits = dict(complete_trait(self.book, *row) for row in self.sheet.traits.items())
        return Profile(self.book, Build(replace(self.sheet, traits=traits)))

    def _was(self, skill_id: str) -> int | None:
        level = self.source.level(self.source.skills[skill_id])
        return level.value if level else None

    def _mapping(self, skills: list[Skill]) -> dict[str, Skill]:
        """No two skills become one: a skill keeps its own name, and a second claimant is kept."""
        taken, found = {skill.id for skill in skills}, {}
        for skill in skills:
            other = _counterpart(self.book, skill) if self._was(skill.id) is not None else None
            if other and (other.id == skill.id or other.id not in taken):
                found[skill.id] = other
                taken.add(other.id)
        return found

    def _kept_line(self, skill: Skill) -> SkillLine:
        """It states all its facts, since the tree's catalogue has none of them."""
        line, parent = self.source.line(skill), skill.technique_of
        behind = self.source.skill(parent.removesuffix(" Parry").removesuffix(" Block"))
        if parent and behind and (behind.id in self.mapped or behind.id not in self.source.skills):
            # A level on 3d cannot be worked out from one on d100.
            level, base = self._was(skill.id), behind.base or self.book.roles.unarmed
            line = replace(line, level=level, base=base, bonus=0, default=None, limit=None)
            line = replace(line, technique_of=None)
        elif not skill.spell:
            line = replace(
                line,
                base=skill.base or None,
                difficulty=skill.difficulty,
                default=skill.default,
                technique_of=parent or None,
                limit=skill.limit,
                encumbrance=skill.encumbrance or None,
            )
        if skill.spell:
            return line
        fighting = skill.groups if skill.fighting else None
        return replace(
            line, defaults=None, default_from=None, groups=fighting, terms={"dice": "3d"}
        )

    def _trait(self, trait: Trait) -> Trait:
        """Without the skills and groups that the tree lacks; the levels already count them."""
        who = self._who()
        usual = {*map(key, BONUS_TARGETS), UNARMED, *self.book.groups}

        def known(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(
                name
                for name in names
                if key(name) in usual
                or who.attribute(name)
                or who.skill(name)
                or who.skill(f"spell:{key(name)}")
            )

        return replace(
            trait,
            bonuses={name: trait.bonuses[name] for name in known(trait.bonuses)},
            per_level={name: trait.per_level[name] for name in known(trait.per_level)},
            talent=known(trait.talent),
            covers=known(trait.covers) or self._no_cover(trait),
        )

    def _no_cover(self, trait: Trait) -> tuple[str, ...]:
        """Weapon Master with nothing named would cover every weapon."""
        wanted = set(map(key, trait.covers))
        covered = (skill for skill in self.source.skills.values() if skill.labels & wanted)
        return tuple(self.mapped.get(skill.id, skill).name for skill in covered)

    def _set(self, skill: Skill, line: SkillLine) -> None:
        if skill.spell:
            self.sheet = replace(self.sheet, spells=self.sheet.spells | {skill.name: line})
        else:
            self.sheet = replace(self.sheet, skills=self.sheet.skills | {skill.name: line})

    def _buy_mapped(self) -> None:
        """Parents first, as their levels count towards their children's."""
        who = self._who()
        for old, skill in sorted(self.mapped.items(), key=lambda row: len(ancestors(who, row[1]))):
            who = self._who()
            level = who.level(skill)
            given = level.value if level else sum(add for add, _ in who.trait_bonuses(skill))
            own = max(0 if level else 1, min(TOP, like_level(self._was(old) or 0) - given))
            notes = self.source.line(self.source.skills[old]).notes
            self._set(skill, SkillLine(points=cost(skill, own), notes=notes))

    def _hold(self, kept: list[Skill]) -> None:
        """Techniques last, as they rest on the others."""
        who = self._who()
        for old in sorted(kept, key=lambda skill: bool(skill.technique_of)):
            skill, was = who.skills[old.id], self._was(old.id)
            if was is not None and not ((now := who.level(skill)) and now.value == was):
                self._set(skill, at_level(who, skill, was))
                who = self._who()

    def _weapon(self, arm: Arm) -> Weapon:
        """It follows the skill that it was used with; one used by default keeps its level."""
        weapon = replace(arm.weapon, skill="", defaults={}, ranged=arm.ranged)
        used = arm.ability.skill if arm.ability else None
        if arm.ability is None or (
            used is None and weapon == replace(arm.weapon, ranged=arm.ranged)
        ):
            return weapon
        if used is None or used.id not in self.source.skills or arm.weapon.level is not None:
            return replace(weapon, level=arm.ability.level)
        was = self._was(used.id) or 0
        bonus = weapon.bonus + arm.ability.level - was
        if used.id in self.mapped:
            bonus = percentage(like_level(was + bonus)) - percentage(like_level(was))
        return replace(weapon, skill=self.mapped.get(used.id, used).name, bonus=bonus)

    def _report(self, skills: list[Skill]) -> list[str]:
        who, mapped, kept = self._who(), [], []
        for skill in skills:
            was = self._was(skill.id)
            if (new := self.mapped.get(skill.id)) and (level := who.level(who.skills[new.id])):
                now = f"{new.name} {level.value} ({percentage(level.value)}%)"
                mapped.append(f"  {skill.name} {was} is {now}")
            else:
                kept.append(f"  {skill.name} is kept {'untrained' if was is None else f'at {was}'}")
        lines = ["Mapped to the tree, at the nearest chance:", *mapped] if mapped else []
        return lines + (["Not in the tree, and so still rolled on 3d:", *kept] if kept else [])

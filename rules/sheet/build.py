"""A character's build: the sheet they joined with, and what play has changed since."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO
from rules.limits import Count, Number
from rules.names import key
from rules.sheet.keys import carried_over, terms_carried_over, with_keys
from rules.sheet.kit import Kit
from rules.sheet.sheet import Armour, Custom, Record, Sheet, SkillLine, Trait, Weapon

V = TypeVar("V")
Section = Literal["attribute", "skill", "spell", "trait", "weapon"]
# Among what a patch has dropped, this makes encumbrance follow from the load again.
STATED_LOAD = "sheet:encumbrance"


def id_of(section: Section, name: str) -> str:
    """One id for anything that hashes or points can go to. A spell may share a skill's name."""
    if section == "attribute":
        return key(name).upper()
    return key(name) if section == "skill" else f"{section}:{key(name)}"


def armour_id(part: str) -> str:
    return f"dr:{key(part)}"


class Gain(Record, frozen=True):
    """What purchases have added to one thing. Gains add up, so any one can be taken back."""

    section: Section
    name: str
    points: Decimal = ZERO
    levels: Decimal = ZERO
    credit: Decimal = ZERO
    default_from: str | None = None
    # For a trait or spell that the sheet lacks: what it is.
    trait: Trait | None = None
    spell: SkillLine | None = None
    # How much of the points and credit was paid at format 1's prices.
    dated: Decimal = ZERO
    # From a library: what a skill is that the catalogue lacks, and a new trait's attacks.
    skill: SkillLine | None = None
    weapons: tuple[Weapon, ...] = ()

    @property
    def id(self) -> str:
        return id_of(self.section, self.name)


class Patch(Record, frozen=True):
    """Parts of a sheet that a ruling or a fresh import has replaced."""

    # Levels above each attribute's base, so that it still follows that base.
    levels: dict[str, Decimal] = {}
    custom: dict[str, Custom] = {}
    skills: dict[str, SkillLine] = {}
    spells: dict[str, SkillLine] = {}
    traits: dict[str, Trait] = {}
    dr: dict[str, Armour] = {}
    # All the weapons at once, as an import gives them.
    weapons: tuple[Weapon, ...] | None = None
    encumbrance: Count | None = None
    budget: Number | None = None
    # The ids of skills, spells, traits, weapons, armour and custom attributes that are gone.
    dropped: tuple[str, ...] = ()
    # Some of the weapons, each under its `slot`.
    arms: dict[str, Weapon] = {}
    # Any other key of the sheet, such as `sm`, as its file would have it.
    keys: dict[str, Any] = {}
    # The same for those that only one skill system reads.
    terms: dict[str, Any] = {}

    def ids(self) -> set[str]:
        sections: dict[Section, list[str]] = {
            "attribute": [*self.levels, *self.custom],
            "skill": [*self.skills],
            "spell": [*self.spells],
            "trait": [*self.traits],
            "weapon": [*self.arms],
        }
        named = {id_of(section, name) for section, names in sections.items() for name in names}
        return named | set(map(armour_id, self.dr)) | set(self.dropped)


def _overlaid(
    section: Section, old: dict[str, V], new: dict[str, V], dropped: tuple[str, ...]
) -> dict[str, V]:
    rows = {key(name): (name, row) for name, row in (old | new).items()}
    rows |= {key(name): (name, row) for name, row in new.items()}
    return {name: row for name, row in rows.values() if id_of(section, name) not in dropped}


def _worn(dr: dict[str, Armour], dropped: tuple[str, ...]) -> dict[str, Armour]:
    return {part: armour for part, armour in dr.items() if armour_id(part) not in dropped}


def _first(*choices: V | None) -> V | None:
    return next((choice for choice in choices if choice is not None), None)


def _stated(patch: Patch, before: int | None) -> int | None:
    return _first(patch.encumbrance, None if STATED_LOAD in patch.dropped else before)


class Build(Struct, frozen=True):
    joined: Sheet
    patch: Patch = Patch()
    gains: dict[str, Gain] = {}
    # What the changes in play cost, on top of the sheet.
    spent: Decimal = ZERO
    # The latest import, against which the next one is compared.
    imported: Sheet | None = None
    kit: Kit = Kit()
    # The same for each export that has come back, by its stamp.
    returned: dict[str, Sheet] = {}

    def gaining(self, gain: Gain, cost: Decimal = ZERO) -> "Build":
        if gain.weapons:
            armed = self.patched(Patch(arms={self.slot(w.name): w for w in gain.weapons}))
            return armed.gaining(replace(gain, weapons=()), cost)
        if old := self.gains.get(gain.id):
            gain = replace(
                old,
                points=old.points + gain.points,
                levels=old.levels + gain.levels,
                credit=old.credit + gain.credit,
                dated=old.dated + gain.dated,
                default_from=gain.default_from or old.default_from,
            )
        return replace(self, gains=self.gains | {gain.id: gain}, spent=self.spent + cost)

    def patched(self, new: Patch, cost: Decimal = ZERO) -> "Build":
        """A patch gives whole values, so it absorbs the gains in whatever it names."""
        new = new if new.weapons is None else self._by_name(new, new.weapons)
        old, named = self.patch, new.ids()
        patch = Patch(
            _overlaid("attribute", old.levels, new.levels, new.dropped),
            _overlaid("attribute", old.custom, new.custom, new.dropped),
            _overlaid("skill", old.skills, new.skills, new.dropped),
            _overlaid("spell", old.spells, new.spells, new.dropped),
            _overlaid("trait", old.traits, new.traits, new.dropped),
            _worn(old.dr | new.dr, new.dropped),
            arms=_overlaid("weapon", old.arms, new.arms, new.dropped),
            keys=old.keys | new.keys,
            terms=old.terms | new.terms,
            encumbrance=_stated(new, old.encumbrance),
            budget=_first(new.budget, old.budget),
            dropped=(*(gone for gone in old.dropped if gone not in named), *new.dropped),
        )
        gains = {name: gain for name, gain in self.gains.items() if name not in named}
        return replace(self, patch=patch, gains=gains, spent=self.spent + cost)

    def slot(self, name: str) -> str:
        """What a weapon's ruling is kept under: its first name, so a new one keeps its place."""
        arms = self.patch.arms
        for slot, weapon in arms.items():
            if key(weapon.name) == key(name):
                return name if key(slot) == key(name) else slot
        return _free(name, set(map(key, arms)))

    def _by_name(self, patch: Patch, weapons: tuple[Weapon, ...]) -> Patch:
        """Only the weapons that differ are kept, so the rest still follow the sheet."""
        now, named = self.sheet().weapons, {key(weapon.name) for weapon in weapons}
        gone = (id_of("weapon", self.slot(old.name)) for old in now if key(old.name) not in named)
        arms = {self.slot(weapon.name): weapon for weapon in weapons if weapon not in now}
        return replace(patch, weapons=None, arms=arms, dropped=(*patch.dropped, *gone))

    def edited(self, sheet: Sheet, moved: Callable[[str], Decimal]) -> "Build":
        """The file has changed. What it changes applies, though a ruling lies over the same row.

        `moved` gives the levels that the edit has added to an attribute.
        """
        old, patch = self.joined, self.patch
        if patch == Patch():
            return replace(self, joined=sheet)
        edited = {n for n in Sheet.__struct_fields__ if getattr(old, n) != getattr(sheet, n)}
        dr = {
            part: worn for part, worn in patch.dr.items() if old.dr.get(part) == sheet.dr.get(part)
        }
        patch = replace(
            patch,
            levels={name: levels + moved(name) for name, levels in patch.levels.items()},
            custom=carried_over(old.custom, sheet.custom, patch.custom),
            skills=carried_over(old.skills, sheet.skills, patch.skills),
            spells=carried_over(old.spells, sheet.spells, patch.spells),
            traits=carried_over(old.traits, sheet.traits, patch.traits),
            arms=carried_over(_named(old.weapons), _named(sheet.weapons), patch.arms),
            dr=dr,
            keys={name: value for name, value in patch.keys.items() if name not in edited},
            terms=terms_carried_over(old.terms, sheet.terms, patch.terms) if patch.terms else {},
            encumbrance=None if "encumbrance" in edited else patch.encumbrance,
            budget=None if "budget" in edited else patch.budget,
            dropped=tuple(
                x for x in patch.dropped if x != STATED_LOAD or "encumbrance" not in edited
            ),
        )
        return replace(self, joined=sheet, patch=patch)

    def sheet(self) -> Sheet:
        """The sheet as it stands now, but for attributes, which need the ruleset."""
        joined, patch = self.joined, self.patch
        if not self.gains and patch == Patch():
            return joined
        skills = _overlaid("skill", joined.skills, patch.skills, patch.dropped)
        spells = _overlaid("spell", joined.spells, patch.spells, patch.dropped)
        traits = _overlaid("trait", joined.traits, patch.traits, patch.dropped)
        for gain in self.gains.values():
            if gain.section == "trait":
                name = _spelling(traits, gain.name)
                traits[name] = _raised_trait(traits.get(name), gain)
            elif gain.section != "attribute":
                lines = skills if gain.section == "skill" else spells
                name = _spelling(lines, gain.name)
                line = lines.get(name) or gain.spell or gain.skill or SkillLine()
                lines[name] = _raised_skill(line, gain)
        keyed = with_keys(joined, patch.keys)
        return replace(
            keyed,
            custom=_overlaid("attribute", joined.custom, patch.custom, patch.dropped),
            terms=joined.terms | patch.terms,
            skills=skills,
            spells=spells,
            traits=traits,
            dr=_worn(joined.dr | patch.dr, patch.dropped),
            weapons=_armed(joined.weapons, patch),
            encumbrance=_stated(patch, keyed.encumbrance),
            budget=joined.budget if patch.budget is None else Decimal(patch.budget),
        )


def _named(weapons: tuple[Weapon, ...]) -> dict[str, Weapon]:
    return {weapon.name: weapon for weapon in weapons}


def _armed(weapons: tuple[Weapon, ...], patch: Patch) -> tuple[Weapon, ...]:
    """A sheet may list one name twice, for two ways of using it. A ruling is on the first."""
    ruled = {key(name): weapon for name, weapon in patch.arms.items()}
    kept, taken = [], set[str]()
    for weapon in weapons:
        taken.add(slot := key(_free(weapon.name, taken)))
        if not {id_of("weapon", weapon.name), id_of("weapon", slot)}.intersection(patch.dropped):
            kept.append(ruled.pop(slot, weapon))
    return (*kept, *ruled.values())


def _free(name: str, taken: set[str]) -> str:
    while key(name) in taken:
        name += " again"
    return name


def _spelling(rows: dict[str, V], name: str) -> str:
    return next((written for written in rows if key(written) == key(name)), name)


def _raised_skill(line: SkillLine, gain: Gain) -> SkillLine:
    return replace(
        line,
        points=line.points + gain.points,
        credit=line.credit + gain.credit,
        level=(line.level or 0) + int(gain.levels) if gain.levels else line.level,
        default_from=gain.default_from or line.default_from,
    )


def _raised_trait(trait: Trait | None, gain: Gain) -> Trait:
    if trait is None:
        level = int(gain.levels) if gain.levels else None
        return replace(gain.trait or Trait(), points=gain.points, level=level)
    level = trait.levels + int(gain.levels) if gain.levels else trait.level
    return replace(trait, points=(trait.points or ZERO) + gain.points, level=level)

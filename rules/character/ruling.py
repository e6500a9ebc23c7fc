"""What the GM has ruled of a sheet, and what that makes of the sheet as it stands."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import takewhile
from typing import Any, Literal

from msgspec.structs import replace

from rules import limits
from rules.amounts import ZERO, plain
from rules.book.catalogue import Skill
from rules.character.inner_rulings import table_after
from rules.character.profile import Profile, profile_of
from rules.character.reading import complete_trait
from rules.dice import read_damage
from rules.errors import Refusal
from rules.names import key, suggestion
from rules.schema import read, written
from rules.sheet.build import STATED_LOAD, Patch, armour_id, id_of
from rules.sheet.inner import InnerRuling
from rules.sheet.keys import keys_of, with_keys
from rules.sheet.sheet import Armour, Custom, Record, SkillLine, Trait, Weapon


class SheetRuling(Record, frozen=True):
    """`values` are by the keys of a sheet's file. With none, the thing is taken away.

    A skill's `level` is the one that the sheet is to print, and an attribute's `score` likewise.
    """

    section: Literal["attribute", "custom", "skill", "spell", "trait", "weapon", "dr", "sheet"]
    name: str = ""
    values: dict[str, Any] = {}
    # Keys that go back to what they are when a file leaves them out.
    usual: tuple[str, ...] = ()
    # A change within one of its keys that holds a table.
    inner: InnerRuling | None = None

    @property
    def ruled(self) -> dict[str, Any]:
        """Both kinds together, with None for a usual value."""
        return self.values | dict.fromkeys(self.usual)


def patch_for(who: Profile, ruling: SheetRuling) -> Patch:
    """Raises a Refusal if the ruling makes no sense for them."""
    values = ruling.ruled
    if ruling.inner:
        values[ruling.inner.key] = table_after(who, ruling.section, ruling.name, ruling.inner)
    return _PATCHES[ruling.section](who, ruling.name, values)


def _attribute(who: Profile, name: str, values: dict[str, Any]) -> Patch:
    score = read(Decimal, values.get("score"), (name,))
    if name not in who.attributes:
        raise Refusal(f"{who.name} has no {name}.")
    if score < 0 or score % who.attributes[name].step:
        raise Refusal(f"{name} cannot be {plain(score)}.")
    return Patch(levels={name: who.levels[name] + score - who.exact(name)})


def _custom(who: Profile, name: str, values: dict[str, Any]) -> Patch:
    """An attribute or pool of the sheet's own. Unless a `value` is given, its score stays."""
    old = who.sheet.custom.get(name)
    if own := who.book.ruleset.attribute(name):
        raise Refusal(f"{own} is one of the ruleset's own attributes, so leave out `attribute`.")
    if old and not values:
        resting = [n for n, row in who.attributes.items() if name in row.of]
        if resting := resting + [skill.name for skill in who.skills.values() if skill.base == name]:
            raise Refusal(f"{name} cannot be taken away while {resting[0]} rests on it.")
        return Patch(dropped=(id_of("attribute", name),))
    if old is None and values.get("value") is None:
        raise Refusal(f"{who.name} has no {name} yet, so it needs a value.")
    custom = with_keys(old or Custom(ZERO), values)
    earlier = list(takewhile(lambda other: other != name, who.attributes))
    if custom.base and (base := who.attribute(custom.base)) not in earlier:
        hint = suggestion(custom.base, earlier)
        raise Refusal(f'{name} cannot rest on "{custom.base}".{hint}')
    score = custom.value if "value" in values else who.exact(name)
    patch = Patch(custom={name: replace(custom, base=(custom.base and base) or "")})
    after = profile_of(who.book, who.build.patched(patch))
    return replace(patch, levels=_attribute(after, name, {"score": plain(score)}).levels)


def _skill(who: Profile, name: str, values: dict[str, Any], spell: bool = False) -> Patch:
    skill = who.skills.get(id_of("spell", name)) if spell else who.skill(name)
    if skill is None:
        raise Refusal(f"{who.name} has no {name}.")
    if not values:
        if skill.id not in who.skills:
            raise Refusal(f"{who.name} has no {skill.name}.")
        return Patch(dropped=(skill.id,))
    line = who.line(skill)
    for measure in ("points", "level"):
        if values.get(measure) is not None:
            value = read(Decimal, values.pop(measure), (measure,))
            line = _ruled_line(who, skill, value, in_points=measure == "points")
    line = with_keys(_with_terms(who, line, values), values)
    if "base" in values and line.base:
        line = replace(line, base=who.attribute(line.base) or line.base)
    return Patch(spells={skill.name: line}) if spell else Patch(skills={skill.name: line})


def _with_terms(who: Profile, line: SkillLine, values: dict[str, Any]) -> SkillLine:
    """Takes from `values` the keys that only this skill system reads, such as ESCARGO's `ease`."""
    terms = dict(line.terms)
    for name, holds in keys_of(who.book.system.SkillTerms).items():
        if name in values:
            terms.pop(name, None)
            if (value := values.pop(name)) is not None:
                terms[name] = written(read(holds, value, (name,)))
    return replace(line, terms=terms)


def _ruled_line(who: Profile, skill: Skill, value: Decimal, in_points: bool) -> SkillLine:
    """A level is set by a bonus, so that it still rises with points and attributes."""
    system, line = who.book.system, who.line(skill)
    if value < 0 or (not in_points and value % 1):
        raise Refusal(f"{skill.name} cannot be {plain(value)}.")
    if ruled := system.ruled_line(who, skill, value, in_points):
        return ruled
    if in_points:
        return replace(
            line, points=value, level=None if system.fixed_level(skill, line) else line.level
        )
    if not who.trained(skill):
        who = profile_of(who.book, who.build.gaining(system.offer(who, skill, None).gain))
    level, line = who.level(skill), who.line(skill)
    return replace(line, bonus=line.bonus + int(value) - (level.value if level else 0))


def _trait(who: Profile, name: str, values: dict[str, Any]) -> Patch:
    own = {key(n): (n, trait) for n, trait in who.sheet.traits.items()}
    name, old = own.get(key(name), (name, None))
    if not values:
        if old is None:
            raise Refusal(f"{who.name} has no {name}.")
        return Patch(dropped=(id_of("trait", name),))
    usual = old or complete_trait(who.book, name, Trait())[1]
    ruled = with_keys(usual, values)
    if "points" in values:
        ruled = replace(ruled, disadvantage=None)
    elif "level" in values:
        ruled = replace(ruled, points=None)
    name, trait = complete_trait(who.book, name, ruled)
    if "points" not in values:
        trait = replace(trait, points=trait.points or usual.points)
    return Patch(traits={name: trait})


def _weapon(who: Profile, name: str, values: dict[str, Any]) -> Patch:
    """Without a `skill`, a new one takes the skill of its name."""
    held, slot = who.sheet.weapons, who.build.slot(name)
    weapon = next((weapon for weapon in held if key(weapon.name) == key(name)), None)
    if weapon is None and values:
        # A ruling on a weapon that came with some gear puts it on the sheet.
        given = (
            replace(x, gear=item.name) for item in who.items.values() for x in item.gear.weapons
        )
        weapon = next((weapon for weapon in given if key(weapon.name) == key(name)), None)
    if not values:
        if weapon is None:
            hint = suggestion(name, (other.name for other in held))
            raise Refusal(f"{who.name} has no weapon called {name}.{hint}")
        return Patch(dropped=(id_of("weapon", slot),))
    if weapon is None:
        skill = who.skill(str(values.get("skill", name)))
        if not skill or "damage" not in values:
            wanted = "`damage sw+1 cut`" if skill else "`skill SKILL`"
            raise Refusal(f"{who.name} has no {name} yet, so it needs {wanted}.")
        weapon = Weapon(f"{name[:1].upper()}{name[1:]}", skill=skill.name)
    if "name" in values:
        _require_name(new := values["name"])
        if key(new) != key(name) and any(key(other.name) == key(new) for other in held):
            raise Refusal(f"{who.name} has a weapon called {new} already.")
    slot = who.build.slot(weapon.name)
    weapon = with_keys(weapon, values)
    if weapon.damage:
        read_damage(weapon.damage)
    return Patch(arms={slot: weapon})


def _require_name(name: object) -> None:
    if not isinstance(name, str) or not key(name) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A name needs from 1 to {limits.NAME_LENGTH} letters or digits.")


def _dr(who: Profile, part: str, values: dict[str, Any]) -> Patch:
    """With no part, everywhere: the locations that had their own DR take the new one too."""
    if not values:
        if part not in who.sheet.dr:
            raise Refusal(f"{who.name} has no DR of its own there.")
        return Patch(dropped=(armour_id(part),))
    parts = [part] if part else ["all", *who.sheet.dr]
    return Patch(dr=dict.fromkeys(parts, with_keys(Armour(), values)))


def _sheet(who: Profile, _: str, values: dict[str, Any]) -> Patch:
    if "name" in values:
        _require_name(values["name"])
    terms = {
        name: written(read(holds, values.pop(name) or {}, (name,)))
        for name, holds in keys_of(who.book.system.SheetTerms).items()
        if name in values
    }
    sheet = with_keys(who.sheet, values)
    if values.keys() == {"encumbrance"} and not terms:
        stated = sheet.encumbrance
        return Patch(dropped=(STATED_LOAD,)) if stated is None else Patch(encumbrance=stated)
    return Patch(keys=values, terms=terms)


_PATCHES: dict[str, Callable[[Profile, str, dict[str, Any]], Patch]] = {
    "attribute": _attribute,
    "custom": _custom,
    "skill": _skill,
    "spell": partial(_skill, spell=True),
    "trait": _trait,
    "weapon": _weapon,
    "dr": _dr,
    "sheet": _sheet,
}

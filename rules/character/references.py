"""Check that what a sheet or a campaign names exists: skills, attributes and bonuses."""

from typing import Any, TypeVar

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.qualities import QUALITIES, qualities_of
from rules.book.traits import UNARMED
from rules.character.profile import Profile
from rules.character.spellbook import resistance_of, span_of
from rules.dice import read_damage
from rules.errors import BadValue, Refusal
from rules.names import family_of, key, suggestion
from rules.schema import Where, read
from rules.sheet.sheet import SkillFacts, SkillLine, Trait, Weapon

F = TypeVar("F", bound=SkillFacts)

DEEPEST_TECHNIQUE = 50
# What a trait's bonus may name, besides an attribute, a skill or a group of skills.
BONUS_TARGETS = (
    "dodge", "parry", "block", "dr", "fright", "knockdown", "consciousness", "death", "stun",
    "mental stun", "spells", "magic sense", "reaction", "HT rolls", "recovery", "weapon master",
    "vision", "hearing", "taste smell", "touch", "natural DR", "knockback", "no parry",
    *QUALITIES,
)  # fmt: skip
# The kinds of roll that a condition or a situation may name, besides those.
ROLL_TARGETS = ("actions", "attacks", "defences", "checks", "all", "melee attacks")


def section_of(table: object, wanted: str) -> Any:
    rows = table.items() if isinstance(table, dict) else ()
    return next((value for name, value in rows if key(name) == key(wanted)), {})


def checked_facts(who: Profile, path: Where, facts: F) -> F:
    if facts.default is True or ((facts.default or 0) > 0 and not facts.technique_of):
        raise BadValue((*path, "default"), "must be a penalty such as -5, or false for none")
    if isinstance(facts, SkillLine) and min(facts.points, facts.points + facts.credit) < 0:
        raise BadValue(path, "points cannot be negative")
    if not facts.base or (facts.base.isascii() and facts.base.isdigit() and len(facts.base) < 4):
        return facts
    if (base := who.attribute(facts.base)) is None:
        hint = suggestion(facts.base, who.attributes)
        raise BadValue((*path, "base"), f'there is no attribute "{facts.base}".{hint}')
    return replace(facts, base=base)


def check_skill(who: Profile, path: Where, name: str, facts: SkillFacts) -> None:
    skill, system = who.skill(name), who.book.system
    fixed = skill and isinstance(facts, SkillLine) and system.fixed_level(skill, facts) is not None
    if skill and not (skill.base or skill.technique_of or fixed) and system.needs_base(who, skill):
        hint = suggestion(name, who.book.catalogue.names.values())
        raise BadValue(
            path, f'this skill is not in the catalogue.{hint} A new one needs a "base" attribute.'
        )
    parent = facts.technique_of or ""
    for other in filter(None, (*(facts.defaults or {}), parent)):
        plain = other.replace("(*)", "").removesuffix(" Parry").removesuffix(" Block")
        if not _is_known(who, plain) and key(other) != "dodge":
            raise unknown_name(
                who, (*path, "technique_of" if other == parent else "defaults"), other
            )
    if skill and skill.technique_of and _depth(who, skill) > DEEPEST_TECHNIQUE:
        problem = f"techniques may rest on each other only {DEEPEST_TECHNIQUE} deep"
        raise BadValue((*path, "technique_of"), problem)


def _depth(who: Profile, technique: Skill) -> int:
    seen, one = set[str](), who.skill(technique.name)
    while one and one.technique_of and one.id not in seen and len(seen) <= DEEPEST_TECHNIQUE:
        seen.add(one.id)
        one = who.skill(one.technique_of) or who.skill(one.technique_of.rpartition(" ")[0])
    return len(seen)


def _is_known(who: Profile, name: str) -> bool:
    families = (key(family_of(own)[0]) for own in (*who.sheet.skills, *who.sheet.spells))
    spell = f"spell:{key(name)}" in who.skills
    return bool(who.attribute(name) or who.skill(name) or spell or key(name) in families)


def unknown_name(who: Profile, path: Where, name: str, *more: str) -> BadValue:
    known = [*more, *who.attributes, *who.sheet.skills, *who.book.catalogue.names.values()]
    return BadValue(path, f'"{name}" is not a known skill or attribute.{suggestion(name, known)}')


def check_targets(who: Profile, path: Where, targets: tuple[str, ...], *more: str) -> None:
    own = {key(group) for skill in who.skills.values() for group in skill.groups}
    for name in targets:
        known = key(name) in (*map(key, (*BONUS_TARGETS, *more)), *own) or _is_known(who, name)
        if not known and key(name) not in who.book.groups:
            raise unknown_name(who, path, name, *BONUS_TARGETS, *more)


def check_spell(who: Profile, path: Where, line: SkillLine) -> None:
    check_targets(who, (*path, "gives"), tuple(line.gives), *ROLL_TARGETS)
    if line.resisted and not who.attribute(name := resistance_of(line)[0]):
        hint = suggestion(name, who.attributes)
        raise BadValue((*path, "resisted"), f'there is no attribute "{name}".{hint}')
    if isinstance(line.most, int) and line.most < (line.cost or 0):
        raise BadValue((*path, "most"), f"cannot be less than the cost of {line.cost}")
    try:
        span_of(line.duration)
    except Refusal as refusal:
        raise BadValue((*path, "duration"), str(refusal)) from None
    try:
        _ = line.damage and read_damage(line.damage)
    except Refusal as refusal:
        raise BadValue((*path, "damage"), str(refusal)) from None


def check_references(who: Profile, data: dict[str, Any]) -> None:
    for name, line in who.sheet.spells.items():
        check_spell(who, ("spells", name), line)
    for name, line in who.sheet.skills.items():
        check_skill(who, ("skills", name), name, line)
    # Only what the sheet itself wrote: a known trait may name skills that these rules lack.
    for name, trait in read(dict[str, Trait], section_of(data, "traits")).items():
        check_targets(who, ("traits", name), (*trait.bonuses, *trait.per_level, *trait.talent))
        check_targets(who, ("traits", name), trait.covers, UNARMED)
        for situation in trait.situations:
            # A sheet may repeat whatever goes with the trait's name.
            usual = (what for one in qualities_of(name, trait).situations for what in one.to)
            check_targets(who, ("traits", name), situation.to, *ROLL_TARGETS, *usual)
    check_weapons(who, ("weapons",), who.sheet.weapons)


def check_weapons(who: Profile, where: Where, weapons: tuple[Weapon, ...]) -> None:
    for weapon in weapons:
        path = (*where, weapon.name)
        if weapon.weight < 0:
            raise BadValue((*path, "weight"), "cannot be negative")
        if not key(weapon.name):
            raise BadValue(where, "a weapon's name needs a letter or a digit")
        for name in filter(None, (weapon.skill, *weapon.defaults)):
            if not _is_known(who, name):
                raise unknown_name(who, (*path, "skill"), name)
        for field, damage in (("damage", weapon.damage), ("follow_up", weapon.follow_up)):
            try:
                _ = damage and read_damage(damage)
            except Refusal as refusal:
                raise BadValue((*path, field), str(refusal)) from None

"""Turn a parsed sheet or campaign.toml into checked data, in the catalogue's spelling."""

from decimal import Decimal
from typing import Any, TypeVar

from msgspec.structs import replace

from rules import limits
from rules.book.bodies import body_of, checked_body, read_bodies
from rules.book.catalogue import Skill
from rules.book.conditions import DOWN
from rules.book.qualities import QUALITIES
from rules.book.rulebook import Rulebook, rulebook
from rules.book.ruleset import read_settings, ruleset, ruleset_name
from rules.book.settings import Setup
from rules.book.system import system_named
from rules.book.traits import UNARMED
from rules.character.profile import Profile, profile_of
from rules.character.spells import with_campaign_spells
from rules.dice import read_damage
from rules.errors import BadValue, Refusal
from rules.names import family_of, key, suggestion
from rules.schema import Terms, Where, read, written
from rules.sheet.sheet import Custom, Sheet, SkillFacts, SkillLine, StartingPoints, Trait

F = TypeVar("F", bound=SkillFacts)
V = TypeVar("V")

DEEPEST_TECHNIQUE = 50
_STRENGTHS = {"lifting-st": "lst", "striking-st": "sst"}

# What a trait's bonus may name, besides an attribute, a skill or a group of skills.
BONUS_TARGETS = (
    "dodge", "parry", "block", "dr", "fright", "knockdown", "consciousness", "death", "stun",
    "mental stun", "spells", "magic sense", "reaction", "HT rolls", "recovery", "weapon master",
    "vision", "hearing", "taste smell", "touch", "natural DR", "knockback", *QUALITIES,
)  # fmt: skip
# The kinds of roll that a condition or a situation may name, besides those.
ROLL_TARGETS = ("actions", "attacks", "defences", "checks", "all", "melee attacks")
# The keys of an armour that may stand straight under `[dr]`, for every location.
_SHARED_BY_ARMOUR = ("flexible", "tough-skin", "ablative", "semi-ablative", "hardened")


def read_setup(
    name: str,
    rules: str,
    settings: object = None,
    skills: object = None,
    talents: object = None,
    conditions: object = None,
    bodies: object = None,
) -> Setup:
    """The last five are campaign.toml's tables of those names, as parsed."""
    rules = ruleset_name(rules)
    terms: Terms = {SkillFacts: system_named(ruleset(rules).system).SkillTerms}
    facts = read(dict[str, SkillFacts], skills or {}, ("skills",), terms)
    groups = read(dict[str, tuple[str, ...]], talents or {}, ("talents",))
    chosen = read_settings(ruleset(rules), settings or {})
    setup = Setup(name, rules, chosen, skills=facts, talents=groups, bodies=read_bodies(bodies))
    own = read(dict[str, dict[str, limits.Number]], conditions or {}, ("conditions",))
    setup = replace(setup, conditions=own)
    anyone = profile_of(rulebook(setup), Sheet(name))
    facts = {n: _checked_facts(anyone, ("skills", n), row) for n, row in facts.items()}
    setup = replace(setup, skills=facts) if facts else setup
    book = rulebook(setup)
    anyone = profile_of(book, Sheet(name))
    for skill_name, row in facts.items():
        _check_skill(anyone, ("skills", skill_name), skill_name, row)
    for talent, members in groups.items():
        _check_targets(anyone, ("talents", talent), members)
    for condition, alters in own.items():
        if key(condition) in map(key, DOWN):
            raise BadValue(("conditions", condition), "cannot be changed: they make no rolls")
        _check_targets(anyone, ("conditions", condition), tuple(alters), *ROLL_TARGETS)
    book.system.check_catalogue(anyone)
    return setup


def read_sheet(book: Rulebook, data: dict[str, Any]) -> Sheet:
    """Raises a BadValue that names the key."""
    data = {name: _armours(value) if key(name) == "dr" else value for name, value in data.items()}
    if isinstance(_section(data, "body"), list):
        raise BadValue(("body",), "must be a body plan's name, or a table of locations")
    terms: Terms = {Sheet: book.system.SheetTerms, SkillLine: book.system.SkillTerms}
    sheet = read(Sheet, data, (), terms)
    if not key(sheet.name) or len(sheet.name) > limits.NAME_LENGTH:
        raise BadValue(("name",), f"needs from 1 to {limits.NAME_LENGTH} letters or digits")
    body = checked_body(sheet.body, book.setup.bodies)
    places = body_of(body, book.setup.bodies).places
    sheet = replace(
        sheet,
        body=body,
        attributes=_respelled(("attributes",), sheet.attributes, _attribute_names(book)),
        custom=_custom(book, sheet.custom),
        dr=_respelled(("dr",), sheet.dr, {key(part): part for part in ("all", *places)}),
        traits=_traits(book, sheet, _section(data, "traits")),
    )
    sheet = with_campaign_spells(book.setup, sheet)
    who = profile_of(book, sheet)
    for name, score in sheet.attributes.items():
        step = book.ruleset.attributes[name].step
        if score < 0 or score % step:
            wanted = "a whole number" if step == 1 else f"in steps of {step}"
            raise BadValue(("attributes", name), f"must be {wanted}, and 0 or more, not {score}")
    sheet = replace(
        sheet,
        skills={
            _spelling(book, name): _checked_facts(who, ("skills", name), line)
            for name, line in sheet.skills.items()
        },
        spells={n: _checked_facts(who, ("spells", n), line) for n, line in sheet.spells.items()},
    )
    who = profile_of(book, sheet)
    _check_references(who, data)
    if faults := book.system.faults(who):
        raise BadValue(("skills",), faults[0])
    return replace(sheet, carried=_carried(who)) if sheet.carried != StartingPoints() else sheet


def _armours(dr: object) -> dict[str, Any]:
    """`[dr]` as a table for each location, with what it says of them all put into each."""
    rows = dr if isinstance(dr, dict) else {"all": dr}
    shared = {name: value for name, value in rows.items() if key(name) in _SHARED_BY_ARMOUR}
    found = {name: row for name, row in rows.items() if name not in shared}
    if shared and not found:
        raise BadValue(("dr",), f'"{min(shared)}" needs some DR beside it, such as all = 4')
    for place, row in found.items():
        if shared or isinstance(row, dict):
            own = row if isinstance(row, dict) else {"all": row}
            keys = {n: v for n, v in shared.items() if key(n) not in map(key, own)} | own
            for name in [name for name in keys if key(name) == "semi-ablative"]:
                if read(bool, keys.pop(name), ("dr", name)):
                    keys["ablative"] = "semi"
            found[place] = keys
    return found


def sheet_tables(sheet: Sheet) -> dict[str, Any]:
    """The sheet as its file would hold it, in the shortest form that reads back the same."""

    def flat(row: dict[str, Any], short: str = "") -> Any:
        row |= row.pop("terms", {})
        # msgspec leaves out a decimal's default only when it is the very same object.
        row = {name: value for name, value in row.items() if value or name != "credit"}
        return row.get(short, 0) if set(row) <= {short} else row

    tables: dict[str, Any] = flat(written(sheet))
    shorts = {"skills": "points", "spells": "points", "traits": "points"}
    for section, short in (shorts | {"dr": "all", "custom": "value"}).items():
        if section in tables:
            tables[section] = {name: flat(row, short) for name, row in tables[section].items()}
    if list(tables.get("dr", {})) == ["all"] and isinstance(tables["dr"]["all"], int):
        tables["dr"] = tables["dr"]["all"]
    return {name: value for name, value in tables.items() if value not in ({}, [])}


def complete_trait(book: Rulebook, name: str, trait: Trait) -> tuple[str, Trait]:
    spelled, whole = book.traits.complete(name, trait)
    price = book.system.trait_points(spelled, whole.levels)
    return spelled, whole if price is None else replace(whole, points=price)


def as_written(book: Rulebook, name: str, whole: Trait) -> Trait:
    """A completed trait, less all that completing it would put back."""
    for field in ("bonuses", "per_level", "talent", "covers", "points"):
        shorter = replace(whole, **{field: getattr(Trait(), field)})
        if complete_trait(book, name, shorter) == complete_trait(book, name, whole):
            whole = shorter
    return whole


def _section(table: object, wanted: str) -> Any:
    rows = table.items() if isinstance(table, dict) else ()
    return next((value for name, value in rows if key(name) == key(wanted)), {})


def _traits(book: Rulebook, sheet: Sheet, typed: dict[str, Any]) -> dict[str, Trait]:
    """`supernatural = false` says that a trait only shares its name with a power."""
    rows = {key(name): row for name, row in typed.items()}
    found = {}
    for name, trait in sheet.traits.items():
        spelled, whole = complete_trait(book, name, trait)
        ordinary = _section(rows[key(name)], "supernatural") is False
        if ordinary and not book.traits.lists(name):
            whole = replace(whole, supernatural=False)
        if book.traits.is_recent(name) and _stated_elsewhere(sheet, trait, whole):
            spelled, whole = complete_trait(book, name, replace(trait, counted=True))
        found[spelled] = whole
    return found


def _stated_elsewhere(sheet: Sheet, written: Trait, whole: Trait) -> bool:
    """Whether the sheet gives the attribute, or the skill's bonus, that the name would add to."""
    own = set(map(key, (*written.bonuses, *written.per_level)))
    added = set(map(key, (*whole.bonuses, *whole.per_level))) - own
    stated = [*sheet.attributes, *(name for name, line in sheet.skills.items() if line.bonus)]
    return not added.isdisjoint(_STRENGTHS.get(key(name), key(name)) for name in stated)


def has_levels(book: Rulebook, name: str, whole: Trait) -> bool:
    """Whether a number given for this completed trait is its level, and not its points."""
    priced = book.system.trait_points(name, 1) is not None
    priced = priced or (book.traits.is_recent(name) and book.traits.is_levelled(name))
    return bool(whole.level is not None or whole.per_level or whole.talent or priced)


def sets_level(book: Rulebook, name: str, whole: Trait) -> bool:
    """The same on a line, where format 1 read the number as points for the traits it lacked."""
    return whole.level is not None if book.traits.is_recent(name) else has_levels(book, name, whole)


def _attribute_names(book: Rulebook) -> dict[str, str]:
    rows = book.ruleset.attributes.items()
    return {
        key(alias): name
        for name, row in rows
        if name in book.settings.costs
        for alias in (name, *row.aliases)
    }


def _respelled(path: Where, rows: dict[str, V], known: dict[str, str]) -> dict[str, V]:
    found = {}
    for name, value in rows.items():
        if key(name) not in known:
            choices = dict.fromkeys(known.values())
            raise BadValue(path, f'unknown key "{name}".{suggestion(name, choices)}')
        if known[key(name)] in found:
            raise BadValue(path, f"{known[key(name)]} is given twice; keep one")
        found[known[key(name)]] = value
    return found


def _custom(book: Rulebook, rows: dict[str, Custom]) -> dict[str, Custom]:
    found: dict[str, Custom] = {}
    for name, custom in rows.items():
        if book.ruleset.attribute(name):
            raise BadValue(("custom", name), "is one of the ruleset's own; put it in [attributes]")
        base = book.ruleset.attribute(custom.base) or custom.base.upper()
        if base and base not in (*book.ruleset.attributes, *found):
            raise BadValue(("custom", name, "base"), f'no attribute above is called "{base}"')
        found[name.upper()] = replace(custom, base=base)
    return found


def _spelling(book: Rulebook, name: str) -> str:
    if skill := book.catalogue.find(name):
        return skill.name
    # `firstaid` is First Aid.
    joined = (n for id_, n in book.catalogue.names.items() if id_.replace("-", "") == key(name))
    return next(joined, name)


def _checked_facts(who: Profile, path: Where, facts: F) -> F:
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


def _check_skill(who: Profile, path: Where, name: str, facts: SkillFacts) -> None:
    skill, system = who.skill(name), who.book.system
    fixed = isinstance(facts, SkillLine) and system.fixed_level(facts) is not None
    if skill and not (skill.base or skill.technique_of or fixed) and system.needs_base(who, skill):
        hint = suggestion(name, who.book.catalogue.names.values())
        raise BadValue(
            path, f'this skill is not in the catalogue.{hint} A new one needs a "base" attribute.'
        )
    parent = facts.technique_of or ""
    for other in filter(None, (*(facts.defaults or {}), parent)):
        plain = other.replace("(*)", "").removesuffix(" Parry").removesuffix(" Block")
        if not _is_known(who, plain) and key(other) != "dodge":
            raise _unknown(who, (*path, "technique_of" if other == parent else "defaults"), other)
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


def _unknown(who: Profile, path: Where, name: str, *more: str) -> BadValue:
    known = [*more, *who.attributes, *who.sheet.skills, *who.book.catalogue.names.values()]
    return BadValue(path, f'"{name}" is not a known skill or attribute.{suggestion(name, known)}')


def _check_targets(who: Profile, path: Where, targets: tuple[str, ...], *more: str) -> None:
    own = {key(group) for skill in who.skills.values() for group in skill.groups}
    for name in targets:
        known = key(name) in (*map(key, (*BONUS_TARGETS, *more)), *own) or _is_known(who, name)
        if not known and key(name) not in who.book.groups:
            raise _unknown(who, path, name, *BONUS_TARGETS, *more)


def _check_references(who: Profile, data: dict[str, Any]) -> None:
    for name, line in who.sheet.skills.items():
        _check_skill(who, ("skills", name), name, line)
    # Only what the sheet itself wrote: a known trait may name skills that these rules lack.
    for name, trait in read(dict[str, Trait], _section(data, "traits")).items():
        _check_targets(who, ("traits", name), (*trait.bonuses, *trait.per_level, *trait.talent))
        _check_targets(who, ("traits", name), trait.covers, UNARMED)
        for situation in trait.situations:
            _check_targets(who, ("traits", name), situation.to, *ROLL_TARGETS)
    for weapon in who.sheet.weapons:
        path = ("weapons", weapon.name)
        if not key(weapon.name):
            raise BadValue(("weapons",), "a weapon's name needs a letter or a digit")
        for name in filter(None, (weapon.skill, *weapon.defaults)):
            if not _is_known(who, name):
                raise _unknown(who, (*path, "skill"), name)
        for field, damage in (("damage", weapon.damage), ("follow_up", weapon.follow_up)):
            try:
                _ = damage and read_damage(damage)
            except Refusal as refusal:
                raise BadValue((*path, field), str(refusal)) from None


def _carried(who: Profile) -> StartingPoints:
    """Its names are respelled, so that the fold needs no catalogue."""
    carried = who.sheet.carried

    def respelled(section: str, rows: dict[str, V]) -> dict[str, V]:
        found = {}
        for name, amount in rows.items():
            skill = who.skills.get(key(name)) or who.skills.get(f"spell:{key(name)}")
            skill = skill or who.skill(name)
            if not (spelled := who.attribute(name) or (skill.name if skill else None)):
                raise _unknown(who, ("carried", section), name)
            found[spelled] = amount
        return found

    if min(carried.earned, carried.free, *carried.tied.values(), Decimal(0)) < 0:
        raise BadValue(("carried",), "points cannot be negative")
    if any(count >= who.book.settings.hashes_per_point for count in carried.hashes.values()):
        most = who.book.settings.hashes_per_point - 1
        raise BadValue(("carried", "hashes"), f"at most {most} each; more would be a tied point")
    return replace(
        carried, tied=respelled("tied", carried.tied), hashes=respelled("hashes", carried.hashes)
    )

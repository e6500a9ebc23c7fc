"""Turn a parsed sheet or campaign.toml into checked data, in the catalogue's spelling."""

from decimal import Decimal
from typing import Any, TypeVar

from msgspec.structs import replace

from rules import limits
from rules.book.bodies import body_of, checked_body, read_bodies
from rules.book.conditions import DOWN
from rules.book.criticals import read_criticals
from rules.book.rulebook import Rulebook, rulebook
from rules.book.ruleset import read_settings, ruleset, ruleset_name
from rules.book.settings import Setup
from rules.book.system import system_named
from rules.character.packing import checked_gear
from rules.character.profile import Profile, profile_of
from rules.character.references import BONUS_TARGETS as BONUS_TARGETS
from rules.character.references import (
    ROLL_TARGETS,
    check_references,
    check_skill,
    check_targets,
    checked_facts,
    section_of,
    unknown_name,
)
from rules.character.spells import with_campaign_spells
from rules.errors import BadValue
from rules.names import key, suggestion
from rules.schema import Terms, Where, read, written
from rules.sheet.sheet import Custom, Sheet, SkillFacts, SkillLine, StartingPoints, Trait

V = TypeVar("V")

# What a weapon of each skill adds to Parry by itself.
_PARRIES_WELL = {"staff": 2}
_STRENGTHS = {"lifting-st": "lst", "striking-st": "sst"}

# The keys of an armour that may stand straight under `[dr]`, for every location.
_SHARED_BY_ARMOUR = ("flexible", "tough-skin", "ablative", "semi-ablative", "hardened", "under")


def read_setup(
    name: str,
    rules: str,
    settings: object = None,
    skills: object = None,
    talents: object = None,
    conditions: object = None,
    bodies: object = None,
    criticals: object = None,
) -> Setup:
    """The last six are campaign.toml's tables of those names, as parsed."""
    rules = ruleset_name(rules)
    terms: Terms = {SkillFacts: system_named(ruleset(rules).system).SkillTerms}
    facts = read(dict[str, SkillFacts], skills or {}, ("skills",), terms)
    groups = read(dict[str, tuple[str, ...]], talents or {}, ("talents",))
    chosen = read_settings(ruleset(rules), settings or {})
    setup = Setup(name, rules, chosen, skills=facts, talents=groups, bodies=read_bodies(bodies))
    own = read(dict[str, dict[str, limits.Number]], conditions or {}, ("conditions",))
    setup = replace(setup, conditions=own, criticals=read_criticals(criticals))
    anyone = profile_of(rulebook(setup), Sheet(name))
    facts = {n: checked_facts(anyone, ("skills", n), row) for n, row in facts.items()}
    setup = replace(setup, skills=facts) if facts else setup
    book = rulebook(setup)
    anyone = profile_of(book, Sheet(name))
    for skill_name, row in facts.items():
        check_skill(anyone, ("skills", skill_name), skill_name, row)
    for talent, members in groups.items():
        check_targets(anyone, ("talents", talent), members)
    for condition, alters in own.items():
        if key(condition) in map(key, DOWN):
            raise BadValue(("conditions", condition), "cannot be changed: they make no rolls")
        check_targets(anyone, ("conditions", condition), tuple(alters), *ROLL_TARGETS)
    book.system.check_catalogue(anyone)
    return setup


def read_sheet(book: Rulebook, data: dict[str, Any]) -> Sheet:
    """Raises a BadValue that names the key."""
    data = {name: _armours(value) if key(name) == "dr" else value for name, value in data.items()}
    data = {name: _gear_rows(rows) if key(name) == "gear" else rows for name, rows in data.items()}
    if isinstance(section_of(data, "body"), list):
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
        traits=_traits(book, sheet, section_of(data, "traits")),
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
            _spelling(book, name): checked_facts(who, ("skills", name), line)
            for name, line in sheet.skills.items()
        },
        spells={n: checked_facts(who, ("spells", n), line) for n, line in sheet.spells.items()},
    )
    who = profile_of(book, sheet)
    check_references(who, data)
    if sheet.gear:
        sheet = replace(sheet, gear=checked_gear(who, sheet.gear))
        who = profile_of(book, sheet)
    if faults := book.system.faults(who):
        raise BadValue(("skills",), faults[0])
    return replace(sheet, carried=_carried(who)) if sheet.carried != StartingPoints() else sheet


def _gear_rows(rows: object) -> list[Any]:
    """A bare name is one of that thing, and `dr` is written as the sheet's own is."""
    found = []
    for row in rows if isinstance(rows, list) else [rows]:
        keys = row if isinstance(row, dict) else {"name": row}
        found.append({name: _armours(x) if key(name) == "dr" else x for name, x in keys.items()})
    return found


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
    # A trait with no points has its usual price, which `Luck = 0` would not say.
    for name, trait in sheet.traits.items():
        if trait == Trait():
            tables["traits"][name] = {}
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


def _traits(book: Rulebook, sheet: Sheet, typed: dict[str, Any]) -> dict[str, Trait]:
    """`supernatural = false` says that a trait only shares its name with a power."""
    rows = {key(name): row for name, row in typed.items()}
    found = {}
    for name, trait in sheet.traits.items():
        spelled, whole = complete_trait(book, name, trait)
        ordinary = section_of(rows[key(name)], "supernatural") is False
        if ordinary and not book.traits.lists(name):
            whole = replace(whole, supernatural=False)
        if book.traits.is_recent(name) and _stated_elsewhere(sheet, trait, whole):
            spelled, whole = complete_trait(book, name, replace(trait, counted=True))
        found[spelled] = whole
    return found


def _stated_elsewhere(sheet: Sheet, written: Trait, whole: Trait) -> bool:
    """Whether the sheet gives the attribute, skill bonus or Parry that the name would raise."""
    own = set(map(key, (*written.bonuses, *written.per_level)))
    added = set(map(key, (*whole.bonuses, *whole.per_level))) - own
    stated = [*sheet.attributes, *(name for name, line in sheet.skills.items() if line.bonus)]
    covers = set(map(key, whole.covers))
    for weapon in sheet.weapons if "parry" in added else ():
        own_parry = int(weapon.parry or 0) - _PARRIES_WELL.get(key(weapon.skill), 0)
        if own_parry >= whole.levels and (not covers or key(weapon.skill) in covers):
            return True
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


def _carried(who: Profile) -> StartingPoints:
    """Its names are respelled, so that the fold needs no catalogue."""
    carried = who.sheet.carried

    def respelled(section: str, rows: dict[str, V]) -> dict[str, V]:
        found = {}
        for name, amount in rows.items():
            skill = who.skills.get(key(name)) or who.skills.get(f"spell:{key(name)}")
            skill = skill or who.skill(name)
            if not (spelled := who.attribute(name) or (skill.name if skill else None)):
                raise unknown_name(who, ("carried", section), name)
            found[spelled] = amount
        return found

    if min(carried.earned, carried.free, *carried.tied.values(), Decimal(0)) < 0:
        raise BadValue(("carried",), "points cannot be negative")
    if any(count >= who.book.settings.hashes_per_point for count in carried.hashes.values()):
        most = who.book.settings.hashes_per_point - 1
        raise BadValue(("carried", "hashes"), f"at most {most} each; more would be a tied point")
    pools = {key(n): pool for pool in who.pools for n in (pool, *who.attributes[pool].aliases)}
    return replace(
        carried,
        tied=respelled("tied", carried.tied),
        hashes=respelled("hashes", carried.hashes),
        lost=_respelled(("carried", "lost"), carried.lost, pools),
    )

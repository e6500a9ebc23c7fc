"""Rulings on a table within a row: a trait's situations, a body's locations and the like."""

from typing import Any

from msgspec import Struct

from rules.book.bodies import TORSO, checked_body
from rules.character.profile import Profile
from rules.character.reading import complete_trait
from rules.character.traits import situations
from rules.errors import Refusal
from rules.names import key
from rules.schema import read, written
from rules.sheet.build import id_of
from rules.sheet.inner import Inner, InnerRuling, amended, inner_tables, rows_of, spelled
from rules.sheet.sheet import Gear, Part, Sheet, SkillLine, Trait, Weapon

# These are changed by rulings and verbs of their own.
_APART: dict[type[Struct], tuple[str, ...]] = {
    Sheet: ("custom", "dr", "traits", "skills", "spells", "weapons", "gear", "carried"),
    Gear: ("weapons",),
}


def kinds_of(who: Profile, section: str) -> tuple[type[Struct], ...]:
    """The structs whose keys a row of that section has."""
    system = who.book.system
    kinds: dict[str, tuple[type[Struct], ...]] = {
        "sheet": (Sheet, system.SheetTerms),
        "skill": (SkillLine, system.SkillTerms),
        "spell": (SkillLine, system.SkillTerms),
        "trait": (Trait,),
        "weapon": (Weapon,),
        "gear": (Gear,),
    }
    return kinds.get(section, ())


def tables_of(who: Profile, section: str) -> dict[str, Inner]:
    return {
        name: inner
        for kind in kinds_of(who, section)
        for name, inner in inner_tables(kind).items()
        if name not in _APART.get(kind, ()) and (section, name) != ("skill", "varies")
    }


def _trait(who: Profile, name: str) -> tuple[str, Trait]:
    own = spelled(who.sheet.traits, name)
    return (own, who.sheet.traits[own]) if own else complete_trait(who.book, name, Trait())


def table_now(who: Profile, section: str, name: str, table: str) -> object:
    """What is in force, though it comes from the catalogue, a trait's name or a body plan."""
    if section == "sheet":
        return who.body.parts if table == "body" else who.sheet.terms.get(table)
    if section == "trait":
        name, trait = _trait(who, name)
        return trait.situations or situations(name, trait)
    if section == "weapon":
        given = (weapon for item in who.items.values() for weapon in item.gear.weapons)
        held = (weapon for weapon in (*who.sheet.weapons, *given) if key(weapon.name) == key(name))
        return getattr(next(held, None), table, None)
    if section == "gear":
        return getattr(who.items[key(name)].gear, table) if key(name) in who.items else None
    skill = who.skills.get(id_of("spell", name)) if section == "spell" else who.skill(name)
    return skill and getattr(who.line(skill), table, skill.terms.get(table))


def rows_now(who: Profile, section: str, name: str, table: str) -> dict[str, dict[str, Any]]:
    return rows_of(tables_of(who, section)[table], table_now(who, section, name, table))


def table_after(who: Profile, section: str, name: str, ruling: InnerRuling) -> Any:
    """The key's whole value once the ruling is made. Raises a Refusal."""
    if (inner := tables_of(who, section).get(ruling.key)) is None:
        raise Refusal(f"These rules have no `{ruling.key}`.")
    table = amended(inner, table_now(who, section, name, ruling.key), ruling)
    if ruling.key == "body":
        return _body(who, table, ruling)
    if section == "trait" and not table:
        # With none of its own, a trait has those of its name again.
        usual = situations(*complete_trait(who.book, name, Trait(level=_trait(who, name)[1].level)))
        if any(key(one.when) == key(ruling.row) for one in usual):
            raise Refusal(
                "That goes with the trait's name. With `bonus 0 per_level 0` it is not offered."
            )
    return table


def _body(who: Profile, table: dict[str, Any], ruling: InnerRuling) -> Any:
    """A total of the dice lands in one place, so a location takes its rolls from the others."""
    if TORSO not in table:
        raise Refusal("Every body has a torso.")
    taken = read(Part, {"rolls": ruling.values.get("rolls", [])}).rolls
    for name, row in table.items():
        if key(name) != key(ruling.row) and "rolls" in row:
            row["rolls"] = [total for total in row["rolls"] if total not in taken]
    return written(checked_body(read(dict[str, Part], table, ("body",)), who.book.setup.bodies))

"""A fresh import of a character, merged with the last one and with what play has changed since."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import fields, replace

from rules.amounts import ZERO, counted, plain
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.profile import Profile, profile_of
from rules.errors import Refusal
from rules.names import key, listed
from rules.play.play import Play
from rules.rulings.events import Changed
from rules.sheet.build import Build, Patch, Section, id_of
from rules.sheet.sheet import Armour, Sheet, SkillLine, Trait, Weapon

N = TypeVar("N", int, Decimal)
V = TypeVar("V")
Line = TypeVar("Line", SkillLine, Trait)


class Merge(Struct, frozen=True):
    patch: Patch
    cost: Decimal
    changes: list[str]


def reimport(play: Play, who: str, sheet: Sheet) -> None:
    character = play[who]
    if found := merge(play.book, character.build, sheet, character.account.earned):
        said = listed(found.changes, "and") or "nothing that the sheet lacked"
        play.log(Changed(who, found.patch, f"imported again: {said}", found.cost, sheet))


def merge(book: Rulebook, build: Build, sheet: Sheet, earned: Decimal = ZERO) -> Merge | None:
    """None if the import is the same as the last. `earned` is all the CP awarded in play."""
    if sheet == (last := build.imported or build.joined):
        return None
    old, new, own = profile_of(book, last), profile_of(book, sheet), profile_of(book, build)
    now = own.sheet
    skills, no_skills = _merged("skill", last.skills, sheet.skills, now.skills, _skill)
    spells, no_spells = _merged("spell", last.spells, sheet.spells, now.spells, _skill)
    traits, no_traits = _merged("trait", last.traits, sheet.traits, now.traits, _trait)
    custom = {name: row for name, row in sheet.custom.items() if row != last.custom.get(name)}
    patch = Patch(
        _levels(old, new, own, set(custom)),
        custom,
        skills,
        spells,
        traits,
        _armour(old, new, own),
        _weapons(last, sheet, now),
        None if sheet.encumbrance in (last.encumbrance, now.encumbrance) else sheet.encumbrance,
        _budget(last, sheet, own, earned),
        (*no_skills, *no_spells, *no_traits),
    )
    after = profile_of(book, build.patched(patch))
    if faults := book.system.faults(after):
        raise Refusal(f"{faults[0].removesuffix('.')}.")
    cost = budget.sheet_cost(after) - budget.sheet_cost(own)
    return Merge(patch, cost, list(_changes(own, after)))


def once(old: N, new: N, own: N) -> N:
    """Where both sides moved the same way, the shorter move is taken to be part of the longer."""
    there, here = new - old, own - old
    return old + (max(there, here, key=abs) if there * here > 0 else there + here)


def _levels(old: Profile, new: Profile, own: Profile, restated: set[str]) -> dict[str, Decimal]:
    levels = {}
    for name, bought in new.levels.items():
        before = old.levels.get(name, ZERO)
        merged = once(before, bought, own.levels.get(name, before))
        if merged != own.levels.get(name) or name in restated:
            levels[name] = merged
    return levels


def _fieldwise(old: Line, new: Line, own: Line) -> Line:
    """Its own line, with whatever the import has changed."""
    changes: dict[str, Any] = {}
    for field in fields(own):
        before, after, here = (getattr(line, field.name) for line in (old, new, own))
        if after != before:
            bought = field.name in ("points", "level", "credit") and None not in (after, here)
            changes[field.name] = once(before or 0, after, here) if bought else after
    return replace(own, **changes)


def _skill(old: SkillLine | None, new: SkillLine, own: SkillLine) -> SkillLine:
    old = old or SkillLine()
    line = _fieldwise(old, new, own)
    # A GM's `set` is kept in the bonus.
    return replace(line, points=max(ZERO, line.points), bonus=own.bonus + new.bonus - old.bonus)


def _trait(old: Trait | None, new: Trait, own: Trait) -> Trait:
    trait = _fieldwise(old or Trait(), new, own)
    return replace(trait, level=trait.level and max(0, trait.level))


def _merged(
    section: Section,
    old: dict[str, V],
    new: dict[str, V],
    own: dict[str, V],
    both: Callable[[V | None, V, V], V],
) -> tuple[dict[str, V], list[str]]:
    """The rows to replace, and the ids to drop. A row that play has changed is never dropped."""
    before, here = ({key(name): row for name, row in rows.items()} for rows in (old, own))
    changed = {}
    for name, row in new.items():
        was, has = before.pop(key(name), None), here.get(key(name))
        if row != was and (merged := row if has is None else both(was, row, has)) != has:
            changed[name] = merged
    gone = [name for name in own if key(name) in before and before[key(name)] == own[name]]
    return changed, [id_of(section, name) for name in gone]


def _armour(old: Profile, new: Profile, own: Profile) -> dict[str, Armour]:
    """A patch cannot take a location away, so each one that is named gets its whole DR."""

    def worn(who: Profile, part: str) -> Armour:
        return who.sheet.dr.get(part, Armour()) if part == "all" else who.armour(part)

    parts = old.sheet.dr | new.sheet.dr | own.sheet.dr
    dr = {part: worn(own if worn(old, part) == worn(new, part) else new, part) for part in parts}
    return dr if any(armour != worn(own, part) for part, armour in dr.items()) else {}


def _weapons(old: Sheet, new: Sheet, own: Sheet) -> tuple[Weapon, ...] | None:
    if new.weapons == old.weapons:
        return None
    before, here = ({key(w.name): w for w in sheet.weapons} for sheet in (old, own))
    weapons = []
    for weapon in new.weapons:
        was, has = before.pop(key(weapon.name), None), here.pop(key(weapon.name), None)
        weapons.append(has if weapon == was else weapon)
    weapons += [weapon for name, weapon in here.items() if weapon != before.get(name)]
    return tuple(weapon for weapon in weapons if weapon)


def _budget(old: Sheet, new: Sheet, own: Profile, earned: Decimal) -> int | None:
    """GCS's total takes in awards, and those that the ledger holds are not more budget."""
    if new.budget is None or new.budget == old.budget or (now := budget.budget(own)) is None:
        return None
    fell = old.budget is not None and new.budget < old.budget
    merged = min(now, new.budget) if fell else max(now, new.budget - earned)
    return None if merged == now else int(merged)


def _changes(before: Profile, after: Profile) -> Iterator[str]:
    was, now = _described(before), _described(after)
    for name in was | now:
        label = name[1]
        if name not in now:
            yield f"{label} removed"
        elif name not in was:
            yield f"{label} {now[name][0]} added".replace("  ", " ")
        elif was[name][0] != now[name][0]:
            yield f"{label} {was[name][0]} to {now[name][0]}"
        elif was[name][1] != now[name][1]:
            yield f"{label} changed"


def _described(who: Profile) -> dict[tuple[str, str], tuple[str, object]]:
    """Each part of a sheet: its figure, and whatever else can change in it."""
    sheet = who.sheet
    parts: dict[tuple[str, str], tuple[str, object]] = {
        ("attribute", name): (str(plain(who.exact(name))), None) for name in who.attributes
    }
    for name, trait in sheet.traits.items():
        level = "" if trait.level is None else f"{trait.level} "
        parts["trait", name] = f"{level}({counted(trait.points or ZERO, 'point')})", trait
    for skill in who.skills.values():
        line, found = who.line(skill), who.level(skill)
        figure = f"{found.value if found else 'unusable'} ({counted(line.points, 'point')})"
        parts["spell" if skill.spell else "skill", skill.name] = figure, line
    parts |= {("weapon", weapon.name): ("", weapon) for weapon in sheet.weapons}
    parts["sheet", "DR"] = "", sheet.dr
    parts["sheet", "encumbrance level"] = str(sheet.encumbrance), None
    parts["sheet", "budget"] = str(plain(budget.budget(who) or 0)), None
    return parts

"""A fresh import of a character, merged with the last one and with what play has changed since."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import fields, replace

from rules.amounts import ZERO
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.profile import Profile, profile_of
from rules.errors import Refusal
from rules.health.events import PoolChanged
from rules.names import family_of, key, listed, words_of
from rules.play.play import Play
from rules.rulings import belongings
from rules.rulings.differences import differences
from rules.rulings.events import Changed
from rules.schema import written
from rules.sheet.build import STATED_LOAD, Build, Patch, Section, armour_id, id_of
from rules.sheet.sheet import Armour, Sheet, SkillLine, Trait, Weapon

N = TypeVar("N", int, Decimal)
V = TypeVar("V")
Line = TypeVar("Line", SkillLine, Trait, Weapon, Armour)
# The keys of a sheet that an import gives whole.
_FACTS = ("sm", "body", "strength", "gear", "money")


class Merge(Struct, frozen=True):
    patch: Patch
    cost: Decimal
    changes: list[str]
    # What is added to each pool, as the file has more or less damage than it had.
    pools: dict[str, int]
    owned: belongings.Belongings


def reimport(play: Play, who: str, sheet: Sheet) -> None:
    character = play[who]
    if found := merge(play.book, character.build, sheet, character.account.earned, character.lost):
        take_in(play, who, sheet, found)


def take_in(play: Play, who: str, sheet: Sheet, found: Merge, export: str = "") -> None:
    said = listed(found.changes, "and") or "nothing that the sheet lacked"
    play.log(Changed(who, found.patch, f"imported again: {said}", found.cost, sheet, export))
    for pool, amount in found.pools.items():
        play.log(PoolChanged(who, pool, amount, "as saved in GCS"))
    belongings.settle(play, who, found.owned)


def merge(
    book: Rulebook,
    build: Build,
    sheet: Sheet,
    earned: Decimal = ZERO,
    lost: Mapping[str, int] | None = None,
    last: Sheet | None = None,
) -> Merge | None:
    """None if the import is the same as the last. `earned` is all the CP awarded since.

    `last` is what the file was edited from, where that is not the last import.
    """
    if sheet == (last := last or build.imported or build.joined):
        return None
    old, new, own = profile_of(book, last), profile_of(book, sheet), profile_of(book, build)
    now = own.sheet
    skills, no_skills = _merged("skill", last.skills, sheet.skills, now.skills, _skill)
    spells, no_spells = _merged("spell", last.spells, sheet.spells, now.spells, _skill)
    renamed = _renamed(last.traits, sheet.traits, now.traits)
    was, has = ({renamed.get(n, n): t for n, t in s.traits.items()} for s in (last, now))
    traits, no_traits = _merged("trait", was, sheet.traits, has, _trait)
    for before, name in renamed.items():
        traits.setdefault(name, has[name])
        no_traits.append(id_of("trait", before))
    custom = {name: row for name, row in sheet.custom.items() if row != last.custom.get(name)}
    gone = (name for name in last.custom if name not in sheet.custom and name in now.custom)
    no_custom = [id_of("attribute", n) for n in gone if old.levels[n] == own.levels[n]]
    facts = {name: getattr(sheet, name) for name in _FACTS}
    patch = Patch(
        _levels(old, new, own, set(custom)),
        custom,
        skills,
        spells,
        traits,
        weapons=_weapons(last, sheet, now),
        budget=_budget(last, sheet, own, earned),
        dropped=(*no_skills, *no_spells, *no_traits, *no_custom),
        keys={
            # A log cannot hold None, which for `strength` means the campaign's table.
            name: written(book.settings.strength if fact is None else fact)
            for name, fact in facts.items()
            if fact not in (getattr(last, name), getattr(now, name))
        },
    )
    if sheet.encumbrance not in (last.encumbrance, now.encumbrance):
        follows = (STATED_LOAD,) if sheet.encumbrance is None else ()
        patch = replace(patch, encumbrance=sheet.encumbrance, dropped=(*patch.dropped, *follows))
    patch = _with_armour(patch, old, new, own)
    after = profile_of(book, build.patched(patch))
    if faults := book.system.faults(after):
        raise Refusal(f"{faults[0].removesuffix('.')}.")
    cost = budget.sheet_cost(after) - budget.sheet_cost(own)
    pools = _pools(last, sheet, after, lost or {})
    hurts = [f"{abs(n)} {pool} {'lost' if n < 0 else 'regained'}" for pool, n in pools.items()]
    owned = belongings.merged(old, new, own, once)
    changes = [*differences(own, after, renamed), *belongings.changes(own, after, owned), *hurts]
    return Merge(patch, cost, changes, pools, owned)


def _pools(old: Sheet, new: Sheet, who: Profile, lost: Mapping[str, int]) -> dict[str, int]:
    found = {}
    for pool in who.pools:
        before, after, here = (n.get(pool, 0) for n in (old.carried.lost, new.carried.lost, lost))
        if amount := here - max(0, once(before, after, here)):
            found[pool] = amount
    return found


def _renamed(old: dict[str, Trait], new: dict[str, Trait], own: dict[str, Trait]) -> dict[str, str]:
    """The traits whose brackets have changed, as when an import has learnt to read their kind."""
    taken, found = set(map(key, (*old, *own))), {}
    fresh = [name for name in new if key(name) not in taken]
    for name in (name for name in old if name in own and key(name) not in map(key, new)):
        family, detail = family_of(name)
        words = sorted(words_of(family))
        alike = [other for other in fresh if sorted(words_of(family_of(other)[0])) == words]
        # Another specialty is another trait, unless it costs the same.
        alike = [other for other in alike if not detail or new[other].points == old[name].points]
        if alike:
            found[name] = max(alike, key=lambda other: new[other].points == old[name].points)
            fresh.remove(found[name])
    return found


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


def _with_armour(patch: Patch, old: Profile, new: Profile, own: Profile) -> Patch:
    """Rows fall back on each other, so each one that any side names gets its whole DR."""

    def worn(who: Profile, part: str) -> Armour:
        return who.sheet.dr.get(part, Armour()) if part == "all" else who.own_armour(part)

    bare = profile_of(own.book, own.build.patched(patch))
    places = ("all", *bare.body.places)
    parts = (part for part in old.sheet.dr | new.sheet.dr | own.sheet.dr if part in places)
    dr = {part: _fieldwise(worn(old, part), worn(new, part), worn(own, part)) for part in parts}
    if (old.sheet.dr, old.sheet.body) == (new.sheet.dr, new.sheet.body):
        return patch
    if any(gear.dr for gear in new.sheet.gear):
        # A total that was stated would hide the armour that has now come as gear.
        if not new.sheet.dr and all(armour == Armour() for armour in dr.values()):
            return replace(patch, dropped=(*patch.dropped, *map(armour_id, own.sheet.dr)))
        totals = {p for p, x in own.sheet.dr.items() if not x.under and x != old.sheet.dr.get(p)}
        ruled = {part for part in totals if dr.get(part) == own.sheet.dr[part]}
        dr = {part: replace(armour, under=part not in ruled) for part, armour in dr.items()}
    lacking = (armour_id(part) for part in own.sheet.dr if part not in places)
    patch = replace(patch, dropped=(*patch.dropped, *lacking))
    return replace(patch, dr=dr) if any(dr[part] != worn(bare, part) for part in dr) else patch


def _weapons(old: Sheet, new: Sheet, own: Sheet) -> tuple[Weapon, ...] | None:
    if new.weapons == old.weapons:
        return None
    before, here = ({key(w.name): w for w in sheet.weapons} for sheet in (old, own))
    weapons = []
    for weapon in new.weapons:
        was, has = before.pop(key(weapon.name), None), here.pop(key(weapon.name), None)
        if was and has:
            weapons.append(_fieldwise(was, weapon, has))
        elif weapon != was:
            weapons.append(weapon)
    weapons += [weapon for name, weapon in here.items() if weapon != before.get(name)]
    return tuple(weapons)


def _budget(old: Sheet, new: Sheet, own: Profile, earned: Decimal) -> int | None:
    """GCS's total takes in awards, and those that the ledger holds are not more budget."""
    if new.budget is None or new.budget == old.budget or (now := budget.budget(own)) is None:
        return None
    fell = old.budget is not None and new.budget < old.budget
    merged = min(now, new.budget) if fell else max(now, new.budget - earned)
    return None if merged == now else int(merged)

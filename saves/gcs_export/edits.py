"""What was edited in an export since it left, applied to the character as they were played.

Whatever GCS cannot say was read alike before and after, and so is no edit.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import fields, replace

from rules.amounts import ZERO
from rules.character.profile import Profile
from rules.names import key
from rules.sheet.build import Build, Patch, Section, id_of
from rules.sheet.kit import written_gear
from rules.sheet.sheet import Armour, Gear, Sheet, SkillLine, Weapon
from saves.gcs_export.draft import alias_key

S = TypeVar("S", bound=Struct)
# These move by as much as they did in the file. Anything else is replaced.
_AMOUNTS = ("points", "level", "bonus", "credit", "count", "used", "sm", "money")


def fieldwise(old: S, new: S, own: S, names: tuple[str, ...] = ()) -> S:
    changes: dict[str, Any] = {}
    for name in names or (field.name for field in fields(own)):
        before, after, here = (getattr(row, name) for row in (old, new, own))
        if before == after:
            continue
        if name in _AMOUNTS and None not in (before, after, here):
            moved = here + after - before
            changes[name] = max(0, moved) if name in ("count", "used", "level") else moved
        elif name in ("bonuses", "per_level"):
            gaps = {n: after.get(n, ZERO) - before.get(n, ZERO) for n in before | after}
            changes[name] = here | {n: here.get(n, ZERO) + gap for n, gap in gaps.items() if gap}
        else:
            changes[name] = after
    return replace(own, **changes)


class Edits:
    def __init__(self, old: Profile, new: Profile, own: Profile, aliases: dict[str, str]) -> None:
        self.old, self.new, self.own, self._aliases = old, new, own, aliases

    def _alias(self, section: str, name: str) -> str:
        return self._aliases.get(alias_key(section, name), name)

    def rows(
        self,
        section: str,
        part: Callable[[Sheet], Mapping[str, S]],
        both: Callable[[str, S, S, S], S] | None = None,
    ) -> dict[str, S]:
        old, new, own = (part(who.sheet) for who in (self.old, self.new, self.own))
        rows = {key(name): (name, row) for name, row in own.items()}
        for name in old.keys() - new.keys():
            rows.pop(key(self._alias(section, name)), None)
        for name, row in new.items():
            was, slot = old.get(name), key(self._alias(section, name))
            if row == was:
                continue
            if was is None or slot not in rows:
                rows[slot] = name, row
            else:
                spelled, here = rows[slot]
                rows[slot] = (
                    spelled,
                    both(name, was, row, here) if both else fieldwise(was, row, here),
                )
        return dict(rows.values())

    def lines(self, section: Section) -> dict[str, SkillLine]:
        def both(name: str, old: SkillLine, new: SkillLine, own: SkillLine) -> SkillLine:
            line = fieldwise(old, new, own)
            if old.points == new.points or old.points == own.points:
                return line
            if own.level is None:
                return replace(line, points=new.points)
            # A stated level went out as points, so it rises by what the new ones bought.
            was, now = (who.level(who.skills[id_of(section, name)]) for who in (self.old, self.new))
            rise = now.value - was.value if was and now else 0
            return replace(own, level=own.level + rise, notes=line.notes)

        return self.rows(
            section, lambda sheet: sheet.spells if section == "spell" else sheet.skills, both
        )

    def arms(self) -> tuple[tuple[Weapon, ...], tuple[Gear, ...]]:
        """A weapon stays on the sheet or on its item, wherever it was here."""

        def weapons(sheet: Sheet) -> dict[str, Weapon]:
            return _named([*sheet.weapons, *(one for gear in sheet.gear for one in gear.weapons)])

        def bare(sheet: Sheet) -> dict[str, Gear]:
            return {gear.name: replace(gear, weapons=()) for gear in written_gear(sheet).values()}

        holders: dict[str, str] = {}
        for sheet in (self.new.sheet, self.own.sheet):
            holders |= {one.name: key(gear.name) for gear in sheet.gear for one in gear.weapons}
            holders |= dict.fromkeys((one.name for one in sheet.weapons), "")
        held, items = self.rows("weapon", weapons).values(), self.rows("gear", bare)
        implied = {n: g for n, g in bare(self.own.sheet).items() if g not in self.own.sheet.gear}
        listed = {gear.name for gear in self.own.sheet.gear}
        gear = (
            replace(item, weapons=tuple(one for one in held if holders.get(one.name) == key(name)))
            for name, item in items.items()
        )
        kept = tuple(g for g in gear if g.name in listed or g != implied.get(g.name))
        return tuple(one for one in held if not holders.get(one.name)), kept

    def dr(self) -> dict[str, Armour]:
        """Rows fall back on each other, so each one that any side names gets its whole DR."""
        old, new, own = self.old.sheet, self.new.sheet, self.own.sheet
        if old.dr == new.dr:
            return own.dr
        if old.dr == own.dr:
            return new.dr
        places = ("all", *self.new.body.places)

        def stated(who: Profile, part: str) -> Armour:
            return who.sheet.dr.get("all" if part == "all" else who.armour_place(part), Armour())

        return {
            part: fieldwise(stated(self.old, part), stated(self.new, part), stated(self.own, part))
            for part in old.dr | new.dr | own.dr
            if part in places
        }

    def attributes(self, sheet: Sheet) -> Sheet:
        """Each keeps the levels that it had here, and gains those that it gained in the file."""
        levels = dict(self.own.levels)
        for name, bought in self.new.levels.items():
            own = self._alias("attribute", name)
            if own in levels and name in self.old.levels:
                levels[own] += bought - self.old.levels[name]
        if levels == self.own.levels and self.old.sheet.custom == self.new.sheet.custom:
            return sheet
        custom = self.rows("attribute", lambda sheet: sheet.custom)
        who = Profile(self.own.book, Build(replace(sheet, custom=custom), Patch(levels)))
        stated = (n for n in who.book.settings.costs if who.levels[n] or n in sheet.attributes)
        return replace(
            sheet,
            attributes={name: who.exact(name, bonuses=False) for name in stated},
            custom={
                n: replace(row, value=who.exact(n, bonuses=False)) for n, row in custom.items()
            },
        )


def _named(weapons: list[Weapon]) -> dict[str, Weapon]:
    found: dict[str, Weapon] = {}
    for weapon in weapons:
        name = weapon.name
        while name in found:
            name += " again"
        found[name] = weapon
    return found

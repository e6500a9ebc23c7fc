"""Traits known by name, so that a sheet need only name them to get their effects."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.qualities import bracketed, limited
from rules.book.ruleset import ruleset
from rules.book.supernatural import is_supernatural
from rules.names import family_of, key, words_of
from rules.schema import packaged, read
from rules.sheet.sheet import Trait

# What a talent costs a level, for a group of up to so many skills.
_BREADTH = ((6, 5), (12, 10))
_WIDEST = 15
_MOST_LEVELS = 50
_NUMBERED = re.compile(r" (\d{1,3}) ?\(", re.ASCII)
UNARMED = "unarmed"
_BARE_HANDS = ("bare-hands", "bare-handed", "barehanded", "hands", UNARMED)
_ALL = ("", "all", "all-parries", "all-weapons")
# Other names for one target, in a sheet's own bonuses.
_SAME = {"dr": "natural-dr", "lifting-st": "lst", "striking-st": "sst"}


@cache
def _packaged(ruleset_name: str) -> dict[str, tuple[str, dict[str, Any]]]:
    rows = packaged("traits") | ruleset(ruleset_name).traits
    return {key(name): (name, row) for name, row in rows.items()}


class KnownTraits:
    """`talents` are the campaign's own, and `groups` counts the skills in each group.

    `priced` is what a trait costs at a level, where the skill system says.
    """

    def __init__(
        self,
        ruleset_name: str,
        talents: Mapping[str, tuple[str, ...]],
        groups: Callable[[], Mapping[str, int]],
        priced: Callable[[str, int], Decimal | None] = lambda name, level: None,
    ) -> None:
        own = {key(name): (name, {"talent": list(skills)}) for name, skills in talents.items()}
        self._rows = _packaged(ruleset_name) | own
        self._groups, self._priced = groups, priced

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._rows.values()]

    def _numbered(self, name: str) -> bool:
        stem, _, last = key(name).rpartition("-")
        return last.isdigit() and stem in self._rows

    def _row(self, name: str) -> tuple[str, dict[str, Any]] | None:
        """`Magery 2` and `Weapon Master (Rapier)` are still those traits."""
        name = name.replace("&", "and")
        stem = key(name).rpartition("-")[0] if self._numbered(name) else ""
        family = key(family_of(name)[0])
        ids = (key(name), stem, family, family.rstrip("0123456789-"))
        return next((self._rows[one] for one in ids if one in self._rows), None)

    def lists(self, name: str) -> bool:
        return self._row(name) is not None

    def is_recent(self, name: str) -> bool:
        """Whether format 1 knew less of it, so that a sheet may have made up for that by hand."""
        found = self._row(name)
        return found is not None and "since" in found[1]

    def is_levelled(self, name: str) -> bool:
        found = self._row(name)
        return found is not None and "points_per_level" in found[1]

    def complete(self, name: str, trait: Trait) -> tuple[str, Trait]:
        """The trait's usual spelling, and its known effects under what the sheet says."""
        words, found = words_of(name), self._row(name)
        numbered = self._numbered(name)
        spelled = found[0] if found and key(name) in self._rows else name
        row = dict(found[1]) if found else {}
        price = Decimal(str(row.pop("points_per_level", 0)))
        recent, narrow = row.pop("since", 0), row.pop("points_for_one", 0)
        known = read(Trait, row)
        if trait.counted or (recent and limited(name, trait)):
            known = replace(known, bonuses={}, per_level={}, talent=())
        elif recent:
            known = _less_stated(known, trait)
        if narrow and known.per_level and (covers := trait.covers or _covered(name)):
            trait, price = replace(trait, covers=covers), Decimal(narrow)
        talent = trait.talent or known.talent
        if talent and not price and known.points is None:
            breadth = sum(self._groups().get(key(skill), 1) for skill in talent)
            price = Decimal(next((cost for most, cost in _BREADTH if breadth <= most), _WIDEST))
        level = trait.level
        if level is None and numbered and len(words[-1]) < 4:
            level = int(words[-1])
        elif level is None and found and (count := _NUMBERED.search(name)) and price:
            level = int(count[1])
        elif level is None and trait.points and self._priced(spelled, 1) is not None:
            prices = (self._priced(spelled, n) or ZERO for n in range(1, _MOST_LEVELS))
            level = max(1, sum(cost <= trait.points for cost in prices))
        elif level is None and price and trait.points:
            level = max(0, int((trait.points - (known.points or ZERO)) / price))
            # One level is what no level means, and a cheap form of it is still that one.
            level = None if recent and level <= 1 else level
        points = trait.points
        if points is None:
            points = (known.points or ZERO) + price * (1 if level is None else level)
        self_control = trait.self_control or known.self_control
        harmful = points < 0 or (known.points or ZERO) < 0 or self_control is not None
        unlisted = (not found or bool(recent)) and is_supernatural(name)
        return spelled, replace(
            trait,
            points=points,
            level=level,
            self_control=self_control,
            bonuses=_merged(known.bonuses, trait.bonuses),
            per_level=_merged(known.per_level, trait.per_level),
            talent=talent,
            shock=known.shock if trait.shock is None else trait.shock,
            supernatural=trait.supernatural or known.supernatural or unlisted,
            disadvantage=(harmful or None) if trait.disadvantage is None else trait.disadvantage,
        )


def _covered(name: str) -> tuple[str, ...]:
    """What `Enhanced Parry (Staff)` is for."""
    named = (UNARMED if key(one) in _BARE_HANDS else one for one in bracketed(name))
    return tuple(one for one in named if key(one) not in _ALL)


def _less_stated(known: Trait, own: Trait) -> Trait:
    """A bonus that the sheet writes out, in any form, is not given again."""
    stated = {_SAME.get(key(n), key(n)) for n in (*own.bonuses, *own.per_level, *own.talent)}
    return replace(
        known,
        bonuses={name: n for name, n in known.bonuses.items() if key(name) not in stated},
        per_level={name: n for name, n in known.per_level.items() if key(name) not in stated},
    )


def _merged(known: dict[str, Decimal], own: dict[str, Decimal]) -> dict[str, Decimal]:
    replaced = set(map(key, own))
    return {name: bonus for name, bonus in known.items() if key(name) not in replaced} | own

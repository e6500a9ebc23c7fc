"""The GM's lists of traits, skills, spells and gear. Whatever is taken from them is copied."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal

from rules.errors import Refusal
from rules.names import key
from rules.sheet.sheet import Gear, Record, SkillLine, Trait, Weapon

Kind = Literal["trait", "skill", "spell", "gear"]
KINDS: tuple[Kind, ...] = ("trait", "skill", "spell", "gear")


class Found(Record, frozen=True):
    """One row, under the campaign's rules. Its kind says which of the parts it has."""

    kind: Kind
    name: str
    line: SkillLine = SkillLine()
    trait: Trait = Trait()
    # What a trait costs at each level from the first, if it has levels.
    prices: tuple[Decimal, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    gear: Gear | None = None

    def level_for(self, points: Decimal) -> int | None:
        """The highest level that so many points cover."""
        return sum(0 < price / points <= 1 for price in self.prices if points) or None


def blank_in(name: str) -> bool:
    """`Ally (<Who>)` is not a name until someone says who."""
    return "<" in name


def stem_of(name: str) -> str:
    """As much of a name as can be typed for the user."""
    return name.partition("<")[0]


class Library:
    """This one is empty."""

    def names(self, kind: Kind) -> Sequence[str]:
        """The same object comes back for as long as no file changes."""
        return ()

    def find(self, kind: Kind, name: str, level: int = 1) -> Found | None:
        """By its whole name, with any blank filled in. A row that will not do raises a Refusal."""
        return None

    def trouble(self, kind: Kind) -> str:
        """Why a file of this kind is not being searched, if one is not."""
        return ""


class Unlisted(Library):
    """For a player: it answers to a whole name, and tells of no other."""

    def __init__(self, whole: Library) -> None:
        self._whole = whole

    def find(self, kind: Kind, name: str, level: int = 1) -> Found | None:
        try:
            return self._whole.find(kind, name, level)
        except Refusal:
            # Its words name the GM's files.
            raise Refusal(f"{name} cannot be looked up. Ask the GM.") from None


class Copy(Record, frozen=True):
    """A row as it was read, at a level."""

    found: Found
    level: int = 1


class Noting(Library):
    """It keeps a copy of each row that is read through it."""

    def __init__(self, whole: Library) -> None:
        self._whole = whole
        self.copies: list[Copy] = []

    def names(self, kind: Kind) -> Sequence[str]:
        return self._whole.names(kind)

    def find(self, kind: Kind, name: str, level: int = 1) -> Found | None:
        found = self._whole.find(kind, name, level)
        if found and Copy(found, level) not in self.copies:
            self.copies.append(Copy(found, level))
        return found

    def trouble(self, kind: Kind) -> str:
        return self._whole.trouble(kind)


class Copied(Library):
    """Only the rows that were once read, as they were then."""

    def __init__(self, copies: Iterable[Copy]) -> None:
        self._rows = {(x.found.kind, key(x.found.name), x.level): x.found for x in copies}
        rows = self._rows.values()
        self._names = {k: tuple(dict.fromkeys(x.name for x in rows if x.kind == k)) for k in KINDS}

    def names(self, kind: Kind) -> Sequence[str]:
        return self._names[kind]

    def find(self, kind: Kind, name: str, level: int = 1) -> Found | None:
        return self._rows.get((kind, key(name), level))

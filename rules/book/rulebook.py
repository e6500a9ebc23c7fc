"""The rules in force at one moment of a campaign."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Generic, TypeVar

from rules.book.catalogue import Catalogue, Skill
from rules.book.conditions import condition_effects
from rules.book.ruleset import ruleset
from rules.book.settings import Setup
from rules.book.system import system_named
from rules.book.traits import KnownTraits
from rules.names import key
from rules.sheet.effect import Effect

T = TypeVar("T")


class Recent(Generic[T]):
    """Remembers results by the identity of frozen arguments, which hold tables and cannot hash."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[Hashable, tuple[object, T]] = {}

    def get(self, arguments: tuple[object, ...], make: Callable[[], T]) -> T:
        identity = tuple(map(id, arguments))
        if identity not in self._kept:
            if len(self._kept) >= self._most:
                del self._kept[next(iter(self._kept))]
            # Holding the arguments keeps their ids from being reused.
            self._kept[identity] = arguments, make()
        return self._kept[identity][1]


class Rulebook:
    def __init__(self, setup: Setup, pinned: dict[str, Skill] | None = None) -> None:
        self.setup = setup
        self.settings = setup.settings
        self.ruleset = ruleset(setup.ruleset)
        self.roles = self.ruleset.roles
        self.system = system_named(self.ruleset.system)(setup.settings)
        self.catalogue = Catalogue(setup, pinned, self.system.adopt)
        # The characters worked out under these rules, which `profile_of` keeps here.
        self.profiles = Recent[Any](256)

    @cached_property
    def traits(self) -> KnownTraits:
        setup, priced = self.setup, self.system.trait_points
        return KnownTraits(setup.ruleset, setup.talents, lambda: self.groups, priced)

    @cached_property
    def conditions(self) -> dict[str, Effect]:
        return condition_effects(self.setup.conditions)

    @cached_property
    def groups(self) -> Counter[str]:
        """How many skills each group holds, not counting specialties."""
        families = (name for name in self.catalogue.names.values() if "(" not in name)
        return Counter(key(x) for family in families for x in self.catalogue.groups_of(family))


_BOOKS = Recent[Rulebook](16)


def rulebook(setup: Setup, pinned: dict[str, Skill] | None = None) -> Rulebook:
    return _BOOKS.get((setup, pinned), lambda: Rulebook(setup, pinned))

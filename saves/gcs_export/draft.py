"""An export in progress: a GCS file, the character that it holds, and the one that it should."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from rules.character.profile import Profile, profile_of
from rules.names import key, listed
from saves.gcs.convert import Conversion
from saves.gcs_export.rows import Row

V = TypeVar("V")


def alias_key(section: str, name: str) -> str:
    return f"{section}:{key(name)}"


class Draft:
    """A character made here starts from an empty file, and so is patched like any other."""

    def __init__(
        self, now: Profile, read: Conversion, aliases: dict[str, str], fresh: bool
    ) -> None:
        self.now, self.book, self.fresh = now, now.book, fresh
        self.was = profile_of(now.book, read.sheet)
        self.origins = read.origins
        self.file: Row = read.origins.converter.file.data
        # From an earlier export: the names here of rows that an import calls something else.
        self._aliases = aliases
        # The file's id for each attribute, and whether their definitions were written anew.
        self.ids: dict[str, str] = {}
        self.restated = False
        # The row of each skill and spell by its id, and of each trait and item by its key.
        self.skills: dict[str, Row] = {}
        self.traits: dict[str, Row] = {}
        self.items: dict[str, Row] = {}
        # By a row's id, its name here.
        self.names: dict[str, str] = {}
        # By a row's id, the level of a skill whose points here would not give it in GCS.
        self.aims: dict[str, int] = {}
        # The features that stand for whatever no row accounts for.
        self.rulings: list[Row] = []
        self._unsaid: dict[str, list[str]] = {}

    def alias(self, section: str, name: str) -> str:
        return self._aliases.get(alias_key(section, name), name)

    def pairs(
        self, section: str, was: Mapping[str, V], now: Mapping[str, V]
    ) -> Iterator[tuple[str, V | None, str, V | None]]:
        """Each row's name and value in the file, and then here. A side that lacks it has None."""
        before = {key(self.alias(section, name)): (name, row) for name, row in was.items()}
        for name, row in now.items():
            old, had = before.pop(key(name), ("", None))
            yield old, had, name, row
        for name, row in before.values():
            yield name, row, "", None

    def cannot_say(self, what: str, names: Iterable[str]) -> None:
        if found := list(names):
            self._unsaid.setdefault(what, []).extend(found)

    @property
    def unsaid(self) -> list[str]:
        rows = self._unsaid.items()
        return [f"{what}: {listed(dict.fromkeys(names), 'and', most=12)}." for what, names in rows]

"""The campaign's `library/`. A file is opened only when a line needs a name or a row from it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rules.book.library import Found, Kind, Library
from rules.book.rulebook import Rulebook
from saves import disk
from saves.disk import BadFile, Stamp
from saves.library.files import FOLDER, SUFFIXES
from saves.private import Private

if TYPE_CHECKING:
    from saves.library.volumes import Merged, Volume


class FolderLibrary(Library):
    def __init__(self, campaign: Path, book: Callable[[], Rulebook], cache: Private | None) -> None:
        self.folder, self._book, self._cache = campaign / FOLDER, book, cache
        self._merged: dict[Kind, Merged] = {}

    def _files(self, kind: Kind) -> list[tuple[str, Stamp]]:
        suffix = next(suffix for suffix, own in SUFFIXES.items() if own == kind)
        with suppress(BadFile):
            return sorted(disk.listing(self.folder, suffix).items())
        return []

    def _of(self, kind: Kind) -> "Merged":
        from saves.library.volumes import Merged, Volume  # not needed to open a campaign

        files, old = self._files(kind), self._merged.get(kind)
        held = {(one.path.name, one.stamp): one for one in old.volumes} if old else {}
        if old is None or files != list(held):
            volumes = [
                held.get((name, stamp)) or Volume(self.folder / name, stamp, self._cache)
                for name, stamp in files
            ]
            old = self._merged[kind] = Merged(volumes)
        return old

    def volumes(self, kind: Kind) -> list["Volume"]:
        return self._of(kind).volumes

    def names(self, kind: Kind) -> Sequence[str]:
        return self._of(kind).names

    def trouble(self, kind: Kind) -> str:
        return next(filter(None, (volume.fault for volume in self.volumes(kind))), "")

    def find(self, kind: Kind, name: str, level: int = 1) -> Found | None:
        return self._of(kind).find(self._book(), name, level)
